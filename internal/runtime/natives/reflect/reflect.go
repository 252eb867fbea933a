// Package reflect holds the natives of core reflection: java.lang.reflect,
// jdk.internal.reflect, and those of Class that make their objects.
//
// A Field, Method or Constructor leads back to the model by its class and its slot.
package reflect

import (
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// Register binds the package's natives.
func Register(n rt.Natives) {
	registerMembers(n)
	registerCalls(n)
	registerArray(n)
	registerConstantPool(n)

	bind := n.Of("jdk/internal/reflect/Reflection")
	bind("getCallerClass", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		for caller := range t.Callers(2) { // past this method and the one that asks
			return caller.Mirror.Value(), nil
		}
		return 0, nil
	})
	bind("getClassAccessFlags", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Value(t.Mirrors.GetClass(a.Object(0)).Flags), nil
	})
	bind("areNestMates", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		are, err := t.Resolver.AreNestmates(t.Mirrors.GetClass(a.Object(0)), t.Mirrors.GetClass(a.Object(1)))
		return heap.Bool(are), err
	})
}

// FieldOf returns the field that a java.lang.reflect.Field stands for.
func FieldOf(t *rt.Thread, obj heap.Handle) *model.Field {
	return &t.Mirrors.GetClass(t.Fields.GetObject(obj, "clazz")).Fields[t.Fields.Get(obj, "slot").Int()]
}

// MethodOf returns the method that a Method or Constructor stands for.
func MethodOf(t *rt.Thread, obj heap.Handle) *model.Method {
	return &t.Mirrors.GetClass(t.Fields.GetObject(obj, "clazz")).Methods[t.Fields.Get(obj, "slot").Int()]
}
