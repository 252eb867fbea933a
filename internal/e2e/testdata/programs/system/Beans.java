// The management beans agree with the rest of the library, and find a deadlock.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Beans {
    static Object kept;

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println((runtime.getPid() == ProcessHandle.current().pid()) + " " + (runtime.getStartTime() <= System.currentTimeMillis()));
        long before = collections();
        System.gc();
        System.out.println(collections() > before);
        System.out.println(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getMax() == Runtime.getRuntime().maxMemory());
        System.out.println(ManagementFactory.getMemoryPoolMXBeans().stream().allMatch(p -> p.getUsage().getUsed() <= p.getPeakUsage().getUsed()));
        System.out.println(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 300);
        System.out.println(ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class).stream()
            .map(c -> c.getLastGcInfo()).anyMatch(last -> last != null && last.getDuration() >= 0 && !last.getMemoryUsageAfterGc().isEmpty()));
        var system = (com.sun.management.UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(system.getTotalMemorySize() + " " + (system.getOpenFileDescriptorCount() >= 3) + " " + (system.getCpuLoad() <= 1));

        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        System.out.println(Thread.activeCount() + " " + (threads.getThreadCount() == Thread.getAllStackTraces().size()));
        long allocated = threads.getCurrentThreadAllocatedBytes(), time = threads.getCurrentThreadCpuTime();
        for (int i = 0; i < 1000; i++) kept = new byte[10_000];
        System.out.println((threads.getCurrentThreadAllocatedBytes() - allocated) / 1_000_000 + " " + (threads.getCurrentThreadCpuTime() >= time));
        ManagementFactory.getMemoryMXBean().setVerbose(false);
        ManagementFactory.getClassLoadingMXBean().setVerbose(false);
        deadlock(threads);
    }

    static void deadlock(ThreadMXBean threads) throws Exception {
        var monitor = new Object();
        var lock = new ReentrantLock();
        var both = new Phaser(2);
        System.out.println(threads.findDeadlockedThreads());
        Thread a = new Thread(() -> { synchronized (monitor) { both.arriveAndAwaitAdvance(); lock.lock(); } }, "a");
        Thread b = new Thread(() -> { lock.lock(); both.arriveAndAwaitAdvance(); synchronized (monitor) { } }, "b");
        for (Thread t : List.of(a, b)) {
            t.setDaemon(true);
            t.start();
        }
        while (threads.findDeadlockedThreads() == null) Thread.sleep(1);
        System.out.println(threads.findDeadlockedThreads().length + " " + threads.findMonitorDeadlockedThreads());
        for (ThreadInfo info : threads.getThreadInfo(new long[] {a.getId(), b.getId()}, true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of " + info.getLockOwnerName()
                + ", holding " + info.getLockedMonitors().length + " and " + info.getLockedSynchronizers().length + ", in " + info.getStackTrace()[0].getClassName());
            for (MonitorInfo held : info.getLockedMonitors()) System.out.println("  locked in " + held.getLockedStackFrame());
        }
        System.out.println(threads.getThreadInfo(1L << 40));
    }
}
