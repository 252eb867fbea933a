// Child processes: their streams, environment, exit statuses and handles.
import java.io.*;
import java.nio.file.*;
import java.util.*;

public class Processes {
    static String output(Process p) throws Exception {
        return new String(p.getInputStream().readAllBytes()).replace('\n', '|') + " " + p.waitFor();
    }

    public static void main(String[] args) throws Exception {
        var shell = new ProcessBuilder("sh", "-c", "read x; echo $x $V \"[$1]\"; pwd >&2; exit 3", "sh", "");
        shell.environment().put("V", "set");
        Process p = shell.directory(new File("/")).redirectErrorStream(true).start();
        try (var in = p.getOutputStream()) {
            in.write("line\n".getBytes());
        }
        System.out.println(output(p));
        System.out.println(output(ProcessBuilder.startPipeline(List.of(new ProcessBuilder("echo", "abc"), new ProcessBuilder("tr", "a-z", "A-Z"))).get(1)));

        try (var open = new FileOutputStream("script")) {
            open.write("echo no first line $1".getBytes());
            System.out.println("descriptors: " + output(new ProcessBuilder("ls", "/proc/self/fd").start()));
        }
        for (String name : List.of("./script", "no-such-program")) {
            try {
                new ProcessBuilder(name).start();
            } catch (IOException e) {
                System.out.println(e.getMessage().contains("Permission denied") + " " + e.getMessage().contains("No such file"));
            }
        }
        new File("script").setExecutable(true);
        System.out.println(output(new ProcessBuilder("./script", "here").start()));
        Files.delete(Path.of("script"));

        Process cat = new ProcessBuilder("cat", "-u").start();
        cat.getOutputStream().write('x');
        cat.getOutputStream().flush();
        System.out.println(cat.getInputStream().read());
        ProcessHandle self = ProcessHandle.current(), child = cat.toHandle();
        System.out.println(child.parent().get().equals(self) + " " + self.children().toList().contains(child) + " " + child.isAlive());
        System.out.println(child.info().command().get() + Arrays.toString(child.info().arguments().get()) + child.info().user());
        System.out.println(child.destroy() + " " + cat.onExit().get().exitValue() + " " + child.isAlive());
    }
}
