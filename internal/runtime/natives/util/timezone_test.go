package util

import (
	"io/fs"
	"testing"
	"testing/fstest"
)

func TestZoneID(t *testing.T) {
	link := &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../usr/share/zoneinfo/Europe/Oslo")}
	for _, test := range []struct {
		name, tz  string
		localtime *fstest.MapFile
		expected  string
	}{
		{"TZ comes first", ":posix/Asia/Tokyo", link, "Asia/Tokyo"},
		{"link", "", link, "Europe/Oslo"},
		{"copy", "", &fstest.MapFile{Data: []byte("lima")}, "America/Lima"},
		{"unknown rules", "", &fstest.MapFile{Data: []byte("mars")}, ""},
	} {
		root := fstest.MapFS{
			"etc/localtime":                   test.localtime,
			"usr/share/zoneinfo/America/Lima": {Data: []byte("lima")},
			"usr/share/zoneinfo/Europe/Oslo":  {Data: []byte("oslo")},
		}
		if got := zoneID(test.tz, root); got != test.expected {
			t.Errorf("%s: zone = %q, expected %q", test.name, got, test.expected)
		}
	}
}
