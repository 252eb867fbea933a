import java.io.*;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;

/** Reads pairs of doubles, and writes for each pair the result of every StrictMath method named. */
public class Oracle {
    public static void main(String[] names) throws Exception {
        Method[] methods = new Method[names.length];
        for (int i = 0; i < names.length; i++) {
            for (Method m : StrictMath.class.getMethods()) {
                if (m.getName().equals(names[i])) methods[i] = m;
            }
        }
        ByteBuffer in = ByteBuffer.wrap(System.in.readAllBytes());
        try (var out = new DataOutputStream(new BufferedOutputStream(System.out))) {
            while (in.hasRemaining()) {
                double x = in.getDouble(), y = in.getDouble();
                for (Method m : methods) {
                    out.writeDouble((Double) (m.getParameterCount() == 1 ? m.invoke(null, x) : m.invoke(null, x, y)));
                }
            }
        }
    }
}
