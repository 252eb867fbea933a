package html

import (
	"bufio"
	"cmp"
	"embed"
	"encoding/json"
	"strings"
)

//go:embed page
var page embed.FS

// Flush implements [trace.Renderer]. Only the first call writes.
func (r *Report) Flush() error {
	if r.written {
		return nil
	}
	r.written = true
	r.disassemble()
	r.addSources()

	// In index.html, {{data}} stands for the JSON and any other {{name}} for that file.
	w := bufio.NewWriter(r.out) // which keeps its first error for Flush
	index, err := page.ReadFile("page/index.html")
	for rest := string(index); rest != "" && err == nil; {
		var literal, name string
		literal, rest, _ = strings.Cut(rest, "{{")
		name, rest, _ = strings.Cut(rest, "}}")
		w.WriteString(literal)
		if name == "data" {
			err = json.NewEncoder(w).Encode(&r.data) // escapes < and &, so nothing can end the element
		} else if name != "" {
			var file []byte
			file, err = page.ReadFile("page/" + name)
			w.Write(file)
		}
	}
	return cmp.Or(err, w.Flush())
}
