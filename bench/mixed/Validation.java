/** Lets the JVM find bad input: a tenth of the records fail a null, index, cast or division check. */
public class Validation extends Harness {
    final Object[] records = new Object[1000];
    final int[] rates = new int[30];

    Validation() {
        Rng rng = new Rng(47);
        for (int i = 0; i < rates.length; i++) rates[i] = i;
        for (int i = 0; i < records.length; i++) records[i] = rng.next(40) == 0 ? null : rng.next(40) == 0 ? "none" : (Object) rng.next(31);
    }

    int price(Object record, int n) { return n / rates[(Integer) record]; }

    @Override long step(int n) {
        long sum = 0;
        for (Object record : records) {
            try {
                sum += price(record, n);
            } catch (NullPointerException | ClassCastException e) {
                sum += 3;
            } catch (RuntimeException e) {
                sum += e instanceof ArithmeticException ? 5 : 7;
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception { new Validation().measure(args, 5000); }
}
