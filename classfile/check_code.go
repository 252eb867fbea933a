package classfile

// checkCode checks the frame of a Code attribute. The instructions and the
// StackMapTable are left to the verifier.
func (k *checker) checkCode(r *reader, paramSlots int) {
	code := readCode(r, k.Pool)
	size := BCI(len(code.Bytes))
	switch {
	case size == 0 || size > MaxCodeSize:
		fail("Invalid method Code length %d"+inFile, size)
	case paramSlots > code.MaxLocals:
		fail("Arguments can't fit into locals" + inFile)
	}
	for _, h := range code.Handlers {
		if h.Start >= h.End || h.End > size {
			fail("Illegal exception table range" + inFile)
		}
		if h.Target >= size {
			fail("Illegal exception table handler" + inFile)
		}
		k.Pool.expectOptional(h.CatchType, TagClass, "Catch type in exception table has bad constant type"+inFile)
	}

	var once attributeSet
	variables, generics := make([]LocalVariable, 0, 16), make([]LocalVariable, 0, 8)
	for a := range code.Attributes.all {
		k.Pool.expect(a.nameIndex, TagUtf8, "Invalid code attribute name index %d"+inFile)
		switch a.name {
		case "StackMapTable":
			once.add(&a, "")
		case "LineNumberTable":
			for table := expectTable(&a, lineEntrySize); table.remaining() > 0; {
				if BCI(u2(table.bytes(lineEntrySize))) >= size {
					fail("Invalid pc in LineNumberTable" + inFile)
				}
			}
		case "LocalVariableTable":
			variables = k.checkLocalVariables(&a, &code, variables)
		case "LocalVariableTypeTable":
			generics = k.checkLocalVariables(&a, &code, generics)
		}
	}
	if r.remaining() > 0 {
		fail("Code segment has wrong length" + inFile)
	}
	if k.Major >= Java5 && len(variables) > 0 {
		k.matchLocalVariables(variables, generics)
	}
}

// checkLocalVariables checks a LocalVariableTable or LocalVariableTypeTable and
// appends its entries, without their descriptors, to into.
func (k *checker) checkLocalVariables(a *attribute, code *Code, into []LocalVariable) []LocalVariable {
	p := k.Pool
	for table := expectTable(a, localEntrySize); table.remaining() > 0; {
		v := decodeLocalVariable(table.bytes(localEntrySize))
		switch size := BCI(len(code.Bytes)); {
		case v.Start >= size:
			fail("Invalid start_pc %d in %s"+inFile, v.Start, a.name)
		case v.End > size:
			fail("Invalid length %d in %s"+inFile, v.End-v.Start, a.name)
		case p.Tag(v.Name) != TagUtf8:
			fail("Name index %d in %s has bad constant type"+inFile, v.Name, a.name)
		case p.Tag(v.Descriptor) != TagUtf8:
			fail("Signature index %d in %s has bad constant type"+inFile, v.Descriptor, a.name)
		}
		k.checkUTF8(v.Name, fieldName, "")
		slots := 1
		if a.name == "LocalVariableTable" {
			k.checkUTF8(v.Descriptor, fieldDescriptor, p.UTF8(v.Name))
			slots = KindOf(p.UTF8(v.Descriptor)).Slots()
		}
		if v.Slot+slots > code.MaxLocals {
			fail("Invalid index %d in %s"+inFile, v.Slot, a.name)
		}
		v.Descriptor = 0
		into = append(into, v)
	}
	return into
}

// matchLocalVariables checks that no variable is listed twice, and that each
// generic signature belongs to a variable.
func (k *checker) matchLocalVariables(variables, generics []LocalVariable) {
	hasSignature := make(map[LocalVariable]bool, len(variables))
	for i, v := range variables {
		hasSignature[v] = false
		if len(hasSignature) <= i {
			fail("Duplicated LocalVariableTable attribute entry '%s'"+inFile, k.Pool.UTF8(v.Name))
		}
	}
	for _, v := range generics {
		switch signed, listed := hasSignature[v]; {
		case !listed:
			fail("LVTT entry for '%s'"+inFile+" does not match any LVT entry", k.Pool.UTF8(v.Name))
		case signed:
			fail("Duplicated LocalVariableTypeTable attribute entry '%s'"+inFile, k.Pool.UTF8(v.Name))
		}
		hasSignature[v] = true
	}
}
