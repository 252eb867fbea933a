package vm

import (
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
)

// configureInterpreterOnly sets up a VM with no generated code. Its frame markers are arbitrary distinct numbers.
func configureInterpreterOnly(r *rt.Runtime) {
	r.Frames.Markers = stack.Markers{Interpreted: 1, Entry: 2, Runtime: 3, Deoptimize: 4}
	r.Speculator = interpreterSpeculator{}
}

// interpreterSpeculator implements rt.Speculator for a VM that has no code to invalidate.
type interpreterSpeculator struct{}

func (interpreterSpeculator) AllowRedefinition(*rt.Thread)                {}
func (interpreterSpeculator) AddToHierarchy(_ *rt.Thread, c *model.Class) { c.MarkInHierarchy() }
func (interpreterSpeculator) SetCallSiteTarget(_ *rt.Thread, _ heap.Handle, setTarget func()) {
	setTarget()
}
func (interpreterSpeculator) MarkFieldMutable(_ *rt.Thread, f *model.Field, _ *model.Class) {
	f.MarkMutable()
}

func (interpreterSpeculator) UnloadCode()                                             {}
func (interpreterSpeculator) DeoptimizeScopedAccesses()                               {}
func (interpreterSpeculator) RemoveUnloadedClasses(*rt.Thread, map[*model.Class]bool) {}
func (interpreterSpeculator) RecycleClasses(t *rt.Thread, recycle func())             { t.StopTheWorld(recycle) }

func (interpreterSpeculator) Redefine(t *rt.Thread, redefinitions []*model.Redefinition) {
	t.StopTheWorld(func() {
		for _, redefinition := range redefinitions {
			t.Registry.Redefine(redefinition)
		}
	})
}

func (interpreterSpeculator) EnableShiftedReferences(t *rt.Thread, rewriteHeap func()) {
	t.StopTheWorld(rewriteHeap)
}
