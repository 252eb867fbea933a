package options

import (
	"regexp"
	"strings"
	"testing"
)

// FuzzPattern tests that a pattern selects what the equivalent regular expression does, and
// that the spelling in gvm's messages reads back as the same pattern.
func FuzzPattern(f *testing.F) {
	for _, s := range []string{"p/A.call", "p.A::call", "p/A call", "*A*::ca*", "*.*", "*::<init>(Ljava.lang.String;)V", "A$1.*ll (I"} {
		f.Add(s, "p/A", "call", "(I)V")
	}
	f.Fuzz(func(t *testing.T, s, class, method, descriptor string) {
		p, err := ParsePattern(s)
		if err != nil {
			return
		}
		p.NearlyMatches(class, method)
		if reparsed, err := ParsePattern(p.formatForFlag()); err != nil || reparsed != p {
			t.Fatalf("%#v is spelled %q, which reads as %#v, %v", p, p.formatForFlag(), reparsed, err)
		}
		expected := strings.HasPrefix(descriptor, p.descriptor)
		for _, part := range [][2]string{{string(p.class), class}, {string(p.method), method}} {
			equivalent, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(part[0]), `\*`, ".*") + `$`)
			if err != nil || strings.ContainsRune(part[0], '\uFFFD') {
				return // a regular expression reads only UTF-8
			}
			expected = expected && equivalent.MatchString(part[1])
		}
		if actual := p.Matches(class, method, descriptor); actual != expected {
			t.Fatalf("%s matches %q %q %q: %t", p, class, method, descriptor, actual)
		}
	})
}
