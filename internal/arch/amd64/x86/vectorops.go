package x86

// VectorOp is an SSE or AVX operation, named by its mnemonic.
type VectorOp uint8

// The vector operations.
const (
	// Moves. Movaps and Movdqa need aligned memory, as do the SSE forms of all packed operations.
	Movss VectorOp = iota
	Movsd
	Movups
	Movaps
	Movdqu
	Movdqa

	// Floating point: scalar or packed, single or double.
	Addss
	Addsd
	Addps
	Addpd
	Subss
	Subsd
	Subps
	Subpd
	Mulss
	Mulsd
	Mulps
	Mulpd
	Divss
	Divsd
	Divps
	Divpd
	Minss
	Minsd
	Minps
	Minpd
	Maxss
	Maxsd
	Maxps
	Maxpd
	Sqrtss
	Sqrtsd
	Sqrtps
	Sqrtpd
	Cmpss
	Cmpsd
	Cmpps
	Cmppd
	Ucomiss
	Ucomisd
	Roundss
	Roundsd
	Cvtss2sd
	Cvtsd2ss
	Cvtdq2ps
	Cvtdq2pd

	// Bitwise. Andnps and Pandn compute ^x & y.
	Andps
	Andnps
	Orps
	Xorps
	Pand
	Pandn
	Por
	Pxor
	Ptest

	// Packed integers: bytes, words, doublewords or quadwords.
	Paddb
	Paddw
	Paddd
	Paddq
	Psubb
	Psubw
	Psubd
	Psubq
	Pmullw
	Pmuludq
	Pmaddubsw
	Pmaddwd
	Psadbw
	Pmulld
	Pminsd
	Pmaxsd
	Pabsd
	Pcmpeqb
	Pcmpeqw
	Pcmpeqd
	Pcmpeqq
	Pcmpgtb
	Pcmpgtw
	Pcmpgtd
	Pcmpgtq

	// The sign of each lane, gathered in a general-purpose register.
	Pmovmskb
	Movmskps
	Movmskpd

	// Rearranging lanes.
	Punpcklbw
	Punpcklwd
	Punpckldq
	Punpcklqdq
	Punpckhbw
	Punpckhwd
	Punpckhdq
	Punpckhqdq
	Packuswb
	Palignr
	Pshufb
	Pshufd
	Pshuflw
	Pmovsxbw
	Pmovsxbd
	Pmovsxwd
	Pmovsxdq
	Pmovzxbw
	Pmovzxbd
	Pmovzxwd
	Pmovzxdq

	// Cryptography. Sha256rnds2 reads xmm0 as well.
	Aesenc
	Aesenclast
	Aesdec
	Aesdeclast
	Pclmulqdq
	Sha1rnds4
	Sha1nexte
	Sha1msg1
	Sha1msg2
	Sha256rnds2
	Sha256msg1
	Sha256msg2

	// AVX2 alone. Vpermq and the two that move 128 bits take L256.
	Vpbroadcastb
	Vpbroadcastw
	Vpbroadcastd
	Vpbroadcastq
	Vpermq
	Vinserti128
	Vextracti128

	// Fused multiply-add: 213 is dst = x*dst + y, and 231 is dst = x*y + dst.
	Vfmadd213ss
	Vfmadd213sd
	Vfmadd213ps
	Vfmadd213pd
	Vfmadd231ss
	Vfmadd231sd
	Vfmadd231ps
	Vfmadd231pd
)

// The immediates of Roundss and Roundsd.
const (
	RoundToEven = 8 + iota // 8 keeps an inexact result from being signalled
	RoundDown
	RoundUp
	RoundToZero
)

type vectorEncoding struct {
	name   string
	load   opcode // with the destination in reg
	store  opcode // with the destination in rm
	traits vectorTraits
}

type vectorTraits uint8

const (
	oneSource vectorTraits = 1 << iota // the VEX form has no third operand
	hasImm
	toMask // the destination is a general-purpose register
	sseOnly
	vexOnly
	vexW
)

func (op VectorOp) String() string { return vectorOps[op].name }

