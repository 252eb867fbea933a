package loader

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/layout"
)

// The fields that the VM adds to classes of the library. No Java name has a "<".
const (
	ClassField            = "<class>" // of a mirror: the class table
	ProtectionDomainField = "<protectionDomain>"
	SignersField          = "<signers>"
	RecordField           = "<record>"           // of a ClassLoader or Module: the number of the VM's record
	TargetField           = "<target>"           // of a MemberName or ResolvedMethodName: the method record
	MethodField           = "<method>"           // of a StackFrameInfo: the id of the method version that the frame runs
	SelectorField         = "<selector>"         // of a MemberName: what a virtual call dispatches on
	OffsetField           = "<offset>"           // of a MemberName: that of the field
	ScopedValueCacheField = "<scopedValueCache>" // of a Thread
)

// getInjectedFields returns what the VM adds to a class of the boot loader, and how the collector must treat it.
func getInjectedFields(name string) (injected []classfile.Member, shape layout.Shape) {
	add := func(descriptor string, names ...string) {
		for _, name := range names {
			injected = append(injected, classfile.Member{Flags: classfile.AccPrivate, Name: name, Descriptor: descriptor})
		}
	}
	switch name {
	case "java/lang/Class":
		add("I", ClassField, model.GroupField)
		add("Ljava/lang/Object;", ProtectionDomainField, SignersField)
		shape = layout.ShapeGroupRoot
	case "java/lang/ClassLoader":
		add("I", RecordField, model.GroupField)
		shape = layout.ShapeGroupRoot
	case "java/lang/Thread":
		add("Ljava/lang/Object;", ScopedValueCacheField)
	case "java/lang/Module":
		add("I", RecordField)
	case "java/lang/invoke/MemberName":
		add("I", TargetField, SelectorField)
		add("J", OffsetField)
	case "java/lang/invoke/ResolvedMethodName":
		add("I", TargetField)
	case "java/lang/StackFrameInfo":
		add("I", MethodField)
	case "java/lang/ref/SoftReference":
		shape = layout.ShapeSoft
	case "java/lang/ref/Reference", "java/lang/ref/WeakReference":
		shape = layout.ShapeWeak
	case "java/lang/ref/FinalReference":
		shape = layout.ShapeFinal
	case "java/lang/ref/PhantomReference":
		shape = layout.ShapePhantom
	}
	return injected, shape
}
