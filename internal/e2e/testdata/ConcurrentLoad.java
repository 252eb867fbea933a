/** Loads B when its input ends, while another thread waits for the compilation of the method hot. */
public class ConcurrentLoad {
    static class A { int f() { return 1; } }
    static class B extends A { int f() { return 2; } }

    static volatile int sum;

    static int hot(A a) {
        sum = 0;
        sum += a.f(); sum += a.f(); sum += a.f(); sum += a.f(); sum += a.f();
        sum += a.f(); sum += a.f(); sum += a.f(); sum += a.f(); sum += a.f();
        sum += a.f(); sum += a.f(); sum += a.f(); sum += a.f(); sum += a.f();
        sum += a.f(); sum += a.f(); sum += a.f(); sum += a.f(); sum += a.f();
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Thread warmer = new Thread(() -> {
            for (int i = 0; i < 20_000; i++) hot(new A());
        });
        warmer.start();
        System.in.read();
        A b = (A) Class.forName("ConcurrentLoad$B").getDeclaredConstructor().newInstance();
        System.err.println("loaded");
        warmer.join();
        System.err.println(hot(b));
    }
}
