// A class is unloaded with its loader, a hidden class on its own, and neither while an instance is reachable.
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;

public class Unloading {
    public static class Guest implements Runnable {
        static final int[] BALLAST = new int[1000];
        public void run() {
            Runnable lambda = () -> BALLAST[0]++;
            if (getClass().isHidden()) BALLAST[0]++;
            else lambda.run();
        }
    }

    public static class Ghost {}

    static byte[] bytesOf(String name) throws Exception {
        try (var in = Unloading.class.getResourceAsStream("Unloading$" + name + ".class")) {
            return in.readAllBytes();
        }
    }

    static Class<?> inOwnLoader(byte[] bytes) {
        return new ClassLoader() {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
        }.define();
    }

    static boolean isGone(WeakReference<?> reference) {
        for (int i = 0; i < 3 && reference.get() != null; i++) System.gc();
        return reference.get() == null;
    }

    static Object instance;

    static WeakReference<Class<?>> instantiate(Class<?> c) throws Exception {
        instance = c.getConstructor().newInstance();
        if (instance instanceof Runnable r) r.run();
        return new WeakReference<>(c);
    }

    public static void main(String[] args) throws Exception {
        var loaded = instantiate(inOwnLoader(bytesOf("Guest")));
        System.out.println(isGone(loaded));
        instance = null;
        System.out.println(isGone(loaded));

        var hidden = new WeakReference<>(MethodHandles.lookup().defineHiddenClass(bytesOf("Ghost"), true).lookupClass());
        System.out.println(isGone(hidden));
    }
}
