// System.arraycopy gives HotSpot's message for each failure, and keeps the elements that it copied before the failure.
import java.util.Arrays;

public class ArrayCopyErrors {
    static void copy(Object from, int fromIndex, Object to, int toIndex, int length) {
        try {
            System.arraycopy(from, fromIndex, to, toIndex, length);
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        copy("s", 0, new int[1], 0, 1);
        copy(new int[1], 0, "s", 0, 1);
        copy(new int[1], 0, new long[1], 0, 1);
        copy(new int[1], 0, new Object[1], 0, 1);
        copy(new Object[1], 0, new byte[1], 0, 1);
        copy(new int[1], -1, new int[2], 0, 1);
        copy(new String[1], 0, new String[2], -1, 1);
        copy(new int[1], 0, new int[2], 0, -1);
        copy(new int[1], 1, new int[2], 0, Integer.MAX_VALUE);
        copy(new int[3], 0, new int[2], 0, 3);
        copy(new Integer[] {1}, 0, new String[1], 0, 1);
        String[] partial = new String[3];
        copy(new Object[] {"a", 1, "c"}, 0, partial, 0, 3);
        System.out.println(Arrays.toString(partial));
    }
}
