// Thousands of classes are loaded, passed to one hot call site and unloaded, and new classes reuse the tables of unloaded ones.
import java.lang.invoke.MethodHandles;
import java.lang.management.*;
import java.util.function.IntUnaryOperator;

public class ClassChurn {
    static class Doubler implements IntUnaryOperator {
        static long calls;
        @Override public int applyAsInt(int x) { calls++; return 2 * x; }
    }

    static class Negater implements IntUnaryOperator, Runnable {
        static long calls;
        @Override public int applyAsInt(int x) { return (int) calls++ - x; }
        @Override public void run() {}
    }

    static long use(IntUnaryOperator op) {
        long sum = 0;
        for (int i = 0; i < 100; i++) sum += op.applyAsInt(i) + (op instanceof Runnable ? 1 : 0);
        return sum;
    }

    static long metaspace() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) if (pool.getName().equals("Metaspace")) return pool.getUsage().getUsed();
        throw new AssertionError();
    }

    public static void main(String[] args) throws Exception {
        byte[][] code = {ClassChurn.class.getResourceAsStream("ClassChurn$Doubler.class").readAllBytes(),
                ClassChurn.class.getResourceAsStream("ClassChurn$Negater.class").readAllBytes()};
        long sum = 0, settled = metaspace();
        for (int round = 0; round < 12; round++) {
            for (int i = 0; i < 600; i++) {
                Class<?> hidden = MethodHandles.lookup().defineHiddenClass(code[(round + i / 7) % 2], true).lookupClass();
                sum = sum * 3 + use((IntUnaryOperator) hidden.getDeclaredConstructor().newInstance());
            }
            System.gc();
            if (round == 3) settled = metaspace();
        }
        System.out.println(sum + " flat: " + (metaspace() - settled < 600_000));
    }
}
