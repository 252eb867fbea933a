package model

import "unsafe"

// GetFootprint estimates the bytes outside the Java heap that unloadable classes
// occupy: their metadata, and their files and other data on Go's heap.
func (r *Registry) GetFootprint() int { return int(r.footprint.Load()) }

// AddFootprint records size more bytes that unloading c would free.
func (r *Registry) AddFootprint(c *Class, size int) {
	if c.IsUnloadable() {
		c.footprint.Add(int64(size))
		r.footprint.Add(int64(size))
	}
}

// GetFootprint returns the share of c in Registry.GetFootprint.
func (c *Class) GetFootprint() int { return int(c.footprint.Load()) }

// estimateGoHeapSize returns about how many bytes of Go's heap a new class retains.
func (c *Class) estimateGoHeapSize() int {
	const (
		wordSize   = int(unsafe.Sizeof(c))
		classSize  = int(unsafe.Sizeof(Class{})) + 1024 // with its entries in tables, and often a loader of its own
		fieldSize  = int(unsafe.Sizeof(Field{}) + unsafe.Sizeof(*Field{}.Member.Member))
		methodSize = int(unsafe.Sizeof(Method{}) + unsafe.Sizeof(*Method{}.Member.Member) + unsafe.Sizeof(Body{}))
	)
	size := classSize + len(c.Fields)*fieldSize + len(c.Methods)*methodSize + (len(c.Vtable)+len(c.AllInterfaces)+len(c.refOffsets))*wordSize
	if c.File != nil {
		size += c.Original.estimateGoHeapSize()
	}
	return size
}

// estimateGoHeapSize returns about how many bytes the class file and its constant pool retain.
func (v *Version) estimateGoHeapSize() int {
	const constantSize = 32 // on average, parsed and perhaps resolved
	return len(v.Bytes) + v.File.Pool.Len()*constantSize
}
