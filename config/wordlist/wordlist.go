// Package wordlist looks words up in lists that are written as one string.
// Unlike a map, such a list is a constant, and costs the hook nothing at start-up.
package wordlist

import (
	"strings"
	"unicode/utf8"
)

// Has reports whether a list of words, separated by blanks, has this one.
func Has(words, word string) bool { return HasItem(words, word, ' ') }

// HasItem is Has for a list with any separator.
func HasItem(list, item string, separator byte) bool {
	separates := func(c byte) bool { return c == separator || separator == ' ' && (c == '\n' || c == '\t') }
	for from := 0; item != ""; {
		i := strings.Index(list[from:], item)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(item)
		if (start == 0 || separates(list[start-1])) && (end == len(list) || separates(list[end])) {
			return strings.IndexFunc(item, func(r rune) bool { return r < utf8.RuneSelf && separates(byte(r)) }) < 0
		}
		from = start + 1
	}
	return false
}
