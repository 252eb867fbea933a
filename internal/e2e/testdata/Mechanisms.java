import java.lang.invoke.*;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.function.*;

/** Each nested class makes one mechanism fire in its method hot, and prints answers that begin with "=". */
public class Mechanisms {
    static final int WARM = 20_000;

    static void repeat(int times, IntToLongFunction f) {
        long sum = 0;
        for (int i = 0; i < times; i++) sum = sum * 31 + f.applyAsLong(i);
        System.out.println("= ".concat(Long.toString(sum)));
    }

    static void warm(IntToLongFunction f) { repeat(WARM, f); }
    static void once(LongSupplier f) { repeat(1, i -> f.getAsLong()); }

    @SuppressWarnings("unchecked")
    static <T> T load(Class<?> outer, String name) {
        try {
            return (T) Class.forName(outer.getName() + "$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static class LeafCast {
        static class A {}
        static class B extends A {}
        static int hot(Object o) { return o instanceof A ? 1 : 0; }

        public static void main(String[] args) {
            Object[] objects = {new A(), "text"};
            warm(i -> hot(objects[i & 1]));
            once(() -> hot(load(LeafCast.class, "B")));
        }
    }

    static class AbstractCast {
        abstract static class A {}
        static class B extends A {}
        static class C extends A {}
        static int hot(Object o) { return o instanceof A ? 1 : 0; }

        public static void main(String[] args) {
            Object[] objects = {load(AbstractCast.class, "B"), "text"};
            warm(i -> hot(objects[i & 1]));
            once(() -> hot(load(AbstractCast.class, "C")));
        }
    }

    interface Face { int f(); }
    static class Only implements Face { public int f() { return 1; } }

    static class Implementor {
        static int hot(Face face) { return face.f(); }

        public static void main(String[] args) {
            Face only = new Only();
            warm(i -> hot(only));
            Face second = args[0].equals("lambda") ? () -> 2
                : (Face) Proxy.newProxyInstance(Face.class.getClassLoader(), new Class<?>[] {Face.class}, (proxy, method, arguments) -> 3);
            once(() -> hot(second));
        }
    }

    static class Default {
        interface I { default int f() { return 1; } }
        interface J extends I { default int f() { return 2; } }
        static class A implements I {}
        static class Harmless extends A {}
        static class B extends A implements J {}
        static int hot(A a) { return a.f(); }

        public static void main(String[] args) {
            A a = new A();
            warm(i -> hot(a));
            once(() -> hot(load(Default.class, "Harmless")));
            once(() -> hot(load(Default.class, "B")));
        }
    }

    static class Site {
        static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
        static final MethodHandle INVOKER = SITE.dynamicInvoker();

        static int hot() {
            try {
                return (int) INVOKER.invokeExact();
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }

        public static void main(String[] args) {
            warm(i -> hot());
            SITE.setTarget(MethodHandles.constant(int.class, 2));
            once(Site::hot);
        }
    }

    /** The class loads under a frame that has inlined the method it overrides. */
    static class Evicted {
        static class A { int f() { return 1; } }
        static class B extends A { int f() { return 2; } }
        static A current = new A();
        static void opaque(int i) { if (i == WARM) current = load(Evicted.class, "B"); }
        static int inner(int i) { opaque(i); return current.f(); }
        static int hot(int i) { return current.f() + 10 * inner(i); }

        public static void main(String[] args) {
            current = new A(); // without this store, c2 would fold the field as a constant
            warm(Evicted::hot);
            once(() -> hot(WARM));
        }
    }

    static class TypeSwitch {
        static class A implements Face { public int f() { return 2; } }
        static class B implements Face { public int f() { return 3; } }
        static class C implements Face { public int f() { return 5; } }
        static int hot(Face face) { return face.f(); }

        public static void main(String[] args) {
            Face[] faces = {new Only(), new A(), new B(), new C(), () -> 7};
            warm(i -> hot(faces[i & 3]));
            warm(i -> hot(faces[i % 5]));
        }
    }

    /** A type switch over all three subclasses, and then a fourth. */
    static class Closed {
        abstract static class Base { abstract int f(); }
        static class A extends Base { int f() { return 2; } }
        static class B extends Base { int f() { return 3; } }
        static class C extends Base { int f() { return 5; } }
        static class D extends Base { int f() { return 7; } }
        static int hot(Base base) { return base.f(); }

        public static void main(String[] args) {
            Base[] all = {new A(), new B(), new C(), null};
            warm(i -> hot(all[i % 3]));
            all[3] = new D();
            warm(i -> hot(all[i & 3]));
        }
    }

    /** Five classes, of which four inherit their method. */
    static class Inherited {
        static class A { int f() { return 2; } }
        static class B extends A {}
        static class C extends A {}
        static class D extends A {}
        static class E extends A { int f() { return 3; } }
        static class F extends A {}
        static int hot(A a) { return a.f(); }

        public static void main(String[] args) {
            A[] all = {new A(), new B(), new C(), new D(), new E(), new F()};
            warm(i -> hot(all[i % 5]));
            warm(i -> hot(all[i % 6]));
        }
    }

    /** A shared method sees four receiver classes. One caller passes only one of them, and later another. */
    static class Context {
        static Face[] faces = {new Only(), new TypeSwitch.A(), new TypeSwitch.B(), new TypeSwitch.C()};
        static int shared(Object face) { return ((Face) face).f(); }
        static int hot(int n) { return shared(faces[n]); }

        public static void main(String[] args) {
            warm(i -> shared(faces[i & 3]));
            for (int n = 1; n <= 2; n++) {
                int which = n;
                for (int done = 0; done < 150_000; done += WARM) warm(i -> hot(which));
            }
        }
    }

    static class Box {
        int value;
        Box next;
        long[] longs;

        Box(int value, Box next) { this.value = value; this.next = next; }
    }

    /** A cycle and an array, seen from two frames, with a lock held twice. */
    static class Scalars {
        static long inner(Box a, Box same, int i) {
            synchronized (a) {
                if (i < WARM) return a.next.next.value + a.longs[1];
                same.value++;
                return a.value * 1000L + a.longs[0] * 100 + (a.next.next == same ? 10 : 0) + (Thread.holdsLock(a) ? 1 : 0);
            }
        }

        static long hot(int i) {
            Box a = new Box(i, null), b = new Box(2, a);
            a.next = b;
            a.longs = new long[] {7, i};
            synchronized (a) {
                return inner(a, a, i) + a.value + b.value;
            }
        }

        public static void main(String[] args) {
            warm(Scalars::hot);
            once(() -> hot(WARM));
        }
    }

    /** The heap is full when the object must be rebuilt: of garbage, or of live data. */
    static class FullHeap {
        static final Object LOCK = new Object();
        static Object[] ballast;
        static Box escaped, crumbs = new Box(0, null);

        static long hot(int i, Box real) {
            Box a = new Box(i, real);
            synchronized (LOCK) {
                if (i == WARM) escaped = a;
            }
            return a.value + a.next.value;
        }

        static void fill() {
            for (int size = 1 << 16; size > 0; size /= 4) {
                try {
                    while (true) {
                        Object[] more = new Object[size];
                        more[0] = ballast;
                        ballast = more;
                    }
                } catch (OutOfMemoryError full) {
                    continue;
                }
            }
            for (Box before = crumbs, last = null; before != last; before = crumbs) {
                last = before;
                try {
                    while (true) crumbs = new Box(0, crumbs);
                } catch (OutOfMemoryError full) {
                    continue; // the error itself may have used memory that is now free
                }
            }
        }

        public static void main(String[] args) {
            boolean garbage = args[0].equals("garbage");
            Box real = new Box(5, null);
            warm(i -> hot(i, real));
            long result;
            fill();
            if (garbage) ballast = null;
            try {
                result = hot(WARM, real) + (escaped.next == real ? 1 : 0);
            } catch (OutOfMemoryError e) {
                result = -1;
            }
            ballast = null;
            System.out.println("= " + result + " " + Thread.holdsLock(LOCK));
        }
    }

    /** Each speculation fails again and again, long after the method is hot. */
    static class KeepsFailing {
        static int hot(int[] a, int i, Object o, int divisor) {
            try {
                return a[i] + ((Face) o).f() + 100 / divisor;
            } catch (RuntimeException e) {
                return -1;
            }
        }

        public static void main(String[] args) {
            int[] a = {1, 2};
            Object[] objects = {new Only(), null, "text", new TypeSwitch.A(), new TypeSwitch.B(), new TypeSwitch.C(), (Face) () -> 7};
            warm(i -> hot(a, 1, objects[0], 1));
            repeat(50 * WARM, i -> hot(i % 101 == 0 ? null : a, i % 103 == 0 ? 2 : 1, objects[i % 11 == 0 ? i % 7 : 0], i % 107));
            System.out.println("= settled");
            repeat(WARM, i -> hot(i % 101 == 0 ? null : a, i % 103 == 0 ? 2 : 1, objects[i % 11 == 0 ? i % 7 : 0], i % 107));
        }
    }

    /** Runs more code than a small cache holds, under a compiled frame that must survive. */
    static class MuchCode {
        static long opaque(int i) {
            return i < WARM ? i : String.format("%s %,d %.2f %s", List.of(i).stream().map(Object::toString).toList(), i, i / 3.0,
                java.time.Duration.parse("PT" + i + "S")).replaceAll("[0-4]+", "x").hashCode();
        }

        static long hot(int from, int to) {
            long sum = 0;
            for (int i = from; i < to; i++) sum += opaque(i);
            return sum;
        }

        static int late(int i) { return i * i; }

        public static void main(String[] args) {
            warm(i -> hot(0, 2));
            once(() -> hot(WARM, WARM + 50));
            warm(MuchCode::late);
        }
    }

    static class LongLoop {
        static int hot(byte[] bytes) {
            int sum = 0;
            for (byte b : bytes) sum += (b * 5 ^ b >> 1) + (b * b & 12) - (b << 3 | 1);
            return sum;
        }

        public static void main(String[] args) {
            byte[] small = new byte[100], large = new byte[5_000_000];
            large[large.length - 1] = small[0] = 3;
            warm(i -> hot(small));
            repeat(3, i -> hot(large));
        }
    }

    /** A loop keeps running in code that has inlined a class which it no longer uses. */
    static class RunningPlugin {
        public static class Plugin implements IntUnaryOperator {
            static final int[] CALL_COUNTS = new int[1];
            public int applyAsInt(int value) { return value + ++CALL_COUNTS[0]; }
        }

        static final IntUnaryOperator[] PLUGINS = new IntUnaryOperator[1];
        static java.lang.ref.WeakReference<Class<?>> pluginClass;

        static void loadPlugin() throws Exception {
            byte[] file = ClassLoader.getSystemResourceAsStream("Mechanisms$RunningPlugin$Plugin.class").readAllBytes();
            pluginClass = new java.lang.ref.WeakReference<>(MethodHandles.lookup().defineHiddenClass(file, true).lookupClass());
            PLUGINS[0] = (IntUnaryOperator) pluginClass.get().getConstructor().newInstance();
        }

        static void opaque(int i) {
            if (i < 5 * WARM) return;
            PLUGINS[0] = null;
            System.gc();
            System.out.println("unloaded: ".concat(String.valueOf(pluginClass.refersTo(null))));
        }

        static int hot() {
            int value = 0;
            for (int i = 0; i <= 5 * WARM; i++) {
                value = PLUGINS[0].applyAsInt(value);
                opaque(i);
            }
            return value;
        }

        public static void main(String[] args) throws Exception {
            loadPlugin();
            once(RunningPlugin::hot);
        }
    }

    /** Allocates and blocks in compiled code, so that the stress switches have an effect. */
    static class Busy {
        static Box kept;
        static int hot(int i) { return (kept = new Box(i, null)).value; }

        static int opaque(int i) {
            if (i >= WARM) java.util.concurrent.locks.LockSupport.parkNanos(100_000);
            return 1;
        }

        static int waits(int i) { return opaque(i) + 1; }

        public static void main(String[] args) {
            warm(Busy::hot);
            repeat(WARM + 1500, Busy::waits);
        }
    }
}
