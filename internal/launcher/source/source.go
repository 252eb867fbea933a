// Package source runs a program from its source file, as in gvm Foo.java.
//
// The JDK's own source launcher compiles inside the program's VM, where the compiler's
// thousands of methods would dominate every trace. Here a child gvm runs
// the compiler, through Compile.java, and this VM gets a plain class path and main class.
//
// Invariant: cached classes are used only if they, and every file that the compiler read or looked for, are
// unchanged since the compilation.
package source

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gvm/internal/launcher/options"
)

// driver holds the classes of Compile.java. They are checked in, because compiling them on a first run would
// take longer than compiling the user's program. Generate them with JDK 17.
//
//go:generate sh -c "rm -r driver; javac @driver.options -d driver"
//go:embed driver
var driver embed.FS

// The exit statuses of Compile.java.
const (
	statusCompilationFailed = 10
	statusDeclined          = 11
)

// ErrCompilationFailed says that the program does not compile. The reasons have been printed.
var ErrCompilationFailed = errors.New("compilation failed")

// Compile compiles the source file o.Main, writes javac's messages to diagnostics, and changes o to launch the
// resulting classes. After any error but ErrCompilationFailed, o is unchanged, and the JDK's own launcher can
// still run the program or report what is wrong with it.
func Compile(o *options.Options, javaHome string, diagnostics io.Writer) error {
	c, err := openCache()
	if err != nil {
		return err
	}
	job := compilation{options: o, javaHome: javaHome, diagnostics: diagnostics}
	entry, err := c.findOrCreate(job.computeKey(), job.compile)
	if err != nil {
		return err
	}
	warnings, errWarnings := os.ReadFile(filepath.Join(entry, "warnings"))
	program, errProgram := os.ReadFile(filepath.Join(entry, "program"))
	file, errFile := filepath.Abs(o.Main)
	if err := cmp.Or(errWarnings, errProgram, errFile); err != nil {
		return err
	}
	fmt.Fprintf(diagnostics, "%s", warnings)
	main, root, _ := strings.Cut(string(program), "\x00")
	// The root of the sources comes last, so that resources next to the sources are found.
	o.Properties["java.class.path"] = strings.Join([]string{filepath.Join(entry, "classes"), job.classPath(), root}, ":")
	o.Properties["jdk.launcher.sourcefile"] = file
	// The last root module is ALL-DEFAULT, which was added for the JDK's launcher. A class path implies it, and
	// naming it would force the module graph to be resolved again.
	delete(o.Properties, fmt.Sprint("jdk.module.addmods.", len(job.propertyValues("jdk.module.addmods"))-1))
	o.Launch, o.Main = options.LaunchClass, main
	return nil
}

// Unpack returns a cached directory with a copy of files, which exists until the process exits. finish may add
// to a new copy. The cache key is the content of files, so finish must be deterministic.
func Unpack(files fs.FS, finish func(dir string) error) (dir string, err error) {
	c, err := openCache()
	if err != nil {
		return "", err
	}
	key := newDigest()
	key.addTree(files, "")
	return c.findOrCreate(key.String(), func(entry string) error {
		if err := os.CopyFS(entry, files); err != nil {
			return err
		}
		return finish(entry)
	})
}

type compilation struct {
	options     *options.Options
	javaHome    string
	diagnostics io.Writer
}

func (c compilation) classPath() string { return cmp.Or(c.options.Properties["java.class.path"], ".") }

// javacOptions returns those of the VM's options that affect compilation.
func (c compilation) javacOptions() []string {
	o := c.options
	args := []string{"--class-path", c.classPath()}
	for _, pair := range [...][2]string{
		{"jdk.module.path", "--module-path"}, {"jdk.module.upgrade.path", "--upgrade-module-path"},
		{"jdk.module.limitmods", "--limit-modules"}, {"jdk.module.addmods", "--add-modules"},
		{"jdk.module.addexports", "--add-exports"}, {"jdk.module.patch", "--patch-module"},
		{"jdk.internal.javac.source", "--release"},
	} {
		for _, value := range c.propertyValues(pair[0]) {
			if value != "ALL-DEFAULT" && value != "ALL-SYSTEM" { // these exist only at run time
				args = append(args, pair[1], value)
			}
		}
	}
	if o.EnablePreview {
		args = append(args, "--enable-preview")
	}
	if o.ShowsLocals() {
		args = append(args, "-g")
	}
	return args
}

// propertyValues returns the value of property, or else those of property.0, property.1 and so on.
func (c compilation) propertyValues(property string) (values []string) {
	if value, ok := c.options.Properties[property]; ok {
		return []string{value}
	}
	for {
		value, ok := c.options.Properties[fmt.Sprint(property, ".", len(values))]
		if !ok {
			return values
		}
		values = append(values, value)
	}
}

// vmOptions returns the -D flags that select the encoding of sources and the language of messages.
func (c compilation) vmOptions() (args []string) {
	for _, name := range [...]string{"file.encoding", "user.language", "user.country"} {
		for _, value := range c.propertyValues(name) {
			args = append(args, "-D"+name+"="+value)
		}
	}
	return args
}

// computeKey returns the cache key. The content of the sources is part of the entry's checksum and not of the key, so
// that an edited program replaces its previous entry.
func (c compilation) computeKey() string {
	key := newDigest()
	key.addTree(driver, "")
	key.addFileMetadata(filepath.Join(c.javaHome, "lib", "modules"))
	key.add(slices.Concat(c.javacOptions(), c.vmOptions())...)
	file, _ := filepath.Abs(c.options.Main) // Compile reports a failure
	key.add(file, c.options.Main, os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"))
	modules := slices.Concat(c.propertyValues("jdk.module.path"), c.propertyValues("jdk.module.upgrade.path"))
	for _, patch := range c.propertyValues("jdk.module.patch") {
		modules = append(modules, patch[strings.Index(patch, "=")+1:])
	}
	for _, root := range filepath.SplitList(strings.Join(modules, ":")) {
		root, _ = filepath.EvalSymlinks(root)
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			key.addFileMetadata(path)
			return nil
		})
	}
	return key.String()
}

func (c compilation) compile(entry string) error {
	unpacked, err := Unpack(driver, func(string) error { return nil })
	if err != nil {
		return err
	}
	output, err := c.runChild(slices.Concat(c.vmOptions(), []string{"-cp", filepath.Join(unpacked, "driver"), "Compile", entry, c.options.Main}, c.javacOptions())...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		switch exit.ExitCode() {
		case statusCompilationFailed:
			fmt.Fprintf(c.diagnostics, "%s", output)
			return ErrCompilationFailed
		case statusDeclined:
			return errors.New(string(bytes.TrimSpace(output)))
		}
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(entry, "warnings"), output, 0o600)
}

// runChild runs another gvm process, without this one's flags or option variables.
func (c compilation) runChild(args ...string) (output []byte, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	child := exec.Command(self, args...)
	child.Env = append(os.Environ(), "JAVA_HOME="+c.javaHome, "JAVA_TOOL_OPTIONS=", "JDK_JAVA_OPTIONS=", "_JAVA_OPTIONS=", "CLASSPATH=")
	output, err = child.CombinedOutput()
	if err != nil {
		firstLine, _, _ := bytes.Cut(output, []byte("\n"))
		err = fmt.Errorf("the compiler could not run (%w): %s", err, firstLine)
	}
	return output, err
}
