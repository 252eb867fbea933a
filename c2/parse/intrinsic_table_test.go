package parse

import (
	"slices"
	"strings"
	"testing"

	"gvm/classfile"
	"gvm/internal/testsupport/classtest"
	"gvm/loader/classpath"
)

// versionSpecificMethods exist in some of the supported JDKs only.
var versionSpecificMethods = strings.Fields(`
	Thread.currentCarrierThread Reference.get0 PhantomReference.clear0 Unsafe.storeStoreFence
	StringUTF16.equals StringCoding.countPositives([BII)I StringCoding.hasNegatives([BII)Z ArraysSupport.vectorizedHashCode`)

// A misspelled entry would silently leave its method to the bytecode.
func TestIntrinsicsNameMethodsOfTheJDK(t *testing.T) {
	javaHome := classtest.JDK(t)
	image, err := classpath.OpenImage(javaHome)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = image.Close() })
	for className, rows := range listIntrinsics() {
		data, _ := image.Find("java.base", className+".class")
		class := classtest.Parse(t, data)
		for _, row := range rows {
			for entry := range strings.FieldsSeq(row.methods) {
				isDeclared := slices.ContainsFunc(class.Methods, func(m classfile.Member) bool { return matchesMethod(entry, m.Name, m.Descriptor) })
				if name := className[strings.LastIndexByte(className, '/')+1:] + "." + entry; !isDeclared && !slices.Contains(versionSpecificMethods, name) {
					t.Errorf("%s is not in %s", name, javaHome)
				}
			}
		}
	}
}
