// Package natives implements the native methods of the JDK's class library, a
// sub-package for each part of it.
//
// A native is bound by class, name and descriptor when it is first called, and
// finds fields by name, so that one table serves every supported JDK.
package natives

import (
	"gvm/internal/runtime/natives/awt"
	"gvm/internal/runtime/natives/channels"
	"gvm/internal/runtime/natives/inet"
	"gvm/internal/runtime/natives/invoke"
	"gvm/internal/runtime/natives/javaio"
	"gvm/internal/runtime/natives/lang"
	"gvm/internal/runtime/natives/management"
	"gvm/internal/runtime/natives/misc"
	"gvm/internal/runtime/natives/niofs"
	"gvm/internal/runtime/natives/process"
	"gvm/internal/runtime/natives/reflect"
	"gvm/internal/runtime/natives/util"
	"gvm/internal/runtime/natives/zip"
	"gvm/internal/runtime/rt"
)

// Host is what natives need to know of the process.
type Host = misc.Host

// All returns the natives of one VM.
func All(host Host) rt.Natives {
	n := rt.Natives{}
	lang.Register(n, host.Options)
	reflect.Register(n)
	invoke.Register(n)
	misc.Register(n, host)
	javaio.Register(n)
	niofs.Register(n)
	channels.Register(n)
	zip.Register(n)
	process.Register(n)
	inet.Register(n)
	util.Register(n)
	awt.Register(n)
	management.Register(n, host.Options)
	return n
}
