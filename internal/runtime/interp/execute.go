package interp

import (
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/loader"
)

// execute runs one instruction that may resolve, allocate, block or throw. Its
// operands stay in their slots until it is done, where the collector finds them.
// It reports whether control has left the frame.
func (f *frame) execute() (next Step, hasLeft bool) {
	in := bc.Decode(f.body.Bytes, f.bci)
	f.savePosition()
	var err error
	switch op := in.Op; op {
	case bc.Getfield, bc.Putfield, bc.Getstatic, bc.Putstatic:
		err = f.accessField(&in)
	case bc.Invokevirtual, bc.Invokespecial, bc.Invokestatic, bc.Invokeinterface, bc.Invokedynamic:
		var callee *model.Method
		callee, err = f.invoke(&in)
		if err == nil {
			return Step{Action: Call, Method: callee}, true
		}
	case bc.Iastore, bc.Lastore, bc.Fastore, bc.Dastore, bc.Aastore, bc.Bastore, bc.Castore, bc.Sastore:
		err = f.storeElement(in.Kind)
	case bc.Arraylength:
		err = checkNotNull(f.top())
		if err == nil {
			f.slots[f.sp-1] = heap.Value(f.top().Len())
		}
	case bc.Const:
		f.push(in.Kind, heap.Value(in.Value))
	case bc.Ldc:
		var v heap.Value
		v, err = f.t.Linker.LoadConstant(f.method.Version, in.Index)
		if err == nil {
			f.push(f.method.Pool().ConstantKind(in.Index), v)
		}
	case bc.New, bc.Newarray, bc.Anewarray, bc.Multianewarray:
		err = f.allocate(&in)
	case bc.Checkcast, bc.Instanceof:
		err = f.testType(&in)
	case bc.Monitorenter, bc.Monitorexit:
		err = f.executeMonitorOp(op)
	case bc.Athrow:
		err = checkNotNull(f.top())
		if err == nil {
			err = f.t.Throw(heap.Handle(f.Slot(f.sp - 1)))
		}
	case bc.Goto:
		return f.jump(in.Target)
	case bc.Tableswitch, bc.Lookupswitch:
		return f.jump(f.switchTarget())
	case bc.Iinc: // this and the next two are the wide forms
		f.slots[in.Local] += heap.Value(in.Value)
	case bc.Iload, bc.Lload, bc.Fload, bc.Dload, bc.Aload:
		f.push(in.Kind, f.slots[in.Local])
	default:
		f.slots[in.Local] = f.pop(in.Kind)
	}
	if err != nil {
		return Throwing(f.t, err), true
	}
	f.bci = in.Next
	return Step{}, false
}

func (f *frame) push(kind classfile.Kind, v heap.Value) {
	f.slots[f.sp] = v
	f.sp += kind.Slots()
}

func (f *frame) pop(kind classfile.Kind) heap.Value {
	f.sp -= kind.Slots()
	return f.slots[f.sp]
}

func (f *frame) top() heap.Ref { return f.slots[f.sp-1].Ref() }

func checkNotNull(r heap.Ref) error {
	if r == 0 {
		return model.NullPointerException
	}
	return nil
}

func (f *frame) jump(target classfile.BCI) (Step, bool) {
	backward := target <= f.bci
	f.bci = target
	if backward {
		return f.takeBackEdge()
	}
	return Step{}, false
}

func (f *frame) switchTarget() classfile.BCI {
	key := f.pop(classfile.Int).Int()
	f.profile.AddCase(f.body.Bytes, f.bci, key)
	return bc.SwitchTarget(f.body.Bytes, f.bci, key)
}

func (f *frame) accessField(in *bc.Instruction) error {
	field, err := f.t.Resolver.Field(f.method, in.Op, in.Index)
	if err != nil {
		return err
	}
	if field.IsStatic() {
		if err := f.t.Initialize(field.Class); err != nil {
			return err
		}
	}
	var v heap.Value
	var obj heap.Ref
	put := in.Op == bc.Putfield || in.Op == bc.Putstatic
	if put {
		v = f.pop(field.Kind)
	}
	if !field.IsStatic() {
		obj = f.pop(classfile.Reference).Ref()
		if obj == 0 {
			return model.NullPointerException
		}
	}
	if put {
		field.Set(obj, v)
	} else {
		f.push(field.Kind, field.Get(obj))
	}
	return nil
}

