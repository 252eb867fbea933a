import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Modifier;
import javax.tools.*;

/**
 * Compiles a program as the JDK's source launcher would, but into a directory.
 *
 * <p>Usage: Compile directory file javac-options... The directory gets "classes", "program" (the
 * main class and the root of the sources) and "inputs" (all that the classes depend on).
 */
public class Compile extends TreeScanner<Void, Void> implements TaskListener {
    /** Exit statuses: the program has compile errors; the program must be left to the JDK's own launcher. */
    static final int COMPILATION_FAILED = 10, DECLINED = 11;

    static final int RELEASE = Runtime.version().feature();

    final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
    final List<String> options;
    final Path file;
    Path root;

    /** Relative paths stay relative, so the classes are valid in any working directory that has the same files. */
    final Set<Path> inputs = new LinkedHashSet<>();
    /** The strings in the sources that could name a class, and whether any class is loaded by name. */
    final Set<String> names = new LinkedHashSet<>();
    boolean reflects;

    public static void main(String[] args) throws IOException {
        new Compile(Path.of(args[1]), Arrays.asList(args).subList(2, args.length)).compileInto(Path.of(args[0]));
    }

    Compile(Path file, List<String> given) {
        this.file = file;
        options = new ArrayList<>(given);
        options.addAll(List.of("-proc:none", "-implicit:class", "-Xprefer:source", "-Xdiags:verbose"));
        if (RELEASE >= 21) {
            options.addAll(List.of("-Xlint:deprecation", "-Xlint:unchecked", "-Xlint:-options", "-XDsourceLauncher"));
        }
        if (given.contains("--enable-preview") && !given.contains("--release")) {
            options.addAll(List.of("--release", String.valueOf(RELEASE)));
        }
    }

    static void decline(String reason) {
        System.err.println(reason);
        System.exit(DECLINED);
    }

    void compileInto(Path directory) throws IOException {
        JavaFileObject program = read();
        // Syntax errors are left for the real pass to report.
        CompilationUnitTree unit = ((JavacTask) compiler.getTask(null, files, ignored -> {}, options, null, List.of(program)))
                .parse().iterator().next();
        String packageName = unit.getPackageName() == null ? "" : unit.getPackageName().toString();
        root = rootOf(packageName);
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
        files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(Files.createDirectory(directory.resolve("classes"))));

        StringWriter messages = new StringWriter();
        boolean compiled = compile(List.of(program), messages);
        String main = mainClassOf(unit);
        if (compiled && main == null) {
            decline("its first class declares no main method");
        }
        // From 22 on, the launcher prints no note about preview features.
        System.err.print(RELEASE < 22 ? messages : messages.toString().replaceAll("(?m)^Note: .*preview.*\n", ""));
        if (!compiled) {
            System.exit(COMPILATION_FAILED);
        }
        compileNamedClasses(program);

