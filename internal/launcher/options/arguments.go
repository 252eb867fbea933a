package options

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

const whitespace = " \t\f\r\n"

// argumentReader yields a command line with its @argfiles expanded. It expands on
// demand, because what follows the main class belongs to the program.
type argumentReader struct {
	fromFile            []string // the rest of the current argfile, in which @ is not expanded
	direct              []string // the rest of the command line
	isExpansionDisabled *bool    // points to true once --disable-@files has turned expansion off
}

func (in *argumentReader) next() (arg string, ok bool, err error) {
	for len(in.fromFile) == 0 {
		if len(in.direct) == 0 {
			return "", false, nil
		}
		arg, in.direct = in.direct[0], in.direct[1:]
		switch {
		case *in.isExpansionDisabled || len(arg) < 2 || arg[0] != '@':
			return arg, true, nil
		case arg[1] == '@':
			return arg[1:], true, nil
		}
		text, err := readText(arg[1:])
		if err != nil {
			return "", false, fmt.Errorf("cannot read the argument file: %w", err)
		}
		in.fromFile = splitArgFile(text)
	}
	arg, in.fromFile = in.fromFile[0], in.fromFile[1:]
	return arg, true, nil
}

func (in *argumentReader) remaining() []string { return slices.Concat(in.fromFile, in.direct) }

// maxTextSize bounds an argument or command file, which might be a device with no end.
const maxTextSize = 16 << 20

// readText reads a file without the byte order mark that some editors add.
func readText(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxTextSize+1))
	switch {
	case len(data) > maxTextSize:
		return "", fmt.Errorf("%s is larger than %d MB", path, maxTextSize>>20)
	case slices.Contains(data, 0):
		return "", fmt.Errorf("%s is binary or in UTF-16; save it as UTF-8", path)
	}
	return strings.TrimPrefix(string(data), "\ufeff"), err
}

// splitArgFile splits text at white space. A # starts a comment. Inside single or double quotes, which end at
// the end of the line at the latest, white space and # are ordinary characters.
func splitArgFile(text string) []string {
	var args []string
	for {
		text = strings.TrimLeft(text, whitespace)
		switch {
		case text == "":
			return args
		case text[0] == '#':
			text = text[indexAnyOrEnd(text, "\r\n"):]
			continue
		}
		var arg strings.Builder
		for {
			end := indexAnyOrEnd(text, whitespace+`#"'`)
			arg.WriteString(text[:end])
			text = text[end:]
			if text == "" || text[0] != '"' && text[0] != '\'' {
				break
			}
			text = unquote(&arg, text[1:], text[0])
		}
		args = append(args, arg.String())
	}
}

// unquote appends text up to the closing quote to arg, and returns the text that follows. A backslash is an
// escape only inside quotes; at the end of a line it continues the line.
func unquote(arg *strings.Builder, text string, quote byte) string {
	for text != "" && text[0] != '\r' && text[0] != '\n' {
		c := text[0]
		text = text[1:]
		switch {
		case c == quote:
			return text
		case c != '\\':
			arg.WriteByte(c)
		case text == "" || text[0] == '\r' || text[0] == '\n':
			text = strings.TrimLeft(text, whitespace)
		default:
			c, text = text[0], text[1:]
			if i := strings.IndexByte("nrtf", c); i >= 0 {
				c = "\n\r\t\f"[i]
			}
			arg.WriteByte(c)
		}
	}
	return text
}

// splitVariable splits an environment variable at white space outside quotes.
func splitVariable(text string) ([]string, error) {
	var args []string
	for {
		text = strings.TrimLeft(text, whitespace)
		if text == "" {
			return args, nil
		}
		var arg strings.Builder
		for {
			end := indexAnyOrEnd(text, whitespace+`"'`)
			arg.WriteString(text[:end])
			text = text[end:]
			if text == "" || text[0] != '"' && text[0] != '\'' {
				break
			}
			quoted, rest, closed := strings.Cut(text[1:], text[:1])
			if !closed {
				return nil, errors.New("unmatched quote")
			}
			arg.WriteString(quoted)
			text = rest
		}
		args = append(args, arg.String())
	}
}

func indexAnyOrEnd(s, chars string) int {
	if i := strings.IndexAny(s, chars); i >= 0 {
		return i
	}
	return len(s)
}

// FormatShellCommand returns the command "gvm args...", quoted so that it can be pasted into a shell.
func FormatShellCommand(args ...string) string {
	var line strings.Builder
	line.WriteString("gvm")
	for _, arg := range args {
		if strings.ContainsAny(arg, " \t\n'\"\\$`*?[]{}()<>|&;#~!") {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		line.WriteString(" " + arg)
	}
	return line.String()
}
