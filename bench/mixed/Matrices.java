/** Dense double arithmetic on arrays of arrays: a product, a transpose and dot products. */
public class Matrices extends Harness {
    static final int N = 96;
    final double[][] a = new double[N][N], b = new double[N][N];

    Matrices() {
        Rng rng = new Rng(42);
        for (double[][] m : new double[][][] {a, b}) for (double[] row : m) for (int j = 0; j < N; j++) row[j] = rng.next(100) / 50.0;
    }

    @Override long step(int n) {
        double[][] product = new double[N][N];
        for (int i = 0; i < N; i++) for (int k = 0; k < N; k++) for (int j = 0; j < N; j++) product[i][j] += a[i][k] * b[k][j];
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < i; j++) {
                double swapped = b[i][j];
                b[i][j] = b[j][i];
                b[j][i] = swapped;
            }
        }
        double sum = 0;
        for (int i = 0; i < N; i++) for (int j = 0; j < N; j++) sum += product[i][j] * a[j][i];
        return Double.doubleToLongBits(sum);
    }

    public static void main(String[] args) throws Exception { new Matrices().measure(args, 200); }
}
