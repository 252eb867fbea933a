package stubs

import (
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
)

// CRCs and GHASH compute with polynomials whose coefficients are bits, which Pclmulqdq
// multiplies. Both put the highest power in the lowest bit. Read the other way round,
// with bit n as y^n, a step multiplies by a negative power of y, as in Montgomery's
// method: add the multiple of the modulus that clears the low bits, and drop them.

// The immediates of multiplyCarryless, which select a half of each operand.
const lowLow, highLow, lowHigh, highHigh = 0x00, 0x01, 0x10, 0x11

func (a *assembler) multiplyCarryless(dst, x x86.XMM, y x86.Operand, halves uint8) {
	a.VEXImm(x86.Pclmulqdq, x86.L128, dst, x, y, halves)
}

// A crcModulus is a polynomial of degree 32 in y. The CRC of n bits is those times y^-n.
type crcModulus uint64

const ieee, castagnoli crcModulus = 0x1db710641, 0x105ec76f1

// divide returns y^-n, and the low 64 bits of the multiplier that has cleared the n bits.
func (p crcModulus) divide(n int) (remainder, multiplier uint64) {
	remainder = 1
	for i := range n {
		bit := remainder & 1
		remainder = (remainder ^ bit*uint64(p)) >> 1
		multiplier |= bit << i
	}
	return remainder, multiplier
}

// crcReduce sets Scratch to Scratch2 times y^-64.
func (a *assembler) crcReduce(p crcModulus) {
	const x = amd64.FloatScratch
	_, inverse := p.divide(64)
	factors := a.newLongPairConstant(inverse, uint64(p))
	a.Movq(x86.X(x), scratch2)
	a.multiplyCarryless(x, x, factors, lowLow)
	a.multiplyCarryless(x, x, factors, lowHigh)
	a.shuffle(x, x86.X(x), swapHalves)
	a.Movd(scratch, x86.X(x))
}

// crcLong takes Scratch2 into the remainder in Scratch.
func (a *assembler) crcLong(p crcModulus) {
	a.Xor(x86.W64, scratch2, scratch)
	a.crcReduce(p)
}

// crcBits returns the remainder in rdx after it has taken in the low rcx bits of rsi, 1 to 63.
func (a *assembler) crcBits(p crcModulus) {
	a.Xor(x86.W64, rsi, rdx)
	a.Shrx(x86.W64, x86.RDX, rdx, x86.RCX)
	a.Neg(x86.W32, rcx)
	a.Shlx(x86.W64, amd64.Scratch2, rsi, x86.RCX)
	a.crcReduce(p)
	a.Xor(x86.W32, scratch, rdx)
	a.Ret()
}

func (a *assembler) crcOfByte(p crcModulus) {
	a.Mov(x86.W32, rcx, x86.Imm(8))
	a.crcBits(p)
}

func (a *assembler) crc(p crcModulus) {
	longs, done := a.NewLabel(), a.NewLabel()
	a.loadDataAddresses(x86.RSI)
	a.Mov(x86.W32, scratch, getArg(3))
	a.Jcc(a.compareRemaining(64), longs)
	a.crcVectors(p)
	a.Bind(longs)
	a.emitLoop(8, func() {
		a.Mov(x86.W64, scratch2, getInput(0))
		a.crcLong(p)
	})
	a.Sub(x86.W32, rcx, rdx)
	a.Jcc(x86.Zero, done)
	a.Shl(x86.W32, rcx, x86.Imm(3))
	a.Mov(x86.W64, rsi, getInput(0)) // like scan, it reads past the end
	a.Mov(x86.W32, rdx, scratch)
	a.crcBits(p)
	a.Bind(done)
	a.Ret()
}

// crcVectors takes in all whole vectors, of which there are at least four. It folds
// each onto a later one: that is, it multiplies it by y to the minus their distance.
func (a *assembler) crcVectors(p crcModulus) {
	const lanes, factors, high = 4, x86.XMM4, x86.XMM5
	distance := func(vectors int) {
		forLow, _ := p.divide(128 * vectors)
		forHigh, _ := p.divide(128*vectors - 64)
		a.copyVector(factors, a.newLongPairConstant(forLow, forHigh))
	}
	fold := func(x x86.XMM, onto x86.Operand) {
		a.multiplyCarryless(high, x, x86.X(factors), highHigh)
		a.multiplyCarryless(x, x, x86.X(factors), lowLow)
		a.xorVector(high, onto)
		a.xorVector(x, x86.X(high))
	}
	for i := range lanes {
		a.copyVector(x86.XMM(i), getInput(16*i))
	}
	a.Movd(x86.X(high), scratch)
	a.xorVector(x86.XMM0, x86.X(high))
	a.Add(x86.W32, rdx, x86.Imm(16*lanes))
	distance(lanes)
	a.emitLoop(16*lanes, func() {
		for i := range lanes {
			fold(x86.XMM(i), getInput(16*i))
		}
	})
	distance(1)
	for x := x86.XMM1; x < lanes; x++ {
		fold(x86.XMM0, x86.X(x))
	}
	a.emitLoop(16, func() { fold(x86.XMM0, getInput(0)) })
	a.Xor(x86.W32, scratch, scratch)
	for range 2 {
		a.Movq(scratch2, x86.X(x86.XMM0))
		a.crcLong(p)
		a.shuffle(x86.XMM0, x86.X(x86.XMM0), swapHalves)
	}
}

