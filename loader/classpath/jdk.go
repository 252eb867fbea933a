// Package classpath finds the bytes of the classes that the boot loader
// defines: in the JDK's jimage, and in the directories and jars of a [Path].
// The application class path is searched by the JDK's own Java code.
//
// Invariant: bytes that were handed out never change, so a parsed class may
// alias them. Those from an [Image] last until it is closed.
package classpath

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"gvm/classfile"

	"golang.org/x/sys/unix"
)

func imagePath(javaHome string) string { return filepath.Join(javaHome, "lib", "modules") }

// FindJDK returns the real path of the JDK whose class library to run: the one
// in JAVA_HOME, or else the one that owns the java command on PATH.
func FindJDK() (home string, err error) {
	if home := os.Getenv("JAVA_HOME"); home != "" {
		resolved, err := resolveJDK(home)
		if err != nil {
			return "", fmt.Errorf("JAVA_HOME is %s, which is %w; %s", home, err, suggestJDK(home))
		}
		return resolved, nil
	}
	java, err := exec.LookPath("java")
	if err == nil {
		java, err = filepath.EvalSymlinks(java)
	}
	if err != nil {
		return "", errors.New("no JDK found: JAVA_HOME is not set and there is no java on PATH; " +
			"install JDK " + supported + " (on Debian: apt install default-jdk-headless)")
	}
	candidateHome := filepath.Dir(filepath.Dir(java))
	home, err = resolveJDK(candidateHome)
	if err != nil {
		return "", fmt.Errorf("the java on PATH is in %s, which is %w; %s", candidateHome, err, suggestJDK(candidateHome))
	}
	return home, nil
}

// Each release asks other things of its VM, so one in between would fail in obscure ways.
const supported = "17, 21 or 25"

func isSupported(release int) bool { return release == 17 || release == 21 || release == 25 }

func resolveJDK(home string) (string, error) {
	if release := Release(home); release != 0 && !isSupported(release) {
		return "", fmt.Errorf("JDK %d, and gvm does not support that", release)
	}
	if _, err := os.Stat(imagePath(home)); errors.Is(err, os.ErrPermission) {
		return "", fmt.Errorf("not readable: %w", err)
	} else if err != nil {
		if _, err := os.Stat(home); errors.Is(err, os.ErrNotExist) {
			return "", errors.New("not a JDK: the directory does not exist")
		}
		return "", fmt.Errorf("not a JDK: there is no %s", imagePath(home))
	}
	home, err := filepath.Abs(home)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(home)
}

// suggestJDK returns a hint that names a valid JDK near invalidHome or in /usr/lib/jvm, if there is
// one.
func suggestJDK(invalidHome string) string {
	const hint = "set JAVA_HOME to the directory of a JDK " + supported
	invalidHome = filepath.Clean(invalidHome)
	for _, pattern := range []string{invalidHome + "/..", invalidHome + "/../..", invalidHome + "/*", invalidHome + "/lib/jvm", invalidHome + "/../*", "/usr/lib/jvm/*"} {
		candidates, _ := filepath.Glob(filepath.Clean(pattern))
		for _, home := range candidates {
			if home, err := resolveJDK(home); err == nil {
				return hint + ", such as " + home
			}
		}
	}
	return hint
}

// Release returns the feature release of a JDK, such as 17, or 0 if it cannot be determined.
func Release(javaHome string) (release int) {
	if _, err := fmt.Sscanf(strings.TrimPrefix(ReleaseValue(javaHome, "JAVA_VERSION"), "1."), "%d", &release); err == nil {
		return release
	}
	image, err := OpenImage(javaHome) // some packagers leave out the release file
	if err != nil {
		return 0
	}
	defer image.Close()
	object, _ := image.Find("java.base", "java/lang/Object.class")
	if header := classfile.ParseHeader(object); header != nil {
		return classfile.Release(header.Major)
	}
	return 0
}

// ReleaseValue returns an entry of a JDK's release file, or "".
func ReleaseValue(javaHome, key string) string {
	// Not os.ReadFile, which would set up the poller during start-up.
	fd, err := unix.Open(filepath.Join(javaHome, "release"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	var text [4096]byte
	n, _ := unix.Read(fd, text[:])
	for line := range strings.Lines(string(text[:max(n, 0)])) {
		if v, ok := strings.CutPrefix(line, key+"="); ok {
			return strings.Trim(v, "\"\r\n")
		}
	}
	return ""
}
