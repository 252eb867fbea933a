/** A call site that sees one receiver class after another, with a scalar-replaced object in an inlined frame. */
public class Cart {
    interface Rule { int apply(int x); }
    static class Add implements Rule { public int apply(int x) { return x + 1; } }
    static class Mul implements Rule { public int apply(int x) { return x * 2; } }
    static class Neg implements Rule { public int apply(int x) { return -x; } }
    static class Abs implements Rule { public int apply(int x) { return Math.abs(x); } }
    static class Not implements Rule { public int apply(int x) { return ~x; } }

    static class Pair {
        int a, b;
        Pair(int a) { this.a = a; }
    }

    static int price(Rule rule, int mode, int x) {
        Pair p = new Pair(x);
        synchronized (p) {
            return rule.apply(p.a) + p.b + mode;
        }
    }

    static long total(Rule rule, long sum, int x) {
        long before = sum;
        return price(rule, 0, x) + before;
    }

    public static void main(String[] args) {
        Rule[] rules = {new Add(), new Mul(), new Neg(), new Abs(), new Not()};
        long sum = 0;
        for (Rule rule : rules) {
            for (int i = 0; i < 7000; i++) sum += total(rule, 4278, 93);
        }
        System.out.println(sum);
    }
}
