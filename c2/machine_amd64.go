package c2

import "gvm/internal/arch/amd64/isel"

// newMachine selects the instructions of x86-64.
var newMachine = isel.NewMachine
