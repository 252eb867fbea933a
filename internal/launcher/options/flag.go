package options

import (
	"errors"
	"strings"

	"github.com/spf13/pflag"
)

// syntax says how a flag and its value are written on the java command line.
type syntax uint8

const (
	bare     syntax = iota // -Xint, --enable-preview
	joined                 // -Xmx1g, -XX:Name=value: the name is a prefix
	optional               // -ea, -ea:value
	separate               // -cp value, --class-path value, --class-path=value
	toggle                 // -XX:+Name, -XX:-Name; named -XX:Name in the table
)

// A flag is a row of the flag table. It implements [pflag.Value].
type flag struct {
	spellings  string // separated by spaces; the first is the canonical name
	syntax     syntax
	value      string // the placeholder for the value in --help
	help       string
	set        func(value string) error
	field      *bool // the field of Options that a plain toggle sets
	isLauncher bool  // the flag is left out of Options.VMArgs, as the java launcher does
}

type section struct {
	title string
	flags []flag
}

// impliedValue is what pflag passes to Set for a bare flag.
const impliedValue = "true"

var errUnexpectedValue = errors.New("the option takes no value")

// Set implements [pflag.Value].
func (f *flag) Set(value string) error {
	if f.syntax == bare && value != impliedValue {
		return errUnexpectedValue
	}
	return f.set(value)
}

// String implements [pflag.Value]. The help text states the defaults, so pflag needs none.
func (f *flag) String() string { return "" }

// Type implements [pflag.Value].
func (f *flag) Type() string { return f.value }

// newFlagSet defines each of flags under its long name.
func newFlagSet(flags []flag) *pflag.FlagSet {
	set := pflag.NewFlagSet("gvm", pflag.ContinueOnError)
	definitions := make([]pflag.Flag, len(flags)) // one allocation, as this runs at every start
	for i := range flags {
		f := &flags[i]
		definitions[i] = pflag.Flag{Name: f.longName(), Usage: f.help, Value: f}
		if f.syntax == bare {
			definitions[i].NoOptDefVal = impliedValue
		}
		set.AddFlag(&definitions[i])
	}
	return set
}

func (f *flag) names() []string { return strings.Fields(f.spellings) }

func (f *flag) canonicalName() string {
	name, _, _ := strings.Cut(f.spellings, " ")
	return name
}

// formatUsage returns name, which is one of the flag's, with its sign or the placeholder for its value.
func (f *flag) formatUsage(name, sign string) string {
	switch f.syntax {
	case toggle:
		return strings.Replace(name, ":", ":"+sign, 1)
	case optional:
		return name + "[:" + f.value + "]"
	case separate:
		return name + " " + f.value
	}
	return name + f.value
}
