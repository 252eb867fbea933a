import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Locale;
import java.util.TreeMap;

/** Prints a run's environment and properties, and the state that the library derives from them at boot. */
public class Environment {
    public static void main(String[] args) throws Exception {
        // Whatever boot has not read yet must see these.
        System.setProperty("user.timezone", "Asia/Tokyo");
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "3");
        System.out.println(java.util.TimeZone.getDefault().getID() + " " + java.util.concurrent.ForkJoinPool.getCommonPoolParallelism());

        new TreeMap<>(System.getProperties()).forEach((name, value) -> System.out.println(name + "=" + value));
        System.out.println(System.getenv("TEST_VARIABLE"));
        System.out.println(new File("a").getAbsolutePath() + " " + Path.of("a").toAbsolutePath());
        System.out.println(Locale.getDefault() + " " + Charset.defaultCharset() + " \u00e9\u20ac");
        System.out.printf("%,.2f %S %s%n", 1234.5, "title", java.text.NumberFormat.getCurrencyInstance().format(-1));
        System.out.println(Runtime.getRuntime().maxMemory() + " " + Runtime.getRuntime().availableProcessors());
        System.out.println(Environment.class.desiredAssertionStatus() + " " + String.class.desiredAssertionStatus());
        System.out.println(ClassLoader.getSystemResource("Environment.class"));
        System.out.println(ModuleLayer.boot().modules().size() + " " + Object.class.getModule().isOpen("java.lang", Environment.class.getModule()));
        System.out.println(Thread.getAllStackTraces().keySet().stream().map(t -> t.getId() + " " + t.getName()).sorted().toList());
        System.gc();
        System.out.println("java.home" == new StringBuilder("java.").append("home").toString().intern());
    }
}
