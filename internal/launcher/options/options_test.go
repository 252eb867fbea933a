package options

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

// mustParse reads a command line whose arguments contain no spaces.
func mustParse(t *testing.T, line string, env environment) *Options {
	t.Helper()
	o, err := Parse(strings.Fields(line), env.get)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return o
}

func assertEqual[T any](t *testing.T, what string, actual, expected T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("%s (-expected +actual):\n%s", what, diff)
	}
}

// enterFixtureDirectory runs the rest of the test in a new directory that holds files.
func enterFixtureDirectory(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLaunchModes(t *testing.T) {
	enterFixtureDirectory(t, map[string]string{
		"lib/a.jar": "", "lib/b.JAR": "", "lib/c.zip": "", "Hello.java": "",
		"args": "\ufeff-cp x\r\nMain @kept", "path": "x:y",
	})
	type launch struct {
		Mode               LaunchMode
		Command, ClassPath string
	}
	for line, expected := range map[string]launch{
		"Main -Xint @args":            {LaunchClass, "Main -Xint @args", "env"},
		"-cp a -classpath b Main":     {LaunchClass, "Main", "b"},
		"--class-path=lib/*:no/*: M":  {LaunchClass, "M", "lib/a.jar:lib/b.JAR:no/*:"},
		"-cp a -jar -Xint app.jar -x": {LaunchJar, "app.jar -x", "app.jar"},
		"-m app/p.Main -cp z":         {LaunchModule, "app/p.Main -cp z", "env"},
		"--module=app":                {LaunchModule, "app", "env"},
		"Hello.java":                  {LaunchSource, "Hello.java", "env"},
		"@args more":                  {LaunchClass, "Main @kept more", "x"},
		"-cp @path @@Main":            {LaunchClass, "@Main", "x:y"},
		"--disable-@files @args":      {LaunchClass, "@args", "env"},
	} {
		o := mustParse(t, line, environment{"CLASSPATH": "env"})
		assertEqual(t, line, launch{o.Launch, o.Properties["sun.java.command"], o.Properties["java.class.path"]}, expected)
	}
	o := mustParse(t, "-version -nonsense", nil)
	if o.Action != PrintVersion || o.InfoOutput != Stderr {
		t.Errorf("-version gives action %d on %s", o.Action, o.InfoOutput)
	}
}

func TestProperties(t *testing.T) {
	o := mustParse(t, "-Da=1 -Da=b=c -Dempty -p mods --add-opens m/p=n --add-opens=m/q=n --add-modules x,y "+
		"-javaagent:a.jar=k=v -XX:MaxDirectMemorySize=1k -Xbootclasspath/a:i:j -m app/Main", nil)
	assertEqual(t, "properties", o.Properties, map[string]string{
		"a": "b=c", "empty": "", "java.class.path": "", "sun.java.command": "app/Main", "sun.java.launcher": "SUN_STANDARD",
		"jdk.module.main": "app", "jdk.module.path": "mods", "jdk.module.addopens.0": "m/p=n", "jdk.module.addopens.1": "m/q=n",
		"jdk.module.addmods.0": "x,y", "jdk.module.addmods.1": "java.instrument",
		"sun.nio.MaxDirectMemorySize": "1024", "jdk.boot.class.path.append": "i:j",
	})
	assertEqual(t, "agents", o.Agents, []Agent{{"a.jar", "k=v"}})
}

func TestEnvironmentVariables(t *testing.T) {
	env := environment{"JAVA_TOOL_OPTIONS": `-Xmx1g -Xss1m -Da="b c"`, "JDK_JAVA_OPTIONS": "-Xss2m -Xms8m -p m", "_JAVA_OPTIONS": "-Xmn1m"}
	o := mustParse(t, "-Xms16M -Xmn2m -cp . -XX:+UseG1GC Main x", env)
	assertEqual(t, "sizes", []uint64{o.MaxHeapSize, o.StackSize, o.InitialHeapSize, o.YoungSize}, []uint64{1 << 30, 2 << 20, 16 << 20, 1 << 20})
	assertEqual(t, "arguments", o.Args, []string{"x"})
	assertEqual(t, "VM arguments", strings.Join(o.VMArgs, "|"), "-Xmx1g|-Xss1m|-Da=b c|-Xss2m|-Xms8m|--module-path=m|-Xms16M|-Xmn2m|-XX:+UseG1GC|-Xmn1m")
	assertEqual(t, "notices", o.Notices, `Picked up JAVA_TOOL_OPTIONS: -Xmx1g -Xss1m -Da="b c"
NOTE: Picked up JDK_JAVA_OPTIONS: -Xss2m -Xms8m -p m
Picked up _JAVA_OPTIONS: -Xmn1m
`)
	for _, value := range []string{"Other", "-jar", "--help", "-Da='b"} {
		if _, err := Parse([]string{"Main"}, environment{"JDK_JAVA_OPTIONS": value}.get); err == nil {
			t.Errorf("JDK_JAVA_OPTIONS=%s was accepted", value)
		}
	}
}

func TestSplitArgFile(t *testing.T) {
	for text, expected := range map[string][]string{
		"a \t b\r\n# c d\r\ne":  {"a", "b", "e"},
		`"a b"c'd "e' ""`:       {`a bcd "e`, ""},
		`c:\x "c:\\x\t\q#"`:     {`c:\x`, "c:\\x\tq#"},
		"\"a:\\\r\n    b\" c":   {"a:b", "c"},
		"\"open\nnext 'at end ": {"open", "next", "at end "},
	} {
		assertEqual(t, text, splitArgFile(text), expected)
	}
}

func TestAssertions(t *testing.T) {
	a := mustParse(t, "-ea -da:p... -ea:p.q... -da:p.q.Off -ea:p.q.On -da:... -ea:java.util... -ea:p.q.Off -da:p.q.Off Main", nil).Assertions
	for class, expected := range map[string]bool{"x/A": true, "p/A": false, "p/q/r/A": true, "p/q/Off": false, "pp/A": true, "Top": false} {
		assertEqual(t, class, a.Enabled(class, false), expected)
	}
	assertEqual(t, "boot classes", []bool{a.Enabled("java.lang.String", true), a.Enabled("java.util.List", true)}, []bool{false, true})
}

func TestImplications(t *testing.T) {
	for flags, expected := range map[string]bool{
		"": true, "-XX:+PrintCompilation": true, "-XX:CompileCommand=print,*.*,false": true,
		"-Xbatch": false, "-Xcomp": false, "-XX:+TraceDependencies": false, "-XX:+PrintAssembly": false,
		"-Xlog:dependencies": false, "-XX:CompileCommand=print,A.b": false,
		"-XX:+BackgroundCompilation -XX:+TraceDependencies": true, "-XX:+BackgroundCompilation -Xbatch": false,
	} {
		assertEqual(t, "background compilation with "+flags, mustParse(t, flags+" Main", nil).BackgroundCompilation, expected)
	}
	for _, flags := range []string{"-Xint", "-XX:TieredStopAtLevel=0", "-XX:CompileThresholdScaling=0"} {
		if o := mustParse(t, flags+" Main", nil); o.Mode != Interpreted || o.TieredStopAtLevel != 0 {
			t.Errorf("%s gives mode %d, level %d", flags, o.Mode, o.TieredStopAtLevel)
		}
	}
	assertEqual(t, "UseCHA", mustParse(t, "-XX:+Nonsense -XX:+IgnoreUnrecognizedVMOptions -XX:-UseCHA Main", nil).UseCHA, false)
}

func TestInvalidCommandLines(t *testing.T) {
	enterFixtureDirectory(t, map[string]string{"utf16": "\xff\xfeM\x00", "huge": strings.Repeat(" ", maxTextSize+1)})
	for line, expected := range map[string]string{
		"@utf16":                            "save it as UTF-8",
		"-XX:CompileCommandFile=huge M":     "larger than 16 MB",
		"":                                  "no main class",
		"-jar":                              "a jar file",
		"-cp":                               "-cp must be followed by <path>",
		"@missing":                          "open missing",
		"-XX:+TraceDependences M":           "did you mean -XX:+TraceDependencies?",
		"-XX:PrintCompilation M":            "did you mean -XX:+PrintCompilation?",
		"-XX:-UseG2GC M":                    "did you mean -XX:-UseG1GC?",
		"-XX:TieredStopAtLvl=1 M":           "did you mean -XX:TieredStopAtLevel=<level>?",
		"--classpath x M":                   "did you mean --class-path <path>?",
		"-Xmx12q M":                         "expected a size",
		"-Xmx M":                            "expected a size",
		"-Xmx1k M":                          "too small",
		"-Xmx99999999999t M":                "too large",
		"-Xms1g -Xmx8m M":                   "larger than the maximum",
		"-XX:TieredStopAtLevel=5 M":         "from 0 to 4",
		"-XX:CompileThresholdScaling=NaN M": "expected a non-negative number",
		"-Xlog:class+laod M":                "did you mean load?",
		"-Xlog:gc=loud M":                   "unknown log level",
		"-Xlog:gc::uptme M":                 "did you mean uptime?",
		"-XX:TraceFilter=Foo M":             "no method name",
		"-XX:CompileCommand= M":             "a command is missing",
		"-XX:CompileCommand=print M":        "pattern is missing",
		"-XX:CompileCommand=prnt,A.b M":     "did you mean print?",
		"-XX:CompileCommand=print,java.util.R.n M":   "several dots",
		"-XX:CompileCommand=print,java/util/R::n M":  "mixes / and ::",
		"-XX:CompileCommand=print,Call*Test.call M":  "only start or end",
		"-XX:CompileCommand=print,CallTest.call(* M": "may not contain *",
		"-XX:CompileCommand=print,CallTest M":        "no method name",
		"-XX:CompileCommand=print,A.b,maybe M":       "unexpected maybe",
	} {
		if _, err := Parse(strings.Fields(line), environment{}.get); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error %v, expected one that says %q", line, err, expected)
		}
	}
}

func TestDocsAndHelpNameEveryFlag(t *testing.T) {
	docs, err := readText("../../../docs/flags.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range (&parser{Options: newDefaultOptions()}).buildFlagTable() {
		for _, name := range f.names() {
			inDocs, inHelp := name, name
			if f.syntax == toggle {
				inDocs, inHelp = f.formatUsage(name, "±"), f.formatUsage(name, "[+-]")
			}
			if !strings.Contains(docs, "`"+inDocs) || !strings.Contains(Help(), " "+inHelp) {
				t.Errorf("docs/flags.md or --help does not name %s", name)
			}
		}
	}
	_, table, _ := strings.Cut(docs, "## Accepted and ignored")
	var listed []string
	for _, quoted := range regexp.MustCompile("`(-.*?)`").FindAllStringSubmatch(table, -1) {
		listed = append(listed, quoted[1])
	}
	assertEqual(t, "the ignored flags in docs/flags.md", slices.Sorted(slices.Values(listed)), slices.Sorted(ignoredFlags))
	for name := range ignoredFlags {
		mustParse(t, strings.Replace(name, "±", "-", 1)+" Main", nil)
	}
}
