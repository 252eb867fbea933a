package stubs

import (
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/memory/layout"
)

// AES (FIPS 197), and its modes CBC and CTR (NIST SP 800-38A). The library has expanded
// the key to big-endian ints, four for each round. A round waits several cycles for
// the one before, so modes whose blocks are independent work on several at once.

const (
	aesBlockSize   = 16
	parallelBlocks = 8 // in xmm0 and up

	aesOut, roundKeys, lastRoundKey = x86.R8, x86.RDI, x86.R9
	roundKey, keyOrder, chained     = x86.XMM8, x86.XMM9, x86.XMM10
)

func getOutput(offset int) x86.Operand { return x86.Indexed(aesOut, x86.RDX, 1, int32(offset)) }

// loadAESArguments prepares input, output and the keys.
func (a *assembler) loadAESArguments() {
	a.loadElementAddress(x86.RSI, x86.RDX, 1)
	a.loadElementAddress(aesOut, x86.R9, 1)
	a.Xor(x86.W32, rdx, rdx)
	a.Mov(x86.W32, x86.R(lastRoundKey), a.macros.Field(roundKeys, layout.ArrayLength))
	a.loadDataAddresses(roundKeys)
	a.Lea(x86.W64, lastRoundKey, x86.Indexed(roundKeys, lastRoundKey, 4, -aesBlockSize))
	a.copyVector(keyOrder, a.newByteSwapConstant(4))
}

// aesRound applies one key to the first n registers.
func (a *assembler) aesRound(op x86.VectorOp, n int, key x86.Operand) {
	a.loadSwapped(roundKey, key, x86.X(keyOrder))
	for block := range x86.XMM(n) {
		a.emitVectorOp(op, block, block, x86.X(roundKey))
	}
}

// aesRounds applies the keys from the first given to the last there is, which it leaves out.
func (a *assembler) aesRounds(op x86.VectorOp, n, first int) {
	a.aesRound(x86.Pxor, n, getWord(roundKeys, aesBlockSize, first))
	a.Lea(x86.W64, amd64.Scratch, getWord(roundKeys, aesBlockSize, first+1))
	loop := a.Here()
	a.aesRound(op, n, x86.Mem(amd64.Scratch, 0))
	a.Add(x86.W64, scratch, x86.Imm(aesBlockSize))
	a.Cmp(x86.W64, scratch, x86.R(lastRoundKey))
	a.Jcc(x86.Below, loop)
}

func (a *assembler) encrypt(n int) {
	a.aesRounds(x86.Aesenc, n, 0)
	a.aesRound(x86.Aesenclast, n, x86.Mem(lastRoundKey, 0))
}

// decrypt finds the key of its last round in front of the others.
func (a *assembler) decrypt(n int) {
	a.aesRounds(x86.Aesdec, n, 1)
	a.aesRound(x86.Aesdec, n, x86.Mem(lastRoundKey, 0))
	a.aesRound(x86.Aesdeclast, n, x86.Mem(roundKeys, 0))
}

func (a *assembler) aesBlock(cipher func(n int)) {
	a.Mov(x86.W32, x86.R(roundKeys), getArg(2))
	a.loadAESArguments()
	a.copyVector(x86.XMM0, getInput(0))
	cipher(1)
	a.storeVector(getOutput(0), x86.XMM0)
	a.Ret()
}

// emitBlockLoop has body fill n registers at a time, and stores them.
func (a *assembler) emitBlockLoop(n int, body func()) {
	a.emitLoop(int32(n*aesBlockSize), func() {
		body()
		for i := range n {
			a.storeVector(getOutput(i*aesBlockSize), x86.XMM(i))
		}
	})
}

// withChainingValue runs loops with the last block of ciphertext in chained.
func (a *assembler) withChainingValue(loops func()) {
	last := a.macros.Field(x86.RAX, layout.ArrayData)
	a.loadAESArguments()
	a.Mov(x86.W32, rax, getArg(6))
	a.copyVector(chained, last)
	loops()
	a.storeVector(last, chained)
	a.Ret()
}

func (a *assembler) encryptCBC() {
	a.withChainingValue(func() {
		a.emitBlockLoop(1, func() {
			a.emitVectorOp(x86.Pxor, x86.XMM0, chained, getInput(0))
			a.encrypt(1)
			a.copyVector(chained, x86.X(x86.XMM0))
		})
	})
}

func (a *assembler) decryptCBC() {
	a.withChainingValue(func() {
		for _, n := range []int{parallelBlocks, 1} {
			a.emitBlockLoop(n, func() {
				for i := range n {
					a.copyVector(x86.XMM(i), getInput(i*aesBlockSize))
				}
				a.decrypt(n)
				for i := range n {
					a.xorVector(x86.XMM(i), x86.X(chained))
					a.copyVector(chained, getInput(i*aesBlockSize))
				}
			})
		}
	})
}

// counterMode consumes the rest of the key stream, then does whole blocks, and then
// makes one more block of key stream for the rest.
func (a *assembler) counterMode() {
	const counter, stream, used, high, low = x86.RAX, x86.RBX, x86.RBP, x86.R12, x86.R13
	a.loadAESArguments()
	for n, r := range []x86.Reg{counter, stream, used} {
		a.Mov(x86.W32, x86.R(r), getArg(len(amd64.Args)+n))
	}
	a.loadDataAddresses(counter, stream)
	for n, half := range []x86.Reg{high, low} {
		a.Mov(x86.W64, x86.R(half), getWord(counter, 8, n))
		a.Bswap(x86.W64, half)
	}
	bigEndian := a.newByteSwapConstant(8)
	keyStream := func(n int) {
		for block := range x86.XMM(n) {
			a.Movq(x86.X(block), x86.R(high))
			a.Movq(x86.X(amd64.FloatScratch), x86.R(low))
			a.emitVectorOp(x86.Punpcklqdq, block, block, x86.X(amd64.FloatScratch))
			a.emitVectorOp(x86.Pshufb, block, block, bigEndian)
			a.Add(x86.W64, x86.R(low), x86.Imm(1))
			a.Adc(x86.W64, x86.R(high), x86.Imm(0))
		}
		a.encrypt(n)
	}

	blocks, done := a.NewLabel(), a.NewLabel()
	bytes := a.Here()
	a.emitLoop(1, func() {
		a.Cmp(x86.W32, x86.R(used), x86.Imm(aesBlockSize))
		a.Jcc(x86.AboveEqual, blocks)
		a.Movzx(x86.W32, amd64.Scratch, x86.W8, getInput(0))
		a.Xor(x86.W8, scratch, x86.Indexed(stream, used, 1, 0))
		a.Mov(x86.W8, getOutput(0), scratch)
		a.Inc(x86.W32, x86.R(used))
	})
	a.Jmp(done)

	a.Bind(blocks)
	for _, n := range []int{parallelBlocks, 1} {
		a.emitBlockLoop(n, func() {
			keyStream(n)
			for i := range n {
				a.xorVector(x86.XMM(i), getInput(i*aesBlockSize))
			}
		})
	}
	a.Jcc(a.compareRemaining(1), done)
	keyStream(1)
	a.storeVector(x86.Mem(stream, 0), x86.XMM0)
	a.Xor(x86.W32, x86.R(used), x86.R(used))
	a.Jmp(bytes)

	a.Bind(done)
	for n, half := range []x86.Reg{high, low} {
		a.Bswap(x86.W64, half)
		a.Mov(x86.W64, getWord(counter, 8, n), x86.R(half))
	}
	a.Mov(x86.W32, scratch, x86.R(used))
	a.Ret()
}
