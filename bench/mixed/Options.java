/** Prices options by simulation: exp, log, sin, cos and pow in a loop. */
public class Options extends Harness {
    @Override long step(int n) {
        Rng rng = new Rng(n);
        double payoff = 0;
        for (int i = 0; i < 1000; i++) {
            double radius = Math.sqrt(-2 * Math.log((1 + rng.next(1 << 20)) / 1048577.0)), angle = rng.next(1 << 20) * (Math.PI / (1 << 19));
            payoff += Math.max(0, 100 * Math.exp(0.2 * radius * Math.cos(angle)) - 95) + Math.pow(1.01, radius * Math.sin(angle));
        }
        return Math.round(payoff * 100);
    }

    public static void main(String[] args) throws Exception { new Options().measure(args, 700); }
}
