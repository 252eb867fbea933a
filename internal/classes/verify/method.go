package verify

import (
	"slices"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// A method is the state of verifying one method. Its buffers serve the next one too.
type method struct {
	*verifier
	member *classfile.Member
	code   *classfile.Code
	result vtype // top for void
	marks  []mark
	work   int

	bci           classfile.BCI // of the current instruction
	frame                       // before or after it
	localsChanged bool          // since the active handlers last saw them

	stackMap  stackMap
	targets   []classfile.BCI
	exception [1]vtype // the stack on entry to a handler
}

// A mark is a set of flags for one bci.
type mark uint8

const (
	instructionStart mark = 1 << iota
	handlerStart          // a guarded range begins
	joinPoint             // inference keeps a frame
)

// maxWork bounds the slots copied and compared for one method. A crafted one can
// make that the product of its size, its locals and its handlers; real ones stay
// far below. The bound also limits the memory that later analyses need.
const maxWork = 1 << 28

func (m *method) chargeWork(work int) {
	m.work += work
	if m.work > maxWork {
		m.fail("Method is too complex to verify")
	}
}

// begin sets up the entry frame, and checks how the code divides into instructions.
func (m *method) begin(member *classfile.Member, code *classfile.Code) {
	m.member, m.code, m.work = member, code, 0
	m.frame = frame{locals: m.locals[:0], stack: m.stack[:0]}
	if !member.Has(classfile.AccStatic) {
		receiver := m.this
		m.thisUninit = member.Name == "<init>" && m.this != object
		if m.thisUninit {
			receiver = uninitializedThis
		}
		m.locals = append(m.locals, receiver)
	}
	m.locals, m.result = m.appendSignature(m.locals, member.Descriptor)

	size := len(code.Bytes)
	m.marks = slices.Grow(m.marks[:0], size+1)[:size+1]
	clear(m.marks)
	branches := 0
	for m.bci = 0; int(m.bci) < size; {
		n := bytecode.Length(code.Bytes, m.bci)
		if n == 0 {
			m.fail("Bad instruction")
		}
		if bytecode.Op(code.Bytes[m.bci]).IsBranch() {
			branches++
		}
		m.marks[m.bci] = instructionStart
		m.bci += classfile.BCI(n)
	}
	m.bci = 0
	for _, h := range code.Handlers { // each block that it covers gets an edge to it
		m.chargeWork(min(int(h.End-h.Start), len(code.Handlers)+branches))
	}
}

func (m *method) isInstruction(bci classfile.BCI) bool {
	return 0 <= bci && int(bci) < len(m.marks) && m.marks[bci]&instructionStart != 0
}

func (m *method) isBoundary(bci classfile.BCI) bool {
	return m.isInstruction(bci) || int(bci) == len(m.code.Bytes)
}

func (m *method) isNew(bci classfile.BCI) bool {
	return m.isInstruction(bci) && bytecode.Op(m.code.Bytes[bci]) == bytecode.New
}

func (m *method) checkHandlerTable() {
	for _, h := range m.code.Handlers {
		switch {
		case !m.isInstruction(h.Start):
			m.rejectMalformed("Illegal exception table start_pc %d", h.Start)
		case !m.isBoundary(h.End):
			m.rejectMalformed("Illegal exception table end_pc %d", h.End)
		case !m.isInstruction(h.Target):
			m.rejectMalformed("Illegal exception table handler_pc %d", h.Target)
		case !m.isAssignable(m.getCaughtType(h), throwable):
			m.bci = h.Target
			m.fail("Catch type is not a subclass of Throwable in exception handler %d", h.Target)
		}
		m.marks[h.Start] |= handlerStart
	}
}

func (m *method) getCaughtType(h classfile.Handler) vtype {
	if h.CatchType == 0 {
		return throwable
	}
	return m.classAt(h.CatchType)
}

// step executes an instruction. For each handler that covers it, step calls
// throw with every state that an exception could leave behind, unless that
// handler has just seen the same.
func (m *method) step(in *bytecode.Instruction, throw func(target classfile.BCI, state frame)) {
	if len(m.code.Handlers) == 0 {
		m.execute(in)
		return
	}
	thisUninit := m.thisUninit
	throwAll := func() {
		m.chargeWork(len(m.code.Handlers) / 4) // passing over one is cheap
		for _, h := range m.code.Handlers {
			if h.Covers(in.BCI) {
				m.exception[0] = m.getCaughtType(h)
				throw(h.Target, frame{m.locals, m.exception[:], thisUninit})
			}
		}
	}
	if m.localsChanged || m.marks[in.BCI]&handlerStart != 0 {
		throwAll()
	}
	m.localsChanged = false
	m.execute(in)
	if in.Op == bytecode.Invokespecial && (m.localsChanged || m.thisUninit != thisUninit) {
		throwAll() // a constructor may fail with its object half initialized
		m.localsChanged = true
	}
}
