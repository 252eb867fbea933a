// Checks the results of long-lived methods that are compiled in the background while the plug-in classes in their profiles are unloaded.
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;

public class UnloadDuringCompilation {
    static final int ROUND_COUNT = 60, CALL_COUNT = 6000;

    public record Settings(String name, int[] weights, Settings parent) {}

    public static class Plugin implements IntUnaryOperator {
        static final Settings SETTINGS = new Settings("plugin", new int[] {3, 5}, new Settings("base", new int[] {7}, null));
        static final long SCALE = Long.parseLong("11");

        public int applyAsInt(int x) {
            String text = new StringBuilder(SETTINGS.parent().name()).append(x & 7).append(SETTINGS.name()).toString();
            return (int) (x * SCALE) + SETTINGS.weights()[x & 1] + SETTINGS.parent().weights()[0] + text.hashCode();
        }
    }

    public static class Host implements ToLongFunction<IntUnaryOperator> {
        static int call(IntUnaryOperator plugin, int x) { return plugin.applyAsInt(x) ^ plugin.applyAsInt(x + 1); }

        public long applyAsLong(IntUnaryOperator plugin) {
            long sum = 0;
            for (int i = 0; i < CALL_COUNT; i++) sum += call(plugin, i);
            return sum;
        }
    }

    static byte[] readClassFile(String simpleName) throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream("UnloadDuringCompilation$" + simpleName + ".class")) {
            return in.readAllBytes();
        }
    }

    static Object instantiateHidden(byte[] bytes) throws ReflectiveOperationException {
        return MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().getConstructor().newInstance();
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        byte[] hostBytes = readClassFile("Host"), pluginBytes = readClassFile("Plugin");
        List<ToLongFunction<IntUnaryOperator>> hosts = new ArrayList<>();
        long total = 0;
        for (int round = 0; round < ROUND_COUNT; round++) {
            hosts.add((ToLongFunction<IntUnaryOperator>) instantiateHidden(hostBytes));
            total += hosts.get(round).applyAsLong((IntUnaryOperator) instantiateHidden(pluginBytes));
            System.gc();
            total += hosts.get(round / 2).applyAsLong((IntUnaryOperator) instantiateHidden(pluginBytes));
        }
        System.out.println(total);
    }
}
