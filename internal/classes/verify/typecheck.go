package verify

import (
	"fmt"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// typeCheck verifies a method in one pass (JVMS 4.10.1). The StackMapTable has a
// frame for every jump target and handler; each way into one must fit it.
func (m *method) typeCheck() {
	m.checkHandlerTable()
	m.checkVariableScopes()
	m.readStackMap()
	code := m.code.Bytes
	throw := func(target classfile.BCI, state frame) {
		m.checkEdge(&state, target, "Stack map does not match the one at exception handler %d")
	}
	nextFrame, fallsIn := 0, true
	for m.bci = 0; int(m.bci) < len(code); {
		if nextFrame < len(m.stackMap.bcis) && m.stackMap.bcis[nextFrame] == m.bci {
			recorded := &m.stackMap.frames[nextFrame]
			if fallsIn {
				if reason := m.describeMismatch(&m.frame, recorded); reason != "" {
					m.reject(Error{Message: "Instruction type does not match stack map", Reason: reason})
				}
			}
			m.copyFrom(recorded)
			nextFrame, m.localsChanged = nextFrame+1, true
		} else if !fallsIn {
			m.fail("Expecting a stack map frame")
		}

		in := bytecode.Decode(code, m.bci)
		if in.Op == bytecode.Jsr || in.Op == bytecode.Ret {
			m.fail("Bad instruction: %x", code[m.bci])
		}
		m.checkOperands(&in)
		m.step(&in, throw)
		m.targets = in.AppendTargets(m.targets[:0], code)
		for _, target := range m.targets {
			m.checkEdge(&m.frame, target, "Inconsistent stackmap frames at branch target %d")
		}
		m.bci, fallsIn = in.Next, in.Op.FallsThrough()
	}
	if fallsIn {
		m.fail("Control flow falls through code end")
	}
}

func (m *method) checkVariableScopes() {
	for v := range m.code.LocalVariables {
		if !m.isInstruction(v.Start) {
			m.rejectMalformed("Illegal local variable table start_pc %d", v.Start)
		}
		if !m.isBoundary(v.End) {
			m.rejectMalformed("Illegal local variable table length %d", v.End-v.Start)
		}
	}
}

func (m *method) checkEdge(state *frame, target classfile.BCI, expectedMessage string) {
	recorded := m.stackMap.at(target)
	if recorded == nil {
		m.fail("Expecting a stackmap frame at branch target %d", target)
	}
	m.chargeWork(m.code.MaxLocals + len(state.stack))
	if reason := m.describeMismatch(state, recorded); reason != "" {
		m.reject(Error{Message: fmt.Sprintf(expectedMessage, target), Reason: reason})
	}
}

// describeMismatch says why state is not assignable to a recorded frame, or "" if it is.
func (m *method) describeMismatch(state, recorded *frame) string {
	if len(state.stack) != len(recorded.stack) {
		return "Current frame's stack size doesn't match stackmap."
	}
	for i, expected := range recorded.locals {
		if actual := state.local(i); !m.isAssignable(actual, expected) {
			return fmt.Sprintf("%s (stack map, locals[%d])", m.describeNotAssignable(actual, expected), i)
		}
	}
	for i, expected := range recorded.stack {
		if actual := state.stack[i]; !m.isAssignable(actual, expected) {
			return fmt.Sprintf("%s (stack map, stack[%d])", m.describeNotAssignable(actual, expected), i)
		}
	}
	if state.thisUninit && !recorded.thisUninit {
		return "Current frame's flags are not assignable to stack map frame's."
	}
	return ""
}
