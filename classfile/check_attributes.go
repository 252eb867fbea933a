package classfile

import (
	"slices"
	"strings"
)

// attributeSet enforces the attributes that a table may hold only once.
type attributeSet struct {
	seen [16]string // more than any kind of table has
	n    int
}

func (o *attributeSet) has(name string) bool { return slices.Contains(o.seen[:o.n], name) }

// add records a, which belongs to the thing that where describes, if any.
func (o *attributeSet) add(a *attribute, where string) {
	if o.has(a.name) {
		fail("Multiple %s attributes%s"+inFile, quotedName(a.name), where)
	}
	o.seen[o.n] = a.name
	o.n++
}

// quotedName quotes the attributes whose names HotSpot's messages quote.
func quotedName(name string) string {
	if name == "Code" || name == "MethodParameters" {
		return "'" + name + "'"
	}
	return name
}

func expectLength(a *attribute, length int) {
	if a.body.remaining() != length {
		fail("Wrong %s attribute length %d"+inFile, a.name, a.body.remaining())
	}
}

// expectTable checks that a holds a count and that many entries of one size,
// and returns the entries.
func expectTable(a *attribute, entrySize int) reader {
	table := a.body
	if table.remaining() < 2 || table.u2()*entrySize != table.remaining() {
		if a.name == "NestMembers" || a.name == "PermittedSubclasses" {
			expectLength(a, -1)
		}
		fail("%s has wrong length"+inFile, tableName(a.name))
	}
	return table
}

// tableName returns what HotSpot's messages call an attribute.
func tableName(name string) string {
	if strings.HasPrefix(name, "LocalVariable") {
		return name
	}
	return name + " attribute"
}

// checkCommon checks the attributes that classes, members and record components
// have in common. Those that the JVM does not know are ignored.
func (k *checker) checkCommon(a *attribute, once *attributeSet, where string) {
	switch a.name {
	case "Signature":
		once.add(a, where)
		expectLength(a, 2)
		k.Pool.expect(a.body.index(), TagUtf8, "Invalid Signature attribute at constant pool index %d"+inFile)
	case "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations", "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
		once.add(a, where)
	}
}

func (k *checker) checkFieldAttributes(f *Member) {
	var once attributeSet
	for a := range f.all {
		k.Pool.expect(a.nameIndex, TagUtf8, "Invalid field attribute index %d"+inFile)
		switch a.name {
		case "Synthetic", "Deprecated":
			expectLength(&a, 0)
		case "ConstantValue":
			if f.Has(AccStatic) {
				once.add(&a, " for field")
				expectLength(&a, 2)
				k.checkConstantValue(a.body.index(), f.Descriptor)
			}
		default:
			k.checkCommon(&a, &once, " for field")
		}
	}
}

func (k *checker) checkConstantValue(i Index, descriptor string) {
	kind, tag := KindOf(descriptor).OnStack(), k.Pool.Tag(i)
	switch {
	case i == 0 || int(i) >= k.Pool.Len():
		failAt(i, "Bad initial value index %d in ConstantValue attribute"+inFile)
	case kind == Reference:
		if tag != TagString || descriptor != "Ljava/lang/String;" {
			fail("Bad string initial value" + inFile)
		}
	case tag == TagDynamic || k.Pool.ConstantKind(i) != kind:
		fail("Inconsistent constant value type" + inFile)
	}
}

func (k *checker) checkMethodAttributes(m *Member, paramSlots int) {
	var once attributeSet
	isNativeOrAbstract := m.Has(AccNative | AccAbstract)
	for a := range m.all {
		k.Pool.expect(a.nameIndex, TagUtf8, "Invalid method attribute name index %d"+inFile)
		switch a.name {
		case "Synthetic", "Deprecated":
			expectLength(&a, 0)
		case "Code":
			if isNativeOrAbstract {
				fail("Code attribute in native or abstract methods" + inFile)
			}
			once.add(&a, "")
			k.checkCode(&a.body, paramSlots)
		case "Exceptions":
			k.checkClassList(&a, "Exception name has bad type at constant pool %d"+inFile)
		case "MethodParameters":
			once.add(&a, "")
			if b := a.bytes(); len(b) == 0 || len(b) != 1+4*int(b[0]) {
				fail("Invalid MethodParameters method attribute length %d"+inFile, len(b))
			}
		case "RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations", "AnnotationDefault":
			once.add(&a, " for method")
		default:
			k.checkCommon(&a, &once, " for method")
		}
	}
	if !isNativeOrAbstract && !once.has("Code") {
		fail("Absent Code attribute in method that is not native or abstract" + inFile)
	}
}

func (k *checker) checkClassList(a *attribute, message string) {
	for table := expectTable(a, 2); table.remaining() > 0; {
		k.Pool.expect(table.index(), TagClass, message)
	}
}

