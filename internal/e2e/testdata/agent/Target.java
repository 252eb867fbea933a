import java.util.function.*;

/** The class to redefine. The test compiles other versions of it, by replacing text. */
public class Target implements Versioned {
    static int calls;
    int first = 1, second = 2;

    public int virtual() { calls++; return 1 /* version */; }

    int getter() { return first; }

    static String text() { return "text 1 /* version */"; }

    static IntSupplier lambda() { return () -> 1 /* version */; }

    /** Keeps running its original body after a redefinition, while its calls run the new bodies. */
    static String running(IntConsumer progress) {
        long own = 0, called = 0;
        Target target = new Target();
        for (int i = 0; i < 300_000; i++) {
            progress.accept(i);
            own += 1 /* version */;
            called += target.virtual();
        }
        return own + " " + called + " in " + "text 1 /* version */";
    }

    /* members */
}

interface Versioned {
    int virtual();

    default int inherited() { return 1 /* version */; }
}
