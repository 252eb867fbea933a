package e2e

import (
	"strings"
	"testing"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/testsupport/classtest"
)

// observerSource has a hot method that reads the final field of a constant object. Each call
// of observe prints what that method returns then. The first makes the object a constant.
const observerSource = `
	import java.util.function.IntSupplier;
	public class Observer {
		static IntSupplier published;
		static class Holder { static final IntSupplier CONSTANT = published; }
		static int read() { return Holder.CONSTANT.getAsInt(); }

		public static void observe(IntSupplier service) {
			if (published == null) published = service;
			int value = 0;
			for (int i = 0; i < 2000; i++) value = read();
			System.out.print(value + " ");
		}

		public static void main(String[] args) throws Exception {
			byte[] file = ClassLoader.getSystemResourceAsStream("Service.class").readAllBytes();
			var lookup = java.lang.invoke.MethodHandles.lookup();
			Class<?> service = args[0].equals("hidden") ? lookup.defineHiddenClass(file, true).lookupClass() : lookup.defineClass(file);
			observe((IntSupplier) service.getConstructor().newInstance());
		}
	}`

// TestFinalFieldsThatChange covers the stores to a final instance field that the JVM allows and javac does not write.
func TestFinalFieldsThatChange(t *testing.T) {
	t.Parallel()
	observer := compileJava(t, writeFile(t, "Observer.java", observerSource))
	newService := func(major uint16) (c *classtest.Class, callSuper, observe []byte, store func(value int) []byte) {
		c = classtest.New(major, "Service", "java/lang/Object")
		c.Interfaces = append(c.Interfaces, c.ClassRef("java/util/function/IntSupplier"))
		c.Field(classfile.AccPrivate|classfile.AccFinal, "value", "I")
		field := c.Ref("Service", "value", "I")
		c.Method(classfile.AccPublic, "getAsInt", "()I", c.Code(classfile.Code{MaxStack: 1, MaxLocals: 1, Bytes: classtest.Bytes(bc.Aload0, bc.Getfield, field, bc.Ireturn)}))
		return c, classtest.Bytes(bc.Aload0, bc.Invokespecial, c.Ref("java/lang/Object", "<init>", "()V")),
			classtest.Bytes(bc.Aload0, bc.Invokestatic, c.Ref("Observer", "observe", "(Ljava/util/function/IntSupplier;)V")),
			func(value int) []byte { return classtest.Bytes(bc.Bipush, value, bc.Putfield, field) }
	}
	addMethod := func(c *classtest.Class, name, descriptor string, code ...any) {
		c.Method(classfile.AccPublic, name, descriptor, c.Code(classfile.Code{MaxStack: 3, MaxLocals: 2, Bytes: classtest.Bytes(append(code, bc.Return)...)}))
	}
	const java8, java17 = 52, 61
	for _, c := range []struct {
		name, expected string
		build          func() *classtest.Class
	}{
		{"published before its only store", "0 10", func() *classtest.Class {
			c, callSuper, observe, store := newService(java17)
			addMethod(c, "<init>", "()V", callSuper, observe, bc.Aload0, store(10))
			return c
		}},
		{"stored twice", "10 20", func() *classtest.Class {
			c, callSuper, observe, store := newService(java17)
			addMethod(c, "<init>", "()V", callSuper, bc.Aload0, store(10), observe, bc.Aload0, store(20))
			return c
		}},
		{"stored after another constructor", "10 20", func() *classtest.Class {
			c, callSuper, observe, store := newService(java17)
			addMethod(c, "<init>", "(I)V", callSuper, bc.Aload0, store(10))
			addMethod(c, "<init>", "()V", bc.Aload0, bc.Iconst0, bc.Invokespecial, c.Ref("Service", "<init>", "(I)V"), observe, bc.Aload0, store(20))
			return c
		}},
		{"stored by the constructor of another object", "10 20", func() *classtest.Class {
			c, callSuper, observe, store := newService(java17)
			addMethod(c, "<init>", "(Ljava/lang/Object;)V", callSuper, bc.Aload1, bc.Checkcast, c.This, store(20))
			addMethod(c, "<init>", "()V", callSuper, bc.Aload0, store(10), observe, bc.New, c.This, bc.Aload0, bc.Invokespecial, c.Ref("Service", "<init>", "(Ljava/lang/Object;)V"))
			return c
		}},
		{"stored by a method of an old class", "10 20", func() *classtest.Class {
			c, callSuper, observe, store := newService(java8)
			addMethod(c, "update", "()V", bc.Aload0, store(20))
			addMethod(c, "<init>", "()V", callSuper, bc.Aload0, store(10), observe, bc.Aload0, bc.Invokevirtual, c.Ref("Service", "update", "()V"))
			return c
		}},
	} {
		for _, definition := range []string{"ordinary", "hidden"} {
			t.Run(c.name+"/"+definition, func(t *testing.T) {
				t.Parallel()
				classPath := observer + ":" + writeTree(t, t.TempDir(), "Service.class", string(c.build().Build()))
				actual := mustRun(t, gvm, "-Xbatch", "-XX:CompileThresholdScaling=0.05", "-cp", classPath, "Observer", definition)
				if strings.TrimSpace(actual) != c.expected {
					t.Errorf("got %q, expected %q", actual, c.expected)
				}
			})
		}
	}
}

// The classes on the appended boot class path are not verified, and need not keep to Java's rules either.
func TestStaticFinalThatChangesOnBootClassPath(t *testing.T) {
	t.Parallel()
	const java8 = 52
	c := classtest.New(java8, "Setting", "java/lang/Object")
	c.Field(classfile.AccStatic|classfile.AccFinal, "LEVEL", "I")
	field, flags := c.Ref("Setting", "LEVEL", "I"), classfile.AccPublic|classfile.AccStatic
	c.Method(flags, "get", "()I", c.Code(classfile.Code{MaxStack: 1, Bytes: classtest.Bytes(bc.Getstatic, field, bc.Ireturn)}))
	c.Method(flags, "set", "(I)V", c.Code(classfile.Code{MaxStack: 1, MaxLocals: 1, Bytes: classtest.Bytes(bc.Iload0, bc.Putstatic, field, bc.Return)}))
	bootPath := writeTree(t, t.TempDir(), "Setting.class", string(c.Build()))
	classes := compileJava(t, writeFile(t, "Setting.java", "public class Setting { public static int get() { return 0; } public static void set(int level) {} }"),
		writeFile(t, "Main.java", formatMainClass("Main", `for (int level = 1; level <= 3; level++) {
			Setting.set(level);
			int sum = 0;
			for (int i = 0; i < 1000; i++) sum += Setting.get();
			System.out.print(sum + " ");
		}`)))
	actual := mustRun(t, gvm, "-Xbatch", "-XX:CompileThresholdScaling=0.01", "-Xbootclasspath/a:"+bootPath, "-cp", classes, "Main")
	if actual != "1000 2000 3000 " {
		t.Errorf("got %q, expected each stored level", actual)
	}
}
