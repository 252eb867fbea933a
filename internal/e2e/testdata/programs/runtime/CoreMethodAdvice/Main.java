// jdk: 25
// Checks that advice in methods that the VM replaces, intrinsifies or skips takes effect in hot code, that
// finalizers are still registered, and that removing the advice restores the methods.
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.concurrent.*;

public class Main {
    static final ClassDesc THREAD = ClassDesc.of("java.lang.Thread");
    static Instrumentation instrumentation;
    static Object sink;

    /** The advice calls hashCode on the current thread, which only this class counts. */
    static final class Counter extends Thread {
        int count;
        Counter(Runnable task) { super(task); }
        @Override public int hashCode() { return count++; }
    }

    record Advice(String className, String methodName) implements ClassFileTransformer {
        @Override public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
            if (!className.equals(name)) return null;
            return ClassFile.of().transformClass(ClassFile.of().parse(file), ClassTransform.transformingMethodBodies(method -> method.methodName().equalsString(methodName), new CodeTransform() {
                @Override public void atStart(CodeBuilder code) {
                    code.invokestatic(THREAD, "currentThread", MethodTypeDesc.of(THREAD)).invokevirtual(CD_Object, "hashCode", MethodTypeDesc.of(CD_int)).pop();
                }
                @Override public void accept(CodeBuilder code, CodeElement element) { code.with(element); }
            }));
        }
    }

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    /** Returns the advice calls for each run of task. */
    static long countCalls(Runnable task) throws Exception {
        int runCount = 60_000;
        Counter counter = new Counter(() -> { for (int i = 0; i < runCount; i++) task.run(); });
        counter.start();
        counter.join();
        return Math.round((double) counter.count / runCount * 1000);
    }

    static void checkAdvice(String label, Class<?> target, String methodName, Runnable task) throws Exception {
        long before = countCalls(task);
        Advice advice = new Advice(target.getName().replace('.', '/'), methodName);
        instrumentation.addTransformer(advice, true);
        instrumentation.retransformClasses(target);
        long during = countCalls(task);
        if (target == Object.class) checkFinalizer();
        instrumentation.removeTransformer(advice);
        instrumentation.retransformClasses(target);
        System.out.println(label + ": " + before + " " + during + " " + countCalls(task));
    }

    static final Semaphore FINALIZED = new Semaphore(0);
    static class Finalizable { @Override @SuppressWarnings("removal") protected void finalize() { FINALIZED.release(); } }

    static void checkFinalizer() throws Exception {
        int objectCount = 20_000;
        for (int i = 0; i < objectCount; i++) new Finalizable();
        do System.gc(); while (!FINALIZED.tryAcquire(objectCount, 100, TimeUnit.MILLISECONDS));
    }

    static int number = 1000;

    public static void main(String[] args) throws Exception {
        if (args.length == 0) Launcher.relaunchWithAgents("advice");
        checkAdvice("new Object", Object.class, "<init>", () -> sink = new Object());
        checkAdvice("box and Object", Object.class, "<init>", () -> sink = Integer.valueOf(number++));
        checkAdvice("box and Number", Number.class, "<init>", () -> sink = Long.valueOf(number++));
        checkAdvice("valueOf", Integer.class, "valueOf", () -> sink = Integer.valueOf(number++));
        checkAdvice("rotateLeft", Integer.class, "rotateLeft", () -> number = Integer.rotateLeft(number, 1));
        checkFinalizer();
    }
}
