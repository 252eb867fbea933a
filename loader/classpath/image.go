package classpath

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An Image is a JDK's lib/modules file, mapped and read in place. It is safe
// for concurrent use.
//
// The file is a header, a perfect hash table over resource names (redirect and
// offsets), the locations that the table points at, their strings, and the
// resources. Names look like /java.base/java/lang/Object.class.
type Image struct {
	file                                        []byte
	redirect, offsets, locations, strings, data []byte
}

const (
	imageMagic      = 0xcafedada
	imageVersion    = 1 << 16
	imageHeaderSize = 7 * 4
	hashMultiplier  = 0x01000193
)

// readWord returns the i-th 32-bit word. An image has its machine's byte order.
func readWord(b []byte, i int) uint32 { return binary.NativeEndian.Uint32(b[4*i:]) }

// OpenImage maps the jimage of the JDK at javaHome.
func OpenImage(javaHome string) (*Image, error) {
	path := imagePath(javaHome)
	file, err := mapFile(path)
	if err != nil {
		return nil, err
	}
	img, err := parseImage(file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), unix.Munmap(file))
	}
	return img, nil
}

func mapFile(path string) ([]byte, error) {
	// Not os.Open, which would set up the poller during start-up.
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return nil, &os.PathError{Op: "stat", Path: path, Err: err}
	}
	if stat.Size == 0 || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return nil, fmt.Errorf("%s: %w", path, errNotImage)
	}
	file, err := unix.Mmap(fd, 0, int(stat.Size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil, &os.PathError{Op: "mmap", Path: path, Err: err}
	}
	return file, nil
}

var errNotImage = errors.New("not a jimage file")

func parseImage(file []byte) (*Image, error) {
	if len(file) < imageHeaderSize || readWord(file, 0) != imageMagic {
		return nil, errNotImage
	}
	if v := readWord(file, 1); v != imageVersion {
		return nil, fmt.Errorf("unsupported jimage version %d.%d", v>>16, v&0xffff)
	}
	table, locations, strings := 4*int(readWord(file, 4)), int(readWord(file, 5)), int(readWord(file, 6))
	rest := file[imageHeaderSize:]
	if table == 0 || 2*table+locations+strings > len(rest) {
		return nil, errors.New("the jimage is truncated or its index is damaged")
	}
	take := func(n int) (part []byte) {
		part, rest = rest[:n], rest[n:]
		return part
	}
	img := &Image{file: file, redirect: take(table), offsets: take(table), locations: take(locations), strings: take(strings)}
	img.data = rest
	// Find cannot say why it fails, so report now what would fail every class.
	if loc, ok := img.locate("java.base", "java/lang/Object.class"); ok {
		if _, err := img.contents(&loc); err != nil {
			return nil, fmt.Errorf("cannot read java.lang.Object: %w", err)
		}
	}
	return img, nil
}

// Close unmaps the image. Nothing that it returned may be used afterwards.
func (img *Image) Close() error { return unix.Munmap(img.file) }

// Bytes returns the whole mapped file, which is read-only.
func (img *Image) Bytes() []byte { return img.file }

// Find returns a resource of a module, such as java/lang/Object.class of
// java.base. The bytes are read-only. A damaged resource counts as absent.
func (img *Image) Find(module, path string) ([]byte, bool) {
	loc, ok := img.locate(module, path)
	if !ok {
		return nil, false
	}
	data, err := img.contents(&loc)
	return data, err == nil
}

// ModuleOf returns the module that has classes in a package such as java/lang,
// or "" if there is none.
func (img *Image) ModuleOf(pkg string) string {
	// Each module with that directory has a pair: whether it is empty, and the module's name.
	pairs, _ := img.Find("packages", strings.ReplaceAll(pkg, "/", "."))
	for ; len(pairs) >= 8; pairs = pairs[8:] {
		if readWord(pairs, 0) == 0 {
			return img.stringAt(uint64(readWord(pairs, 1)))
		}
	}
	return ""
}

// A location holds the attributes of a resource.
type location [8]uint64

const (
	attrEnd = iota
	attrModule
	attrParent
	attrBase
	attrExtension
	attrOffset
	attrCompressedSize // 0 if stored
	attrSize
)

// hash hashes /module/path without building that string.
func hash(seed uint32, module, path string) int {
	for _, s := range [...]string{"/", module, "/", path} {
		for i := range len(s) {
			seed = seed*hashMultiplier ^ uint32(s[i])
		}
	}
	return int(seed & 0x7fffffff)
}

func (img *Image) locate(module, path string) (location, bool) {
	n := len(img.redirect) / 4
	// An entry of redirect is a slot, if negative, or else the seed of a second hash.
	slot := int(int32(readWord(img.redirect, hash(hashMultiplier, module, path)%n)))
	switch {
	case slot > 0:
		slot = hash(uint32(slot), module, path) % n
	case slot == 0 || slot < -n:
		return location{}, false
	default:
		slot = -1 - slot
	}
	loc, ok := img.locationAt(int(readWord(img.offsets, slot)))
	return loc, ok && img.isNamed(&loc, module, path) // absent names land on slots too
}

func (img *Image) locationAt(offset int) (loc location, ok bool) {
	for b := img.locations[min(offset, len(img.locations)):]; len(b) > 0; {
		attr, size := int(b[0]>>3), int(b[0]&7)+1
		if attr == attrEnd {
			return loc, true
		}
		if attr >= len(loc) || size >= len(b) {
			break
		}
		for _, digit := range b[1 : 1+size] {
			loc[attr] = loc[attr]<<8 | uint64(digit)
		}
		b = b[1+size:]
	}
	return loc, false
}

// isNamed reports whether loc is /module/path, where a path is parent/base.extension.
func (img *Image) isNamed(loc *location, module, path string) bool {
	cut := func(prefix string) (ok bool) {
		path, ok = strings.CutPrefix(path, prefix)
		return ok
	}
	parent, extension := img.stringAt(loc[attrParent]), img.stringAt(loc[attrExtension])
	return img.stringAt(loc[attrModule]) == module &&
		(parent == "" || cut(parent) && cut("/")) &&
		cut(img.stringAt(loc[attrBase])) &&
		(extension == "" || cut(".") && cut(extension)) &&
		path == ""
}

func (img *Image) stringAt(offset uint64) string {
	s, _, _ := bytes.Cut(img.strings[min(offset, uint64(len(img.strings))):], []byte{0})
	return unsafe.String(unsafe.SliceData(s), len(s)) // the mapping is read-only
}

var errCorrupt = errors.New("the resource is truncated or damaged")

func (img *Image) contents(loc *location) ([]byte, error) {
	start, size, compressed := loc[attrOffset], loc[attrSize], loc[attrCompressedSize] != 0
	if compressed {
		size = loc[attrCompressedSize]
	}
	if n := uint64(len(img.data)); start > n || size > n-start {
		return nil, errCorrupt
	}
	data := img.data[start : start+size : start+size]
	if compressed {
		return img.decompress(data)
	}
	return data, nil
}
