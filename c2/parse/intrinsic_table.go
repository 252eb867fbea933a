package parse

import (
	"slices"
	"strings"
	"sync"

	"gvm/c2/ir"
	"gvm/internal/classes/model"
	"gvm/internal/memory/layout"
)

// An intrinsicRow gives the intrinsic of some methods of a class.
type intrinsicRow struct {
	// methods is a list of names, separated by spaces. A name that is followed by a
	// descriptor stands for that overload, and any other name for all overloads.
	methods string
	expand  intrinsic
}

// listIntrinsics returns all intrinsics by class, except for those of findUnsafeAccess.
func listIntrinsics() map[string][]intrinsicRow {
	math := []intrinsicRow{
		{"abs", expandToOp(ir.Abs, 0)},
		{"sqrt", expandToOp(ir.Sqrt, 0)},
		{"fma", expandToOp(ir.Fma, 0)},
		{"rint", expandToOp(ir.Round, ir.ToEven)},
		{"floor", expandToOp(ir.Round, ir.Down)},
		{"ceil", expandToOp(ir.Round, ir.Up)},
		{"multiplyHigh", expandToOp(ir.MulHigh, 0)},
		{"min(II)I min(JJ)J", expandToSelect(ir.Lt)},
		{"max(II)I max(JJ)J", expandToSelect(ir.Gt)},
		{"min(FF)F min(DD)D", expandFloatMinMax(ir.Min)},
		{"max(FF)F max(DD)D", expandFloatMinMax(ir.Max)},
		{"addExact", expandExact(ir.Add)},
		{"subtractExact", expandExact(ir.Sub)},
		{"multiplyExact(II)I multiplyExact(JJ)J", expandExact(ir.Mul)},
	}
	if layout.HasMathStubs {
		math = append(math, intrinsicRow{"sin cos tan asin acos atan atan2 sinh cosh tanh log log10 log1p exp expm1 pow", (*expansion).transcendental})
	}
	integers := []intrinsicRow{
		{"bitCount", expandToOp(ir.BitCount, 0)},
		{"numberOfLeadingZeros", expandToOp(ir.LeadingZeros, 0)},
		{"numberOfTrailingZeros", expandToOp(ir.TrailingZeros, 0)},
		{"reverseBytes", expandToOp(ir.ByteSwap, 0)},
		{"rotateLeft", expandToOp(ir.Rotl, 0)},
		{"rotateRight", (*expansion).rotateRight},
		{"compare", expandToOp(ir.Compare, 0)}, // a caller's test of the result becomes a test of the operands
	}
	references := []intrinsicRow{
		{"refersTo0", (*expansion).refersTo},
		{"clear0", (*expansion).clearReferent},
	}
	return map[string][]intrinsicRow{
		"java/lang/Math":       math,
		"java/lang/StrictMath": math,
		"java/lang/Integer":    append(slices.Clip(integers), intrinsicRow{"valueOf(I)Ljava/lang/Integer;", (*expansion).box}),
		"java/lang/Long":       append(slices.Clip(integers), intrinsicRow{"valueOf(J)Ljava/lang/Long;", (*expansion).box}),
		"java/lang/Float":      {{"floatToRawIntBits intBitsToFloat", expandToOp(ir.Bitcast, 0)}},
		"java/lang/Double":     {{"doubleToRawLongBits longBitsToDouble", expandToOp(ir.Bitcast, 0)}},

		"java/lang/Object": {
			{"<init>", (*expansion).construct},
			{"getClass", (*expansion).getClass},
			{"hashCode", (*expansion).identityHash},
			{"notify notifyAll", (*expansion).notify},
			{"clone", (*expansion).clone},
		},
		"java/lang/System": {
			{"identityHashCode", (*expansion).identityHash},
			{"arraycopy", (*expansion).arraycopy},
		},
		"java/lang/Thread": {
			{"currentThread currentCarrierThread", (*expansion).currentThread},
			{"onSpinWait", expandToFence(ir.SpinWaitFence)}, // programs rely on a loop around it to load plain fields again
		},
		"java/lang/ref/Reference": append([]intrinsicRow{
			{"get0", (*expansion).loadReferent},
			{"reachabilityFence", (*expansion).keepAlive},
		}, references...),
		"java/lang/ref/PhantomReference":    references,
		"java/lang/invoke/MethodHandleImpl": {{"isCompileConstant", (*expansion).isCompileConstant}},
		"jdk/internal/util/Preconditions":   {{"checkIndex", (*expansion).checkIndex}},
		unsafeClass: {
			{"loadFence", expandToFence(ir.AcquireFence)},
			{"storeFence", expandToFence(ir.ReleaseFence)},
			{"storeStoreFence", expandToFence(ir.StoreStoreFence)},
			{"fullFence", expandToFence(ir.StoreLoadFence)},
			{"copyMemory0", (*expansion).copyMemory},
			{"allocateInstance", (*expansion).allocateInstance},
		},

		"java/lang/Class": {
			{"isInstance", (*expansion).classIsInstance},
			{"cast", (*expansion).cast},
			{"isAssignableFrom", (*expansion).isAssignableFrom},
			{"isArray", (*expansion).classIsArray},
			{"isInterface", expandTraitTest(layout.TraitInterface)},
			{"isPrimitive", expandTraitTest(layout.TraitPrimitive)},
			{"getSuperclass", (*expansion).superclass},
			{"getModifiers", (*expansion).modifiers},
		},
		"java/lang/reflect/Array": {
			{"newArray", (*expansion).newArrayOf},
			{"getLength", (*expansion).getLength},
			{"get", (*expansion).getElement},
			{"set", (*expansion).setElement},
		},
		"jdk/internal/reflect/Reflection": {
			{"getClassAccessFlags", (*expansion).getClassAccessFlags},
			{"getCallerClass", (*expansion).callerClass},
		},

		"java/lang/StringLatin1": {
			{"equals", (*expansion).equalBytes},
			{"compareTo([B[B)I", (*expansion).compareChars},
			{"indexOfChar", indexOfChar(layout.IndexOfByte)},
			{"indexOf([B[B)I indexOf([BI[BII)I", indexOfString(layout.IndexOfBytes, 1)},
			{"hashCode", hashString(layout.HashUnsignedBytes)},
			{"inflate([BI[BII)V inflate([BI[CII)V", (*expansion).inflate},
		},
		"java/lang/StringUTF16": {
			{"getChar putChar", (*expansion).accessChar},
			{"equals", (*expansion).equalBytes},
			{"compareTo([B[B)I", (*expansion).compareChars},
			{"indexOfChar", indexOfChar(layout.IndexOfChar)},
			{"indexOf([B[B)I indexOf([BI[BII)I", indexOfString(layout.IndexOfChars, 2)},
			{"indexOfLatin1([B[B)I indexOfLatin1([BI[BII)I", indexOfString(layout.IndexOfBytesInChars, 1)},
			{"hashCode", hashString(layout.HashChars)},
			{"compress([BI[BII)I compress([CI[BII)I", compress(0xff00)},
		},
		"java/lang/StringCoding": {
			{"implEncodeAsciiArray", compress(0xff80)},
			{"countPositives([BII)I hasNegatives([BII)Z", (*expansion).countPositives},
		},
		"jdk/internal/util/ArraysSupport": {
			{"vectorizedHashCode", (*expansion).vectorizedHashCode},
			{"vectorizedMismatch", (*expansion).vectorizedMismatch},
		},
		"java/math/BigInteger": {
			{"implMultiplyToLen", (*expansion).multiplyToLen},
			{"implSquareToLen", (*expansion).squareToLen},
			{"implMontgomeryMultiply", (*expansion).montgomeryMultiply},
			{"implMontgomerySquare", (*expansion).montgomerySquare},
		},

		"java/util/zip/CRC32": {
			{"update(II)I", withStub(layout.CRC32Byte, (*expansion).crc32OfByte)},
			{"updateBytes0", withStub(layout.CRC32, (*expansion).crc32)},
		},
		"java/util/zip/CRC32C":       {{"updateBytes", withStub(layout.CRC32C, (*expansion).crc32c)}},
		"java/util/Base64$Encoder":   {{"encodeBlock", withStub(layout.EncodeBase64, (*expansion).encodeBase64)}},
		"java/util/Base64$Decoder":   {{"decodeBlock", withStub(layout.DecodeBase64, (*expansion).decodeBase64)}},
		"sun/security/provider/MD5":  {{"implCompress0", withStub(layout.MD5, digest{word: ir.Int, stateWords: 4}.compress)}},
		"sun/security/provider/SHA":  {{"implCompress0", withStub(layout.SHA1, digest{word: ir.Int, stateWords: 5}.compress)}},
		"sun/security/provider/SHA2": {{"implCompress0", withStub(layout.SHA256, digest{word: ir.Int, stateWords: 8, constants: 64}.compress)}},
		"sun/security/provider/SHA5": {{"implCompress0", withStub(layout.SHA512, digest{word: ir.Long, stateWords: 8, constants: 80}.compress)}},
		"com/sun/crypto/provider/AESCrypt": {
			{"implEncryptBlock", withStub(layout.EncryptBlock, (*expansion).aesBlock)},
			{"implDecryptBlock", withStub(layout.DecryptBlock, (*expansion).aesBlock)},
		},
		"com/sun/crypto/provider/CipherBlockChaining": {
			{"implEncrypt", withStub(layout.EncryptCBC, (*expansion).chainBlocks)},
			{"implDecrypt", withStub(layout.DecryptCBC, (*expansion).chainBlocks)},
		},
		"com/sun/crypto/provider/CounterMode": {{"implCrypt", withStub(layout.CounterMode, (*expansion).counterMode)}},
		"com/sun/crypto/provider/GHASH": {
			{"processBlock", withStub(layout.GHASH, (*expansion).ghashBlock)}, // for a loop that is hot before its caller is
			{"processBlocks", withStub(layout.GHASH, (*expansion).ghashBlocks)},
		},
	}
}

const unsafeClass = "jdk/internal/misc/Unsafe"

// intrinsics is filled on first use, which a short program never reaches.
var intrinsics struct {
	once    sync.Once
	byClass map[string][]intrinsicRow
}

// findIntrinsic returns the intrinsic of a method, or nil.
func findIntrinsic(m *model.Method) intrinsic {
	if !m.Class.Loader.IsBoot() || m.Instrumented {
		return nil
	}
	intrinsics.once.Do(func() { intrinsics.byClass = listIntrinsics() })
	for _, row := range intrinsics.byClass[m.Class.Name] {
		for method := range strings.SplitSeq(row.methods, " ") {
			if matchesMethod(method, m.Name, m.Descriptor) {
				return row.expand
			}
		}
	}
	if m.Class.Name == unsafeClass {
		return findUnsafeAccess(m)
	}
	return nil
}

// matchesMethod reports whether an entry of intrinsicRow.methods stands for the method with that name and descriptor.
func matchesMethod(entry, name, descriptor string) bool {
	rest, ok := strings.CutPrefix(entry, name)
	return ok && (rest == "" || rest == descriptor)
}
