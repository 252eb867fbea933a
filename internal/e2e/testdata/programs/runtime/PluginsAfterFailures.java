// Checks that a class loader is unloaded whatever errors, dumps and lookups the VM has handled while its code was on the stack.
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.concurrent.Callable;
import java.util.function.Function;

public class PluginsAfterFailures {
    public static class Plugin implements Function<Callable<Object>, String> {
        public String apply(Callable<Object> action) {
            try {
                return String.valueOf(action.call());
            } catch (Throwable e) {
                return e.getClass().getName();
            }
        }
    }

    static class ByteArrayLoader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static class ThrowsError {
        static { if (true) throw new AssertionError("initializer"); }
    }

    static class FailingBase {
        static final int VALUE = Integer.parseInt("none");
    }

    static class Derived extends FailingBase {}

    static class OverflowsStack {
        static final int VALUE = recurse(0);
    }

    /** Its nest host is missing when a loader without a class path defines it. */
    public static class NestMember {}

    static int recurse(int depth) { return recurse(depth + 1) + 1; }

    static byte[] readClassFile(String simpleName) throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream("PluginsAfterFailures$" + simpleName + ".class")) {
            return in.readAllBytes();
        }
    }

    /** Returns the file of a class with no members and the given superclass. */
    static byte[] generateClass(String name, String superName) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(file);
        out.writeInt(0xCAFEBABE);
        out.writeInt(61);
        out.write(new byte[] {0, 5, 7, 0, 3, 7, 0, 4});
        for (String text : new String[] {name, superName}) {
            out.writeByte(1);
            out.writeUTF(text);
        }
        for (int value : new int[] {0x21, 1, 2, 0, 0, 0, 0}) out.writeShort(value);
        return file.toByteArray();
    }

    static Class<?> defineWithoutNestHost() throws IOException {
        byte[] bytes = readClassFile("NestMember");
        return new ClassLoader(null) {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
        }.define();
    }

    @SuppressWarnings("unchecked")
    static WeakReference<ClassLoader> runInPlugin(Callable<Object> action, StringBuilder result) throws Exception {
        ByteArrayLoader loader = new ByteArrayLoader();
        Object plugin = loader.define(readClassFile("Plugin")).getConstructor().newInstance();
        result.append(((Function<Callable<Object>, String>) plugin).apply(action));
        return new WeakReference<>(loader);
    }

    static boolean waitUntilCleared(WeakReference<?> reference) throws InterruptedException {
        for (int i = 0; i < 100 && reference.get() != null; i++) {
            System.gc();
            if (reference.get() != null) Thread.sleep(20);
        }
        return reference.get() == null;
    }

    static void checkUnloading(String title, Callable<Object> action) throws Exception {
        StringBuilder result = new StringBuilder();
        boolean isUnloaded = waitUntilCleared(runInPlugin(action, result));
        System.out.println(title + ": " + result + ", unloaded: " + isUnloaded);
    }

    static void checkUnloadingAfterMainEnds() throws IOException {
        ClassLoader contextLoader = new ByteArrayLoader().define(readClassFile("Plugin")).getClassLoader();
        WeakReference<ClassLoader> reference = new WeakReference<>(contextLoader);
        new Thread(() -> {
            try {
                System.out.println("context loader of the ended main thread, unloaded: " + waitUntilCleared(reference));
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }).start();
        Thread.currentThread().setContextClassLoader(contextLoader);
    }

    public static void main(String[] args) throws Exception {
        Class<?> orphan = defineWithoutNestHost();
        ByteArrayLoader sharedLoader = new ByteArrayLoader();
        sharedLoader.define(generateClass("Defined", "java/lang/Object"));

        checkUnloading("initializer throws an error", () -> new ThrowsError());
        checkUnloading("superclass initializer fails", () -> new Derived());
        checkUnloading("initializer overflows the stack", () -> OverflowsStack.VALUE);
        checkUnloading("erroneous class is used again", () -> new Derived());
        checkUnloading("nest host is missing", () -> orphan.getNestHost() == orphan);
        checkUnloading("superclass is missing", () -> sharedLoader.define(generateClass("Orphan", "Missing")));
        checkUnloading("definition is a duplicate", () -> sharedLoader.define(generateClass("Defined", "java/lang/Object")));
        checkUnloading("hidden class is rejected", () -> MethodHandles.lookup().defineHiddenClass(generateClass("Hidden", "java/lang/String"), true));
        checkUnloading("array is too large", () -> new long[Integer.MAX_VALUE]);
        checkUnloading("stack is walked", () -> StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).walk(frames -> frames.count() > 0));
        checkUnloading("threads are dumped", () -> ManagementFactory.getThreadMXBean().dumpAllThreads(true, true).length > 0);
        try {
            new FailingBase();
        } catch (NoClassDefFoundError e) {
            StackTraceElement[] frames = e.getCause().getStackTrace();
            System.out.println(e.getCause().getMessage() + " at " + frames[0].getMethodName() + ", through the plug-in: "
                    + java.util.Arrays.stream(frames).anyMatch(frame -> frame.getClassName().endsWith("$Plugin")));
        }
        checkUnloadingAfterMainEnds();
    }
}
