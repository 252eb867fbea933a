// Method handles resolve every kind of member, and fail as on HotSpot.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

public class Lookups extends ArrayList<String> {
    interface Action { Object run() throws Throwable; }
    interface Named {
        default String name() { return "default"; }
        static String kind() { return "static"; }
        private String secret() { return "private"; }
    }
    static class Plain implements Named {}
    public static class Ghost { static int answer() { return 42; } }

    static long counter = 5;
    static final Object CONSTANT = "constant";

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Throwable e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    @Override public String toString() { return "overridden"; }

    public static void main(String[] args) {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType string = methodType(String.class);
        show("default through class", () -> lookup.findVirtual(Plain.class, "name", string).invoke(new Plain()));
        show("revealed", () -> lookup.revealDirect(lookup.findVirtual(Plain.class, "name", string)));
        show("interface", () -> lookup.findVirtual(Named.class, "name", string).invoke(new Plain()));
        show("Object's through interface", () -> lookup.findVirtual(Runnable.class, "toString", string).type());
        show("private in interface", () -> lookup.findVirtual(Named.class, "secret", string).invoke(new Plain()));
        show("static in interface", () -> lookup.findStatic(Named.class, "kind", string).invoke());
        show("super", () -> lookup.findSpecial(AbstractList.class, "toString", string, Lookups.class).invoke(new Lookups()));
        show("abstract super", () -> lookup.findSpecial(List.class, "size", methodType(int.class), Lookups.class));
        show("array clone", () -> ((int[]) lookup.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[3])).length);
        show("not static", () -> lookup.findStatic(Plain.class, "name", string));
        show("missing", () -> lookup.findVirtual(Plain.class, "nothing", string));
        show("inaccessible", () -> lookup.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        show("missing field", () -> lookup.findGetter(Plain.class, "nothing", int.class));
        show("final field", () -> lookup.findStaticSetter(Lookups.class, "CONSTANT", Object.class));
        show("static handle", () -> (long) lookup.findStaticVarHandle(Lookups.class, "counter", long.class).getAndAdd(2L) + counter);
        show("reflected invoker", () -> {
            try {
                return MethodHandle.class.getMethod("invoke", Object[].class).invoke(MethodHandles.zero(int.class), (Object) null);
            } catch (java.lang.reflect.InvocationTargetException e) {
                throw e.getCause();
            }
        });
        show("hidden", () -> {
            byte[] bytes = Lookups.class.getResourceAsStream("Lookups$Ghost.class").readAllBytes();
            MethodHandles.Lookup hidden = lookup.defineHiddenClassWithClassData(bytes, "data", true, MethodHandles.Lookup.ClassOption.NESTMATE);
            Class<?> c = hidden.lookupClass();
            return c.getName().startsWith("Lookups$Ghost/0x") + " " + c.getNestHost() + " " + MethodHandles.classData(hidden, "_", String.class)
                    + " " + hidden.findStatic(c, "answer", methodType(int.class)).invoke();
        });
    }
}
