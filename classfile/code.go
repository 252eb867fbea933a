package classfile

import "slices"

// A BCI is a bytecode index: an offset into a method's code.
type BCI int32

// MaxCodeSize is the most bytes of code that a method may have.
const MaxCodeSize = 1<<16 - 1

// Code is the body of a method (JVMS 4.7.3).
type Code struct {
	MaxStack, MaxLocals int
	Bytes               []byte
	Handlers            []Handler // in the order they are tried
	Attributes          Attributes

	// Origin is set if Bytes were rewritten. It maps each bci to the one that
	// Attributes speak of.
	Origin []BCI
}

// A Handler catches exceptions thrown from Start up to, but not including, End.
type Handler struct {
	Start, End, Target BCI
	CatchType          Index // 0 catches everything
}

// Covers reports whether the handler is active at bci.
func (h Handler) Covers(bci BCI) bool { return h.Start <= bci && bci < h.End }

// Code decodes the body of a method. It returns nil for an abstract or native one.
func (m *Member) Code() *Code {
	r, ok := m.open("Code")
	if !ok {
		return nil
	}
	code := readCode(&r, m.pool)
	return &code
}

func readCode(r *reader, pool *Pool) Code {
	c := Code{MaxStack: r.u2(), MaxLocals: r.u2(), Bytes: r.bytes(r.u4())}
	if table := (reader{data: r.bytes(8 * r.u2())}); table.remaining() > 0 {
		c.Handlers = make([]Handler, table.remaining()/8)
		for i := range c.Handlers {
			c.Handlers[i] = Handler{BCI(table.u2()), BCI(table.u2()), BCI(table.u2()), table.index()}
		}
	}
	c.Attributes = parseAttributes(r, pool)
	return c
}

func (c *Code) origin(bci BCI) BCI {
	if 0 <= bci && int(bci) < len(c.Origin) {
		return c.Origin[bci]
	}
	return bci
}

// Line returns the source line of the instruction at bci, or -1 if it is unknown.
func (c *Code) Line(bci BCI) int {
	bci = c.origin(bci)
	line, nearest := -1, BCI(0)
	for attr := range c.Attributes.all {
		if attr.name != "LineNumberTable" {
			continue
		}
		for b := attr.bytes()[2:]; len(b) > 0; b = b[lineEntrySize:] {
			switch start := BCI(u2(b)); {
			case start == bci:
				return u2(b[2:])
			case nearest <= start && start < bci:
				line, nearest = u2(b[2:]), start
			}
		}
	}
	return line
}

// The sizes of an entry in LineNumberTable and LocalVariableTable.
const (
	lineEntrySize  = 4
	localEntrySize = 10
)

// A LocalVariable is an entry of the LocalVariableTable: a variable of the
// source, and where in the class file's own code it is in scope.
type LocalVariable struct {
	Start, End       BCI
	Name, Descriptor Index
	Slot             int
}

func decodeLocalVariable(b []byte) LocalVariable {
	start := BCI(u2(b))
	return LocalVariable{start, start + BCI(u2(b[2:])), Index(u2(b[4:])), Index(u2(b[6:])), u2(b[8:])}
}

// LocalVariables yields the variables that the compiler recorded, if any.
func (c *Code) LocalVariables(yield func(LocalVariable) bool) {
	for attr := range c.Attributes.all {
		if attr.name != "LocalVariableTable" {
			continue
		}
		for entry := range slices.Chunk(attr.bytes()[2:], localEntrySize) {
			if !yield(decodeLocalVariable(entry)) {
				return
			}
		}
	}
}

// LocalName returns the source name of a local at bci, or "" if it is unknown.
func (c *Code) LocalName(slot int, bci BCI) string {
	bci = c.origin(bci)
	for v := range c.LocalVariables {
		if v.Slot == slot && v.Start <= bci && bci < v.End {
			return c.Attributes.pool.UTF8(v.Name)
		}
	}
	return ""
}
