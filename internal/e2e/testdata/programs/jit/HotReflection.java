import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.*;

// The reflection intrinsics of compiled code give the same results as the native methods, errors included.
public class HotReflection {
    private static final class Nested {}
    protected interface Face {}

    static int describe(Class<?> c) {
        int depth = 0;
        for (Class<?> s = c; s != null; s = s.getSuperclass()) depth = depth * 31 + s.getModifiers();
        return depth + (int.class.getSuperclass() == null ? 1 : 0) + Nested.class.getSuperclass().getModifiers();
    }

    static int copy(Object from, Object to, int index) {
        try {
            Array.set(to, index, Array.get(from, index));
            return Objects.hashCode(Array.get(to, index));
        } catch (RuntimeException e) {
            return e.getClass().getName().hashCode();
        }
    }

    static int narrow(Object from, int at, int count) {
        Number[] numbers = new Number[4];
        try {
            System.arraycopy(from, at, numbers, 1, count);
        } catch (RuntimeException e) {
            numbers[0] = e.getClass().getName().hashCode();
        }
        return Arrays.hashCode(numbers);
    }

    static Object[] arrays() {
        return new Object[] {new int[] {1, -300, 7}, new byte[] {-1, 2}, new long[] {1L << 40, 2}, new double[] {0.5, -0.0}, new char[] {'\uffee', 'b'},
            new boolean[] {true, false}, new float[] {1.5f, 2}, new short[] {-9, 8}, new String[] {"a", null}, new Object[] {1, null, 2.5, "text", 3L},
            new Integer[] {4, 5}, "no array", null};
    }

    public static void main(String[] args) {
        Class<?>[] classes = {Nested.class, Face.class, int.class, Nested[].class, Object.class, ArrayList.class, Thread.State.class};
        long described = 0, copied = 0, narrowed = 0, cleared = 0;
        for (int i = 0; i < 40_000; i++) {
            Object[] from = arrays(), to = arrays();
            described = described * 3 + describe(classes[i % classes.length]);
            copied = copied * 3 + copy(from[i % 13], to[i < 20_000 ? i % 13 : i / 13 % 13], i / 169 % 4 - (i % 1000 == 0 ? 1 : 0));
            narrowed = narrowed * 3 + narrow(from[i < 20_000 ? 9 : i % 13], i % 5, i / 5 % 4);
            WeakReference<Object> weak = new WeakReference<>(classes);
            if (i % 3 == 0) weak.clear();
            cleared += weak.get() == null ? 1 : 0;
        }
        System.out.println(described + " " + copied + " " + narrowed + " " + cleared);
    }
}
