// flags: -Xms128m -Xmx128m -Xmn8m
// Checks that interned strings take little memory outside the heap, and that live ones keep their identity while dead ones are removed.
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public class DiscardedInternedStrings {
    static final int LIMIT_MEGABYTES = 250;

    static long readPeakMegabytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmHWM:")) return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
        }
        throw new IOException("/proc/self/status has no VmHWM line");
    }

    static String createString(int index) {
        return (index % 3 == 0 ? "\u20ac".repeat(500) : "x".repeat(1000)) + index;
    }

    public static void main(String[] args) throws IOException {
        int stride = 100;
        String[] retained = new String[2000];
        for (int i = 0; i < retained.length * stride; i++) {
            String interned = createString(i).intern();
            if (i % stride == 0) retained[i / stride] = interned;
        }
        System.gc();
        int identicalCount = 0;
        for (int i = 0; i < retained.length; i++) {
            if (createString(i * stride).intern() == retained[i]) identicalCount++;
        }
        System.out.println("identical: " + identicalCount);
        // The value arrays of these two hold the same bytes.
        System.out.println("coders are distinguished: " + (new String("\u0001\u0001").intern() != new String("\u0101").intern()));
        long peak = readPeakMegabytes();
        System.err.println("peak: " + peak + " MB");
        System.out.println("peak below " + LIMIT_MEGABYTES + " MB: " + (peak < LIMIT_MEGABYTES));
    }
}
