package rt

import "gvm/internal/memory/heap"

// Filler sets the fields of an object to values that may fail to be made, and
// keeps the first error:
//
//	f := t.Fill(t.Objects.NewBoot("java/lang/reflect/Field"))
//	f.Symbol("name", name)
//	return f.Done()
type Filler struct {
	t   *Thread
	obj heap.Handle
	err error
}

// Fill returns a Filler for obj. If err is not nil, the Filler does nothing and Done returns err.
func (t *Thread) Fill(obj heap.Handle, err error) *Filler { return &Filler{t, obj, err} }

// Set sets a field to an existing value.
func (f *Filler) Set(field string, v Arg) {
	if f.err == nil {
		f.t.Fields.Set(f.obj, field, v)
	}
}

// Make sets a field to a new object. After a failure it does not call value.
func (f *Filler) Make(field string, value func() (heap.Handle, error)) {
	if f.err == nil {
		var v heap.Handle
		v, f.err = value()
		f.Set(field, v)
	}
}

// Symbol sets a field to an interned string; "" leaves it null.
func (f *Filler) Symbol(field, s string) {
	f.Make(field, func() (heap.Handle, error) { return f.t.Strings.InternSymbolOrNull(s) })
}

// String sets a field to a new string, from UTF-8; "" leaves it null.
func (f *Filler) String(field, s string) {
	if s != "" {
		f.Make(field, func() (heap.Handle, error) { return f.t.Strings.New(s) })
	}
}

// Bytes sets a field to a byte array; nil leaves it null.
func (f *Filler) Bytes(field string, data []byte) {
	if data != nil {
		f.Make(field, func() (heap.Handle, error) { return f.t.Objects.NewBytes(data) })
	}
}

// Done returns the object, or the first error.
func (f *Filler) Done() (heap.Handle, error) { return f.obj, f.err }
