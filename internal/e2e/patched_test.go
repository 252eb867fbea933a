package e2e

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/testsupport/classtest"
)

// These tests run gvm on classes of java.base that they derive from the JDK's own.

// addNativeGet0 returns java.lang.ref.Reference as newer JDK updates have it: get calls
// the native method get0. If original has get0 already, it is returned as it is.
func addNativeGet0(t *testing.T, original []byte) []byte {
	const descriptor, poolCountOffset = "()Ljava/lang/Object;", 8
	class := classtest.Parse(t, original)
	findMethod := func(name string) int {
		return slices.IndexFunc(class.Methods, func(m classfile.Member) bool { return m.Name == name })
	}
	if findMethod("get0") >= 0 {
		return original
	}
	// The pool ends before the class's flags and name. The method count precedes the first method's flags.
	poolEnd := bytes.Index(original, classtest.Bytes(class.Flags, class.This))
	readU2 := func(offset int) int { return int(binary.BigEndian.Uint16(original[offset:])) }
	offset := poolEnd + 8 + 2*len(class.Interfaces) + 2
	for range class.Fields {
		attributeCount := readU2(offset + 6)
		offset += 8
		for range attributeCount {
			offset += 6 + int(binary.BigEndian.Uint32(original[offset+2:]))
		}
	}
	name := classfile.Index(class.Pool.Len())
	methodType, nameAndType, methodref := name+1, name+2, name+3
	methods := bytes.Replace(original[offset+2:], class.Methods[findMethod("get")].Code().Bytes,
		classtest.Bytes(bytecode.Aload0, bytecode.Invokespecial, methodref, bytecode.Areturn), 1)
	return classtest.Bytes(
		original[:poolCountOffset], methodref+1, original[poolCountOffset+2:poolEnd],
		classfile.TagUtf8, uint16(len("get0")), "get0",
		classfile.TagUtf8, uint16(len(descriptor)), descriptor,
		classfile.TagNameAndType, name, methodType,
		classfile.TagMethodref, class.This, nameAndType,
		original[poolEnd:offset], uint16(len(class.Methods)+1),
		classfile.AccPrivate|classfile.AccNative, name, methodType, uint16(0), methods)
}

func TestNativeReferenceGet0(t *testing.T) {
	t.Parallel()
	reference := addNativeGet0(t, classtest.BaseClasses(t)("java/lang/ref/Reference"))
	patch := "--patch-module=java.base=" + writeTree(t, t.TempDir(), "java/lang/ref/Reference.class", string(reference))
	classes := compileJava(t, "testdata/patched/Referents.java")
	const expected = "native: true\nhits: 2000000\ncleared: true\n"
	for _, flags := range []string{"-Xint", "-XX:TieredStopAtLevel=3", "-Xbatch -XX:+VerifyIR"} {
		if output := runClass(t, classes, "Referents", append(strings.Fields(flags), patch)...); output != expected {
			t.Errorf("with %s, the output is %q, expected %q", flags, output, expected)
		}
	}
	inlining := runClass(t, classes, "Referents", patch, "-Xbatch", "-XX:+PrintInlining")
	assertMatches(t, inlining, `Reference::get0 .*intrinsic`)
}

// A thread that sees the Module of java.base must find the classes of all its packages.
func TestClassLoadingDuringDefinitionOfJavaBase(t *testing.T) {
	t.Parallel()
	system := bytes.ReplaceAll(classtest.BaseClasses(t)("java/lang/System"), []byte("/ModuleBootstrap"), []byte("/RacingBootstrap"))
	patch := writeTree(t, t.TempDir(), "java/lang/System.class", string(system))
	source := writeTree(t, t.TempDir(), "jdk/internal/module/RacingBootstrap.java", readFile(t, "testdata/patched/RacingBootstrap.java"))
	mustRun(t, jdkToolPath("javac"), "-J-XX:TieredStopAtLevel=1", "--patch-module=java.base="+source, "-d", patch, source+"/jdk/internal/module/RacingBootstrap.java")
	for range 20 {
		output := mustRun(t, gvm, "-Xshare:off", "-Xint", "--patch-module=java.base="+patch, "-m", "java.base/jdk.internal.module.RacingBootstrap")
		if output != "loaded\n" {
			t.Fatalf("the racing thread reports %q, expected \"loaded\"", output)
		}
	}
}
