import java.lang.annotation.*;
import java.util.*;
import java.util.function.*;

/** A subject for mutation, with the constants and attributes of Java 17. */
@Modern.Mark(names = {"a", "b"}, kind = Modern.Kind.HIGH, inner = @Deprecated)
public class Modern implements IntUnaryOperator, Comparable<Modern> {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Mark {
        int value() default 1;
        String[] names() default {};
        Kind kind() default Kind.LOW;
        Deprecated inner() default @Deprecated;
    }

    enum Kind { LOW, HIGH { int weight() { return 7; } }; int weight() { return 1; } }

    sealed interface Shape permits Square, Label {
        default int area() { return twice(1); }
        private int twice(int n) { return 2 * n; }
        static Shape of(int n) { return n % 2 == 0 ? new Square(n, 1L << n) : new Label<>("l"); }
    }

    record Square(@Mark int side, long id) implements Shape { public int area() { return side * side + Shape.super.area(); } }
    record Label<T>(T text) implements Shape {}

    class Inner { private int peek() { return secret; } }

    static final long BIG = 123456789012L;
    static final String NAME = "n\u00e9\u0000";
    @Mark(2) private int secret = 3;
    final List<Shape> shapes = new ArrayList<>();

    public int compareTo(Modern other) { return secret - other.secret; }

    @Mark
    private static <T extends Shape> int measure(@Mark(3) T shape, String... words) throws IllegalStateException {
        return switch (words[0]) {
            case "square" -> shape instanceof Square s ? s.side() : -1;
            case "label" -> shape.toString().indexOf('='); // not its length, which for a mutant may hold an identity hash
            default -> shape.area();
        };
    }

    public int applyAsInt(int n) {
        Supplier<Inner> inner = Inner::new;
        IntSupplier local = new IntSupplier() { public int getAsInt() { return n + secret; } };
        ToIntFunction<Shape> area = shape -> measure(shape, n % 3 == 0 ? "square" : n % 3 == 1 ? "label" : NAME) + n;
        shapes.add(Shape.of(n));
        int sum = inner.get().peek() + local.getAsInt() + Kind.values()[n & 1].weight() + compareTo(this);
        for (Shape shape : shapes) {
            Mutants.tick();
            sum += area.applyAsInt(shape) + (shape.equals(shapes.get(0)) ? 1 : 0);
        }
        return sum + (NAME + n + BIG).length();
    }
}
