package snapshot

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"gvm/internal/launcher/options"
	"gvm/internal/memory/layout"
	"gvm/internal/runtime/natives/misc"
	"gvm/internal/startup/archive"
)

const (
	classPath  = "java.class.path"
	sourceFile = "jdk.launcher.sourcefile" // only for the program to read

	// placeholder is the value of each entry of runProperties while a snapshot is made.
	placeholder = "/gvm-leaves-this-blank"
)

// A Config separates the inputs of a run into those that boot may read, which form the key of its
// snapshot, and those that are applied after the restore.
type Config struct {
	Options *options.Options // those of the VM that makes the snapshot

	key                   []byte
	runProperties         map[string]string // properties that boot only passes on
	applicationProperties map[string]string // those that boot does not read
}

// NewConfig returns the configuration of a run, or why the run must boot.
func NewConfig(host misc.Host, space *layout.Space, maxHeap int) (*Config, error) {
	o := *host.Options
	if _, patched := o.Properties["jdk.module.patch.0"]; patched || len(o.BootClassPathAppend) > 0 || o.Verification == options.VerifyAll {
		return nil, errors.New("the boot classes are to be replaced or verified")
	}
	platform, err := misc.PlatformProperties()
	if err != nil {
		return nil, err
	}
	s := &Config{Options: &o, runProperties: map[string]string{"user.dir": platform["user_dir"]}, applicationProperties: map[string]string{}}
	delete(platform, "user_dir")
	o.Properties = map[string]string{"user.dir": placeholder}
	for name, value := range host.Options.Properties {
		switch {
		case name == classPath || name == "sun.java.command" || name == "user.dir":
			s.runProperties[name], o.Properties[name] = value, placeholder
		case isLibraryProperty(name) && name != sourceFile:
			o.Properties[name] = value
		default:
			s.applicationProperties[name] = value
		}
	}

	var k key
	host.Options = &o
	k.addProperties(misc.VMProperties(host))
	k.addProperties(platform)
	k.addAssertions(o.Assertions)
	k.Bool(&o.EnablePreview, new(s.mayPreinitialize()))
	k.addNumbers(int(space.Metadata.Start), int(space.Heap.Start), int(space.Shift), maxHeap, unix.Getpagesize(), o.ActiveProcessorCount)
	for fd := range unix.Stderr + 1 {
		flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
		k.addNumbers(flags & unix.O_APPEND)
	}
	err = errors.Join(k.addFile("/proc/self/exe"), k.addFile(filepath.Join(host.JavaHome, "lib", "modules")))
	s.key = k.Written()
	return s, err
}

func (s *Config) hasMainModule() bool { return s.Options.Properties["jdk.module.main"] != "" }

// mayPreinitialize is false where classes are launched in another way, or where an agent
// may have to transform them.
func (s *Config) mayPreinitialize() bool { return !s.hasMainModule() && len(s.Options.Agents) == 0 }

// isLibraryProperty reports whether name is in a namespace from which boot reads.
func isLibraryProperty(name string) bool {
	switch namespace, _, _ := strings.Cut(name, "."); namespace {
	case "java", "jdk", "sun", "user", "os", "file", "line", "path", "native", "stdin", "stdout", "stderr":
		return true
	}
	return false
}

type key struct{ archive.Archive }

func (k *key) addNumbers(numbers ...int) { k.List(&numbers, (*archive.Archive).Int) }

func (k *key) addProperties(properties map[string]string) {
	k.addNumbers(len(properties))
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		k.String(&name, new(properties[name]))
	}
}

func (k *key) addAssertions(flags options.Assertions) {
	k.Bool(&flags.Default, &flags.System)
	for _, list := range [][]options.Directive{flags.Classes, flags.Packages} {
		k.List(&list, func(a *archive.Archive, d *options.Directive) {
			a.String(&d.Name)
			a.Bool(&d.Enabled)
		})
	}
}

// addFile adds what changes whenever a file does. No program can set the last of these times.
func (k *key) addFile(path string) error {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	k.addNumbers(int(stat.Ino), int(stat.Size), int(stat.Mtim.Nano()), int(stat.Ctim.Nano()))
	return err
}
