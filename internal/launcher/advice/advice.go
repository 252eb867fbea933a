// Package advice computes a hint for a program that failed to start.
//
// The class library says what went wrong, in the words of java:
//
//	Error: Could not find or load main class foo.class
//
// This package then looks at the files, and says what to do about it:
//
//	Hint: name the class, not its file: gvm -cp out Foo
//
// Invariant: it runs only after a failure, changes nothing, and reads a bounded
// number of files.
package advice

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gvm/classfile"
	"gvm/internal/launcher/options"
)

// DiagnoseClass returns a hint for the main class that the user typed, which the JDK of that release could not run
// from classPath. It returns "" if it has none.
func DiagnoseClass(typed, classPath string, release int) string {
	entries := filepath.SplitList(classPath)
	for _, entry := range entries {
		root := openSearchRoot(entry)
		if hint, found := diagnoseClassFile(root, typed, release); found {
			return hint
		}
	}
	if isFile(typed) && strings.EqualFold(filepath.Ext(typed), ".jar") {
		return "a jar needs -jar: " + options.FormatShellCommand("-jar", typed)
	}
	for _, entry := range entries {
		if _, err := os.Stat(entry); err == nil || entry == "" {
			continue
		}
		if strings.Contains(entry, ";") {
			return "separate the entries of the class path with colons, not semicolons"
		}
		return joinClauses(fmt.Sprintf("%s is on the class path, but does not exist", entry), diagnoseMissingClass(typed, entries))
	}
	if hint := diagnoseMissingClass(typed, entries); hint != "" {
		return hint
	}
	if strings.HasSuffix(typed, ".java") {
		return "there is no file " + typed
	}
	return fmt.Sprintf("there is no %s on the class path (%s); name the directory or jar that has it with -cp", classFilePath(typed), classPath)
}

// DiagnoseVersion returns the hint for a class file whose major version is too new for the JDK of that release.
func DiagnoseVersion(major uint16, release int) string {
	return fmt.Sprintf("the class is for Java %d, and gvm is using JDK %d; set JAVA_HOME to a newer JDK, or compile with javac --release %[2]d",
		classfile.Release(major), release)
}

// diagnoseClassFile diagnoses the class called name. found is false if root does not have that class under its name.
func diagnoseClassFile(root searchRoot, name string, release int) (hint string, found bool) {
	data, err := root.readFile(classFilePath(name))
	if err != nil {
		return "", false
	}
	if header := classfile.ParseHeader(data); header != nil && classfile.Release(header.Major) > release {
		return DiagnoseVersion(header.Major, release), true
	}
	class := parseValidClass(data)
	switch {
	case class == nil:
		return classFilePath(name) + " is damaged; compile it again", true
	case class.Name+".class" != classFilePath(name):
		return "", false
	case class.CheckVersion(classfile.Major(release), false) != nil:
		return "", true // the library's error already says what to do
	case hasMain(class):
		return "a class that it needs is missing or out of date; compile all the sources again, and put every directory and jar on the class path", true
	}
	if hint := diagnoseMainMethod(class); hint != "" {
		return hint, true
	}
	return listMainClasses(root), true
}

// diagnoseMainMethod looks for a method that was meant to be main.
func diagnoseMainMethod(class *classfile.Class) string {
	for _, m := range class.Methods {
		var requirements []string
		for _, check := range []struct {
			ok   bool
			hint string
		}{
			{m.Name == "main", "be spelled main"},
			{m.Has(classfile.AccPublic), "be public"},
			{m.Has(classfile.AccStatic), "be static"},
			{strings.HasPrefix(m.Descriptor, mainParameters), "take one String[]"},
			{strings.HasSuffix(m.Descriptor, ")V"), "return void"},
		} {
			if !check.ok {
				requirements = append(requirements, check.hint)
			}
		}
		if strings.EqualFold(m.Name, "main") {
			return fmt.Sprintf("%s.%s must %s", classfile.ExternalName(class.Name), m.Name, strings.Join(requirements, " and "))
		}
	}
	return ""
}

// listMainClasses returns a hint that names some of the classes in root that have a main method.
func listMainClasses(root searchRoot) string {
	const maxNameCount = 5
	var names []string
	for class := range root.mainClasses {
		names = append(names, classfile.ExternalName(class.Name))
		if len(names) == maxNameCount {
			break
		}
	}
	if names == nil {
		return ""
	}
	return "there is a main method in " + strings.Join(names, ", ")
}

// diagnoseMissingClass looks for a class or source of nearly that name, on the class
// path and below the current directory.
func diagnoseMissingClass(typed string, classPath []string) string {
	stem := strings.TrimSuffix(strings.TrimSuffix(typed, ".class"), ".java")
	simple := stem[strings.LastIndexAny(stem, "./")+1:]
	var roots []searchRoot
	for _, entry := range append(slices.Clip(classPath), ".") {
		roots = append(roots, openSearchRoot(entry))
	}
	if isFile(typed) {
		roots = slices.Insert(roots, 0, openSearchRoot(filepath.Dir(typed)))
	}
	if root, file := findSimilarFile(roots, simple, ".java", 0); file != "" && strings.HasSuffix(typed, ".java") && root.isDirectory {
		return "did you mean " + options.FormatShellCommand(filepath.Join(root.path, file)) + "?"
	}
	if root, file := findSimilarFile(roots, simple, ".class", 0); file != "" {
		return diagnoseMisnamedClass(typed, classPath, root, file)
	}
	if root, file := findSimilarFile(roots, simple, ".java", 0); file != "" && root.isDirectory {
		source := filepath.Join(root.path, file)
		return source + " has not been compiled; compile it with javac, or run it as it is: " + options.FormatShellCommand(source)
	}
	if root, file := findSimilarFile(roots, simple, ".class", editDistanceLimit(simple)); file != "" {
		return diagnoseMisnamedClass(typed, classPath, root, file)
	}
	return ""
}

// diagnoseMisnamedClass returns a hint with the command that runs the class in file.
func diagnoseMisnamedClass(typed string, classPath []string, root searchRoot, file string) string {
	data, _ := root.readFile(file)
	class := parseValidClass(data)
	if class == nil {
		return ""
	}
	name := classfile.ExternalName(class.Name)
	classPathEntry, ok := root.findClassPathEntry(file, class.Name)
	if !ok {
		return fmt.Sprintf("%s holds the class %s, and so must be in a file %s.class; javac -d . puts it there",
			filepath.Join(root.path, file), name, class.Name)
	}
	cause := "did you mean this?"
	switch {
	case strings.HasSuffix(typed, ".class"):
		cause = "name the class, not its file:"
	case typed == name:
		cause = "the class is not on the class path:"
	case strings.EqualFold(typed, name):
		cause = "letter case matters:"
	case typed == path.Base(class.Name):
		cause = "give the name with its package, and the directory above that as the class path:"
	}
	if !slices.ContainsFunc(classPath, func(entry string) bool { return filepath.Clean(entry) == classPathEntry }) {
		classPath = slices.DeleteFunc(slices.Clone(classPath), func(entry string) bool { return !isFile(entry) }) // keep the jars
		classPath = slices.Insert(classPath, 0, classPathEntry)
	}
	if list := strings.Join(classPath, ":"); list != "." || os.Getenv("CLASSPATH") != "" {
		return cause + " " + options.FormatShellCommand("-cp", list, name)
	}
	return cause + " " + options.FormatShellCommand(name)
}

// joinClauses concatenates the clauses that are not empty.
func joinClauses(clauses ...string) string {
	return strings.Join(slices.DeleteFunc(clauses, func(s string) bool { return s == "" }), "; ")
}
