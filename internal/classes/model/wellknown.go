package model

// WellKnown holds the classes and fields that the VM itself uses often.
type WellKnown struct {
	Object, Class, String, Throwable *Class
	ByteArray                        *Class

	MirrorClass               *Field
	StringValue, StringCoder  *Field
	Backtrace, BacktraceDepth *Field

	// Set once java.lang.invoke is loaded.
	HandleForm, FormEntry, MemberTarget, MemberSelector *Field
}
