// One read or write of a stream may be of many megabytes.
import java.io.*;
import java.util.*;

public class LongTransfers {
    public static void main(String[] args) throws Exception {
        byte[] written = new byte[3_500_000], read = new byte[written.length];
        new Random(1).nextBytes(written);
        try (var out = new FileOutputStream("long")) {
            out.write(written, 3, 3_400_000);
        }
        try (var in = new FileInputStream("long")) {
            System.out.println(in.read(read, 3, 2 << 20) + " " + in.read(read, 3 + (2 << 20), 1_350_000) + " " + in.read(read));
        }
        System.out.println(Arrays.equals(written, 3, 3_400_003, read, 3, 3_400_003) + " " + read[2] + " " + read[3_400_003]);
    }
}
