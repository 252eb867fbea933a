package e2e

import (
	"testing"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/testsupport/classtest"
)

func TestUnpairedMonitorsFailAsOnHotSpot(t *testing.T) {
	t.Parallel()
	classes := compileJava(t, writeFile(t, "Caller.java", `
		public class Caller {
			public static void main(String[] args) throws Exception {
				for (String name : "keeps keepsAndThrows releases sometimes".split(" ")) {
					var method = Class.forName("Uneven").getMethod(name, Object.class, int.class);
					int failures = 0, held = 0;
					for (int i = 0; i < 3000; i++) {
						Object lock = new Object();
						try {
							synchronized (lock) { method.invoke(null, lock, i % 100); }
						} catch (java.lang.reflect.InvocationTargetException e) {
							if (e.getCause() instanceof IllegalMonitorStateException) failures++;
						}
						if (Thread.holdsLock(lock)) held++;
					}
					System.out.println(name + ": " + failures + " failures, " + held + " still held");
				}
			}
		}`))
	c := classtest.New(classfile.Java5, "Uneven", "java/lang/Object")
	for name, code := range map[string][]byte{
		"keeps":          classtest.Bytes(bc.Aload0, bc.Monitorenter, bc.Return),
		"keepsAndThrows": classtest.Bytes(bc.Aload0, bc.Monitorenter, bc.AconstNull, bc.Athrow),
		"releases":       classtest.Bytes(bc.Aload0, bc.Monitorexit, bc.Return),
		"sometimes":      classtest.Bytes(bc.Aload0, bc.Monitorenter, bc.Iload1, classtest.Jump(bc.Ifeq, 5), bc.Aload0, bc.Monitorexit, bc.Return),
	} {
		c.Method(classfile.AccPublic|classfile.AccStatic, name, "(Ljava/lang/Object;I)V", c.Code(classfile.Code{MaxStack: 1, MaxLocals: 2, Bytes: code}))
	}
	writeTree(t, classes, "Uneven.class", string(c.Build()))
	expected := mustRun(t, jdkToolPath("java"), "-cp", classes, "Caller")
	assertMatches(t, expected, "sometimes: 30 failures, 0 still held")
	if actual := runClass(t, classes, "Caller", "-Xbatch", "-XX:CompileThresholdScaling=0.05", "-XX:+VerifyIR"); actual != expected {
		t.Errorf("got:\n%s\nexpected:\n%s", actual, expected)
	}
}
