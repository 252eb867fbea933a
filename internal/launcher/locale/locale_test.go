package locale

import "testing"

func TestParse(t *testing.T) {
	for name, expected := range map[string]Locale{
		"POSIX":                  {"en", "US", "ANSI_X3.4-1968"},
		"C.utf8":                 {"en", "", "UTF-8"},
		"pt_BR.UTF-8":            {"pt", "BR", "UTF-8"},
		"de_DE.ISO-8859-15@euro": {"de", "DE", "ISO-8859-15"},
	} {
		if actual := parse(name); actual != expected {
			t.Errorf("parse(%q) = %v, expected %v", name, actual, expected)
		}
	}
}

func TestMissingLocaleIsC(t *testing.T) {
	t.Setenv("LC_ALL", "xx_YY.UTF-8")
	if actual, expected := Current("LC_CTYPE"), parse("C"); actual != expected {
		t.Errorf("Current = %v, expected %v", actual, expected)
	}
}
