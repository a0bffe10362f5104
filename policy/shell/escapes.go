package shell

import (
	"strconv"
	"strings"
)

// unescape replaces each backslash and the byte after it.
func unescape(text string, replace func(c byte) string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			i++
			out.WriteString(replace(text[i]))
		} else {
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

// unescapeOnly drops the backslash before the given characters, and line continuations.
func unescapeOnly(text, special string) string {
	return unescape(text, func(c byte) string {
		switch {
		case c == '\n':
			return ""
		case strings.IndexByte(special, c) >= 0:
			return string([]byte{c})
		}
		return string([]byte{'\\', c})
	})
}

// Unescape decodes the backslash escapes of printf's format, which tr and xargs share.
func Unescape(text string) string { return decodeEscapes(text, false) }

// decodeEscapes reads the escapes of $'...' and printf. For echo, an octal one starts with 0 and "\c" ends the text.
func decodeEscapes(text string, echo bool) string {
	var out strings.Builder
	for {
		before, after, _ := strings.Cut(text, `\`)
		if after == "" {
			return out.String() + text
		}
		out.WriteString(before)
		c, rest := after[0], after[1:]
		digits := func(from string, base, most int) (n uint64, found bool) {
			size := min(most, len(from)-len(strings.TrimLeft(from, "0123456789abcdefABCDEF"[:min(base+base/16*6, 22)])))
			n, _ = strconv.ParseUint(from[:size], base, 32)
			if size > 0 {
				rest = from[size:]
			}
			return n, size > 0
		}
		switch i := strings.IndexByte(`abeEfnrtv\'"?`, c); {
		case i >= 0 && (!echo || i < 10):
			out.WriteByte("\a\b\x1b\x1b\f\n\r\t\v\\'\"?"[i])
		case c == '0' && echo:
			n, _ := digits(rest, 8, 3)
			out.WriteByte(byte(n))
		case c >= '0' && c <= '7' && !echo:
			n, _ := digits(after, 8, 3)
			out.WriteByte(byte(n))
		case c == 'c' && echo:
			return out.String()
		case c == 'c' && rest != "":
			out.WriteByte(rest[0] & 0x1f)
			rest = rest[1:]
		case c == 'x' || c == 'u' || c == 'U':
			switch n, found := digits(rest, 16, 2<<strings.IndexByte("xuU", c)); {
			case !found:
				out.WriteString(`\` + after[:1])
			case c == 'x':
				out.WriteByte(byte(n))
			default:
				out.WriteRune(rune(n))
			}
		default:
			out.WriteString(`\` + after[:1])
		}
		text = rest
	}
}
