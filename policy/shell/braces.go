package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// atom is a part of a word, or one of the marks "{", "," and "}".
type atom struct {
	part syntax.WordPart
	mark byte
}

// braces expands {a,b} and {1..3}. Every word that it makes is paid for, so that a blow-up ends early.
func (r *reading) braces(parts []syntax.WordPart) [][]syntax.WordPart {
	if !slices.ContainsFunc(parts, holding("{")) {
		return [][]syntax.WordPart{parts}
	}
	var words [][]syntax.WordPart
	for pending := [][]atom{atomsOf(parts)}; len(pending) > 0; {
		word := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		open, end, options := r.firstGroup(word)
		if options == nil {
			words = append(words, r.partsOf(word))
		}
		for _, option := range slices.Backward(options) {
			r.spend(4 + len(word)/2)
			pending = append(pending, slices.Concat(word[:open], option, word[end+1:]))
		}
	}
	return words
}

func atomsOf(parts []syntax.WordPart) (atoms []atom) {
	for _, part := range parts {
		literal, plain := part.(*syntax.Lit)
		if !plain {
			atoms = append(atoms, atom{part: part})
			continue
		}
		text, start := literal.Value, 0
		for i := 0; i < len(text); i++ {
			if c := text[i]; c == '\\' {
				i++
			} else if c == '{' || c == ',' || c == '}' {
				atoms, start = append(append(atoms, textAtom(text[start:i])...), atom{mark: c}), i+1
			}
		}
		atoms = append(atoms, textAtom(text[start:])...)
	}
	return atoms
}

func textAtom(text string) []atom {
	if text == "" {
		return nil
	}
	return []atom{{part: &syntax.Lit{Value: text}}}
}

func (r *reading) partsOf(atoms []atom) (parts []syntax.WordPart) {
	var text strings.Builder
	flush := func() {
		rest := text.String()
		r.spend(len(rest) / bytesPerWork)
		// Braces expand first, so in $a{b,c} the letters lengthen the name.
		if n := len(parts) - 1; n >= 0 {
			if p, is := parts[n].(*syntax.ParamExp); is && p.Short && syntax.ValidName(p.Param.Value) {
				tail := strings.TrimLeftFunc(rest, func(c rune) bool { return syntax.ValidName("_" + string(c)) })
				parts[n], rest = &syntax.ParamExp{Short: true, Param: &syntax.Lit{Value: p.Param.Value + rest[:len(rest)-len(tail)]}}, tail
			}
		}
		if text.Reset(); rest != "" {
			parts = append(parts, &syntax.Lit{Value: rest})
		}
	}
	for _, a := range atoms {
		if literal, plain := a.part.(*syntax.Lit); plain {
			text.WriteString(literal.Value)
		} else if a.mark != 0 {
			text.WriteByte(a.mark)
		} else {
			flush()
			parts = append(parts, a.part)
		}
	}
	flush()
	return parts
}

// firstGroup finds the first pair of braces that expands, and what it expands to.
func (r *reading) firstGroup(word []atom) (open, end int, options [][]atom) {
	for open = range word {
		if word[open].mark != '{' {
			continue
		}
		r.spend((len(word) - open) / 32)
		depth, start := 0, open+1
		options = nil
		for end = open + 1; end < len(word); end++ {
			switch mark := word[end].mark; {
			case mark == '{':
				depth++
			case mark == '}' && depth > 0:
				depth--
			case mark == ',' && depth == 0:
				options, start = append(options, word[start:end]), end+1
			case mark == '}' && options != nil:
				return open, end, append(options, word[start:end])
			case mark == '}' && end == open+2:
				if literal, plain := word[start].part.(*syntax.Lit); plain {
					if items := r.sequence(literal.Value); items != nil {
						return open, end, items
					}
				}
			}
		}
	}
	return 0, 0, nil
}

// sequence expands "1..10", "01..10..2" or "a..e".
func (r *reading) sequence(text string) (options [][]atom) {
	bounds := strings.Split(text, "..")
	if len(bounds) < 2 || len(bounds) > 3 {
		return nil
	}
	step, err := strconv.ParseInt(append(bounds, "1")[2], 10, 32)
	from, errFrom := strconv.ParseInt(bounds[0], 10, 48)
	to, errTo := strconv.ParseInt(bounds[1], 10, 48)
	format := "%d"
	switch {
	case err == nil && len(bounds[0]) == 1 && len(bounds[1]) == 1 && syntax.ValidName(bounds[0]) && syntax.ValidName(bounds[1]):
		from, to, format = int64(bounds[0][0]), int64(bounds[1][0]), "%c"
	case err != nil || errFrom != nil || errTo != nil:
		return nil
	case padded(bounds[0]) || padded(bounds[1]):
		format = fmt.Sprintf("%%0%dd", max(len(bounds[0]), len(bounds[1])))
	}
	step = max(step, -step, 1)
	count := max(to-from, from-to)/step + 1
	if r.spend(int(min(count, MaxWork)) * (4 + len(text)/8)); to < from {
		step = -step
	}
	for i := range count {
		options = append(options, textAtom(fmt.Sprintf(format, from+i*step)))
	}
	return options
}

func padded(number string) bool {
	number = strings.TrimPrefix(number, "-")
	return len(number) > 1 && number[0] == '0'
}
