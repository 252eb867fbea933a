package irtext

import (
	"fmt"
	"regexp"
	"strconv"

	"gvm/c2/ir"
)

// A syntaxError is the panic that ends Parse.
type syntaxError string

// A tokenizer holds what is left of one line of the text form.
type tokenizer struct{ tokens []string }

// A token is a bracket, a parenthesis, an equals sign, or a word. The [] of an array class is part of its word.
var tokenPattern = regexp.MustCompile(`(?:\[\]|[^\s\[\]()=,])+|[\[\]()=]`)

func newTokenizer(line string) tokenizer { return tokenizer{tokenPattern.FindAllString(line, -1)} }

func (t *tokenizer) fail(format string, args ...any) {
	panic(syntaxError(fmt.Sprintf(format, args...)))
}

// peek returns "" at the end of the line.
func (t *tokenizer) peek() string {
	if len(t.tokens) == 0 {
		return ""
	}
	return t.tokens[0]
}

func (t *tokenizer) next() string {
	token := t.peek()
	if token == "" {
		t.fail("the line ends too early")
	}
	t.tokens = t.tokens[1:]
	return token
}

// accept skips the next token if it is the given one.
func (t *tokenizer) accept(token string) bool {
	isNext := t.peek() == token
	if isNext {
		t.next()
	}
	return isNext
}

func (t *tokenizer) expect(token string) {
	if !t.accept(token) {
		t.fail("expected %q, found %q", token, t.peek())
	}
}

// acceptKey skips "key=".
func (t *tokenizer) acceptKey(key string) bool {
	isNext := t.accept(key)
	if isNext {
		t.expect("=")
	}
	return isNext
}

func (t *tokenizer) toInt(token string) int64 {
	n, err := strconv.ParseInt(token, 10, 64)
	if err != nil {
		t.fail("expected an integer, found %q", token)
	}
	return n
}

func (t *tokenizer) parseInt() int64 { return t.toInt(t.next()) }

func (t *tokenizer) parseFloat(bitSize int) float64 {
	token := t.next()
	n, err := strconv.ParseFloat(token, bitSize)
	if err != nil {
		t.fail("expected a number, found %q", token)
	}
	return n
}

// An enum is a type whose values count from 0, and are written as their names.
type enum interface {
	~uint8
	fmt.Stringer
}

// acceptEnum reads the name of a value below end, if one is next.
func (t *tokenizer) acceptEnum[T enum](end T) (value T, ok bool) {
	for value := range end {
		if t.accept(value.String()) {
			return value, true
		}
	}
	return 0, false
}

func (t *tokenizer) parseEnum[T enum](end T) T {
	value, ok := t.acceptEnum(end)
	if !ok {
		t.fail("%q is no %T", t.peek(), value)
	}
	return value
}

func (t *tokenizer) toKind(word string) ir.Kind {
	return (&tokenizer{[]string{word}}).parseEnum(ir.Reference + 1)
}

// parseList reads elements between brackets.
func (t *tokenizer) parseList[T any](parseElement func() T) (elements []T) {
	if t.accept("[]") {
		return nil
	}
	t.expect("[")
	for !t.accept("]") {
		elements = append(elements, parseElement())
	}
	return elements
}
