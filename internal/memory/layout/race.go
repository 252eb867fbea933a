//go:build race

package layout

// HasMathStubs is false because the race detector makes every Go function enter the runtime.
const HasMathStubs = false
