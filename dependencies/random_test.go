package dependencies_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gvm/classfile"
	"gvm/dependencies"
	"gvm/internal/classes/model"
	"gvm/nmethod"
)

var hierarchyCount = flag.Int("hierarchies", 2000, "how many random hierarchies to check")

func pickRandom[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

const (
	public   = classfile.AccPublic
	abstract = classfile.AccAbstract
)

// randomSpec returns a class or interface that is a subtype of some of the earlier ones.
func randomSpec(r *rand.Rand, object *spec, earlier []*spec) *spec {
	s := &spec{
		flags:  pickRandom(r, 0, 0, 0, 0, classfile.AccFinal, abstract, abstract, abstract|classfile.AccInterface, abstract|classfile.AccInterface, abstract|classfile.AccInterface),
		loader: pickRandom(r, 0, 0, 0, 1), pkg: pickRandom(r, "p", "q"), super: object, methods: map[string]classfile.Flags{},
	}
	for _, other := range earlier {
		switch {
		case other.isInterface() && r.IntN(3) == 0:
			s.interfaces = append(s.interfaces, other)
		case !other.isInterface() && !s.isInterface() && !other.flags.Has(classfile.AccFinal) && r.IntN(3) > 0:
			s.super = other
		}
	}
	for _, name := range []string{"f", "g"} {
		access := pickRandom(r, public, public, classfile.AccProtected, 0, 0, 0)
		flags := pickRandom(r, access, access, access, access, access, access|abstract, access|classfile.AccFinal, access|classfile.AccStatic, classfile.AccPrivate)
		if s.isInterface() {
			flags = pickRandom(r, public, public, public, public|abstract, public|abstract, public|classfile.AccStatic, classfile.AccPrivate)
		}
		if r.IntN(2) == 0 {
			s.methods[name] = flags
		}
	}
	return s
}

// A trial loads one hierarchy, and after each class makes every query that a
// compiler could. It keeps the dependencies of the answers until they fail.
type trial struct {
	*testing.T
	seed          int
	loaded        []*spec
	hierarchy     *nmethod.Hierarchy
	index         nmethod.Index
	live          []assumption
	lastID        dependencies.Dependent
	failureCounts map[dependencies.Kind]int
}

// An assumption is a dependency, with the oracle's test of whether it still holds.
type assumption struct {
	nmethod.Dependency
	id    dependencies.Dependent
	holds func() bool
}

func (t *trial) fail(format string, args ...any) {
	t.Helper()
	t.Fatalf("seed %d: %s\n%v", t.seed, fmt.Sprintf(format, args...), t.loaded)
}

func (t *trial) run(definer *classDefiner) {
	r := rand.New(rand.NewPCG(uint64(t.seed), 0))
	var defined []*spec
	for range 3 + r.IntN(12) {
		s := randomSpec(r, definer.object, defined)
		err := definer.define(s)
		if (err != nil) != s.overridesFinal() {
			t.fail("defining %v below %v: %v", s, defined, err)
		} else if err == nil {
			defined = append(defined, s)
		}
	}
	r.Shuffle(len(defined), func(i, j int) { defined[i], defined[j] = defined[j], defined[i] })
	var load func(*spec)
	load = func(s *spec) {
		if s != definer.object && !slices.Contains(t.loaded, s) {
			for _, super := range append([]*spec{s.super}, s.interfaces...) {
				load(super)
			}
			t.addToHierarchy(s)
		}
	}
	for _, s := range defined {
		load(s)
	}
}

func (t *trial) addToHierarchy(s *spec) {
	t.loaded = append(t.loaded, s)
	t.hierarchy.Add(s.class)
	if s.isConcrete() {
		t.checkSelection(s)
	}
	t.checkInvalidation(s)
	for _, context := range t.loaded {
		if s.isSubtypeOf(context) { // no other answer can have changed
			t.checkQueries(context)
		}
	}
}

// findCallableMethods returns the methods that a call on a receiver of type s can have resolved to.
func (t *trial) findCallableMethods(s *spec) (methods []declaration) {
	for _, owner := range t.loaded {
		for _, name := range []string{"f", "g"} {
			if flags, ok := owner.methods[name]; ok && s.isSubtypeOf(owner) && !flags.Has(classfile.AccStatic) {
				methods = append(methods, declaration{owner, name})
			}
		}
	}
	return methods
}

func (t *trial) checkSelection(s *spec) {
	for _, resolved := range t.findCallableMethods(s) {
		expected, expectedError := s.selectMethod(resolved, t.loaded)
		actual, err := s.class.Select(resolved.method())
		var actualError model.Throwable
		if e, ok := errors.AsType[*model.Error](err); ok {
			actualError = e.Class
		}
		if actual != expected.method() || actualError != expectedError {
			t.fail("%s on a %s selects %v %v, expected %v %q", resolved.method(), s.class, actual, err, expected.method(), string(expectedError))
		}
	}
}

// checkInvalidation checks that the index reports exactly the assumptions that newClass makes false.
func (t *trial) checkInvalidation(newClass *spec) {
	var actual, expected []dependencies.Dependent
	failures := t.index.BrokenBy(newClass.class)
	if searched := t.index.Verify(t.hierarchy); !slices.Equal(searched, failures) {
		t.fail("after %s, a full search finds %v and the index %v", newClass.class, searched, failures)
	}
	for _, f := range slices.Backward(failures) {
		actual = append(actual, f.Dependent)
	}
	t.live = slices.DeleteFunc(t.live, func(c assumption) bool {
		holds := c.holds()
		if witness := c.Witness(t.hierarchy); holds != (witness == nil) || !holds && witness != newClass.class {
			t.fail("the witness against %s of %s is %v", c.Kind, c.Context, witness)
		}
		if !holds {
			expected = append(expected, c.id)
			t.index.Remove(c.id, []nmethod.Dependency{c.Dependency})
			t.failureCounts[c.Kind]++
		}
		return !holds
	})
	if !slices.Equal(actual, expected) {
		t.fail("what %s breaks (-expected +actual):\n%s", newClass.class, cmp.Diff(expected, actual))
	}
}

func (t *trial) findSubtypes(context *spec, matches func(*spec) bool) (found []*spec) {
	for _, s := range t.loaded {
		if s.isSubtypeOf(context) && matches(s) {
			found = append(found, s)
		}
	}
	return found
}

func (t *trial) checkQueries(context *spec) {
	c := context.class
	checkQuery(t, "exact class", c, func(r *nmethod.Recorder) *model.Class { return r.ExactClass(c) }, func() *model.Class {
		concrete := t.findSubtypes(context, (*spec).isConcrete)
		if len(concrete) != 1 || context.isConcrete() && len(t.findSubtypes(context, func(*spec) bool { return true })) > 1 {
			return nil
		}
		return concrete[0].class
	})
	concrete := t.findSubtypes(context, (*spec).isConcrete)
	var classes []*model.Class
	for _, s := range concrete {
		classes = append(classes, s.class)
	}
	classIf := func(holds bool) *model.Class { return map[bool]*model.Class{true: c}[holds] }
	if len(classes) > 1 {
		checkQuery(t, "closed set", c, func(r *nmethod.Recorder) *model.Class { return classIf(r.HasOnly(c, classes)) }, func() *model.Class {
			return classIf(len(t.findSubtypes(context, (*spec).isConcrete)) == len(concrete))
		})
		checkQuery(t, "open set", c, func(r *nmethod.Recorder) *model.Class { return classIf(r.HasOnly(c, classes[1:])) }, func() *model.Class { return nil })
	}
	for _, resolved := range t.findCallableMethods(context) {
		checkQuery(t, "unique method", c, func(r *nmethod.Recorder) *model.Method { return r.UniqueMethod(c, resolved.method()) }, func() *model.Method {
			var selected []declaration
			for _, s := range t.findSubtypes(context, (*spec).isConcrete) {
				m, _ := s.selectMethod(resolved, t.loaded)
				selected = append(selected, m)
			}
			selected = slices.Compact(selected)
			if len(selected) != 1 {
				return nil
			}
			return selected[0].method()
		})
	}
	if context.isInterface() {
		checkQuery(t, "unique implementor", c, func(r *nmethod.Recorder) *model.Class { return r.UniqueImplementor(c) }, func() *model.Class {
			implementors := t.findSubtypes(context, func(s *spec) bool { return !s.isInterface() })
			for _, s := range implementors {
				if !slices.ContainsFunc(implementors, func(other *spec) bool { return !other.isSubtypeOf(s) }) {
					return s.class
				}
			}
			return nil
		})
	}
}

// checkQuery compares an answer with the oracle's, and adds the dependency that it has recorded to t.live.
func checkQuery[T any](t *trial, queryName string, context *model.Class, query func(*nmethod.Recorder) *T, oracle func() *T) {
	recorder := nmethod.NewRecorder(t.hierarchy)
	answer := query(recorder)
	if expected := oracle(); answer != expected {
		t.fail("the %s of %s is %v, expected %v", queryName, context, answer, expected)
	}
	recorded := recorder.Recorded()
	if expectsRecord := answer != nil && !context.IsFinal(); expectsRecord != (len(recorded) == 1) {
		t.fail("the %s of %s has %d dependencies", queryName, context, len(recorded))
	}
	if len(recorded) > 0 {
		t.lastID++
		t.index.Add(t.lastID, recorded)
		t.live = append(t.live, assumption{recorded[0], t.lastID, func() bool { return oracle() == answer }})
	}
}

func TestRandomHierarchies(t *testing.T) {
	const trialsPerDefiner = 10_000
	failureCounts := map[dependencies.Kind]int{}
	for first := 0; first < *hierarchyCount; first += trialsPerDefiner {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			definer := newClassDefiner(t)
			for seed := first; seed < min(first+trialsPerDefiner, *hierarchyCount); seed++ {
				(&trial{T: t, seed: seed, hierarchy: nmethod.NewHierarchy(), failureCounts: failureCounts}).run(definer)
			}
		})
	}
	t.Logf("dependencies broken in %d hierarchies: %v", *hierarchyCount, failureCounts)
	if len(failureCounts) != 5 {
		t.Error("some kind of dependency was never broken")
	}
}
