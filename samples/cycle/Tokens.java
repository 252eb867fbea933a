/** A method that is compiled and invalidated repeatedly, and why that cycle must end. */
public class Tokens {
    static int weight(char c) {
        if (c == ' ') {
            return 0;
        }
        if (c == '+') {
            return 2;
        }
        if (c == '(') {
            return 3;
        }
        return 1;
    }

    static long weigh(String text) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += weight(text.charAt(i % text.length()));
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println("Act 1: only letters. c2 compiles none of the three branches.");
        long sum = weigh("abc");

        System.out.println("Act 2: each new kind of character hits a trap, and costs a compilation.");
        sum += weigh("a b");
        sum += weigh("a + b");
        sum += weigh("(a + b");

        System.out.println("Act 3: the same inputs again. No failed speculation is repeated, so nothing is left to fail.");
        sum += weigh("abc") + weigh("a b") + weigh("a + b") + weigh("(a + b");

        System.out.println("sum = " + sum);
    }
}
