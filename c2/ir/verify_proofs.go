package ir

import (
	"fmt"
	"slices"

	"gvm/internal/memory/layout"
)

// An operation that reads memory may move to any point where its arguments are defined.
// It is safe there if two rules hold, which this file checks.
//
//  1. Its arguments have the types that it requires.
//  2. Each value that can move has its type because of its own arguments. For a Pi,
//     that is the test which it takes as its proof.
//
// So each access depends on the tests that make it safe, and by SSA form they dominate it.

// verifyProofs checks both rules for v.
func verifyProofs(v *Value) error {
	if err := verifyOperands(v); err != nil {
		return err
	}
	switch {
	case v.Op == Pi:
		return verifyPi(v)
	case v.Op == Phi:
		for _, a := range v.Args {
			if err := requireType(a, v.Type); err != nil {
				return err
			}
		}
	case v.Op == Load && v.Alias == ElementAlias(Reference) && !hasElementType(v.Args[0], v.Type):
		return fmt.Errorf("the elements of %s are not known to be %s", v.Args[0], v.Type)
	}
	return nil
}

func requireType(v *Value, t Type) error {
	if !v.HasType(t) {
		return fmt.Errorf("%s is not known to be %s", v, t)
	}
	return nil
}

func hasElementType(array *Value, t Type) bool {
	return array.Type.ElementType().Implies(t) || array.Op == Pi && hasElementType(array.Args[0], t)
}

func verifyOperands(v *Value) error {
	switch v.Op {
	case LoadClass:
		return requireType(v.Args[0], Type{NonNull: true})
	case Length:
		return requireType(v.Args[0], ArrayOf(AnyElements).WithNonNull())
	case Subtype:
		return requireTables(v.Args...)
	case Div, Rem:
		if divisor := v.Args[1]; !IsFloating(v.Kind) && !divisor.IsChecked() && (!divisor.IsConst() || divisor.Is(0)) {
			return fmt.Errorf("the divisor %s depends on no test for zero", divisor)
		}
	case Load, Store:
		return verifyAccess(v)
	}
	return nil
}

func verifyAccess(v *Value) error {
	base, index := v.Args[0], v.Args[1]
	switch {
	case !v.IsTypedAccess():
		return nil
	case base.Kind != Reference:
		return verifyMetadataAccess(v)
	case !v.Alias.IsElement() && v.Field == nil:
		return fmt.Errorf("the access names no field")
	case v.Alias.IsElement() && !index.IsChecked() && (base.Op != NewArray || !index.IsConst()):
		return fmt.Errorf("the index %s depends on no range check", index)
	}
	return requireType(base, v.BaseType())
}

// verifyMetadataAccess is for a static field or a class table. Only some classes
// have an element class, or a given vtable entry.
func verifyMetadataAccess(v *Value) error {
	table := v.Args[0]
	instances := table.Type
	if table.IsTable() {
		instances = Type{Class: table.Class}
	}
	switch {
	case v.Alias != Immutable:
		return nil
	case v.Aux == layout.ClassElement && instances.ElementKind() != Reference:
		return fmt.Errorf("%s is not known to be the class of a reference array", table)
	case v.Aux >= layout.ClassVtable && instances.Class == nil:
		return fmt.Errorf("%s is not known to have that vtable entry", table)
	}
	return requireTables(table)
}

// requireTables rejects an address of metadata that may be 0.
func requireTables(tables ...*Value) error {
	for _, table := range tables {
		if table.Is(0) || table.Op == Load && (table.Alias != Immutable || table.Args[0].Kind != Reference && table.Aux == layout.ClassSuper) {
			return fmt.Errorf("%s may be no class", table)
		}
	}
	return nil
}

func verifyPi(pi *Value) error {
	value, proof := pi.Args[0], pi.Args[1]
	switch root := value.StripPis(); {
	case proof.Op == Anchor:
	case proof.Op == Guard:
		if !isTestOf(proof, root) {
			return fmt.Errorf("%s does not test %s", proof, root)
		}
	case pi.Kind != Reference && proof.Kind == Reference:
		return requireType(proof, pi.Type)
	case proof.Kind == Reference:
		if proof.StripPis() != root {
			return fmt.Errorf("%s is no proof", proof)
		}
	case !proof.IsConst():
		return fmt.Errorf("%s is no proof", proof)
	case pi.Kind == Reference && root.Op != New && root.Op != NewArray:
		// The test has been decided, from the type of the input or the class of an allocation.
		return requireType(value, pi.Type)
	}
	return nil
}

// isTestOf reports whether guard computes its outcome from root. A test of a constant,
// an allocation or a comparison may have been folded into a test of other values.
func isTestOf(guard, root *Value) bool {
	if slices.Contains([]Op{Const, New, NewArray, Test, Compare}, root.Op) {
		return true
	}
	// The longest test is of a word in the table of an object: Load(Pi(LoadClass(root))).
	const maxDepth = 3
	isConstant := true
	var usesRoot func(v *Value, depth int) bool
	usesRoot = func(v *Value, depth int) bool {
		v = v.StripPis()
		if v == root || v.IsConst() {
			return v == root
		}
		if !v.IsPure() || depth == maxDepth {
			isConstant = false
			return false
		}
		return slices.ContainsFunc(v.Args, func(a *Value) bool { return usesRoot(a, depth+1) })
	}
	return usesRoot(guard.Args[0], 0) || usesRoot(guard.Args[1], 0) || isConstant
}
