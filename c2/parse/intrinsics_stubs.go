package parse

import (
	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/memory/layout"
)

// callStub calls an intrinsic stub. Unless writes is Void, the stub stores to array elements of that kind.
func (b *builder) callStub(k layout.IntrinsicStub, result ir.Kind, writes classfile.Kind, args ...*ir.Value) *ir.Value {
	if err := b.Asm.PrepareIntrinsicStub(k); err != nil {
		panic(bailout{err})
	}
	v := b.addWithAux(int64(k), ir.IntrinsicStub, result, args...)
	if writes != ir.Void {
		v.Alias = ir.ElementAlias(writes)
	}
	return v
}

// withStub returns an intrinsic that declines if the processor cannot run the stub.
func withStub(k layout.IntrinsicStub, build func(*expansion, layout.IntrinsicStub) *ir.Value) intrinsic {
	return func(e *expansion) *ir.Value {
		if !e.Asm.HasIntrinsicStub(k) {
			return e.decline()
		}
		return build(e, k)
	}
}

// lengthIn is the length of an array in units of size elements, 1 or 2.
func (e *expansion) lengthIn(array *ir.Value, size int) *ir.Value {
	length := e.lengthOf(array)
	if size == 2 {
		return e.addOp(ir.Shr, ir.Int, length, e.g.Int(1))
	}
	return length
}

// checkRange checks that count elements of a size, from an index, lie in an array, and returns the array.
func (e *expansion) checkRange(array, from, count *ir.Value, size int) *ir.Value {
	array = e.nullCheck(array)
	e.guardOrBranch(condition{ir.Ge, e.addOp(ir.Or, ir.Int, from, count), e.g.Int(0)})
	e.guardOrBranch(condition{ir.BelowEq, e.addOp(ir.Add, ir.Int, from, count), e.lengthIn(array, size)})
	return array
}

// checkFromTo is within for the elements from one index up to another.
func (e *expansion) checkFromTo(array, from, to *ir.Value, size int) *ir.Value {
	return e.checkRange(array, from, e.addOp(ir.Sub, ir.Int, to, from), size)
}

// charSize is how many elements of the nth parameter make a char.
func (e *expansion) charSize(n int) int {
	if params, _ := classfile.SplitMethod(e.callee.Descriptor); params[n] == "[B" {
		return 2
	}
	return 1
}

// coderSize is how many bytes make a char, in a method of StringLatin1 or StringUTF16.
func (e *expansion) coderSize() int {
	if e.callee.Class.Is("java/lang/StringUTF16") {
		return 2
	}
	return 1
}

func indexOfChar(k layout.IntrinsicStub) intrinsic {
	return func(e *expansion) *ir.Value {
		value, from, to, size := e.args[1], e.args[2], e.args[3], e.coderSize()
		e.branchToSlowPathUnless(condition{ir.Below, value, e.g.Int(1 << (8 * size))})
		e.branchToSlowPathUnless(condition{ir.Le, from, to})
		return e.callStub(k, ir.Int, ir.Void, e.checkFromTo(e.args[0], from, to, size), from, to, value)
	}
}

// indexOfString serves both the search of a whole string and that of a part.
func indexOfString(stub layout.IntrinsicStub, patternSize int) intrinsic {
	return withStub(stub, func(e *expansion, _ layout.IntrinsicStub) *ir.Value {
		var text, to, pattern, count, from *ir.Value
		if len(e.args) == 2 {
			text, pattern = e.nullCheck(e.args[0]), e.nullCheck(e.args[1])
			to, count, from = e.lengthIn(text, e.coderSize()), e.lengthIn(pattern, patternSize), e.g.Int(0)
		} else {
			text, to, pattern, count, from = e.args[0], e.args[1], e.args[2], e.args[3], e.args[4]
		}
		e.branchToSlowPathUnless(condition{ir.Gt, count, e.g.Int(0)})
		text, pattern = e.checkFromTo(text, from, to, e.coderSize()), e.checkRange(pattern, e.g.Int(0), count, patternSize)
		return e.callStub(stub, ir.Int, ir.Void, text, from, to, pattern, count)
	})
}

func hashString(k layout.IntrinsicStub) intrinsic {
	return func(e *expansion) *ir.Value {
		chars := e.nullCheck(e.args[0])
		return e.callStub(k, ir.Int, ir.Void, chars, e.g.Int(0), e.lengthIn(chars, e.coderSize()), e.g.Int(0))
	}
}

