package vm

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"gvm/loader/classpath"
)

// FormatVersion returns the output of -version. Scripts read the Java release from its first line, so that line has
// the form that java prints.
func FormatVersion(javaHome string, quoted bool) string {
	version := readJavaVersion(javaHome)
	if quoted {
		version = "version " + strconv.Quote(version)
	}
	return fmt.Sprintf("%s\ngvm %s, with the class library in %s\n", strings.TrimSpace("openjdk "+version+" "+classpath.ReleaseValue(javaHome, "JAVA_VERSION_DATE")), Version, javaHome) + noJIT
}

func readJavaVersion(javaHome string) string {
	return cmp.Or(classpath.ReleaseValue(javaHome, "JAVA_VERSION"), "unknown")
}
