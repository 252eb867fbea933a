// Package c2 is the optimizing compiler.
//
// It parses bytecode into a graph, inlining as it goes (package parse), runs the
// passes of opt.Passes on it (packages ir and opt), gives values their registers (regalloc)
// and emits machine code (codegen). -XX:+PrintIR shows the graph after each pass.
//
// It compiles only what the profile says will happen, and what class hierarchy
// analysis says can. Each such speculation is a guard with a frame state, or a recorded dependency.
package c2

import (
	"errors"
	"fmt"
	"slices"

	"gvm/c2/codegen"
	"gvm/c2/ir"
	"gvm/c2/opt"
	"gvm/c2/parse"
	"gvm/internal/ci"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/nmethod"
)

// Config is what the compiler needs besides its task.
type Config struct {
	Dump   func(pass string, graph fmt.Stringer) // if not nil, gets the graph after each pass
	Stress Stress
	// KeepPolls leaves a safepoint poll in every loop.
	KeepPolls bool
}

func (c *Config) dump(pass string, g *ir.Graph) {
	if c.Dump != nil {
		c.Dump(pass, g)
	}
}

func verify(pass string, g *ir.Graph) {
	if err := g.Verify(); err != nil {
		panic(fmt.Sprintf("after %s: %v\n%s", pass, err, g))
	}
}

// IsIntrinsic reports whether the compiler can make code for a native method.
func IsIntrinsic(m *model.Method) bool { return parse.IsIntrinsic(m) }

// maxArea bounds blocks times values, which is the size of the allocator's live sets in bits.
const maxArea = 1 << 30

// Compile compiles the method or the loop of a task.
func Compile(task *ci.Task, config Config) error {
	stress := newStressor(config.Stress, task)
	g, err := parse.Parse(task, stress.newFoldFilter())
	if err != nil {
		return err
	}
	defer g.Release()
	g.Analyze()
	config.dump("parse", g)
	for _, pass := range opt.Passes {
		if pass.Skip != nil && (stress.skipsPass() || pass.Name == opt.RemovePollsPass && config.KeepPolls) {
			pass.Skip(g)
			continue
		}
		if pass.Name == opt.EscapeAnalysisPass && task.LogSpeculations {
			recordEliminatedAllocations(g, task, pass.Run)
		} else {
			pass.Run(g)
		}
		if len(g.Blocks)*int(g.NumValues) > maxArea {
			return errors.New("too large to optimize: too many blocks and values")
		}
		stress.reschedule(g)
		config.dump(pass.Name, g)
		if task.VerifyIR {
			verify(pass.Name, g)
		}
	}
	freeUnusedConstants(g, task)
	codegen.Emit(g, task, newMachine)
	return nil
}

// freeUnusedConstants frees the handles of the objects that the parser has read, but that the code does not use.
func freeUnusedConstants(g *ir.Graph, task *ci.Task) {
	useCounts := g.EliminateDeadCode()
	task.FreeConstantHandles(func(handle heap.Handle) bool {
		constant := g.Const(ir.Reference, int64(handle))
		isInDependency := slices.ContainsFunc(task.Assume.Recorded(), func(d nmethod.Dependency) bool {
			call, _ := nmethod.CallSiteOf(d)
			return call.Site == handle || call.Target == handle
		})
		return useCounts[constant.ID] == 0 && !constant.Has(ir.BoxCache) && !isInDependency
	})
}
