// Checks the state, lock, owner, counts and times that the thread bean reports for each way of waiting.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.locks.*;

public class WaitStatistics {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final class Monitor { }
    interface Action { void run() throws Exception; }

    static ThreadInfo getInfo(Thread thread) { return THREADS.getThreadInfo(thread.getId()); }

    static Thread startUntil(Thread.State state, String name, Action action) {
        Thread thread = new Thread(() -> { try { action.run(); } catch (Exception e) { } }, name);
        thread.setDaemon(true);
        thread.start();
        waitUntil(thread, state);
        return thread;
    }

    static void waitUntil(Thread thread, Thread.State state) { while (thread.getState() != state) Thread.yield(); }

    static void printInfo(String label, Thread thread) {
        ThreadInfo info = getInfo(thread);
        System.out.println(label + ": " + thread.getState() + " " + info.getThreadState() + " on " + (info.getLockInfo() == null ? null : info.getLockInfo().getClassName())
            + " of " + info.getLockOwnerName() + ", blocked " + info.getBlockedCount() + ", waited " + info.getWaitedCount());
    }

    static void checkNotification() throws Exception {
        Monitor monitor = new Monitor();
        Action wait = () -> { synchronized (monitor) { monitor.wait(); } };
        Thread first = startUntil(Thread.State.WAITING, "first", wait), second = startUntil(Thread.State.WAITING, "second", wait);
        Thread timed = startUntil(Thread.State.TIMED_WAITING, "timed", () -> { synchronized (monitor) { monitor.wait(1_000_000); } });
        synchronized (monitor) {
            printInfo("waiting", first);
            monitor.notify();
            printInfo("notified", first);
            printInfo("not notified", second);
            first.interrupt();
            Thread.sleep(20);
            printInfo("notified and interrupted", first);
            monitor.notifyAll();
            printInfo("notifyAll", second);
            printInfo("notifyAll, timed", timed);
        }
    }

    static void checkOwnCounts(String label, Action action) {
        long before = getInfo(Thread.currentThread()).getWaitedCount();
        try { action.run(); } catch (Exception e) { label += " (" + e.getClass().getSimpleName() + ")"; }
        Thread.interrupted();
        System.out.println(label + ": waited " + (getInfo(Thread.currentThread()).getWaitedCount() - before));
    }

    static void checkOtherWaits() throws Exception {
        Monitor monitor = new Monitor();
        synchronized (monitor) { printInfo("entering", startUntil(Thread.State.BLOCKED, "entering", () -> { synchronized (monitor) { } })); }
        printInfo("sleeping", startUntil(Thread.State.TIMED_WAITING, "sleeping", () -> Thread.sleep(1_000_000)));
        printInfo("parked", startUntil(Thread.State.WAITING, "parked", () -> LockSupport.park(monitor)));
        printInfo("parked until", startUntil(Thread.State.TIMED_WAITING, "parked", () -> LockSupport.parkUntil(Long.MAX_VALUE / 2)));
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        printInfo("locking", startUntil(Thread.State.WAITING, "locking", lock::lock));
        Thread main = Thread.currentThread();
        printInfo("joining", startUntil(Thread.State.WAITING, "joining", main::join));

        checkOwnCounts("sleep", () -> Thread.sleep(1));
        checkOwnCounts("sleep of 0", () -> Thread.sleep(0));
        checkOwnCounts("interrupted sleep", () -> { main.interrupt(); Thread.sleep(1); });
        checkOwnCounts("interrupted wait", () -> { main.interrupt(); synchronized (monitor) { monitor.wait(); } });
        checkOwnCounts("park with a permit", () -> { LockSupport.unpark(main); LockSupport.park(); });
        checkOwnCounts("timed wait", () -> { synchronized (monitor) { monitor.wait(1); } });
    }

    static void checkTimes() throws Exception {
        Monitor monitor = new Monitor();
        System.out.println("untimed: " + getInfo(Thread.currentThread()).getBlockedTime() + " " + getInfo(Thread.currentThread()).getWaitedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        synchronized (monitor) {
            Thread blocked = startUntil(Thread.State.BLOCKED, "blocked", () -> { synchronized (monitor) { } });
            while (getInfo(blocked).getBlockedTime() < 5) Thread.sleep(1);
            System.out.println("timed: " + THREADS.isThreadContentionMonitoringEnabled() + " " + getInfo(blocked).getWaitedTime());
        }
        while (getInfo(Thread.currentThread()).getWaitedTime() < 5) Thread.sleep(1);
        THREADS.setThreadContentionMonitoringEnabled(false);
        THREADS.setThreadContentionMonitoringEnabled(true);
        System.out.println("reset: " + getInfo(Thread.currentThread()).getWaitedTime());
    }

    static void lockAgain(Object outer, Object inner) throws Exception { synchronized (outer) { synchronized (inner) { Thread.sleep(1_000_000); } } }

    static void checkLockedMonitors() {
        Object outer = new Monitor(), inner = new int[0];
        Thread holder = startUntil(Thread.State.TIMED_WAITING, "holder", () -> { synchronized (outer) { lockAgain(outer, inner); } });
        for (MonitorInfo held : THREADS.getThreadInfo(new long[] {holder.getId()}, true, false)[0].getLockedMonitors())
            System.out.println("holds " + held.getClassName() + " in " + held.getLockedStackFrame().getMethodName());
    }

    public static void main(String[] args) throws Exception {
        getInfo(Thread.currentThread());
        checkNotification();
        checkOtherWaits();
        checkTimes();
        checkLockedMonitors();
    }
}
