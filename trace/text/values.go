package text

import (
	"fmt"
	"strings"

	"gvm/trace"
)

// FormatVariables lists locals, operands and monitors in columns, each line after an indent.
func FormatVariables(indent string, locals, stack []trace.Variable, monitors []trace.Value) string {
	type row struct {
		label string
		trace.Value
	}
	var rows []row
	for _, v := range locals {
		rows = append(rows, row{strings.TrimSpace(fmt.Sprintf("local %d %s", v.Index, v.Name)), v.Value})
	}
	for _, v := range stack {
		rows = append(rows, row{fmt.Sprint("stack ", v.Index), v.Value})
	}
	for _, v := range monitors {
		label := "monitor held"
		if v.Object != 0 {
			label = "monitor eliminated"
		}
		rows = append(rows, row{label, v})
	}
	var labels, values, bits int
	for _, r := range rows {
		labels, values, bits = max(labels, len(r.label)), max(values, len(FormatValue(r.Value))), max(bits, len(r.Bits))
	}
	var b strings.Builder
	for _, r := range rows {
		line := fmt.Sprintf("%-*s = %-*s  %s", labels, r.label, values, FormatValue(r.Value), textIf(r.Bits != "", fmt.Sprintf("%-*s  ", bits, r.Bits)))
		b.WriteString(indent + strings.TrimRight(line+formatOrigin(r.Value), " ") + "\n")
	}
	return b.String()
}

// FormatValue returns the type and text of v: "int 93", "Mul", "null", "dead".
func FormatValue(v trace.Value) string {
	if v.IsDead() {
		return "dead"
	}
	return strings.TrimSpace(v.Type + " " + v.Text)
}

// formatOrigin returns the location of v, or the fields of a scalar-replaced object.
func formatOrigin(v trace.Value) string {
	if v.Object == 0 {
		return v.Location
	}
	var fields []string
	for _, f := range v.Fields {
		fields = append(fields, fmt.Sprintf("%s = %s %s", f.Name, FormatValue(f.Value), formatOrigin(f.Value)))
	}
	return fmt.Sprint("scalar-replaced object ", v.Object, textIf(fields != nil, " {"+strings.Join(fields, ", ")+"}"))
}
