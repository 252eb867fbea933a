// Checks which OutOfMemoryErrors trigger -XX:OnOutOfMemoryError and the exit and crash flags, and what each flag does.
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;

public class OutOfMemoryFlags {
    static Object sink;

    static void provokeError(String kind) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        for (int i = 0; i < 2; i++) {
            try {
                sink = switch (kind) {
                    case "heap" -> new long[10_000_000];
                    case "length" -> new byte[Integer.MAX_VALUE];
                    case "direct" -> i == 0 ? ByteBuffer.allocateDirect(64 << 20) : null;
                    default -> "ab".repeat(Integer.MAX_VALUE);
                };
            } catch (OutOfMemoryError e) {
                System.out.println("caught");
            }
        }
    }

    static void runChild(String kind, String... flags) throws Exception {
        Path directory = Files.createTempDirectory("child");
        List<String> command = new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow(), "-Xmx32m", "-XX:ErrorFile=report.log"));
        command.addAll(List.of(flags));
        command.addAll(List.of("-cp", new File(System.getProperty("java.class.path")).getAbsolutePath(), "OutOfMemoryFlags", kind));
        Process child = new ProcessBuilder(command).directory(directory.toFile()).redirectError(ProcessBuilder.Redirect.DISCARD).start();
        // Each VM has its own summary of a crash.
        List<String> lines = child.inputReader().lines().filter(line -> !line.startsWith("#") || line.contains("Executing")).toList();
        System.out.println(kind + " " + List.of(flags) + ": " + lines + ", status " + child.waitFor());
        Path report = directory.resolve("report.log");
        if (Files.exists(report)) System.out.println("report: " + Files.readString(report, java.nio.charset.StandardCharsets.ISO_8859_1).contains("OutOfMemory encountered: Java heap space"));
        Files.deleteIfExists(report);
        Files.delete(directory);
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            provokeError(args[0]);
            return;
        }
        for (String kind : List.of("heap", "length", "direct", "library")) runChild(kind, "-XX:+ExitOnOutOfMemoryError");
        runChild("heap", "-XX:OnOutOfMemoryError=echo 100%%; echo second");
        runChild("heap", "-XX:OnOutOfMemoryError=echo first", "-XX:+ExitOnOutOfMemoryError", "-XX:+CrashOnOutOfMemoryError", "-XX:-CreateCoredumpOnCrash");
    }
}
