package classfile

import "strings"

// A checker holds the state of one format check.
type checker struct {
	*Class
	names syntax
	// passed remembers, for each Utf8 entry, the roles in which it was found
	// legal. Entries are shared, so this keeps the check linear.
	passed []role
}

// Check makes the format checks of JVMS 4.8 that Parse left out. Where the JVMS
// and HotSpot differ it follows HotSpot. The error is a [*FormatError].
func (c *Class) Check() (err error) {
	defer c.catch(&err)
	rejectModule(c.Flags)
	k := checker{c, syntax{identifiers: c.Major < Java5}, make([]role, c.Pool.Len())}
	k.checkPool()
	k.checkHeader()
	for i := range c.Fields {
		k.checkField(&c.Fields[i])
	}
	checkDistinct("field", c.Fields)
	for i := range c.Methods {
		k.checkMethod(&c.Methods[i])
	}
	checkDistinct("method", c.Methods)
	k.checkClassAttributes()
	return nil
}

const objectName = "java/lang/Object"

func isArray(name string) bool { return strings.HasPrefix(name, "[") }

func (k *checker) checkHeader() {
	k.checkClassFlags(k.Flags)
	switch {
	case isArray(k.Name):
		fail("Bad class name" + inFile)
	case k.Super == "" && k.Name != objectName:
		fail("Invalid superclass index 0" + inFile)
	case isArray(k.Super):
		fail("Bad superclass name" + inFile)
	case k.Flags.Has(AccInterface) && k.Super != objectName:
		fail("Interfaces must have java.lang.Object as superclass" + inFile)
	}
	for _, name := range k.Interfaces {
		if isArray(name) {
			fail("Bad interface name" + inFile)
		}
	}
	if name, found := findDuplicate(k.Interfaces, func(name *string) string { return *name }); found {
		fail(`Duplicate interface name "%s"`+inFile, name)
	}
}

// findDuplicate returns a key that two items share, if there is one.
func findDuplicate[T any, K comparable](items []T, key func(*T) K) (k K, found bool) {
	const few = 16 // comparing all pairs beats a map
	if len(items) <= few {
		var keys [few]K
		for i := range items {
			keys[i] = key(&items[i])
			for _, earlier := range keys[:i] {
				if earlier == keys[i] {
					return earlier, true
				}
			}
		}
		return k, false
	}
	seen := make(map[K]struct{}, len(items))
	for i := range items {
		k = key(&items[i])
		seen[k] = struct{}{}
		if len(seen) <= i {
			return k, true
		}
	}
	return k, false
}

func checkDistinct(what string, members []Member) {
	if m, found := findDuplicate(members, func(m *Member) [2]string { return [2]string{m.Name, m.Descriptor} }); found {
		fail(`Duplicate %s name "%s" with signature "%s"`+inFile, what, m[0], m[1])
	}
}

// flagsSince returns flags if the class is at least of the given version, else none.
func (k *checker) flagsSince(major uint16, flags Flags) Flags {
	if k.Major < major {
		return 0
	}
	return flags
}

func (f Flags) hasAll(mask Flags) bool { return f&mask == mask }

func (f Flags) hasTwoVisibilities() bool {
	v := f & visibilityFlags
	return v&(v-1) != 0
}

func rejectModule(f Flags) {
	if f.Has(AccModule) {
		panic(&FormatError{IsModule: true, text: className + " is not a class because access_flag ACC_MODULE is set"})
	}
}

func (k *checker) checkClassFlags(f Flags) {
	rejectModule(f)
	illegal := f.hasAll(AccAbstract | AccFinal)
	if f.Has(AccInterface) {
		illegal = illegal || !f.Has(AccAbstract) || f.Has(k.flagsSince(Java5, AccSuper|AccEnum))
	} else {
		illegal = illegal || f.Has(k.flagsSince(Java5, AccAnnotation))
	}
	if illegal {
		fail("Illegal class modifiers"+inClass+": 0x%X", f)
	}
}

func (k *checker) checkField(f *Member) {
	illegal := f.hasTwoVisibilities() || f.hasAll(AccFinal|AccVolatile)
	if k.Flags.Has(AccInterface) {
		illegal = illegal || !f.hasAll(AccPublic|AccStatic|AccFinal) || f.Has(AccTransient|k.flagsSince(Java5, AccEnum))
	}
	if illegal {
		fail("Illegal field modifiers"+inClass+": 0x%X", f.Flags)
	}
	k.checkText(f.Name, fieldName, "")
	k.checkText(f.Descriptor, fieldDescriptor, f.Name)
	k.checkFieldAttributes(f)
}

// maxParamSlots is the most slots that a method's parameters, receiver included, may take.
const maxParamSlots = 255

func (k *checker) checkMethod(m *Member) {
	k.checkText(m.Name, methodName, "")
	switch {
	case m.Name == "<clinit>" && !m.Has(AccStatic):
		fail("Method <clinit> is not static" + inFile)
	case m.Name != "<clinit>" && !k.areLegalMethodFlags(m):
		fail("Method %s"+inClass+" has illegal modifiers: 0x%X", m.Name, m.Flags)
	case m.Name == "<init>" && k.Flags.Has(AccInterface):
		fail("Interface cannot have a method named <init>" + inFile)
	}
	k.checkText(m.Descriptor, methodDescriptor, m.Name)
	k.checkInitializerDescriptor(m.Name, m.Descriptor)
	slots, _ := ParamSlots(m.Descriptor)
	if !m.Has(AccStatic) {
		slots++
	}
	if slots > maxParamSlots {
		fail("Too many arguments in method signature" + inFile)
	}
	k.checkMethodAttributes(m, slots)
}

// checkInitializerDescriptor checks what JVMS 2.9 asks of <init> and <clinit>.
func (k *checker) checkInitializerDescriptor(name, descriptor string) {
	if name[0] == '<' && (!strings.HasSuffix(descriptor, "V") || name == "<clinit>" && k.Major >= Java7 && descriptor != "()V") {
		failDescriptor("Method", name, descriptor)
	}
}

func (k *checker) areLegalMethodFlags(m *Member) bool {
	const concrete = AccFinal | AccNative | AccPrivate | AccStatic
	strict := AccStrict &^ k.flagsSince(Java17, AccStrict) // all code is strict since then
	switch {
	case k.Flags.Has(AccInterface) && k.Major >= Java8:
		return m.Has(AccPublic) != m.Has(AccPrivate) && !m.Has(AccNative|AccProtected|AccFinal|AccSynchronized) &&
			!(m.Has(AccAbstract) && m.Has(concrete|strict))
	case k.Flags.Has(AccInterface):
		return m.hasAll(AccPublic|AccAbstract) &&
			!m.Has(AccStatic|AccFinal|AccNative|k.flagsSince(Java5, AccPrivate|AccProtected|AccSynchronized|AccStrict))
	case m.hasTwoVisibilities():
		return false
	case m.Name == "<init>":
		return !m.Has(AccStatic | AccFinal | AccSynchronized | AccNative | AccAbstract | k.flagsSince(Java5, AccBridge))
	}
	return !m.Has(AccAbstract) || !m.Has(concrete|k.flagsSince(Java5, AccSynchronized|strict))
}
