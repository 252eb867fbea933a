import java.util.function.IntUnaryOperator;

/** A subject for mutation that is valid in any class file version, and so exercises both verifiers. */
public class Plain extends PlainBase implements IntUnaryOperator, PlainSized {
    static final float RATE = 0.75f;
    static double total = 1.5;
    volatile long count;
    Object last;

    public Plain() { this(3, null); }
    Plain(int seed, Object last) { super(seed > 2 ? seed : -seed); this.last = last; }

    public int size() { return super.size() + seed; }

    static synchronized long arithmetic(int i, long l, double d, float f) {
        switch (i & 3) {
            case 0: l += 2; break;
            case 1: l = l * 3 >>> 1; break;
            case 2: d /= l; break;
            default: f -= (short) l % 7;
        }
        switch (i) {
            case 4: l++;
            case 5000: l ^= (char) -i;
        }
        return d < f ? l - (long) f : l + (byte) d;
    }

    int arrays(int n) {
        int[][] grid = new int[2][3];
        long[] longs = {n, 2};
        byte[] bytes = new byte[5];
        Object[] objects = n % 2 == 0 ? new String[] {"s"} : new PlainBase[] {this};
        for (int i = 0; i < bytes.length; i++) {
            Mutants.tick();
            grid[i & 1][i % 3] += bytes[i] = (byte) (longs[i & 1]++ * n);
        }
        last = objects[0];
        return grid[1][1] + grid.clone().length + (last instanceof PlainSized ? ((PlainSized) last).size() : ((String) last).length());
    }

    int exceptions(int n) {
        try {
            synchronized (this) {
                if (n % 5 == 0) throw new PlainFailure(n);
                return (int) (count += 100 / (n % 4));
            }
        } catch (PlainFailure e) {
            return e.code;
        } catch (ArithmeticException | NullPointerException e) {
            return -1;
        } finally {
            total += RATE;
        }
    }

    public int applyAsInt(int n) {
        PlainBase either = n % 2 == 0 ? this : new PlainBase(n);
        return (int) arithmetic(n, count, total, RATE) + arrays(n) + exceptions(n) + either.size() + either.fixed();
    }
}

interface PlainSized { int LIMIT = 9; int size(); }

class PlainBase {
    protected final int seed;
    PlainBase(int seed) { this.seed = seed; }
    public int size() { return seed % PlainSized.LIMIT; }
    final int fixed() { return new StringBuffer().append(seed).length(); }
}

class PlainFailure extends Exception {
    final int code;
    PlainFailure(int code) { this.code = code; }
}
