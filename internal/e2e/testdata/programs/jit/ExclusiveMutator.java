import java.util.concurrent.atomic.AtomicLong;

/** A thread that has run alone for a while is joined by another, in the middle of its updates. None may be lost. */
public class ExclusiveMutator {
    static final AtomicLong added = new AtomicLong(), swapped = new AtomicLong();
    static long locked;

    static void update(int times) {
        for (int i = 0; i < times; i++) {
            synchronized (added) { locked++; }
            added.incrementAndGet();
            swapped.updateAndGet(n -> n + 1);
        }
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 12; round++) {
            Thread late = new Thread(() -> {
                try { Thread.sleep(8); } catch (InterruptedException e) { throw new AssertionError(e); }
                update(30_000);
            });
            late.start();
            while (late.getState() == Thread.State.RUNNABLE) Thread.yield();
            System.gc();
            System.gc();
            long own = 0;
            for (; late.isAlive(); own += 100) update(100);
            System.out.println((locked - own) + " " + (added.getAndSet(0) - own) + " " + (swapped.getAndSet(0) - own));
            locked = 0;
        }
    }
}
