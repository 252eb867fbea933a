package options

import "testing"

func TestBooleanFlagsAndIsSpecified(t *testing.T) {
	o := mustParse(t, "-Xmx64m -XX:-UseCHA -XX:+UseG1GC -XX:+IgnoreUnrecognizedVMOptions Main", nil)
	toggles := o.BooleanFlags()
	for name, expected := range map[string]bool{"UseCHA": false, "TieredCompilation": true, "IgnoreUnrecognizedVMOptions": true} {
		if actual, ok := toggles[name]; !ok || actual != expected {
			t.Errorf("Toggles()[%q] is %t, %t; expected %t", name, actual, ok, expected)
		}
	}
	for name, expected := range map[string]bool{"MaxHeapSize": true, "UseCHA": true, "TieredCompilation": false, "UseG1GC": false} {
		if actual := o.IsSpecified(name); actual != expected {
			t.Errorf("IsGiven(%q) is %t, expected %t", name, actual, expected)
		}
	}
}

func TestThreadStackSizeIsBounded(t *testing.T) {
	_, err := Parse([]string{"-XX:ThreadStackSize=2m", "Main"}, func(string) string { return "" })
	if err == nil {
		t.Error("a stack of 2m kilobytes was accepted")
	}
}
