package npe_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/runtime/npe"
	"gvm/internal/testsupport/classtest"
)

func runTool(t *testing.T, tool string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), filepath.Join(classtest.JDK(t), "bin", tool), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, out)
	}
	return string(out)
}

// HotSpot does not say at which bci it failed, so its message must be among
// those for the instructions of the one-line method.
func TestMessagesMatchHotSpot(t *testing.T) {
	for _, debugInfo := range []string{"-g", "-g:none"} {
		t.Run(debugInfo, func(t *testing.T) {
			dir := t.TempDir()
			runTool(t, "javac", debugInfo, "-d", dir, "testdata/Nulls.java")
			hotspot := map[string]string{}
			for line := range strings.Lines(runTool(t, "java", "-cp", dir, "Nulls")) {
				name, message, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
				hotspot[name] = message
			}
			data, err := os.ReadFile(filepath.Join(dir, "Nulls.class"))
			if err != nil {
				t.Fatal(err)
			}
			class := classtest.Parse(t, data)
			for _, m := range class.Methods {
				if !strings.HasPrefix(m.Name, "case") {
					continue
				}
				expected, threw := hotspot[m.Name]
				if got := listMessages(class.Pool, &m); !threw || !slices.Contains(got, expected) {
					t.Errorf("%s: HotSpot says %q, which is none of %q", m.Name, expected, got)
				}
			}
		})
	}
}

func listMessages(pool *classfile.Pool, m *classfile.Member) (all []string) {
	code := m.Code()
	for bci := classfile.BCI(0); int(bci) < len(code.Bytes); bci = bytecode.Decode(code.Bytes, bci).Next {
		all = append(all, npe.Message(pool, code, bci, m.Descriptor, m.Has(classfile.AccStatic)))
	}
	return slices.Compact(all)
}
