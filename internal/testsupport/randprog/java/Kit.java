/** The base class of the generated programs: their shared data, the hash functions, and the main method. */
abstract class Kit {
    /** Set by -Dverbose=true, which prints the result of each method in each round. */
    static final boolean IS_VERBOSE = Boolean.getBoolean("verbose");

    abstract long run(int round) throws Throwable;

    /** Returns a hash of the program's own fields. */
    long hashFields() { return 0; }

    public static void main(String[] args) throws Throwable {
        int firstSeed = Integer.parseInt(args[0]), count = Integer.parseInt(args[1]);
        for (int seed = firstSeed; seed < firstSeed + count; seed++) {
            String name = "P".concat(Integer.toString(seed));
            resetSharedData();
            Kit program = (Kit) Class.forName(name).getDeclaredConstructor().newInstance();
            System.out.println(name.concat(" = ").concat(Long.toHexString(program.runAllRounds())));
        }
    }

    long runAllRounds() throws Throwable {
        long h = 0;
        for (int round = 0; round < 64; round++) {
            try {
                h = h * 31 + run(round);
            } catch (RuntimeException e) {
                h = h * 31 + hash(e);
            }
            h += sink + hash(escaped) + hash(shared) + (Thread.holdsLock(shared) ? 1 : 0);
        }
        return h + hashFields() + hash(nodeTable) + hash(intTable) + hash(longTable)
            + hash(byteTable) + hash(shortTable) + hash(charTable) + hash(floatTable) + hash(doubleTable);
    }

    static void recordResult(String method, int round, long result) {
        sink = sink * 31 + result;
        if (IS_VERBOSE) System.out.println("round " + round + ", " + method + ": " + result + ", sink: " + sink);
    }

    static long sink;
    static Object escaped;
    static Node shared;
    static Node[] nodeTable;
    static int[] intTable;
    static long[] longTable;
    static byte[] byteTable;
    static short[] shortTable;
    static char[] charTable;
    static float[] floatTable;
    static double[] doubleTable;

    /** Restores every mutable static field, so that no result depends on an earlier program. */
    static void resetSharedData() {
        sink = 0;
        escaped = shared = new Node(1, null);
        shared.next = new Node(2, shared);
        nodeTable = createNodeArray(24);
        intTable = createIntArray(24);
        longTable = createLongArray(24);
        byteTable = createByteArray(24);
        shortTable = createShortArray(24);
        charTable = createCharArray(24);
        floatTable = createFloatArray(24);
        doubleTable = createDoubleArray(24);
    }

    static final class Node implements Cloneable {
        int i; long l; byte b; short s; char c; float f; double d;
        Node next;
        Object any;

        Node(int i, Node next) { this.i = i; this.next = next; }

