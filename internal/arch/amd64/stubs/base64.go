package stubs

import (
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/memory/layout"
)

// Base64 (RFC 4648) writes a group of three bytes as four digits. A vector holds four
// groups, one in each int. The last few groups take the same steps, one at a time.
// Like scan, the stubs read past the end of their input.

// A digitRun is a stretch of the alphabet whose characters are consecutive.
type digitRun struct{ char, value, count byte }

const base64Out, base64Capacity = x86.R8, x86.RBX

// base64 assembles the loops once for each alphabet, and returns how much they have written.
func (a *assembler) base64(loops func([]digitRun)) {
	forURL := a.NewLabel()
	a.Mov(x86.W32, x86.R(base64Capacity), a.macros.Field(base64Out, layout.ArrayLength))
	a.Sub(x86.W32, x86.R(base64Capacity), getArg(4))
	a.loadDataAddresses(x86.RSI)
	a.loadElementAddress(base64Out, amd64.Args[4], 1)
	a.Mov(x86.W64, rax, x86.R(base64Out))
	with := func(digit62, digit63 byte) {
		loops([]digitRun{{'A', 0, 26}, {'a', 26, 26}, {'0', 52, 10}, {digit62, 62, 1}, {digit63, 63, 1}})
		a.Mov(x86.W64, scratch, x86.R(base64Out))
		a.Sub(x86.W32, scratch, rax)
		a.Ret()
	}
	a.Test(x86.W32, getArg(5), getArg(5))
	a.Jcc(x86.NotZero, forURL)
	with('+', '/')
	a.Bind(forURL)
	with('-', '_')
}

func (a *assembler) encodeBase64(alphabet []digitRun) {
	const bits, values, chars, part = x86.XMM0, x86.XMM1, x86.XMM2, x86.XMM3
	for _, groups := range []int32{4, 1} {
		a.emitLoop(3*groups, func() {
			a.loadSwapped(bits, getInput(0), a.newRepeatedConstant(2, 1, 0, 0, 5, 4, 3, 0, 8, 7, 6, 0, 11, 10, 9, 0))
			a.xorVector(values, x86.X(values))
			for digit := range 4 { // from bit 18-6*digit to the byte of that number
				if distance := 14*digit - 18; distance < 0 {
					a.VEXShift(x86.Psrld, x86.L128, part, bits, uint8(-distance))
				} else {
					a.VEXShift(x86.Pslld, x86.L128, part, bits, uint8(distance))
				}
				mask := make([]byte, 4)
				mask[digit] = 63
				a.emitVectorOp(x86.Pand, part, part, a.newRepeatedConstant(mask...))
				a.xorVector(values, x86.X(part))
			}
			offset := alphabet[0].char
			a.emitVectorOp(x86.Paddb, chars, values, a.newRepeatedConstant(offset))
			for _, run := range alphabet[1:] { // each corrects the offset of the one before
				a.emitVectorOp(x86.Pcmpgtb, part, values, a.newRepeatedConstant(run.value-1))
				a.emitVectorOp(x86.Pand, part, part, a.newRepeatedConstant(run.char-run.value-offset))
				a.emitVectorOp(x86.Paddb, chars, chars, x86.X(part))
				offset = run.char - run.value
			}
			if groups == 4 {
				a.storeVector(x86.Mem(base64Out, 0), chars)
			} else {
				a.Movd(x86.Mem(base64Out, 0), x86.X(chars))
			}
			a.Add(x86.W64, x86.R(base64Out), x86.Imm(int64(4*groups)))
		})
	}
}

func (a *assembler) decodeBase64(alphabet []digitRun) {
	const chars, values, wrong, outside = x86.XMM0, x86.XMM1, x86.XMM2, x86.XMM3
	out := x86.Mem(base64Out, 0)
	for _, groups := range []int32{4, 1} {
		stop, size := a.NewLabel(), x86.Imm(int64(3*groups))
		a.emitLoop(4*groups, func() {
			a.Cmp(x86.W32, x86.R(base64Capacity), size)
			a.Jcc(x86.Less, stop)
			a.copyVector(chars, getInput(0))
			a.copyVector(values, x86.X(chars))
			a.emitVectorOp(x86.Pcmpeqb, wrong, wrong, x86.X(wrong))
			for _, run := range alphabet {
				a.emitVectorOp(x86.Paddb, outside, chars, a.newRepeatedConstant(0x80-run.char)) // the run becomes the lowest bytes
				a.emitVectorOp(x86.Pcmpgtb, outside, outside, a.newRepeatedConstant(0x80+run.count-1))
				a.emitVectorOp(x86.Pand, wrong, wrong, x86.X(outside))
				a.emitVectorOp(x86.Pandn, outside, outside, a.newRepeatedConstant(run.value-run.char))
				a.emitVectorOp(x86.Paddb, values, values, x86.X(outside))
			}
			a.VEXUnary(x86.Pmovmskb, x86.L128, scratch, x86.X(wrong))
			a.Test(x86.W32, scratch, x86.Imm(1<<(4*groups)-1))
			a.Jcc(x86.NotZero, stop)

			a.emitVectorOp(x86.Pmaddubsw, values, values, a.newRepeatedConstant(1<<6, 1))         // pairs of digits
			a.emitVectorOp(x86.Pmaddwd, values, values, a.newRepeatedConstant(0, 1<<12>>8, 1, 0)) // pairs of those
			a.emitVectorOp(x86.Pshufb, values, values, a.newRepeatedConstant(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0))
			if groups == 4 {
				a.Movq(out, x86.X(values))
				a.shuffle(values, x86.X(values), swapHalves)
				a.Movd(out.Plus(8), x86.X(values))
			} else {
				a.Movd(scratch, x86.X(values))
				a.Mov(x86.W16, out, scratch)
				a.Shr(x86.W32, scratch, x86.Imm(16))
				a.Mov(x86.W8, out.Plus(2), scratch)
			}
			a.Add(x86.W64, x86.R(base64Out), size)
			a.Sub(x86.W32, x86.R(base64Capacity), size)
		})
		a.Bind(stop)
	}
}
