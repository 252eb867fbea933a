// Checks that no handler of a synchronized method runs when the method overflows the stack before it has its lock.
public class HandlerOfUnlockedMethod {
    static final Object[] LOCKS = {new Object(), new Object(), new Object()};
    int enterCount, exitCount;

    synchronized void recurse() {
        try {
            enterCount++;
            synchronized (LOCKS[0]) {
                synchronized (LOCKS[1]) {
                    synchronized (LOCKS[2]) { recurse(); }
                }
            }
        } finally {
            exitCount++;
        }
    }

    public static void main(String[] args) {
        HandlerOfUnlockedMethod counter = new HandlerOfUnlockedMethod();
        for (int attempt = 0; attempt < 12; attempt++) {
            try {
                recurseWithLocks(counter, attempt % 4);
            } catch (StackOverflowError expected) {
                System.out.println((counter.enterCount == counter.exitCount) + " " + Thread.holdsLock(counter) + " " + Thread.holdsLock(LOCKS[2]));
            }
        }
    }

    /** Holds lockCount more locks, so that each lock of the recursion is in turn the one that fails. */
    static void recurseWithLocks(HandlerOfUnlockedMethod counter, int lockCount) {
        if (lockCount == 0) {
            counter.recurse();
            return;
        }
        synchronized (HandlerOfUnlockedMethod.class) { recurseWithLocks(counter, lockCount - 1); }
    }
}
