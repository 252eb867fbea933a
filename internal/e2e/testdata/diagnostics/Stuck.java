import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Blocks threads in every state that a thread dump distinguishes, until its input ends. */
public class Stuck {
    static class Point { int x, y; }

    static int pause(boolean really) throws Exception {
        if (really) System.out.println("ready");
        return really ? System.in.read() : 0;
    }

    static int inner(String name, int x, boolean really) throws Exception {
        Point p = new Point();
        p.x = x;
        return pause(really) + p.x + name.length();
    }

    static long outer(long big, boolean really) throws Exception {
        synchronized (Stuck.class) {
            return inner("hello", (int) big, really) + big;
        }
    }

    static Thread start(String name, Runnable r) {
        Thread t = new Thread(r, name);
        t.setDaemon(true);
        t.start();
        return t;
    }

    static void cross(Object first, Object second, CountDownLatch both) {
        synchronized (first) {
            both.countDown();
            while (both.getCount() > 0) Thread.yield();
            synchronized (second) {}
        }
    }

    public static void main(String[] args) throws Exception {
        Object a = new Object(), b = new int[0];
        CountDownLatch both = new CountDownLatch(2);
        Thread left = start("left", () -> cross(a, b, both)), right = start("right", () -> cross(b, a, both));
        Thread parked = start("parked", () -> { while (true) LockSupport.park(both); });
        while (left.getState() != Thread.State.BLOCKED || right.getState() != Thread.State.BLOCKED || parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        for (int i = 0; i < 10_000; i++) outer(i, false);
        System.out.println(outer(42, true));
    }
}
