package ir

// Vector is the body of a VectorLoop: the body of a counted loop, with each value
// widened to one lane for each of several trips.
//
// The VectorLoop runs it from the counter Args[0] while that is below Args[1], and
// its result is the counter at which the scalar loop takes over.
type Vector struct {
	Lanes int
	Steps []VectorStep
}

// VectorStep is one step. Op is arithmetic on the steps X and Y, or one of these:
//
//	Param  the invariant Args[Arg], in every lane
//	Pi     the counter
//	Phi    a reduction, which starts as Args[Arg] in every lane and continues as Y;
//	       its lanes are left in the thread's argument buffer
//	Load   from the array Args[Arg], at the counter plus Args[Arg+1]
//	Store  X, likewise
//	Select the lesser of X and Y if Aux is Lt, or else the greater
type VectorStep struct {
	Op        Op
	Kind, Mem Kind
	X, Y      int // -1 if there is none
	Arg       int
	Aux       int64 // a shift's count
	Register  uint8 // numbered from 0
}

// The most that a Vector may need.
const (
	MaxVectorRegisters = 14
	MaxVectorArrays    = 10
)
