// Package wordlist looks words up in lists that are written as one string.
// Unlike a map, such a list is a constant, and costs the hook nothing at start-up.
package wordlist

import "strings"

// Has reports whether a list of words, separated by blanks, has this one.
func Has(words, word string) bool {
	if word == "" || strings.ContainsAny(word, " \n\t") {
		return false
	}
	for from := 0; ; {
		i := strings.Index(words[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || words[start-1] <= ' ') && (end == len(words) || words[end] <= ' ') {
			return true
		}
		from = end
	}
}
