package wordlist

import "testing"

func TestHas(t *testing.T) {
	const list = "git gitk\n\tlegit go"
	for word, want := range map[string]bool{"git": true, "gitk": true, "legit": true, "go": true, "it": false, "g": false, "git gitk": false, "": false} {
		if got := Has(list, word); got != want {
			t.Errorf("%q: got %t", word, got)
		}
	}
}
