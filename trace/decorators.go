package trace

// Decorators is a set of the bracketed fields that start each -Xlog line.
type Decorators uint16

// The decorators, in the order they are printed.
const (
	DecoratorTime Decorators = 1 << iota
	DecoratorUTCTime
	DecoratorUptime
	DecoratorTimeMillis
	DecoratorUptimeMillis
	DecoratorTimeNanos
	DecoratorUptimeNanos
	DecoratorHostname
	DecoratorPID
	DecoratorLevel
	DecoratorTags

	DefaultDecorators = DecoratorUptime | DecoratorLevel | DecoratorTags
)
