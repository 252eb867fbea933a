/**
 * Runs a generated recursion, in some rounds until the stack overflows. The depth that it reaches differs between
 * VMs and tiers, so the result consists only of invariants that hold at any depth.
 */
abstract class Recursion implements Runnable {
    /** A small stack keeps an overflow cheap. A VM may round the size up. */
    static final int STACK_SIZE = 64 << 10;

    static final Object FIRST_LOCK = new Object(), SECOND_LOCK = new Object();

    /** The number of try blocks entered, minus the number of their finally blocks or handlers run. */
    static int pendingCount;

    /** The number of times that a local variable or a local object had a wrong value during unwinding. */
    static int mismatchCount;

    private final Object[] locks;
    private int depthLimit, paddingDepth;
    private long result;

    /** The locks are the objects that the recursion synchronizes on, other than local ones. */
    Recursion(Object... locks) { this.locks = locks; }

    /** Recurses until depth, which decreases with each call, is 0. */
    abstract void recurse(int depth);

    /** Overflows the stack if mustOverflow is set, below a number of frames that varies with round. */
    long checkInvariants(int round, boolean mustOverflow) throws InterruptedException {
        depthLimit = mustOverflow ? -1 : 10 + round % 4;
        paddingDepth = round % 13;
        if (mustOverflow) {
            Thread thread = new Thread(null, this, "recursion", STACK_SIZE);
            thread.start();
            thread.join();
        } else {
            run();
        }
        return result;
    }

    public void run() {
        pendingCount = mismatchCount = 0;
        try {
            padStack(paddingDepth);
        } catch (StackOverflowError | RuntimeException e) {
            result = Kit.hash(e);
        }
        result = (result * 31 + pendingCount) * 31 + mismatchCount;
        for (Object lock : locks) result = result * 2 + (Thread.holdsLock(lock) ? 1 : 0);
    }

    private void padStack(int frameCount) {
        if (frameCount > 0) padStack(frameCount - 1);
        else recurse(depthLimit);
    }
}
