import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** Prints the process's resource limits or memory map, fills the heap, or floods stdout. */
public class Host {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "limits" -> System.out.println(Runtime.getRuntime().maxMemory() / (1 << 20) + " MB, " + Runtime.getRuntime().availableProcessors()
                    + " and " + ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() + " processors");
            case "maps" -> {
                for (int i = 0; i < 20_000; i++) Integer.toString(i);
                System.out.print(Files.readString(Path.of("/proc/self/maps")));
            }
            case "fill" -> {
                try {
                    for (var all = new java.util.LinkedList<int[]>(); ; ) all.add(new int[60]);
                } catch (OutOfMemoryError e) {
                    System.out.print(Files.readString(Path.of("/proc/self/status")));
                }
            }
            case "flood" -> {
                for (int i = 0; i < 40_000; i++) System.out.println(i);
                System.err.println("done; error: " + System.out.checkError());
            }
        }
    }
}
