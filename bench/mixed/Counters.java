import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.ReentrantLock;

/** Two threads share a ConcurrentHashMap, atomics, a lock and a monitor. */
public class Counters extends Harness {
    final ConcurrentHashMap<Integer, AtomicLong> hits = new ConcurrentHashMap<>();
    final ReentrantLock lock = new ReentrantLock();
    long locked, monitored;

    void work(int seed) {
        Rng rng = new Rng(seed);
        for (int i = 0; i < 100_000; i++) {
            hits.computeIfAbsent(rng.next(5000), key -> new AtomicLong()).addAndGet(i);
            if (i % 16 == 0) synchronized (this) { monitored += i; }
            if (i % 16 == 8) {
                lock.lock();
                try { locked += i; } finally { lock.unlock(); }
            }
        }
    }

    @Override long step(int n) throws InterruptedException {
        Thread other = new Thread(() -> work(-n));
        other.start();
        work(n);
        other.join();
        return locked + monitored + hits.get(n).get();
    }

    public static void main(String[] args) throws Exception { new Counters().measure(args, 15); }
}
