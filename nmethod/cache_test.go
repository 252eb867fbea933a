package nmethod

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"gvm/dependencies"
	"gvm/internal/memory/mem"
)

type fakeCode []byte

func (f fakeCode) Len() int              { return len(f) }
func (f fakeCode) Finish(uintptr) []byte { return f }

func TestCacheLookupAndCoalescing(t *testing.T) {
	reserved, err := mem.Map(64 * mem.KB)
	if err != nil {
		t.Fatal(err)
	}
	c, err := NewCache(reserved, reserved.Size(), MapFile)
	if err != nil {
		t.Fatal(err)
	}
	var live []*Nmethod
	free := func(i int) {
		n := live[i]
		live = slices.Delete(live, i, i+1)
		c.Free(n)
		if c.Find(n.Code.Start) != nil || c.ByID(n.ID) != nil {
			t.Fatalf("%d is found after it was freed", n.ID)
		}
	}
	r := rand.New(rand.NewPCG(1, 0))
	for i := range 2000 {
		n := &Nmethod{ID: dependencies.Dependent(1<<30 + i)} // a long run has large ids
		var ok bool
		n.Code, ok = c.Write(fakeCode(bytes.Repeat([]byte{byte(n.ID)}, 1+r.IntN(3000))))
		if ok {
			c.Add(n)
			live = append(live, n)
		} else {
			free(r.IntN(len(live)))
		}
		for _, n := range live {
			if last := n.Code.End - 1; c.Find(n.Code.Start) != n || c.Find(last) != n || c.ByID(n.ID) != n || last.U8() != byte(n.ID) {
				t.Fatalf("%d is lost or overwritten after step %d", n.ID, i)
			}
		}
	}
	if !slices.Equal(c.All(), live) {
		t.Error("All is not the live code, oldest first")
	}
	for len(live) > 0 {
		free(r.IntN(len(live)))
	}
	_, ok := c.Write(make(fakeCode, c.Size()))
	if !ok {
		t.Errorf("the empty cache is fragmented: %x", c.free)
	}
}
