package parse

import (
	"gvm/c2/ir"
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
)

// parseInstruction translates the present instruction. Each pops all that it needs, and
// makes its guards, before it pushes: see scope.entered.
func (b *builder) parseInstruction() {
	in := &b.in
	switch op := in.Op; {
	case op == bc.Nop:
	case op == bc.Const:
		b.push(b.g.Const(in.Kind, in.Value))
	case op == bc.Ldc:
		b.parseLdc()
	case op.IsLoad():
		b.push(b.slots[in.Local])
	case op.IsStore():
		b.slots[in.Local] = b.pop(in.Kind)
	case op == bc.Iinc:
		b.slots[in.Local] = b.addOp(ir.Add, ir.Int, b.slots[in.Local], b.g.Const(ir.Int, in.Value))
	case op.IsShuffle():
		b.slots = bc.ApplyShuffle(op, b.slots)
	case op.IsArrayLoad():
		b.parseArrayLoad()
	case op.IsArrayStore():
		b.parseArrayStore()
	case op >= bc.Iadd && op <= bc.Lxor:
		b.parseArithmetic()
	case op >= bc.I2l && op <= bc.I2s:
		if from, to := op.Conversion(); to == to.OnStack() {
			b.push(b.addOp(ir.Convert, to, b.pop(from)))
		} else {
			b.push(b.narrow(to, b.pop(from)))
		}
	case op >= bc.Lcmp && op <= bc.Dcmpg:
		y, x, nan := b.pop(in.Kind), b.pop(in.Kind), int64(-1)
		if op == bc.Fcmpg || op == bc.Dcmpg {
			nan = 1
		}
		b.push(b.addWithAux(nan, ir.Compare, ir.Int, x, y))
	case op == bc.Goto:
		b.goTo(in.Target)
	case op.IsBranch():
		b.parseBranch()
	case op.IsSwitch():
		b.parseSwitch()
	case op.IsReturn():
		b.parseReturn()
	case op >= bc.Getstatic && op <= bc.Putfield:
		b.parseFieldAccess()
	case op.IsInvoke():
		b.parseInvoke()
	case op == bc.Arraylength:
		b.push(b.lengthOf(b.nullCheck(b.pop(ir.Reference))))
	case op == bc.Checkcast:
		b.parseCheckcast()
	case op == bc.Instanceof:
		b.parseInstanceOf()
	case op == bc.Monitorenter:
		obj := b.nullCheck(b.pop(ir.Reference))
		b.addWithState(b.stateAfterPop(), ir.Lock, ir.Void, obj)
	case op == bc.Monitorexit:
		b.unlock(b.nullCheck(b.pop(ir.Reference)))
	case op == bc.Athrow:
		b.throw(b.nullCheck(b.pop(ir.Reference)))
	default:
		b.parseAllocation()
	}
}

func (b *builder) parseArithmetic() {
	op, kind := b.in.Op, b.in.Kind
	switch {
	case op >= bc.Iand:
		y, x := b.pop(kind), b.pop(kind)
		b.push(b.addOp(ir.And+ir.Op(op-bc.Iand)/2, kind, x, y))
	case op >= bc.Ishl:
		count, x := b.pop(ir.Int), b.pop(kind)
		b.push(b.addOp(ir.Shl+ir.Op(op-bc.Ishl)/2, kind, x, count))
	case op >= bc.Ineg:
		b.push(b.addOp(ir.Neg, kind, b.pop(kind)))
	case op >= bc.Frem && layout.HasMathStubs:
		y, x := b.pop(kind), b.pop(kind)
		b.push(b.floatRemainder(x, y))
	default:
		y, x := b.pop(kind), b.pop(kind)
		if op >= bc.Idiv && !ir.IsFloating(kind) {
			y = b.addChecked(y, b.emitRuntimeCheck(condition{ir.Ne, y, b.g.Const(kind, 0)}, profile.Div0Check, profile.NoAction))
		}
		b.push(b.addOp(ir.Add+ir.Op(op-bc.Iadd)/4, kind, x, y))
	}
}

// unlock leaves an unbalanced monitorexit to the interpreter.
func (b *builder) unlock(obj *ir.Value) {
	b.addWithState(b.stateBefore(), ir.Unlock, ir.Void, obj).Reason = profile.Unhandled
}

func (b *builder) parseReturn() {
	if b.lock != nil {
		b.unlock(b.lock)
	}
	var result *ir.Value
	if kind := b.body.Result; kind != classfile.Void {
		result = b.narrow(kind, b.pop(kind))
		if kind == ir.Reference {
			result = b.findRefinement(result)
		}
	}
	b.returns = b.endWithEdge(b.returns, result)
}
