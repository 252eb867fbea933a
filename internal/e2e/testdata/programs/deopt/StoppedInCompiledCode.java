// Thread.stop reaches optimized frames: it unlocks their monitors, runs their finally blocks and
// rebuilds their objects. JDKs that no longer have it say so.
public class StoppedInCompiledCode {
    static final Object LOCK = new Object();
    static volatile long laps;

    static class Pair {
        long a, b;
    }

    interface Body {
        void run(long limit) throws Exception;
    }

    static void plain(long limit) {
        for (long i = 0; i < limit; i++) laps = i;
    }

    static void locked(long limit) {
        synchronized (LOCK) {
            plain(limit);
        }
    }

    static void scalars(long limit) {
        Pair p = new Pair();
        try {
            synchronized (p) {
                for (p.b = 7; p.a < limit; p.a++) laps = p.a;
            }
        } catch (Error e) {
            System.out.println("  rebuilt " + (p.a >= 100_000) + " " + p.b + " " + Thread.holdsLock(p));
            throw e;
        }
    }

    static void allocates(long limit) {
        for (long i = 0; i < limit; i++) laps = i + Long.toString(i).length();
    }

    static void sleeps(long limit) throws InterruptedException {
        laps = limit;
        if (limit > 2) Thread.sleep(limit);
    }

    @SuppressWarnings({"deprecation", "removal"})
    static void stop(String name, Body body) throws Exception {
        for (int i = 0; i < 12_000; i++) body.run(2);
        laps = 0;
        Thread thread = new Thread(() -> {
            try {
                body.run(Long.MAX_VALUE);
            } catch (Throwable e) {
                System.out.println(name + ": " + e.getClass().getName() + ", holds the lock: " + Thread.holdsLock(LOCK));
            }
        });
        thread.setDaemon(true);
        thread.start();
        while (laps < 100_000) Thread.sleep(1);
        thread.stop();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        try {
            stop("sleeps", StoppedInCompiledCode::sleeps);
            stop("plain", StoppedInCompiledCode::plain);
            stop("locked", StoppedInCompiledCode::locked);
            stop("scalars", StoppedInCompiledCode::scalars);
            stop("allocates", StoppedInCompiledCode::allocates);
        } catch (UnsupportedOperationException e) {
            System.out.println("removed");
        }
    }
}
