package programs

import (
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
)

// options is a parsed command line.
type options struct {
	given    []option
	operands []effect.Value
	// beforeDashes counts the operands before "--"; it is -1 if there was none.
	beforeDashes int
	// unlisted says that some flag is not in the entry, or that an unknown word may be one.
	unlisted bool
}

// option is one flag as it was given.
type option struct {
	spellings string // all that the entry lists for it, separated by "|"
	role      string
	value     effect.Value
	second    effect.Value
	valued    bool
}

// declared is one flag as an entry lists it.
type declared struct {
	spellings string
	takes     string // "", or "=" and what follows it
}

func (d declared) needsValue() bool { return d.takes != "" && d.takes != "=?" }

// find looks a spelling up in an entry's flags.
func find(flags, name string, byPrefix bool) (found declared, listed bool) {
	matches := 0
	for group := range strings.SplitSeq(flags, " ") {
		if !strings.Contains(group, name) {
			continue
		}
		at := strings.IndexByte(group+"=", '=')
		d := declared{group[:at], group[at:]}
		if wordlist.HasItem(d.spellings, name, '|') {
			return d, true
		}
		if byPrefix && len(name) > 2 && strings.Contains("|"+d.spellings, "|"+name) {
			found, matches = d, matches+1
		}
	}
	if matches != 1 {
		return declared{spellings: name}, false
	}
	return found, false // the program may have a flag of just that name
}

// parseOptions reads clusters, "--name=value", "--" and unique prefixes. A flag that is not listed is taken to have no value.
func parseOptions(args []effect.Value, flags string, t traits) options {
	o := options{beforeDashes: -1}
	for len(args) > 0 {
		word := args[0]
		switch text := word.Text; {
		case text == "--":
			o.beforeDashes, o.operands = len(o.operands), append(o.operands, args[1:]...)
			return o
		case len(text) < 2 || text[0] != '-':
			if o.unlisted = o.unlisted || strings.HasPrefix(text, effect.Gap); t&ordered != 0 {
				o.operands = args
				return o
			}
			o.operands, args = append(o.operands, word), args[1:]
		case text[1] == '-' || t&oneDash != 0:
			name, value, attached := strings.Cut(text, "=")
			if t&oneDash != 0 && strings.HasPrefix(name, "--") {
				name = name[1:]
			}
			d, listed := find(flags, name, t&prefixes != 0)
			args = o.add(d, listed, word.With(value), attached, args[1:])
		default:
			args = o.cluster(word, flags, args[1:])
		}
	}
	return o
}

func (o *options) cluster(word effect.Value, flags string, rest []effect.Value) []effect.Value {
	const longest = 64
	if d, listed := find(flags, word.Text, false); listed && len(word.Text) > 2 { // a short flag of several letters
		return o.add(d, true, effect.Value{}, false, rest)
	}
	for i := 1; i < min(len(word.Text), longest); i++ {
		d, listed := find(flags, "-"+word.Text[i:i+1], false)
		if c := word.Text[i]; !listed && c >= '0' && c <= '9' {
			d, listed = find(flags, "-NUM", false)
		}
		if d.takes != "" {
			return o.add(d, true, word.With(word.Text[i+1:]), i+1 < len(word.Text), rest)
		}
		o.add(d, listed, effect.Value{}, false, nil)
	}
	o.unlisted = o.unlisted || len(word.Text) > longest
	return rest
}

func (o *options) add(d declared, listed bool, value effect.Value, attached bool, rest []effect.Value) []effect.Value {
	given := option{spellings: d.spellings}
	if attached {
		given.value, given.valued = value, true
	} else if d.needsValue() && len(rest) > 0 {
		given.value, given.valued, rest = rest[0], true, rest[1:]
	}
	if strings.HasPrefix(d.takes, "==") && len(rest) > 0 {
		given.second, rest = rest[0], rest[1:]
	} else if given.valued {
		given.role = strings.TrimLeft(d.takes, "=?")
	}
	o.given, o.unlisted = append(o.given, given), o.unlisted || !listed
	return rest
}

// is reports whether the option is one of the flags, which are separated by spaces. Any spelling will do.
func (o option) is(flags string) bool {
	for flag := range strings.SplitSeq(flags, " ") {
		if wordlist.HasItem(o.spellings, flag, '|') {
			return true
		}
	}
	return false
}

// has reports whether one of the flags was given.
func (o *options) has(flags string) bool {
	_, found := o.last(flags)
	return found
}

// on is has for a switch that can be given a value, as in --dry-run=none.
func (o *options) on(flags string) bool {
	given, found := o.last(flags)
	return found && !wordlist.Has("false no none off 0", strings.ToLower(given.value.Text))
}

// value is that of the last of the flags to be given, and empty if none was.
func (o *options) value(flags string) effect.Value {
	given, _ := o.last(flags)
	return given.value
}

// values lists the values of all the flags, in order.
func (o *options) values(flags string) (values []effect.Value) {
	for _, given := range o.given {
		if given.valued && given.is(flags) {
			values = append(values, given.value)
		}
	}
	return values
}

func (o *options) last(flags string) (option, bool) {
	for i := len(o.given) - 1; i >= 0; i-- {
		if o.given[i].is(flags) {
			return o.given[i], true
		}
	}
	return option{}, false
}

// operand returns the i-th operand, or an empty value.
func (o *options) operand(i int) effect.Value {
	if i < 0 || i >= len(o.operands) {
		return effect.Value{}
	}
	return o.operands[i]
}

// from returns the operands from the i-th on.
func (o *options) from(i int) []effect.Value { return o.operands[min(i, len(o.operands)):] }
