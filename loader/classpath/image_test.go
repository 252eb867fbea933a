package classpath

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"strings"
	"testing"
)

func TestInstalledImage(t *testing.T) {
	home, err := FindJDK()
	if err != nil {
		t.Fatal(err)
	}
	img, err := OpenImage(home)
	if err != nil {
		t.Fatal(err)
	}
	defer img.Close()
	for _, path := range []string{"java/lang/Object.class", "java/util/Map$Entry.class", "module-info.class"} {
		if data, _ := img.Find("java.base", path); !bytes.HasPrefix(data, []byte("\xca\xfe\xba\xbe")) {
			t.Errorf("%s was not found", path)
		}
	}
	for _, path := range []string{"", "java/lang/Object", "java/lang/Objec.class", "java/sql/Date.class"} {
		if _, ok := img.Find("java.base", path); ok {
			t.Errorf("%q was found", path)
		}
	}
	for pkg, expected := range map[string]string{"java/lang": "java.base", "java/sql": "java.sql", "java": "", "no/such": "", "": ""} {
		if got := img.ModuleOf(pkg); got != expected {
			t.Errorf("ModuleOf(%q) = %q, expected %q", pkg, got, expected)
		}
	}
}

// buildCompressedImage returns an image whose only resource is java.lang.Object.
func buildCompressedImage(decompressor, contents string) []byte {
	var stream bytes.Buffer
	w := zlib.NewWriter(&stream)
	w.Write([]byte(contents))
	w.Close()

	names := "\x00java.base\x00java/lang\x00Object\x00class\x00" + decompressor + "\x00"
	at := func(s string) byte { return byte(strings.Index(names, s)) }
	location := []byte{
		attrModule << 3, at("java.base"), attrParent << 3, at("java/lang"), attrBase << 3, at("Object"), attrExtension << 3, at("class"),
		attrCompressedSize << 3, byte(compressedHeaderSize + stream.Len()), attrSize << 3, byte(len(contents)), attrEnd,
	}
	var file bytes.Buffer
	for _, part := range []any{
		[]uint32{imageMagic, imageVersion, 0, 1, 1, uint32(len(location)), uint32(len(names))},
		int32(-1), uint32(0), location, []byte(names),
		uint32(compressedMagic), uint64(stream.Len()), uint64(len(contents)), uint32(at(decompressor)), uint32(0), true, stream.Bytes(),
	} {
		binary.Write(&file, binary.NativeEndian, part)
	}
	return file.Bytes()
}

func TestCompressedImage(t *testing.T) {
	img, err := parseImage(buildCompressedImage("zip", "contents"))
	if err != nil {
		t.Fatal(err)
	}
	if data, _ := img.Find("java.base", "java/lang/Object.class"); string(data) != "contents" {
		t.Errorf("got %q", data)
	}
	if _, err := parseImage(buildCompressedImage("compact-cp", "contents")); err == nil || !strings.Contains(err.Error(), "compact-cp") {
		t.Errorf("got %v, expected an error that names the compression", err)
	}
}

func TestTruncatedImage(t *testing.T) {
	file := buildCompressedImage("zip", "contents")
	for n := range file {
		if _, err := parseImage(file[:n]); err == nil {
			t.Errorf("the first %d bytes were accepted", n)
		}
	}
}

func FuzzImage(f *testing.F) {
	f.Add(buildCompressedImage("zip", "contents"), "java/lang/Object.class")
	f.Fuzz(func(t *testing.T, file []byte, path string) {
		img, err := parseImage(file)
		if err != nil {
			return
		}
		img.ModuleOf(path)
		if _, ok := img.Find("java.base", path); ok && !bytes.Contains(file, []byte("java.base")) {
			t.Errorf("found %q in a module that the image does not name", path)
		}
	})
}
