// File channels: scattering, transfers, locks and mapped buffers; then the same bytes through zip.
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.zip.*;

public class FileChannels {
    public static void main(String[] args) throws Exception {
        try (var a = FileChannel.open(Path.of("a"), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
             var b = FileChannel.open(Path.of("b"), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE)) {
            System.out.println(a.write(new ByteBuffer[] {ByteBuffer.wrap("hello ".getBytes()), ByteBuffer.wrap("world".getBytes())}));
            System.out.println(a.transferTo(6, 100, b) + " " + b.transferFrom(a.position(0), 5, 100) + " " + b.size());
            ByteBuffer[] parts = {ByteBuffer.allocate(5), ByteBuffer.allocateDirect(50)};
            System.out.println(b.position(0).read(parts) + " " + new String(parts[0].array()) + " " + b.read(parts) + " " + b.read(parts[1], 99));
            try (FileLock lock = a.lock()) {
                a.tryLock(1, 1, true);
            } catch (OverlappingFileLockException e) {
                System.out.println(e);
            }
            MappedByteBuffer mapped = a.map(FileChannel.MapMode.READ_WRITE, 0, 20_000);
            mapped.load().putLong(12_345, 42);
            mapped.force();
            System.out.println(a.size() + " " + a.read(parts[0].clear(), 12_352) + " " + parts[0].get(0));
            compress(mapped);
        }
    }

    static void compress(ByteBuffer data) throws Exception {
        for (Checksum sum : new Checksum[] {new CRC32(), new Adler32()}) {
            sum.update(data.duplicate().position(3));
            sum.update(7);
            sum.update(new byte[] {1, 2, 3}, 1, 2);
            System.out.println(sum.getValue());
        }
        var deflater = new Deflater();
        deflater.setDictionary("hello".getBytes());
        deflater.setLevel(9);
        deflater.setInput(data.duplicate());
        deflater.finish();
        ByteBuffer packed = ByteBuffer.allocate(1000), unpacked = ByteBuffer.allocateDirect(data.capacity());
        while (!deflater.finished()) deflater.deflate(packed);
        var inflater = new Inflater();
        inflater.setInput(packed.flip());
        System.out.println(inflater.inflate(unpacked) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
        inflater.setDictionary("hello".getBytes());
        System.out.println(inflater.inflate(unpacked) + " " + inflater.finished() + " " + unpacked.flip().equals(data));
        try {
            new InflaterInputStream(new ByteArrayInputStream(new byte[] {1, 2, 3})).read();
        } catch (ZipException e) {
            System.out.println(e);
        }
    }
}
