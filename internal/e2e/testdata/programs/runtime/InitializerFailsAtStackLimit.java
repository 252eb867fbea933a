// Checks that static initializers that fail at each distance from the stack limit leave the library's stack traces working.
import java.io.IOException;
import java.io.InputStream;

public class InitializerFailsAtStackLimit {
    /** Its initializer overflows any stack, with frames of java.base in the trace. */
    static class Overflowing {
        static final String TEXT = String.valueOf(new Overflowing());

        @Override
        public String toString() {
            return String.valueOf(this);
        }
    }

    static class FreshLoader extends ClassLoader {
        Class<?> define(byte[] classFile) {
            return defineClass(null, classFile, 0, classFile.length);
        }
    }

    static final String NAME = "InitializerFailsAtStackLimit$Overflowing";
    static final ClassLoader[] loaders = new ClassLoader[300];
    static int attemptCount;

    /** Overflows the stack, and then initializes one class in each of the deepest frames. */
    static void initializeWhileUnwinding() {
        try {
            initializeWhileUnwinding();
        } catch (StackOverflowError expected) {
            // this frame is the deepest
        }
        if (attemptCount < loaders.length) {
            try {
                Class.forName(NAME, true, loaders[attemptCount++]);
            } catch (ClassNotFoundException | Error expected) {
                // a StackOverflowError, in the initializer or before it
            }
        }
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        byte[] classFile;
        try (InputStream input = InitializerFailsAtStackLimit.class.getResourceAsStream(NAME + ".class")) {
            classFile = input.readAllBytes();
        }
        for (int i = 0; i < loaders.length; i++) {
            FreshLoader loader = new FreshLoader();
            loader.define(classFile).getDeclaredFields(); // which links it
            loaders[i] = loader;
        }
        initializeWhileUnwinding();
        System.out.println("attempts: " + attemptCount);

        try {
            Integer.parseInt("x");
        } catch (NumberFormatException e) {
            System.out.println("top frame: " + e.getStackTrace()[0].getClassName());
        }
    }
}
