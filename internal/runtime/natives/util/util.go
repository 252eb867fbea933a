// Package util implements the natives of java.util: the local time zone, and the locks
// on the files of preferences.
package util

import "gvm/internal/runtime/rt"

// Register binds the package's natives.
func Register(n rt.Natives) {
	registerTimeZone(n.Of("java/util/TimeZone"))
	registerPreferences(n.Of("java/util/prefs/FileSystemPreferences"))
}
