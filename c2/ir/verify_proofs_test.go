package ir

import (
	"strings"
	"testing"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
)

// proofFixture is a one-block graph with two untyped references and an int as parameters.
type proofFixture struct {
	*Graph
	object, other, number *Value
}

func (f proofFixture) add(op Op, kind Kind, args ...*Value) *Value {
	return f.Entry.Add(f.NewValue(op, kind, args...))
}

func (f proofFixture) addGuard(cond Cond, x, y *Value) *Value {
	guard := f.add(Guard, Void, x, y)
	guard.Cond, guard.Reason, guard.State = cond, profile.NullCheck, &State{Method: &model.Method{Member: model.Member{Member: &classfile.Member{Name: "f"}, Class: fooClass}}}
	return guard
}

func (f proofFixture) addNullCheck(v *Value) *Value {
	return f.Entry.Add(f.NewPi(v, f.addGuard(Ne, v, f.Null()), Type{NonNull: true}))
}

func (f proofFixture) addPin(v *Value, t Type) *Value {
	return f.Entry.Add(f.NewPi(v, f.add(Anchor, Void), t.WithNonNull()))
}

func (f proofFixture) addLoad(base, index *Value, alias Alias, offset int64) *Value {
	load := f.add(Load, Int, base, index)
	load.Alias, load.Aux, load.Mem = alias, offset, Int
	return load
}

func (f proofFixture) addFieldLoad(base *Value) {
	f.addLoad(base, f.Int(0), Immutable, 0).SetField(&model.Field{Member: model.Member{Member: &classfile.Member{Name: "x"}, Class: fooClass}})
}

func (f proofFixture) addRangeCheck(array *Value) *Value {
	return f.Entry.Add(f.NewChecked(f.number, f.addGuard(Below, f.number, f.add(Length, Int, array))))
}

func (f proofFixture) addElementClassLoad(table, proof *Value) {
	pi := f.add(Pi, Int, table, proof)
	pi.Type = ArrayOf(Reference)
	f.addLoad(pi, f.Int(0), Immutable, layout.ClassElement)
}

func TestVerifyProofs(t *testing.T) {
	for _, c := range []struct {
		name, expectedError string
		build               func(proofFixture)
	}{
		{"class of a checked object", "", func(f proofFixture) { f.add(LoadClass, Int, f.addNullCheck(f.object)) }},
		{"class load that is only dominated by the check", "not known to be non-null", func(f proofFixture) {
			f.addNullCheck(f.object)
			f.add(LoadClass, Int, f.object)
		}},
		{"proof about another object", "does not test", func(f proofFixture) {
			f.Entry.Add(f.NewPi(f.object, f.addGuard(Ne, f.other, f.Null()), Type{NonNull: true}))
		}},
		{"type without a proof", "not known to be Foo", func(f proofFixture) { f.Entry.Add(f.NewPi(f.object, f.Int(1), Type{Class: fooClass})) }},
		{"field of a pinned object", "", func(f proofFixture) { f.addFieldLoad(f.addPin(f.object, Type{Class: fooClass})) }},
		{"field of an object of unknown class", "not known to be non-null Foo", func(f proofFixture) { f.addFieldLoad(f.addNullCheck(f.object)) }},
		{"length of an object of unknown class", "not known to be non-null array", func(f proofFixture) { f.add(Length, Int, f.addNullCheck(f.object)) }},
		{"element with a range check", "", func(f proofFixture) {
			array := f.addPin(f.object, ArrayOf(Int))
			f.addLoad(array, f.addRangeCheck(array), ElementAlias(Int), layout.ArrayData)
		}},
		{"element without a range check", "no range check", func(f proofFixture) {
			f.addLoad(f.addPin(f.object, ArrayOf(Int)), f.number, ElementAlias(Int), layout.ArrayData)
		}},
		{"element of another kind", "not known to be non-null array-of-int", func(f proofFixture) {
			array := f.addPin(f.object, ArrayOf(classfile.Byte))
			f.addLoad(array, f.addRangeCheck(array), ElementAlias(Int), layout.ArrayData)
		}},
		{"element with a type that its array lacks", "elements of", func(f proofFixture) {
			array := f.addPin(f.object, ArrayOf(Reference))
			f.addLoad(array, f.addRangeCheck(array), ElementAlias(Reference), layout.ArrayData).Type = Type{Class: fooClass}
		}},
		{"element class of an array", "", func(f proofFixture) {
			array := f.addPin(f.object, ArrayOf(Reference))
			f.addElementClassLoad(f.add(LoadClass, Int, array), array)
		}},
		{"element class of any table", "class of a reference array", func(f proofFixture) {
			f.addLoad(f.add(LoadClass, Int, f.addPin(f.object, ArrayOf(Reference))), f.Int(0), Immutable, layout.ClassElement)
		}},
		{"element class with a proof that is no array", "not known to be array-of-reference", func(f proofFixture) {
			object := f.addNullCheck(f.object)
			f.addElementClassLoad(f.add(LoadClass, Int, object), object)
		}},
		{"vtable entry of any table", "vtable entry", func(f proofFixture) {
			f.addLoad(f.add(LoadClass, Int, f.addNullCheck(f.object)), f.Int(0), Immutable, layout.ClassVtable)
		}},
		{"subtype test of a superclass that may be absent", "may be no class", func(f proofFixture) {
			table := f.add(LoadClass, Int, f.addNullCheck(f.object))
			f.add(Subtype, Int, f.addLoad(table, f.Int(0), Immutable, layout.ClassSuper), table)
		}},
		{"unchecked divisor", "no test for zero", func(f proofFixture) { f.add(Div, Int, f.Int(1), f.number) }},
		{"phi with a type that an input lacks", "not known to be non-null", func(f proofFixture) {
			next := f.NewBlock()
			f.Jump(f.Entry, next)
			next.AddPhi(f.NewValue(Phi, Reference, f.object)).Type.NonNull = true
			next.End(f.NewValue(Return, Void))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := proofFixture{Graph: NewGraph()}
			f.object, f.other, f.number = f.add(Param, Reference), f.add(Param, Reference), f.add(Param, Int)
			c.build(f)
			if f.Entry.Control == nil {
				f.Entry.End(f.NewValue(Return, Void))
			}
			f.Analyze()
			err := f.Verify()
			if (err == nil) != (c.expectedError == "") || err != nil && !strings.Contains(err.Error(), c.expectedError) {
				t.Errorf("got %v, expected %q", err, c.expectedError)
			}
		})
	}
}
