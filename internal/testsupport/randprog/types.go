package randprog

import (
	"fmt"
	"strings"
)

// A javaType is spelled as in source.
type javaType string

var (
	integerTypes   = []javaType{"int", "int", "int", "int", "long", "long", "byte", "short", "char"}
	numberTypes    = append([]javaType{"float", "double", "double"}, integerTypes...)
	arrayTypes     = []javaType{"int[]", "int[]", "int[]", "long[]", "byte[]", "short[]", "char[]", "float[]", "double[]", "Node[]"}
	referenceTypes = []javaType{"Node", "Node", "Node", "Shape", "Object"}

	boxTypes = map[javaType]javaType{
		"int": "Integer", "long": "Long", "byte": "Byte", "short": "Short", "char": "Character", "float": "Float", "double": "Double",
	}
)

func (t javaType) getElementType() javaType { return t[:len(t)-2] }
func (t javaType) isArray() bool            { return strings.HasSuffix(string(t), "[]") }
func (t javaType) isFloating() bool         { return t == "float" || t == "double" }
func (t javaType) isNumber() bool           { return boxTypes[t] != "" }

// formatArrayFactory returns a call of Kit that creates an array of type t, filled with edge values.
func (t javaType) formatArrayFactory(length string) string {
	return fmt.Sprintf("create%s%sArray(%s)", strings.ToUpper(string(t[:1])), t.getElementType()[1:], length)
}

// formatNewArray returns an expression that allocates an array with elements of type t.
func (t javaType) formatNewArray(length string) string {
	base := strings.TrimRight(string(t), "[]")
	return fmt.Sprintf("new %s[%s]%s", base, length, t[len(base):])
}
