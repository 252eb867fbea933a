package options

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Command is a per-method directive of -XX:CompileCommand.
type Command uint8

// The commands. Print also stands for the per-method option PrintAssembly.
const (
	Print Command = iota
	Inline
	DontInline
	Exclude
	CompileOnly
	LogCompilation
	PrintInlining
	PrintCompilation
	Explain
	Blackhole
)

type commandEntry struct {
	name    string
	command Command
	help    string
}

var commandTable = [...]commandEntry{
	{"print", Print, "list the machine code"},
	{"explain", Explain, "at exit, print the method's compilation history"},
	{"inline", Inline, "always inline"},
	{"dontinline", DontInline, "never inline"},
	{"exclude", Exclude, "never compile or inline"},
	{"compileonly", CompileOnly, "compile nothing else"},
	{"blackhole", Blackhole, "compile calls of an empty static void method to nothing, but compute the arguments"},
	{"log", LogCompilation, "select for the compilation log"},
	{"PrintAssembly", Print, "the same as print"},
	{"PrintInlining", PrintInlining, "list the inlining decisions"},
	{"PrintCompilation", PrintCompilation, "list compilations and invalidations"},
}

// CompileCommand is one -XX:CompileCommand.
type CompileCommand struct {
	Command Command
	Pattern Pattern
	Value   bool
}

// CompileCommands holds the commands in the order given. Its queries take
// class names in internal form.
type CompileCommands []CompileCommand

// Matches reports whether a command is on for a method. The last that matches decides.
func (cs CompileCommands) Matches(command Command, class, method, descriptor string) bool {
	value, _ := cs.Lookup(command, class, method, descriptor)
	return value
}

// Excludes reports whether exclude or compileonly forbids compiling a method.
func (cs CompileCommands) Excludes(class, method, descriptor string) bool {
	return cs.Matches(Exclude, class, method, descriptor) ||
		cs.Uses(CompileOnly) && !cs.Matches(CompileOnly, class, method, descriptor)
}

// Lookup returns the value of the last command that matches a method, if one does.
func (cs CompileCommands) Lookup(command Command, class, method, descriptor string) (value, found bool) {
	for _, c := range slices.Backward(cs) {
		if c.Command == command && c.Pattern.Matches(class, method, descriptor) {
			return c.Value, true
		}
	}
	return false, false
}

// Uses reports whether command is on for any pattern.
func (cs CompileCommands) Uses(command Command) bool {
	return slices.ContainsFunc(cs, func(c CompileCommand) bool { return c.Command == command && c.Value })
}

// PatternUse is a pattern on the command line.
type PatternUse struct {
	Pattern
	Flag                string // the flag that contains the pattern
	RequiresCompilation bool   // the flag prints nothing for a method that is never compiled
}

// Patterns returns the patterns on the command line, each of which is expected to match a method.
func (o *Options) Patterns() (uses []PatternUse) {
	for _, c := range o.CompileCommands {
		i := slices.IndexFunc(commandTable[:], func(entry commandEntry) bool { return entry.command == c.Command })
		requiresCompilation := !slices.Contains([]Command{Inline, DontInline, Exclude, CompileOnly, Blackhole}, c.Command)
		uses = append(uses, PatternUse{c.Pattern, fmt.Sprintf("-XX:CompileCommand=%s,%s", commandTable[i].name, c.Pattern.formatForFlag()), requiresCompilation && c.Value})
	}
	if f := o.TraceFilter; f != nil {
		uses = append(uses, PatternUse{*f, "-XX:TraceFilter=" + f.formatForFlag(), o.PrintAssembly || o.PrintIR || o.PrintInlining || o.PrintCompilation})
	}
	return uses
}

func (p *parser) addCompileCommandFile(path string) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if err := p.addCompileCommand(line); err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return nil
}

// addCompileCommand reads command,pattern[,value] or option,pattern,command[,value].
func (p *parser) addCompileCommand(line string) error {
	words := strings.FieldsFunc(line, isSeparator)
	if len(words) == 0 {
		return errors.New("a command is missing; see -XX:CompileCommand=help")
	}
	name, words, value := words[0], words[1:], true
	if last := len(words) - 1; last > 0 && (words[last] == "true" || words[last] == "false") {
		words, value = words[:last], words[last] == "true"
	}
	switch strings.ToLower(name) {
	case "quiet":
		p.quiet = true
		return nil
	case "help":
		p.echo.WriteString(formatCompileCommandHelp())
		return nil
	case "option":
		if len(words) < 2 {
			return errors.New("expected option,<pattern>,<name>")
		}
		name, words = words[len(words)-1], words[:len(words)-1]
	}
	name, command, err := findCommand(name)
	if err != nil {
		return err
	}
	pattern, err := ParsePattern(strings.Join(words, " "))
	if err != nil {
		return err
	}
	p.CompileCommands = append(p.CompileCommands, CompileCommand{command, pattern, value})
	if !p.quiet {
		fmt.Fprintf(&p.echo, "CompileCommand: %s %s bool %[1]s = %[3]t\n", name, pattern, value)
	}
	return nil
}

func findCommand(typed string) (name string, command Command, err error) {
	var closest suggester
	for _, c := range commandTable {
		if strings.EqualFold(c.name, typed) {
			return c.name, c.command, nil
		}
		closest.addCandidate(typed, c.name, c.name)
	}
	return "", 0, fmt.Errorf("unknown command %s%s", typed, closest.formatHint())
}

func formatCompileCommandHelp() string {
	var b strings.Builder
	b.WriteString("Usage: -XX:CompileCommand=<command>,<pattern>[,false]\n\nCommands, in any letter case:\n")
	for _, c := range commandTable {
		fmt.Fprintf(&b, "  %-18s%s\n", c.name, c.help)
	}
	b.WriteString(`  quiet             do not echo later commands (takes no pattern)

A pattern is java.util.Random::next or java/util/Random.next. Either name may
start or end with *. A descriptor, or the start of one, may follow: Foo::bar(I)V.
`)
	return b.String()
}
