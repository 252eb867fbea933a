package parse

import (
	"fmt"
	"math"

	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/layout"
)

const aesBlockSize = 16

// findField returns a field of a library class. A library without it is not compiled.
func findField(c *model.Class, name string) *model.Field {
	f := c.LookupField(name, "")
	if f == nil {
		panic(bailout{fmt.Errorf("intrinsic needs the field %s.%s", c.Name, name)})
	}
	return f
}

// checkMinLength checks that an array has that many elements, and returns it.
func (e *expansion) checkMinLength(count int, array *ir.Value) *ir.Value {
	return e.checkRange(array, e.g.Int(0), e.g.Int(count), 1)
}

// loadReceiverArray loads a field of the receiver, an array of at least count elements.
func (e *expansion) loadReceiverArray(name string, count int) *ir.Value {
	return e.checkMinLength(count, e.loadField(e.args[0], findField(e.callee.Class, name)))
}

// complement goes between the value of a CRC32 and its remainder.
func (e *expansion) complement(v *ir.Value) *ir.Value { return e.addOp(ir.Xor, ir.Int, v, e.g.Int(-1)) }

func (e *expansion) crc32OfByte(k layout.IntrinsicStub) *ir.Value {
	return e.complement(e.callStub(k, ir.Int, ir.Void, e.args[1], e.complement(e.args[0])))
}

func (e *expansion) crc32(k layout.IntrinsicStub) *ir.Value {
	from, count := e.args[2], e.args[3]
	bytes := e.checkRange(e.requireNonNullArg(1), from, count, 1)
	return e.complement(e.callStub(k, ir.Int, ir.Void, bytes, from, e.addOp(ir.Add, ir.Int, from, count), e.complement(e.args[0])))
}

func (e *expansion) crc32c(k layout.IntrinsicStub) *ir.Value {
	from, to := e.args[2], e.args[3]
	return e.callStub(k, ir.Int, ir.Void, e.checkFromTo(e.args[1], from, to, 1), from, to, e.args[0])
}

// A digest takes in blocks of sixteen words. Its stub may borrow the class's round constants.
type digest struct {
	word                  classfile.Kind
	stateWords, constants int
}

func (d digest) compress(e *expansion, k layout.IntrinsicStub) *ir.Value {
	from := e.args[2]
	args := []*ir.Value{e.checkRange(e.args[1], from, e.g.Int(16*d.word.Size()), 1), from, e.loadReceiverArray("state", d.stateWords)}
	if d.constants > 0 {
		args = append(args, e.loadReceiverArray("ROUND_CONSTS", d.constants))
	}
	e.callStub(k, ir.Void, d.word, args...)
	return nil
}

// roundKeys returns the expanded key of an AESCrypt, which has at least ten rounds.
func (e *expansion) roundKeys(cipher *ir.Value, aes *model.Class) *ir.Value {
	return e.checkMinLength(4*(10+1), e.loadField(cipher, findField(aes, "K")))
}

func (e *expansion) aesBlock(k layout.IntrinsicStub) *ir.Value {
	from, at, count := e.args[2], e.args[4], e.g.Int(aesBlockSize)
	in, out := e.checkRange(e.args[1], from, count, 1), e.checkRange(e.args[3], at, count, 1)
	e.callStub(k, ir.Void, classfile.Byte, in, from, e.roundKeys(e.args[0], e.callee.Class), out, at)
	return nil
}

// modeArguments returns those that the stubs of all modes start with. It leaves
// ciphers other than AES to the real method.
func (e *expansion) modeArguments() []*ir.Value {
	aes, err := e.Resolver.LoadType(e.callee.Class.Loader, "Lcom/sun/crypto/provider/AESCrypt;")
	if aes == nil {
		panic(bailout{fmt.Errorf("intrinsic needs the class AESCrypt: %v", err)})
	}
	cipher := e.nullCheck(e.loadField(e.args[0], findField(e.callee.Class, "embeddedCipher")))
	e.branchToSlowPathUnless(e.hasClass(cipher, aes))
	keys := e.roundKeys(e.refine(cipher, ir.Type{Class: aes, Exact: true, NonNull: true}, nil), aes)
	from, count, at := e.args[2], e.args[3], e.args[5]
	return []*ir.Value{e.checkRange(e.args[1], from, count, 1), from, count, e.checkRange(e.args[4], at, count, 1), at, keys}
}

func (e *expansion) chainBlocks(k layout.IntrinsicStub) *ir.Value {
	args, count := e.modeArguments(), e.args[3]
	e.guardOrBranch(e.hasBits(count, aesBlockSize-1).negate())
	e.callStub(k, ir.Void, classfile.Byte, append(args, e.loadReceiverArray("r", aesBlockSize))...)
	return count
}

func (e *expansion) counterMode(k layout.IntrinsicStub) *ir.Value {
	used := e.fieldOf(e.args[0], findField(e.callee.Class, "used"))
	args := append(e.modeArguments(), e.loadReceiverArray("counter", aesBlockSize), e.loadReceiverArray("encryptedCounter", aesBlockSize), e.load(used))
	e.store(used, e.callStub(k, ir.Int, classfile.Byte, args...))
	return e.args[3]
}

func (e *expansion) ghash(k layout.IntrinsicStub, blocks, state, subkey *ir.Value) *ir.Value {
	e.guardOrBranch(condition{ir.BelowEq, blocks, e.g.Int(math.MaxInt32 / aesBlockSize)})
	from, count := e.args[1], e.addOp(ir.Mul, ir.Int, blocks, e.g.Int(aesBlockSize))
	e.callStub(k, ir.Void, ir.Long, e.checkRange(e.args[0], from, count, 1), from, count, e.checkMinLength(2, state), e.checkMinLength(2, subkey))
	return nil
}

func (e *expansion) encodeBase64(k layout.IntrinsicStub) *ir.Value {
	from, to, at := e.args[2], e.args[3], e.args[5]
	in, count := e.checkFromTo(e.args[1], from, to, 1), e.addOp(ir.Sub, ir.Int, to, from)
	groups := e.addOp(ir.Div, ir.Int, count, e.g.Int(3))
	e.guardOrBranch(condition{ir.Eq, e.addOp(ir.Mul, ir.Int, groups, e.g.Int(3)), count})
	out := e.checkRange(e.args[4], at, e.addOp(ir.Add, ir.Int, count, groups), 1)
	e.guardOrBranch(condition{ir.Ne, in, out})
	e.callStub(k, ir.Void, classfile.Byte, in, from, to, out, at, e.args[6])
	return nil
}

// decodeBase64 may stop early: its caller goes on, a character at a time.
func (e *expansion) decodeBase64(k layout.IntrinsicStub) *ir.Value {
	from, to, at := e.args[2], e.args[3], e.args[5]
	in, out := e.checkFromTo(e.args[1], from, to, 1), e.checkRange(e.args[4], at, e.g.Int(0), 1)
	return e.callStub(k, ir.Int, classfile.Byte, in, from, to, out, at, e.args[6])
}

func (e *expansion) ghashBlock(stub layout.IntrinsicStub) *ir.Value {
	return e.ghash(stub, e.g.Int(1), e.args[2], e.args[3])
}

func (e *expansion) ghashBlocks(stub layout.IntrinsicStub) *ir.Value {
	return e.ghash(stub, e.args[2], e.args[3], e.args[4])
}
