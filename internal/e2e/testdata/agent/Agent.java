import java.lang.instrument.*;
import java.lang.invoke.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.function.IntSupplier;

/** An agent, and a program that redefines Target under hot code. Its option is the directory of the versions. */
public class Agent {
    static Instrumentation instrumentation;
    static Path versions;

    public static void premain(String option, Instrumentation i) {
        instrumentation = i;
        versions = Path.of(option);
    }

    static class Heir extends Target {}

    static class Grandchild extends Heir {
        public int virtual() { return 10 * super.virtual(); }
    }

    static final MethodHandle HANDLE, TEXT;
    static {
        try {
            HANDLE = MethodHandles.lookup().findVirtual(Target.class, "virtual", MethodType.methodType(int.class));
            TEXT = MethodHandles.lookup().findStatic(Target.class, "text", MethodType.methodType(String.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int direct(Target t) { return t.virtual(); }
    static int byInterface(Versioned v) { return v.virtual() + 100 * v.inherited(); }
    static int byHandle(Target t) throws Throwable { return (int) HANDLE.invokeExact(t) + ((String) TEXT.invokeExact()).length(); }
    static int byGetter(Heir h) { return h.getter(); }
    static int unrelated(int x) { return x * x; }

    static final Target[] TARGETS = {new Target(), new Heir(), new Grandchild()};
    static final IntSupplier OLD_LAMBDA = Target.lambda();

    /** Prints each distinct result, so that a single stale call shows. */
    static void callEverything() throws Throwable {
        Set<Long> results = new TreeSet<>();
        long previous = -1;
        for (int i = 0; i < 20_000; i++) {
            long sum = OLD_LAMBDA.getAsInt() + Target.text().charAt(5) + byGetter((Heir) TARGETS[1]) + unrelated(2);
            for (Target t : TARGETS) sum = sum * 1000 + direct(t) + byInterface(t) + byHandle(t);
            if (sum != previous) results.add(previous = sum);
        }
        System.out.println(results + " " + Target.class.getMethod("virtual").invoke(TARGETS[2]) + " " + Target.lambda().getAsInt());
    }

    static void redefine(String version, Class<?>... classes) {
        try {
            List<ClassDefinition> all = new ArrayList<>();
            for (Class<?> c : classes) all.add(new ClassDefinition(c, Files.readAllBytes(versions.resolve(version).resolve(c.getName() + ".class"))));
            instrumentation.redefineClasses(all.toArray(ClassDefinition[]::new));
        } catch (Exception e) {
            System.out.println(version + ": " + e);
        }
    }

    static void expectRejection(Class<?> c, byte[] bytes) {
        try {
            instrumentation.redefineClasses(new ClassDefinition(c, bytes));
        } catch (Exception | LinkageError e) {
            System.out.println(e.getClass());
        }
    }

    static class Greeter {
        static String greet() { return "hello aaa"; }
    }

    static byte[] replace(byte[] file, String from, String to) {
        return new String(file, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    record Rewriter(String name, String from, String to) implements ClassFileTransformer {
        public byte[] transform(ClassLoader loader, String loading, Class<?> redefined, ProtectionDomain domain, byte[] file) {
            if (!name.equals(loading)) return null;
            System.out.println("transforming " + name + " " + redefined + " " + (loader == null) + " " + (domain == null));
            return replace(file, from, to);
        }
    }

    static void transformers() throws Exception {
        Rewriter again = new Rewriter("Agent$Greeter", "bbb", "ccc");
        instrumentation.addTransformer(again, true);
        instrumentation.addTransformer(new Rewriter("Agent$Greeter", "aaa", "bbb"));
        System.out.println(Greeter.greet());
        instrumentation.removeTransformer(again);
        instrumentation.retransformClasses(Greeter.class);
        System.out.println(Greeter.greet());

        System.out.println(OptionalInt.empty());
        instrumentation.addTransformer(new Rewriter("java/util/OptionalInt", "OptionalInt.empty", "OptionalInt.blank"), true);
        instrumentation.retransformClasses(OptionalInt.class, String.class, Object.class);
        System.out.println(OptionalInt.empty());
    }

    static void redefineMidway(int i) {
        if (i == 200_000) redefine("third", Target.class);
    }

    static volatile boolean spinning;

    public static void main(String[] args) throws Throwable {
        callEverything();
        redefine("second", Target.class, Versioned.class);
        callEverything();
        System.out.println(Target.running(Agent::redefineMidway));
        callEverything();

        Thread spinner = new Thread(() -> {
            for (int i = 0; direct(TARGETS[1]) == 3; i++) if (i == 200_000) spinning = true;
        });
        spinner.start();
        while (!spinning) Thread.sleep(1);
        redefine("second", Target.class);
        spinner.join();

        for (String change : List.of("field", "method", "deleted", "modifier", "super", "final", "nest")) redefine(change, Versioned.class, Target.class);
        byte[] file = Files.readAllBytes(versions.resolve("third/Target.class"));
        expectRejection(Target.class, Arrays.copyOf(file, 100));
        expectRejection(Target.class, replace(file, "\u0006\u00ac", "\u0006\u00b0")); // iconst_3, and areturn for ireturn
        expectRejection(Heir.class, file);
        expectRejection(int[].class, file);
        expectRejection(OLD_LAMBDA.getClass(), file);
        callEverything();

        transformers();
        System.out.println(Arrays.asList(instrumentation.getAllLoadedClasses()).containsAll(List.of(Target.class, String.class, Target[].class))
            + " " + Arrays.asList(instrumentation.getInitiatedClasses(null)).contains(Target.class)
            + " " + (instrumentation.getObjectSize(new long[100]) - instrumentation.getObjectSize(new long[0])));
    }
}
