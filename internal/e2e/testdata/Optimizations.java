/** One small method for each thing that c2 should do. */
public class Optimizations {
    interface Metric { int of(int x); }
    static class Twice implements Metric { public int of(int x) { return 2 * x; } }
    static class Half implements Metric { public int of(int x) { return x / 2; } }
    static class Square implements Metric { public int of(int x) { return x * x; } }
    static class Box {
        int value;
        synchronized int get() { return value; }
        synchronized int twice() { return get() + get(); }
    }

    static int scale = 3;
    static int lastOdd;
    static Object leaked;
    final Metric twice = new Twice(), half = new Half(), square = new Square();

    static int window(int[] a, int from, int to) {
        int hash = 0;
        for (int i = from; i < to; i++) hash = hash * 7 + a[i] - a[i + 1];
        return hash;
    }

    static void add(int[] to, int[] from) { for (int i = 0; i < to.length; i++) to[i] += from[i]; }

    static int invariant(Box box, int n) {
        int sum = 0;
        for (int i = 0; i < n; i += 2) sum ^= box.value + i;
        return sum;
    }

    static int rarelyEscapes(int n) {
        int[] pair = {n, n + 1};
        int sum = pair[0] + pair[1];
        if (n % 50 == 0) leaked = pair;
        return sum;
    }

    static int letters(String text, int to) {
        int sum = 0;
        for (int i = 1; i <= to; i++) sum += text.charAt(i - 1) % 2 == 0 ? 1 : 3;
        return sum;
    }

    static void runningMaximum(int[] to, int[] from) {
        for (int i = 1; i < to.length; i++) to[i] = from[i] % 3 == 0 ? to[i - 1] + 1 : Math.max(to[i - 1], from[i]);
    }

    static void steps(Box box, int n) {
        for (int i = 0; i < n; i++) {
            if (box.value > i) box.value -= i; else box.value += 7 * n;
        }
    }

    static int downward(int[] a, int low) {
        int hash = 0;
        for (int i = a.length - 1; i >= low; i--) hash = hash * 7 + a[i];
        return hash;
    }

    static int parity(int n, int odd) { if (n % 2 != 0) lastOdd = odd; return odd; }
    static double wrapped(double angle) { return angle % 360; }
    static int boxes(int n) { Integer boxed = n; return boxed + 1; }
    static int reenters(Box box) { return box.twice(); }
    static int divides(int n) { return n / 10; }
    static int larger(int a, int b) { return a > b ? a : b; }
    static int scaled(int n) { return n * scale; }
    static int shared(Metric metric, int n) { return metric.of(n); }
    int oneCaller(int n) { return shared(twice, n); }
    int otherCaller(int n) { return shared(half, n) + shared(square, n); }
    static void consume(int n) {}
    static void consumed(int n) { consume(n * 77); }
    static int spins(int n) { Thread.onSpinWait(); return n; }
    static void shifts(int[] a, int n) { for (int i = 0; i < n; i++) System.arraycopy(a, 0, a, 1, a[i] & 7); }
    static void addLong(byte[] a) { for (int i = 0; i < a.length; i++) a[i]++; }
    static int nested(int[][] rows) {
        int sum = 0;
        for (int[] row = rows[0], other = rows[1], swap; sum < 1000; swap = row, row = other, other = swap) {
            for (int i = 0; i < row.length; i++) sum += (row[i] & 1) + 1;
        }
        return sum;
    }
    static void rescale() { scale = 4; }

    public static void main(String[] args) {
        int[] a = new int[100], b = new int[100];
        Box box = new Box();
        Optimizations self = new Optimizations();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            b[i % 100] = i;
            add(a, b);
            runningMaximum(a, b);
            steps(box, 20);
            consumed(spins(i));
            shifts(a, 10);
            sum += nested(new int[][] {a, b});
            sum += letters("a few letters, and a few more", 20 + i % 5) + downward(a, i % 4) + parity(i - 9000, i) + (int) wrapped(i * -1.7);
            sum += window(a, i % 3, 90) + invariant(box, 40) + rarelyEscapes(i) + boxes(i) + reenters(box) + divides(i)
                    + larger(i * 7919 % 100, 50) + scaled(i);
        }
        for (int i = 0; i < 200_000; i++) sum += self.oneCaller(i) + self.otherCaller(i);
        byte[] bytes = new byte[8_000_000];
        for (int i = 0; i < 4; i++) addLong(bytes);
        rescale();
        System.out.println("sum = " + (sum + scaled(1)));
    }
}
