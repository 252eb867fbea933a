import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.util.zip.Checksum;

/** Arguments and wrappers for the library methods that the compiler has intrinsics for. */
final class Library {
    static final String LETTERS = "abcdefghijklmnopqrstuvwxyz\u00e9ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,;:!?()";

    static final Class<?>[] CLASSES = {
        Kit.Node.class, Kit.Shape.class, int[].class, Object.class, Kit.Square.class, long.class, Kit.Shape[].class, byte.class,
    };

    /** Returns a new string, which differs from others of its length at most in its last character. */
    static String createString(int length, int variant) {
        return LETTERS.substring(0, length).concat(variant % 7 == 6 ? "\u03c0" : variant % 2 == 0 ? "a" : "\u00ff");
    }

    static BigInteger createBigInteger(int key) { return new BigInteger(Kit.byteRow, key & 7, 1 + (key >>> 1) % 50); }

    static long computeChecksum(Checksum checksum, int offset, int length) {
        checksum.update(offset);
        checksum.update(Kit.byteRow, offset & 7, length & 31);
        return checksum.getValue();
    }

    static int probeWeakReference(Object referent, Object other, boolean mustClear) {
        WeakReference<Object> reference = new WeakReference<>(referent);
        if (mustClear) reference.clear();
        int result = (reference.refersTo(other) ? 1 : 0) + (reference.get() == referent ? 2 : 0);
        java.lang.ref.Reference.reachabilityFence(referent);
        return result;
    }
}
