import java.util.*;

/** Conway's Life on a HashSet of records: hashing, equality and iteration through the library. */
public class Life extends Harness {
    record Cell(int x, int y) {}

    @Override long step(int n) {
        Rng rng = new Rng(n);
        Set<Cell> alive = new HashSet<>();
        for (int i = 0; i < 600; i++) alive.add(new Cell(rng.next(40), rng.next(40)));
        for (int generation = 0; generation < 10; generation++) {
            Map<Cell, Integer> neighbours = new HashMap<>();
            for (Cell cell : alive) {
                for (int dx = -1; dx <= 1; dx++) for (int dy = -1; dy <= 1; dy++) {
                    if (dx != 0 || dy != 0) neighbours.merge(new Cell(cell.x + dx, cell.y + dy), 1, Integer::sum);
                }
            }
            Set<Cell> before = alive, after = new HashSet<>();
            neighbours.forEach((cell, count) -> { if (count == 3 || count == 2 && before.contains(cell)) after.add(cell); });
            alive = after;
        }
        return alive.hashCode();
    }

    public static void main(String[] args) throws Exception { new Life().measure(args, 70); }
}
