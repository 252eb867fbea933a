package archive

import "encoding/binary"

// A Table is a list of records that are read in any order, and only when needed.
// The zero value is empty.
type Table struct {
	starts  []byte // 32 bits for each record
	records []byte
}

// Add appends the record that write writes.
func (t *Table) Add(write func(*Archive)) {
	t.starts = binary.NativeEndian.AppendUint32(t.starts, uint32(len(t.records)))
	a := Archive{data: t.records}
	write(&a)
	t.records = a.data
}

// Len is the number of records.
func (t *Table) Len() int { return len(t.starts) / 4 }

// At returns the reader of a record.
func (t *Table) At(i int) *Archive {
	return Read(t.records[binary.NativeEndian.Uint32(t.starts[4*i:]):])
}

// Archive archives the table.
func (t *Table) Archive(a *Archive) {
	a.Bytes(&t.starts)
	a.Bytes(&t.records)
}
