// Package architecture tests the shape of the module.
package architecture

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// listImports returns, for each package of the module, the packages in a field of go list, without "gvm/".
func listImports(t *testing.T, field string) map[string][]string {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "gvm/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	graph := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], "gvm/")
		for _, path := range paths[1:] {
			if relative, ok := strings.CutPrefix(path, "gvm/"); ok || path == "runtime/cgo" {
				graph[from] = append(graph[from], relative)
			}
		}
	}
	return graph
}

// isWithin reports whether a package is in one of the trees.
func isWithin(pkg string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return pkg == tree || strings.HasPrefix(pkg, tree+"/") })
}

func TestTopLevelPackagesDependOnlyOnLowerLayers(t *testing.T) {
	model := []string{"classfile", "internal/classes/model", "internal/startup/archive", "internal/classes/flow", "internal/memory/heap", "internal/memory/layout", "internal/memory/mem"}
	allowed := map[string][]string{
		"classfile":    nil,
		"trace":        {"classfile", "internal/arch"},
		"samples":      nil,
		"loader":       append(model, "internal/classes/verify"),
		"cha":          nil,
		"dependencies": {"cha"},
		"nmethod":      append(model, "cha", "dependencies", "trace", "internal/arch", "internal/compilers/profile", "internal/runtime/safepoint"),
	}
	for pkg, deps := range listImports(t, "Deps") {
		for tree, lowerLayers := range allowed {
			for _, dep := range deps {
				if isWithin(pkg, tree) && !isWithin(dep, tree) && !isWithin(dep, lowerLayers...) {
					t.Errorf("%s depends on %s", pkg, dep)
				}
			}
		}
	}
}

// The rules are transitive, except through the packages whose job is to hide another.
func TestImportsGoOneWay(t *testing.T) {
	interfaces := []string{"dependencies", "nmethod", "internal/arch"}
	graph := listImports(t, "Imports")
	for _, rule := range []struct {
		why       string
		from, not []string
	}{
		{"compilers see the hierarchy only through a recorder", []string{"c1", "c2"}, []string{"cha"}},
		{"compilers see the VM only through package ci", []string{"c1", "c2", "internal/ci"}, []string{"internal/runtime/rt", "internal/memory/gc", "deopt"}},
		{"the compilers share code only from below", []string{"c1"}, []string{"c2"}},
		{"the compilers share code only from below", []string{"c2"}, []string{"c1"}},
		{"the runtime does not know that compilers exist", []string{"internal/runtime/rt", "internal/runtime/interp", "internal/memory/gc", "internal/runtime/natives", "deopt"},
			[]string{"c1", "c2", "internal/broker", "internal/runtimecalls", "internal/tiering", "internal/compilers/masm", "internal/arch/amd64"}},
		{"the tier policy reaches the compilers only through its Broker interface", []string{"internal/tiering"}, []string{"c1", "c2", "internal/broker", "internal/compilers/masm"}},
		{"nothing takes the whole VM", []string{"c1", "c2", "deopt", "internal/broker", "internal/runtimecalls", "internal/tiering", "internal/runtime/rt", "internal/runtime/interp", "internal/runtime/natives"}, []string{"internal/vm"}},
	} {
		isForbidden := func(pkg string) bool { return isWithin(pkg, rule.not...) }
		for pkg := range graph {
			if path := findPath(graph, pkg, isForbidden, interfaces...); path != nil && isWithin(pkg, rule.from...) {
				t.Errorf("%s, but %s", strings.Join(path, " -> "), rule.why)
			}
		}
	}
}

// pflag imports net, which uses cgo where it is enabled. No package outside the standard library may.
// The end-to-end tests run a build without cgo, and TestBuildWithCgo one with it.
func TestCommandHasNoCSource(t *testing.T) {
	t.Setenv("CGO_ENABLED", "1") // or go list would ignore the files that import "C"
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if or .CgoFiles .CFiles}}{{.Standard}} {{.ImportPath}}{{end}}", "gvm/cmd/gvm").Output()
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(out), "true runtime/cgo\n") {
		t.Errorf("go list does not report the C source of runtime/cgo:\n%s", out)
	}
	for line := range strings.Lines(string(out)) {
		if pkg, ok := strings.CutPrefix(line, "false "); ok {
			t.Errorf("%s has C source", strings.TrimSpace(pkg))
		}
	}
}
