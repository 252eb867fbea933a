// Leaves only a few MB of the metadata space free, and then defines far more classes than fit in them.
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

public class MetadataPressure {
    static final int FREE_BYTES = 1 << 20;

    /** Returns a class with fieldCount static longs, and one abstract method of the given name. */
    static byte[] generateClass(int fieldCount, String methodName) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(file);
        out.writeInt(0xCAFEBABE);
        out.writeInt(61);
        String[] names = {"Generated", "java/lang/Object", methodName, "()V", "J"};
        out.writeShort(3 + names.length + fieldCount);
        out.write(new byte[] {7, 0, 3, 7, 0, 4});
        for (int i = 0; i < names.length + fieldCount; i++) {
            out.writeByte(1);
            out.writeUTF(i < names.length ? names[i] : "field" + i);
        }
        for (int value : new int[] {0x421, 1, 2, 0, fieldCount}) out.writeShort(value);
        for (int i = 0; i < fieldCount; i++) {
            for (int value : new int[] {0x8, 8 + i, 7, 0}) out.writeShort(value);
        }
        for (int value : new int[] {1, 0x401, 5, 6, 0, 0}) out.writeShort(value);
        return file.toByteArray();
    }

    static Class<?> defineHidden(byte[] bytes) throws IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(bytes, false).lookupClass();
    }

    /** A performance counter allocates metadata that is never freed. */
    static void reserveMetadata() throws Exception {
        MemoryUsage usage = ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace")).findAny().get().getUsage();
        Class<?> perf = Class.forName("jdk.internal.perf.Perf");
        Object instance = perf.getMethod("getPerf").invoke(null);
        var create = perf.getMethod("createByteArray", String.class, int.class, int.class, byte[].class, int.class);
        for (long rest = usage.getMax() - usage.getUsed() - FREE_BYTES; rest > 0; rest -= 1 << 22) {
            create.invoke(instance, "reserve", 1, 5, new byte[0], (int) Math.min(rest, 1 << 22));
        }
    }

    static int countRejections() throws Exception {
        byte[] overridesFinal = generateClass(2000, "notify");
        int rejectedCount = 0;
        for (int i = 0; i < 200; i++) {
            try {
                if (i % 2 == 0) MethodHandles.lookup().defineClass(overridesFinal);
                else defineHidden(overridesFinal);
            } catch (IncompatibleClassChangeError e) {
                rejectedCount++;
            }
        }
        return rejectedCount;
    }

    static String exhaustMetadata() throws Exception {
        byte[] small = generateClass(10, "run");
        List<Class<?>> classes = new ArrayList<>();
        try {
            while (true) classes.add(defineHidden(small));
        } catch (OutOfMemoryError e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) throws Exception {
        reserveMetadata();
        System.out.println("rejected: " + countRejections());
        System.out.println("exhausted: " + exhaustMetadata());
        List<SoftReference<Class<?>>> cache = new ArrayList<>();
        for (int i = 1; i <= 20; i++) cache.add(new SoftReference<>(defineHidden(generateClass(1000 * i, "run"))));
        System.out.println("softly reachable classes of growing sizes: " + cache.size());
    }
}
