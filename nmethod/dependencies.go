package nmethod

import (
	"gvm/cha"
	"gvm/dependencies"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
)

// The generic types of packages cha and dependencies, instantiated with the VM's classes and methods.
type (
	Hierarchy  = cha.Hierarchy[*model.Class, *model.Method]
	Dependency = dependencies.Dependency[*model.Class, *model.Method]
	Index      = dependencies.Index[*model.Class, *model.Method]
	Failure    = dependencies.Failure[*model.Class, *model.Method]
)

// CallSite implements dependencies.CallSite. Both handles are among the ConstantHandles of the nmethod.
type CallSite struct {
	Site, Target heap.Handle
	TargetField  *model.Field // java.lang.invoke.CallSite.target
}

// HasTargetChanged reports whether the target of Site is no longer Target.
func (c CallSite) HasTargetChanged() bool {
	return c.TargetField.Get(c.Site.Ref()).Ref() != c.Target.Ref()
}

// CallSiteOf returns the call site of d, if d is a call_site_target_value.
func CallSiteOf(d Dependency) (site CallSite, ok bool) {
	site, ok = d.CallSite.(CallSite)
	return site, ok
}

// foldedField implements dependencies.Field.
type foldedField struct{ field *model.Field }

func (f foldedField) IsMutable() bool { return !f.field.IsEffectivelyFinal() }

// FieldOf returns the field of d if d is a constant_field, and otherwise nil.
func FieldOf(d Dependency) *model.Field {
	folded, _ := d.Field.(foldedField)
	return folded.field
}

// NewHierarchy returns a hierarchy that has only the classes of the start-up snapshot, if there is one.
func NewHierarchy() *Hierarchy { return &Hierarchy{Preloaded: (*model.Class).ArchivedSubtypes} }

// Recorder is dependencies.Recorder for the VM. It also handles array classes, which are not in
// the hierarchy: they are covariant, and are subtypes of Object, Cloneable and Serializable.
type Recorder struct {
	dependencies.Recorder[*model.Class, *model.Method]
}

// NewRecorder returns the recorder for one compilation. If h is nil, its
// answers about classes are only those that no new class can change.
func NewRecorder(h *Hierarchy) *Recorder {
	r := new(Recorder)
	r.Hierarchy, r.Skips = h, func(c *model.Class) bool {
		return h == nil || c.File == nil || c.IsObject() || c.Is("java/lang/Cloneable") || c.Is("java/io/Serializable")
	}
	return r
}

// IsLeaf reports whether every instance of c has exactly that class.
func (r *Recorder) IsLeaf(c *model.Class) bool { return r.Recorder.IsLeaf(c.Bottom()) }

// ExactClass returns the class that every instance of c has, or nil.
func (r *Recorder) ExactClass(c *model.Class) *model.Class {
	switch {
	case !c.IsArray():
		return r.Recorder.ExactClass(c)
	case r.IsLeaf(c):
		return c
	}
	return nil
}

// RecordCallSiteTarget records that the code has folded the target of site, whose class is siteClass.
func (r *Recorder) RecordCallSiteTarget(siteClass *model.Class, site CallSite) {
	r.Record(Dependency{Kind: dependencies.CallSiteTargetValue, Context: siteClass, CallSite: site})
}

// RecordMethodBody records that the code contains the current body of m.
func (r *Recorder) RecordMethodBody(m *model.Method) {
	r.Record(Dependency{Kind: dependencies.EvolMethod, Context: m.Class, Method: m, Body: m})
}

// RecordConstantField records that the code has folded the value of f.
func (r *Recorder) RecordConstantField(f *model.Field) {
	r.Record(Dependency{Kind: dependencies.ConstantField, Context: f.Class, Field: foldedField{f}})
}
