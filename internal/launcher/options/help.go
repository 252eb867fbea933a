package options

import (
	"fmt"
	"strings"
)

// A Manual describes the command line, for --help, the man page and completion.
type Manual struct {
	Synopses []string // what may follow the name of the command
	Sections []Section
}

// A Section is a group of flags.
type Section struct {
	Title string
	Flags []Entry
}

// An Entry describes a flag.
type Entry struct {
	Usage, Help string
	// Words are the flag's spellings without its value, for completion.
	Words []string
	// Value is the placeholder for the value in Usage. IsSeparate says that the value is the next argument.
	Value      string
	IsSeparate bool
}

// Describe returns the manual of the flag table.
func Describe() Manual {
	m := Manual{Synopses: []string{
		"[options] <main class> [args...]",
		"[options] -jar <jar file> [args...]",
		"[options] -m <module>[/<main class>] [args...]",
		"[options] <source file>.java [args...]",
		"--demo [<lesson>] [options]",
	}}
	for _, s := range (&parser{Options: newDefaultOptions()}).buildSections() {
		described := Section{Title: s.title}
		for _, f := range s.flags {
			described.Flags = append(described.Flags, Entry{Usage: f.formatAllUsages(), Help: f.help, Words: f.completionWords(), Value: f.value, IsSeparate: f.syntax == separate})
		}
		m.Sections = append(m.Sections, described)
	}
	return m
}

func (f *flag) formatAllUsages() string {
	names := f.names()
	for i, name := range names {
		if i == len(names)-1 || f.syntax != separate && f.syntax != optional {
			names[i] = f.formatUsage(name, "[+-]")
		}
	}
	return strings.Join(names, ", ")
}

func (f *flag) completionWords() (words []string) {
	for _, name := range f.names() {
		switch f.syntax {
		case toggle:
			words = append(words, f.formatUsage(name, "+"), f.formatUsage(name, "-"))
		case optional:
			words = append(words, name, name+":")
		default:
			words = append(words, name)
		}
	}
	return words
}

// Help returns the text of --help.
func Help() string {
	const helpColumn = 36
	m := Describe()
	var b strings.Builder
	b.WriteString("Usage: gvm " + strings.Join(m.Synopses, "\n       gvm "))
	b.WriteString("\n\nAn argument @<file> before the main class stands for the arguments in that file.\n")
	for _, s := range m.Sections {
		fmt.Fprintf(&b, "\n%s:\n", s.Title)
		for _, f := range s.Flags {
			usage := "  " + f.Usage
			if len(usage) >= helpColumn-1 {
				b.WriteString(usage + "\n")
				usage = ""
			}
			fmt.Fprintf(&b, "%-*s%s\n", helpColumn, usage, f.Help)
		}
	}
	b.WriteString("\nHotSpot's common tuning flags, such as -XX:+UseG1GC, are accepted and ignored.\n")
	return b.String()
}
