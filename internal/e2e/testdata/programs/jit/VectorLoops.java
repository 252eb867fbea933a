// Loops that are vectorized, at every length and overlap, give what the scalar loops give.
import java.util.Arrays;

public class VectorLoops {
    static void shifted(int[] to, int[] from, int by, int n) { for (int i = 0; i < n; i++) to[i + by] = from[i + 4] * 3 + (from[i + 5] >> 2) - i; }
    static void bytes(byte[] to, byte[] from, int n) { for (int i = 0; i < n; i++) to[i] = (byte) ((from[i] & 0xff) + (byte) (to[i] << 1)); }
    static void chars(char[] to, short[] from, int n) { for (int i = 1; i < n; i++) to[i - 1] = (char) (from[i] >>> 3 ^ to[i]); }
    static void doubles(double[] y, int[] x, double a, int n) { for (int i = 0; i < n; i++) y[i] = Math.sqrt(y[i] * y[i] + 1) / a + x[i]; }
    static void floats(float[] y, int[] x, int n) { for (int i = 0; i < n; i++) y[i] = y[i] * 0.5f - x[i]; }
    static void longs(long[] y, byte[] x, int n) { for (int i = 0; i < n; i++) y[i] = (y[i] << 1 | y[i] >>> 60) + x[i]; }
    static void scaled(int[] y, int[] x, int at, int n) { for (int i = 0; i < n; i++) y[i] += x[at] * x[i]; }
    static long sum(int[] x, int n) { long sum = 7; for (int i = 0; i < n; i++) sum += x[i]; return sum; }
    static int xor(int[] x, int n) { int all = 5; for (int i = 0; i < n; i++) all ^= x[i] + i; return all; }
    static int max(int[] x, int n) { int max = Integer.MIN_VALUE; for (int i = 0; i < n; i++) max = Math.max(max, x[i]); return max; }
    static int min(int[] x, int n) { int min = 99; for (int i = 0; i < n; i++) min = Math.min(x[i], min); return min; }

    public static void main(String[] args) {
        int[] a = new int[140], b = new int[140];
        byte[] c = new byte[140], d = new byte[140];
        char[] e = new char[140];
        short[] f = new short[140];
        double[] g = new double[140];
        float[] h = new float[140];
        long[] k = new long[140];
        long hash = 0;
        for (int round = 0; round < 8000; round++) {
            int n = round * 7 % 120, at = round % 140;
            a[at] = b[139 - at] = round * 0x9e3779b9;
            c[at] = (byte) (f[at] = (short) (a[at] >> 9));
            shifted(a, round % 3 == 0 ? b : a, round % 17, n);
            bytes(d, round % 2 == 0 ? c : d, n);
            scaled(b, round % 5 == 0 ? b : a, at, n);
            chars(e, f, n);
            doubles(g, a, 1.5, n);
            floats(h, b, n);
            longs(k, c, n);
            hash = hash * 31 + sum(a, n) + xor(b, n) + max(a, n) + min(b, n) + d[at] + e[at] + k[at];
        }
        System.out.println(hash + " " + Arrays.hashCode(a) + " " + Arrays.hashCode(d) + " " + Arrays.hashCode(e) + " "
                + Arrays.hashCode(g) + " " + Arrays.hashCode(h) + " " + Arrays.hashCode(k));
    }
}
