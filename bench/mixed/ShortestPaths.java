import java.util.*;

/** Dijkstra's algorithm with a PriorityQueue of records, on a graph of lists. */
public class ShortestPaths extends Harness {
    record Edge(int to, int length) {}
    record Visit(int node, long distance) implements Comparable<Visit> {
        @Override public int compareTo(Visit other) { return Long.compare(distance, other.distance); }
    }

    final List<List<Edge>> graph = new ArrayList<>();

    ShortestPaths() {
        Rng rng = new Rng(43);
        for (int node = 0; node < 20_000; node++) {
            graph.add(new ArrayList<>());
            for (int i = 0; i < 5; i++) graph.get(node).add(new Edge(rng.next(20_000), 1 + rng.next(100)));
        }
    }

    @Override long step(int n) {
        BitSet settled = new BitSet();
        PriorityQueue<Visit> frontier = new PriorityQueue<>(List.of(new Visit(n, 0)));
        long total = 0;
        for (Visit visit; (visit = frontier.poll()) != null; ) {
            if (settled.get(visit.node)) continue;
            settled.set(visit.node);
            total += visit.distance;
            for (Edge edge : graph.get(visit.node)) if (!settled.get(edge.to)) frontier.add(new Visit(edge.to, visit.distance + edge.length));
        }
        return total;
    }

    public static void main(String[] args) throws Exception { new ShortestPaths().measure(args, 8); }
}
