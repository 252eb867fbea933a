package options

import (
	"strconv"
	"strings"
)

// pflag parses GNU options, and would read java's -ea as the shorthands -e and -a. So each
// single-dash word is first rewritten as a long option:
//
//	-cp          --class-path              (pflag then takes the value from the next word)
//	-jar         --java-jar
//	-Xmx1g       --java-Xmx=1g
//	-ea:app...   --java-enableassertions=app...
//	-XX:-UseCHA  --java-XX:UseCHA=false

// rewrittenPrefix starts the long name of a flag that has no double-dash spelling. It keeps
// -version apart from --version, which writes to another stream. Users cannot type these names.
const rewrittenPrefix = "java-"

// longName returns the name of f in the FlagSet.
func (f *flag) longName() string {
	name := f.canonicalName()
	if long, ok := strings.CutPrefix(name, "--"); ok {
		return long
	}
	return rewrittenPrefix + strings.TrimSuffix(name[1:], "=")
}

// rewriteAsLongOption returns the word that pflag is to parse for arg. If ok is false, arg is no flag of the table.
func rewriteAsLongOption(flags []flag, arg string) (word string, ok bool) {
	if name, isLong := strings.CutPrefix(arg, "--"); isLong {
		// java has no "--" terminator.
		return arg, name != "" && !strings.HasPrefix(name, rewrittenPrefix)
	}
	f, value := findSingleDashFlag(flags, arg)
	switch {
	case f == nil:
		return "", false
	case f.syntax == bare || f.syntax == separate:
		return "--" + f.longName(), true
	}
	return "--" + f.longName() + "=" + value, true
}

// findSingleDashFlag returns the flag that arg spells and the value that is attached to it, or nil.
func findSingleDashFlag(flags []flag, arg string) (f *flag, value string) {
	for i := range flags {
		for name := range strings.FieldsSeq(flags[i].spellings) {
			if value, ok := flags[i].syntax.match(name, arg); ok {
				return &flags[i], value
			}
		}
	}
	return nil, ""
}

// match reports whether arg is the flag called name, written in syntax s.
func (s syntax) match(name, arg string) (value string, ok bool) {
	if s == toggle {
		sign, unsigned := cutSign(arg)
		return strconv.FormatBool(sign == "+"), sign != "" && unsigned == name
	}
	rest, ok := strings.CutPrefix(arg, name)
	switch {
	case !ok || rest == "" || s == joined:
		return rest, ok
	case s == optional:
		return strings.CutPrefix(rest, ":")
	}
	return "", false
}

// cutSign splits -XX:+Name into + and -XX:Name.
func cutSign(arg string) (sign, name string) {
	if strings.HasPrefix(arg, "-XX:+") || strings.HasPrefix(arg, "-XX:-") {
		return arg[4:5], "-XX:" + arg[5:]
	}
	return "", arg
}