var vectorOps = [...]vectorEncoding{
	Movss:  {"movss", pF3 | x0F | 0x10, pF3 | x0F | 0x11, oneSource},
	Movsd:  {"movsd", pF2 | x0F | 0x10, pF2 | x0F | 0x11, oneSource},
	Movups: {"movups", x0F | 0x10, x0F | 0x11, oneSource},
	Movaps: {"movaps", x0F | 0x28, x0F | 0x29, oneSource},
	Movdqu: {"movdqu", pF3 | x0F | 0x6F, pF3 | x0F | 0x7F, oneSource},
	Movdqa: {"movdqa", p66 | x0F | 0x6F, p66 | x0F | 0x7F, oneSource},

	Addss:    {"addss", pF3 | x0F | 0x58, 0, 0},
	Addsd:    {"addsd", pF2 | x0F | 0x58, 0, 0},
	Addps:    {"addps", x0F | 0x58, 0, 0},
	Addpd:    {"addpd", p66 | x0F | 0x58, 0, 0},
	Subss:    {"subss", pF3 | x0F | 0x5C, 0, 0},
	Subsd:    {"subsd", pF2 | x0F | 0x5C, 0, 0},
	Subps:    {"subps", x0F | 0x5C, 0, 0},
	Subpd:    {"subpd", p66 | x0F | 0x5C, 0, 0},
	Mulss:    {"mulss", pF3 | x0F | 0x59, 0, 0},
	Mulsd:    {"mulsd", pF2 | x0F | 0x59, 0, 0},
	Mulps:    {"mulps", x0F | 0x59, 0, 0},
	Mulpd:    {"mulpd", p66 | x0F | 0x59, 0, 0},
	Divss:    {"divss", pF3 | x0F | 0x5E, 0, 0},
	Divsd:    {"divsd", pF2 | x0F | 0x5E, 0, 0},
	Divps:    {"divps", x0F | 0x5E, 0, 0},
	Divpd:    {"divpd", p66 | x0F | 0x5E, 0, 0},
	Minss:    {"minss", pF3 | x0F | 0x5D, 0, 0},
	Minsd:    {"minsd", pF2 | x0F | 0x5D, 0, 0},
	Minps:    {"minps", x0F | 0x5D, 0, 0},
	Minpd:    {"minpd", p66 | x0F | 0x5D, 0, 0},
	Maxss:    {"maxss", pF3 | x0F | 0x5F, 0, 0},
	Maxsd:    {"maxsd", pF2 | x0F | 0x5F, 0, 0},
	Maxps:    {"maxps", x0F | 0x5F, 0, 0},
	Maxpd:    {"maxpd", p66 | x0F | 0x5F, 0, 0},
	Sqrtss:   {"sqrtss", pF3 | x0F | 0x51, 0, 0},
	Sqrtsd:   {"sqrtsd", pF2 | x0F | 0x51, 0, 0},
	Sqrtps:   {"sqrtps", x0F | 0x51, 0, oneSource},
	Sqrtpd:   {"sqrtpd", p66 | x0F | 0x51, 0, oneSource},
	Cmpss:    {"cmpss", pF3 | x0F | 0xC2, 0, hasImm},
	Cmpsd:    {"cmpsd", pF2 | x0F | 0xC2, 0, hasImm},
	Cmpps:    {"cmpps", x0F | 0xC2, 0, hasImm},
	Cmppd:    {"cmppd", p66 | x0F | 0xC2, 0, hasImm},
	Ucomiss:  {"ucomiss", x0F | 0x2E, 0, oneSource},
	Ucomisd:  {"ucomisd", p66 | x0F | 0x2E, 0, oneSource},
	Roundss:  {"roundss", p66 | x0F3A | 0x0A, 0, hasImm},
	Roundsd:  {"roundsd", p66 | x0F3A | 0x0B, 0, hasImm},
	Cvtss2sd: {"cvtss2sd", pF3 | x0F | 0x5A, 0, 0},
	Cvtsd2ss: {"cvtsd2ss", pF2 | x0F | 0x5A, 0, 0},
	Cvtdq2ps: {"cvtdq2ps", x0F | 0x5B, 0, oneSource},
	Cvtdq2pd: {"cvtdq2pd", pF3 | x0F | 0xE6, 0, oneSource},

	Andps:  {"andps", x0F | 0x54, 0, 0},
	Andnps: {"andnps", x0F | 0x55, 0, 0},
	Orps:   {"orps", x0F | 0x56, 0, 0},
	Xorps:  {"xorps", x0F | 0x57, 0, 0},
	Pand:   {"pand", p66 | x0F | 0xDB, 0, 0},
	Pandn:  {"pandn", p66 | x0F | 0xDF, 0, 0},
	Por:    {"por", p66 | x0F | 0xEB, 0, 0},
	Pxor:   {"pxor", p66 | x0F | 0xEF, 0, 0},
	Ptest:  {"ptest", p66 | x0F38 | 0x17, 0, oneSource},

	Paddb:     {"paddb", p66 | x0F | 0xFC, 0, 0},
	Paddw:     {"paddw", p66 | x0F | 0xFD, 0, 0},
	Paddd:     {"paddd", p66 | x0F | 0xFE, 0, 0},
	Paddq:     {"paddq", p66 | x0F | 0xD4, 0, 0},
	Psubb:     {"psubb", p66 | x0F | 0xF8, 0, 0},
	Psubw:     {"psubw", p66 | x0F | 0xF9, 0, 0},
	Psubd:     {"psubd", p66 | x0F | 0xFA, 0, 0},
	Psubq:     {"psubq", p66 | x0F | 0xFB, 0, 0},
	Pmullw:    {"pmullw", p66 | x0F | 0xD5, 0, 0},
	Pmuludq:   {"pmuludq", p66 | x0F | 0xF4, 0, 0},
	Pmaddubsw: {"pmaddubsw", p66 | x0F38 | 0x04, 0, 0},
	Pmaddwd:   {"pmaddwd", p66 | x0F | 0xF5, 0, 0},
	Psadbw:    {"psadbw", p66 | x0F | 0xF6, 0, 0},
	Pmulld:    {"pmulld", p66 | x0F38 | 0x40, 0, 0},
	Pminsd:    {"pminsd", p66 | x0F38 | 0x39, 0, 0},
	Pmaxsd:    {"pmaxsd", p66 | x0F38 | 0x3D, 0, 0},
	Pabsd:     {"pabsd", p66 | x0F38 | 0x1E, 0, oneSource},
	Pcmpeqb:   {"pcmpeqb", p66 | x0F | 0x74, 0, 0},
	Pcmpeqw:   {"pcmpeqw", p66 | x0F | 0x75, 0, 0},
	Pcmpeqd:   {"pcmpeqd", p66 | x0F | 0x76, 0, 0},
	Pcmpeqq:   {"pcmpeqq", p66 | x0F38 | 0x29, 0, 0},
	Pcmpgtb:   {"pcmpgtb", p66 | x0F | 0x64, 0, 0},
	Pcmpgtw:   {"pcmpgtw", p66 | x0F | 0x65, 0, 0},
	Pcmpgtd:   {"pcmpgtd", p66 | x0F | 0x66, 0, 0},
	Pcmpgtq:   {"pcmpgtq", p66 | x0F38 | 0x37, 0, 0},

	Pmovmskb: {"pmovmskb", p66 | x0F | 0xD7, 0, oneSource | toMask},
	Movmskps: {"movmskps", x0F | 0x50, 0, oneSource | toMask},
	Movmskpd: {"movmskpd", p66 | x0F | 0x50, 0, oneSource | toMask},

	Punpcklbw:  {"punpcklbw", p66 | x0F | 0x60, 0, 0},
	Punpcklwd:  {"punpcklwd", p66 | x0F | 0x61, 0, 0},
	Punpckldq:  {"punpckldq", p66 | x0F | 0x62, 0, 0},
	Punpcklqdq: {"punpcklqdq", p66 | x0F | 0x6C, 0, 0},
	Punpckhbw:  {"punpckhbw", p66 | x0F | 0x68, 0, 0},
	Punpckhwd:  {"punpckhwd", p66 | x0F | 0x69, 0, 0},
	Punpckhdq:  {"punpckhdq", p66 | x0F | 0x6A, 0, 0},
	Punpckhqdq: {"punpckhqdq", p66 | x0F | 0x6D, 0, 0},
	Packuswb:   {"packuswb", p66 | x0F | 0x67, 0, 0},
	Palignr:    {"palignr", p66 | x0F3A | 0x0F, 0, hasImm},
	Pshufb:     {"pshufb", p66 | x0F38, 0, 0},
	Pshufd:     {"pshufd", p66 | x0F | 0x70, 0, oneSource | hasImm},
	Pshuflw:    {"pshuflw", pF2 | x0F | 0x70, 0, oneSource | hasImm},
	Pmovsxbw:   {"pmovsxbw", p66 | x0F38 | 0x20, 0, oneSource},
	Pmovsxbd:   {"pmovsxbd", p66 | x0F38 | 0x21, 0, oneSource},
	Pmovsxwd:   {"pmovsxwd", p66 | x0F38 | 0x23, 0, oneSource},
	Pmovsxdq:   {"pmovsxdq", p66 | x0F38 | 0x25, 0, oneSource},
	Pmovzxbw:   {"pmovzxbw", p66 | x0F38 | 0x30, 0, oneSource},
	Pmovzxbd:   {"pmovzxbd", p66 | x0F38 | 0x31, 0, oneSource},
	Pmovzxwd:   {"pmovzxwd", p66 | x0F38 | 0x33, 0, oneSource},
	Pmovzxdq:   {"pmovzxdq", p66 | x0F38 | 0x35, 0, oneSource},

	Aesenc:      {"aesenc", p66 | x0F38 | 0xDC, 0, 0},
	Aesenclast:  {"aesenclast", p66 | x0F38 | 0xDD, 0, 0},
	Aesdec:      {"aesdec", p66 | x0F38 | 0xDE, 0, 0},
	Aesdeclast:  {"aesdeclast", p66 | x0F38 | 0xDF, 0, 0},
	Pclmulqdq:   {"pclmulqdq", p66 | x0F3A | 0x44, 0, hasImm},
	Sha1rnds4:   {"sha1rnds4", x0F3A | 0xCC, 0, sseOnly | hasImm},
	Sha1nexte:   {"sha1nexte", x0F38 | 0xC8, 0, sseOnly},
	Sha1msg1:    {"sha1msg1", x0F38 | 0xC9, 0, sseOnly},
	Sha1msg2:    {"sha1msg2", x0F38 | 0xCA, 0, sseOnly},
	Sha256rnds2: {"sha256rnds2", x0F38 | 0xCB, 0, sseOnly},
	Sha256msg1:  {"sha256msg1", x0F38 | 0xCC, 0, sseOnly},
	Sha256msg2:  {"sha256msg2", x0F38 | 0xCD, 0, sseOnly},

	Vpbroadcastb: {"vpbroadcastb", p66 | x0F38 | 0x78, 0, vexOnly | oneSource},
	Vpbroadcastw: {"vpbroadcastw", p66 | x0F38 | 0x79, 0, vexOnly | oneSource},
	Vpbroadcastd: {"vpbroadcastd", p66 | x0F38 | 0x58, 0, vexOnly | oneSource},
	Vpbroadcastq: {"vpbroadcastq", p66 | x0F38 | 0x59, 0, vexOnly | oneSource},
	Vpermq:       {"vpermq", p66 | x0F3A, 0, vexOnly | vexW | oneSource | hasImm},
	Vinserti128:  {"vinserti128", p66 | x0F3A | 0x38, 0, vexOnly | hasImm},
	Vextracti128: {"vextracti128", 0, p66 | x0F3A | 0x39, vexOnly | oneSource | hasImm},

	Vfmadd213ss: {"vfmadd213ss", p66 | x0F38 | 0xA9, 0, vexOnly},
	Vfmadd213sd: {"vfmadd213sd", p66 | x0F38 | 0xA9, 0, vexOnly | vexW},
	Vfmadd213ps: {"vfmadd213ps", p66 | x0F38 | 0xA8, 0, vexOnly},
	Vfmadd213pd: {"vfmadd213pd", p66 | x0F38 | 0xA8, 0, vexOnly | vexW},
	Vfmadd231ss: {"vfmadd231ss", p66 | x0F38 | 0xB9, 0, vexOnly},
	Vfmadd231sd: {"vfmadd231sd", p66 | x0F38 | 0xB9, 0, vexOnly | vexW},
	Vfmadd231ps: {"vfmadd231ps", p66 | x0F38 | 0xB8, 0, vexOnly},
	Vfmadd231pd: {"vfmadd231pd", p66 | x0F38 | 0xB8, 0, vexOnly | vexW},
}
