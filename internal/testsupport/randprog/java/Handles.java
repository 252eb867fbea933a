import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Creates the method handles and VarHandles of the generated programs. */
final class Handles {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    static final VarHandle NODE_INT = findField(Kit.Node.class, "i");
    static final VarHandle INT_ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);
    static final VarHandle BYTES_AS_INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final MethodHandle NEW_PAIR = findPairConstructor();

    private static MethodHandle findPairConstructor() {
        try {
            return LOOKUP.findConstructor(Kit.Pair.class, MethodType.methodType(void.class, int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static VarHandle findField(Class<?> owner, String name) {
        try {
            return LOOKUP.unreflectVarHandle(owner.getDeclaredField(name));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns a handle of type (Object, int)long, which casts its first argument to type and calls a static method. */
    static MethodHandle findCastingHandle(Class<?> owner, String name, Class<?> type) {
        try {
            return LOOKUP.findStatic(owner, name, MethodType.methodType(long.class, type, int.class))
                .asType(MethodType.methodType(long.class, Object.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns a handle that casts an Object to type. */
    static MethodHandle createCast(Class<?> type) {
        return MethodHandles.identity(type).asType(MethodType.methodType(type, Object.class));
    }

    /** Returns a handle that calls target through a mutable call site. */
    static MethodHandle wrapInCallSite(MethodHandle target) { return new MutableCallSite(target).dynamicInvoker(); }
}
