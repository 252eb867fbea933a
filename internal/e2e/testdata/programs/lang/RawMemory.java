// sun.misc.Unsafe on fields and native memory, and a fault on a truncated mapping.
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import sun.misc.Unsafe;

public class RawMemory {
    static Object shared = "before";
    int count = 1;

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);

        Field shared = RawMemory.class.getDeclaredField("shared");
        unsafe.putObject(unsafe.staticFieldBase(shared), unsafe.staticFieldOffset(shared), new StringBuilder("after"));
        System.gc();
        RawMemory bare = (RawMemory) unsafe.allocateInstance(RawMemory.class);
        long count = unsafe.objectFieldOffset(RawMemory.class.getDeclaredField("count"));
        System.out.println(RawMemory.shared + " " + unsafe.getAndAddInt(bare, count, -3) + " " + unsafe.compareAndSwapInt(bare, count, -3, 9) + " " + bare.count);

        long block = unsafe.allocateMemory(24);
        unsafe.setMemory(block, 24, (byte) 0x81);
        block = unsafe.reallocateMemory(block, 1 << 20);
        System.out.println(unsafe.getLong(block + 16) + " " + unsafe.getShort(block + 1));
        unsafe.freeMemory(block);
        try {
            unsafe.allocateMemory(1L << 60);
        } catch (OutOfMemoryError e) {
            System.out.println("no room");
        }

        ByteBuffer swapped = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        swapped.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8});
        System.out.println(swapped.get(3) + " " + swapped.get(31));

        Path path = Files.createTempFile(Path.of("."), "mapped", null);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            MappedByteBuffer mapped = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 16);
            file.setLength(0);
            mapped.get(new byte[1 << 16]);
            for (int i = 0; i < 10; i++) Thread.sleep(1); // HotSpot throws a little later
        } catch (InternalError e) {
            System.out.println("fault");
        } finally {
            Files.delete(path);
        }
    }
}
