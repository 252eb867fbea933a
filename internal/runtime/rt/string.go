package rt

import (
	"encoding/binary"
	"slices"
	"unicode/utf16"

	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
)

// A StringAccessor creates, reads and interns java.lang.String objects for one thread.
type StringAccessor struct{ thread *Thread }

// The values of String.coder.
const (
	latin1Coder = 0
	utf16Coder  = 1
)

// A stringContent holds the data of a String: its coder, then the bytes of its value.
type stringContent string

func encodeContent(chars []uint16) stringContent {
	if slices.ContainsFunc(chars, func(c uint16) bool { return c > 0xff }) {
		data, _ := binary.Append([]byte{utf16Coder}, binary.NativeEndian, chars)
		return stringContent(data)
	}
	data := make([]byte, 1+len(chars))
	for i, c := range chars {
		data[1+i] = byte(c)
	}
	return stringContent(data)
}

func isASCII[T string | []byte](s T) bool {
	for i := range len(s) {
		if s[i] >= 0x80 {
			return false
		}
	}
	return true
}

func encodeSymbolContent(modifiedUTF8 string) stringContent {
	if isASCII(modifiedUTF8) {
		return stringContent(rune(latin1Coder)) + stringContent(modifiedUTF8)
	}
	return encodeContent(classfile.DecodeUTF16(modifiedUTF8))
}

func (access StringAccessor) newFromContent(s stringContent) (heap.Handle, error) {
	t := access.thread
	known := &t.VM.Known
	r, err := t.Allocator.AllocateArray(known.ByteArray, len(s)-1)
	if err != nil {
		return heap.Null, err
	}
	copy(r.Bytes(), s[1:])
	h := t.Handle(r)
	r, err = t.Allocator.Allocate(known.String)
	if err != nil {
		return heap.Null, err
	}
	known.StringValue.Set(r, h.Value())
	known.StringCoder.Set(r, heap.Value(s[0]))
	h.Set(r)
	return h, nil
}

// New makes a String from UTF-8.
func (access StringAccessor) New(s string) (heap.Handle, error) {
	if isASCII(s) {
		return access.NewSymbol(s)
	}
	return access.newFromContent(encodeContent(utf16.Encode([]rune(s))))
}

// NewSymbol makes a String from modified UTF-8, in which class files spell names.
func (access StringAccessor) NewSymbol(s string) (heap.Handle, error) {
	return access.newFromContent(encodeSymbolContent(s))
}

// NewArray makes a String[] from UTF-8.
func (access StringAccessor) NewArray(list []string) (heap.Handle, error) {
	return access.thread.Objects.NewArrayOf(access.thread.VM.Known.String, len(list), func(i int) (heap.Handle, error) { return access.New(list[i]) })
}

// InternSymbolOrNull is InternSymbol, except that "" is null.
func (access StringAccessor) InternSymbolOrNull(s string) (heap.Handle, error) {
	if s == "" {
		return heap.Null, nil
	}
	return access.InternSymbol(s)
}

func (k *Known) readString(s heap.Ref) (coder byte, value []byte) {
	return byte(k.StringCoder.Get(s)), k.StringValue.Get(s).Ref().Bytes()
}

// copyContent returns the content of the String s.
func (k *Known) copyContent(s heap.Ref) stringContent {
	coder, value := k.readString(s)
	return stringContent(rune(coder)) + stringContent(value)
}

// hasContent reports whether the String s has that content.
func (k *Known) hasContent(s heap.Ref, content stringContent) bool {
	coder, value := k.readString(s)
	return coder == content[0] && stringContent(value) == content[1:]
}

// ReadChars returns a copy of the characters of a String.
func (access StringAccessor) ReadChars(s heap.Handle) []uint16 {
	coder, value := access.thread.VM.Known.readString(s.Ref())
	if coder == utf16Coder {
		return slices.Clone(mem.Of(value).Slice[uint16](len(value) / 2))
	}
	chars := make([]uint16, len(value))
	for i, b := range value {
		chars[i] = uint16(b)
	}
	return chars
}

// Read returns a String as UTF-8; null is "".
func (access StringAccessor) Read(s heap.Handle) string {
	if s.Ref() == 0 {
		return ""
	}
	if coder, value := access.thread.VM.Known.readString(s.Ref()); coder == latin1Coder && isASCII(value) {
		return string(value)
	}
	return string(utf16.Decode(access.ReadChars(s)))
}

// ReadSymbol returns a String as modified UTF-8; null is "".
func (access StringAccessor) ReadSymbol(s heap.Handle) string {
	if s.Ref() == 0 {
		return ""
	}
	return classfile.EncodeUTF16(access.ReadChars(s))
}
