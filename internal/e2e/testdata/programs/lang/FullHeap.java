// flags: -Xmx16m
// OutOfMemoryError can be caught repeatedly, and soft references are cleared first.
import java.lang.ref.SoftReference;

public class FullHeap {
    static Object[] chain;

    static void fill(int width) {
        try {
            for (;;) {
                Object[] link = new Object[width];
                link[0] = chain;
                chain = link;
            }
        } catch (OutOfMemoryError e) {
            chain = null;
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) {
        SoftReference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
        for (int width : new int[] {20, 1000, 500_000}) fill(width);
        System.out.println(soft.get());
    }
}
