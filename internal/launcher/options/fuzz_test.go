package options_test

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gvm/internal/launcher/options"
	"gvm/internal/vm"
)

// FuzzFlags tests that a command line, with its argument file and environment variable, either is rejected
// with a message or gives options that satisfy the package's invariants. A newline separates arguments.
func FuzzFlags(f *testing.F) {
	for _, section := range options.Describe().Sections {
		for _, entry := range section.Flags {
			for _, word := range entry.Words {
				if entry.IsSeparate {
					word += "\n"
				}
				f.Add(word+entry.Value+"\nMain", "", "")
			}
		}
	}
	f.Add("-Xms1m\n-Xmx2g\n-Xlog:class+load*=info,gc=off:file=x:uptime,tags\n-ea:p...\n-jar\na.jar\nx", "", `-Da="b c" -Xint`)
	f.Add("@file\nx", "\ufeff-cp 'a b':\"c\\\r\n  d\\t\" # why\r\n\r\nMain @file", "")
	f.Add("-XX:CompileCommandFile=file\nMain", "# why\r\nquiet\r\nprint p/A.b*(I)V\r\n\r\noption,*::c,PrintInlining,false", "@file")
	dir := f.TempDir()
	outside := regexp.MustCompile(`(^|[\s@=:'"])/|\.\./`)
	f.Fuzz(func(t *testing.T, line, file, variable string) {
		if outside.MatchString(line + " " + file + " " + variable) {
			t.Skip("it may name a file outside the directory")
		}
		t.Chdir(dir)
		if err := os.WriteFile("file", []byte(file), 0o666); err != nil {
			t.Fatal(err)
		}
		environment := map[string]string{"JDK_JAVA_OPTIONS": variable}
		o, err := options.Parse(strings.Split(line, "\n"), func(name string) string { return environment[name] })
		switch {
		case err != nil && err.Error() == "":
			t.Fatal("the error has no message")
		case err != nil:
			return
		case o.Action == options.Run && o.Main == "" && o.Launch != options.LaunchLesson:
			t.Fatal("there is nothing to run")
		case o.MaxHeapSize != 0 && o.InitialHeapSize > o.MaxHeapSize:
			t.Fatal("the heap starts above its limit")
		case (o.Mode == options.Interpreted) != (o.TieredStopAtLevel == 0):
			t.Fatalf("mode %d stops at level %d", o.Mode, o.TieredStopAtLevel)
		}
		o.Assertions.Enabled(o.Main, false)
		for _, use := range o.Patterns() {
			use.NearlyMatches(o.Main, "main")
			o.CompileCommands.Excludes(o.Main, "main", "()V")
		}
		toFile := func(l options.Log) bool { return l.Output != options.Stdout && l.Output != options.Stderr }
		if !o.LogCompilation && o.DeoptLogFile+o.PerfMap+o.Report == "" && !slices.ContainsFunc(o.Logs, toFile) {
			if _, err := vm.OpenStream(o, "", io.Discard, io.Discard); err != nil {
				t.Fatal(err)
			}
		}
	})
}
