package stubs

import (
	"gvm/classfile"
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
)

// A coder is one of the two encodings of a String.
type coder struct {
	size             int
	ones             int64 // 1 in each char of 32 bits
	equal, broadcast x86.VectorOp
}

var (
	latin1 = coder{1, 0x01010101, x86.Pcmpeqb, x86.Vpbroadcastb}
	utf16  = coder{2, 0x00010001, x86.Pcmpeqw, x86.Vpbroadcastw}
)

// scan searches the elements of rsi from rdx to rcx, sixteen bytes at a time, for the first
// whose top bit the code of match sets. It branches to notFound if there is none. It may read past
// the end, which is harmless: the heap ends in a spare page.
func (a *assembler) scan(size int, match func(x86.Operand), notFound x86.Label) {
	x, step := x86.X(amd64.FloatScratch), x86.Imm(int64(16/size))
	a.loadDataAddresses(x86.RSI)
	a.Sub(x86.W64, rdx, step)
	next := a.Here()
	a.Add(x86.W64, rdx, step)
	a.Cmp(x86.W64, rdx, rcx)
	a.JccShort(x86.GreaterEqual, notFound)
	a.SSE(x86.Movdqu, x, x86.Indexed(x86.RSI, x86.RDX, size, 0))
	match(x)
	a.SSE(x86.Pmovmskb, scratch, x)
	a.Test(x86.W32, scratch, scratch)
	a.Jcc(x86.Zero, next)
	a.findFirstMatch(scratch, size)
	a.Cmp(x86.W64, scratch, rcx)
	a.JccShort(x86.GreaterEqual, notFound)
	a.Ret()
}

// findFirstMatch leaves in Scratch the index of the first element that has a bit in
// mask, which has one for each byte from element rdx on.
func (a *assembler) findFirstMatch(mask x86.Operand, size int) {
	a.Bsf(x86.W32, amd64.Scratch, mask)
	if size == 2 {
		a.Shr(x86.W32, scratch, x86.Imm(1))
	}
	a.Add(x86.W64, scratch, rdx)
}

// broadcast fills FloatScratch2 with a register times a pattern of ones.
func (a *assembler) broadcast(value x86.Operand, ones int64) {
	a.ImulImm(x86.W32, amd64.Scratch, value, ones)
	a.Movd(x86.X(amd64.FloatScratch2), scratch)
	a.SSEImm(x86.Pshufd, x86.X(amd64.FloatScratch2), x86.X(amd64.FloatScratch2), 0)
}

func (a *assembler) indexOf(c coder) {
	notFound := a.NewLabel()
	a.broadcast(getArg(3), c.ones)
	a.scan(c.size, func(x x86.Operand) { a.SSE(c.equal, x, x86.X(amd64.FloatScratch2)) }, notFound)
	a.Bind(notFound)
	a.Mov(x86.W32, scratch, x86.Imm(-1))
	a.Ret()
}

func (a *assembler) countPositives() {
	notFound := a.NewLabel()
	a.scan(1, func(x86.Operand) {}, notFound)
	a.Bind(notFound)
	a.Mov(x86.W32, scratch, rcx)
	a.Ret()
}

func (a *assembler) compress() {
	x, forbidden := x86.X(amd64.FloatScratch), x86.X(amd64.FloatScratch2)
	from, to := x86.Indexed(x86.RSI, x86.RDX, 2, 0), x86.Indexed(x86.R8, x86.RDX, 1, 0)
	a.loadElementAddress(x86.RSI, x86.RDX, 2)
	a.loadElementAddress(x86.R8, x86.R9, 1)
	a.Xor(x86.W32, rdx, rdx)
	a.broadcast(rdi, utf16.ones)
	notEncodable := a.NewLabel()
	a.emitLoop(8, func() {
		a.Mov(x86.W64, scratch, from)
		a.Or(x86.W64, scratch, from.Plus(8))
		a.Movq(scratch2, forbidden)
		a.And(x86.W64, scratch, scratch2)
		a.Jcc(x86.NotZero, notEncodable)
		a.SSE(x86.Movdqu, x, from)
		a.SSE(x86.Packuswb, x, x)
		a.Movq(to, x)
	})
	a.emitLoop(1, func() {
		a.Movzx(x86.W32, amd64.Scratch, x86.W16, from)
		a.Test(x86.W32, scratch, rdi)
		a.Jcc(x86.NotZero, notEncodable)
		a.Mov(x86.W8, to, scratch)
	})
	a.Xor(x86.W32, scratch, scratch)
	a.Ret()
	a.Bind(notEncodable)
	a.Mov(x86.W32, scratch, x86.Imm(1))
	a.Ret()
}