// invoke selects the method to call, and moves the arguments to the thread's buffer.
func (f *frame) invoke(in *bc.Instruction) (*model.Method, error) {
	t := f.t
	site, err := t.Linker.ResolveCall(f.method, in)
	if err != nil {
		return nil, err
	}
	callee, body := site.Method, site.Method.Body()
	params, slots := body.Params, body.ArgSlots
	if appendix := site.Object.Ref(); appendix != 0 {
		params, slots = params[:len(params)-1], slots-1
		t.Args[len(params)] = appendix.Value()
	}
	first := f.sp - slots
	if in.Op == bc.Invokestatic || in.Op == bc.Invokedynamic {
		f.profile.Add(f.bci, profile.Calls)
	} else {
		callee, err = f.selectMethod(in.Op, site, f.slots[first].Ref())
		if err != nil {
			return nil, err
		}
	}
	slot := first
	for i, kind := range params {
		t.Args[i] = f.slots[slot]
		slot += kind.Slots()
	}
	f.SetPosition(f.bci, first, body.Result.Slots())
	return callee, nil
}

func (f *frame) selectMethod(op bc.Op, site *model.Resolved, receiver heap.Ref) (*model.Method, error) {
	switch {
	case receiver == 0:
		return nil, model.NullPointerException
	case op == bc.Invokespecial:
		if from := f.method.Class; loader.NeedsReceiverCheck(from, site.Method.Name) {
			if c := f.t.Registry.ClassOf(receiver); !c.IsSubtypeOf(from) {
				return nil, model.Errorf(model.IllegalAccessError, "Receiver class %s must be the current class or a subtype of interface %s", c, from)
			}
		}
		f.profile.Add(f.bci, profile.Calls)
		return site.Special, nil
	case site.Adapted:
		f.profile.Add(f.bci, profile.Others)
		return site.Method, nil
	}
	m, err := f.t.Registry.Dispatch(f.t.Registry.ClassOf(receiver), site.Selector)
	if err == nil {
		f.profile.AddClass(f.bci, receiver.Table(), m.Record)
		if report := f.engine.Profiles.OnReceiver; report != nil && f.profile != nil {
			report(f.method, f.bci, receiver.Table())
		}
	}
	return m, err
}

var elementKinds = [...]classfile.Kind{
	classfile.Int, classfile.Long, classfile.Float, classfile.Double, classfile.Reference, classfile.Byte, classfile.Char, classfile.Short,
}

func getElementAddress(array heap.Ref, index int32, kind classfile.Kind) (mem.Addr, error) {
	if array == 0 {
		return 0, model.NullPointerException
	}
	if uint32(index) >= uint32(array.Len()) {
		return 0, model.Errorf(model.ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", index, array.Len())
	}
	return array.At(layout.ArrayData + int(index)*kind.Size()), nil
}

func (f *frame) storeElement(kind classfile.Kind) error {
	v, index, array := f.pop(kind), f.pop(classfile.Int).Int(), f.pop(classfile.Reference).Ref()
	element, err := getElementAddress(array, index, kind)
	if err != nil {
		return err
	}
	switch classes := f.t.Registry; {
	case kind == classfile.Byte:
		kind = classes.ClassOf(array).Component.Primitive // or Boolean
	case kind == classfile.Reference && v.Ref() != 0:
		if c := classes.ClassOf(v.Ref()); !c.IsSubtypeOf(classes.ClassOf(array).Component) {
			return &model.Error{Class: model.ArrayStoreException, Message: c.String()}
		}
	}
	heap.Store(element, kind, v)
	return nil
}

func (f *frame) allocate(in *bc.Instruction) error {
	t := f.t
	c, err := t.Linker.ResolveAllocation(f.method.Version, in)
	if err != nil {
		return err
	}
	var r heap.Ref
	switch in.Op {
	case bc.New:
		r, err = t.Allocator.Allocate(c)
	case bc.Multianewarray:
		f.sp -= int(in.Value)
		r, err = t.Allocator.AllocateMultiArray(c, f.slots[f.sp:][:in.Value])
	default:
		r, err = t.Allocator.AllocateArray(c, int(f.pop(classfile.Int).Int()))
	}
	if err == nil {
		f.push(classfile.Reference, r.Value())
	}
	return err
}

func (f *frame) testType(in *bc.Instruction) error {
	if f.top() == 0 {
		f.profile.Add(f.bci, profile.NullSeen)
		return nil // null is also instanceof's 0
	}
	target, err := f.t.Linker.ResolveClass(f.method.Version, in.Index)
	if err != nil {
		return err
	}
	c := f.t.Registry.ClassOf(f.top())
	f.profile.AddClass(f.bci, c.Table, 0)
	is := c.IsSubtypeOf(target)
	if in.Op == bc.Instanceof {
		f.slots[f.sp-1] = heap.Bool(is)
	} else if !is {
		return model.Errorf(model.ClassCastException, "class %s cannot be cast to class %s (%s)", c, target, model.DescribeModules(c, target))
	}
	return nil
}