        files.getLocationAsPaths(StandardLocation.CLASS_PATH).forEach(inputs::add);
        for (String entry : options.get(options.indexOf("--class-path") + 1).split(":")) {
            inputs.add(Path.of(entry)); // javac has dropped those that do not exist yet
        }
        write(directory.resolve("inputs"), inputs);
        write(directory.resolve("program"), List.of(packageName.isEmpty() ? main : packageName + "." + main, root));
    }

    /** Returns the source file as an object whose classes may have any name. A #! line becomes a comment. */
    JavaFileObject read() throws IOException {
        String text = new String(Files.readAllBytes(file), Charset.defaultCharset());
        boolean script = text.startsWith("#!") && !file.toString().endsWith(".java");
        String content = script ? "//" + text : text;
        return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override public String getName() { return file.toString(); }
            @Override public CharSequence getCharContent(boolean ignoreErrors) { return content; }
            @Override public boolean isNameCompatible(String name, Kind kind) {
                return kind == Kind.SOURCE && !name.equals("module-info") && !name.equals("package-info");
            }
        };
    }

    /** Returns the directory from which package names lead to the other files of the program. */
    Path rootOf(String packageName) {
        Path directory = file.toAbsolutePath().normalize().getParent();
        if (!packageName.isEmpty() && directory.endsWith(packageName.replace('.', '/'))) {
            directory = directory.resolve("../".repeat(packageName.split("\\.").length)).normalize();
        } else if (!packageName.isEmpty() && RELEASE >= 22) {
            decline("its path does not match its package");
        }
        if (Files.exists(directory.resolve("module-info.java"))) {
            decline("it is part of a module");
        }
        return directory;
    }

    /** Chooses the first class, or from 22 on the one that the file is named after. */
    String mainClassOf(CompilationUnitTree unit) {
        boolean first = true;
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type) {
                String name = type.getSimpleName().toString();
                if (first || RELEASE >= 22 && file.endsWith(name + ".java")) {
                    for (Tree member : type.getMembers()) {
                        if (member instanceof MethodTree method && isMain(method, type)) {
                            return name;
                        }
                    }
                }
                first = false;
            }
        }
        return null;
    }

    boolean isMain(MethodTree method, ClassTree type) {
        if (!method.getName().contentEquals("main") || !String.valueOf(method.getReturnType()).equals("void")) {
            return false;
        }
        Set<Modifier> flags = method.getModifiers().getFlags();
        List<? extends VariableTree> parameters = method.getParameters();
        boolean takesStrings = parameters.size() == 1 && parameters.get(0).getType() instanceof ArrayTypeTree array
                && array.getType().toString().endsWith("String");
        if (RELEASE >= 25 || RELEASE >= 21 && options.contains("--enable-preview")) { // JEP 512
            return !flags.contains(Modifier.PRIVATE) && (takesStrings || parameters.isEmpty());
        }
        return takesStrings && flags.contains(Modifier.STATIC)
                && (flags.contains(Modifier.PUBLIC) || type.getKind() == Tree.Kind.INTERFACE);
    }

    boolean compile(List<JavaFileObject> units, Writer messages) {
        JavacTask task = (JavacTask) compiler.getTask(messages, new Recorder(), null, options, null, units);
        task.addTaskListener(this);
        return task.call();
    }

    /** Adds the files that only a string literal refers to, as in Class.forName("Bar"), if they compile. */
    void compileNamedClasses(JavaFileObject program) {
        for (int i = 0; reflects && i < names.size(); i++) {
            String outermost = new ArrayList<>(names).get(i).replaceFirst("\\$.*", "");
            Path named = root.resolve(outermost.replace('.', '/') + ".java");
            if (inputs.add(named) && Files.isRegularFile(named)) {
                compile(List.of(program, files.getJavaFileObjects(named).iterator().next()), Writer.nullWriter());
            }
        }
    }

    @Override
    public void finished(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.PARSE && event.getSourceFile().toUri().getScheme().equals("file")) {
            inputs.add(Path.of(event.getSourceFile().toUri()).normalize());
            scan(event.getCompilationUnit(), null);
        }
    }

    @Override
    public Void visitLiteral(LiteralTree literal, Void unused) {
        if (literal.getValue() instanceof String text && text.length() < 200 && SourceVersion.isName(text)
                && StandardCharsets.US_ASCII.newEncoder().canEncode(text)) {
            names.add(text);
        }
        return null;
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree select, Void unused) {
        reflects |= select.getIdentifier().contentEquals("forName") || select.getIdentifier().contentEquals("loadClass");
        return super.visitMemberSelect(select, unused);
    }

    /** Records each directory in which the compiler looks for a class, whether it exists or not. */
    class Recorder extends ForwardingJavaFileManager<JavaFileManager> {
        Recorder() {
            super(files);
        }

        @Override
        public Iterable<JavaFileObject> list(Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
                throws IOException {
            if (location == StandardLocation.SOURCE_PATH || location == StandardLocation.CLASS_PATH) {
                for (Path entry : files.getLocationAsPaths(location)) {
                    if (Files.isDirectory(entry)) {
                        inputs.add(entry.resolve(packageName.replace('.', '/')));
                    }
                }
            }
            return super.list(location, packageName, kinds, recurse);
        }
    }

    /** Writes items, separated by NULs, in the encoding of file names. */
    static void write(Path path, Collection<?> items) throws IOException {
        StringJoiner text = new StringJoiner("\0");
        for (Object item : items) {
            text.add(item.toString());
        }
        Files.writeString(path, text.toString(), Charset.forName(System.getProperty("sun.jnu.encoding")));
    }
}
