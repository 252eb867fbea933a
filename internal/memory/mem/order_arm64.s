#include "textflag.h"

// The operands of DMB, all for the inner shareable domain.
#define ISHLD 0x9
#define ISHST 0xa
#define ISH 0xb

TEXT ·Fence(SB), NOSPLIT|NOFRAME, $0-0
	DMB $ISH
	RET

TEXT ·Acquire(SB), NOSPLIT|NOFRAME, $0-0
	DMB $ISHLD
	RET

TEXT ·Publish(SB), NOSPLIT|NOFRAME, $0-0
	DMB $ISHST
	RET
