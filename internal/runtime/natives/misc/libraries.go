package misc

import (
	"slices"
	"strings"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// builtinLibraries are the JDK's libraries whose natives gvm has.
var builtinLibraries = []string{"java", "zip", "nio", "net", "extnet", "jimage", "instrument", "management", "management_ext", "prefs", "rmi", "jaas", "awt"}

func registerLibraries(n rt.Natives) {
	const jniVersion = 0x10008 // the least that a statically linked library may have
	bind := n.Of("jdk/internal/loader/NativeLibraries")
	bind("findBuiltinLib", rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		name := strings.TrimSuffix(strings.TrimPrefix(t.Strings.Read(a.Object(0)), "lib"), ".so")
		if !slices.Contains(builtinLibraries, name) {
			return 0, nil
		}
		return rt.Return(t.Strings.New(name))
	}, 0))
	bind("load", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		name := t.Strings.Read(a.Object(1))
		if !a.Bool(2) {
			return 0, model.Errorf(model.UnsatisfiedLinkError, "%s: gvm cannot load JNI libraries", name)
		}
		t.Fields.Set(a.Object(0), "handle", heap.Value(1+slices.Index(builtinLibraries, name)))
		t.Fields.Set(a.Object(0), "jniVersion", heap.Int(jniVersion))
		return heap.Bool(true), nil
	})
	bind("unload", rt.NoOp)
	n.Of("jdk/internal/loader/RawNativeLibraries")("load0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, model.Errorf(model.IllegalArgumentException, "Cannot open library: %s: gvm loads no native code", t.Strings.Read(a.Object(1)))
	})
}
