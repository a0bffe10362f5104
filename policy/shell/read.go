package shell

import (
	"slices"
	"strconv"
	"strings"

	"frisk/policy/effect"
)

// take returns the unread text of a descriptor, and a function that says how much of it is left.
func (r *reading) take(given map[byte]effect.Value) (text effect.Value, leave func(rest string)) {
	fd, _ := strconv.Atoi(given['u'].Text)
	if fd < 0 || fd >= len(r.s.files) || !given['u'].Known() {
		return anything, func(string) {}
	}
	c := r.s.files[fd]
	if c == nil || c.kind != inputChannel {
		return r.s.unread(fd).Value(), func(string) {}
	}
	rest := r.variable(c.cursor)
	if text = rest.value(); !rest.set {
		text = c.input.Value()
	}
	return text, func(rest string) { r.rebind(c.cursor, scalar(text.With(rest))) }
}

func delimiter(given map[byte]effect.Value) string {
	if value, found := given['d']; found {
		return (value.Text + "\x00")[:1]
	}
	return "\n"
}

func read(r *reading, argv []effect.Value) flow {
	given, names := flags(argv, "adinNptu")
	text, leave := r.take(given)
	first, rest, whole := strings.Cut(text.Text, delimiter(given))
	line, status := text.With(first), decided(whole)
	r.spend(len(first) / bytesPerWork)
	if text.Loose && whole {
		status = undecided
	}
	switch {
	case has(given, 'n') || has(given, 'N') || !has(given, 'r') && strings.Contains(first, `\`):
		line, status, rest = effect.Unknown(text.Origin), undecided, effect.Gap
	case text.SomeLines() && (r.loop == nil || !r.tested): // any line may come first; a loop gets to them all
		line, rest = effect.Unknown(text.Origin), text.Text
	case strings.HasPrefix(first, effect.Gap) && !text.Filled: // any number of lines
		line, status, rest = line.With(effect.Gap), undecided, effect.Gap
	case text.Loose && !line.Known() && !strings.HasSuffix(first, effect.Gap): // the line may end in the gap
		line, status, rest = line.With(first[:strings.Index(first, effect.Gap)]+effect.Gap), undecided, effect.Gap
	case !whole && !line.Known():
		status, rest = undecided, effect.Gap
	}
	if rest != text.Text {
		leave(rest)
	}
	line.Loose = false
	separators := r.separators().Text
	if target, found := given['a']; found {
		r.bind(target.Text, array(r.split(nil, []piece{{Value: line, quoting: expanded, tame: true}})))
		return status.in(r.s)
	}
	if len(names) == 0 {
		names, separators = effect.Texts("REPLY"), ""
	}
	for i, word := range readWords(line.Text, separators, len(names)) {
		r.evaluatedAgain(names[i].Text)
		r.bindScalar(names[i].Text, line.With(word))
	}
	f := status.in(r.s)
	if f.fail != nil && whole { // it fails at the end of the input, where there is no line
		for _, name := range names {
			r.bindScalar(name.Text, effect.Value{})
		}
		f.fail = r.join(f.fail, r.s)
	}
	return f
}

// readWords splits a line for count variables, the last of which takes the rest.
func readWords(line, separators string, count int) []string {
	blanks := strings.Map(func(c rune) rune {
		if strings.ContainsRune(" \t\n", c) {
			return c
		}
		return -1
	}, separators)
	words := make([]string, count)
	line = strings.Trim(line, blanks)
	for i := range words {
		at := strings.IndexAny(line, separators)
		if at < 0 {
			at = len(line)
		}
		if i < count-1 && !effect.Known(line[:at]) || !effect.Known(separators) {
			return append(words[:i], slices.Repeat([]string{effect.Gap}, count-i)...)
		}
		rest := strings.TrimLeft(line[at:], blanks)
		if rest != "" && strings.Contains(separators, rest[:1]) {
			rest = strings.TrimLeft(rest[1:], blanks)
		}
		if words[i] = line[:at]; i == count-1 && rest != "" {
			words[i] = line
		}
		line = rest
	}
	return words
}

func readLines(r *reading, argv []effect.Value) flow {
	given, names := flags(argv, "dnOsuCc")
	text, leave := r.take(given)
	if has(given, 'C') {
		r.unjudged(r.s, "mapfile runs a callback")
	}
	var lines []effect.Value
	for line := range strings.SplitAfterSeq(text.Text, delimiter(given)) {
		if line == "" {
			continue
		}
		if has(given, 't') {
			line = strings.TrimSuffix(line, delimiter(given))
		}
		item := text.With(line)
		item.Loose = item.Loose || !item.Known() || has(given, 'n') || has(given, 's') || has(given, 'O')
		lines = append(lines, item)
	}
	leave("")
	r.bind(append(names, effect.Text("MAPFILE"))[0].Text, array(lines))
	return succeed(r.s)
}

// getopts is decided when no option is left, or when all words are known and each option stands alone.
func getopts(r *reading, argv []effect.Value) flow {
	args := r.variable(paramsName).items
	if len(argv) < 3 {
		return fail(r.s)
	} else if len(argv) > 3 {
		args = argv[3:]
	}
	if !slices.ContainsFunc(args, func(v effect.Value) bool { return strings.HasPrefix(v.Text, "-") || !v.Known() }) {
		r.bindScalar(argv[2].Text, effect.Text("?"))
		return fail(r.s)
	}
	at, err := strconv.Atoi(r.variable("OPTIND").value().Text)
	if err == nil && at > 0 && !slices.ContainsFunc(args, func(v effect.Value) bool {
		return !v.Known() || v.Loose || strings.HasPrefix(v.Text, "-") && (len(v.Text) != 2 || v.Text[1] == ':' || !strings.Contains(argv[1].Text, v.Text[1:]))
	}) {
		if at > len(args) || !strings.HasPrefix(args[at-1].Text, "-") {
			r.bindScalar(argv[2].Text, anything) // "?" in bash, and the last option in zsh
			r.bindScalar("OPTARG", anything)
			return fail(r.s)
		}
		letter, value := args[at-1].Text[1:], anything
		if takesValue := strings.Contains(argv[1].Text, letter+":"); !takesValue || at < len(args) {
			if takesValue {
				value, at = args[at], at+1
			}
			r.bindScalar(argv[2].Text, effect.Text(letter))
			r.bindScalar("OPTARG", value)
			r.bindScalar("OPTIND", number(at+1))
			return succeed(r.s)
		}
	}
	for _, name := range []string{argv[2].Text, "OPTARG", "OPTIND"} {
		r.bindScalar(name, somethings[0])
	}
	return either(r.s)
}
