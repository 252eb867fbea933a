package classfile

// The major versions at which the format changed.
const (
	Java1  = 45
	Java4  = 48
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
	Java21 = 65
)

// Release returns the release of Java that brought a major version: 17 for 61.
func Release(major uint16) int { return int(major) - Java1 + 1 }

// Major is the inverse of [Release].
func Major(release int) uint16 { return uint16(release + Java1 - 1) }

// previewMinor is the minor version of a class that uses preview features.
const previewMinor = 0xffff

// CheckVersion returns a [*VersionError] unless a JVM whose newest format is
// maxMajor, with preview features on or off, may load the class.
func (c *Class) CheckVersion(maxMajor uint16, preview bool) error {
	switch {
	case c.Major < Java1:
		return versionErrorf("%s (class file version %d.%d) was compiled with an invalid major version", c.Name, c.Major, c.Minor)
	case c.Major > maxMajor:
		return versionErrorf("%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0", c.Name, c.Major, c.Minor, maxMajor)
	case c.Major < Java12 || c.Minor == 0:
		return nil
	case c.Minor != previewMinor:
		return versionErrorf("%s (class file version %d.%d) was compiled with an invalid non-zero minor version", c.Name, c.Major, c.Minor)
	case c.Major != maxMajor:
		return versionErrorf("%s (class file version %d.%d) was compiled with preview features that are unsupported. "+
			"This version of the Java Runtime only recognizes preview features for class file version %d.%d",
			c.Name, c.Major, c.Minor, maxMajor, previewMinor)
	case !preview:
		return versionErrorf("Preview features are not enabled for %s (class file version %d.%d). Try running with '--enable-preview'",
			c.Name, c.Major, c.Minor)
	}
	return nil
}
