import java.util.*;

/** Churns a large LRU cache, so that the collector has much that is old and keeps dying. */
public class BigCache extends Harness {
    static final int CAPACITY = 400_000;
    final Map<Long, byte[]> cache = new LinkedHashMap<>(16, 0.75f, true) {
        @Override protected boolean removeEldestEntry(Map.Entry<Long, byte[]> eldest) { return size() > CAPACITY; }
    };
    final Rng rng = new Rng(46);

    @Override long step(int n) {
        long sum = 0;
        for (int i = 0; i < 1000; i++) {
            long key = rng.next(3 * CAPACITY);
            byte[] value = cache.get(key);
            if (value == null) cache.put(key, new byte[16 + (int) (key & 63)]);
            else sum += value.length;
        }
        return sum;
    }

    public static void main(String[] args) throws Exception { new BigCache().measure(args, 300); }
}
