package natives

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/launcher/options"
	"gvm/internal/testsupport/classtest"
	"gvm/loader/classpath"
)

const allowlistPath = "testdata/unbound.txt"

// A nativeMethod is one that a class of the JDK declares.
type nativeMethod struct {
	module, class string
	member        *classfile.Member
}

// listNativeMethods returns the native methods of all modules of a JDK.
func listNativeMethods(t *testing.T, javaHome string) (methods []nativeMethod) {
	listing, err := exec.Command(filepath.Join(javaHome, "bin", "jimage"), "list", filepath.Join(javaHome, "lib", "modules")).Output()
	if err != nil {
		t.Fatalf("jimage list: %v", err)
	}
	image, err := classpath.OpenImage(javaHome)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = image.Close() })
	var module string
	for line := range strings.Lines(string(listing)) {
		line = strings.TrimSpace(line)
		if name, isHeading := strings.CutPrefix(line, "Module: "); isHeading {
			module = name
		}
		if !strings.HasSuffix(line, ".class") || line == "module-info.class" {
			continue
		}
		data, _ := image.Find(module, line)
		class := classtest.Parse(t, data)
		for i := range class.Methods {
			if member := &class.Methods[i]; member.Flags.Has(classfile.AccNative) {
				methods = append(methods, nativeMethod{module, class.Name, member})
			}
		}
	}
	return methods
}

// readAllowlist returns the modules, classes and methods that are unbound on purpose.
func readAllowlist(t *testing.T) (entries []string) {
	text, err := os.ReadFile(allowlistPath)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		owner, methods, hasMethods := strings.Cut(line, ":")
		switch {
		case strings.HasPrefix(line, "#"):
		case hasMethods:
			for method := range strings.FieldsSeq(methods) {
				entries = append(entries, owner+"."+method)
			}
		default:
			entries = append(entries, strings.Fields(line)...)
		}
	}
	return entries
}

// A JDK update that adds a native method fails this test, before a program calls it.
func TestUnboundNativesAreAllowlisted(t *testing.T) {
	javaHome := classtest.JDK(t)
	table, allowlist := All(Host{Options: &options.Options{}, JavaHome: javaHome}), readAllowlist(t)
	boundCount := 0
	for _, m := range listNativeMethods(t, javaHome) {
		name := m.class + "." + m.member.Name
		isBound := table.Find(&model.Method{Member: model.Member{Member: m.member, Class: &model.Class{Name: m.class, Trusted: true}}}) != nil
		isAllowed := slices.ContainsFunc(allowlist, func(entry string) bool { return entry == name || entry == m.class || entry == m.module })
		switch {
		case isBound && slices.Contains(allowlist, name):
			t.Errorf("%s is bound: remove it from %s", name, allowlistPath)
		case isBound:
			boundCount++
		case !isAllowed:
			t.Errorf("%s %s%s is unbound: bind it, or add it to %s under its reason", m.module, name, m.member.Descriptor, allowlistPath)
		}
	}
	if boundCount < 500 {
		t.Errorf("found %d bound native methods in %s, expected at least 500", boundCount, javaHome)
	}
}
