package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// generateDependents returns a program with n methods that inline Foo.f. It prints how many
// nanoseconds an unrelated class takes to load, and then how many Bar does.
func generateDependents(n int) string {
	const perClass = 1000
	var source, warm strings.Builder
	for class := range n / perClass {
		fmt.Fprintf(&source, "class Calls%d {\n", class)
		for m := range perClass {
			fmt.Fprintf(&source, "static int m%d(Foo foo) { return foo.f(); }\n", m)
		}
		source.WriteString("static void all(Foo foo) {\n")
		for m := range perClass {
			fmt.Fprintf(&source, "m%d(foo);\n", m)
		}
		source.WriteString("}}\n")
		fmt.Fprintf(&warm, "Calls%d.all(foo);\n", class)
	}
	return source.String() + `
class Foo { int f() { return 1; } }
class Bar extends Foo { int f() { return 2; } }
class Unrelated {}
class Main extends ClassLoader {
    static byte[] read(String name) throws Exception { return Main.class.getResourceAsStream(name + ".class").readAllBytes(); }

    static long timeToDefine(byte[] file) {
        Main loader = new Main();
        long start = System.nanoTime();
        loader.defineClass(null, file, 0, file.length);
        return System.nanoTime() - start;
    }

    public static void main(String[] args) throws Exception {
        Foo foo = new Foo();
        for (int i = 0; i < 20; i++) {` + warm.String() + `}
        byte[] unrelated = read("Unrelated"), bar = read("Bar");
        long[] times = new long[1001];
        for (int i = 0; i < times.length; i++) times[i] = timeToDefine(unrelated);
        java.util.Arrays.sort(times);
        var lookup = java.lang.invoke.MethodHandles.lookup();
        lookup.defineClass(unrelated);
        long start = System.nanoTime();
        lookup.defineClass(bar);
        long invalidation = System.nanoTime() - start;
        System.out.println(times[times.length / 2] + " " + invalidation);
    }
}`
}

// BenchmarkClassLoading shows that the cost of a class load depends only on the nmethods that it invalidates.
func BenchmarkClassLoading(b *testing.B) {
	for _, n := range []int{1000, 3000, 10_000} {
		b.Run(fmt.Sprint(n, " nmethods"), func(b *testing.B) {
			classes := compileJava(b, writeFile(b, "Main.java", generateDependents(n)))
			flags := []string{"-Xbatch", "-XX:-TieredCompilation", "-XX:CompileThresholdScaling=0.001", "-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,Calls*::all"}
			if actual := strings.Count(runClass(b, classes, "Main", append(flags, "-XX:+TraceDependencies")...), "Failed dependency of type unique_concrete_method\n  context = Foo"); actual != n {
				b.Fatalf("Bar has invalidated %d nmethods, expected %d", actual, n)
			}
			bestUnrelated, bestInvalidation := 1e18, 1e18
			for b.Loop() {
				var unrelated, invalidation float64
				if _, err := fmt.Sscan(runClass(b, classes, "Main", flags...), &unrelated, &invalidation); err != nil {
					b.Fatal(err)
				}
				bestUnrelated, bestInvalidation = min(bestUnrelated, unrelated), min(bestInvalidation, invalidation)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(bestUnrelated, "ns/unrelated-class")
			b.ReportMetric(bestInvalidation/float64(n), "ns/dependent")
		})
	}
}
