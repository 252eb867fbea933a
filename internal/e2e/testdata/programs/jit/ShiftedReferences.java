// flags: -Xmx6g
// The heap outgrows unshifted addresses while threads are in compiled code of every kind.
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

public class ShiftedReferences {
    record Node(Node left, String name, Node right) {}

    static volatile boolean isShifted;
    static Object big;

    static Node tree(int depth, int n) { return depth == 0 ? null : new Node(tree(depth - 1, 2 * n), "n" + n, tree(depth - 1, 2 * n + 1)); }
    static long weigh(Node t) { return t == null ? 0 : weigh(t.left) * 3 + t.name.hashCode() + t.name.indexOf('1') + weigh(t.right); }

    /** Repeats a job until well after the change, and counts the answers that differ from the first. */
    static int differences(Callable<Long> job, CountDownLatch warm) throws Exception {
        long first = job.call();
        int differ = 0;
        for (int i = 0, after = 0; after < 300; i++, after += isShifted ? 1 : 0) {
            differ += job.call() != first ? 1 : 0;
            if (i == 300) warm.countDown();
        }
        return differ;
    }

    public static void main(String[] args) throws Exception {
        Node old = tree(12, 1);
        WeakReference<Node> weak = new WeakReference<>(old);
        int hash = System.identityHashCode(old);
        MethodHandle weigh = MethodHandles.lookup().findStatic(ShiftedReferences.class, "weigh", MethodType.methodType(long.class, Node.class));
        List<Function<Object, Object>> kinds = List.of(String::valueOf, Objects::hashCode, List::of, Optional::of, x -> x);
        List<Callable<Long>> jobs = List.of(() -> weigh(tree(7, 1)), () -> {
            long sum = 0;
            for (int i = 0; i < 100; i++) synchronized (kinds) { sum += kinds.get(i % 5).apply(new int[i].clone().length).hashCode(); }
            return sum;
        }, () -> {
            try {
                long sum = 0;
                for (int i = 0; i < 20; i++) sum += (long) weigh.invokeExact(tree(2, i));
                return sum;
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
        ExecutorService pool = Executors.newCachedThreadPool();
        CountDownLatch warm = new CountDownLatch(jobs.size());
        List<Future<Integer>> results = new ArrayList<>();
        for (Callable<Long> job : jobs) results.add(pool.submit(() -> differences(job, warm)));
        warm.await();
        for (int i = 0; i <= 200; i++) big = java.lang.reflect.Array.newInstance(long.class, i < 200 ? i : 300_000_000);
        isShifted = true;
        for (Future<Integer> result : results) System.out.println(result.get());
        pool.shutdown();
        System.out.println(((long[]) big).length + " " + weigh(old) + " " + (weak.get() == old) + " " + (System.identityHashCode(old) == hash));
    }
}
