// Code compiled while a class initializes does not let another thread past the initializer.
public class HotInitializer {
    static class Table {
        static long total;
        static Thread reader = new Thread(HotInitializer::read);
        static {
            for (int i = 0; i < 300_000; i++) add(i);
            reader.start();
            for (int i = 0; i < 3_000_000; i++) add(1);
        }
    }

    static long add(int n) { return Table.total += n; }

    static void read() { System.out.println("reader sees " + add(0)); }

    public static void main(String[] args) throws Exception {
        Table.reader.join();
        for (int i = 0; i < 100_000; i++) add(2);
        System.out.println(Table.total);
    }
}