// vectorizedHashCode names the type of the elements as newarray does, except that
// booleans stand for unsigned bytes, and that chars may be a String's pairs of bytes.
func (e *expansion) vectorizedHashCode() *ir.Value {
	const tBoolean, tChar, tByte, tShort, tInt = 4, 5, 8, 9, 10
	array, from, count, basicType := e.args[0], e.args[1], e.args[2], e.args[4].StripPis()
	holds := func(kind classfile.Kind) bool { return array.Type.Class == e.Resolver.PrimitiveArray(kind) }
	hash := func(k layout.IntrinsicStub, size int) *ir.Value {
		return e.callStub(k, ir.Int, ir.Void, e.checkRange(array, from, count, size), from, e.addOp(ir.Add, ir.Int, from, count), e.args[3])
	}
	switch t := basicType.Aux; {
	case !basicType.IsConst():
	case t == tBoolean && holds(classfile.Byte):
		return hash(layout.HashUnsignedBytes, 1)
	case t == tByte && holds(classfile.Byte):
		return hash(layout.HashBytes, 1)
	case t == tChar && holds(classfile.Byte):
		return hash(layout.HashChars, 2)
	case t == tChar && holds(classfile.Char):
		return hash(layout.HashChars, 1)
	case t == tShort && holds(classfile.Short):
		return hash(layout.HashShorts, 1)
	case t == tInt && holds(classfile.Int):
		return hash(layout.HashInts, 1)
	}
	return e.decline()
}

func (e *expansion) countPositives() *ir.Value {
	from, count := e.args[1], e.args[2]
	to := e.addOp(ir.Add, ir.Int, from, count)
	at := e.callStub(layout.CountPositives, ir.Int, ir.Void, e.checkRange(e.args[0], from, count, 1), from, to)
	if e.callee.Body().Result == classfile.Boolean {
		return e.addTest(condition{ir.Ne, at, to})
	}
	return e.addOp(ir.Sub, ir.Int, at, from)
}

func (e *expansion) inflate() *ir.Value {
	count, written := e.args[4], classfile.Char
	if e.charSize(2) == 2 {
		written = classfile.Byte
	}
	src, dst := e.checkRange(e.args[0], e.args[1], count, 1), e.checkRange(e.args[2], e.args[3], count, e.charSize(2))
	e.callStub(layout.Inflate, ir.Void, written, src, e.args[1], count, dst, e.args[3])
	return nil
}

// compress leaves it to the real method to say where a char does not fit. That
// writes again all that the stub has written.
func compress(forbidden int) intrinsic {
	return func(e *expansion) *ir.Value {
		count := e.args[4]
		src, dst := e.checkRange(e.args[0], e.args[1], count, e.charSize(0)), e.checkRange(e.args[2], e.args[3], count, 1)
		e.branchToSlowPathUnless(condition{ir.Ne, src, dst})
		e.branchToSlowPathUnless(condition{ir.Eq, e.callStub(layout.Compress, ir.Int, classfile.Byte, src, e.args[1], count, dst, e.args[3], e.g.Int(forbidden)), e.g.Int(0)})
		return count
	}
}

// mismatch returns the index of the first of n bytes that differ between two arrays, or n.
func (e *expansion) mismatch(x, y, n *ir.Value) *ir.Value {
	data := e.g.Const(ir.Long, layout.ArrayData)
	return e.addOp(ir.Convert, ir.Int, e.addOp(ir.Mismatch, ir.Long, x, data, y, data, e.toLong(n)))
}

func (e *expansion) equalBytes() *ir.Value {
	x, y := e.nullCheck(e.args[0]), e.nullCheck(e.args[1])
	length := e.lengthOf(x)
	differ := e.fork(condition{ir.Eq, length, e.lengthOf(y)}, evenProbability)
	long := e.fork(condition{ir.Le, length, e.g.Int(16)}, 0.8)
	// The first and the last eight bytes say it all. Where they start before the elements,
	// they are the length and padding, which are equal.
	difference := func(end *ir.Value) *ir.Value {
		word := func(bytes *ir.Value) *ir.Value {
			return e.load(address{base: bytes, index: end, offset: layout.ArrayData - 8, kind: ir.Long, alias: ir.Anywhere})
		}
		return e.addOp(ir.Xor, ir.Long, word(x), word(y))
	}
	eight := e.g.Int(8)
	first := e.add(e.newComparison(ir.Select, ir.Int, condition{ir.Lt, length, eight}, length, eight))
	results := e.endWithEdge(nil, e.addTest(condition{ir.Eq, e.addOp(ir.Or, ir.Long, difference(first), difference(length)), e.g.Const(ir.Long, 0)}))
	e.continueIn(long)
	results = e.endWithEdge(results, e.addTest(condition{ir.Eq, e.mismatch(x, y, length), length}))
	e.continueIn(differ)
	return e.joinValue(ir.Int, e.endWithEdge(results, e.g.Int(0)))
}

