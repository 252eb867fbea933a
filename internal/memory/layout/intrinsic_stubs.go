package layout

// IntrinsicStub is a routine that implements the inner loop of a library method. It takes its
// arguments as a method does, checks none of them, and returns its result in masm.Scratch.
// The comment on each stub has the form "arguments: result".
type IntrinsicStub uint8

//go:generate go run golang.org/x/tools/cmd/stringer@v0.54.0 -type IntrinsicStub

const (
	IndexOfByte       IntrinsicStub = iota // bytes, from, to, value: the index, or -1
	IndexOfChar                            // the same for chars
	CountPositives                         // bytes, from, to: the index of the first negative one, or to
	HashUnsignedBytes                      // elements, from, to, hash: the updated hash of String and Arrays
	HashBytes
	HashChars
	HashShorts
	HashInts
	Compress      // chars, from, count, bytes, at, forbidden bits: not 0 if some char has one
	Inflate       // bytes, from, count, chars, at
	CRC32Byte     // byte, remainder: the new remainder
	CheckedCopy   // references, from, count, array, at: the number of elements not copied because one has the wrong type
	CountReceiver // the site of a profile.Context, class table: its countdown

	IndexOfBytes // text, from, to, pattern, its length, which is not 0: the index, or -1
	IndexOfChars
	IndexOfBytesInChars
	MultiplyInts // x, its length, y, its length, product
	Montgomery   // a, b, modulus, their length, inverse, product
	CRC32        // bytes, from, to, remainder: the new remainder
	CRC32C
	MD5 // bytes, the index of a block, state
	SHA1
	SHA256 // the same, and the round constants
	SHA512
	EncryptBlock // in, from, round keys, out, at
	DecryptBlock
	EncryptCBC // in, from, count of whole blocks' bytes, out, at, round keys, the last block of ciphertext
	DecryptCBC
	CounterMode        // in, from, count, out, at, round keys, counter, key stream, bytes of it used: those used now
	GHASH              // bytes, from, count of whole blocks' bytes, state, subkey
	EncodeBase64       // in, from, to, out, at, whether for a URL
	DecodeBase64       // the same: the bytes written, before a group that is not all digits or does not fit
	FirstMathStub      // one or two doubles: the function's value
	IntrinsicStubCount = FirstMathStub + IntrinsicStub(len(MathStubs))
)

// MathStubs names the stubs from FirstMathStub on: StrictMath's, those where Math differs, and %.
var MathStubs = [...]string{
	"sin", "cos", "tan", "asin", "acos", "atan", "log", "log10", "log1p", "exp", "expm1", "sinh", "cosh", "tanh", "atan2", "pow",
	"Math.sin", "Math.cos", "Math.log", "Math.exp", "Math.pow",
	"drem",
}

// Name is what listings and perf maps call the stub.
func (s IntrinsicStub) Name() string {
	if s >= FirstMathStub {
		return MathStubs[s-FirstMathStub]
	}
	return s.String()
}

// PreservesRegisters reports whether the stub changes only the argument and scratch
// registers. The others change as many as a call does.
func (s IntrinsicStub) PreservesRegisters() bool { return s < IndexOfBytes }

// MaxBignumInts is the longest operand of MultiplyInts and Montgomery.
const MaxBignumInts = 2048
