package indy

import (
	"slices"
	"strings"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/memory/heap"
)

// A concatenation is made of the library's own steps. For "x=" + x + "!" they are
//
//	long at = mix(2, x);                      // the length but for the suffix, and the coder
//	byte[] buf = newArrayWithSuffix("!", at); // of the exact size
//	return newString(buf, prepend(at, buf, x, "x="));
//
// They are private to java.lang, so the class is the boot loader's, whichever loader the call site belongs to.
const (
	helperClassName = "java/lang/StringConcatHelper"
	concatClass     = "java/lang/String$$Concat"

	argumentTag, constantTag = '\x01', '\x02' // in a recipe
)

func (s *site) planConcat() (*Plan, error) {
	types, err := s.resolve(s.descriptor)
	if err != nil {
		return nil, err
	}
	texts, err := s.parseRecipe()
	if err != nil || len(texts) != len(types.params)+1 || !types.result.Is(stringClass) {
		return nil, ErrUnsupportedSite
	}
	helperClass, err := s.Load(s.Boot, helperClassName)
	if err != nil {
		return nil, err
	}
	var descriptor strings.Builder
	descriptor.WriteString("(")
	for _, c := range types.params {
		descriptor.WriteString(getStringConversionType(c.Descriptor()))
	}
	w := newClassWriter(concatClass)
	w.addTargetMethod(descriptor.String()+")"+stringType, func(c *code) {
		values := getParameterLocals(descriptor.String()+")V", 0)
		if !tryEmitSimpleConcat(c, values, texts) {
			// The JDKs that have this overload take null for no prefix, which is faster than "".
			emitConcat(c, values, texts, helperClass.DeclaredMethod("prepend", "(J[BI)J") != nil)
		}
		c.emitReturn(classfile.Reference)
	})
	plan, err := s.newPlan(w, s.Boot)
	if err == nil {
		plan.Strong = s.from.Group == heap.Strong
	}
	return plan, err
}

// getStringConversionType returns the type of the overload that turns a value into text.
func getStringConversionType(descriptor string) string {
	switch kind := classfile.KindOf(descriptor); {
	case descriptor == stringType:
		return stringType
	case kind == classfile.Byte || kind == classfile.Short:
		return "I"
	default:
		return kind.Descriptor()
	}
}

// parseRecipe returns the constant text before each argument, and that after the last.
func (s *site) parseRecipe() (texts []string, err error) {
	recipe, err := s.nextArg(classfile.TagString)
	if err != nil {
		return nil, err
	}
	for text := range strings.SplitSeq(s.pool.StringValue(recipe), string(argumentTag)) {
		pieces := strings.Split(text, string(constantTag))
		for i := range pieces[1:] {
			constant, err := s.nextArg(classfile.TagString)
			if err != nil {
				return nil, err
			}
			pieces[i] += s.pool.StringValue(constant)
		}
		texts = append(texts, strings.Join(pieces, ""))
	}
	if len(s.args) > 0 {
		return nil, ErrUnsupportedSite
	}
	return texts, nil
}

// tryEmitSimpleConcat writes a concatenation of two objects or texts, for which the library
// has one method, and reports whether this is one.
func tryEmitSimpleConcat(c *code, values []local, texts []string) bool {
	count := len(values) + len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }))
	if count != 2 || slices.ContainsFunc(values, func(v local) bool { return v.kind != classfile.Reference }) {
		return false
	}
	for i, text := range texts {
		if text != "" {
			c.pushStrings(text)
		}
		if i < len(values) {
			c.load(values[i])
		}
	}
	c.call(bc.Invokestatic, helperClassName, "simpleConcat", "("+objectType+objectType+")"+stringType)
	return true
}

func emitConcat(c *code, values []local, texts []string, takesNull bool) {
	for i, v := range values {
		switch v.kind {
		case classfile.Reference:
			c.load(v)
			c.call(bc.Invokestatic, helperClassName, "stringOf", "("+objectType+")"+stringType)
			c.store(v)
		case classfile.Float, classfile.Double:
			c.load(v)
			c.call(bc.Invokestatic, stringClass, "valueOf", "("+v.kind.Descriptor()+")"+stringType)
			values[i] = local{v.slot, classfile.Reference}
			c.store(values[i])
		}
	}
	typeOf := func(v local) string {
		if v.kind == classfile.Reference {
			return stringType
		}
		return v.kind.Descriptor()
	}
	c.pushLong(packLengthAndCoder(texts))
	for _, v := range values {
		c.load(v)
		c.call(bc.Invokestatic, helperClassName, "mix", "(J"+typeOf(v)+")J")
	}
	end := c.storeInNewLocal(classfile.Long)
	if suffix := texts[len(values)]; suffix == "" {
		c.load(end)
		c.call(bc.Invokestatic, helperClassName, "newArray", "(J)[B")
	} else {
		c.pushStrings(suffix)
		c.load(end)
		c.call(bc.Invokestatic, helperClassName, "newArrayWithSuffix", "("+stringType+"J)[B")
	}
	buffer := c.storeInNewLocal(classfile.Reference)
	c.load(buffer, end)
	for i, v := range slices.Backward(values) {
		c.load(buffer, v)
		if texts[i] == "" && takesNull {
			c.emit(bc.AconstNull, 1)
		} else {
			c.pushStrings(texts[i])
		}
		c.call(bc.Invokestatic, helperClassName, "prepend", "(J[B"+typeOf(v)+stringType+")J")
	}
	c.call(bc.Invokestatic, helperClassName, "newString", "([BJ)"+stringType)
}

// packLengthAndCoder is StringConcatHelper's encoding of the texts: the length of all but the
// last, and above it a bit if any needs UTF-16.
func packLengthAndCoder(texts []string) (packed uint64) {
	for i, text := range texts {
		chars := classfile.DecodeUTF16(text)
		if i < len(texts)-1 {
			packed += uint64(len(chars))
		}
		if slices.ContainsFunc(chars, func(c uint16) bool { return c > 0xff }) {
			packed |= 1 << 32
		}
	}
	return packed
}