// The modulus of GHASH is y^128 + ghashModulus*y^64 + 1.
const ghashModulus = 0xc2 << 56

// ghash is the hash of GCM (NIST SP 800-38D): state = (state + block) * subkey. Read
// in y it needs the subkey times y (RFC 8452, appendix A). With the powers of the
// subkey at hand, four blocks share one reduction. A number is two longs, the high one first.
func (a *assembler) ghash() {
	const lanes, state, bigEndian, subkey = 4, x86.XMM4, x86.XMM5, x86.XMM8 // the powers follow
	stateAt, keyAt := x86.Mem(x86.R8, 0), x86.Mem(x86.R9, 0)
	a.loadDataAddresses(x86.RSI, x86.R8, x86.R9)
	a.Add(x86.W32, rcx, rdx)
	a.shuffle(state, stateAt, swapHalves)
	a.copyVector(bigEndian, a.newByteSwapConstant(16))

	a.Mov(x86.W64, rax, keyAt.Plus(8))
	a.Mov(x86.W64, rbx, keyAt)
	a.Add(x86.W64, rax, rax)
	a.Adc(x86.W64, rbx, rbx)
	a.Sbb(x86.W64, rdi, rdi) // all ones if the modulus is to be added
	a.Movq(x86.X(subkey), rax)
	a.Movq(x86.X(x86.XMM0), rbx)
	a.emitVectorOp(x86.Punpcklqdq, subkey, subkey, x86.X(x86.XMM0))
	a.Movq(x86.X(x86.XMM0), rdi)
	a.shuffle(x86.XMM0, x86.X(x86.XMM0), 0)
	a.emitVectorOp(x86.Pand, x86.XMM0, x86.XMM0, a.newLongPairConstant(1, ghashModulus))
	a.xorVector(subkey, x86.X(x86.XMM0))

	blocks := func(n int) {
		a.emitLoop(int32(16*n), func() {
			var terms [][2]x86.XMM
			for i := n - 1; i >= 0; i-- { // the one that waits for the state comes last
				a.loadSwapped(x86.XMM(i), getInput(16*i), x86.X(bigEndian))
				terms = append(terms, [2]x86.XMM{x86.XMM(i), subkey + x86.XMM(n-1-i)})
			}
			a.xorVector(x86.XMM0, x86.X(state))
			a.sumOfProducts(state, terms...)
		})
	}
	few := a.NewLabel()
	a.Jcc(a.compareRemaining(16*lanes), few)
	for power := subkey + 1; power < subkey+lanes; power++ {
		a.sumOfProducts(power, [2]x86.XMM{power - 1, subkey})
	}
	blocks(lanes)
	a.Bind(few)
	blocks(1)
	a.shuffle(state, x86.X(state), swapHalves)
	a.storeVector(stateAt, state)
	a.Ret()
}

// sumOfProducts multiplies pairs, and sets dst to the sum times y^-128, modulo that of GHASH.
func (a *assembler) sumOfProducts(dst x86.XMM, pairs ...[2]x86.XMM) {
	const low, middle, high, part = x86.XMM12, x86.XMM13, x86.XMM14, x86.XMM15
	for _, sum := range []x86.XMM{low, middle, high} {
		a.xorVector(sum, x86.X(sum))
	}
	for _, pair := range pairs {
		add := func(sum x86.XMM, halves uint8) {
			a.multiplyCarryless(part, pair[0], x86.X(pair[1]), halves)
			a.xorVector(sum, x86.X(part))
		}
		add(low, lowLow)
		add(middle, lowHigh)
		add(middle, highLow)
		add(high, highHigh)
	}
	modulus := a.newLongPairConstant(ghashModulus, 0)
	for _, next := range []x86.XMM{middle, high} { // each starts 64 bits above the last
		a.multiplyCarryless(part, low, modulus, lowLow)
		a.shuffle(low, x86.X(low), swapHalves)
		a.xorVector(low, x86.X(next))
		a.xorVector(low, x86.X(part))
	}
	a.copyVector(dst, x86.X(low))
}
