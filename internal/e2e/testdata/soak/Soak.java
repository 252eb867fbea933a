import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;

/**
 * Does the same work again and again, in new threads and new classes, and checks every answer.
 * The arguments are how many samples to print, and the milliseconds between two.
 */
public class Soak {
    static final int CALLS = 30_000;

    public static void main(String[] args) throws Exception {
        int samples = Integer.parseInt(args[0]);
        long period = TimeUnit.MILLISECONDS.toNanos(Long.parseLong(args[1])), round = 0;
        for (int i = 0; i < samples; i++) {
            long end = System.nanoTime() + period;
            do {
                round(++round);
            } while (System.nanoTime() < end);
            System.gc();
            System.out.printf("%d %d %d %d%n", round, ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount(),
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                    ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed());
        }
        System.in.read(); // stay until the last sample has been taken
    }

    interface Job { void run() throws Throwable; }

    static void round(long n) throws Exception {
        var queue = new Mailbox();
        List<Job> jobs = List.of(() -> plugin(n), () -> plugin(-n), () -> hiddenClasses(n), () -> callSite(n),
                () -> tree(n), () -> natives(n), () -> produce(queue, n), () -> consume(queue, n));
        var threads = new ArrayList<Thread>();
        for (Job job : jobs) {
            threads.add(new Thread(() -> {
                try {
                    job.run();
                } catch (Throwable t) {
                    t.printStackTrace();
                    Runtime.getRuntime().halt(1);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread t : threads) t.join();
    }

    public static void check(String what, long actual, long expected) {
        if (actual != expected) throw new AssertionError(what + " is " + actual + ", not " + expected);
    }

    /** Stays loaded, and has subclasses that do not. */
    public abstract static class Service {
        public abstract long serve(long x);
    }

    public static long serveAll(Service s, int calls) {
        long sum = 0;
        for (int i = 0; i < calls; i++) sum += s.serve(i);
        return sum;
    }

    static final Map<String, byte[]> classFiles = new ConcurrentHashMap<>();

    static byte[] classFile(String name) {
        return classFiles.computeIfAbsent(name, n -> {
            try (InputStream in = Soak.class.getResourceAsStream(n + ".class")) {
                return in.readAllBytes();
            } catch (java.io.IOException e) {
                throw new AssertionError(e);
            }
        });
    }

    static void plugin(long n) throws Exception {
        var loader = new ClassLoader(Soak.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!name.startsWith("Plugin")) return super.loadClass(name, resolve);
                Class<?> known = findLoadedClass(name);
                return known != null ? known : defineClass(name, classFile(name), 0, classFile(name).length);
            }
        };
        var plugin = (LongUnaryOperator) loader.loadClass("Plugin").getConstructor().newInstance();
        check("the plugin's answer", plugin.applyAsLong(n), 7 * n);
    }

    static class Hidden implements LongUnaryOperator {
        static long calls;

        public long applyAsLong(long x) { return x + ++calls; }
    }

    static void hiddenClasses(long n) throws Exception {
        for (int i = 0; i < 20; i++) {
            Class<?> c = MethodHandles.lookup().defineHiddenClass(classFile("Soak$Hidden"), true).lookupClass();
            var op = (LongUnaryOperator) c.getDeclaredConstructor().newInstance();
            long x = n;
            for (int j = 0; j < 100; j++) x = op.applyAsLong(x);
            check("a hidden class's sum", x, n + 5050);
        }
    }

    static final MutableCallSite site = new MutableCallSite(MethodHandles.constant(long.class, 0L));
    static final MethodHandle invoker = site.dynamicInvoker();

    static long target() throws Throwable { return (long) invoker.invokeExact(); }

    static void callSite(long n) throws Throwable {
        site.setTarget(MethodHandles.constant(long.class, n));
        long sum = 0;
        for (int i = 0; i < CALLS; i++) sum += target();
        check("the call site's sum", sum, n * CALLS);
    }

    record Node(Node left, Node right, long value) {
        static Node of(int depth, long value) {
            return depth == 0 ? null : new Node(of(depth - 1, value), of(depth - 1, value), value);
        }

        static long sum(Node n) { return n == null ? 0 : n.value + sum(n.left) + sum(n.right); }
    }

    /** Each tree lives long enough to be promoted to the old generation. */
    static final Node[] forest = new Node[16];

    static void tree(long n) {
        int slot = (int) (n % forest.length);
        check("an old tree's sum", Node.sum(forest[slot]), Math.max(n - forest.length, 0) * 8191);
        forest[slot] = Node.of(13, n);
    }

    static final Cleaner cleaner = Cleaner.create();
    static final AtomicLong cleaned = new AtomicLong();

    /** Uses what the VM keeps outside the heap. */
    static void natives(long n) {
        for (int i = 0; i < 200; i++) {
            String s = "name " + n + " " + i;
            check("the identity of an interned string", s.intern() == new String(s).intern() ? 1 : 0, 1);
            var weak = new WeakReference<>(s);
            check("a referent's length", weak.get().length(), s.length());
            cleaner.register(s, cleaned::incrementAndGet);
        }
        check("a direct buffer's word", ByteBuffer.allocateDirect(4096).putLong(8, n).getLong(8), n);
    }

    static class Mailbox {
        Long letter;

        synchronized void put(long x) throws InterruptedException {
            while (letter != null) wait();
            letter = x;
            notifyAll();
        }

        synchronized long take() throws InterruptedException {
            while (letter == null) wait();
            long x = letter;
            letter = null;
            notifyAll();
            return x;
        }
    }

    static void produce(Mailbox box, long n) throws InterruptedException {
        for (int i = 0; i < 100; i++) box.put(n + i);
    }

    static void consume(Mailbox box, long n) throws InterruptedException {
        for (int i = 0; i < 100; i++) check("a letter", box.take(), n + i);
    }
}
