// Package javaio implements the natives of java.io: streams, files and the console.
//
// A path reaches the system as UTF-8, whatever the locale.
package javaio

import (
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// Register binds the package's natives.
func Register(n rt.Natives) {
	registerDescriptors(n)
	registerStreams(n)
	registerFileSystem(n)
	registerConsole(n)

	bind := n.Of("java/io/ObjectStreamClass")
	bind("initNative", rt.NoOp)
	bind("hasStaticInitializer", hasStaticInitializer)
}

// hasStaticInitializer also initializes the class, as a look-up through JNI does.
func hasStaticInitializer(t *rt.Thread, a rt.Args) (heap.Value, error) {
	c := t.Mirrors.GetClass(a.Object(0))
	return heap.Bool(c.DeclaredMethod("<clinit>", "()V") != nil), t.Initialize(c)
}
