package options

import (
	"errors"
	"strings"

	"gvm/trace"
)

// A Pattern selects methods, in the syntax of HotSpot's CompileCommand.
type Pattern struct {
	class      glob // with slashes
	method     glob
	descriptor string // a prefix
}

// ParsePattern reads java/util/Random.next, java.util.Random::next or
// "Random next", each with an optional descriptor.
func ParsePattern(s string) (Pattern, error) {
	names, descriptor := s, ""
	if i := strings.IndexByte(s, '('); i >= 0 {
		names, descriptor = s[:i], strings.ReplaceAll(s[i:], ".", "/")
	}
	class, method, err := splitNames(names)
	p := Pattern{glob(strings.ReplaceAll(class, ".", "/")), glob(method), descriptor}
	switch {
	case err != nil:
		return p, err
	case class == "":
		return p, errors.New("the pattern has no class name; use * for any class")
	case method == "":
		return p, errors.New("the pattern has no method name; use * for any method")
	case strings.Contains(p.class.text()+p.method.text(), "*"):
		return p, errors.New("* may only start or end a name")
	case strings.Contains(class, ":"):
		return p, errors.New("the class name may not contain a colon")
	case strings.ContainsAny(method, "./:;["):
		return p, errors.New("the method name may not contain any of . / : ; [")
	case strings.Contains(descriptor, "*"):
		return p, errors.New("a descriptor may not contain *; any prefix of it matches")
	case strings.ContainsFunc(descriptor, isSeparator):
		return p, errors.New("unexpected text after the descriptor")
	}
	return p, nil
}

func isSeparator(r rune) bool { return r == ',' || r == ' ' || r == '\t' }

func splitNames(s string) (class, method string, err error) {
	words := strings.FieldsFunc(s, isSeparator)
	switch {
	case len(words) == 0:
		return "", "", errors.New("a method pattern is missing")
	case len(words) == 2 && !strings.Contains(s, "::") && strings.Count(s, ".") == 0:
		return words[0], words[1], nil
	case len(words) > 1:
		return "", "", errors.New("unexpected " + words[len(words)-1] + " after the pattern")
	}
	if class, method, ok := strings.Cut(words[0], "::"); ok {
		if strings.Contains(class, "/") {
			return "", "", errors.New("the pattern mixes / and ::; write java.util.Random::next or java/util/Random.next")
		}
		return class, method, nil
	}
	if strings.Count(words[0], ".") > 1 {
		return "", "", errors.New("the pattern has several dots and no ::; write java.util.Random::next or java/util/Random.next")
	}
	class, method, _ = strings.Cut(words[0], ".")
	return class, method, nil
}

// Matches reports whether p selects a method. The class name is in internal form.
func (p Pattern) Matches(class, method, descriptor string) bool {
	return p.method.matches(method) && p.class.matches(class) && strings.HasPrefix(descriptor, p.descriptor)
}

// NearlyMatches reports whether p would select a method if packages, outer classes, the descriptor and letter
// case were ignored.
func (p Pattern) NearlyMatches(class, method string) bool {
	simple := func(name string) string { return strings.ToLower(name[strings.LastIndexAny(name, "/$")+1:]) }
	classGlob := glob(simple(string(p.class)))
	return classGlob != "" && classGlob.matches(simple(class)) && glob(strings.ToLower(string(p.method))).matches(strings.ToLower(method))
}

func (p Pattern) formatForFlag() string {
	return strings.ReplaceAll(string(p.class), "/", ".") + "::" + string(p.method) + p.descriptor
}

// HasMethod implements [trace.Scope].
func (p Pattern) HasMethod(m trace.Method) bool { return p.Matches(m.Class.Name, m.Name, m.Descriptor) }

// HasClass implements [trace.Scope]: a pattern selects a class if it selects all its methods.
func (p Pattern) HasClass(c trace.Class) bool { return p.Matches(c.Name, "", "") }

func (p Pattern) String() string { return string(p.class) + "." + string(p.method) + p.descriptor }

// A glob is a name that may have * at either end.
type glob string

func (g glob) text() string { return strings.TrimSuffix(strings.TrimPrefix(string(g), "*"), "*") }

func (g glob) matches(name string) bool {
	switch anyStart, anyEnd := g[0] == '*', g[len(g)-1] == '*'; {
	case anyStart && anyEnd:
		return strings.Contains(name, g.text())
	case anyStart:
		return strings.HasSuffix(name, g.text())
	case anyEnd:
		return strings.HasPrefix(name, g.text())
	}
	return name == string(g)
}
