package classfile

// Attributes is the attribute table of a class, member, Code attribute or
// record component (JVMS 4.7). The zero value is empty.
type Attributes struct {
	pool       *Pool
	start, end uint32 // in pool.data
}

// attributeHeader is the size of an attribute's name index and length.
const attributeHeader = 6

// An attribute is one entry of the table.
type attribute struct {
	nameIndex Index
	name      string // empty if the JVM must ignore the attribute
	body      reader // over the whole file up to the attribute's end, since nested tables keep file offsets
}

func (a *attribute) bytes() []byte { return a.body.data[a.body.pos:] }

func (a Attributes) all(yield func(attribute) bool) {
	for pos := int(a.start); pos < int(a.end); {
		data := a.pool.data
		end := pos + attributeHeader + u4(data[pos+2:])
		attr := attribute{nameIndex: Index(u2(data[pos:])), body: reader{data[:end:end], pos + attributeHeader}}
		if a.pool.Tag(attr.nameIndex) == TagUtf8 {
			if name := a.pool.UTF8(attr.nameIndex); a.pool.major >= Java17 || a.pool.major >= getMinVersion(name) {
				attr.name = name
			}
		}
		if !yield(attr) {
			return
		}
		pos = end
	}
}

// getMinVersion returns the version before which an attribute has no meaning.
func getMinVersion(name string) uint16 {
	switch name {
	case "Signature", "EnclosingMethod", "LocalVariableTypeTable", "AnnotationDefault",
		"RuntimeVisibleAnnotations", "RuntimeVisibleParameterAnnotations", "RuntimeVisibleTypeAnnotations",
		"RuntimeInvisibleAnnotations", "RuntimeInvisibleParameterAnnotations", "RuntimeInvisibleTypeAnnotations":
		return Java5
	case "StackMapTable":
		return Java6
	case "BootstrapMethods":
		return Java7
	case "NestHost", "NestMembers":
		return Java11
	case "Record":
		return Java16
	case "PermittedSubclasses":
		return Java17
	}
	return 0
}

func (a Attributes) open(name string) (reader, bool) {
	for attr := range a.all {
		if attr.name == name {
			return attr.body, true
		}
	}
	return reader{}, false
}

// Find returns the contents of the first attribute of that name. It returns nil
// if there is none, or if the class file is older than that attribute.
func (a Attributes) Find(name string) []byte {
	r, _ := a.open(name)
	return r.data[r.pos:]
}

// index returns the attribute that consists of one index, or 0.
func (a Attributes) index(name string) Index {
	if b := a.Find(name); b != nil {
		return Index(u2(b))
	}
	return 0
}

// text returns the attribute that names one Utf8 entry, or "".
func (a Attributes) text(name string) string {
	if i := a.index(name); i != 0 {
		return a.pool.UTF8(i)
	}
	return ""
}

// findList decodes the attribute that consists of a counted list.
func findList[T any](a Attributes, name string, item func(*reader) T) ([]T, bool) {
	r, ok := a.open(name)
	if !ok {
		return nil, false
	}
	body := r // escapes, so only a present attribute costs an allocation
	return list(&body, item), true
}

// Signature returns the generic signature, or "".
func (a Attributes) Signature() string { return a.text("Signature") }

// ConstantValue returns the initial value of a static field, or 0.
func (m *Member) ConstantValue() Index {
	if !m.Has(AccStatic) {
		return 0
	}
	return m.index("ConstantValue")
}

// Exceptions returns the classes in a method's throws clause.
func (m *Member) Exceptions() []Index {
	classes, _ := findList(m.Attributes, "Exceptions", (*reader).index)
	return classes
}

// A Parameter is an entry of the MethodParameters attribute. Check does not
// look at Name: reflection reports a bad one when it is used.
type Parameter struct {
	Name  Index // 0 if unnamed
	Flags Flags
}

// Parameters returns the MethodParameters attribute, or nil if there is none.
func (m *Member) Parameters() []Parameter {
	r, ok := m.open("MethodParameters")
	if !ok {
		return nil
	}
	params := make([]Parameter, r.u1())
	for i := range params {
		params[i] = Parameter{r.index(), Flags(r.u2())}
	}
	return params
}

// SourceFile returns the name of the source file, or "".
func (c *Class) SourceFile() string { return c.Attributes.text("SourceFile") }

// A Bootstrap is a bootstrap method with its static arguments.
type Bootstrap struct {
	Handle Index
	Args   []Index
}

// BootstrapMethods decodes the whole table that [Pool.Dynamic] refers to.
func (c *Class) BootstrapMethods() []Bootstrap {
	methods, _ := findList(c.Attributes, "BootstrapMethods", readBootstrap)
	return methods
}

func readBootstrap(r *reader) Bootstrap { return Bootstrap{r.index(), list(r, (*reader).index)} }

// NestHost returns the class whose nest this one claims to be in, or 0.
func (c *Class) NestHost() Index { return c.Attributes.index("NestHost") }

// NestMembers returns the classes that this one admits to its nest.
func (c *Class) NestMembers() []Index {
	members, _ := findList(c.Attributes, "NestMembers", (*reader).index)
	return members
}

// PermittedSubclasses returns the classes that may extend this one, if it is sealed.
func (c *Class) PermittedSubclasses() (classes []Index, sealed bool) {
	return findList(c.Attributes, "PermittedSubclasses", (*reader).index)
}

// An InnerClass describes a nested class as it was declared in source.
type InnerClass struct {
	Inner Index
	Outer Index // 0 unless Inner is a member class
	Name  Index // the simple name, a Utf8 entry; 0 if anonymous
	Flags Flags
}

// InnerClasses returns the nested classes that the class file mentions.
func (c *Class) InnerClasses() []InnerClass {
	classes, _ := findList(c.Attributes, "InnerClasses", c.readInnerClass)
	return classes
}

func (c *Class) readInnerClass(r *reader) InnerClass {
	ic := InnerClass{r.index(), r.index(), r.index(), Flags(r.u2())}
	ic.Flags = c.effectiveClassFlags(ic.Flags) | ic.Flags&(visibilityFlags|AccStatic)
	return ic
}

// EnclosingMethod returns where a local or anonymous class was declared. Class
// is 0 for any other class, and Name is empty if it was not inside a method.
func (c *Class) EnclosingMethod() MemberRef {
	r, ok := c.Attributes.open("EnclosingMethod")
	if !ok {
		return MemberRef{}
	}
	ref := MemberRef{Class: r.index()}
	if method := r.index(); method != 0 {
		ref.Name, ref.Descriptor = c.Pool.NameAndType(method)
	}
	return ref
}

// A RecordComponent is one component of a record class.
type RecordComponent struct {
	Name, Descriptor string
	Attributes
}

// RecordComponents returns the components, if the class has a Record attribute.
func (c *Class) RecordComponents() (components []RecordComponent, isRecord bool) {
	return findList(c.Attributes, "Record", c.readRecordComponent)
}

func (c *Class) readRecordComponent(r *reader) RecordComponent {
	return RecordComponent{
		c.Pool.checkedUTF8(r.index(), "Invalid constant pool index %d for name in Record attribute"+inFile),
		c.Pool.checkedUTF8(r.index(), "Invalid constant pool index %d for descriptor in Record attribute"+inFile),
		parseAttributes(r, c.Pool),
	}
}
