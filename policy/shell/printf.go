package shell

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"frisk/policy/effect"
	"frisk/policy/secret"
)

func echo(r *reading, argv []effect.Value) flow {
	args, ending, escapes := argv[1:], "\n", r.code.dialect == Zsh || r.s.has(xpgEcho)
	for ; len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' && strings.Trim(args[0].Text[1:], "neE") == ""; args = args[1:] {
		for _, letter := range args[0].Text[1:] {
			if letter == 'n' {
				ending = ""
			} else {
				escapes = letter == 'e'
			}
		}
	}
	line := r.joinWith(args, " ")
	if line.Text += ending; escapes {
		line.Text = decodeEscapes(line.Text, true)
	}
	return succeed(r.print(r.s, 1, effect.Literal(line)))
}

func printf(r *reading, argv []effect.Value) flow {
	given, args := flags(argv, "v")
	if len(args) == 0 {
		return fail(r.s)
	}
	var out []effect.Value
	format, args := args[0], args[1:]
	r.status = succeeds
	for {
		before := len(args)
		out, args = r.format(out, format, args)
		if len(args) == 0 || len(args) == before {
			break
		}
	}
	text := r.concat(out...)
	if r.status != succeeds {
		r.s = r.complain(r.s)
	}
	if name, found := given['v']; found {
		r.evaluatedAgain(name.Text)
		r.bindScalar(name.Text, text)
		return r.status.in(r.s)
	}
	return r.status.in(r.print(r.s, 1, effect.Literal(text)))
}

// format goes through a printf format once, and returns the arguments that it did not use.
func (r *reading) format(out []effect.Value, format effect.Value, args []effect.Value) (_, rest []effect.Value) {
	r.spend(1 + len(format.Text)/8)
	if !format.Known() && len(args) > 0 {
		return append(out, effect.Unknown(format.Origin.Plus(effect.Join(args, "").Flow()))), nil
	}
	for text := format.Text; ; {
		plain, directive, found := strings.Cut(text, "%")
		out = append(out, format.With(Unescape(plain)))
		verb := strings.TrimLeft(directive, "-+ #0123456789.")
		if !found || verb == "" {
			return out, args
		}
		text = verb[1:]
		if verb[0] == '%' {
			out = append(out, effect.Text("%"))
			continue
		}
		if !strings.Contains("sbqdic", verb[:1]) {
			r.status = undecided
			return append(out, effect.Unknown(effect.Join(args, "").Flow())), nil
		}
		var arg effect.Value
		if len(args) > 0 {
			arg, args = args[0], args[1:]
		}
		value := formatted(directive[:len(directive)-len(verb)], verb[0], arg)
		if out = append(out, value); !value.Known() && (verb[0] == 'd' || verb[0] == 'i') {
			r.status = undecided // it may be no number
		}
	}
}

func formatted(modifiers string, verb byte, arg effect.Value) effect.Value {
	const longestModifiers = 5 // no width of a million
	n, err := strconv.ParseInt(arg.Text, 0, 64)
	switch {
	case verb == 's' && modifiers == "":
		return arg
	case verb == 's' && !arg.Known() && len(modifiers) == 2 && modifiers[0] == '.' && modifiers[1] <= '0'+secret.Glimpse:
		return effect.Unknown(nil)
	case !arg.Known() || arg.Loose || len(modifiers) > longestModifiers:
	case modifiers != "" && utf8.RuneCountInString(arg.Text) < len(arg.Text): // shells differ on what a width counts
	case verb == 's':
		return arg.With(fmt.Sprintf("%"+strings.TrimPrefix(modifiers, "0")+"s", arg.Text))
	case verb == 'b':
		return arg.With(decodeEscapes(arg.Text, true))
	case verb == 'q':
		// bash would use backslashes; what a shell reads back is the same.
		if quoted, err := syntax.Quote(arg.Text, syntax.LangBash); err == nil {
			return arg.With(quoted)
		}
	case verb != 'c' && (err == nil || arg.Text == ""):
		return arg.With(fmt.Sprintf("%"+modifiers+"d", n))
	}
	return arg.With(effect.Gap)
}
