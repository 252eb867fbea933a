import java.lang.instrument.*;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

/** A program that is its own Launcher-Agent-Class. Its class loader makes code hot before the agent starts. */
public class Late {
    static Instrumentation instrumentation;

    public static class Warmer extends ClassLoader {
        public Warmer(ClassLoader parent) {
            super(parent);
            System.out.println("old " + sum());
        }
    }

    static class Inlined {
        static int length() { return "\u0100".length(); }
    }

    static int hot() { return Inlined.length(); }

    static int sum() {
        int sum = 0;
        for (int i = 0; i < 30_000; i++) sum += hot();
        return sum;
    }

    public static void agentmain(String option, Instrumentation i) {
        instrumentation = i;
        System.out.println("[" + option + "] " + i.isRedefineClassesSupported() + " " + i.isRetransformClassesSupported());
    }

    public static void main(String[] args) throws Exception {
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> c, ProtectionDomain domain, byte[] file) {
                if (c != Inlined.class) return null;
                // Two characters in the place of one that takes two bytes.
                return new String(file, StandardCharsets.ISO_8859_1).replace("\u00c4\u0080", "ab").getBytes(StandardCharsets.ISO_8859_1);
            }
        }, true);
        instrumentation.retransformClasses(Inlined.class);
        System.out.println("new " + sum());
    }
}
