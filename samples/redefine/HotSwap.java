import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;

/** A method that is replaced after it has been inlined. This class is its own agent: see agent.mf. */
public class HotSwap {
    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    static String greet() {
        return Greeter.word();
    }

    static String greetOften() {
        String last = null;
        for (int i = 0; i < 20_000; i++) {
            last = greet();
        }
        return last;
    }

    /** Returns Greeter's class file with another string, of the same length, in it. */
    static byte[] editedGreeter() throws Exception {
        try (InputStream in = HotSwap.class.getResourceAsStream("Greeter.class")) {
            String bytes = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            return bytes.replace("hello", "howdy").getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println("Act 1: c2 copies Greeter.word into greet, and notes that it has.");
        String before = greetOften();

        System.out.println("Act 2: the agent redefines Greeter. All code that holds a copy is discarded.");
        instrumentation.redefineClasses(new ClassDefinition(Greeter.class, editedGreeter()));

        System.out.println("Act 3: greet gets hot again, and the new word is inlined.");
        String after = greetOften();

        System.out.println("before = " + before + ", after = " + after);
    }
}

class Greeter {
    static String word() {
        return "hello";
    }
}
