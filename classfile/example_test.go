package classfile_test

import (
	"fmt"
	"log"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/loader/classpath"
)

// This disassembles a method of the installed JDK.
func Example() {
	home, err := classpath.FindJDK()
	if err != nil {
		log.Fatal(err)
	}
	image, err := classpath.OpenImage(home)
	if err != nil {
		log.Fatal(err)
	}
	defer image.Close()
	data, _ := image.Find("java.base", "java/lang/Integer.class")

	class, err := classfile.Parse(data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(classfile.ExternalName(class.Name), "extends", classfile.ExternalName(class.Super))
	for _, m := range class.Methods {
		if m.Name != "sum" {
			continue
		}
		fmt.Println(m.Name, m.Descriptor)
		for in := range bytecode.All(m.Code().Bytes) {
			if in.Op.IsLoad() {
				fmt.Println(in.BCI, in.Op, in.Local)
			} else {
				fmt.Println(in.BCI, in.Op)
			}
		}
	}
	// Output:
	// java.lang.Integer extends java.lang.Number
	// sum (II)I
	// 0 iload 0
	// 1 iload 1
	// 2 iadd
	// 3 ireturn
}

// A class that may come from anywhere needs Check before its accessors are safe.
func ExampleClass_Check() {
	const file = "\xca\xfe\xba\xbe\x00\x00\x00\x3d" + // version 61.0
		"\x00\x03\x01\x00\x03Foo\x07\x00\x01" + // #1 is the text Foo, and #2 that class
		"\x00\x01\x00\x02\x00\x00" + // public class #2, with no superclass
		"\x00\x00\x00\x00\x00\x00\x00\x00" // no interfaces, fields, methods or attributes

	class, err := classfile.Parse([]byte(file))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(class.Name, "is for Java", classfile.Release(class.Major))
	fmt.Println(class.Check())
	// Output:
	// Foo is for Java 17
	// Invalid superclass index 0 in class file Foo
}

func ExampleSplitMethod() {
	params, result := classfile.SplitMethod("(I[Ljava/lang/String;)J")
	fmt.Println(classfile.TypeName(params[0]), classfile.TypeName(params[1]), classfile.TypeName(result))
	// Output: int java.lang.String[] long
}
