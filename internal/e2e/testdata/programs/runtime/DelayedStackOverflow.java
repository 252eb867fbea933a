// flags: -XX:CompileCommand=quiet -XX:CompileCommand=exclude,*::setExclusiveOwnerThread
// Checks that a lock operation at the stack limit either has no effect or completes and then throws the delayed
// StackOverflowError, cold and after the operations have been inlined, and that the reserved zone can be used again.
import java.util.concurrent.locks.*;

public class DelayedStackOverflow {
    static final class InspectableLock extends ReentrantLock {
        boolean isConsistent() { return isLocked() == (getOwner() != null); }
    }

    static final InspectableLock[] LOCKS = new InspectableLock[40];
    static final Throwable[] ERRORS = new Throwable[LOCKS.length];
    static int nextIndex, delayedCount, wrongCount;

    static void lockAndUnlock(InspectableLock lock) {
        lock.lock();
        lock.unlock();
    }

    static void descend() {
        try { descend(); } catch (StackOverflowError e) { }
        if (nextIndex < LOCKS.length) {
            int index = nextIndex++;
            try { lockAndUnlock(LOCKS[index]); } catch (StackOverflowError e) { ERRORS[index] = e; }
        }
    }

    static void descendFromOffset(int frameCount, long padding) { if (frameCount > 0) descendFromOffset(frameCount - 1, padding + 1); else descend(); }

    static void runRounds() {
        for (int round = 0; round < 6; round++) {
            for (int i = 0; i < LOCKS.length; i++) { LOCKS[i] = new InspectableLock(); ERRORS[i] = null; }
            nextIndex = 0;
            descendFromOffset(round, 0);
            for (int i = 0; i < LOCKS.length; i++) {
                if (!LOCKS[i].isConsistent() || ERRORS[i] == null && LOCKS[i].isLocked()) wrongCount++;
                if (ERRORS[i] != null && "Delayed StackOverflowError due to ReservedStackAccess annotated method".equals(ERRORS[i].getMessage())) delayedCount++;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        InspectableLock warmLock = new InspectableLock();
        for (int warmUpCount : new int[] {1, 300, 100_000}) {
            for (int i = 0; i < warmUpCount; i++) lockAndUnlock(warmLock);
            Thread thread = new Thread(null, DelayedStackOverflow::runRounds, "descender", 256 << 10);
            thread.start();
            thread.join();
        }
        System.out.println("inconsistent locks: " + wrongCount);
        System.out.println("an error was delayed: " + (delayedCount > 0));
    }
}
