import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.*;

/** All that a program can see of how lambdas, concatenations and the methods of records are linked. */
public class CallSites {
    interface Narrow { String get(); }
    interface Wide { Object get(); }
    interface Bridged extends Narrow, Wide {}
    interface Announced {
        Object ANNOUNCEMENT = say("Announced is initialized");
        void run();
        default void twice() { run(); run(); }
    }
    interface Broken {
        int NUMBER = Integer.parseInt("none");
        void run();
        default void never() {}
    }

    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, List<?> list) {}
    record Pair(Loud first, Loud second) {}
    record Loud(String name) {
        @Override public boolean equals(Object other) { say("equals " + name); return true; }
        @Override public int hashCode() { say("hashCode " + name); return name.length(); }
        @Override public String toString() { say("toString " + name); return null; }
    }

    private int base = 40;

    static Object say(Object what) {
        System.out.println(what);
        return what;
    }

    static <T> T same(T value) { return value; }
    static double half(double x) { return x / 2; }
    private int plus(int n) { return base + n; }

    static List<String> members(Member[] members) {
        return Arrays.stream(members).map(m -> Modifier.toString(m.getModifiers()) + " " + m.getName().replaceAll(".*Lambda.*", "new")).sorted().toList();
    }

    static void describe(Object lambda) {
        Class<?> c = lambda.getClass();
        say(c.getName().replaceAll("0x\\p{XDigit}{16}$", "ADDRESS").replaceAll("\\$\\d+/", "\\$N/") + " " + c.getModifiers() + " " + Arrays.toString(c.getInterfaces()));
        say(List.of(c.isHidden(), c.isSynthetic(), c.getNestHost(), c.getClassLoader() == CallSites.class.getClassLoader(),
                c.getProtectionDomain() == CallSites.class.getProtectionDomain()));
        say(List.of(members(c.getDeclaredFields()), members(c.getDeclaredConstructors()), members(c.getDeclaredMethods())));
    }

    static void fail(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            say(e.getClass() + " " + (e instanceof NullPointerException ? e.getMessage() : "") + " " + Arrays.stream(e.getStackTrace()).map(StackTraceElement::getMethodName).toList());
        }
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        Method replace = value.getClass().getDeclaredMethod("writeReplace");
        if (replace.trySetAccessible()) say(replace.invoke(value));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(value);
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static Runnable stateless() { return () -> {}; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void lambdas(long big, String word) throws Exception {
        describe(stateless());
        say(stateless() == stateless());
        describe((Supplier<String>) () -> word + big);
        describe((Runnable & RandomAccess) () -> {});
        Bridged bridged = () -> word;
        describe(bridged);
        say(((Narrow) bridged).get() + ((Wide) bridged).get());
        say("before");
        Announced announced = () -> say("ran");
        say("after");
        announced.twice();
        try {
            say((Broken) () -> {});
        } catch (Error e) {
            say(e.getClass() + " " + e.getCause().getClass());
        }

        say(((IntToDoubleFunction) CallSites::half).applyAsDouble(3));
        say(((Function<Character, Object>) CallSites::half).apply('a'));
        say(((ToLongFunction<Short>) CallSites::same).applyAsLong((short) -7));
        fail(() -> ((ToIntFunction<Character>) CallSites::same).applyAsInt('b'));
        say(((Predicate<Boolean>) CallSites::same).test(true));
        say(((LongFunction<Object>) CallSites::same).apply(big));
        say(((ToDoubleFunction<String>) String::length).applyAsDouble(word));
        say(((ToIntFunction<StringBuilder>) StringBuilder::length).applyAsInt(new StringBuilder(word)));
        say(((IntUnaryOperator) new CallSites()::plus).applyAsInt(2));
        say(((Function<List<?>, String>) List::toString).apply(((IntFunction<List<?>>) ArrayList::new).apply(3)));
        say(((Supplier<List<?>>) List::of).get());
        ((LongConsumer) Long::reverse).accept(big);
        fail(() -> ((Function) (Function<String, Integer>) String::length).apply(1));
        fail(() -> ((Function<String, Integer>) String::length).apply(null));
        fail(() -> ((Function<Double, Double>) CallSites::half).apply(null));

        Supplier<String> serial = (Supplier<String> & Serializable) () -> word + big;
        describe(serial);
        say(copy(serial).get());
        say(copy((IntFunction<List<?>> & Serializable) ArrayList::new).apply(1));
        say(copy((IntSupplier & Serializable) word::length).getAsInt());
        say(copy(Comparator.comparing((Function<String, Integer> & Serializable) Integer::parseInt)).compare("10", "9"));
    }

    static void concatenations(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Object object) {
        for (String result : List.of("" + z, "" + c, "" + text, text + text, "<" + object, object + ">", text + i, "" + f + d, "\1" + i + "\2\0",
                z + " " + b + c + s + "," + i + j + " " + f + d + text + object + ".", "\u20ac" + i + j, i + "\u00e9" + j + "\u20ac")) {
            say(result.chars().mapToObj(Integer::toHexString).toList() + " " + result.equals(new String(result.toCharArray())));
        }
        say(("" + text) != text);
    }

    static void records() {
        record Local(int[] array) {}
        All all = new All(true, (byte) -1, 'c', (short) -2, 3, 1L << 40, Float.NaN, -0.0, null, List.of(1));
        say(all + " " + all.hashCode() + " " + new Empty() + new Empty().hashCode() + new Local(null));
        say(List.of(all.equals(all), all.equals(null), all.equals(""), new Empty().equals(new Empty()), new Local(new int[0]).equals(new Local(new int[0]))));
        for (int differs = 0; differs <= 6; differs++) {
            say(all.equals(new All(differs != 1, (byte) -1, 'c', (short) -2, 3, differs == 2 ? 0 : 1L << 40, differs == 3 ? 0 : Float.NaN,
                    differs == 4 ? 0.0 : -0.0, differs == 5 ? "" : null, List.of(differs == 6 ? 2 : 1))));
        }
        Pair pair = new Pair(new Loud("a"), new Loud("bc"));
        say(pair.equals(new Pair(new Loud("d"), new Loud("e"))));
        say(pair.hashCode());
        say(pair);
    }

    public static void main(String[] args) throws Exception {
        lambdas(1L << 40, "word");
        concatenations(true, (byte) -1, 'c', (short) -2, Integer.MIN_VALUE, Long.MIN_VALUE, 1.5f, -0.0, "", List.of());
        concatenations(false, (byte) 1, '\u4e16', (short) 2, 0, 7, Float.NaN, 1e300, null, null);
        concatenations(false, (byte) 1, '\u00ff', (short) 2, 0, 7, 0, 0, "\u754c", new Loud("nothing"));
        records();
    }
}
