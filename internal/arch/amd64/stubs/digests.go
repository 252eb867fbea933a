package stubs

import (
	"math"

	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
)

// Each stub here takes one block into the state of a digest: MD5 (RFC 1321) or one
// of the SHA family (FIPS 180-4). The rounds are unrolled, so where the standard
// moves each variable to the next, only the assignment of variables to registers rotates.

const digestBlock, digestState, roundConstants = x86.RSI, x86.RCX, x86.R8

func (a *assembler) loadDigestArguments() {
	a.loadElementAddress(digestBlock, x86.RDX, 1)
	a.loadDataAddresses(digestState)
}

func getWord(base x86.Reg, size, n int) x86.Operand { return x86.Mem(base, int32(size*n)) }

// withState loads the state into registers, runs the rounds, and adds the outcome to the state.
func (a *assembler) withState(w x86.Width, registers []x86.Reg, rounds int, round func(n int, v []x86.Operand)) {
	v := make([]x86.Operand, len(registers))
	for i, r := range registers {
		v[i] = x86.R(r)
		a.Mov(w, v[i], getWord(digestState, int(w), i))
	}
	for n := range rounds {
		round(n, v)
		v = append([]x86.Operand{v[len(v)-1]}, v[:len(v)-1]...)
	}
	for i := range v {
		a.Add(w, getWord(digestState, int(w), i), v[i])
	}
	a.Ret()
}

// md5 uses b as late as it can in each round: that is the value which the last round has just made.
func (a *assembler) md5() {
	const w = x86.W32
	shifts := [4][4]int64{{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}}
	a.loadDigestArguments()
	a.withState(w, []x86.Reg{x86.RAX, x86.RBX, x86.RDX, x86.RDI}, 64, func(n int, v []x86.Operand) {
		sum, b, c, d := v[0], v[1], v[2], v[3]
		word := [...]int{n, 5*n + 1, 3*n + 5, 7 * n}[n/16] % 16
		a.Add(w, sum, x86.Imm(int64(int32(uint32(math.Abs(math.Sin(float64(n+1)))*(1<<32))))))
		a.Add(w, sum, getWord(digestBlock, 4, word))
		a.Mov(w, scratch, d)
		switch n / 16 {
		case 0: // b ? c : d
			a.Xor(w, scratch, c)
			a.And(w, scratch, b)
			a.Xor(w, scratch, d)
		case 1: // d ? b : c, as the sum of two parts that share no bit
			a.Not(w, scratch)
			a.And(w, scratch, c)
			a.Add(w, sum, scratch)
			a.Mov(w, scratch, d)
			a.And(w, scratch, b)
		case 2:
			a.Xor(w, scratch, c)
			a.Xor(w, scratch, b)
		case 3:
			a.Not(w, scratch)
			a.Or(w, scratch, b)
			a.Xor(w, scratch, c)
		}
		a.Add(w, sum, scratch)
		a.Rol(w, sum, x86.Imm(shifts[n/16][n%4]))
		a.Add(w, sum, b)
	})
}

// getScheduleRegister returns the register of the nth vector of the message schedule, of which only the last few are kept.
func getScheduleRegister(kept, n int) x86.XMM { return x86.XMM8 + x86.XMM(n%kept) }

// sha1 does four rounds at a time. The instructions take the first of four words in the top lane.
func (a *assembler) sha1() {
	const abcd, firstABCD, firstE = x86.XMM0, x86.XMM1, x86.XMM2
	e, nextE := x86.XMM3, x86.XMM4
	a.loadDigestArguments()
	a.shuffle(firstABCD, getWord(digestState, 4, 0), reverseInts)
	a.copyVector(abcd, x86.X(firstABCD))
	a.Movd(x86.X(firstE), getWord(digestState, 4, 4))
	a.shuffle(firstE, x86.X(firstE), reverseInts)
	bigEndian := a.newByteSwapConstant(16)
	for n := range 20 {
		words := x86.X(getScheduleRegister(4, n))
		if n < 4 {
			a.loadSwapped(words.XMM(), getWord(digestBlock, 16, n), bigEndian)
		} else {
			a.SSE(x86.Sha1msg1, words, x86.X(getScheduleRegister(4, n-3)))
			a.SSE(x86.Pxor, words, x86.X(getScheduleRegister(4, n-2)))
			a.SSE(x86.Sha1msg2, words, x86.X(getScheduleRegister(4, n-1)))
		}
		if n == 0 {
			a.emitVectorOp(x86.Paddd, e, firstE, words)
		} else {
			a.SSE(x86.Sha1nexte, x86.X(e), words)
		}
		a.copyVector(nextE, x86.X(abcd))
		a.SSEImm(x86.Sha1rnds4, x86.X(abcd), x86.X(e), uint8(n/5))
		e, nextE = nextE, e
	}
	a.SSE(x86.Sha1nexte, x86.X(e), x86.X(firstE))
	a.emitVectorOp(x86.Paddd, abcd, abcd, x86.X(firstABCD))
	a.shuffle(abcd, x86.X(abcd), reverseInts)
	a.shuffle(e, x86.X(e), reverseInts)
	a.storeVector(getWord(digestState, 4, 0), abcd)
	a.Movd(getWord(digestState, 4, 4), x86.X(e))
	a.Ret()
}

