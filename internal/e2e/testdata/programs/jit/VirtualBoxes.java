// A box that was never allocated is the shared one after deoptimization, if valueOf would have shared it.
public class VirtualBoxes {
    static Object kept, keptLong;

    static long unbox(int n, boolean keep) {
        Integer small = n;
        Long large = (long) n;
        if (keep) {
            kept = small;
            keptLong = large;
        }
        return small + large + (small == Integer.valueOf(n) ? 1000 : 0);
    }

    public static void main(String[] args) {
        for (int n : new int[] {0, -128, 127, 128, -129}) {
            long sum = 0;
            for (int i = 0; i < 100_000; i++) sum += unbox(i % 400 - 200, false);
            System.out.println(sum + " " + unbox(n, true) + " " + (kept == Integer.valueOf(n)) + " " + (keptLong == Long.valueOf(n)) + " " + kept);
        }
    }
}
