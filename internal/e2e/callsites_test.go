package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/testsupport/classtest"
)

func TestCommonCallSitesNeedNoBootstrapMethod(t *testing.T) {
	t.Parallel()
	classes := compileJava(t, writeFile(t, "Common.java", `
		public record Common(int n) {
			public static void main(String[] args) {
				java.util.function.IntFunction<Common> make = Common::new;
				Runnable show = () -> System.out.println("made " + make.apply(args.length) + "!");
				show.run();
			}
		}`))
	log := runClass(t, classes, "Common", "-Xlog:class+load", "-Xshare:off")
	for _, expected := range []string{`Common\$\$Lambda`, `String\$\$Concat`, `Common\$\$Record`, `made Common\[n=0\]!`} {
		assertMatches(t, log, expected)
	}
	hotSpotLog := mustRun(t, jdkToolPath("java"), "-Xlog:class+load", "-Xshare:off", "-cp", classes, "Common")
	for _, bootstrapClass := range []string{`LambdaMetafactory`, `ObjectMethods`, `LambdaForm\$MH`} {
		assertNoMatch(t, log, bootstrapClass, hotSpotLog)
	}
}

// buildCallSiteClass returns a class whose static method run has one call site, which has no arguments.
func buildCallSiteClass(name, result string, bootstrap func(*classtest.Class) (method classfile.Index, args []classfile.Index)) []byte {
	c := classtest.New(classfile.Java17, name, "java/lang/Object")
	method, args := bootstrap(c)
	handle := c.Entry(classfile.TagMethodHandle, classfile.RefInvokeStatic, method)
	c.Attributes = append(c.Attributes, c.Attribute("BootstrapMethods", uint16(1), handle, uint16(len(args)), args))
	site := c.Entry(classfile.TagInvokeDynamic, uint16(0), c.NameAndType("apply", "()"+result))
	c.Method(classfile.AccPublic|classfile.AccStatic, "run", "()Ljava/lang/Object;",
		c.Code(classfile.Code{MaxStack: 1, Bytes: classtest.Bytes(bc.Invokedynamic, site, uint16(0), bc.Areturn)}))
	return c.Build()
}

// The classes that gvm writes are not verified, so it must never link what the library would not.
func TestInvalidCallSitesFailAsOnHotSpot(t *testing.T) {
	t.Parallel()
	expandDescriptor := strings.NewReplacer("O", "Ljava/lang/Object;", "S", "Ljava/lang/String;", "F", "Ljava/util/function/Function;",
		"T", "Ljava/lang/invoke/MethodType;", "H", "Ljava/lang/invoke/MethodHandle;").Replace
	bootstrap := func(c *classtest.Class, class, name, extra string) classfile.Index {
		return c.Ref("java/lang/invoke/"+class, name, "(Ljava/lang/invoke/MethodHandles$Lookup;"+expandDescriptor("ST"+extra)+")Ljava/lang/invoke/CallSite;")
	}
	files := map[string][]byte{}
	for name, l := range map[string]struct {
		result, dynamic  string
		kind             classfile.RefKind
		method, implType string // of String
	}{
		"Sound":         {"F", "(S)S", classfile.RefInvokeVirtual, "trim", "()S"},
		"WrongReceiver": {"F", "(O)S", classfile.RefInvokeVirtual, "trim", "()S"},
		"WrongArgument": {"F", "(S)S", classfile.RefInvokeStatic, "valueOf", "([C)S"},
		"WrongArity":    {"F", "(S)S", classfile.RefInvokeVirtual, "concat", "(S)S"},
		"WrongResult":   {"F", "(S)V", classfile.RefInvokeVirtual, "length", "()I"},
		"NotStatic":     {"F", "(S)S", classfile.RefInvokeStatic, "concat", "(S)S"},
		"NoInterface":   {"O", "(S)S", classfile.RefInvokeVirtual, "trim", "()S"},
		"NoMethod":      {"F", "(S)S", classfile.RefInvokeVirtual, "absent", "()S"},
		"NoAccess":      {"F", "(S)O", classfile.RefInvokeVirtual, "value", "()[B"},
		"NoClass":       {"F", "(Labsent;)S", classfile.RefInvokeVirtual, "trim", "()S"},
	} {
		files[name] = buildCallSiteClass(name, expandDescriptor(l.result), func(c *classtest.Class) (classfile.Index, []classfile.Index) {
			methodType := func(s string) classfile.Index { return c.Entry(classfile.TagMethodType, c.UTF8(expandDescriptor(s))) }
			impl := c.Entry(classfile.TagMethodHandle, l.kind, c.Ref("java/lang/String", l.method, expandDescriptor(l.implType)))
			return bootstrap(c, "LambdaMetafactory", "metafactory", "THT"), []classfile.Index{methodType("(O)O"), impl, methodType(l.dynamic)}
		})
	}
	for name, recipe := range map[string]string{"OnlyText": "text", "NoArgument": "\x01", "NoConstant": "\x02"} {
		files[name] = buildCallSiteClass(name, expandDescriptor("S"), func(c *classtest.Class) (classfile.Index, []classfile.Index) {
			return bootstrap(c, "StringConcatFactory", "makeConcatWithConstants", "S[O"), []classfile.Index{c.Entry(classfile.TagString, c.UTF8(recipe))}
		})
	}
	classes := compileJava(t, writeFile(t, "Link.java", `
		public class Link {
			public static void main(String[] names) throws Exception {
				for (String name : names) {
					try {
						Object made = Class.forName(name).getMethod("run").invoke(null);
						System.out.println(name + " makes " + (made instanceof String ? made : "a lambda"));
					} catch (java.lang.reflect.InvocationTargetException e) {
						System.out.println(name + " throws " + e.getCause().getClass());
					}
				}
			}
		}`))
	args := []string{"-cp", classes, "Link"}
	for name, file := range files {
		requireNoError(t, os.WriteFile(filepath.Join(classes, name+".class"), file, 0o644))
		args = append(args, name)
	}
	expected := mustRun(t, append([]string{jdkToolPath("java")}, args...)...)
	if strings.Count(expected, " makes ") != 2 {
		t.Errorf("only two sites should link on HotSpot:\n%s", expected)
	}
	if diff := cmp.Diff(expected, mustRun(t, append([]string{gvm}, args...)...)); diff != "" {
		t.Errorf("(-HotSpot +gvm):\n%s", diff)
	}
}
