// Optimized code that reads a mapped file after it has shrunk throws InternalError, and the VM keeps running.
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;

public class ShrunkMapping {
    static long read(MappedByteBuffer mapped, byte[] into, boolean inBulk) {
        return inBulk ? mapped.get(8192, into).capacity() + into[0] : mapped.getLong(8192);
    }

    public static void main(String[] args) throws Exception {
        for (boolean inBulk : new boolean[] {false, true}) {
            try (FileChannel file = FileChannel.open(Path.of("mapped" + inBulk), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                MappedByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 16384);
                byte[] into = new byte[100];
                long sum = 0;
                for (int i = 0; i < 50_000; i++) sum += read(mapped, into, inBulk);
                file.truncate(0);
                try {
                    read(mapped, into, inBulk);
                    for (int i = 0; i < 20; i++) Thread.sleep(1); // HotSpot may throw a little later
                } catch (InternalError e) {
                    System.out.println(sum + " " + e.getClass());
                }
            }
        }
    }
}
