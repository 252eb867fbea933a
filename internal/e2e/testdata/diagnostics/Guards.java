/** Each method gets hot, and then fails in a way of its own. */
public class Guards {
    static int element(int[] array, int i) { return array[i]; }
    static int length(String s) { return s.length(); }
    static long divide(long x, long y) { return x / y; }
    static int sign(double x) { return x < 0.5 ? -1 : 1; }
    static int digits(Object o) { return ((Number) o).intValue(); }
    static int cold() { return 1; }

    static int parse(String s) {
        try {
            return Integer.parseInt(s);
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    static int next(int token) {
        if (token == 1) return 10;
        if (token == 2) return 20;
        if (token == 3) return 30;
        return 0;
    }

    static class Step { int size() { return 1; } }
    static class Leap extends Step { int size() { return 2; } }

    static Step arrive(int i, Step step) throws Exception {
        return i == 150_000 ? (Step) Class.forName("Guards$Leap").getDeclaredConstructor().newInstance() : step;
    }

    static int walk(Step step) throws Exception {
        int distance = 0;
        for (int i = 0; i < 300_000; i++) {
            step = arrive(i, step);
            distance += step.size();
        }
        return distance;
    }

    static void fail(int times, Runnable r) {
        for (int i = 0; i < times; i++) {
            try {
                r.run();
            } catch (RuntimeException expected) {
                continue;
            }
            throw new AssertionError();
        }
    }

    public static void main(String[] args) throws Exception {
        int[] array = new int[10];
        long sum = cold();
        for (int i = 0; i < 7000; i++) {
            sum += element(array, i % 10) + length("abc") + divide(i, 1 + i) + sign(0.25) + digits(i) + parse(i % 2 == 0 && i < 200 ? "x" : "1");
        }
        fail(25, () -> element(array, 12));
        fail(1, () -> length(null));
        fail(1, () -> divide(7, 0));
        fail(1, () -> digits("<seven>"));
        sum += sign(0.75);
        for (int token = 0; token < 4; token++) {
            for (int i = 0; i < 7000; i++) sum += next(token);
        }
        System.out.println(sum + walk(new Step()));
    }
}
