package util

import (
	"bytes"
	"io/fs"
	"os"
	"strings"
	"time"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

func registerTimeZone(bind rt.Binder) {
	bind("getSystemTimeZoneID", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		if id := zoneID(os.Getenv("TZ"), os.DirFS("/")); id != "" {
			return rt.Return(t.Strings.New(id))
		}
		return 0, nil
	})
	bind("getSystemGMTOffsetID", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		return rt.Return(t.Strings.New("GMT" + strings.TrimSuffix(time.Now().Format("Z07:00"), "Z")))
	})
}

// zoneID returns the name of the local time zone, or "" if it has none.
func zoneID(tz string, root fs.FS) string {
	if tz == "" {
		tz = configuredZone(root)
	}
	return strings.TrimPrefix(strings.TrimPrefix(tz, ":"), "posix/")
}

// configuredZone names /etc/localtime, which is a link to a zone's file or a copy of one.
func configuredZone(root fs.FS) (id string) {
	const local, zones = "etc/localtime", "usr/share/zoneinfo"
	target, _ := fs.ReadLink(root, local)
	if _, id, ok := strings.Cut(target, "zoneinfo/"); ok {
		return id
	}
	rules, err := fs.ReadFile(root, local)
	if err != nil {
		return ""
	}
	_ = fs.WalkDir(root, zones, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name() != "posixrules" {
			if candidate, _ := fs.ReadFile(root, path); bytes.Equal(candidate, rules) {
				id = strings.TrimPrefix(path, zones+"/")
				return fs.SkipAll
			}
		}
		return nil
	})
	return id
}
