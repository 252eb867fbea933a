package classpath

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func createFileTree(t *testing.T, files fstest.MapFS) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestPathSearchesInOrder(t *testing.T) {
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	if err := w.AddFS(fstest.MapFS{"p/A": {Data: []byte("jar")}, "p/B": {Data: []byte("jar")}}); err != nil {
		t.Fatal(err)
	}
	w.Close()
	t.Chdir(createFileTree(t, fstest.MapFS{"dir/p/A": {Data: []byte("dir")}, "lib.jar": {Data: jar.Bytes()}, "bad.jar": {Data: []byte("PK")}}))

	p := NewPath("missing:bad.jar:dir::lib.jar")
	defer p.Close()
	for name, expected := range map[string]string{"p/A": "dir in dir", "p/B": "jar in lib.jar", "p/C": "", "p": "", "../bad.jar": ""} {
		got := ""
		if data, source, ok := p.Find(name); ok {
			got = string(data) + " in " + source
		}
		if got != expected {
			t.Errorf("Find(%q) = %q, expected %q", name, got, expected)
		}
	}
}

func TestFindJDK(t *testing.T) {
	dir := createFileTree(t, fstest.MapFS{"jdk/lib/modules": {}, "jdk/bin/java": {Mode: 0o755}, "shim/java": {Mode: 0o755},
		"8/release": {Data: []byte(`JAVA_VERSION="1.8.0_402"`)}, "26/release": {Data: []byte(`JAVA_VERSION="26-ea"`)}, "26/lib/modules": {},
		"11/lib/modules": {Data: buildCompressedImage("zip", "\xca\xfe\xba\xbe\x00\x00\x00\x37")}})
	if err := os.Symlink(dir+"/jdk/bin/java", dir+"/java"); err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct{ javaHome, path, wantErr string }{
		{dir + "/jdk", "", ""},
		{"", dir, ""},
		{"", "", "no JDK found"},
		{"", dir + "/shim", "which is not a JDK"},
		{dir + "/none", dir, "does not exist"},
		{dir + "/jdk/bin", dir, "such as " + dir + "/jdk"},
		{dir + "/jdk/bin/java", dir, "such as " + dir + "/jdk"},
		{dir + "/8", dir, "JDK 8, and gvm does not support"},
		{dir + "/11", dir, "JDK 11, and gvm does not support"},
		{dir + "/26", dir, "JDK 26, and gvm does not support"},
	} {
		t.Setenv("JAVA_HOME", tt.javaHome)
		t.Setenv("PATH", tt.path)
		home, err := FindJDK()
		if tt.wantErr == "" && home != dir+"/jdk" || tt.wantErr != "" && (err == nil || !strings.Contains(err.Error(), tt.wantErr)) {
			t.Errorf("%+v: got %q, %v", tt, home, err)
		}
	}
	if _, err := OpenImage(dir + "/jdk"); err == nil || !strings.Contains(err.Error(), "not a jimage") {
		t.Errorf("an empty image: got %v", err)
	}
}