func (a *assembler) inflate() {
	x, zero := x86.X(amd64.FloatScratch), x86.X(amd64.FloatScratch2)
	from, to := x86.Indexed(x86.RSI, x86.RDX, 1, 0), x86.Indexed(x86.R8, x86.RDX, 2, 0)
	a.loadElementAddress(x86.RSI, x86.RDX, 1)
	a.loadElementAddress(x86.R8, x86.R9, 2)
	a.Xor(x86.W32, rdx, rdx)
	a.SSE(x86.Pxor, zero, zero)
	a.emitLoop(8, func() {
		a.Movq(x, from)
		a.SSE(x86.Punpcklbw, x, zero)
		a.SSE(x86.Movdqu, to, x)
	})
	a.emitLoop(1, func() {
		a.Movzx(x86.W32, amd64.Scratch, x86.W8, from)
		a.Mov(x86.W16, to, scratch)
	})
	a.Ret()
}

// indexOfString tests a vector of positions at a time for the first and the last char
// of the pattern, and compares the rest only where both match.
func (a *assembler) indexOfString(text, pattern coder) {
	const first, last, x, y = x86.XMM0, x86.XMM1, x86.XMM2, x86.XMM3
	const chars, lastIndex, lastChars, candidates, i, candidate = x86.R8, x86.R9, x86.RDI, x86.RAX, x86.RBX, x86.RBP
	patternChar := func(index x86.Reg) {
		a.Movzx(x86.W32, amd64.Scratch2, x86.Width(pattern.size), x86.Indexed(chars, index, pattern.size, 0))
	}
	a.loadDataAddresses(x86.RSI, chars)
	a.Dec(x86.W32, x86.R(lastIndex))
	a.Sub(x86.W64, rcx, x86.R(lastIndex)) // now the end of the positions where a match can start
	a.Lea(x86.W64, lastChars, x86.Indexed(x86.RSI, lastIndex, text.size, 0))
	a.Xor(x86.W32, x86.R(i), x86.R(i))
	patternChar(i)
	a.Movd(x86.X(first), scratch2)
	patternChar(lastIndex)
	a.Movd(x86.X(last), scratch2)
	a.VEXUnary(text.broadcast, x86.L256, x86.X(first), x86.X(first))
	a.VEXUnary(text.broadcast, x86.L256, x86.X(last), x86.X(last))

	notFound, done, step := a.NewLabel(), a.NewLabel(), x86.Imm(int64(32/text.size))
	a.Sub(x86.W64, rdx, step)
	nextVector := a.Here()
	a.Add(x86.W64, rdx, step)
	a.Cmp(x86.W64, rdx, rcx)
	a.Jcc(x86.GreaterEqual, notFound)
	a.VEX(text.equal, x86.L256, x, first, x86.Indexed(x86.RSI, x86.RDX, text.size, 0))
	a.VEX(text.equal, x86.L256, y, last, x86.Indexed(lastChars, x86.RDX, text.size, 0))
	a.VEX(x86.Pand, x86.L256, x, x, x86.X(y))
	a.VEXUnary(x86.Pmovmskb, x86.L256, x86.R(candidates), x86.X(x))
	if text == utf16 {
		a.And(x86.W32, x86.R(candidates), x86.Imm(0x55555555)) // one bit for each char
	}
	nextCandidate := a.Here()
	a.Test(x86.W32, x86.R(candidates), x86.R(candidates))
	a.Jcc(x86.Zero, nextVector)
	a.findFirstMatch(x86.R(candidates), text.size)
	a.Cmp(x86.W64, scratch, rcx)
	a.Jcc(x86.GreaterEqual, notFound)
	a.Lea(x86.W32, i, x86.Mem(candidates, -1))
	a.And(x86.W32, x86.R(candidates), x86.R(i))
	a.Lea(x86.W64, candidate, x86.Indexed(x86.RSI, amd64.Scratch, text.size, 0))
	a.Mov(x86.W32, x86.R(i), x86.R(lastIndex))
	nextChar := a.Here()
	a.Dec(x86.W32, x86.R(i))
	a.Jcc(x86.LessEqual, done)
	patternChar(i)
	a.Cmp(x86.Width(text.size), x86.Indexed(candidate, i, text.size, 0), scratch2)
	a.Jcc(x86.Equal, nextChar)
	a.Jmp(nextCandidate)

	a.Bind(notFound)
	a.Mov(x86.W32, scratch, x86.Imm(-1))
	a.Bind(done)
	a.Vzeroupper()
	a.Ret()
}

