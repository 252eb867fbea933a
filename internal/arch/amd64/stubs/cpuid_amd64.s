#include "textflag.h"

// func hostHasSHA() bool
TEXT ·hostHasSHA(SB), NOSPLIT, $0-1
	MOVL  $7, AX
	XORL  CX, CX
	CPUID
	BTL   $29, BX
	SETCS ret+0(FP)
	RET
