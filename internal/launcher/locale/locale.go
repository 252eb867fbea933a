// Package locale finds the process's locale as the C library's setlocale would.
//
// Invariant: if the environment names any locale that is not installed, every
// category is the C locale.
package locale

import (
	"cmp"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Locale is a POSIX locale, such as en_US.UTF-8, in Java's terms.
type Locale struct {
	Language, Country string
	Encoding          string
}

const directory = "/usr/lib/locale"

// Current returns the locale of a category such as LC_CTYPE.
func Current(category string) Locale {
	names := []string{lookUpName(category), lookUpName("LC_CTYPE"), lookUpName("LC_MESSAGES"), lookUpName("LC_NUMERIC"), lookUpName("LC_TIME")}
	for _, name := range slices.Compact(names) {
		if !isInstalled(name) {
			return parse("C")
		}
	}
	return parse(lookUpName(category))
}

func lookUpName(category string) string {
	return cmp.Or(os.Getenv("LC_ALL"), os.Getenv(category), os.Getenv("LANG"), "C")
}

func parse(name string) Locale {
	if name == "C" || name == "POSIX" {
		return Locale{"en", "US", "ANSI_X3.4-1968"}
	}
	name, _, _ = strings.Cut(name, "@")
	name, codeset, _ := strings.Cut(name, ".")
	l := Locale{Encoding: cmp.Or(codeset, "ISO-8859-1")}
	l.Language, l.Country, _ = strings.Cut(name, "_")
	if name == "C" {
		l.Language = "en"
	}
	if normalize(codeset) == "utf8" {
		l.Encoding = "UTF-8"
	}
	return l
}

// normalize spells a codeset as the names of installed locales do.
func normalize(codeset string) string { return strings.ToLower(strings.ReplaceAll(codeset, "-", "")) }

func isInstalled(name string) bool {
	if name == "C" || name == "POSIX" {
		return true
	}
	normal := name
	if base, codeset, ok := strings.Cut(name, "."); ok {
		normal = base + "." + normalize(codeset)
	}
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(directory, name, "LC_CTYPE"))
		return err == nil
	}
	return exists(normal) || exists(name) || slices.Contains(readArchivedNames(), normal)
}

// readArchivedNames reads the string table of glibc's locale archive.
func readArchivedNames() []string {
	archive, err := os.Open(filepath.Join(directory, "locale-archive"))
	if err != nil {
		return nil
	}
	defer archive.Close()
	var header struct {
		_                          [5]uint32
		StringsOffset, StringsSize uint32
	}
	if binary.Read(archive, binary.NativeEndian, &header) != nil {
		return nil
	}
	table, _ := io.ReadAll(io.NewSectionReader(archive, int64(header.StringsOffset), int64(header.StringsSize)))
	return strings.Split(string(table), "\x00")
}
