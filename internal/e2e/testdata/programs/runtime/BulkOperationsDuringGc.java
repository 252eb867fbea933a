// flags: -Xmx256m
// Checks that long copies, clears, checksums and compressions give the right result while another thread makes objects move.
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

public class BulkOperationsDuringGc {
    static final int LENGTH = 900_001, ROUND_COUNT = 4;
    static volatile boolean isDone;
    static volatile Object garbage;

    static void collectUntilDone() {
        while (!isDone) {
            garbage = new byte[100_000]; // when it dies, the objects above it slide down
            System.gc();
        }
    }

    static long copyOverlapping(int[] source) {
        int[] values = source.clone();
        System.arraycopy(values, 0, values, 7, LENGTH - 7);
        long hash = Arrays.hashCode(values);
        System.arraycopy(values, 300_000, values, 1, LENGTH - 300_000);
        return 31 * hash + Arrays.hashCode(values);
    }

    static long copyReferences() {
        Object[] objects = new Object[LENGTH];
        long nullCount = Arrays.stream(objects).filter(element -> element == null).count();
        for (int i = 0; i < LENGTH; i += 1000) objects[i] = i + 1000;
        Integer[] integers = new Integer[LENGTH];
        System.arraycopy(objects.clone(), 0, integers, 0, LENGTH);
        return 31 * nullCount + Arrays.hashCode(integers);
    }

    static byte[] copyThroughBuffer(int[] source) {
        ByteBuffer direct = ByteBuffer.allocateDirect(4 * LENGTH).order(ByteOrder.BIG_ENDIAN);
        direct.asIntBuffer().put(source);
        direct.put(3, direct, 0, 4 * LENGTH - 3);
        byte[] bytes = new byte[4 * LENGTH];
        direct.get(bytes);
        return bytes;
    }

    static long compressAndRestore(byte[] bytes) throws Exception {
        Deflater deflater = new Deflater(1);
        deflater.setInput(bytes);
        deflater.finish();
        byte[] compressed = new byte[2 * bytes.length], restored = new byte[bytes.length + 1];
        int compressedSize = 0;
        while (!deflater.finished()) compressedSize += deflater.deflate(compressed, compressedSize, compressed.length - compressedSize);
        Inflater inflater = new Inflater();
        inflater.setInput(compressed, 0, compressedSize + 5);
        int restoredSize = inflater.inflate(restored);
        if (!inflater.finished() || inflater.getRemaining() != 5) throw new AssertionError("remaining input: " + inflater.getRemaining());
        CRC32 checksum = new CRC32();
        checksum.update(restored, 1, restoredSize - 1);
        deflater.end();
        inflater.end();
        return checksum.getValue();
    }

    public static void main(String[] args) throws Exception {
        Thread collector = new Thread(BulkOperationsDuringGc::collectUntilDone);
        collector.setDaemon(true);
        collector.start();
        for (int round = 1; round <= ROUND_COUNT; round++) {
            int[] source = new int[LENGTH];
            for (int i = 0; i < LENGTH; i++) source[i] += i / 16 * round;
            System.out.println(copyOverlapping(source) + " " + copyReferences() + " " + compressAndRestore(copyThroughBuffer(source)));
        }
        isDone = true;
    }
}
