package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gvm/classfile"
	"gvm/internal/arch"
	"gvm/trace"
)

// commentColumn is where the comments of a listing start.
const commentColumn = 60

// writeListing writes the PrintAssembly form of an nmethod.
func (r *record) writeListing(e trace.CodeInstalled) {
	n := e.NMethod
	r.writeCompiledMethod(n)
	notes := slices.SortedStableFunc(slices.Values(e.Notes), func(a, b trace.Note) int { return cmp.Compare(a.Offset, b.Offset) })
	sections := slices.SortedStableFunc(slices.Values(e.Sections), func(a, b trace.Section) int { return cmp.Compare(a.Offset, b.Offset) })
	for offset := 0; offset < n.CodeSize; {
		for ; len(sections) > 0 && sections[0].Offset <= offset; sections = sections[1:] {
			if len(sections) == 1 || sections[1].Offset > offset { // or else it is empty
				r.printf("[%s]\n", sections[0].Name)
			}
		}
		if offset == 0 {
			r.writeSignature(e)
		}
		pc := n.Address + uintptr(offset)
		instruction, size := arch.Disassemble(e.Bytes[offset:n.CodeSize], pc)
		offset += size
		count := 0
		for count < len(notes) && notes[count].Offset < offset {
			count++
		}
		r.writeWithComments(fmt.Sprintf("  %s:   %s", formatAddress(pc), instruction), mergeComments(notes[:count], n.Address))
		notes = notes[count:]
	}
	r.writeData(e.Bytes[n.CodeSize:], n.Address+uintptr(n.CodeSize))
	r.printf("\n")
}

// writeSignature names the method and says where its arguments arrive.
func (r *record) writeSignature(e trace.CodeInstalled) {
	m := e.NMethod.Method
	r.printf("  # {method} {%s} '%s' '%s' in '%s'\n", formatAddress(m.Address), m.Name, m.Descriptor, m.Class.Name)
	index := 0
	for _, p := range e.Parameters {
		name := "this:"
		if !p.Receiver {
			name = fmt.Sprintf("parm%d:", index)
			index++
		}
		typeName, wide := formatParameterType(p.Type)
		// HotSpot names both 32-bit halves of a register that holds 64 bits.
		location := p.Location + textIf(wide && !strings.HasPrefix(p.Location, "["), ":"+p.Location)
		r.printf("  # %-9s %-9s = %s\n", name, location, typeName)
	}
	r.printf("  #           [sp+%#x]  (sp of caller)\n", e.FrameSize)
}

func formatParameterType(descriptor string) (name string, wide bool) {
	if len(descriptor) == 1 {
		return classfile.TypeName(descriptor), descriptor == "J" || descriptor == "D"
	}
	if class, ok := strings.CutPrefix(descriptor, "L"); ok {
		descriptor = strings.TrimSuffix(class, ";")
	}
	return "'" + descriptor + "'", true
}

// mergeComments merges the notes of one instruction into lines, in HotSpot's order.
func mergeComments(notes []trace.Note, base uintptr) []string {
	var faults, scopes, remarks []string
	for _, note := range notes {
		if note.ImplicitException != 0 {
			faults = append(faults, "; implicit exception: dispatches to "+formatAddress(base+uintptr(note.ImplicitException)))
		}
		if note.HasOopMap {
			var oops strings.Builder
			for _, location := range note.Oops {
				oops.WriteString(location + "=Oop ")
			}
			faults = append(faults, "; ImmutableOopMap {"+oops.String()+"}")
		}
		if len(note.Scopes) > 0 {
			// Of the bytecodes noted here, only the last produced any code.
			scopes = formatScopeComments(note.Scopes)
		}
		if note.Remark != "" {
			remarks = append(remarks, ";   {"+note.Remark+"}")
		}
	}
	return slices.Concat(faults, scopes, remarks)
}

func formatScopeComments(scopes []trace.Position) []string {
	top := scopes[0]
	lines := []string{";*" + top.Bytecode + textIf(top.Member != "", " "+top.Member)}
	if top.BCI == trace.MethodEntryBCI {
		lines[0] = ";*synchronization entry"
	}
	for _, s := range scopes {
		lines = append(lines, fmt.Sprintf("; - %s@%d%s", s.Method, s.BCI, textIf(s.Line > 0, fmt.Sprintf(" (line %d)", s.Line))))
	}
	return lines
}

func (r *record) writeWithComments(line string, comments []string) {
	if len(comments) == 0 {
		r.printf("%s\n", line)
	}
	for _, comment := range comments {
		r.printf("%-*s %s\n", commentColumn-1, line, comment)
		line = ""
	}
}

// writeData dumps the constants and jump tables that follow the instructions.
func (r *record) writeData(data []byte, at uintptr) {
	if len(data) > 0 {
		r.printf("[Constants]\n")
	}
	for row := range slices.Chunk(data, 8) {
		r.printf("  %s:   % x\n", formatAddress(at), row)
		at += uintptr(len(row))
	}
}
