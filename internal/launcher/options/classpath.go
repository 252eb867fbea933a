package options

import (
	"os"
	"path/filepath"
	"strings"
)

func (p *parser) setClassPath(path string) {
	var entries []string
	for entry := range strings.SplitSeq(path, ":") {
		entries = append(entries, expandWildcard(entry)...)
	}
	p.Properties["java.class.path"] = strings.Join(entries, ":")
}

// expandWildcard replaces dir/* by the jars in dir. Like java, it leaves an
// entry that matches nothing as it is.
func expandWildcard(entry string) []string {
	dir, base := filepath.Split(entry)
	var jars []string
	if base == "*" {
		files, _ := os.ReadDir(filepath.Clean(dir)) // a class path may name what does not exist
		for _, f := range files {
			if ext := filepath.Ext(f.Name()); ext == ".jar" || ext == ".JAR" {
				jars = append(jars, dir+f.Name())
			}
		}
	}
	if len(jars) == 0 {
		return []string{entry}
	}
	return jars
}

func (p *parser) appendBootClassPath(path string) {
	p.BootClassPathAppend = append(p.BootClassPathAppend, filepath.SplitList(path)...)
	p.Properties["jdk.boot.class.path.append"] = strings.Join(p.BootClassPathAppend, ":")
}
