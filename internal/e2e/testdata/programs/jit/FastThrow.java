// Checks that fail all the time throw the right class, to the right handler, with the right locals.
public class FastThrow {
    static int finished;

    static int risky(Object value, Object[] box, int[] divisors, int index) {
        try {
            box[0] = value;
            return ((Integer) value) / divisors[index];
        } finally {
            finished++;
        }
    }

    public static void main(String[] args) {
        Object[] values = {700, null, "text", 900, 2.5}, box = new Number[1];
        int[] divisors = {0, 7, 9}, caught = new int[5];
        long sum = 0;
        for (int i = 0; i < 400_000; i++) {
            try {
                sum += risky(values[i % 5], box, divisors, i % 4);
            } catch (NullPointerException e) {
                caught[0]++;
            } catch (ArrayStoreException e) {
                caught[1]++;
            } catch (ClassCastException e) {
                caught[2]++;
            } catch (ArrayIndexOutOfBoundsException e) {
                caught[3]++;
            } catch (ArithmeticException e) {
                caught[4] += i & 7;
            }
        }
        System.out.println(sum + " " + finished + " " + java.util.Arrays.toString(caught));
    }
}
