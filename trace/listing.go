package trace

import (
	"fmt"
)

// CodeInstalled carries what a listing of an nmethod needs.
type CodeInstalled struct {
	NMethod    NMethod
	Bytes      []byte // as installed at NMethod.Address
	Parameters []Parameter
	FrameSize  int // from the stack pointer in the body to the caller's
	Sections   []Section
	Notes      []Note // in any order; several may belong to one instruction
}

func (CodeInstalled) kind() Kind              { return KindCodeInstalled }
func (e CodeInstalled) involves(s Scope) bool { return s.HasMethod(e.NMethod.Method) }

// Bytecodes lists a method's instructions. It is reported once, before the first
// [Compilation] that compiles or inlines the method, and is in every scope.
type Bytecodes struct {
	Method       Method
	Instructions []Instruction
}

func (Bytecodes) kind() Kind          { return KindBytecodes }
func (Bytecodes) involves(Scope) bool { return true }

// Instruction is one bytecode instruction.
type Instruction struct {
	BCI      int
	Line     int // 0 if unknown
	Opcode   int
	Mnemonic string // "invokevirtual"
	Operands string // "Foo.function:()I"
}

// Parameter says where an argument arrives.
type Parameter struct {
	Receiver bool
	Location string // "rsi", "xmm0", "[sp+0x20]"
	Type     string // a field descriptor: "I", "LFoo;"
}

// Section labels the code from Offset on.
type Section struct {
	Offset int
	Name   string // "Verified Entry Point", "Exception Handler"
}

// Note explains the instruction that contains the byte at Offset. To annotate
// a call by its return address, subtract one. All other fields are optional.
type Note struct {
	Offset            int
	Scopes            []Position // innermost first
	ImplicitException int        // the offset where a fault resumes; 0 if none can occur
	HasOopMap         bool
	Oops              []string // the registers and slots that hold references: "rbp", "[16]"
	Remark            string   // without its braces: "poll", "metadata('Foo')"
}

// GuardRemark labels a guard in a listing.
func GuardRemark(compileID, index int, reason string) string {
	return fmt.Sprintf("guard %d.%d %s", compileID, index, reason)
}
