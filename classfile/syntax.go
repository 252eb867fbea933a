package classfile

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

// MaxDimensions is the most dimensions that an array type may have.
const MaxDimensions = 255

// syntax recognises names and descriptors (JVMS 4.2 and 4.3).
type syntax struct {
	identifiers bool // before Java 5, names had to be Java identifiers
}

func (x syntax) isField(s string) bool { return x.isName(s, false) }

func (x syntax) isMethod(s string) bool {
	return s == "<init>" || s == "<clinit>" ||
		x.isName(s, false) && strings.IndexByte(s, '<') < 0 && strings.IndexByte(s, '>') < 0
}

func (x syntax) isClassOrArray(s string) bool {
	if isArray(s) {
		return x.isFieldDescriptor(s)
	}
	return x.isName(s, true)
}

// isName recognises an unqualified name or, if qualified, several joined by slashes.
func (x syntax) isName(s string, qualified bool) bool {
	if x.identifiers {
		return isIdentifier(s, qualified)
	}
	for i := range len(s) {
		switch s[i] {
		case '.', ';', '[':
			return false
		case '/':
			if !qualified || i == 0 || i == len(s)-1 || s[i-1] == '/' {
				return false
			}
		}
	}
	return s != ""
}

// isIdentifier is as lenient about slashes as HotSpot, which only rejects two in a row.
func isIdentifier(s string, qualified bool) bool {
	for i, r := range utf16.Decode(DecodeUTF16(s)) {
		starts := unicode.IsLetter(r) || unicode.In(r, unicode.Nl, unicode.Sc, unicode.Pc)
		continues := unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Cf) || r == 0 || 0x80 <= r && r <= 0x9f
		if !starts && !(continues && i > 0) && !(r == '/' && qualified) {
			return false
		}
	}
	return s != "" && !strings.Contains(s, "//")
}

// skipType returns what follows the field descriptor that s starts with.
func (x syntax) skipType(s string) (rest string, ok bool) {
	element := strings.TrimLeft(s, "[")
	switch {
	case len(s)-len(element) > MaxDimensions:
		fail("Array type descriptor has more than 255 dimensions" + inFile)
	case element == "":
		return "", false
	case element[0] == 'L':
		name, rest, closed := strings.Cut(element[1:], ";")
		if closed && !x.identifiers && !x.isName(name, true) {
			fail("Class name is empty or contains illegal character in descriptor" + inFile)
		}
		return rest, closed && x.isName(name, true)
	}
	return element[1:], KindOf(element) != Void
}

func (x syntax) isFieldDescriptor(s string) bool {
	rest, ok := x.skipType(s)
	return ok && rest == ""
}

func (x syntax) isMethodDescriptor(s string) bool {
	s, ok := strings.CutPrefix(s, "(")
	for ok && !strings.HasPrefix(s, ")") {
		s, ok = x.skipType(s)
	}
	return ok && (s == ")V" || x.isFieldDescriptor(s[1:]))
}
