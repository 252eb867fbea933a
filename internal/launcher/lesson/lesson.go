// Package lesson is gvm --demo: it lists the lessons of package samples, turns one into
// an ordinary command line, and writes one out to be edited.
//
// Invariant: a lesson uses no private interface of the VM. All output between its introduction and its
// conclusion comes from the program and from flags that any user can pass.
package lesson

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gvm/internal/launcher/options"
	"gvm/internal/launcher/source"
	"gvm/samples"
)

const agentJar = "agent.jar"

// List prints the table of lessons.
func List(w io.Writer) {
	fmt.Fprint(w, "Lessons, each a small Java program with the flags that show what the JIT does to it:\n\n")
	for _, l := range samples.Lessons() {
		fmt.Fprintf(w, "  %-13s %s\n", l.Name, l.Title)
	}
	fmt.Fprint(w, `
  gvm --demo foobar                            run one
  gvm --demo foobar -XX:+PrintAssembly         with more flags
  gvm --demo foobar -XX:JitReport=foobar.html  with a report to open in a browser
  gvm --demo foobar --write-source=mine        write its source into a directory, to edit
`)
}

// Find returns the lesson of a name.
func Find(name string) (samples.Lesson, error) {
	var names []string
	for _, l := range samples.Lessons() {
		if l.Name == name {
			return l, nil
		}
		names = append(names, l.Name)
	}
	return samples.Lesson{}, fmt.Errorf("there is no lesson %q; choose from %s", name, strings.Join(names, ", "))
}

// CommandLine returns the arguments that run l from dir. The user's flags come
// after the lesson's, and so override them.
func CommandLine(l samples.Lesson, dir string, flags []string) []string {
	args := append([]string{"-Xbatch"}, l.Flags...)
	if l.Agent != "" {
		args = append(args, "-javaagent:"+filepath.Join(dir, agentJar))
	}
	return slices.Concat(args, flags, []string{filepath.Join(dir, l.Main)})
}

// Unpack returns a directory in the cache from which to run l.
func Unpack(l samples.Lesson) (dir string, err error) {
	return source.Unpack(l.Files(), func(dir string) error { return writeAgent(l, dir) })
}

// Write copies l into dir, and says how to run it there. It overwrites nothing.
func Write(l samples.Lesson, dir string, w io.Writer) error {
	names, err := fs.Glob(l.Files(), "*")
	if err != nil {
		return err
	}
	if l.Agent != "" {
		names = append(names, agentJar)
	}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s exists already; choose another directory", filepath.Join(dir, name))
		}
	}
	if err := os.CopyFS(dir, l.Files()); err != nil {
		return err
	}
	if err := writeAgent(l, dir); err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "Wrote %s to %s. Edit, and run with:\n\n  %s\n", strings.Join(names, ", "), dir, options.FormatShellCommand(CommandLine(l, dir, nil)...))
	return err
}

// writeAgent writes the lesson's agent jar, if it has one. The jar holds only a manifest, since the agent's
// class is on the class path.
func writeAgent(l samples.Lesson, dir string) error {
	if l.Agent == "" {
		return nil
	}
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	manifest, errRead := fs.ReadFile(l.Files(), l.Agent)
	entry, errCreate := archive.CreateHeader(&zip.FileHeader{Name: "META-INF/MANIFEST.MF"})
	if err := cmp.Or(errRead, errCreate); err != nil {
		return err
	}
	_, err := entry.Write(manifest)
	return errors.Join(err, archive.Close(), os.WriteFile(filepath.Join(dir, agentJar), jar.Bytes(), 0o666))
}
