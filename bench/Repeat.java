import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Times an application's steady state: Repeat COUNT CLASS.METHOD ARGS... calls the method COUNT times, and discards its output. */
public class Repeat {
    public static void main(String[] args) throws Exception {
        int dot = args[1].lastIndexOf('.');
        Method entry = Class.forName(args[1].substring(0, dot)).getMethod(args[1].substring(dot + 1), String[].class);
        PrintStream out = System.out, muted = new PrintStream(OutputStream.nullOutputStream());
        System.setOut(muted);
        System.setErr(muted);
        for (int i = 1; i <= Integer.parseInt(args[0]); i++) {
            long start = System.nanoTime();
            entry.invoke(null, (Object) Arrays.copyOfRange(args, 2, args.length));
            out.println("iter " + (System.nanoTime() - start) + " " + i); // as Harness prints it
        }
    }
}
