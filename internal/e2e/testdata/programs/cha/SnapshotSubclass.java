import java.util.Hashtable;

/** Properties overrides Hashtable.size. It was loaded by boot, and nothing here has used it yet. */
public class SnapshotSubclass {
    static int size(Hashtable<?, ?> table) { return table.size(); }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 100_000; i++) total += size(new Hashtable<>(1));
        System.out.println(total + " " + (size(System.getProperties()) > 0));
    }
}
