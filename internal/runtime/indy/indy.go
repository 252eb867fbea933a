// Package indy links the invokedynamic sites that javac writes for lambdas, string
// concatenation and the methods of records.
//
// The library would link them through method handles, which takes some hundred
// classes before the first site runs. Here a site gets one small hidden class, with
// a static method that does in plain bytecode what those handles would do.
//
// Invariant: a site is linked here only if the library would link it too, and to the same effect.
// Every other site is linked by the library, which also produces the errors. The classes are not
// verified, so all their types are checked beforehand.
package indy

import (
	"errors"
	"sync/atomic"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/loader"
)

// ErrUnsupportedSite says that a site must be linked by running its bootstrap method.
var ErrUnsupportedSite = errors.New("indy: unsupported call site")

// A Plan is the class that links a site. The site calls its last method, the target.
type Plan struct {
	loader.Definition
	Loader *model.Loader
	// NeedsInstance says that the target takes an extra argument, always the same: an
	// instance of the class, which has no state.
	NeedsInstance bool
}

// Planner is the state of one VM. The zero value is ready, and safe for concurrent use.
type Planner struct{ lambdas atomic.Int32 }

// A site is an invokedynamic instruction that is being linked.
type site struct {
	*loader.Resolver
	from             *model.Class
	version          *model.Version
	pool             *classfile.Pool
	name, descriptor string
	args             []classfile.Index // the static ones
}

// Plan returns how to link a site whose operand is i. It loads the classes that the
// site names, and so may fail as resolving them does.
func (p *Planner) Plan(r *loader.Resolver, from *model.Version, i classfile.Index) (*Plan, error) {
	s := &site{Resolver: r, from: from.Class, version: from, pool: from.File.Pool}
	var index int
	index, s.name, s.descriptor = s.pool.Dynamic(i)
	bootstrap := from.Bootstraps()[index]
	s.args = bootstrap.Args

	const maxSlots = 200 // the limit of concatenation, and well below that of a method
	kind, member := s.pool.MethodHandle(bootstrap.Handle)
	if slots, _ := classfile.ParamSlots(s.descriptor); slots > maxSlots || kind != classfile.RefInvokeStatic || s.pool.Tag(member) != classfile.TagMethodref {
		return nil, ErrUnsupportedSite
	}
	const (
		lookupAndName = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
		methodType    = "Ljava/lang/invoke/MethodType;"
		methodHandle  = "Ljava/lang/invoke/MethodHandle;"
		toCallSite    = ")Ljava/lang/invoke/CallSite;"
	)
	switch ref := s.pool.Member(member); s.pool.ClassName(ref.Class) + "." + ref.Name + ref.Descriptor {
	case "java/lang/invoke/LambdaMetafactory.metafactory" + lookupAndName + methodType + methodType + methodHandle + methodType + toCallSite:
		return p.planLambda(s, false)
	case "java/lang/invoke/LambdaMetafactory.altMetafactory" + lookupAndName + methodType + "[" + objectType + toCallSite:
		return p.planLambda(s, true)
	case "java/lang/invoke/StringConcatFactory.makeConcatWithConstants" + lookupAndName + methodType + stringType + "[" + objectType + toCallSite:
		return s.planConcat()
	case "java/lang/runtime/ObjectMethods.bootstrap" + lookupAndName + "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" + stringType + "[" + methodHandle + ")" + objectType:
		return s.planRecordMethod()
	}
	return nil, ErrUnsupportedSite
}

const (
	objectClass = "java/lang/Object"
	objectType  = "Ljava/lang/Object;"
	stringClass = "java/lang/String"
	stringType  = "Ljava/lang/String;"
)

// getLibraryVersion is the class file version of the library.
func (s *site) getLibraryVersion() uint16 { return s.Boot.Find(objectClass).File.Major }

// nextArg takes the next static argument, if it has that tag.
func (s *site) nextArg(tag classfile.Tag) (i classfile.Index, err error) {
	if len(s.args) == 0 || s.pool.Tag(s.args[0]) != tag {
		return 0, ErrUnsupportedSite
	}
	i, s.args = s.args[0], s.args[1:]
	return i, nil
}

// A signature is a method descriptor whose types are loaded.
type signature struct {
	descriptor string
	params     []*model.Class
	result     *model.Class
}

// resolve loads the types of a descriptor, as resolving a method type does (JVMS 5.4.3.5).
func (s *site) resolve(descriptor string) (signature, error) {
	params, result := classfile.SplitMethod(descriptor)
	types := make([]*model.Class, 0, len(params)+1)
	for _, name := range append(params, result) {
		c, err := s.AccessibleType(s.from, name)
		if err != nil {
			return signature{}, err
		}
		types = append(types, c)
	}
	return signature{descriptor, types[:len(params):len(params)], types[len(params)]}, nil
}

// planNestmate returns the plan of a class that has the private access of the site's own.
func (s *site) planNestmate(w *classWriter) (*Plan, error) {
	host, err := s.NestHost(s.from)
	if err != nil {
		return nil, err
	}
	plan, err := s.newPlan(w, s.from.Loader)
	if err == nil {
		plan.NestHost, plan.Strong = host, true
	}
	return plan, err
}

func (s *site) newPlan(w *classWriter, l *model.Loader) (*Plan, error) {
	file, ok := w.finish()
	if !ok {
		return nil, ErrUnsupportedSite
	}
	return &Plan{Loader: l, Bytes: file, Source: s.from.String(), Hidden: true, Privileged: true, Generated: true}, nil
}
