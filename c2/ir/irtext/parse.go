// Package irtext reads the text form of a graph, which docs/ir.md describes. Only tests use it.
package irtext

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/nmethod"
)

// Symbols resolves the names in the text form of a graph. Each method returns nil for an unknown name.
type Symbols interface {
	FindClass(name string) *model.Class   // Foo, or int[]
	FindField(name string) *model.Field   // Foo.x
	FindMethod(name string) *model.Method // Foo::f
}

// A parser reads the text form of a graph, one line at a time.
type parser struct {
	tokenizer
	g          *ir.Graph
	symbols    Symbols
	values     map[int32]*ir.Value  // by id, with those that are used before their definition
	blocks     map[int32]*ir.Block  // those that the text names
	blocksByID []*ir.Block          // with the gaps between those
	states     map[string]*ir.State // by their text, so that equal states are shared

	block    *ir.Block
	previous *ir.Value                 // on the line before
	preds    map[*ir.Block][]*ir.Block // in the order that the text gives
}

var valueName = regexp.MustCompile(`\b(?:v|virtual|object)(\d+)\b`)

// Parse returns the analyzed graph that text describes. It is the inverse of Graph.String,
// but a block may leave out its predecessors and a branch its probabilities, and // starts a comment.
func Parse(text string, symbols Symbols) (g *ir.Graph, err error) {
	p := &parser{g: ir.NewGraph(), symbols: symbols, values: map[int32]*ir.Value{}, blocks: map[int32]*ir.Block{}, states: map[string]*ir.State{}, preds: map[*ir.Block][]*ir.Block{}}
	p.blocksByID = []*ir.Block{p.g.Entry}
	lineNumber := 0
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case syntaxError:
			g, err = nil, fmt.Errorf("line %d: %s", lineNumber, failure)
		default:
			panic(failure)
		}
	}()
	// Constants get ids too, which must not be those of the text.
	for _, match := range valueName.FindAllStringSubmatch(text, -1) {
		p.g.NumValues = max(p.g.NumValues, int32(p.toInt(match[1]))+1)
	}
	for line := range strings.Lines(text) {
		lineNumber++
		line, _, _ = strings.Cut(line, "//")
		p.tokenizer = newTokenizer(line)
		p.parseLine()
	}
	p.finish()
	return p.g, nil
}

func (p *parser) parseLine() {
	switch first := p.peek(); {
	case first == "":
	case p.accept("scheduled"):
		p.g.Scheduled = true
	case p.accept("step"):
		p.parseStep()
	case strings.HasSuffix(first, ":"):
		p.parseBlockHeader()
	case p.block == nil || p.block.Control != nil:
		p.fail("an instruction is outside any block")
	default:
		p.parseInstruction()
	}
	if p.peek() != "" {
		p.fail("unexpected %q", p.peek())
	}
}

func (p *parser) parseBlockHeader() {
	isFirst := p.block == nil
	p.block = p.findBlock(strings.TrimSuffix(p.next(), ":"))
	if isFirst {
		p.g.Entry = p.block
	}
	if p.accept("from") {
		p.preds[p.block] = p.parseList(p.parseBlockName)
	}
	if p.accept("frequency") {
		p.next() // Analyze computes it
	}
}

func (p *parser) parseBlockName() *ir.Block { return p.findBlock(p.next()) }

func (p *parser) findBlock(name string) *ir.Block {
	id := int32(p.toInt(strings.TrimPrefix(name, "b")))
	for len(p.blocksByID) <= int(id) {
		p.blocksByID = append(p.blocksByID, p.g.NewBlock())
	}
	p.blocks[id] = p.blocksByID[id]
	return p.blocks[id]
}

func (p *parser) findValue(number string) *ir.Value {
	id := int32(p.toInt(number))
	if p.values[id] == nil {
		p.values[id] = &ir.Value{ID: id, Op: ir.Param}
	}
	return p.values[id]
}

