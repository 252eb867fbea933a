import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

// Checks that a reachability fence on an object that never escapes keeps the objects that it refers to alive.
public class FenceOnVirtualObject {
    record Holder(Object resource) {}
    record Owner(Holder holder) {}

    static WeakReference<Object> latest;

    static Object openResource() {
        Object resource = new int[4];
        latest = new WeakReference<>(resource);
        return resource;
    }

    static final Runnable[] ACTIONS = {() -> {}, System::gc};

    static boolean useResource(Runnable action) {
        Owner owner = new Owner(new Holder(openResource()));
        action.run();
        boolean isAlive = !latest.refersTo(null);
        Reference.reachabilityFence(owner);
        return isAlive;
    }

    public static void main(String[] args) {
        int aliveCount = 0;
        for (int i = 0; i < 200_000; i++) {
            if (useResource(ACTIONS[i % 10_000 == 300 ? 1 : 0])) aliveCount++;
        }
        System.out.println(aliveCount);
    }
}
