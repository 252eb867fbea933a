/** An object that optimized code never allocates, until the program needs it after all. */
public class Escape {
    static Point outlier;

    static int distance(int x, int y) {
        Point p = new Point(x, y);
        if (p.x < 0) {
            outlier = p;
        }
        return p.x * p.x + p.y * p.y;
    }

    public static void main(String[] args) {
        System.out.println("Act 1: no Point ever leaves distance, so c2 keeps its fields in registers.");
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += distance(i % 100, 7);
        }

        System.out.println("Act 2: this Point must be stored. The VM allocates it now, from those registers.");
        sum += distance(-3, 4);

        System.out.println("sum = " + sum + ", outlier = (" + outlier.x + ", " + outlier.y + ")");
    }
}

class Point {
    final int x, y;

    Point(int x, int y) {
        this.x = x;
        this.y = y;
    }
}