func (p *parser) parseInstruction() {
	var v *ir.Value
	if number, ok := strings.CutPrefix(p.peek(), "v"); ok {
		v = p.findValue(number)
		p.next()
		p.expect("=")
	} else {
		v = p.g.NewValue(ir.Return, ir.Void)
	}
	if v.Block != nil {
		p.fail("%s is defined twice", v)
	}
	v.Op = p.parseEnum(ir.Trap + 1)
	v.Kind, _ = p.acceptEnum(ir.Reference + 1)
	v.Fused, _ = p.acceptEnum(ir.Trap + 1)
	v.Cond, _ = p.acceptEnum(ir.Unsigned << 1)
	if strings.Contains(p.peek(), "::") && !p.isAtState() {
		v.Method = p.findMethod(p.next())
	}
	for p.isAtOperand() {
		v.Args = append(v.Args, p.parseOperand())
	}
	if v.Op.Is(ir.Addresses) {
		v.Scale = 1
	}
	p.parseAttributes(v)
	p.parseTrapAndState(v)

	p.previous = v
	switch {
	case v.Op == ir.Phi:
		p.block.AddPhi(v)
	case v.Op < ir.Jump:
		p.block.Add(v)
	default:
		p.parseSuccessors(v)
	}
}

func (p *parser) parseAttributes(v *ir.Value) {
	for {
		reason := slices.IndexFunc(ir.LoopReasons[:], func(r profile.Reason) bool { return r.String() == p.peek() })
		switch {
		case p.accept("checked"):
			v.Aux = ir.Checked
		case p.acceptKey("field"):
			v.SetField(p.findSymbol("field", p.symbols.FindField, p.next()))
		case p.acceptKey("offset"), p.acceptKey("aux"):
			v.Aux = p.parseInt()
		case p.acceptKey("scale"):
			v.Scale = uint8(p.parseInt())
		case p.acceptKey("mem"):
			v.Mem = p.parseEnum(ir.Reference + 1)
		case p.acceptKey("alias"):
			v.Alias = p.parseAlias()
		case p.acceptKey("lanes"):
			v.Vector = &ir.Vector{Lanes: int(p.parseInt())}
		case reason >= 0 && p.acceptKey(p.peek()):
			v.LoopTraps[reason] = uint8(p.parseInt())
		case p.accept("("):
			v.Type = p.parseType()
		case !p.acceptFlag(v):
			return
		}
	}
}

func (p *parser) acceptFlag(v *ir.Value) bool {
	for flag := ir.Flags(1); flag != 0; flag <<= 1 {
		if flag.String() != "" && p.accept(flag.String()) {
			v.Flags |= flag
			return true
		}
	}
	return false
}

func (p *parser) parseAlias() ir.Alias {
	for alias := ir.OffHeap; alias <= ir.ElementAlias(ir.Reference); alias++ {
		if alias.String() != "" && p.accept(alias.String()) {
			return alias
		}
	}
	p.fail("%q is no alias", p.peek())
	return 0
}

// parseType reads up to the closing parenthesis.
func (p *parser) parseType() (t ir.Type) {
	for !p.accept(")") {
		word := p.next()
		elements, isArray := strings.CutPrefix(word, "array-of-")
		switch {
		case word == "non-null":
			t.NonNull = true
		case word == "null":
			t.NoObject = true
		case word == "exact":
			t.Exact = true
		case word == "array":
			t.Elements = ir.AnyElements
		case isArray:
			t.Elements = p.toKind(elements)
		default:
			t.Class = p.findClass(word)
		}
	}
	return t
}

func (p *parser) parseTrapAndState(v *ir.Value) {
	hasSite := p.parseReason(v)
	hasImplicitSite := false
	if p.accept("implicit") {
		v.NullCheck = &ir.Value{Op: ir.Guard}
		hasImplicitSite = p.parseReason(v.NullCheck)
	}
	v.State = p.parseState()
	if v.State != nil && !hasSite {
		v.Site = v.State.BCI
	}
	if v.State != nil && v.NullCheck != nil && !hasImplicitSite {
		v.NullCheck.Site = v.State.BCI
	}
}

