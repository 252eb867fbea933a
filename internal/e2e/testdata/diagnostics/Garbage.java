import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Set;

/** Depends on everything that varies from run to run: the salted order of Set.of, collections, and the reference handler. */
public class Garbage {
    static Object sink;

    public static void main(String[] args) throws Exception {
        System.out.println(Set.of("a", "b", "c", "d", "e", "f", "g"));
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> weak = new WeakReference<>(new Object(), queue);
        for (int i = 0; i < 100_000; i++) sink = new byte[1000];
        if (args.length > 0) System.out.println(queue.remove() == weak);
        Cart.main(args);
    }
}