// powerOf31 returns 31 to the nth in Java's arithmetic.
func powerOf31(n int32) int32 {
	power := int32(1)
	for range n {
		power *= 31
	}
	return power
}

// hash computes hash = 31*hash + element several elements at a time, each times its
// own power of 31, so that few multiplications wait for another. widen loads eight as ints.
func (a *assembler) hash(kind classfile.Kind, widen x86.VectorOp) {
	size := int32(kind.Size())
	element := func(i int32) x86.Operand { return x86.Indexed(x86.RSI, x86.RDX, int(size), i*size) }
	a.loadDataAddresses(x86.RSI)
	a.Mov(x86.W32, scratch, getArg(3))
	if a.AVX2 {
		a.hashVectors(widen, element)
	}
	for _, n := range []int32{4, 1} {
		a.emitLoop(n, func() {
			a.Xor(x86.W32, rdi, rdi)
			for i := range n {
				a.load(kind, amd64.Scratch2, element(i))
				if i < n-1 {
					a.ImulImm(x86.W32, amd64.Scratch2, scratch2, int64(powerOf31(n-1-i)))
				}
				a.Add(x86.W32, rdi, scratch2)
			}
			a.ImulImm(x86.W32, amd64.Scratch, scratch, int64(powerOf31(n)))
			a.Add(x86.W32, scratch, rdi)
		})
	}
	a.Ret()
}

// hashVectors keeps the hash as the sum of eight lanes.
func (a *assembler) hashVectors(widen x86.VectorOp, element func(int32) x86.Operand) {
	const sum, x = amd64.FloatScratch, amd64.FloatScratch2
	powers := func(highest, step int32) x86.Operand {
		return x86.AtLabel(a.Data(32, func() {
			for lane := range int32(8) {
				a.Data32(uint32(powerOf31(highest - lane*step)))
			}
		}))
	}
	short := a.NewLabel()
	a.Jcc(a.compareRemaining(16), short)
	a.Movd(x86.X(sum), scratch)
	a.copyVector(sum, x86.X(sum)) // clears the upper half
	for _, n := range []int32{32, 8} {
		a.emitLoop(n, func() {
			a.VEX(x86.Pmulld, x86.L256, sum, sum, powers(n, 0))
			for i := int32(0); i < n; i += 8 {
				a.VEXUnary(widen, x86.L256, x86.X(x), element(i))
				a.VEX(x86.Pmulld, x86.L256, x, x, powers(n-1-i, 1))
				a.VEX(x86.Paddd, x86.L256, sum, sum, x86.X(x))
			}
		})
	}
	a.VEXUnaryImm(x86.Vextracti128, x86.L256, x86.X(x), x86.X(sum), 1)
	a.Vzeroupper()
	for _, order := range []uint8{swapHalves, swapPairs} {
		a.emitVectorOp(x86.Paddd, sum, sum, x86.X(x))
		a.shuffle(x, x86.X(sum), order)
	}
	a.emitVectorOp(x86.Paddd, sum, sum, x86.X(x))
	a.Movd(scratch, x86.X(sum))
	a.Bind(short)
}