func (e *expansion) compareChars() *ir.Value {
	x, y, size := e.nullCheck(e.args[0]), e.nullCheck(e.args[1]), e.coderSize()
	xLength, yLength := e.lengthOf(x), e.lengthOf(y)
	common := e.add(e.newComparison(ir.Select, ir.Int, condition{ir.Lt, xLength, yLength}, xLength, yLength))
	at := e.mismatch(x, y, common)
	isPrefix := e.fork(condition{ir.Ne, at, common}, 0.9)
	char := func(bytes *ir.Value) *ir.Value {
		location := address{base: bytes, index: at, offset: layout.ArrayData, kind: classfile.Byte, alias: ir.Anywhere}
		if size == 1 {
			return e.addOp(ir.And, ir.Int, e.load(location), e.g.Int(0xff))
		}
		location.index, location.kind = e.addOp(ir.And, ir.Int, at, e.g.Int(^1)), classfile.Char
		return e.load(location)
	}
	results := e.endWithEdge(nil, e.addOp(ir.Sub, ir.Int, char(x), char(y)))
	e.continueIn(isPrefix)
	return e.joinValue(ir.Int, e.endWithEdge(results, e.addOp(ir.Sub, ir.Int, e.lengthIn(x, size), e.lengthIn(y, size))))
}

// vectorizedMismatch returns the index of the first element that differs, or else
// the complement of the number that it has not compared: none.
func (e *expansion) vectorizedMismatch() *ir.Value {
	x, y, log2 := e.requireNonNullArg(0), e.requireNonNullArg(2), e.args[5] // memory outside the heap may fault
	size := e.bytesOf(e.args[4], log2, 0)
	at := e.addOp(ir.Mismatch, ir.Long, x, e.args[1], y, e.args[3], size)
	index := e.addOp(ir.Convert, ir.Int, e.addOp(ir.Shr, ir.Long, at, log2))
	return e.add(e.newComparison(ir.Select, ir.Int, condition{ir.Eq, at, size}, e.g.Int(^0), index))
}

// checkBignumOperand checks a number of length ints for the bignum stubs.
func (e *expansion) checkBignumOperand(ints, length *ir.Value) *ir.Value {
	e.branchToSlowPathUnless(condition{ir.Below, e.addOp(ir.Sub, ir.Int, length, e.g.Int(1)), e.g.Int(layout.MaxBignumInts)})
	return e.checkRange(ints, e.g.Int(0), length, 1)
}

func (e *expansion) multiplyInts(x, xLength, y, yLength, product *ir.Value) *ir.Value {
	x, y = e.checkBignumOperand(x, xLength), e.checkBignumOperand(y, yLength)
	length := e.addOp(ir.Add, ir.Int, xLength, yLength)
	absent := e.fork(e.isNotNull(product), evenProbability)
	product = e.refine(product, ir.Type{NonNull: true}, nil)
	e.branchToSlowPathUnless(condition{ir.Le, length, e.lengthOf(product)})
	products := e.endWithEdge(nil, product)
	e.continueIn(absent)
	product = e.joinValue(ir.Reference, e.endWithEdge(products, e.newArray(e.g.Table(e.Resolver.PrimitiveArray(ir.Int)), length, ir.Int)))
	e.callStub(layout.MultiplyInts, ir.Void, ir.Int, x, xLength, y, yLength, product)
	return product
}

// montgomery takes a, b, the modulus, their length, which is even, the inverse and the product.
func (e *expansion) montgomery(args ...*ir.Value) *ir.Value {
	length := args[3]
	e.callStub(layout.Montgomery, ir.Void, ir.Int,
		e.checkBignumOperand(args[0], length), e.checkBignumOperand(args[1], length), e.checkBignumOperand(args[2], length), length, args[4], e.checkBignumOperand(args[5], length))
	return args[5]
}

func (e *expansion) multiplyToLen() *ir.Value {
	return e.multiplyInts(e.args[0], e.args[1], e.args[2], e.args[3], e.args[4])
}

func (e *expansion) squareToLen() *ir.Value {
	return e.multiplyInts(e.args[0], e.args[1], e.args[0], e.args[1], e.args[2])
}

func (e *expansion) montgomeryMultiply() *ir.Value { return e.montgomery(e.args...) }

func (e *expansion) montgomerySquare() *ir.Value {
	return e.montgomery(append([]*ir.Value{e.args[0]}, e.args...)...)
}
