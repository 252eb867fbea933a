// Checks that identity hashes are stable, rarely collide, and are evenly distributed in their low and high bits,
// across allocation patterns, collections and threads.
import java.util.*;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

public class IdentityHashQuality {
    static Object sink;

    static boolean isUniform(int[] hashes, IntUnaryOperator bucketOf) {
        int[] buckets = new int[16];
        for (int hash : hashes) buckets[bucketOf.applyAsInt(hash)]++;
        double expected = hashes.length / 16.0;
        return Arrays.stream(buckets).mapToDouble(count -> (count - expected) * (count - expected) / expected).sum() < 80;
    }

    static void printQuality(String pattern, int[] hashes) {
        System.out.println(pattern + ": positive " + Arrays.stream(hashes).allMatch(hash -> hash > 0)
            + ", distinct " + (Arrays.stream(hashes).distinct().count() >= hashes.length * 0.97)
            + ", low bits " + isUniform(hashes, hash -> hash & 15) + ", high bits " + isUniform(hashes, hash -> hash >>> 27));
    }

    static int[] hashNewArrays(int count, int length) { return IntStream.range(0, count).map(i -> (sink = new byte[length]).hashCode()).toArray(); }

    public static void main(String[] args) throws Exception {
        for (int length : new int[] {0, 48, 1008, 65520}) printQuality("arrays of " + length, hashNewArrays(length < 100 ? 100_000 : 2_000, length));
        printQuality("one for each collection", IntStream.range(0, 64).map(i -> { System.gc(); return new Object().hashCode(); }).toArray());

        int[] firstOfThread = new int[200];
        for (int i = 0; i < firstOfThread.length; i++) {
            int index = i;
            Thread thread = new Thread(() -> firstOfThread[index] = new Object().hashCode());
            thread.start();
            thread.join();
        }
        printQuality("one for each thread", firstOfThread);

        Object[] shared = new Object[50_000];
        Arrays.setAll(shared, i -> new Object());
        int[] whileLocked = new int[shared.length];
        Thread locker = new Thread(() -> Arrays.setAll(whileLocked, i -> { synchronized (shared[i]) { return shared[i].hashCode(); } }));
        locker.start();
        int[] racing = Arrays.stream(shared).mapToInt(System::identityHashCode).toArray();
        locker.join();
        System.gc();
        System.out.println("stable: " + (Arrays.equals(racing, whileLocked) && Arrays.equals(racing, Arrays.stream(shared).mapToInt(Object::hashCode).toArray())));
    }
}
