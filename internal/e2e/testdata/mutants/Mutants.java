import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.IntUnaryOperator;

/**
 * Defines, links and runs each mutant in its own loader, and prints the last stage that it reached.
 * The arguments are the directory of the valid classes, and files named seed-Class.
 */
public class Mutants extends ClassLoader {
    static Path valid;
    static int ticks;

    final String name;
    final byte[] mutant;
    volatile String stage = "define";

    /** The subjects' loops call this, which ends most of those that a mutation makes endless. */
    public static void tick() {
        if (++ticks > 100_000) throw new IllegalStateException();
    }

    Mutants(Path file) throws Exception {
        name = file.getFileName().toString().split("-")[1];
        mutant = Files.readAllBytes(file);
    }

    protected Class<?> findClass(String className) throws ClassNotFoundException {
        try {
            byte[] file = className.equals(name) ? mutant : Files.readAllBytes(valid.resolve(className + ".class"));
            return defineClass(className, file, 0, file.length);
        } catch (java.io.IOException | InvalidPathException e) {
            throw new ClassNotFoundException(className);
        }
    }

    String live() {
        try {
            Class<?> c = loadClass(name);
            stage = "link";
            c.getConstructors();
            stage = "run";
            return "run " + attempt(this::run) + " " + attempt(() -> reflect(c));
        } catch (Throwable e) {
            return stage + " " + e.getClass().getSimpleName() + "\t" + String.valueOf(e.getMessage()).replaceAll("[^ -~]+", " ");
        }
    }

    static String attempt(Callable<Integer> step) {
        try {
            return step.call().toString();
        } catch (Throwable e) {
            return e.getClass().getSimpleName();
        }
    }

    int run() throws Exception {
        var subject = (IntUnaryOperator) loadClass(name.startsWith("Plain") ? "Plain" : "Modern").getConstructor().newInstance();
        int sum = ticks = 0;
        for (int n = 0; n < 24; n++) sum = 31 * sum + subject.applyAsInt(n);
        return sum;
    }

    /** Requests everything that the VM reads from a class file only on demand. The order of members is the VM's choice. */
    static int reflect(Class<?> c) {
        var facts = new ArrayList<>(Arrays.asList(c.getModifiers(), c.getAnnotations().length, c.getSimpleName(), c.getEnclosingClass(),
            c.getEnclosingMethod(), c.getNestHost(), c.getGenericSuperclass(), c.toGenericString()));
        for (Object[] all : new Object[][] {c.getDeclaredClasses(), c.getNestMembers(), c.getPermittedSubclasses(), c.getRecordComponents(),
                c.getGenericInterfaces(), c.getDeclaredFields(), c.getDeclaredMethods(), c.getDeclaredConstructors()}) {
            if (all != null) facts.addAll(Arrays.asList(all));
        }
        for (var f : c.getDeclaredFields()) facts.add(f.getAnnotations().length);
        var methods = c.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Object::toString));
        for (var m : methods) {
            facts.addAll(Arrays.asList(m.toGenericString(), m.getAnnotations().length, m.getParameterAnnotations().length, m.getDefaultValue() == null));
            facts.addAll(Arrays.asList(m.getParameters()));
        }
        return facts.stream().mapToInt(fact -> String.valueOf(fact).hashCode()).sum();
    }

    public static void main(String[] args) throws Exception {
        valid = Path.of(args[0]);
        ExecutorService worker = Executors.newSingleThreadExecutor();
        for (int i = 1; i < args.length; i++) {
            Mutants loader = new Mutants(Path.of(args[i]));
            Future<String> life = worker.submit(loader::live);
            while (true) {
                try {
                    System.out.println("mutant " + life.get(3, TimeUnit.SECONDS));
                    break;
                } catch (TimeoutException e) {
                    if (!loader.stage.equals("run")) continue; // a hang before that stage is a bug in the VM
                    System.out.println("mutant run endless");
                    Runtime.getRuntime().halt(0); // nothing else stops the thread
                }
            }
        }
        worker.shutdown();
    }
}
