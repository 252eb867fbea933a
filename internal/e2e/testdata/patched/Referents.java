import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Modifier;

/** Reads referents through Reference.get in every tier, while the collector moves and clears them. */
public class Referents {
    static volatile Object garbage;

    static int countHits(Reference<Object> reference, Object expected) {
        int hitCount = 0;
        for (int i = 0; i < 100; i++) {
            if (reference.get() == expected) hitCount++;
        }
        return hitCount;
    }

    /** Never returns if a compiler hoists the load of the referent out of the loop. */
    static void waitUntilCleared(Reference<Object> reference) {
        while (reference.get() != null) { }
    }

    public static void main(String[] args) throws Exception {
        System.out.println("native: " + Modifier.isNative(Reference.class.getDeclaredMethod("get0").getModifiers()));
        Object referent = new Object();
        Reference<Object> weak = new WeakReference<>(referent), soft = new SoftReference<>(referent);
        int hitCount = 0;
        for (int i = 0; i < 10_000; i++) {
            garbage = new byte[2000];
            hitCount += countHits(weak, referent) + countHits(soft, referent);
        }
        System.out.println("hits: " + hitCount);

        garbage = new Object();
        Reference<Object> dying = new WeakReference<>(garbage);
        Thread reader = new Thread(() -> waitUntilCleared(dying));
        reader.start();
        reader.join(100);
        garbage = null;
        while (reader.isAlive()) {
            System.gc();
            reader.join(5);
        }
        System.out.println("cleared: " + (dying.get() == null));
    }
}
