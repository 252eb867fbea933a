// Package lang holds the natives of java.lang, java.lang.ref and java.security.
package lang

import (
	"gvm/internal/launcher/options"
	"gvm/internal/runtime/rt"
)

// Register binds the package's natives.
func Register(n rt.Natives, o *options.Options) {
	registerObject(n)
	registerClass(n)
	registerNesting(n)
	registerAssertions(n, &o.Assertions)
	registerLoaders(n)
	registerModules(n)
	registerSystem(n, o)
	registerMath(n)
	registerThread(n)
	registerScopedValues(n)
	registerThrowable(n, o.ShowCodeDetailsInExceptionMessages)
	registerStackWalker(n)
	registerReferences(n)
	registerSecurity(n)
}
