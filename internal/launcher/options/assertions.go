package options

import (
	"slices"
	"strings"
)

// Assertions holds the -ea, -da, -esa and -dsa flags.
type Assertions struct {
	Default  bool // for classes outside the boot loader
	System   bool // for classes of the boot loader
	Classes  []Directive
	Packages []Directive // each covers its subpackages; "" is the unnamed package
}

// Directive turns assertions on or off for a class or package, named with
// dots. Directives are kept in command-line order, and the last for a name wins.
type Directive struct {
	Name    string
	Enabled bool
}

func (a *Assertions) directiveSetter(enabled bool) func(string) error {
	return withoutError(func(name string) {
		switch pkg, isPackage := strings.CutSuffix(name, "..."); {
		case name == "":
			a.Default = enabled
		case isPackage:
			a.Packages = append(a.Packages, Directive{pkg, enabled})
		default:
			a.Classes = append(a.Classes, Directive{name, enabled})
		}
	})
}

// Enabled implements Class.desiredAssertionStatus0 for class, named with dots or slashes. The most specific
// directive decides.
func (a *Assertions) Enabled(class string, bootLoader bool) bool {
	class = strings.ReplaceAll(class, "/", ".")
	if enabled, ok := findLastDirective(a.Classes, class); ok {
		return enabled
	}
	for pkg := parentPackage(class); ; {
		if enabled, ok := findLastDirective(a.Packages, pkg); ok {
			return enabled
		}
		pkg = parentPackage(pkg)
		if pkg == "" {
			break
		}
	}
	if bootLoader {
		return a.System
	}
	return a.Default
}

func parentPackage(name string) string { return name[:max(0, strings.LastIndexByte(name, '.'))] }

func findLastDirective(directives []Directive, name string) (enabled, ok bool) {
	for _, d := range slices.Backward(directives) {
		if d.Name == name {
			return d.Enabled, true
		}
	}
	return false, false
}
