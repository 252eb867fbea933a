package irtext

import (
	"regexp"
	"strings"

	"gvm/c2/ir"
	"gvm/internal/memory/heap"
)

var operandStart = regexp.MustCompile(`^(_|null|table|float|double|(v|object|virtual|-)?\d+L?)$`)

func (p *parser) isAtOperand() bool { return operandStart.MatchString(p.peek()) }

// parseOperand returns nil for the _ of a dead slot.
func (p *parser) parseOperand() *ir.Value {
	word := p.next()
	switch prefix := strings.TrimRight(word, "0123456789"); prefix {
	case "_":
		return nil
	case "null":
		return p.g.Null()
	case "table":
		p.expect("(")
		class := p.findClass(p.next())
		p.expect(")")
		return p.g.Table(class)
	case "float", "double":
		return p.parseFloatConstant(p.toKind(word))
	case "v":
		return p.findValue(word[len(prefix):])
	case "object":
		return p.parseObject(p.findValue(word[len(prefix):]))
	case "virtual":
		return p.parseVirtual(p.findValue(word[len(prefix):]))
	}
	if digits, isLong := strings.CutSuffix(word, "L"); isLong {
		return p.g.Const(ir.Long, p.toInt(digits))
	}
	return p.g.Const(ir.Int, p.toInt(word))
}

func (p *parser) parseFloatConstant(kind ir.Kind) *ir.Value {
	var bits int64
	p.expect("(")
	switch {
	case p.acceptKey("bits"):
		bits = p.parseInt()
	case kind == ir.Float:
		bits = heap.Float(float32(p.parseFloat(32))).Long()
	default:
		bits = heap.Double(p.parseFloat(64)).Long()
	}
	p.expect(")")
	return p.g.Const(kind, bits)
}

// parseObject gives a constant a handle that is distinct, and that refers to no object.
func (p *parser) parseObject(v *ir.Value) *ir.Value {
	v.Op, v.Kind, v.Aux = ir.Const, ir.Reference, int64(v.ID)+1
	p.expect("(")
	v.Type = ir.Type{Class: p.findClass(p.next()), Exact: true, NonNull: true}
	if p.acceptKey("length") {
		v.Length = int32(p.parseInt())
	}
	if p.acceptKey("mirror") {
		v.Class = p.findClass(p.next())
	}
	for p.acceptFlag(v) {
	}
	p.expect(")")
	return v
}

// parseVirtual reads the fields of a virtual object, unless the line has spelled it out already.
func (p *parser) parseVirtual(v *ir.Value) *ir.Value {
	if !p.accept("(") {
		return v
	}
	v.Op, v.Kind, v.Class, v.Args, v.Layout = ir.Virtual, ir.Reference, p.findClass(p.next()), nil, &ir.ObjectLayout{}
	if p.acceptKey("locks") {
		v.Aux = p.parseInt()
	}
	if p.acceptKey("cache") {
		v.Layout.Cache = p.parseOperand()
	}
	for !p.accept(")") {
		offset, kind, _ := strings.Cut(p.next(), ":")
		p.expect("=")
		v.Layout.Fields = append(v.Layout.Fields, ir.VirtualField{Offset: int(p.toInt(offset)), Kind: p.toKind(kind)})
		v.Args = append(v.Args, p.parseOperand())
	}
	return v
}
