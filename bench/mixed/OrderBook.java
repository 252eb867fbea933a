import java.util.*;

/** Matches orders in TreeMaps of ArrayDeques, with boxed keys. */
public class OrderBook extends Harness {
    final TreeMap<Integer, ArrayDeque<int[]>> bids = new TreeMap<>(Comparator.reverseOrder()), asks = new TreeMap<>();
    final Rng rng = new Rng(44);

    @Override long step(int n) {
        long traded = 0;
        for (int i = 0; i < 1000; i++) {
            boolean buys = rng.next(2) == 0;
            int price = 1000 + rng.next(200), left = 1 + rng.next(50);
            var opposite = buys ? asks : bids;
            while (left > 0 && !opposite.isEmpty() && (buys ? opposite.firstKey() <= price : opposite.firstKey() >= price)) {
                var best = opposite.firstEntry();
                int[] resting = best.getValue().peekFirst();
                int amount = Math.min(left, resting[0]);
                traded += (long) amount * best.getKey();
                left -= amount;
                if ((resting[0] -= amount) == 0) best.getValue().pollFirst();
                if (best.getValue().isEmpty()) opposite.remove(best.getKey());
            }
            if (left > 0) (buys ? bids : asks).computeIfAbsent(price, p -> new ArrayDeque<>()).add(new int[] {left});
        }
        return traded;
    }

    public static void main(String[] args) throws Exception { new OrderBook().measure(args, 700); }
}
