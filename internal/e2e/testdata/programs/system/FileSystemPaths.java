// java.nio.file: attributes, links, copies, directories and watching.
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.concurrent.Callable;

public class FileSystemPaths {
    static void show(String what, Callable<Object> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        Path dir = Files.createDirectory(Path.of("paths")), file = Files.writeString(dir.resolve("a"), "text");
        show("missing", () -> Files.size(dir.resolve("none")));
        show("exists", () -> Files.createFile(file));
        show("not empty", () -> Files.deleteIfExists(dir));
        show("not a directory", () -> Files.list(file));
        show("below a file", () -> Files.readString(file.resolve("x")));

        Path link = Files.createSymbolicLink(dir.resolve("link"), Path.of("../paths/a"));
        Path loop = Files.createSymbolicLink(dir.resolve("loop"), Path.of("loop"));
        show("link", () -> Files.readSymbolicLink(link) + " " + link.toRealPath().equals(file.toRealPath()));
        show("loop", loop::toRealPath);
        show("hard link", () -> Files.isSameFile(Files.createLink(dir.resolve("b"), file), file) + " " + Files.getAttribute(file, "unix:nlink"));

        Files.setLastModifiedTime(file, FileTime.from(Instant.parse("2001-02-03T04:05:06.123456789Z")));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        Path copy = Files.copy(file, dir.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
        show("time", () -> Files.getLastModifiedTime(file));
        show("copy", () -> Files.readString(copy) + " " + Files.getLastModifiedTime(copy) + " " + PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)));
        show("empty copy", () -> Files.size(Files.copy(Files.createFile(dir.resolve("empty")), dir.resolve("empty copy"))));
        show("copy of a file with no size", () -> Files.readString(Files.copy(Path.of("/proc/sys/kernel/ostype"), dir.resolve("ostype"))).strip());
        show("owner", () -> Files.getOwner(file));
        show("unknown user", () -> dir.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("no such user"));
        show("store", () -> Files.getFileStore(file).type() + " " + (Files.getFileStore(file).getTotalSpace() > 0));
        show("walk", () -> Files.walk(dir).sorted().toList());

        try (WatchService watcher = dir.getFileSystem().newWatchService()) {
            dir.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            Files.move(copy, dir.resolve("moved"));
            show("watch", () -> watcher.take().pollEvents().get(0).context());
        }
        try (var entries = (SecureDirectoryStream<Path>) Files.newDirectoryStream(dir)) {
            for (Path entry : entries) entries.deleteFile(entry.getFileName());
        }
        show("delete", () -> Files.deleteIfExists(dir));
    }
}
