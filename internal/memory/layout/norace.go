//go:build !race

package layout

// HasMathStubs says whether generated code may call the Go functions behind MathStubs.
const HasMathStubs = true
