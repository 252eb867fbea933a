/** Dynamic programming over strings, and a sieve: tight loops on small and large arrays. */
public class EditDistance extends Harness {
    static String word(Rng rng, int length) {
        StringBuilder word = new StringBuilder();
        while (word.length() < length) word.append("ACGT".charAt(rng.next(4)));
        return word.toString();
    }

    static int distance(String a, String b) {
        int[][] table = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                table[i][j] = i == 0 || j == 0 ? i + j
                        : Math.min(Math.min(table[i - 1][j], table[i][j - 1]) + 1, table[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1));
            }
        }
        return table[a.length()][b.length()];
    }

    static int primesBelow(int limit) {
        boolean[] composite = new boolean[limit];
        int count = 0;
        for (int i = 2; i < limit; i++) {
            if (composite[i]) continue;
            count++;
            for (int multiple = 2 * i; multiple < limit; multiple += i) composite[multiple] = true;
        }
        return count;
    }

    @Override long step(int n) {
        Rng rng = new Rng(n);
        return distance(word(rng, 300), word(rng, 280)) + primesBelow(100_000 + n);
    }

    public static void main(String[] args) throws Exception { new EditDistance().measure(args, 100); }
}
