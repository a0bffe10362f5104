package config

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// isName reports whether text can name a rule or a waiver, in a file name too.
func isName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isNameRune(r) })
}

func isNameRune(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' || r == '_'
}

// unknown words the error for a name that is not among the known ones.
func unknown(what, name string, known []string) error {
	name = name[:min(len(name), 100)]
	typed := strings.ToLower(name)
	nearest, least := "", 0
	for _, candidate := range known {
		// A right name in the wrong table is nearer than its spelling says.
		distance := min(levenshtein.ComputeDistance(typed, candidate), 2*levenshtein.ComputeDistance(lastPart(typed), lastPart(candidate))+2)
		if nearest == "" || distance < least {
			nearest, least = candidate, distance
		}
	}
	return fmt.Errorf("unknown %s %q; did you mean %q?", what, name, nearest)
}

func lastPart(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }
