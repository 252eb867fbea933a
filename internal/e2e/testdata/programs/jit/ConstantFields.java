// A field with no linked store is folded, until a store is linked, or reflection or a handle accesses it.
import java.lang.invoke.MethodHandles;

public class ConstantFields {
    static int stored = 3, reflected = 50, handled = 700;
    static final ConstantFields ONE = new ConstantFields(9000);
    final int scale;

    ConstantFields(int scale) { this.scale = scale; }

    static long spin(int changeAt, int how) throws Throwable {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            sum += stored + reflected + handled + ONE.scale;
            change(i == changeAt ? how : -1);
        }
        return sum;
    }

    static void change(int how) throws Throwable {
        if (how == 0) stored = 4;
        if (how == 1) ConstantFields.class.getDeclaredField("reflected").setInt(null, 60);
        if (how == 2) MethodHandles.lookup().findStaticVarHandle(ConstantFields.class, "handled", int.class).set(800);
        if (how == 3) {
            var field = ConstantFields.class.getDeclaredField("scale");
            field.setAccessible(true);
            field.setInt(ONE, 10_000);
        }
    }

    public static void main(String[] args) throws Throwable {
        for (int how = 0; how < 4; how++) System.out.println(spin(-1, how) + " " + spin(150_000, how));
    }
}
