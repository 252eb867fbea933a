import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.zip.CRC32;

/** Frames messages in heap and direct buffers, with a checksum, a digest and Base64. */
public class Packets extends Harness {
    final ByteBuffer heap = ByteBuffer.allocate(1 << 14), direct = ByteBuffer.allocateDirect(1 << 14);

    @Override long step(int n) throws Exception {
        Rng rng = new Rng(n);
        heap.clear();
        for (int i = 0; i < 300; i++) {
            byte[] name = ("sensor-" + rng.next(1000)).getBytes(StandardCharsets.UTF_8);
            heap.putShort((short) name.length).put(name).putLong(rng.next(1 << 30)).putDouble(i * 0.5);
        }
        direct.clear().put(heap.flip()).flip();
        long sum = 0;
        while (direct.hasRemaining()) {
            byte[] name = new byte[direct.getShort()];
            direct.get(name);
            sum += new String(name, StandardCharsets.UTF_8).hashCode() + direct.getLong() + (long) direct.getDouble();
        }
        CRC32 crc = new CRC32();
        crc.update(heap.array(), 0, heap.limit());
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        digest.update(heap.array(), 0, heap.limit());
        return sum + crc.getValue() + Base64.getEncoder().encodeToString(digest.digest()).hashCode();
    }

    public static void main(String[] args) throws Exception { new Packets().measure(args, 1500); }
}
