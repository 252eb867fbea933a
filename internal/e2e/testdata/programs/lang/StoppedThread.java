// Thread.stop ends a thread that spins and one that sleeps, on the JDKs that still have it.
import java.util.concurrent.*;

public class StoppedThread {
    static volatile long spins;

    @SuppressWarnings({"deprecation", "removal"})
    static void stop(Callable<Void> forever) throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            try {
                started.countDown();
                forever.call();
            } catch (Throwable e) {
                System.out.println(e.getClass().getName());
            }
        });
        thread.setDaemon(true);
        thread.start();
        started.await();
        Thread.sleep(50);
        try {
            thread.stop();
            thread.join();
        } catch (UnsupportedOperationException e) {
            System.out.println("removed");
        }
    }

    public static void main(String[] args) throws Exception {
        stop(() -> { for (;;) spins++; });
        stop(() -> { for (;;) Thread.sleep(100_000); });
    }
}
