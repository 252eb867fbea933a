// Package fastmath computes the common functions of java.lang.Math, in every tier.
//
// Unlike StrictMath, Math may return any result within one unit in the last place.
// So each function here looks up the nearest of 128 points in a table, and needs only
// a short polynomial for the remainder (Tang, "Table-lookup algorithms for
// elementary functions", 1991). Results are within 0.53 units. Unusual arguments
// are left to package fdlibm.
//
// Compiled code calls these functions directly, so they must not allocate or panic.
// They use no fused multiply-add, which Go would test for at each use; where a product
// must be exact, the low bits of its factors are cleared.
package fastmath

import "math"

//go:generate go test -run TestTables -update

const points = 128

// A pair is a number with more digits than a float has: hi + lo.
type pair struct{ hi, lo float64 }

// sum returns a + b exactly, if a is zero or has no smaller an exponent than b.
func sum(a, b float64) pair {
	hi := a + b
	return pair{hi, a - hi + b}
}

// rounder, added to a number below 2^51, leaves the nearest integer in the low bits.
const rounder = 0x1.8p52

// clearLowBits keeps 26 significant bits, so that the product of two such numbers is exact.
func clearLowBits(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ (1<<27 - 1)) }
