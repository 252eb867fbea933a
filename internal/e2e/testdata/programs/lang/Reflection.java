// Core reflection: members, annotations, calls, arrays and their errors.
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

public class Reflection {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE_USE, ElementType.RECORD_COMPONENT})
    @interface Mark { long value() default 1L << 40; }

    sealed interface Shape permits Dot, Box {}
    record Dot(@Mark(2) int x, List<String> tags) implements Shape {}
    static final class Box implements Shape {}
    interface Greeter { default String greet() { return "hi"; } }
    abstract static class Unfinished { public Unfinished() {} }

    static double widen(@Mark(3) double d, long l) throws java.io.IOException { return d + l; }
    static void fail() { throw new IllegalStateException("inside"); }

    static void show(String label, Callable<Object> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (Throwable e) {
            System.out.println(label + ": " + e.getClass().getName() + " caused by " + e.getCause());
        }
    }

    static Object set(Object array, Object value) {
        Array.set(array, 0, value);
        return Array.get(array, 0);
    }

    public static void main(String[] args) throws Exception {
        Method widen = Reflection.class.getDeclaredMethod("widen", double.class, long.class);
        show("method", () -> widen.toGenericString() + Arrays.deepToString(widen.getParameterAnnotations()));
        show("widening", () -> widen.invoke(null, 'a', (byte) -1));
        show("narrowing", () -> widen.invoke(null, 1, 1f));
        show("arity", () -> widen.invoke(null, 1));
        show("thrown", () -> Reflection.class.getDeclaredMethod("fail").invoke(null));
        show("receiver", () -> String.class.getMethod("length").invoke(1));
        show("default", () -> Greeter.class.getMethod("greet").invoke(new Greeter() {}));
        show("abstract", () -> Unfinished.class.getConstructor().newInstance());
        show("hot", () -> {
            double sum = 0;
            for (int i = 0; i < 40; i++) sum += (double) widen.invoke(null, i, i);
            return sum;
        });
        show("annotation default", () -> Mark.class.getMethod("value").getDefaultValue());
        for (RecordComponent c : Dot.class.getRecordComponents()) {
            show("component", () -> c.getGenericType() + " " + c.getAnnotatedType() + " " + c.getAccessor());
        }
        show("parameters", () -> Arrays.toString(Dot.class.getDeclaredConstructors()[0].getParameters()));
        show("permits", () -> Arrays.toString(Shape.class.getPermittedSubclasses()));
        show("nest", () -> Dot.class.getNestHost() + " " + Dot.class.getNestMembers().length + " " + Reflection.class.getDeclaredClasses().length);
        class Local {}
        show("local", () -> Local.class.getEnclosingMethod() + " " + Local.class.getSimpleName() + " " + Local.class.getDeclaringClass());
        for (Class<?> c : List.of(int.class, void.class, int[].class, Box[][].class, Dot.class, Mark.class)) {
            show(c.getName(), () -> c.getModifiers() + " " + c.getSuperclass() + " " + Arrays.toString(c.getInterfaces()) + " " + c.getModule().getName());
        }
        for (String name : List.of("[[I", "[LReflection;", "[V", "[LMissing;", "java/lang/String", "Ljava.lang.String;", "", "int", "a..b")) {
            try {
                System.out.println(Class.forName(name));
            } catch (ClassNotFoundException e) {
                System.out.println(e);
            }
        }
        show("array widening", () -> set(new float[1], 7L));
        show("array narrowing", () -> set(new char[1], (byte) 7));
        show("array null", () -> set(new int[1], null));
        show("array type", () -> set(new String[1], 7));
        show("array index", () -> Array.getLong(new int[1], 1));
        show("array of void", () -> Array.newInstance(void.class, 1));
        show("array too deep", () -> Array.newInstance(int[].class, new int[255]));
        show("multi", () -> Arrays.deepToString((Object[]) Array.newInstance(int[].class, 2, 1)));
        show("proxy", () -> ((Greeter) Proxy.newProxyInstance(Greeter.class.getClassLoader(), new Class<?>[] {Greeter.class},
                (proxy, method, a) -> InvocationHandler.invokeDefault(proxy, method, a) + "!")).greet());
    }
}
