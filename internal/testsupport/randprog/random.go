package randprog

import (
	"math/rand/v2"
	"strings"
)

// random is the seeded source of all of a generator's choices.
type random struct{ *rand.Rand }

func newRandom(seed int, stream uint64) random {
	return random{rand.New(rand.NewPCG(uint64(seed), stream))}
}

// isOneIn returns true with probability 1/n.
func (r random) isOneIn(n int) bool { return r.IntN(n) == 0 }

// pickLateRound returns a round by which the program's methods have been compiled.
func (r random) pickLateRound() int { return 40 + r.IntN(24) }

// pick returns one of choices. Repeating a choice increases its weight.
func pick[T any](r interface{ IntN(int) int }, choices ...T) T { return choices[r.IntN(len(choices))] }

// expandTemplate replaces each @ in template by a result of generateAt, and each # by one of generateHash.
func expandTemplate(template string, generateAt, generateHash func() string) string {
	var text strings.Builder
	for _, c := range template {
		switch c {
		case '@':
			text.WriteString(generateAt())
		case '#':
			text.WriteString(generateHash())
		default:
			text.WriteRune(c)
		}
	}
	return text.String()
}

// repeatText returns a generator for expandTemplate whose result is always text.
func repeatText(text string) func() string { return func() string { return text } }
