// A signal reaches a Java handler; SIGTERM runs the shutdown hooks and sets the exit status.
import java.util.concurrent.Semaphore;
import sun.misc.Signal;

public class SignalHooks {
    public static void main(String[] args) throws Exception {
        Semaphore handled = new Semaphore(0);
        Signal.handle(new Signal("WINCH"), signal -> {
            System.out.println(signal + " on " + Thread.currentThread().getName());
            handled.release();
        });
        Signal.raise(new Signal("WINCH"));
        handled.acquire();
        try {
            Signal.handle(new Signal("KILL"), signal -> {});
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        handled.acquire();
    }
}
