package heap

import (
	"math"

	"gvm/classfile"
	"gvm/internal/memory/mem"
)

// Value is an operand of any kind, as its bits. The upper half of an int or a
// float is undefined.
type Value uint64

func Int(v int32) Value      { return Value(uint32(v)) }
func Long(v int64) Value     { return Value(v) }
func Float(v float32) Value  { return Value(math.Float32bits(v)) }
func Double(v float64) Value { return Value(math.Float64bits(v)) }

func Bool(v bool) Value {
	if v {
		return 1
	}
	return 0
}

func (v Value) Int() int32      { return int32(v) }
func (v Value) Long() int64     { return int64(v) }
func (v Value) Float() float32  { return math.Float32frombits(uint32(v)) }
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }
func (v Value) Bool() bool      { return uint32(v) != 0 }
func (v Value) Ref() Ref        { return Ref(v) }

// Value lets a Value be passed wherever a Handle can.
func (v Value) Value() Value { return v }

// Load reads a field or element of the given kind, widened as the operand stack holds it.
func Load(a mem.Addr, kind classfile.Kind) Value {
	switch kind {
	case classfile.Boolean:
		return Value(a.U8())
	case classfile.Byte:
		return Int(int32(int8(a.U8())))
	case classfile.Char:
		return Value(a.U16())
	case classfile.Short:
		return Int(int32(int16(a.U16())))
	case classfile.Long, classfile.Double:
		return Value(a.U64())
	}
	return Value(a.U32())
}

// Store writes a field or element of the given kind.
func Store(a mem.Addr, kind classfile.Kind, v Value) {
	switch kind {
	case classfile.Boolean:
		a.SetU8(uint8(v) & 1)
	case classfile.Byte:
		a.SetU8(uint8(v))
	case classfile.Char, classfile.Short:
		a.SetU16(uint16(v))
	case classfile.Long, classfile.Double:
		a.SetU64(uint64(v))
	case classfile.Reference:
		StoreRef(a, v.Ref())
	default:
		a.SetU32(uint32(v))
	}
}

// LoadVolatile is Load for a volatile variable (JLS 17.4.4).
func LoadVolatile(a mem.Addr, kind classfile.Kind) Value {
	v := Load(a, kind)
	mem.Acquire()
	return v
}

// StoreVolatile is Store for a volatile variable.
func StoreVolatile(a mem.Addr, kind classfile.Kind, v Value) {
	mem.Release()
	Store(a, kind, v)
	mem.Fence()
}

// Narrow truncates an int to a smaller kind, as a return or a store does.
func Narrow(v Value, kind classfile.Kind) Value {
	switch kind {
	case classfile.Boolean:
		return v & 1
	case classfile.Byte:
		return Int(int32(int8(v)))
	case classfile.Char:
		return Value(uint16(v))
	case classfile.Short:
		return Int(int32(int16(v)))
	}
	return ZeroExtend(v, kind)
}

// ZeroExtend clears the unused upper half of a 32-bit value, as generated code expects.
func ZeroExtend(v Value, kind classfile.Kind) Value {
	if kind == classfile.Long || kind == classfile.Double {
		return v
	}
	return Value(uint32(v))
}

// Truncate converts to an integer as d2i and d2l do, given the largest result.
func Truncate(x float64, largest int64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= float64(largest):
		return largest
	case x <= float64(-largest-1):
		return -largest - 1
	}
	return int64(x)
}
