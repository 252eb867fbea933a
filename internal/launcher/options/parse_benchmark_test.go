package options

import "testing"

// BenchmarkParse measures what every start pays: building the flag table and the FlagSet, and one option.
func BenchmarkParse(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse([]string{"-cp", "classes", "Hello"}, environment{}.get); err != nil {
			b.Fatal(err)
		}
	}
}
