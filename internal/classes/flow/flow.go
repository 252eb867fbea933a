// Package flow analyses one method's bytecode: its basic blocks, the kind of
// value in each local and stack slot, and which locals are live.
//
// The code must be verified and free of jsr. No StackMapTable is needed, so old
// and generated classes are treated like any other.
//
// Invariant: a slot is a Reference at some instruction only if, on every path
// there, exceptional ones included, it was a Reference ever since it was last
// written. A collector that updates just those slots never leaves a stale one
// that is used later.
package flow

import (
	"slices"
	"sync"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// BCI is an offset into a method's code.
type BCI = classfile.BCI

// A Flow is the analysis of one method. It is safe for concurrent use.
type Flow struct {
	Blocks []*Block // in bci order, covering all the code

	pool *classfile.Pool
	code *classfile.Code

	liveOnce sync.Once
	live     liveness

	balancedOnce sync.Once
	isBalanced   bool
}

// A Block is a run of instructions that is entered only at the top, and that
// the same exception handlers cover throughout.
type Block struct {
	Index      int
	Start, End BCI // End is exclusive
	// Succs are the distinct normal successors: jump targets, then the next
	// block if control falls through. Handlers are the distinct blocks that an
	// exception can lead to, in table order. Unreachable blocks have neither.
	Succs    []*Block
	Handlers []*Block

	last  BCI              // of the final instruction
	entry []classfile.Kind // nil if unreachable
}

// Reachable reports whether any path leads to the block. Compilers other than
// javac leave dead code behind, about which nothing is known.
func (b *Block) Reachable() bool { return b.entry != nil }

// Analyze analyses a method with the given parameters, receiver included.
func Analyze(pool *classfile.Pool, code *classfile.Code, params []classfile.Kind) *Flow {
	f := &Flow{pool: pool, code: code}
	f.findBlocks()
	f.inferKinds(params)
	return f
}

// BlockAt returns the block that contains bci.
func (f *Flow) BlockAt(bci BCI) *Block {
	i, _ := slices.BinarySearchFunc(f.Blocks, bci, func(b *Block, bci BCI) int { return int(b.End - 1 - bci) })
	return f.Blocks[i]
}

func (f *Flow) findBlocks() {
	const instruction, leader = 1, 2
	code := f.code.Bytes
	marks := make([]uint8, len(code)+1)
	count := 0
	markLeader := func(bci BCI) {
		if marks[bci]&leader == 0 {
			marks[bci] |= leader
			count++
		}
	}
	markLeader(0)
	markLeader(BCI(len(code)))
	for _, h := range f.code.Handlers {
		markLeader(h.Start)
		markLeader(h.End)
		markLeader(h.Target)
	}
	targets := make([]BCI, 0, 8)
	for bci := BCI(0); int(bci) < len(code); {
		marks[bci] |= instruction
		next := bci + BCI(bytecode.Length(code, bci))
		if op := bytecode.Op(code[bci]); op.IsBranch() || !op.FallsThrough() {
			in := bytecode.Decode(code, bci)
			for _, target := range in.AppendTargets(targets, code) {
				markLeader(target)
			}
			markLeader(next)
		}
		bci = next
	}

	blocks := make([]Block, count-1)
	f.Blocks = make([]*Block, len(blocks))
	start := BCI(0)
	for i := range blocks {
		end, last := start+1, start
		for ; marks[end]&leader == 0; end++ {
			if marks[end] != 0 {
				last = end
			}
		}
		blocks[i] = Block{Index: i, Start: start, End: end, last: last}
		f.Blocks[i], start = &blocks[i], end
	}
}

// connect finds the edges out of a reachable block. listed has an element for
// each block, and is all false before and after.
func (f *Flow) connect(b *Block, listed []bool) {
	distinct := func(bcis []BCI) []*Block {
		blocks := make([]*Block, 0, len(bcis))
		for _, bci := range bcis {
			if to := f.BlockAt(bci); !listed[to.Index] {
				listed[to.Index] = true
				blocks = append(blocks, to)
			}
		}
		for _, to := range blocks {
			listed[to.Index] = false
		}
		return blocks
	}
	last := bytecode.Decode(f.code.Bytes, b.last)
	bcis := last.AppendTargets(make([]BCI, 0, 8), f.code.Bytes)
	if last.Op.FallsThrough() {
		bcis = append(bcis, b.End)
	}
	b.Succs = distinct(bcis)

	bcis = bcis[:0]
	for _, h := range f.code.Handlers {
		if h.Covers(b.Start) {
			bcis = append(bcis, h.Target)
		}
	}
	b.Handlers = distinct(bcis)
}
