import java.lang.reflect.Array;
import sun.misc.Unsafe;

/** Corrupts the heap as a bug in the VM might, and then uses the corrupt reference. */
public class Corrupt {
    static final int WILD = 0x1230_0000; // below all that the VM maps

    static class Box {
        Box next = this;
        Object array = new int[1];
        int value = 1;

        int get() { return value; }
    }

    static class Other extends Box {
        int get() { return 2; }
    }

    static int read(Box b) { return b.next.value; }

    static int element(Box b) { return Array.getInt(b.array, 0); }

    static int call(Box b) { return b.get(); }

    static int use(String how, Box b) {
        return how.equals("read") ? read(b) : how.equals("element") ? element(b) : call(b);
    }

    static void run(String how, Unsafe unsafe) throws Exception {
        Box b = new Box();
        for (int i = 0; i < 20_000; i++) use(how, i % 2 == 0 ? b : new Other());
        long classWord = 0, field = unsafe.objectFieldOffset(Box.class.getDeclaredField(how.equals("read") ? "next" : "array"));
        unsafe.putInt(b, how.equals("call") ? classWord : field, WILD);
        use(how, b);
    }

    public static void main(String[] args) throws Exception {
        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        var unsafe = (Unsafe) field.get(null);
        var worker = new Thread(() -> {
            try {
                run(args[0], unsafe);
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }, "worker");
        if (args.length > 1) worker.run();
        else worker.start();
    }
}
