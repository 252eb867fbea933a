package ir

import (
	"strings"
	"testing"
)

func TestVerifyFindsWhatABrokenPassLeaves(t *testing.T) {
	for _, c := range []struct {
		want   string
		damage func(g *Graph, x, sum *Value)
	}{
		{"", func(*Graph, *Value, *Value) {}},
		{"is not available", func(g *Graph, x, sum *Value) { g.Entry.Values = []*Value{sum, x} }},
		{"is misplaced", func(g *Graph, x, _ *Value) { g.Entry.Add(x) }},
		{"has the kind", func(g *Graph, _, sum *Value) { sum.Args[1] = g.Const(Long, 1) }},
		{"no frame state", func(g *Graph, _, _ *Value) { g.Entry.Add(g.NewValue(Poll, Void)) }},
		{"no reason", func(g *Graph, _, _ *Value) { g.Entry.Add(g.NewValue(Guard, Void)) }},
	} {
		g := NewGraph()
		x := g.Entry.Add(g.NewValue(Param, Int))
		sum := g.Entry.Add(g.NewValue(Add, Int, x, g.Int(1)))
		g.Entry.End(g.NewValue(Return, Void, sum))
		g.Analyze()
		c.damage(g, x, sum)
		if err := g.Verify(); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
