import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;

/** Each copy gets compiled, breaks its own code in three ways, and is unloaded. */
public class Plugin implements LongUnaryOperator {
    static final int CALLS = 100_000;

    public static class Foo extends Soak.Service {
        public long serve(long x) { return 1; }
    }

    public static class Bar extends Foo {
        public long serve(long x) { return 2; }
    }

    public interface Named { long name(); }

    record Pair(long first, long second) {}

    static class Failure extends RuntimeException {}

    static Foo foo = new Foo();

    static void next(int i) throws ReflectiveOperationException {
        if (i == CALLS - 10) foo = (Foo) Class.forName("Plugin$Bar").getConstructor().newInstance();
    }

    /** Bar loads under the running loop, while the pair exists only in registers. */
    static long overridden() throws ReflectiveOperationException {
        long sum = 0;
        for (int i = 0; i < CALLS; i++) {
            var pair = new Pair(sum, i);
            next(i);
            sum = pair.first() + foo.serve(pair.second());
        }
        return sum;
    }

    static synchronized int rare(int[] a, int i) {
        if (i == CALLS) throw new Failure();
        return a[i % a.length];
    }

    static long trapped() {
        long sum = 0;
        int[] ones = {1, 1, 1};
        for (int i = 0; i <= CALLS + 1; i++) {
            try {
                sum += rare(i > CALLS ? null : ones, i);
            } catch (Failure | NullPointerException e) {
                sum += 100;
            }
        }
        return sum;
    }

    public static long twice(long x) { return 2 * x; }

    public long applyAsLong(long n) {
        try {
            Soak.check("the sum before Bar", Soak.serveAll(foo, 1000), 1000);
            Soak.check("the sum across Bar", overridden(), CALLS + 10);
            Soak.check("the sum across two traps", trapped(), CALLS + 200);
            Soak.check("a record's text", (new Pair(n, 1) + "!").length(), Long.toString(n).length() + 23);

            LongSupplier lambda = () -> n;
            var proxy = (Named) Proxy.newProxyInstance(Plugin.class.getClassLoader(), new Class<?>[] {Named.class}, (p, m, a) -> n);
            var handle = MethodHandles.lookup().findStatic(Plugin.class, "twice", MethodType.methodType(long.class, long.class));
            long reflected = (Long) Plugin.class.getMethod("twice", long.class).invoke(null, n);
            return lambda.getAsLong() + proxy.name() + (long) handle.invokeExact(n) + reflected + n;
        } catch (Throwable t) {
            throw new AssertionError(t);
        }
    }
}
