// Package wildcard matches text against shell patterns, in which "*" crosses
// slashes and braces mean nothing. It respells them for doublestar.
package wildcard

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// slash stands in for "/", which doublestar would not let a wildcard match.
const slash = "\uFFFE"

// Match reports whether all of text fits the pattern.
func Match(pattern, text string) bool { return Compile(pattern).Match(text) }

// MatchAny is Match for patterns separated by "|".
func MatchAny(patterns, text string) bool {
	for pattern := range strings.SplitSeq(patterns, "|") {
		if Match(pattern, text) {
			return true
		}
	}
	return false
}

// Pattern is a pattern in doublestar's spelling.
type Pattern string

// Match reports whether all of text fits the pattern.
func (p Pattern) Match(text string) bool {
	return doublestar.MatchUnvalidated(string(p), strings.ReplaceAll(text, "/", slash))
}

// Compile respells a shell pattern.
func Compile(pattern string) Pattern {
	if !strings.ContainsAny(pattern, `[]{}\/`) && !strings.Contains(pattern, "**") {
		return Pattern(pattern)
	}
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		c := pattern[i]
		if c == '[' {
			if class, length := bracket(pattern[i:]); length > 0 {
				out.WriteString(class)
				i += length - 1
				continue
			}
		}
		switch {
		case c == '*':
			out.WriteByte(c)
			i = len(pattern) - len(strings.TrimLeft(pattern[i:], "*")) - 1
		case c == '?':
			out.WriteByte(c)
		case c == '\\' && i+1 < len(pattern):
			i++
			out.WriteString(literal(pattern[i]))
		default:
			out.WriteString(literal(c))
		}
	}
	return Pattern(out.String())
}

func literal(c byte) string {
	if c == '/' {
		return slash
	}
	if strings.IndexByte(`*?[]{}\!^-`, c) >= 0 {
		return `\` + string(c)
	}
	return string([]byte{c})
}

var classes = [...]struct{ name, members string }{
	{"[:alpha:]", "a-zA-Z"}, {"[:digit:]", "0-9"}, {"[:alnum:]", "a-zA-Z0-9"}, {"[:upper:]", "A-Z"}, {"[:lower:]", "a-z"},
	{"[:space:]", " \t-\r"}, {"[:blank:]", " \t"}, {"[:xdigit:]", "0-9a-fA-F"}, {"[:punct:]", slash + "!-.:-@[-`{-~"},
	{"[:print:]", slash + " -~"}, {"[:graph:]", slash + "!-~"}, {"[:cntrl:]", "\x01-\x1f"}, {"[:word:]", "a-zA-Z0-9_"},
}

// bracket respells the class that starts the pattern. The length is 0 if it never closes.
func bracket(pattern string) (class string, length int) {
	const longest = 1024 // keeps a run of "[" linear
	first := 1
	class = "["
	if len(pattern) > 1 && (pattern[1] == '!' || pattern[1] == '^') {
		first, class = 2, "[!"
	}
	if !strings.Contains(pattern[:min(len(pattern), longest)], "]") {
		return "", 0
	}
members:
	for i := first; i < min(len(pattern), longest); i++ {
		for _, named := range classes {
			if strings.HasPrefix(pattern[i:], named.name) {
				class, i = class+named.members, i+len(named.name)-1
				continue members
			}
		}
		switch c := pattern[i]; {
		case c == ']' && i > first:
			return class + "]", i + 1
		case c == '\\' && i+1 < len(pattern):
			i++
			class += literal(pattern[i])
		case c == '-' && i > first && !strings.HasPrefix(pattern[i:], "-]"):
			class += "-"
		default:
			class += literal(c)
		}
	}
	return "", 0
}

// Has reports whether the pattern holds a wildcard.
func Has(pattern string) bool {
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			if _, length := bracket(pattern[i:]); length > 0 {
				return true
			}
		}
	}
	return false
}

// Escape returns a pattern that matches only text.
func Escape(text string) string {
	const special = `*?[]\!^-`
	if !strings.ContainsAny(text, special) {
		return text
	}
	out := make([]byte, 0, len(text)+4)
	for i := range len(text) {
		if strings.IndexByte(special, text[i]) >= 0 {
			out = append(out, '\\')
		}
		out = append(out, text[i])
	}
	return string(out)
}

// Unescape returns the text that a pattern without wildcards matches.
func Unescape(pattern string) string {
	if !strings.Contains(pattern, `\`) {
		return pattern
	}
	out := make([]byte, 0, len(pattern))
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		out = append(out, pattern[i])
	}
	return string(out)
}