// sha256 does four rounds at a time. The instructions take the state in the halves abef and cdgh.
func (a *assembler) sha256() {
	const sum, abef, cdgh, abcd, efgh = x86.XMM0, x86.XMM1, x86.XMM2, x86.XMM3, x86.XMM4
	a.loadDigestArguments()
	a.loadDataAddresses(roundConstants)
	a.copyVector(abcd, getWord(digestState, 16, 0))
	a.copyVector(efgh, getWord(digestState, 16, 1))
	reverse := func() {
		a.shuffle(abef, x86.X(abef), reverseInts)
		a.shuffle(cdgh, x86.X(cdgh), reverseInts)
	}
	a.emitVectorOp(x86.Punpcklqdq, abef, abcd, x86.X(efgh))
	a.emitVectorOp(x86.Punpckhqdq, cdgh, abcd, x86.X(efgh))
	reverse()
	bigEndian := a.newByteSwapConstant(4)
	for n := range 16 {
		words := getScheduleRegister(4, n)
		if n < 4 {
			a.loadSwapped(words, getWord(digestBlock, 16, n), bigEndian)
		} else {
			a.SSE(x86.Sha256msg1, x86.X(words), x86.X(getScheduleRegister(4, n-3)))
			a.VEXImm(x86.Palignr, x86.L128, sum, getScheduleRegister(4, n-1), x86.X(getScheduleRegister(4, n-2)), 4)
			a.emitVectorOp(x86.Paddd, words, words, x86.X(sum))
			a.SSE(x86.Sha256msg2, x86.X(words), x86.X(getScheduleRegister(4, n-1)))
		}
		a.emitVectorOp(x86.Paddd, sum, words, getWord(roundConstants, 16, n))
		a.SSE(x86.Sha256rnds2, x86.X(cdgh), x86.X(abef))
		a.shuffle(sum, x86.X(sum), swapHalves)
		a.SSE(x86.Sha256rnds2, x86.X(abef), x86.X(cdgh))
	}
	reverse()
	for n, unpack := range []x86.VectorOp{x86.Punpcklqdq, x86.Punpckhqdq} {
		a.emitVectorOp(unpack, sum, abef, x86.X(cdgh))
		a.emitVectorOp(x86.Paddd, sum, sum, x86.X(abcd+x86.XMM(n)))
		a.storeVector(getWord(digestState, 16, n), sum)
	}
	a.Ret()
}

// sha512 runs the rounds in general registers, while the vector unit works out
// the schedule a little ahead and leaves it below the stack pointer.
func (a *assembler) sha512() {
	const w, rounds, ahead = x86.W64, 80, 4
	scheduled := func(n int) x86.Operand { return getWord(x86.RSP, 8, n-rounds) }
	bigEndian := a.newByteSwapConstant(8)
	schedule := func(n int) {
		words := a.sha512Words(n/2, bigEndian)
		a.emitVectorOp(x86.Paddq, x86.XMM0, words, getWord(roundConstants, 8, n))
		a.storeVector(scheduled(n), x86.XMM0)
	}
	addSigma := func(sum, x x86.Operand, rotations ...uint8) {
		a.Rorx(w, amd64.Scratch, x, rotations[0])
		for _, count := range rotations[1:] {
			a.Rorx(w, amd64.Scratch2, x, count)
			a.Xor(w, scratch, scratch2)
		}
		a.Add(w, sum, scratch)
	}
	a.loadDigestArguments()
	a.loadDataAddresses(roundConstants)
	for n := 0; n < ahead; n += 2 {
		schedule(n)
	}
	registers := []x86.Reg{x86.RAX, x86.RBX, x86.RDX, x86.RDI, x86.RBP, x86.R9, x86.R12, x86.R13}
	a.withState(w, registers, rounds, func(n int, v []x86.Operand) {
		first, b, c, d, e, f, g, h := v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]
		if n%2 == 0 && n+ahead < rounds {
			schedule(n + ahead)
		}
		addChoice := func(x, y, selector x86.Operand) { // selector ? x : y
			a.Mov(w, scratch, x)
			a.Xor(w, scratch, y)
			a.And(w, scratch, selector)
			a.Xor(w, scratch, y)
			a.Add(w, h, scratch)
		}
		a.Add(w, h, scheduled(n))
		addChoice(f, g, e)
		addSigma(h, e, 14, 18, 41)
		a.Add(w, d, h)
		a.Mov(w, scratch2, b) // the majority is the first's where the other two differ
		a.Xor(w, scratch2, c)
		addChoice(first, c, scratch2)
		addSigma(h, first, 28, 34, 39)
	})
}

// sha512Words computes the nth pair of words of the schedule, and returns its register.
func (a *assembler) sha512Words(n int, bigEndian x86.Operand) x86.XMM {
	const straddling, sigma, part = x86.XMM0, x86.XMM1, x86.XMM2
	words := getScheduleRegister(8, n)
	if n < 8 {
		a.loadSwapped(words, getWord(digestBlock, 16, n), bigEndian)
		return words
	}
	loadStraddling := func(pair int) {
		a.VEXImm(x86.Palignr, x86.L128, straddling, getScheduleRegister(8, pair+1), x86.X(getScheduleRegister(8, pair)), 8)
	}
	addSigma := func(x x86.XMM, shift uint8, rotations ...uint8) {
		a.VEXShift(x86.Psrlq, x86.L128, sigma, x, shift)
		for _, count := range rotations {
			a.VEXShift(x86.Psrlq, x86.L128, part, x, count)
			a.xorVector(sigma, x86.X(part))
			a.VEXShift(x86.Psllq, x86.L128, part, x, 64-count)
			a.xorVector(sigma, x86.X(part))
		}
		a.emitVectorOp(x86.Paddq, words, words, x86.X(sigma))
	}
	loadStraddling(n - 8)
	addSigma(straddling, 7, 1, 8)
	loadStraddling(n - 4)
	a.emitVectorOp(x86.Paddq, words, words, x86.X(straddling))
	addSigma(getScheduleRegister(8, n-1), 6, 19, 61)
	return words
}
