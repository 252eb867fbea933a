// flags: -Xmx64m
// Checks that Deflaters and Inflaters that are dropped in the middle of a stream, and many live ones, keep the peak resident set below 450 MB.
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

public class AbandonedStreams {
    static final int LIMIT_MEGABYTES = 450;

    static long readPeakMegabytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmHWM:")) return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
        }
        throw new IOException("/proc/self/status has no VmHWM line");
    }

    public static void main(String[] args) throws IOException, DataFormatException {
        byte[] compressed = new byte[1000], restored = new byte[40_000];
        List<Deflater> deflaters = new ArrayList<>();
        List<Inflater> inflaters = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            deflaters.add(new Deflater());
            inflaters.add(new Inflater());
        }
        int matchCount = 0;
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < deflaters.size(); i++) {
                String message = ("connection " + i + ", round " + round + ";").repeat(10);
                deflaters.get(i).setInput(message.getBytes());
                inflaters.get(i).setInput(compressed, 0, deflaters.get(i).deflate(compressed, 0, compressed.length, Deflater.SYNC_FLUSH));
                if (message.equals(new String(restored, 0, inflaters.get(i).inflate(restored)))) matchCount++;
            }
        }
        System.out.println("messages: " + matchCount);

        long restoredSize = 0;
        for (int i = 0; i < 800; i++) {
            Deflater deflater = new Deflater();
            deflater.setInput(restored);
            Inflater inflater = new Inflater();
            inflater.setInput(compressed, 0, deflater.deflate(compressed, 0, compressed.length, Deflater.SYNC_FLUSH));
            restoredSize += inflater.inflate(restored);
        }
        System.out.println("bytes: " + restoredSize);
        long peak = readPeakMegabytes();
        System.err.println("peak: " + peak + " MB");
        System.out.println("peak below " + LIMIT_MEGABYTES + " MB: " + (peak < LIMIT_MEGABYTES));
    }
}
