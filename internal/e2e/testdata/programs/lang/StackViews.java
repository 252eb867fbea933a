// Stack traces and StackWalker agree on frames, across batches, reflection and lambdas.
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class StackViews {
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    static class Callee {
        static Class<?> caller() { return WALKER.getCallerClass(); }
    }

    static void descend(int depth, Runnable bottom) {
        if (depth == 0) bottom.run();
        else descend(depth - 1, bottom);
    }

    static void look() {
        List<StackWalker.StackFrame> frames = WALKER.walk(s -> s.toList());
        StackTraceElement[] trace = new Throwable().getStackTrace();
        System.out.println(frames.size() + " " + trace.length);
        for (int i : new int[] {1, 2, 50, frames.size() - 1}) {
            StackWalker.StackFrame f = frames.get(i);
            System.out.println(f + " " + f.getDescriptor() + " " + f.getByteCodeIndex() + " " + f.toStackTraceElement().equals(trace[i]));
        }
    }

    public static void main(String[] args) throws Exception {
        descend(100, StackViews::look);
        descend(2000, () -> System.out.println(new Throwable().getStackTrace().length));
        System.out.println(Callee.caller() + " " + Callee.class.getDeclaredMethod("caller").invoke(null));

        Thread parked = new Thread() {
            @Override public void run() { while (!interrupted()) LockSupport.park(); }
        };
        parked.start();
        while (parked.getState() != Thread.State.WAITING) Thread.yield();
        for (StackTraceElement e : parked.getStackTrace()) System.out.println(e.getModuleName() + " " + e.getMethodName() + " " + e.isNativeMethod());
        System.out.println(Thread.getAllStackTraces().containsKey(parked));
        parked.interrupt();
        parked.join();
        System.out.println(parked.getStackTrace().length + " " + parked.getState());
    }
}
