// Each later use of a class whose initializer has failed is told what the failure was, and where.
public class FailedInitializers {
    static int divide(int by) { return 1 / by; }

    static class ByException {
        static int value = divide(0);
    }

    static class ByError {
        static int value;
        static {
            if (value == 0) throw new AssertionError("boom");
        }
    }

    static class Heir extends ByException {}

    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"ByException", "ByException", "ByError", "ByError", "Heir", "Heir"}) {
            System.gc();
            try {
                Class.forName("FailedInitializers$" + name);
            } catch (Error e) {
                for (Throwable t = e; t != null; t = t.getCause()) System.out.println(name + ": " + t + " at " + t.getStackTrace()[0].getMethodName());
            }
        }
    }
}
