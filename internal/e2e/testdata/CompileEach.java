import java.nio.file.*;
import java.util.*;
import javax.tools.ToolProvider;

/** Compiles each program by itself, in one JVM. The arguments are triples: a source file or directory, an output directory, and a release. */
public class CompileEach {
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < args.length; i += 3) {
            List<String> options = new ArrayList<>(List.of("-nowarn", "-proc:none", "-encoding", "UTF-8", "--release", args[i + 2], "-d", args[i + 1]));
            try (var files = Files.walk(Path.of(args[i]))) {
                files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(options::add);
            }
            if (ToolProvider.getSystemJavaCompiler().run(null, null, null, options.toArray(String[]::new)) != 0) System.exit(1);
        }
    }
}
