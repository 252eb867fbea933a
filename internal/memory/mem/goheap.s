#include "funcdata.h"

// Go would put so large a frame on the heap, and clear it.
TEXT ·growStack(SB), $16777216-0
	NO_LOCAL_POINTERS
	RET
