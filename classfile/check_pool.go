package classfile

import "strings"

// checkPool checks JVMS 4.4 in three passes, each of which lets the next follow
// references: the entries alone, the tags they refer to, and the text they reach.
func (k *checker) checkPool() {
	for _, check := range [...]func(*checker, Index, Tag){(*checker).checkEntry, (*checker).checkEntryReferences, (*checker).checkEntrySemantics} {
		for i := 1; i < k.Pool.Len(); i++ {
			check(k, Index(i), k.Pool.Tag(Index(i)))
		}
	}
}

func (k *checker) checkEntry(i Index, tag Tag) {
	switch {
	case tag == TagUtf8:
		if !isValidUTF8(k.Pool.UTF8(i), k.Major < Java4) {
			fail("Illegal UTF8 string in constant pool" + inFile)
		}
	case tag >= TagModule:
		fail("Unknown constant tag %d"+inFile, tag)
	case tag >= TagMethodHandle && k.Major < Java7, tag == TagDynamic && k.Major < Java11:
		fail("Class file version does not support constant tag %d"+inFile, tag)
	}
}

func (k *checker) checkEntryReferences(i Index, tag Tag) {
	p := k.Pool
	switch tag {
	case TagClass, TagString, TagMethodType:
		p.expect(p.first(i), TagUtf8, badIndex)
	case TagNameAndType:
		p.expect(p.first(i), TagUtf8, badIndex)
		p.expect(p.second(i), TagUtf8, badIndex)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		p.expect(p.first(i), TagClass, badIndex)
		p.expect(p.second(i), TagNameAndType, badIndex)
	case TagDynamic, TagInvokeDynamic:
		p.expect(p.second(i), TagNameAndType, badIndex)
	case TagMethodHandle:
		switch kind, member := p.MethodHandle(i); kind {
		case RefGetField, RefGetStatic, RefPutField, RefPutStatic:
			p.expect(member, TagFieldref, badIndex+" (not a field)")
		case RefInvokeVirtual, RefNewInvokeSpecial:
			p.expect(member, TagMethodref, badIndex+" (not a method)")
		case RefInvokeStatic, RefInvokeSpecial:
			if k.Major < Java8 || p.Tag(member) != TagInterfaceMethodref {
				p.expect(member, TagMethodref, badIndex+" (not a method)")
			}
		case RefInvokeInterface:
			p.expect(member, TagInterfaceMethodref, badIndex+" (not an interface method)")
		default:
			failAt(i, "Bad method handle kind at constant pool index %d"+inFile)
		}
	}
}

const badMethodName = "Bad method name at constant pool index %d" + inFile

func (k *checker) checkEntrySemantics(i Index, tag Tag) {
	p := k.Pool
	switch tag {
	case TagClass:
		k.checkUTF8(p.first(i), classOrArrayName, "")
	case TagMethodType:
		k.checkUTF8(p.first(i), methodDescriptor, "")
	case TagNameAndType:
		k.checkNameAndType(i, strings.HasPrefix(p.UTF8(p.second(i)), "("))
	case TagFieldref, TagDynamic:
		k.checkNameAndType(p.second(i), false)
	case TagInvokeDynamic, TagInterfaceMethodref:
		k.checkNameAndType(p.second(i), true)
	case TagMethodref:
		k.checkNameAndType(p.second(i), true)
		if name := p.first(p.second(i)); p.UTF8(name) == "<clinit>" {
			failAt(name, badMethodName)
		}
	case TagMethodHandle:
		kind, member := p.MethodHandle(i)
		name := p.first(p.second(member))
		switch isInit := p.UTF8(name) == "<init>"; {
		case kind == RefNewInvokeSpecial && !isInit:
			failAt(name, "Bad constructor name at constant pool index %d"+inFile)
		case kind >= RefInvokeVirtual && kind != RefNewInvokeSpecial && isInit:
			failAt(name, badMethodName)
		}
	}
}

func (k *checker) checkNameAndType(i Index, ofMethod bool) {
	p := k.Pool
	name, descriptor := p.NameAndType(i)
	switch {
	case descriptor == "":
		failAt(p.second(i), "Illegal zero length constant pool entry at %d"+inClass)
	case name == "":
		failAt(p.first(i), "Illegal zero length constant pool entry at %d"+inClass)
	case ofMethod:
		k.checkUTF8(p.first(i), methodName, "")
		k.checkUTF8(p.second(i), methodDescriptor, name)
		k.checkInitializerDescriptor(name, descriptor)
	default:
		k.checkUTF8(p.first(i), fieldName, "")
		k.checkUTF8(p.second(i), fieldDescriptor, name)
	}
}

// A role is a use of text that has rules of its own.
type role uint8

const (
	classOrArrayName role = 1 << iota
	fieldName
	methodName
	fieldDescriptor
	methodDescriptor
)

// checkUTF8 is checkText for a Utf8 entry.
func (k *checker) checkUTF8(i Index, r role, owner string) {
	if k.passed[i]&r == 0 {
		k.checkText(k.Pool.UTF8(i), r, owner)
		k.passed[i] |= r
	}
}

// checkText checks a name, or the descriptor of the member named owner.
func (k *checker) checkText(s string, r role, owner string) {
	switch {
	case r == classOrArrayName && !k.names.isClassOrArray(s):
		fail(`Illegal class name "%s"`+inFile, s)
	case r == fieldName && !k.names.isField(s):
		fail(`Illegal field name "%s"`+inClass, s)
	case r == methodName && !k.names.isMethod(s):
		fail(`Illegal method name "%s"`+inClass, s)
	case r == fieldDescriptor && !k.names.isFieldDescriptor(s):
		failDescriptor("Field", owner, s)
	case r == methodDescriptor && !k.names.isMethodDescriptor(s):
		failDescriptor("Method", owner, s)
	}
}

func failDescriptor(what, name, descriptor string) {
	fail(`%s "%s"`+inClass+` has illegal signature "%s"`, what, name, descriptor)
}
