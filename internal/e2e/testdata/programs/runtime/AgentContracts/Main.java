// Checks the order and reentrancy of several agents' transformers, the bytes that each receives, and that
// reflection shows a redefined class's new annotations and line numbers while older reflection objects keep theirs.
import java.lang.annotation.*;
import java.lang.instrument.*;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.stream.Stream;

public class Main {
    static final List<String> CALLS = new Vector<>();
    static final List<Instrumentation> AGENTS = new ArrayList<>();

    static class Subject { static String getTrail() { return "trail:________"; } }
    static class Dependency { }

    /** Appends its one-letter name to Subject's string constant. The transformer "a" also loads Dependency. */
    record Appender(String name) implements ClassFileTransformer {
        @Override public byte[] transform(ClassLoader loader, String className, Class<?> redefined, ProtectionDomain domain, byte[] file) {
            if ("Main$Dependency".equals(className)) CALLS.add(name + " sees Dependency");
            if (!"Main$Subject".equals(className)) return null;
            if (name.equals("a")) new Dependency();
            CALLS.add(name + (redefined == null ? " loads" : " redefines"));
            String text = new String(file, StandardCharsets.ISO_8859_1);
            file[text.indexOf('_', text.indexOf("trail:"))] = (byte) name.charAt(0);
            return file;
        }
    }

    public static void premain(String name, Instrumentation instrumentation) {
        AGENTS.add(instrumentation);
        new Appender(name).transform(null, "", null, null, null);
        instrumentation.addTransformer(new Appender(name.toUpperCase()), true);
        instrumentation.addTransformer(new Appender(name), false);
    }

    @Inherited @Retention(RetentionPolicy.RUNTIME) @interface Tag { String value(); long[] numbers() default {}; ElementType kind() default ElementType.TYPE; }
    @Target(ElementType.TYPE_USE) @Retention(RetentionPolicy.RUNTIME) @interface TypeTag { String value(); }

    @Tag("old class") abstract static class Old {
        @Tag("old field") List<@TypeTag("old type") String> field;
        @Tag(value = "old method", numbers = 1) abstract void method(@Tag("old parameter") int parameter) throws Exception;
        static StackWalker.StackFrame getFrame() { return StackWalker.getInstance().walk(Stream::findFirst).get(); }
    }
    @Tag(value = "new class", numbers = {7, 1L << 40}) abstract static class New {
        @Tag(value = "new field", kind = ElementType.FIELD) List<@TypeTag("new type") Integer> field;
        @Deprecated @Tag("new method") abstract void method(@Tag("new parameter") int parameter) throws Error;
        static StackWalker.StackFrame getFrame() { return StackWalker.getInstance().walk(Stream::findFirst).get(); }
    }
    abstract static class Child extends Old { }

    static byte[] readClass(String name) throws Exception { return Main.class.getResourceAsStream(name + ".class").readAllBytes(); }

    static void printAnnotations() throws Exception {
        Method method = Old.class.getDeclaredMethod("method", int.class);
        var field = Old.class.getDeclaredField("field");
        Tag tag = Old.class.getAnnotation(Tag.class);
        System.out.println(List.of(tag.value(), Arrays.toString(tag.numbers()), Child.class.getAnnotation(Tag.class).value(), field.getAnnotation(Tag.class).kind(),
            field.getAnnotatedType(), method.getAnnotation(Tag.class).value(), method.getAnnotations().length,
            ((Tag) method.getParameterAnnotations()[0][0]).value(), method.getExceptionTypes()[0], Old.getFrame()));
    }

    static void printTrail(String step) {
        System.out.println(step + ": " + Subject.getTrail() + " " + CALLS);
        CALLS.clear();
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) Launcher.relaunchWithAgents("a", "b");
        printTrail("load");
        AGENTS.get(1).retransformClasses(Subject.class);
        printTrail("retransform");
        AGENTS.get(0).redefineClasses(new ClassDefinition(Subject.class, readClass("Main$Subject")));
        printTrail("redefine");
        AGENTS.get(0).addTransformer(new Appender("C"), true);
        AGENTS.get(0).retransformClasses(Subject.class);
        printTrail("retransform with a third transformer");

        Method unparsed = Old.class.getDeclaredMethod("method", int.class);
        Child.class.getAnnotations();
        byte[] renamed = new String(readClass("Main$New"), StandardCharsets.ISO_8859_1).replace("Main$New", "Main$Old").getBytes(StandardCharsets.ISO_8859_1);
        AGENTS.get(0).redefineClasses(new ClassDefinition(Old.class, renamed));
        printAnnotations();
        System.out.println(unparsed.getAnnotation(Tag.class).value());
        AGENTS.get(0).redefineClasses(new ClassDefinition(Old.class, readClass("Main$Old")));
        printAnnotations();
    }
}
