package architecture

import (
	"go/parser"
	"go/token"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const backEnd = "internal/arch/amd64"

// seamPackages may import the back end, in files that are built only for its architecture.
var seamPackages = []string{"internal/arch", "internal/compilers/masm", "c2"}

// findPath returns a chain of imports from pkg to a package for which isTarget holds, or nil.
// The chain passes through no package in excluded.
func findPath(graph map[string][]string, pkg string, isTarget func(string) bool, excluded ...string) []string {
	visited := map[string]bool{}
	var search func(pkg string) []string
	search = func(pkg string) []string {
		if visited[pkg] || slices.Contains(excluded, pkg) {
			return nil
		}
		visited[pkg] = true
		if isTarget(pkg) {
			return []string{pkg}
		}
		for _, imported := range graph[pkg] {
			if path := search(imported); path != nil {
				return append([]string{pkg}, path...)
			}
		}
		return nil
	}
	return search(pkg)
}

func isBackEnd(pkg string) bool { return isWithin(pkg, backEnd) }

func TestPortablePackagesReachBackEndOnlyThroughSeam(t *testing.T) {
	graph := listImports(t, "Imports")
	if findPath(graph, "c1", isBackEnd) == nil {
		t.Fatal("findPath finds no path from c1 to the back end, even through the seam")
	}
	for _, pkg := range slices.Sorted(maps.Keys(graph)) {
		if path := findPath(graph, pkg, isBackEnd, seamPackages...); path != nil && !isBackEnd(pkg) {
			t.Errorf("import chain bypasses the seam: %s", strings.Join(path, " -> "))
		}
	}
}

func TestSeamImportsBackEndOnlyInArchitectureFiles(t *testing.T) {
	for _, pkg := range seamPackages {
		files, err := filepath.Glob(filepath.Join("..", "..", pkg, "*.go"))
		if err != nil {
			t.Fatal(err)
		}
		importCount := 0
		for _, file := range files {
			parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
			if err != nil {
				t.Fatal(err)
			}
			for _, spec := range parsed.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				if !isWithin(path, "gvm/"+backEnd) {
					continue
				}
				importCount++
				if !strings.HasSuffix(file, "_amd64.go") && !strings.HasSuffix(file, "_amd64_test.go") {
					t.Errorf("%s imports %s, but is built for every architecture", file, path)
				}
			}
		}
		if importCount == 0 {
			t.Errorf("%s is listed in seamPackages, but does not import the back end", pkg)
		}
	}
}

func TestMiddleEndDoesNotImportMacroAssembler(t *testing.T) {
	graph := listImports(t, "Imports")
	for _, pkg := range []string{"c2/ir", "c2/opt", "c2/regalloc"} {
		if path := findPath(graph, pkg, func(dep string) bool { return dep == "internal/compilers/masm" }); path != nil {
			t.Errorf("%s depends on the macro assembler: %s", pkg, strings.Join(path, " -> "))
		}
	}
}

func TestArm64BuildHasNoCompilers(t *testing.T) {
	t.Setenv("GOARCH", "arm64")
	out, err := exec.Command("go", "list", "-deps", "gvm/cmd/gvm").Output()
	if err != nil {
		t.Fatal(err)
	}
	for pkg := range strings.FieldsSeq(string(out)) {
		if isWithin(pkg, "gvm/c1", "gvm/c2", "gvm/internal/broker", "gvm/internal/runtimecalls", "gvm/internal/compilers/masm", "gvm/internal/arch/trampoline", "gvm/"+backEnd) {
			t.Errorf("on arm64, cmd/gvm depends on %s", pkg)
		}
	}
}
