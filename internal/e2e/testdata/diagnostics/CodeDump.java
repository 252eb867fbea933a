import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs the other programs, and copies the code cache at an address to a file. */
public class CodeDump {
    public static void main(String[] args) throws Exception {
        Both.main(args);
        byte[] code = new byte[1 << 20];
        try (RandomAccessFile memory = new RandomAccessFile("/proc/self/mem", "r")) {
            memory.seek(Long.decode(args[0]));
            memory.readFully(code);
        }
        Files.write(Path.of(args[1]), code);
    }
}
