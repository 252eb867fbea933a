// Exceptions pass through compiled frames, locks and handlers, while those frames are deoptimized under them.
public class Unwinding {
    static class Step { int next(int depth) { return depth - 1; } }
    static class Stride extends Step { @Override int next(int depth) { return depth - 2; } }
    static class Light extends RuntimeException {
        final int value;
        Light(int value) { super(null, null, false, false); this.value = value; }
    }

    static Step step = new Step();
    static long finished;

    static int bare(int depth, int i) throws Exception {
        if (depth > 0) return 1 + (depth % 5 == 0 ? locked(depth, i) : depth % 7 == 0 ? catching(depth, i) : bare(step.next(depth), i));
        if (i == 150_000) step = (Step) Class.forName("Unwinding$Stride").getDeclaredConstructor().newInstance();
        if (i % 3 != 0) throw new Light(i);
        return i;
    }

    static synchronized int locked(int depth, int i) throws Exception {
        try {
            return bare(step.next(depth), i);
        } finally {
            finished += depth;
        }
    }

    static int catching(int depth, int i) throws Exception {
        try {
            return bare(step.next(depth), i);
        } catch (Light e) {
            if (e.value % 4 != 0) throw e;
            return depth - e.value;
        }
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            try {
                sum = sum * 3 + bare(i % 17, i);
            } catch (Light e) {
                sum += Thread.holdsLock(Unwinding.class) ? -1 : e.value;
            }
        }
        System.out.println(sum + " " + finished);
    }
}
