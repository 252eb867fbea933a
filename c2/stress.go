package c2

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"

	"gvm/c2/ir"
	"gvm/c2/opt"
	"gvm/internal/ci"
)

// Stress selects the modes that make c2 decide at random. The code must still be right.
type Stress struct {
	GCM  bool // move floating operations to random legal positions
	IGVN bool // skip optional passes, and leave arithmetic on constants unfolded
	Seed uint64
}

// A stressor makes the random decisions of one compilation.
type stressor struct {
	Stress
	random *rand.Rand
}

// newStressor seeds by the method rather than the compile id, so that a failure
// repeats whatever else has been compiled before.
func newStressor(stress Stress, task *ci.Task) stressor {
	if !stress.GCM && !stress.IGVN {
		return stressor{}
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, task.Method, task.Method.Descriptor, task.OSR)
	return stressor{stress, rand.New(rand.NewPCG(stress.Seed, hash.Sum64()))}
}

// newFoldFilter returns a value for ir.Graph.SkipFold. Half of the compilations fold as usual.
func (s stressor) newFoldFilter() func() bool {
	if !s.IGVN || s.random.IntN(2) == 0 {
		return nil
	}
	probability := s.random.Float64()
	return func() bool { return s.random.Float64() < probability }
}

func (s stressor) skipsPass() bool { return s.IGVN && s.random.IntN(6) == 0 }

// reschedule runs after each pass.
func (s stressor) reschedule(g *ir.Graph) {
	if s.GCM && !g.Scheduled && s.random.IntN(4) == 0 {
		opt.ScheduleRandomly(g, s.random)
	}
}