func (p *parser) parseReason(v *ir.Value) (hasSite bool) {
	if p.accept("[") {
		v.Reason = p.parseEnum(profile.Threw + 1)
		p.expect("]")
	}
	if p.acceptKey("action") {
		v.Action = p.parseEnum(profile.MakeNotEntrant + 1)
	}
	hasSite = p.acceptKey("site")
	if hasSite {
		v.Site = classfile.BCI(p.parseInt())
	}
	return hasSite
}

func (p *parser) isAtState() bool { return strings.Contains(p.peek(), "@") }

// parseState reads a frame state and its callers, or returns nil.
func (p *parser) parseState() *ir.State {
	if !p.isAtState() {
		return nil
	}
	rest := p.tokens
	method, bci, _ := strings.Cut(p.next(), "@")
	state := &ir.State{Method: p.findMethod(method), BCI: classfile.BCI(p.toInt(bci))}
	if p.accept("after") {
		state.Resume = nmethod.After
	}
	state.Slots = p.parseList(p.parseOperand)
	state.Caller = p.parseState()
	text := strings.Join(rest[:len(rest)-len(p.tokens)], " ")
	if p.states[text] == nil {
		p.states[text] = state
	}
	return p.states[text]
}

func (p *parser) parseSuccessors(control *ir.Value) {
	var succs []*ir.Block
	if p.accept("->") {
		succs = p.parseList(p.parseBlockName)
	}
	p.block.End(control, succs...)
	if p.acceptKey("keys") {
		p.block.Keys = p.parseList(func() int32 { return int32(p.parseInt()) })
	}
	if p.acceptKey("probabilities") {
		p.block.Probabilities = p.parseList(func() float64 { return p.parseFloat(64) })
	}
	if len(p.block.Probabilities) != len(succs) {
		p.fail("%d probabilities for %d successors", len(p.block.Probabilities), len(succs))
	}
}

func (p *parser) parseStep() {
	if p.previous == nil || p.previous.Vector == nil {
		p.fail("a step follows no VectorLoop")
	}
	p.next() // its index
	step := ir.VectorStep{X: -1, Y: -1, Op: p.parseEnum(ir.Trap + 1), Kind: p.parseEnum(ir.Reference + 1)}
	if p.acceptKey("mem") {
		step.Mem = p.parseEnum(ir.Reference + 1)
	}
	parseOptional := func(key string, absent int) int {
		if p.acceptKey(key) {
			return int(p.parseInt())
		}
		return absent
	}
	step.X, step.Y, step.Arg = parseOptional("x", -1), parseOptional("y", -1), parseOptional("arg", 0)
	step.Aux, step.Register = int64(parseOptional("aux", 0)), uint8(parseOptional("register", 0))
	p.previous.Vector.Steps = append(p.previous.Vector.Steps, step)
}

// finish checks that all that is used has been defined, and analyzes the graph.
func (p *parser) finish() {
	if p.block == nil {
		p.fail("the graph has no block")
	}
	for _, v := range p.values {
		if v.Block == nil && v.Op != ir.Const && v.Op != ir.Virtual {
			p.fail("%s is not defined", v)
		}
	}
	for _, b := range p.blocks {
		if b.Control == nil {
			p.fail("%s has no last instruction", b)
		}
		preds, isOrdered := p.preds[b]
		if !isOrdered {
			continue
		}
		if len(preds) != len(b.Preds) || slices.ContainsFunc(preds, func(pred *ir.Block) bool { return !slices.Contains(b.Preds, pred) }) {
			p.fail("the predecessors of %s are %v", b, b.Preds)
		}
		b.Preds = preds
	}
	p.g.Analyze()
}

func (p *parser) findClass(name string) *model.Class {
	return p.findSymbol("class", p.symbols.FindClass, name)
}

func (p *parser) findMethod(name string) *model.Method {
	return p.findSymbol("method", p.symbols.FindMethod, name)
}

func (p *parser) findSymbol[T any](what string, find func(string) *T, name string) *T {
	symbol := find(name)
	if symbol == nil {
		p.fail("there is no %s %q", what, name)
	}
	return symbol
}
