package misc

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/launcher/locale"
	"gvm/internal/launcher/options"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

const temporaryDirectory = "/tmp"

func registerProperties(n rt.Natives, host Host) {
	bind := n.Of("jdk/internal/util/SystemProps$Raw")
	bind("vmProperties", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		properties := VMProperties(host)
		properties["java.vm.specification.version"] = strconv.Itoa(classfile.Release(t.VM.Known.Object.File.Major))
		var flat []string
		for _, key := range slices.Sorted(maps.Keys(properties)) {
			flat = append(flat, key, properties[key])
		}
		return rt.Return(t.Strings.NewArray(flat))
	})
	bind("platformProperties", newPlatformProperties)
}

// VMProperties returns the system properties that come from the VM and its command line.
func VMProperties(host Host) map[string]string {
	libraryPath := "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
	if path := os.Getenv("LD_LIBRARY_PATH"); path != "" {
		libraryPath = path + ":" + libraryPath
	}
	properties := map[string]string{
		"java.home":             host.JavaHome,
		"java.library.path":     libraryPath,
		"sun.boot.library.path": filepath.Join(host.JavaHome, "lib"),
		"java.vm.info":          host.Options.Mode.String(),
	}
	if host.Options.Mode != options.Interpreted {
		properties["sun.management.compiler"] = "gvm Tiered Compilers"
	}
	if appended := host.Options.BootClassPathAppend; len(appended) > 0 {
		properties["jdk.boot.class.path.append"] = strings.Join(appended, ":")
	}
	maps.Copy(properties, host.Options.Properties)
	maps.Copy(properties, map[string]string{ // -D cannot change these
		"java.vm.name":                 "gvm",
		"java.vm.vendor":               "gvm",
		"java.vm.version":              host.Version,
		"java.vm.specification.name":   "Java Virtual Machine Specification",
		"java.vm.specification.vendor": "Oracle Corporation",
		"jdk.debug":                    "release",
	})
	return properties
}

// newPlatformProperties fills an array whose order differs in each JDK. The class
// names its slots with constants such as _user_dir_NDX.
func newPlatformProperties(t *rt.Thread, a rt.Args) (heap.Value, error) {
	properties, err := PlatformProperties()
	if err != nil {
		return 0, err
	}
	raw := a.Method.Class
	slots := make([]string, raw.DeclaredField("FIXED_LENGTH", "").Get(0).Int())
	for name, value := range properties {
		if index := raw.DeclaredField("_"+name+"_NDX", ""); index != nil {
			slots[index.Get(0).Int()] = value
		}
	}
	return rt.Return(t.Objects.NewArrayOf(t.VM.Known.String, len(slots), func(i int) (heap.Handle, error) {
		if slots[i] == "" {
			return heap.Null, nil
		}
		return t.Strings.New(slots[i])
	}))
}

// PlatformProperties returns those that come from the system, named as the library names their slots.
func PlatformProperties() (map[string]string, error) {
	directory, err := unix.Getwd()
	if err != nil {
		return nil, model.Errorf("java/lang/Error", "Properties init: Could not determine current working directory.")
	}
	var system unix.Utsname
	_ = unix.Uname(&system) // cannot fail
	name, home := getCurrentUser()
	display, format := locale.Current("LC_MESSAGES"), locale.Current("LC_CTYPE")
	properties := map[string]string{
		"os_name": "Linux", "os_arch": strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1), "os_version": unix.ByteSliceToString(system.Release[:]),
		"sun_arch_data_model": "64", "sun_cpu_endian": "little", "sun_io_unicode_encoding": "UnicodeLittle",
		"file_separator": "/", "path_separator": ":", "line_separator": "\n", "java_io_tmpdir": temporaryDirectory,
		"user_dir": directory, "user_name": name, "user_home": home,
		"display_language": display.Language, "display_country": display.Country,
		"format_language": format.Language, "format_country": format.Country,
		"file_encoding": format.Encoding, "native_encoding": format.Encoding, "sun_jnu_encoding": format.Encoding,
	}
	for fd, stream := range []string{"stdin", "stdout", "stderr"} {
		if posix.IsTerminal(fd) {
			properties[stream+"_encoding"], properties["sun_"+stream+"_encoding"] = format.Encoding, format.Encoding
		}
	}
	return properties, nil
}

func getCurrentUser() (name, home string) {
	if user, ok := posix.Users.ByID(uint32(unix.Getuid())); ok {
		return user.Name, user.Home
	}
	return "?", cmp.Or(os.Getenv("HOME"), "?")
}