func (k *checker) checkClassAttributes() {
	var once attributeSet
	p := k.Pool
	for a := range k.Attributes.all {
		p.expect(a.nameIndex, TagUtf8, "Attribute name has bad constant pool index %d"+inFile)
		switch a.name {
		case "Synthetic", "Deprecated":
			expectLength(&a, 0)
		case "SourceFile":
			once.add(&a, "")
			expectLength(&a, 2)
			p.expect(a.body.index(), TagUtf8, "Invalid SourceFile attribute at constant pool index %d"+inFile)
		case "SourceDebugExtension":
			once.add(&a, "")
		case "InnerClasses":
			once.add(&a, "")
			k.checkInnerClasses(&a)
		case "EnclosingMethod":
			once.add(&a, "")
			expectLength(&a, 4)
			p.expect(a.body.index(), TagClass, "Invalid or out-of-bounds class index in EnclosingMethod attribute"+inFile)
			p.expectOptional(a.body.index(), TagNameAndType, "Invalid or out-of-bounds method index in EnclosingMethod attribute"+inFile)
		case "BootstrapMethods":
			once.add(&a, "")
			k.checkBootstrapMethods(a.body)
		case "NestHost":
			once.add(&a, "")
			if once.has("NestMembers") {
				fail("Conflicting NestMembers and NestHost attributes" + inFile)
			}
			expectLength(&a, 2)
			p.expect(a.body.index(), TagClass, "Nest-host class_info_index %d has bad constant type"+inFile)
		case "NestMembers":
			once.add(&a, "")
			if once.has("NestHost") {
				fail("Conflicting NestHost and NestMembers attributes" + inFile)
			}
			k.checkClassList(&a, "Nest member class_info_index %d has bad constant type"+inFile)
		case "PermittedSubclasses":
			once.add(&a, "")
			if k.Flags.Has(AccFinal) {
				fail("PermittedSubclasses attribute in final class file " + className)
			}
			k.checkClassList(&a, "Permitted subclass class_info_index %d has bad constant type"+inFile)
		case "Record":
			once.add(&a, "")
			k.checkRecord(a.body)
		default:
			k.checkCommon(&a, &once, "")
		}
	}
	k.checkBootstrapIndices()
}

// expectOptional is expect for an index that may be zero.
func (p *Pool) expectOptional(i Index, tag Tag, message string) {
	if i != 0 {
		p.expect(i, tag, message)
	}
}

func (k *checker) checkInnerClasses(a *attribute) {
	p := k.Pool
	classes := k.InnerClasses()
	for _, c := range classes {
		p.expect(c.Inner, TagClass, "inner_class_info_index %d has bad constant type"+inFile)
		p.expectOptional(c.Outer, TagClass, "outer_class_info_index %d has bad constant type"+inFile)
		p.expectOptional(c.Name, TagUtf8, "inner_name_index %d has bad constant type"+inFile)
		if c.Outer != 0 && isArray(p.ClassName(c.Outer)) {
			fail("Outer class is an array class in InnerClasses attribute" + inFile)
		}
		if c.Inner == c.Outer {
			fail("Class is both outer and inner class" + inFile)
		}
		k.checkClassFlags(c.Flags)
	}
	if k.Major < Java5 {
		return
	}
	if _, found := findDuplicate(classes, func(c *InnerClass) InnerClass { return *c }); found {
		fail("Duplicate entry in InnerClasses attribute" + inFile)
	}
	expectLength(a, 2+8*len(classes))
}

func (k *checker) checkBootstrapMethods(r reader) {
	for _, b := range list(&r, readBootstrap) {
		k.Pool.expect(b.Handle, TagMethodHandle, "bootstrap_method_index %d has bad constant type"+inFile)
		for _, arg := range b.Args {
			if k.Pool.ConstantKind(arg) == Void {
				failAt(arg, "argument_index %d has bad constant type"+inFile)
			}
		}
	}
	if r.remaining() > 0 {
		fail("Bad length on BootstrapMethods" + inFile)
	}
}

func (k *checker) checkBootstrapIndices() {
	table := k.Attributes.Find("BootstrapMethods")
	for i := range Index(k.Pool.Len()) {
		switch tag := k.Pool.Tag(i); {
		case tag != TagDynamic && tag != TagInvokeDynamic:
		case table == nil:
			fail("Missing BootstrapMethods attribute" + inFile)
		case int(k.Pool.first(i)) >= u2(table):
			fail("Short length on BootstrapMethods" + inFile)
		}
	}
}

func (k *checker) checkRecord(r reader) {
	for _, c := range list(&r, k.readRecordComponent) {
		k.checkText(c.Name, fieldName, "")
		k.checkText(c.Descriptor, fieldDescriptor, c.Name)
		var once attributeSet
		for a := range c.all {
			k.Pool.expect(a.nameIndex, TagUtf8, "Invalid Record attribute name index %d"+inFile)
			k.checkCommon(&a, &once, " for Record component")
		}
	}
	if r.remaining() > 0 {
		fail("Record attribute has wrong length" + inFile)
	}
}
