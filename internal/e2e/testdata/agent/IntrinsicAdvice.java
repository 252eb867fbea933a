// Patches the bytecode of a method that the VM replaces and of one that c2 intrinsifies, and counts the calls that
// give the patched result before, during and after the retransformation.
import java.lang.instrument.*;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.function.BooleanSupplier;

public class IntrinsicAdvice {
    static Instrumentation instrumentation;

    record Patch(Class<?> target, String pattern, String replacement) implements ClassFileTransformer {
        @Override public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
            if (redefined != target) return null;
            return new String(file, StandardCharsets.ISO_8859_1).replaceFirst(pattern, replacement).getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    static int countTrue(BooleanSupplier test) {
        int count = 0;
        for (int i = 0; i < 30_000; i++) if (test.getAsBoolean()) count++;
        return count;
    }

    static void checkPatch(String label, Patch patch, BooleanSupplier isPatched) throws Exception {
        int before = countTrue(isPatched);
        instrumentation.addTransformer(patch, true);
        instrumentation.retransformClasses(patch.target());
        int during = countTrue(isPatched);
        instrumentation.removeTransformer(patch);
        instrumentation.retransformClasses(patch.target());
        System.out.println(label + ": " + before + " " + during + " " + countTrue(isPatched));
    }

    public static void main(String[] args) throws Exception {
        // Math.sin is the first method of the form "dload_0, invokestatic, dreturn". It becomes "dconst_1, invokestatic, dreturn".
        checkPatch("sin", new Patch(Math.class, "(?s)\\x00\\x05\\x26(\\xb8..\\xaf)", "\0\5\17$1"), () -> Math.sin(0) != 0);
        // Integer.bitCount ends with "bipush 63, iand, ireturn". Its mask becomes 0.
        checkPatch("intrinsic", new Patch(Integer.class, "\\x10\\x3f\\x7e\\xac", "\20\0\176\254"), () -> Integer.bitCount(7) == 0);
    }
}
