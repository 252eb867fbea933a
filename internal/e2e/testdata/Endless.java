import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

/** Allocates one resource until it is exhausted. It prints the error, releases the resource, and shows that the VM still works. */
public class Endless {
    static final List<Object> kept = new ArrayList<>();
    static int count;

    static void recurse() { count++; recurse(); }

    static void reflect() throws Throwable {
        count++;
        try {
            Endless.class.getDeclaredMethod("reflect").invoke(null);
        } catch (java.lang.reflect.InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static void startThread() {
        Thread thread = new Thread(() -> { for (;;) LockSupport.park(); });
        thread.setDaemon(true);
        thread.start();
    }

    static void define(String name) throws Exception {
        byte[] file = Endless.class.getResourceAsStream(name + ".class").readAllBytes();
        for (;; count++) kept.add(MethodHandles.lookup().defineHiddenClass(file, false).lookupClass());
    }

    static void takeAll(String what) throws Throwable {
        switch (what) {
            case "frames" -> recurse();
            case "reflection" -> reflect();
            case "heap" -> { for (;; count++) kept.add(new long[1000]); }
            case "array" -> kept.add(new byte[Integer.MAX_VALUE]);
            case "threads" -> { for (;; count++) startThread(); }
            case "strings" -> { for (;; count++) kept.add(Integer.toString(count, 36).intern()); }
            default -> define(what);
        }
    }

    public static void main(String[] args) throws Throwable {
        try {
            takeAll(args[0]);
        } catch (VirtualMachineError e) {
            kept.clear();
            System.gc();
            System.out.println(e + " after " + count);
        }
        System.out.println(java.time.Duration.ofHours(1).toString().intern());
    }
}
