package verify

import (
	"encoding/binary"
	"slices"

	"gvm/classfile"
)

// A stackMap is a decoded StackMapTable (JVMS 4.7.4).
type stackMap struct {
	bcis   []classfile.BCI // ascending
	frames []frame
	slots  []vtype // storage for the frames, which share their locals where they can
}

// at returns the frame recorded for bci, or nil.
func (s *stackMap) at(bci classfile.BCI) *frame {
	if i, ok := slices.BinarySearch(s.bcis, bci); ok {
		return &s.frames[i]
	}
	return nil
}

// The frame types, or the first of each range.
const (
	sameLocalsOneItem         = 64
	reservedFrame             = 128
	sameLocalsOneItemExtended = 247
	sameExtended              = 251 // the three below chop locals, the three above append
	fullFrame                 = 255
)

// The tags of verification_type_info that have an operand; the others map to simpleItems.
const (
	itemObject        = 7
	itemUninitialized = 8
)

var simpleItems = [...]vtype{top, integer, float, double, long, null, uninitializedThis}

type stackMapReader struct {
	*method
	rest []byte
}

// readStackMap decodes the table. The method's frame must still be that on entry.
func (m *method) readStackMap() {
	s := &m.stackMap
	s.bcis, s.frames, s.slots = s.bcis[:0], s.frames[:0], s.slots[:0]
	r := stackMapReader{m, m.code.Attributes.Find("StackMapTable")}
	if len(r.rest) == 0 {
		return
	}
	bci, previous := classfile.BCI(-1), frame{locals: slices.Clone(m.locals), thisUninit: m.thisUninit}
	for range r.u2() {
		delta, f := r.readFrame(previous)
		bci += classfile.BCI(delta) + 1
		if !m.isInstruction(bci) {
			m.fail("StackMapTable error: bad offset")
		}
		m.chargeWork(m.code.MaxLocals + m.code.MaxStack)
		s.bcis, s.frames, previous = append(s.bcis, bci), append(s.frames, f), f
	}
	if len(r.rest) > 0 {
		r.rejectFormat("wrong attribute size")
	}
}

func (r *stackMapReader) rejectFormat(what string) {
	r.reject(Error{Message: "StackMapTable format error: " + what, Malformed: true, unreadable: true})
}

func (r *stackMapReader) take(n int) (b []byte) {
	if len(r.rest) < n {
		r.rejectFormat("access beyond the end of attribute")
	}
	b, r.rest = r.rest[:n], r.rest[n:]
	return b
}

func (r *stackMapReader) u1() int { return int(r.take(1)[0]) }
func (r *stackMapReader) u2() int { return int(binary.BigEndian.Uint16(r.take(2))) }

func (r *stackMapReader) readFrame(previous frame) (delta int, f frame) {
	f = frame{locals: previous.locals, thisUninit: previous.thisUninit}
	kind := r.u1()
	switch {
	case kind < sameLocalsOneItem:
		return kind, f
	case kind < reservedFrame:
		delta = kind - sameLocalsOneItem
	default:
		delta = r.u2()
	}
	switch {
	case kind < reservedFrame || kind == sameLocalsOneItemExtended:
		f.stack = r.readItems(nil, 1, r.code.MaxStack)
	case kind < sameLocalsOneItemExtended:
		r.rejectFormat("reserved frame type")
	case kind < sameExtended:
		f.locals = r.chop(f.locals, sameExtended-kind)
		f.thisUninit = slices.Contains(f.locals, uninitializedThis)
	case kind == sameExtended:
	case kind < fullFrame:
		f.locals = r.readItems(f.locals, kind-sameExtended, r.code.MaxLocals)
		f.thisUninit = f.thisUninit || slices.Contains(f.locals[len(previous.locals):], uninitializedThis)
	default:
		f.locals = r.readItems(nil, r.u2(), r.code.MaxLocals)
		f.stack = r.readItems(nil, r.u2(), r.code.MaxStack)
		f.thisUninit = slices.Contains(f.locals, uninitializedThis)
	}
	// HotSpot also counts an uninitializedThis on the stack.
	f.thisUninit = f.thisUninit || slices.Contains(f.stack, uninitializedThis)
	return delta, f
}

func (r *stackMapReader) chop(locals []vtype, values int) []vtype {
	for range values {
		if len(locals) == 0 {
			r.rejectFormat("bad chop")
		}
		if locals[len(locals)-1].isSecondHalf() {
			locals = locals[:len(locals)-1]
		}
		locals = locals[:len(locals)-1]
	}
	return locals
}

// readItems returns prefix followed by the slots of n more values.
func (r *stackMapReader) readItems(prefix []vtype, n, limit int) []vtype {
	r.chargeWork(8 * len(prefix)) // memory weighs more than time
	s := &r.stackMap
	start := len(s.slots)
	s.slots = append(s.slots, prefix...)
	for range n {
		s.slots = appendSlots(s.slots, r.readItem())
	}
	if len(s.slots)-start > limit {
		r.rejectMalformed("StackMapTable format error: bad type array size")
	}
	return s.slots[start:]
}

func (r *stackMapReader) readItem() vtype {
	tag := r.u1()
	switch {
	case tag == itemObject:
		i := classfile.Index(r.u2())
		if r.pool.Tag(i) != classfile.TagClass {
			r.rejectFormat("bad class index")
		}
		return r.classAt(i)
	case tag == itemUninitialized:
		bci := r.u2()
		if !r.isNew(classfile.BCI(bci)) {
			r.rejectMalformed("StackMapTable format error: bad offset for Uninitialized")
		}
		return tagged(tagUninitialized, bci)
	case tag >= len(simpleItems):
		r.rejectFormat("bad verification type")
	}
	return simpleItems[tag]
}
