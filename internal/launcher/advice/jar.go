package advice

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"gvm/classfile"
	"gvm/internal/launcher/options"
)

// DiagnoseJar returns a hint for a jar that -jar could not run.
func DiagnoseJar(jar string, release int) string {
	root := openSearchRoot(jar)
	switch {
	case root.isDirectory:
		return "-jar takes a file; for a directory of classes: " + options.FormatShellCommand("-cp", jar) + " <main class>"
	case strings.HasSuffix(jar, ".class"):
		return DiagnoseClass(jar, ".", release)
	case !isFile(jar):
		stem := strings.TrimSuffix(jar[strings.LastIndexByte(jar, '/')+1:], ".jar")
		if _, file := findSimilarFile([]searchRoot{openSearchRoot(".")}, stem, ".jar", editDistanceLimit(stem+".jar")); file != "" {
			return "did you mean " + options.FormatShellCommand("-jar", file) + "?"
		}
		return "there is no such file"
	case strings.HasSuffix(jar, ".java"):
		return "a source file needs no -jar: " + options.FormatShellCommand(jar)
	case root.files == nil:
		if _, err := os.Open(jar); errors.Is(err, os.ErrPermission) {
			return "you may not read the file"
		}
		return "the file is not a zip archive, or only a part of one; build or download it again"
	}
	manifest, _ := root.readFile("META-INF/MANIFEST.MF")
	main, problem := parseMainClass(string(manifest))
	if main != "" {
		if hint, found := diagnoseClassFile(root, main, release); found {
			return hint
		}
		problem = fmt.Sprintf("the manifest's Main-Class is %s, but the jar has no such class", main)
	}
	for class := range root.mainClasses {
		if _, err := root.readFile(class.Name + ".class"); err != nil {
			return joinClauses(problem, fmt.Sprintf("%s.class must be at the top of the jar; pack it with jar -C", class.Name))
		}
		name := classfile.ExternalName(class.Name)
		return joinClauses(problem, fmt.Sprintf("put the line \"Main-Class: %s\" in the manifest, or name the class: %s", name, options.FormatShellCommand("-cp", jar, name)))
	}
	return joinClauses(problem, "no class in the jar has a main method; a library belongs on the class path (-cp)")
}

// parseMainClass returns the main class that the library would find in manifest. If there is none, problem
// describes the syntax error, if any, that hides it.
func parseMainClass(manifest string) (main, problem string) {
	if strings.HasPrefix(manifest, "\ufeff") {
		return "", "the manifest starts with a byte order mark"
	}
	unfolded := strings.NewReplacer("\r\n ", "", "\n ", "", "\r ", "", "\r\n", "\n", "\r", "\n").Replace(manifest)
	inMainSection := true
	for line := range strings.Lines(unfolded) {
		key, value, _ := strings.Cut(line, ":")
		switch {
		case line == "\n":
			inMainSection = false
		case !strings.HasPrefix(value, " "):
			return "", fmt.Sprintf("the manifest's line %q needs a colon and a space", strings.TrimSpace(line))
		case !strings.EqualFold(key, "Main-Class"):
		case !inMainSection:
			return "", "the manifest has a blank line before Main-Class"
		case !strings.HasSuffix(line, "\n"):
			return "", "the manifest's last line does not count without a newline"
		default:
			main = strings.TrimSpace(value)
		}
	}
	return main, ""
}
