// Package snapshot saves a booted VM, so that later runs skip booting the class library.
//
// The first run boots a separate VM, which has no compilers and reads only what is in its [Config],
// and saves it. Every run with the same configuration restores that VM, and then applies the values
// that differ between runs: the working directory, the class path, the command line, the program's own
// properties.
//
// Invariant: a program cannot tell whether it has been started from a snapshot. Boot may call only the
// natives in allowlist.go. If it calls any other, or keeps a value derived from a placeholder, there
// is no snapshot.
package snapshot

import (
	"maps"
	"math/rand/v2"
	"slices"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/internal/startup/archive"
)

// restoreState describes the work that each run does after it has restored the VM.
type restoreState struct {
	placeholders         map[string]heap.Handle // the Strings to overwrite, by property name
	calls                []deferredCall
	propertyDependencies propertyDependencies
}

func (u *restoreState) archive(a *archive.Archive) {
	a.Map(&u.placeholders, func(name *string, placeholder *heap.Handle) {
		a.String(name)
		a.Int(placeholder)
	})
	a.List(&u.calls, func(a *archive.Archive, c *deferredCall) {
		a.Int(&c.method)
		a.Int(&c.receiver)
		a.List(&c.args, (*archive.Archive).Int)
	})
	u.propertyDependencies.archive(a)
}

const systemClass = "java/lang/System"

// Resume replaces t.Boot, given a snapshot that was made for s.
func (s *Config) Resume(t *rt.Thread, snapshot []byte) error {
	defer t.Release(t.Scope())
	a, u := archive.Read(snapshot), &restoreState{}
	if err := t.Restore(a); err != nil {
		return err
	}
	u.archive(a)
	t.VM.Preinitializer = u.propertyDependencies
	if !s.Options.ReproducibleOutput {
		reseed(t)
	}
	for name, placeholder := range u.placeholders {
		if err := overwriteString(t, placeholder, s.runProperties[name]); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.applicationProperties)) {
		if err := addProperty(t, name, s.applicationProperties[name]); err != nil {
			return err
		}
	}
	path := u.placeholders[classPath]
	if s.hasMainModule() && s.runProperties[classPath] == "" {
		path = heap.Null // and not the working directory
	}
	urlClassPath, err := t.Construct("jdk/internal/loader/URLClassPath", "(Ljava/lang/String;Z)V", path, heap.Bool(false))
	if err == nil {
		err = setClassPath(t, urlClassPath)
	}
	for i := 0; i < len(u.calls) && err == nil; i++ {
		err = u.calls[i].invoke(t)
	}
	return err
}

// findStaticField returns a static field of a class that boot has initialized.
func findStaticField(t *rt.Thread, class, name string) *model.Field {
	return t.VM.Boot.Find(class).DeclaredField(name, "")
}

func getStaticObject(t *rt.Thread, class, name string) heap.Handle {
	return t.Handle(findStaticField(t, class, name).Get(0).Ref())
}

// reseed gives Set.of and Map.of the new order of iteration that each run has.
func reseed(t *rt.Thread) {
	const class = "java/util/ImmutableCollections"
	salt := rand.Uint32()
	findStaticField(t, class, "SALT32L").Set(0, heap.Value(salt))
	findStaticField(t, class, "REVERSE").Set(0, heap.Bool(salt&1 == 0))
}

// overwriteString changes a String in place, so that all who hold it have the new value.
func overwriteString(t *rt.Thread, placeholder heap.Handle, value string) error {
	s, err := t.Strings.New(value)
	if err != nil {
		return err
	}
	for _, field := range []string{"value", "coder", "hash", "hashIsZero"} {
		t.Fields.Set(placeholder, field, t.Fields.Get(s, field))
	}
	return nil
}

// getProperty reads a system property without asking a security manager.
func getProperty(t *rt.Thread, name string) (heap.Handle, error) {
	key, err := t.Strings.New(name)
	if err != nil {
		return heap.Null, err
	}
	return t.Object(t.CallVirtual(getStaticObject(t, systemClass, "props"), "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", key))
}

func addProperty(t *rt.Thread, name, value string) error {
	entry, err := t.Strings.NewArray([]string{name, value})
	if err != nil {
		return err
	}
	for _, m := range []heap.Handle{getStaticObject(t, systemClass, "props"), getStaticObject(t, "jdk/internal/misc/VM", "savedProps")} {
		const put = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"
		if _, err := t.CallVirtual(m, "put", put, t.Handle(entry.Ref().Elem(0)), t.Handle(entry.Ref().Elem(1))); err != nil {
			return err
		}
	}
	return nil
}

func getAppLoader(t *rt.Thread) heap.Handle {
	return getStaticObject(t, "jdk/internal/loader/ClassLoaders", "APP_LOADER")
}

func setClassPath(t *rt.Thread, path heap.Handle) error {
	_, err := t.CallVirtual(getAppLoader(t), "setClassPath", "(Ljdk/internal/loader/URLClassPath;)V", path)
	return err
}
