// Package stubs has the routines that are written in x86-64 instructions, because the macro
// assembler cannot express them: the bulk stubs, and most intrinsic stubs. Package layout
// specifies the arguments and the result of each intrinsic stub.
package stubs

import (
	"golang.org/x/sys/cpu"

	"gvm/classfile"
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/macro"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
)

// assembler emits instructions, and uses the macro assembler to address objects.
type assembler struct {
	*x86.Assembler
	amd64.CPU
	macros *macro.Assembler
}

func newAssembler(m *macro.Assembler) *assembler {
	return &assembler{Assembler: macro.GetEncoder(m), macros: m}
}

var (
	rax, rbx, rcx, rdx = x86.R(x86.RAX), x86.R(x86.RBX), x86.R(x86.RCX), x86.R(x86.RDX)
	rsi, rdi, rsp      = x86.R(x86.RSI), x86.R(x86.RDI), x86.R(x86.RSP)
	scratch, scratch2  = x86.R(amd64.Scratch), x86.R(amd64.Scratch2)
)

// getArg returns the location of the stub's argument n.
func getArg(n int) x86.Operand {
	if n < len(amd64.Args) {
		return x86.R(amd64.Args[n])
	}
	return x86.Mem(amd64.Thread, int32(layout.ThreadArgs+layout.SlotSize*n))
}

func (a *assembler) load(kind classfile.Kind, dst x86.Reg, src x86.Operand) {
	a.macros.Load(kind, asm.Plain, x86.R(dst), src)
}

// hostHasSHA reads the one feature that package cpu does not. It needs a processor with AVX2.
func hostHasSHA() bool

func always(amd64.CPU) bool     { return true }
func hasAVX2(c amd64.CPU) bool  { return c.AVX2 }
func hasAES(c amd64.CPU) bool   { return c.AVX2 && cpu.X86.HasAES }
func hasCLMUL(c amd64.CPU) bool { return c.AVX2 && cpu.X86.HasPCLMULQDQ }
func hasSHA(c amd64.CPU) bool   { return c.AVX2 && hostHasSHA() }

var intrinsics = [layout.IntrinsicStubCount]struct {
	isSupported func(amd64.CPU) bool
	emit        func(*assembler)
}{
	layout.IndexOfByte:         {always, func(a *assembler) { a.indexOf(latin1) }},
	layout.IndexOfChar:         {always, func(a *assembler) { a.indexOf(utf16) }},
	layout.CountPositives:      {always, (*assembler).countPositives},
	layout.HashUnsignedBytes:   {always, func(a *assembler) { a.hash(classfile.Boolean, x86.Pmovzxbd) }},
	layout.HashBytes:           {always, func(a *assembler) { a.hash(classfile.Byte, x86.Pmovsxbd) }},
	layout.HashChars:           {always, func(a *assembler) { a.hash(classfile.Char, x86.Pmovzxwd) }},
	layout.HashShorts:          {always, func(a *assembler) { a.hash(classfile.Short, x86.Pmovsxwd) }},
	layout.HashInts:            {always, func(a *assembler) { a.hash(classfile.Int, x86.Movdqu) }},
	layout.Compress:            {always, (*assembler).compress},
	layout.Inflate:             {always, (*assembler).inflate},
	layout.IndexOfBytes:        {hasAVX2, func(a *assembler) { a.indexOfString(latin1, latin1) }},
	layout.IndexOfChars:        {hasAVX2, func(a *assembler) { a.indexOfString(utf16, utf16) }},
	layout.IndexOfBytesInChars: {hasAVX2, func(a *assembler) { a.indexOfString(utf16, latin1) }},
	layout.MultiplyInts:        {always, (*assembler).multiplyInts},
	layout.Montgomery:          {always, (*assembler).montgomery},
	layout.CRC32Byte:           {hasCLMUL, func(a *assembler) { a.crcOfByte(ieee) }},
	layout.CRC32:               {hasCLMUL, func(a *assembler) { a.crc(ieee) }},
	layout.CRC32C:              {hasCLMUL, func(a *assembler) { a.crc(castagnoli) }},
	layout.MD5:                 {hasAVX2, (*assembler).md5},
	layout.SHA1:                {hasSHA, (*assembler).sha1},
	layout.SHA256:              {hasSHA, (*assembler).sha256},
	layout.SHA512:              {hasAVX2, (*assembler).sha512},
	layout.EncryptBlock:        {hasAES, func(a *assembler) { a.aesBlock(a.encrypt) }},
	layout.DecryptBlock:        {hasAES, func(a *assembler) { a.aesBlock(a.decrypt) }},
	layout.EncryptCBC:          {hasAES, (*assembler).encryptCBC},
	layout.DecryptCBC:          {hasAES, (*assembler).decryptCBC},
	layout.CounterMode:         {hasAES, (*assembler).counterMode},
	layout.GHASH:               {hasCLMUL, (*assembler).ghash},
	layout.EncodeBase64:        {hasAVX2, func(a *assembler) { a.base64(a.encodeBase64) }},
	layout.DecodeBase64:        {hasAVX2, func(a *assembler) { a.base64(a.decodeBase64) }},
}

// HasIntrinsic reports whether this package implements stub for c.
func HasIntrinsic(c amd64.CPU, stub layout.IntrinsicStub) bool {
	return intrinsics[stub].emit != nil && intrinsics[stub].isSupported(c)
}

// EmitIntrinsic emits a stub for which HasIntrinsic is true.
func EmitIntrinsic(m *macro.Assembler, c amd64.CPU, stub layout.IntrinsicStub) {
	a := newAssembler(m)
	a.CPU = c
	intrinsics[stub].emit(a)
}
