package classfile

// Modified UTF-8 (JVMS 4.4.7) encodes each UTF-16 unit by itself, surrogates
// included, and writes U+0000 in two bytes.

// DecodeUTF16 converts modified UTF-8 to the chars of a Java string. A byte
// that starts no well-formed sequence stands for itself.
func DecodeUTF16(modifiedUTF8 string) []uint16 {
	chars := make([]uint16, 0, len(modifiedUTF8))
	for s := modifiedUTF8; s != ""; {
		c, size := decodeChar(s)
		chars, s = append(chars, c), s[size:]
	}
	return chars
}

func decodeChar(s string) (c uint16, size int) {
	continues := func(i int) bool { return i < len(s) && s[i]&0xc0 == 0x80 }
	switch c := uint16(s[0]); {
	case c&0xe0 == 0xc0 && continues(1):
		return c&0x1f<<6 | uint16(s[1]&0x3f), 2
	case c&0xf0 == 0xe0 && continues(1) && continues(2):
		return c<<12 | uint16(s[1]&0x3f)<<6 | uint16(s[2]&0x3f), 3
	default:
		return c, 1
	}
}

func encodedSize(c uint16) int {
	switch {
	case 0 < c && c < 0x80:
		return 1
	case c < 0x800:
		return 2
	}
	return 3
}

// EncodeUTF16 converts the chars of a Java string to modified UTF-8.
func EncodeUTF16(chars []uint16) string {
	b := make([]byte, 0, len(chars))
	for _, c := range chars {
		switch encodedSize(c) {
		case 1:
			b = append(b, byte(c))
		case 2:
			b = append(b, 0xc0|byte(c>>6), 0x80|byte(c&0x3f))
		default:
			b = append(b, 0xe0|byte(c>>12), 0x80|byte(c>>6&0x3f), 0x80|byte(c&0x3f))
		}
	}
	return string(b)
}

// isValidUTF8 reports whether s is modified UTF-8.
func isValidUTF8(s string, allowOverlong bool) bool {
	for i := 0; i < len(s); {
		if s[i]-1 < 0x7f {
			i++
			continue
		}
		c, size := decodeChar(s[i:])
		if size == 1 || size != encodedSize(c) && !allowOverlong {
			return false
		}
		i += size
	}
	return true
}
