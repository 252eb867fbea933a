// Math gives the same bits in every tier, within one ulp of StrictMath's; min and max handle signed zeros and NaNs.
public class HotMath {
    static double[] all(double x) {
        return new double[] {Math.sin(x), Math.cos(x), Math.log(x), Math.exp(x), Math.pow(x, 1.7), Math.pow(-x, 3), Math.pow(x, 2)};
    }

    static double[] strict(double x) {
        return new double[] {StrictMath.sin(x), StrictMath.cos(x), StrictMath.log(x), StrictMath.exp(x), StrictMath.pow(x, 1.7), StrictMath.pow(-x, 3), x * x};
    }

    static long extremes(double x, double y) {
        return Double.doubleToRawLongBits(Math.min(x, y)) * 3 + Double.doubleToRawLongBits(Math.max(x, y)) * 5 + Double.doubleToLongBits(Math.max(0, y))
            + Float.floatToIntBits(Math.min((float) x, (float) y)) * 7L + Float.floatToIntBits(Math.max((float) x, (float) y));
    }

    public static void main(String[] args) {
        double[] edges = {0.0, -0.0, 1, -2.5, Double.MIN_VALUE, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.NaN};
        double[][] first = new double[500][];
        long changed = 0, far = 0, bits = 0;
        for (int i = 0; i < 60_000; i++) {
            double x = 0.01 + i % 500 * 0.37;
            double[] results = all(x), near = strict(x);
            if (i < 500) first[i] = results;
            for (int n = 0; n < results.length; n++) {
                changed += results[n] != first[i % 500][n] ? 1 : 0;
                far += Math.abs(results[n] - near[n]) > Math.ulp(near[n]) ? 1 : 0;
            }
            int kinds = i < 40_000 ? 7 : 8;
            bits = bits * 31 + Long.hashCode(extremes(edges[i % kinds], edges[i / kinds % kinds]));
        }
        System.out.println(changed + " " + far + " " + bits);
    }
}
