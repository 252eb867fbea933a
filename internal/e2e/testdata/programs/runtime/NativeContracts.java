// Checks corners of the natives: whole traces of deep threads, a thread in a native method, a class name
// outside the Basic Multilingual Plane, and the order of reflect.Array's checks.
import java.lang.management.*;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

public class NativeContracts {
    static void printOutcome(Callable<Object> action) {
        String outcome;
        try { outcome = String.valueOf(action.call()); } catch (Throwable e) { outcome = e.toString(); }
        outcome.chars().forEach(c -> System.out.print(c >= ' ' && c < 127 ? Character.toString(c) : "<" + Integer.toHexString(c) + ">"));
        System.out.println();
    }

    static Thread startDaemon(Callable<Object> action) {
        Thread thread = new Thread(new java.util.concurrent.FutureTask<>(action));
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static Object parkAtDepth(int depth) {
        while (depth == 0) LockSupport.park();
        return parkAtDepth(depth - 1);
    }

    public static void main(String[] args) throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Thread deep = startDaemon(() -> parkAtDepth(2000));
        while (deep.getState() != Thread.State.WAITING) Thread.sleep(1);
        printOutcome(() -> Thread.getAllStackTraces().get(deep).length > 2000);

        Pipe pipe = Pipe.open();
        Thread reader = startDaemon(() -> pipe.source().read(ByteBuffer.allocate(1)));
        while (!threads.getThreadInfo(reader.getId()).isInNative()) Thread.sleep(1);
        printOutcome(() -> reader.getState() + " " + threads.getThreadInfo(deep.getId()).isInNative());
        printOutcome(() -> (threads.getCurrentThreadCpuTime() > 0) + " " + threads.getThreadInfo(Thread.currentThread().getId()).isInNative());

        for (String name : new String[] {"a\0b", "\ud835\udc00"}) {
            printOutcome(() -> Class.forName(name));
            printOutcome(() -> Class.forName(name, false, null));
        }
        printOutcome(() -> Array.getInt(new Integer[0], 5));
        printOutcome(() -> Array.getInt(new int[0], 5));
    }
}
