// The beans leave virtual threads out, and a dump to a file has those of an executor. JDK 17 has none.
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

public class VirtualThreads {
    static class Held {}

    static final Held HELD = new Held();

    static void waitInside(CountDownLatch latch, CompletableFuture<Thread> inside) {
        synchronized (HELD) {
            inside.complete(Thread.currentThread());
            try {
                latch.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        if (Runtime.version().feature() < 21) {
            System.out.println("no virtual threads");
            return;
        }
        var latch = new CountDownLatch(1);
        var executor = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        for (int i = 0; i < 200; i++) executor.execute(() -> { while (latch.getCount() > 0) LockSupport.park(); });
        var inside = new CompletableFuture<Thread>();
        executor.execute(() -> waitInside(latch, inside));
        Thread last = inside.get();
        while (last.getState() != Thread.State.WAITING) Thread.sleep(1);

        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        System.out.println(bean.getThreadInfo(last.getId()) + " " + Arrays.stream(bean.getAllThreadIds()).anyMatch(id -> id == last.getId()));
        System.out.println(bean.getThreadCount() < 200 && bean.getPeakThreadCount() < 200 && bean.getDaemonThreadCount() < 200);

        Class<?> format = Class.forName(HotSpotDiagnosticMXBean.class.getName() + "$ThreadDumpFormat");
        Path dump = Path.of("dump.txt").toAbsolutePath();
        HotSpotDiagnosticMXBean.class.getMethod("dumpThreads", String.class, format)
            .invoke(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class), dump.toString(), format.getField("TEXT_PLAIN").get(null));
        for (String line : Files.readAllLines(dump)) {
            if (line.matches(".*(waitInside|Held|CountDownLatch\\$Sync).*")) System.out.println(line.replaceAll("@\\w+", ""));
        }
        latch.countDown();
    }
}
