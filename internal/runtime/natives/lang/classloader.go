package lang

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
	"gvm/loader"
)

func registerLoaders(n rt.Natives) {
	bind := n.Of("java/lang/ClassLoader")
	bind("registerNatives", rt.NoOp)
	bind("defineClass0", rt.NotNull(defineForLookup, 1))
	bind("defineClass1", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return defineFromArray(t, a.Object(0), a.Object(5), a, 1, loader.Definition{Source: t.Strings.Read(a.Object(6))})
	})
	bind("defineClass2", defineFromBuffer)
	bind("findBootstrapClass", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		c, err := t.Resolver.FindBoot(readInternalName(t, a.Object(0)))
		return recordUseAndGetMirror(t, c), err
	})
	bind("findLoadedClass0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return recordUseAndGetMirror(t, t.Loaders.GetLoader(a.Object(0)).Find(readInternalName(t, a.Object(1)))), nil
	})
	n.Of("jdk/internal/misc/Unsafe")("defineClass0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return defineFromArray(t, a.Object(5), a.Object(6), a, 1, loader.Definition{})
	})

	bind = n.Of("jdk/internal/loader/BootLoader")
	bind("getSystemPackageNames", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		return rt.Return(t.Strings.NewArray(slices.Sorted(maps.Keys(findBootPackages(t)))))
	})
	bind("getSystemPackageLocation", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		if location, ok := findBootPackages(t)[t.Strings.ReadSymbol(a.Object(0))]; ok {
			return rt.Return(t.Strings.New(location))
		}
		return 0, nil
	})
}

// recordUseAndGetMirror returns the mirror of a class that Java code has searched for; nil is null.
func recordUseAndGetMirror(t *rt.Thread, c *model.Class) heap.Value {
	if c == nil {
		return 0
	}
	t.Resolver.RecordUse(c)
	return c.Mirror.Value()
}

// findBootPackages returns where the boot loader has found each package that it has used.
func findBootPackages(t *rt.Thread) map[string]string {
	locations := map[string]string{}
	for _, c := range t.VM.Boot.DefinedClasses() {
		if location := cmp.Or(c.Module.Location, c.Source); c.Package() != "" && location != "" {
			locations[c.Package()] = location
		}
	}
	return locations
}

// defineFromArray takes the name, the array, its offset and its length from the
// arguments that start at first.
func defineFromArray(t *rt.Thread, classLoader, domain heap.Handle, a rt.Args, first int, d loader.Definition) (heap.Value, error) {
	l := t.Loaders.GetLoader(classLoader)
	array, offset, length := a.Ref(first+1), int(a.Int(first+2)), int(a.Int(first+3))
	switch {
	case array == 0:
		return 0, model.NullPointerException
	case offset < 0 || length < 0 || offset+length > array.Len():
		return 0, model.Errorf(model.ArrayIndexOutOfBoundsException, "Array region %d..%d out of bounds for length %d", offset, offset+length, array.Len())
	}
	d.Name, d.Bytes = readInternalName(t, a.Object(first)), t.VM.CopyFile(l, d.Hidden, array.Bytes()[offset:][:length])
	return define(t, classLoader, domain, d)
}

func defineFromBuffer(t *rt.Thread, a rt.Args) (heap.Value, error) {
	start := mem.Addr(t.Fields.Get(a.Object(2), "address")).Plus(int(a.Int(3)))
	file, image := start.Slice[byte](int(a.Int(4))), t.VM.Image.Bytes()
	if !(mem.Region{Start: mem.Of(image), End: mem.Of(image).Plus(len(image))}).Contains(start) { // which never changes
		file = bytes.Clone(file)
	}
	return define(t, a.Object(0), a.Object(5), loader.Definition{Name: readInternalName(t, a.Object(1)), Bytes: file, Source: t.Strings.Read(a.Object(6))})
}

func define(t *rt.Thread, classLoader, domain heap.Handle, d loader.Definition) (heap.Value, error) {
	d.Domain = domain
	d.Finish = func(c *model.Class) { t.Mirrors.SetProtectionDomain(c, domain) }
	c, err := t.Resolver.Define(t.Loaders.GetLoader(classLoader), d)
	if err != nil {
		return 0, err
	}
	return c.Mirror.Value(), nil
}

// The flags of ClassLoader.defineClass0.
const (
	nestmateClass = 1 << iota
	hiddenClass
	strongLoaderLink
	accessVMAnnotations
)

// defineForLookup is Lookup.defineClass and Lookup.defineHiddenClass.
func defineForLookup(t *rt.Thread, a rt.Args) (_ heap.Value, err error) {
	lookup, initialize, flags, classData := t.Mirrors.GetClass(a.Object(1)), a.Bool(7), a.Int(8), a.Object(9)
	d := loader.Definition{
		Source: lookup.String(), Hidden: flags&hiddenClass != 0, Strong: flags&strongLoaderLink != 0, Privileged: flags&accessVMAnnotations != 0,
	}
	if flags&nestmateClass != 0 {
		d.NestHost, err = t.Resolver.NestHost(lookup)
		if err != nil {
			return 0, err
		}
	}
	mirror, err := t.Object(defineFromArray(t, a.Object(0), a.Object(6), a, 2, d))
	if err != nil {
		return 0, err
	}
	c := t.Mirrors.GetClass(mirror)
	t.Fields.Set(mirror, "classData", classData)
	if d.NestHost != nil && d.NestHost.Hidden {
		t.VM.Heap.GlobalHandles.New(c.Group, d.NestHost.Mirror.Ref()) // the host lives as long as its member
	}
	if initialize {
		err = t.Initialize(c)
	} else {
		err = t.Resolver.Link(c)
	}
	return mirror.Value(), err
}
