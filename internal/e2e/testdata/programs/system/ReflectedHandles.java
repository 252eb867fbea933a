// A signature-polymorphic method cannot be called by reflection.
import java.lang.invoke.*;
import java.lang.reflect.InvocationTargetException;

public class ReflectedHandles {
    static String failure(Object handle, Class<?> type, String method) throws Exception {
        try {
            return "returned " + type.getMethod(method, Object[].class).invoke(handle, (Object) new Object[0]);
        } catch (InvocationTargetException e) {
            return e.getCause().toString();
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(failure(MethodHandles.zero(int.class), MethodHandle.class, "invoke"));
        System.out.println(failure(MethodHandles.zero(int.class), MethodHandle.class, "invokeExact"));
        if (Runtime.version().feature() < 25) return; // HotSpot had no such native
        for (var mode : VarHandle.AccessMode.values()) {
            System.out.println(failure(MethodHandles.arrayElementVarHandle(int[].class), VarHandle.class, mode.methodName()));
        }
    }
}
