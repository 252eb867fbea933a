package options

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// newUnknownFlagError returns the error for arg, which suggests the nearest flag.
func newUnknownFlagError(flags []flag, arg string) error {
	sign, typed := cutSign(arg)
	typed, _, _ = strings.Cut(typed, "=")
	if sign == "" {
		sign = "+"
	}
	var closest suggester
	for i := range flags {
		for _, name := range flags[i].names() {
			closest.addCandidate(typed, strings.TrimSuffix(name, "="), flags[i].formatUsage(name, sign))
		}
	}
	for name := range ignoredFlags {
		spelling := strings.Replace(name, "±", sign, 1)
		_, name = cutSign(strings.TrimSuffix(spelling, "="))
		closest.addCandidate(typed, name, spelling)
	}
	return fmt.Errorf("unrecognized option %s%s", arg, closest.formatHint())
}

// suggester finds the candidate with the smallest edit distance to a mistyped word.
type suggester struct {
	suggestion string
	distance   int
}

func (n *suggester) addCandidate(typed, candidate, suggestion string) {
	const maxWordLength = 100
	if len(typed) > maxWordLength {
		return
	}
	distance := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(candidate))
	plausible := distance <= max(2, len(strings.TrimPrefix(typed, "-XX:"))/2)
	if plausible && (n.suggestion == "" || distance < n.distance) {
		n.suggestion, n.distance = suggestion, distance
	}
}

func (n *suggester) formatHint() string {
	if n.suggestion == "" {
		return ""
	}
	return "; did you mean " + n.suggestion + "?"
}
