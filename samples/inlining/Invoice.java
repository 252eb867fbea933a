/** Three methods that share one machine frame, until the innermost takes an uncompiled branch. */
public class Invoice {
    static int total(int price, int count) {
        int shipping = 5;
        return subtotal(price, count) + shipping;
    }

    static int subtotal(int price, int count) {
        int gross = price * count;
        int saving = discount(gross);
        return gross - saving;
    }

    static int discount(int amount) {
        if (amount > 1000) {
            return amount / 10;
        }
        return 0;
    }

    public static void main(String[] args) {
        System.out.println("Act 1: all orders are small. c2 inlines both callees into total, and leaves the discount out.");
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += total(i % 50, 3);
        }

        System.out.println("Act 2: a large order takes the missing branch. One machine frame becomes three.");
        int large = total(700, 4);

        System.out.println("sum = " + sum + ", large = " + large);
    }
}
