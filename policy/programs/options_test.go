package programs

import (
	"slices"
	"strings"
	"testing"

	"frisk/policy/effect"
)

const sampleFlags = "-r|-R|--recursive -f|--force -o|--output= --color=? --arg== -NUM"

func describe(o options) string {
	var parts []string
	for _, given := range o.given {
		first, _, _ := strings.Cut(given.spellings, "|")
		if given.valued {
			first += "=" + given.value.Text + given.second.Text
		}
		parts = append(parts, first)
	}
	return strings.Join(parts, " ") + " / " + effect.Line(o.operands)
}

func TestParseOptions(t *testing.T) {
	for _, c := range []struct {
		args, want string
		traits     traits
		unlisted   bool
	}{
		{args: "-Rf a", want: "-r -f / a"},
		{args: "a -roout b", want: "-r -o=out / a b"},
		{args: "--output=x --output y z", want: "-o=x -o=y / z"},
		{args: "--color always", want: "--color / always"},
		{args: "--color=always", want: "--color=always / "},
		{args: "--arg a b c", want: "--arg=ab / c"},
		{args: "-f -- -r -", want: "-f / -r -"},
		{args: "-20 a", want: "-NUM -NUM / a"},
		{args: "-o", want: "-o / "},
		{args: "-f a -r", want: "-f / a -r", traits: ordered},
		{args: "--rec a", want: "-r / a", traits: prefixes, unlisted: true},
		{args: "--rec a", want: "--rec / a", unlisted: true},
		{args: "-force --up=1 a", want: "-force -up=1 / a", traits: oneDash, unlisted: true},
		{args: effect.Gap, want: " / …", unlisted: true},
	} {
		o := parseOptions(words(c.args), sampleFlags, c.traits)
		if got := describe(o); got != c.want || o.unlisted != c.unlisted {
			t.Errorf("%s: got %q, unlisted %v; want %q, %v", c.args, got, o.unlisted, c.want, c.unlisted)
		}
	}
}

func FuzzParseOptions(f *testing.F) {
	f.Add("-rfo x --arg a b -- -c", uint8(0))
	f.Add("--rec --color=a=b -9", uint8(prefixes|ordered))
	f.Fuzz(func(t *testing.T, line string, given uint8) {
		args := effect.Texts(strings.Split(line, " ")...)
		o := parseOptions(args, sampleFlags, traits(given))
		// Operands are words of the line, in their order.
		for _, operand := range o.operands {
			i := slices.IndexFunc(args, operand.Equal)
			if i < 0 {
				t.Fatalf("%q is no word of %q", operand.Text, line)
			}
			args = args[i+1:]
		}
	})
}

func TestNoProgramIsListedTwice(t *testing.T) {
	for _, tables := range [][]*[]program{families[:], gitCommands[:]} {
		seen := map[string]bool{}
		for _, table := range tables {
			for _, entry := range *table {
				for name := range strings.FieldsSeq(entry.names) {
					if seen[name] {
						t.Errorf("%s has two entries", name)
					}
					seen[name] = true
				}
			}
		}
	}
}
