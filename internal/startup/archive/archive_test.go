package archive

import (
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type sample struct {
	Negative int32
	Flag     bool
	Name     string
	Numbers  []uint64
	Ages     map[string]int
	Chosen   *int
	None     *int
}

func (s *sample) archive(a *Archive, candidates []*int) {
	a.Int(&s.Negative)
	a.Bool(&s.Flag)
	a.String(&s.Name)
	a.List(&s.Numbers, (*Archive).Int)
	a.Map(&s.Ages, func(name *string, age *int) {
		a.String(name)
		a.Int(age)
	})
	a.Ref(&s.Chosen, candidates)
	a.Ref(&s.None, candidates)
}

func TestRoundTrip(t *testing.T) {
	candidates := []*int{new(1), new(2)}
	expected := sample{-7, true, "Foo", []uint64{0, 1 << 63}, map[string]int{"": 0, "Bar": 300}, candidates[1], nil}
	var written Archive
	expected.archive(&written, candidates)
	var got sample
	got.archive(Read(written.Written()), candidates)
	if diff := cmp.Diff(expected, got); diff != "" || got.Chosen != candidates[1] {
		t.Errorf("(-written +read):\n%s", diff)
	}
}

func TestIndexLookup(t *testing.T) {
	even := map[string]int{}
	for i := 2; i < 100; i += 2 {
		even[strconv.Itoa(i)] = i
	}
	var written Archive
	var read Index[string, int]
	new(IndexOf(even)).Archive(&written)
	read.Archive(Read(written.Written()))
	for i := range 101 {
		if key := strconv.Itoa(i); read.Find(key) != even[key] {
			t.Errorf("Find(%q) = %d, expected %d", key, read.Find(key), even[key])
		}
	}
}
