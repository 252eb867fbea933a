// Checks loops that were compiled for short arrays and then meet long ones, while another thread stops the world.
public class LongArrayLoops {
    static int sumElements(int[] values, int from) {
        int sum = 7;
        for (int i = from; i < values.length; i++) sum += values[i] * 3;
        return sum;
    }

    static int findMaximum(int[] values) {
        int maximum = Integer.MIN_VALUE;
        for (int value : values) maximum = Math.max(maximum, value);
        return maximum;
    }

    static void scramble(int[] values, int key) {
        for (int i = 0; i < values.length; i++) values[i] = (values[i] ^ key) + i;
    }

    static long sumStrided(int[] values, int stride) {
        long sum = 0;
        for (int i = values.length - 1; i > 0; i -= stride) sum = sum * 3 + values[i];
        return sum;
    }

    static long runAll(int[] values, int round) {
        scramble(values, round * 0x9E3779B9);
        return 31L * sumElements(values, round % 5) + findMaximum(values) + sumStrided(values, 1 + round % 3);
    }

    public static void main(String[] args) throws Exception {
        int[] small = new int[100], large = new int[6_000_003];
        long hash = 0;
        for (int round = 0; round < 10_000; round++) hash = hash * 33 + runAll(small, round);
        System.out.println(hash);
        Thread collector = new Thread(() -> { for (int i = 0; i < 10; i++) System.gc(); });
        for (int round = 0; round < 8; round++) {
            if (round == 4) collector.start();
            System.out.println(runAll(large, round));
        }
        collector.join();
    }
}
