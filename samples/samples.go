// Package samples holds the lessons of gvm --demo. A lesson is a directory of plain Java, which runs on any
// JVM and announces each of its steps, and the flags that show what the VM does between them.
package samples

import (
	"embed"
	"io/fs"
)

//go:embed */*.java */*.mf
var files embed.FS

// A Lesson is a sample program with the flags and the text that explain it.
type Lesson struct {
	Name         string
	Title        string
	Main         string // the source file to run
	Agent        string // the manifest of an agent that it needs, if any
	Flags        []string
	Introduction string // printed before the program starts
	Conclusion   string // printed after it ends
}

// Files returns the lesson's sources.
func (l Lesson) Files() fs.FS {
	directory, _ := fs.Sub(files, l.Name) // fails only for a malformed name
	return directory
}

// Lessons returns all lessons, in the recommended order.
func Lessons() []Lesson {
	const (
		compilation  = "-XX:+PrintCompilation"
		inlining     = "-XX:+PrintInlining"
		dependencies = "-XX:+TraceDependencies"
		deoptLog     = "-XX:+PrintDeoptLog"
		filter       = "-XX:TraceFilter="
		quiet        = "-XX:CompileCommand=quiet"
		dontInline   = "-XX:CompileCommand=dontinline,"
	)
	return []Lesson{{
		Name: "foobar", Title: "a virtual call is inlined without a check, until a subclass loads", Main: "CallTest.java",
		Flags: []string{compilation, inlining, dependencies, deoptLog, filter + "CallTest::call"},
		Introduction: "CallTest.call(Foo f) returns f.function(), which any subclass of Foo may override.\n" +
			"A line with level 3 is a compilation by c1, which profiles; level 4 is c2, which speculates.",
		Conclusion: "A speculation on the class hierarchy costs no instruction: it is checked when a class loads.\n" +
			"A speculation on the profile costs a guard, which is checked each time the code runs.",
	}, {
		Name: "interface", Title: "an interface with one implementor, and then two", Main: "Shapes.java",
		Flags:        []string{compilation, inlining, dependencies, filter + "Shapes::measure"},
		Introduction: "Shapes.measure(Shape shape) returns shape.area(). Shape is an interface.",
		Conclusion: "An interface with one implementor needs no dispatch. Only the classes that are\n" +
			"loaded count, not those that exist in the source.",
	}, {
		Name: "eviction", Title: "a running loop is deoptimized", Main: "Eviction.java",
		Flags:        []string{compilation, deoptLog, filter + "Eviction::run", quiet, dontInline + "Eviction::report"},
		Introduction: "Eviction.run adds up counter.step() 200,000 times. Halfway, the counter is swapped for a subclass.",
		Conclusion: "Blocking new calls is not enough: a frame that is already running must not continue either.\n" +
			"The VM changes its return address. If the old code had continued, the sum would be 200000.",
	}, {
		Name: "inlining", Title: "one machine frame is rebuilt as three", Main: "Invoice.java",
		Flags:        []string{compilation, inlining, deoptLog, filter + "Invoice::total"},
		Introduction: "Invoice.total calls subtotal, which calls discount. Only orders over 1000 get one.",
		Conclusion: "Inlined methods have no frames. At each guard, c2 records where their locals would be\n" +
			"found, and that is enough to build the frames that the interpreter would have had.",
	}, {
		Name: "escape", Title: "an object that was never allocated is rematerialized", Main: "Escape.java",
		Flags:        []string{compilation, inlining, deoptLog, filter + "Escape::distance"},
		Introduction: "Escape.distance makes a Point on each call, and keeps it only if its x is negative.",
		Conclusion: "Scalar replacement is a speculation too. The frame state describes the object field by field,\n" +
			"so the program cannot tell that it did not exist all along.",
	}, {
		Name: "megamorphic", Title: "a call site goes from one receiver class to twelve", Main: "Zoo.java",
		Flags:        []string{compilation, inlining, "-XX:+TraceInlineCaches", filter + "Zoo::legsOf", quiet, dontInline + "Zoo::legsOf"},
		Introduction: "Zoo.legsOf(Animal animal) returns animal.legs(). The call site records the classes of its receivers.",
		Conclusion: "A few classes are worth a test each, because a known class can be inlined.\n" +
			"With many, the tests cost more than the table lookup that they would save.",
	}, {
		Name: "cycle", Title: "compile, trap, recompile, and why it ends", Main: "Tokens.java",
		Flags:        []string{compilation, deoptLog, filter + "Tokens::weight", quiet, dontInline + "Tokens::weight"},
		Introduction: "Tokens.weight has three branches. c2 puts a trap in place of each that has never been taken.",
		Conclusion: "Each trap is written into the profile, and c2 never repeats a speculation that has failed.\n" +
			"A method has a finite number of speculations, so the cycle ends.",
	}, {
		Name: "redefine", Title: "a method is replaced after it has been inlined", Main: "HotSwap.java", Agent: "agent.mf",
		Flags:        []string{compilation, inlining, dependencies, filter + "HotSwap::greet"},
		Introduction: "HotSwap.greet returns Greeter.word(), a static method. An agent changes it, as a debugger might.",
		Conclusion: "Even a static call is an assumption. The records that let a new class discard code\n" +
			"let a new method do the same.",
	}}
}
