import java.util.concurrent.CountDownLatch;

/** Programs that are large in one dimension. The arguments are the dimension and the size, and the output is a checksum. */
public class Large {
    interface Node { int value(int x); }

    static Node make(String family, int i) throws Exception {
        return (Node) Class.forName(family + String.valueOf(100_000 + i).substring(1)).getConstructor().newInstance();
    }

    static long classes(int n) throws Exception {
        long sum = 0;
        for (int i = 1; i <= n; i++) sum += make("Flat", i).value(i);
        return sum;
    }

    /** Passes each new implementor to a call site that is already compiled, and then passes all of them again. */
    static long implementors(int n) throws Exception {
        Node[] nodes = new Node[n];
        long sum = 0;
        for (int i = 0; i < n; i++) sum += repeat(nodes[i] = make("Flat", i + 1), 3000);
        for (Node node : nodes) sum += repeat(node, 3000);
        return sum;
    }

    static long repeat(Node node, int times) {
        long sum = 0;
        for (int i = 0; i < times; i++) sum += node.value(i);
        return sum;
    }

    static long threads(int n) throws Exception {
        CountDownLatch started = new CountDownLatch(n);
        Thread[] threads = new Thread[n];
        long[] sum = {0};
        for (int i = 0; i < n; i++) {
            int[] mine = {i};
            threads[i] = new Thread(() -> {
                started.countDown();
                try { started.await(); } catch (InterruptedException e) { return; }
                synchronized (sum) { sum[0] += mine[0]; }
            });
            if (i == n - 1) System.gc();
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        return sum[0];
    }

    record Cell(Cell next, long a, long b) {}

    /** Keeps n megabytes of small objects alive, and makes as much garbage. */
    static long live(int n) {
        Cell[] lists = new Cell[n];
        for (int i = 0; i < 2 * n; i++) {
            Cell list = null;
            for (int j = 0; j < (1 << 20) / 32; j++) list = new Cell(list, i, j);
            lists[i / 2] = list;
        }
        System.gc();
        long sum = 0;
        for (Cell list : lists) for (; list != null; list = list.next) sum += list.a + list.b;
        return sum;
    }

    public static void main(String[] args) throws Exception {
        int n = Integer.parseInt(args[1]);
        System.out.println(switch (args[0]) {
            case "classes" -> classes(n);
            case "implementors" -> implementors(n);
            case "superclasses" -> repeat(make("Deep", n), 2000);
            case "superinterfaces" -> repeat(make("Faced", n), 2000);
            case "threads" -> threads(n);
            case "megabytes" -> live(n);
            default -> throw new IllegalArgumentException(args[0]);
        });
    }

    static class Base implements Node { public int value(int x) { return x; } }
}

// Copies of the classes below have other numbers in place of 00001 and 00000.

class Flat00001 implements Large.Node {
    public Flat00001() {}
    public int value(int x) { return x + "00001".charAt(4); }
}

class Deep00000 extends Large.Base {}

class Deep00001 extends Deep00000 {
    Object field00001 = this;
    public Deep00001() {}
    int own00001() { return field00001 instanceof Deep00000 ? 1 : 0; }
    public int value(int x) { return super.value(x) + own00001(); }
}

interface Face00000 extends Large.Node {}

interface Face00001 extends Face00000 {
    default int own00001() { return 1; }
    default int value(int x) { return x + own00001(); }
}

class Faced00001 implements Face00001 { public Faced00001() {} }