        Node copy() {
            try {
                return (Node) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    // The first fields of these three have the same offset, so a load through the wrong type takes an int for a reference.
    record Pair(int first, int second) {}

    record Wrapper(Pair pair) {}

    static class Link {
        Link next = this;
        int value = 5;
    }

    static final class Failure extends RuntimeException {
        final int code;

        Failure(int code) { super(null, null, false, false); this.code = code; }
    }

    interface Shape {
        int computeArea(int x);

        default int computeScaledArea(int x) { return 2 * computeArea(x); }
    }

    abstract static class Polygon implements Shape {
        public int computeArea(int x) { return x + 1; }
    }

    static class Square extends Polygon {
        final int side;

        Square(int side) { this.side = side; }

        public int computeArea(int x) { return side * x; }
    }

    static final Shape[] SHAPES = {
        new Square(3),
        new Polygon() {},
        new Square(5) { public synchronized int computeScaledArea(int x) { return x - side; } },
        x -> x >> 1,
        new Polygon() { public int computeArea(int x) { return 1000 / (x | 1); } },
        x -> { if (x == 0) throw new Failure(7); return ~x; },
        null,
    };

    static final long[] EDGE_LONGS = {
        0, 1, -1, 2, 7, 31, 32, 63, 64, 127, -128, 255, 32767, -32768, 65535, 1000003, Integer.MAX_VALUE, Integer.MIN_VALUE,
        0xffffffffL, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE, 0x9e3779b97f4a7c15L,
    };
    static final double[] EDGE_DOUBLES = {
        0.0, -0.0, 1, -1, 0.5, -0.5, 2.5, 0.1, 1e-40, 3e9, -3e9, 1e19, -1e19, 16777217, 1e300, Double.MIN_VALUE,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
    };

    // Programs only read or clone the rows and the matrices.
    static final int[] intRow = createIntArray(64);
    static final long[] longRow = createLongArray(64);
    static final byte[] byteRow = createByteArray(64);
    static final short[] shortRow = createShortArray(64);
    static final char[] charRow = createCharArray(64);
    static final float[] floatRow = createFloatArray(64);
    static final double[] doubleRow = createDoubleArray(64);
    static final int[] intMatrix = createIntArray(1024);
    static final long[] longMatrix = createLongArray(1024);
    static final byte[] byteMatrix = createByteArray(1024);
    static final short[] shortMatrix = createShortArray(1024);
    static final char[] charMatrix = createCharArray(1024);
    static final float[] floatMatrix = createFloatArray(1024);
    static final double[] doubleMatrix = createDoubleArray(1024);

    @SuppressWarnings("unchecked")
    static <T> T castUnchecked(Object value) { return (T) value; }

    static long getEdgeLong(int key) { return EDGE_LONGS[key % EDGE_LONGS.length]; }
    static double getEdgeDouble(int key) { return EDGE_DOUBLES[key % EDGE_DOUBLES.length]; }

    static int[] createIntArray(int length) {
        int[] a = new int[length];
        for (int i = 0; i < length; i++) a[i] = (int) getEdgeLong(i * 5);
        return a;
    }

    static long[] createLongArray(int length) {
        long[] a = new long[length];
        for (int i = 0; i < length; i++) a[i] = getEdgeLong(i * 5);
        return a;
    }

    static byte[] createByteArray(int length) {
        byte[] a = new byte[length];
        for (int i = 0; i < length; i++) a[i] = (byte) getEdgeLong(i * 5);
        return a;
    }

    static short[] createShortArray(int length) {
        short[] a = new short[length];
        for (int i = 0; i < length; i++) a[i] = (short) getEdgeLong(i * 5);
        return a;
    }

    static char[] createCharArray(int length) {
        char[] a = new char[length];
        for (int i = 0; i < length; i++) a[i] = (char) getEdgeLong(i * 5);
        return a;
    }

    static float[] createFloatArray(int length) {
        float[] a = new float[length];
        for (int i = 0; i < length; i++) a[i] = (float) getEdgeDouble(i * 5);
        return a;
    }

    static double[] createDoubleArray(int length) {
        double[] a = new double[length];
        for (int i = 0; i < length; i++) a[i] = getEdgeDouble(i * 5);
        return a;
    }

    static Node[] createNodeArray(int length) {
        Node[] a = new Node[length];
        for (int i = 0; i < length; i++) a[i] = new Node(i, i == 0 ? shared : a[i - 1]);
        return a;
    }

    static long hash(long x) { return x; }
    static long hash(double x) { return Long.rotateLeft(Double.doubleToLongBits(x), 17); }
    static long hash(int[] a) { long h = a.length; for (int x : a) h = h * 31 + hash(x); return h; }
    static long hash(long[] a) { long h = a.length; for (long x : a) h = h * 31 + hash(x); return h; }
    static long hash(byte[] a) { long h = a.length; for (byte x : a) h = h * 31 + hash(x); return h; }
    static long hash(short[] a) { long h = a.length; for (short x : a) h = h * 31 + hash(x); return h; }
    static long hash(char[] a) { long h = a.length; for (char x : a) h = h * 31 + hash(x); return h; }
    static long hash(float[] a) { long h = a.length; for (float x : a) h = h * 31 + hash(x); return h; }
    static long hash(double[] a) { long h = a.length; for (double x : a) h = h * 31 + hash(x); return h; }
    static long hash(Node[] a) { long h = a.length; for (Node x : a) h = h * 31 + hash(x); return h; }

    /** Hashes the fields of up to three linked nodes, and which of their references are equal. */
    static long hash(Node first) {
        long h = 0;
        Node o = first;
        for (int depth = 0; o != null && depth < 3; depth++, o = o.next) {
            h = h * 31 + o.i + o.l + o.b + o.s + o.c + hash(o.f) + hash(o.d);
            h += (o.next == first ? 1 : 0) + (o.next == shared ? 2 : 0) + (o.any == o.next ? 4 : 0) + (o.any instanceof int[] a ? hash(a) : 0);
        }
        return h;
    }

    static long hash(Object o) {
        if (o instanceof Node node) return hash(node);
        if (o instanceof int[] a) return hash(a);
        if (o instanceof Integer i) return i;
        if (o instanceof Square square) return square.side;
        if (o instanceof String string) return string.hashCode();
        if (o instanceof Link link) return link.value;
        if (o instanceof Wrapper wrapper) return wrapper.pair().first();
        if (o instanceof long[] a) return hash(a);
        if (o instanceof byte[] a) return hash(a);
        if (o instanceof double[] a) return hash(a);
        if (o instanceof java.util.List<?> list) return hashElements(list.toArray());
        if (o instanceof Object[] a) return hashElements(a);
        if (o instanceof Failure failure) return failure.code;
        if (o instanceof Throwable) return o.getClass().getName().hashCode();
        return o == null ? 0 : 1;
    }

    /** Hashes only the length of a nested array or list, which may contain itself. */
    static long hashElements(Object[] elements) {
        long h = elements.length;
        for (Object x : elements) h = h * 31 + (x instanceof Object[] a ? a.length : x instanceof java.util.List<?> list ? list.size() : hash(x));
        return h;
    }
}
