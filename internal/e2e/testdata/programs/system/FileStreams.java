// java.io's files and streams, and the messages of their exceptions.
import java.io.*;
import java.util.*;
import java.util.concurrent.Callable;

public class FileStreams {
    static void show(String what, Callable<Object> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        File dir = new File("streams"), file = new File(dir, "data");
        show("mkdir", () -> dir.mkdir() + " " + dir.mkdir());
        show("create", () -> file.createNewFile() + " " + file.createNewFile());
        show("create below a file", () -> new File(file, "x").createNewFile());
        show("open a directory", () -> new FileInputStream(dir));
        show("open nothing", () -> new FileInputStream("streams/none"));

        byte[] data = new byte[100_000];
        new Random(1).nextBytes(data);
        for (int i = 0; i < 2; i++) {
            try (var out = new FileOutputStream(file, true)) {
                out.write(data);
                out.write(200);
                out.getFD().sync();
            }
        }
        var in = new FileInputStream(file);
        show("read", () -> in.available() + " " + in.skip(100_000) + " " + in.read() + " " + Arrays.equals(in.readNBytes(100_000), data));
        show("past the end", () -> in.skip(10) + " " + in.available() + " " + in.read() + " " + in.read(data));
        show("bad range", () -> in.read(data, 1, data.length));
        in.close();
        show("closed", in::read);

        try (var random = new RandomAccessFile(file, "rwd")) {
            random.seek(50);
            random.writeLong(42);
            random.setLength(10);
            show("shortened", () -> random.getFilePointer() + " " + random.length());
        }
        show("write to read-only", () -> { new RandomAccessFile(file, "r").write(1); return null; });

        show("time", () -> file.setLastModified(1_234_567_890_123L) + " " + file.lastModified());
        show("executable", () -> file.canExecute() + " " + file.setExecutable(true) + " " + file.canExecute());
        show("space", () -> dir.getTotalSpace() >= dir.getFreeSpace() && dir.getFreeSpace() >= dir.getUsableSpace());
        show("canonical", () -> new File("streams/./none/../data").getCanonicalFile().equals(file.getCanonicalFile()));
        show("list", () -> Arrays.toString(dir.list()) + " " + file.list());
        File renamed = new File(dir, "renamed");
        show("remove", () -> dir.delete() + " " + file.renameTo(renamed) + " " + renamed.delete() + " " + dir.delete());
    }
}
