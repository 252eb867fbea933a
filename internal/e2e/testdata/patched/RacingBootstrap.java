package jdk.internal.module;

/** Takes the place of ModuleBootstrap in System.initPhase2, and loads a class while java.base is being defined. */
public class RacingBootstrap extends Thread {
    private static final String CLASS_OF_UNUSED_PACKAGE = "javax.security.cert.CertificateException";

    private volatile boolean isPolling;
    private static Class<?> loadedClass;
    private static String result = "loaded";

    public static ModuleLayer boot() throws InterruptedException {
        RacingBootstrap racer = new RacingBootstrap();
        racer.start();
        while (!racer.isPolling) Thread.onSpinWait();
        ModuleLayer layer = ModuleBootstrap.boot();
        racer.join();
        return layer;
    }

    public static void main(String[] args) {
        System.out.println(result);
    }

    private static void load(String name) {
        try {
            loadedClass = Class.forName(name, false, null);
        } catch (ClassNotFoundException e) {
            result = e.toString();
        }
    }

    @Override
    public void run() {
        // These array classes prolong the update of all mirrors, which starts with that of Object.
        for (Class<?> type : new Class<?>[] {String.class, Thread.class, Integer.class, Long.class, Short.class, Byte.class, Number.class, Class.class}) {
            for (int dimensionCount = 0; dimensionCount < 250; dimensionCount++) type = type.arrayType();
        }
        load("java.lang.String"); // links load before the race
        do {
            isPolling = true;
        } while (Object.class.getModule() == null);
        load(CLASS_OF_UNUSED_PACKAGE);
        if (loadedClass.getModule() != Object.class.getModule()) result = "wrong module";
    }
}
