package html

// These types define the JSON that the page's scripts read. Records refer to each other by their index in the
// lists of data. The numerous small records are flat arrays of numbers.

type (
	classID   int
	methodID  int
	versionID int
	scopeID   int
)

// none is the index for an absent reference.
const none = -1

type data struct {
	Title    string    `json:"title"`
	Classes  []class   `json:"classes"`
	Methods  []method  `json:"methods"`
	Versions []version `json:"versions"`
	Events   []event   `json:"events"`
	Scopes   []scope   `json:"scopes"`
	Strings  []string  `json:"strings"` // the string table: instructions, remarks and reasons
}

type class struct {
	Name        string    `json:"name"`
	Application bool      `json:"app,omitempty"`
	Kind        string    `json:"kind,omitempty"`        // "interface" or "abstract"
	ForVerifier bool      `json:"forVerifier,omitempty"` // it is added to the hierarchy by a later event, if ever
	Super       classID   `json:"super"`
	Interfaces  []classID `json:"interfaces,omitempty"`
	File        string    `json:"file,omitempty"`
}

type method struct {
	Class      classID  `json:"class"`
	Name       string   `json:"name"`
	Descriptor string   `json:"descriptor"`
	Size       int      `json:"size"`
	Bytecodes  []int    `json:"bytecodes,omitempty"` // for each: bci, line, mnemonic and operands as indices into Strings
	Source     []string `json:"source,omitempty"`    // its lines, and a few around them
	FirstLine  int      `json:"firstLine,omitempty"`
}

// A version is an nmethod.
type version struct {
	ID          int          `json:"id"`
	Method      methodID     `json:"method"`
	Compiler    string       `json:"compiler"`
	OSR         *int         `json:"osr,omitempty"`
	Size        int          `json:"size"`
	Skipped     string       `json:"skipped,omitempty"`
	Assumptions []assumption `json:"assumptions,omitempty"`
	Inlining    []int        `json:"inlining,omitempty"` // for each: depth, bci, callee, inlined, reason and profile as indices into Strings
	Deopts      int          `json:"deopts,omitempty"`
	Listing     *listing     `json:"listing,omitempty"`
}

type assumption struct {
	Context classID `json:"context"`
	Type    int     `json:"type"` // an index into Strings
	Text    int     `json:"text"` // an index into Strings
}

type listing struct {
	Address      uintptr `json:"address"`
	Instructions []int   `json:"instructions"` // for each: size and word
	Notes        []note  `json:"notes"`
	Sections     []note  `json:"sections"`

	code []byte
}

// A note is an offset in the code, a scope or none, and an index into Strings or none.
type note [3]int

// A scope is a method, a bci, and the scope that it is inlined into or none.
type scope [3]int

type event struct {
	Kind    string    `json:"kind"`
	Time    float64   `json:"time"` // in ms
	Class   classID   `json:"class"`
	Version versionID `json:"version"`
	Reason  string    `json:"reason,omitempty"`
	Scope   *scopeID  `json:"scope,omitempty"` // where a frame resumes
	Site    *scopeID  `json:"site,omitempty"`  // of the guard
	Objects []classID `json:"objects,omitempty"`
	Failed  *int      `json:"failed,omitempty"` // the text of the broken assumption, as an index into Strings
}
