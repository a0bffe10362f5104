package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"frisk/policy/effect"
	"frisk/policy/secret"
	"frisk/policy/wildcard"
)

// operand is what a parameter expansion works on: one value, or the items of "$@" or "${a[@]}".
type operand struct {
	items []effect.Value
	set   outcome
	list  bool
	star  bool
}

// parameter expands $name and ${...}. q is the quoting around it, and result that of what it yields.
func (r *reading) parameter(out []piece, p *syntax.ParamExp, q, result quoting) []piece {
	op, zsh := r.operand(p), r.code.dialect == Zsh
	switch {
	case p.Length:
		op = operand{items: []effect.Value{op.length()}}
	case p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull:
		if pieces, replaced := r.conditional(out, p, &op, q); replaced {
			return pieces
		}
	case op.set == fails && !op.list && r.s.has(nounset):
		r.aborted = true
	case p.Slice != nil:
		op.items = r.slice(op, p)
	case (p.Repl != nil || p.Exp != nil) && (op.set != fails || zsh):
		if zsh && op.star && q == inQuotes {
			op.items = []effect.Value{r.joinWith(op.items, firstRune(r.separators().Text))}
		}
		op.items = r.transform(op.items, p)
	}
	r.narrows = r.narrows || r.s.has(nounset)
	if !op.list {
		op.items = []effect.Value{r.concat(op.items...)}
	} else if op.star && q == inQuotes {
		op.items = []effect.Value{r.joinWith(op.items, firstRune(r.separators().Text))}
	}
	r.spend(len(op.items))
	for i, item := range op.items {
		if empty, sure := item.Empty(); zsh && q != inQuotes && (empty || !sure) { // an empty word is dropped
			out = append(out, piece{Value: item, quoting: expanded, breaks: i > 0})
			continue
		}
		out = append(out, piece{Value: item, quoting: result, breaks: i > 0})
	}
	return out
}

func firstRune(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size]
}

func (r *reading) operand(p *syntax.ParamExp) operand {
	name := p.Param.Value
	subscript := ""
	if word, plain := p.Index.(*syntax.Word); plain {
		subscript = word.Lit()
	}
	whole := subscript == "@" || subscript == "*"
	if p.Excl && (whole || p.Names != 0) {
		return operand{items: r.keys(p), list: true}
	}
	if p.Excl {
		if name = r.variable(name).value().Text; !syntax.ValidName(name) && strings.Trim(name, "0123456789") != "" || p.Index != nil {
			r.evaluatedAgain(name)
			return operand{items: []effect.Value{effect.Unknown(r.listing(r.s, false).Origin)}, set: undecided} // any variable
		}
	}
	position, err := strconv.Atoi(name)
	positional := err == nil && position > 0
	var b binding
	switch {
	case name == "#":
		return operand{items: []effect.Value{operand{items: r.variable(paramsName).items, list: true}.length()}}
	case name == "@" || name == "*":
		b, whole, subscript = r.variable(paramsName), true, name
	case positional:
		b = r.variable(paramsName)
	case p.Exp != nil && (p.Exp.Op == syntax.DefaultUnset || p.Exp.Op == syntax.DefaultUnsetOrNull || p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull) && p.Exp.Word != nil:
		b = r.certain(name)
	default:
		b = r.variable(name)
	}
	op := operand{set: decided(b.set)}
	switch {
	case whole || r.code.dialect == Zsh && b.array && !positional && p.Index == nil:
		op.items, op.list, op.star, op.set = b.items, b.set || r.code.dialect == Bash, subscript != "@", decided(len(b.items) > 0)
		if b.rough && !b.array || b.associative && len(b.items) > 1 {
			op.items = widen([]binding{array(b.items)}).items
		}
	case positional:
		op.items, op.set = []effect.Value{b.item(position - 1)}, decided(position <= len(b.items))
	case p.Index != nil:
		at, _, known := r.position(b, p.Index)
		if op.items, op.set = []effect.Value{b.at(at, known)}, undecided; known && !b.rough && at >= len(b.items) {
			op.set = fails
		}
	default:
		op.items = []effect.Value{b.value()}
	}
	if empty, sure := r.concat(op.items...).Empty(); sure && !empty && !slices.ContainsFunc(op.items, isLoose) {
		op.set = succeeds
	} else if b.rough || !sure || b.array && len(b.items) == 0 && !op.list && !positional {
		op.set = undecided
	}
	return op
}

func isLoose(v effect.Value) bool { return v.Loose }

func (r *reading) keys(p *syntax.ParamExp) []effect.Value {
	b := r.variable(p.Param.Value)
	if p.Names != 0 || b.rough {
		return []effect.Value{{Text: effect.Gap, Loose: true}}
	}
	if b.associative && len(b.keys) > 1 { // in no set order
		return widen([]binding{array(effect.Texts(b.keys...))}).items
	}
	keys := effect.Texts(b.keys...)
	for i := len(keys); i < len(b.items); i++ {
		keys = append(keys, number(i))
	}
	return keys
}

// evaluatedAgain is for text that bash will read as a name or a sum, where a subscript can hold a command.
func (r *reading) evaluatedAgain(text string) {
	if strings.Contains(text, "[") && substitutes(text) || r.exhaustive && !effect.Known(text) {
		r.unjudged(r.s, "a subscript in a variable's value holds a command")
	}
}

func (op operand) length() effect.Value {
	switch {
	case slices.ContainsFunc(op.items, isLoose) || !op.list && !effect.Join(op.items, "").Known():
		return somethings[0]
	case op.list:
		return number(len(op.items))
	}
	return number(utf8.RuneCountInString(effect.Join(op.items, "").Text))
}

// conditional handles :- :+ := :? and their forms without a colon.
func (r *reading) conditional(out []piece, p *syntax.ParamExp, op *operand, q quoting) (pieces []piece, replaced bool) {
	kind, present := p.Exp.Op, op.set
	if kind == syntax.AlternateUnsetOrNull || kind == syntax.DefaultUnsetOrNull || kind == syntax.ErrorUnsetOrNull || kind == syntax.AssignUnsetOrNull {
		present, kind = equals(effect.Join(op.items, " "), effect.Value{}).not(), kind-1
	}
	if present == undecided && r.wide {
		op.items = []effect.Value{effect.Unknown(effect.Join(op.items, "").Flow().Plus(r.word(p.Exp.Word).Flow()))}
		return nil, false
	} else if present == undecided {
		present = decided(r.choose(2) == 1)
	}
	if kind == syntax.ErrorUnset {
		r.narrows, r.aborted = true, r.aborted || present == fails
	}
	if kind == syntax.ErrorUnset || (kind == syntax.AlternateUnset) != (present == succeeds) {
		if kind == syntax.AlternateUnset && !op.list {
			op.items = nil
		} else if len(op.items) == 1 && p.Exp.Op != kind {
			op.items = []effect.Value{op.items[0]}
			op.items[0].Filled = true
		}
		return nil, false
	}
	if kind == syntax.AssignUnset {
		value := r.joined(r.fallback(p.Exp.Word, q), q)
		r.bindScalar(p.Param.Value, value)
		*op = operand{items: []effect.Value{value}}
		return nil, false
	}
	if p.Exp.Word == nil {
		*op = operand{}
		return nil, false
	}
	if q == inQuotes {
		out = append(out, piece{quoting: q})
	}
	parts := r.fallback(p.Exp.Word, q)
	if r.code.dialect == Bash { // zsh does not split the word
		q = max(q, expanded)
	}
	return r.pieces(out, parts, q), true
}

// fallback is the word in ${name:-word}. Between quotes a tilde is plain text there, and "}" can be escaped.
func (r *reading) fallback(word *syntax.Word, q quoting) []syntax.WordPart {
	if word == nil {
		return nil
	} else if q != inQuotes {
		return r.withTildes(word.Parts, noAssignment)
	}
	parts := slices.Clone(word.Parts)
	for i, part := range parts {
		if literal, plain := part.(*syntax.Lit); plain {
			parts[i] = &syntax.Lit{Value: strings.ReplaceAll(literal.Value, `\}`, "}")}
		}
	}
	return parts
}

func (r *reading) slice(op operand, p *syntax.ParamExp) []effect.Value {
	from, known := int64(0), true
	if p.Slice.Offset != nil {
		from, known = r.arithmetic(p.Slice.Offset)
		if word, plain := p.Slice.Offset.(*syntax.Word); plain && r.code.dialect == Zsh && syntax.ValidName(word.Lit()) {
			known = false // a modifier such as :h
		}
	}
	count, counted := int64(1<<40), true
	if p.Slice.Length != nil {
		count, counted = r.arithmetic(p.Slice.Length)
	}
	whole := effect.Join(op.items, "")
	if !known || !counted || whole.Loose || !op.list && !whole.Known() {
		if !op.list && known && counted && (from == 0 && count >= 0 && count <= secret.Glimpse || from < 0 && from >= -secret.Glimpse) {
			whole.Origin = nil
		}
		return []effect.Value{{Text: effect.Gap, Origin: whole.Origin, Loose: op.list}}
	}
	bounds := func(length int) (start, end int64) {
		size := int64(length)
		if start = from; start < 0 {
			start += size
		}
		if r.code.dialect == Zsh {
			start = max(start, 0)
		}
		if end = start + count; count < 0 {
			end = size + count
		}
		if start < 0 || start > size || end < start {
			return 0, 0
		}
		return start, min(end, size)
	}
	if !op.list {
		text := []rune(whole.Text)
		r.spend(len(text) / bytesPerWork)
		start, end := bounds(len(text))
		return []effect.Value{whole.With(string(text[start:end]))}
	}
	if p.Index == nil {
		op.items = append([]effect.Value{r.variable("0").value()}, op.items...)
	}
	start, end := bounds(len(op.items))
	return op.items[start:end]
}

// transform applies a replacement, a trim, a change of case or an @ operator to each item.
func (r *reading) transform(items []effect.Value, p *syntax.ParamExp) []effect.Value {
	var pattern, with effect.Value
	if p.Repl != nil {
		pattern, with = r.pattern(p.Repl.Orig), r.word(p.Repl.With)
		if r.code.dialect == Zsh && p.Repl.With != nil && slices.ContainsFunc(p.Repl.With.Parts, quotes) {
			with.Text = effect.Gap // inside double quotes, zsh keeps the quotes
		}
	} else {
		pattern = r.pattern(p.Exp.Word)
	}
	out := make([]effect.Value, len(items))
	for i, item := range items {
		text := effect.Gap
		switch {
		case p.Repl == nil && p.Exp.Op == syntax.OtherParamOps && pattern.Text == "P" && (substitutes(item.Text) || !item.Known()):
			r.unjudged(r.s, "a variable is expanded as a prompt, which can run commands")
		case !pattern.Known() || pattern.Loose || with.Loose || strings.ContainsAny(with.Text, `&\`) || item.Loose && strings.Contains(item.Text, "\n") || r.s.has(nocasematch):
		case p.Repl != nil && item.Known():
			text = r.replace(item.Text, pattern.Text, with.Text, p.Repl.All)
		case p.Repl == nil:
			text = r.trim(item.Text, pattern.Text, p.Exp.Op)
		}
		out[i] = item.With(text)
		out[i].Origin = item.Origin.Plus(with.Flow())
	}
	return out
}

func quotes(part syntax.WordPart) bool {
	_, single := part.(*syntax.SglQuoted)
	return single || holding(`\`)(part)
}

// cuts lists the places between the characters of text, and pays for trying a pattern at each.
func (r *reading) cuts(text string) []int {
	cuts := make([]int, 0, len(text)+1)
	for i := range text {
		cuts = append(cuts, i)
	}
	r.spend(len(text) / 8)
	return append(cuts, len(text))
}

// longValue is where the quadratic cost of trying a pattern at every place stops being worth it.
const longValue = 2048

func (r *reading) trim(text, pattern string, op syntax.ParExpOperator) string {
	switch {
	case op >= syntax.UpperFirst && op <= syntax.LowerAll && pattern == "":
		head := text
		if op == syntax.UpperFirst || op == syntax.LowerFirst {
			head = firstRune(text)
		}
		if op <= syntax.UpperAll {
			return strings.ToUpper(head) + text[len(head):]
		}
		return strings.ToLower(head) + text[len(head):]
	case op > syntax.RemLargePrefix || len(text) > longValue:
		return effect.Gap
	}
	compiled, cuts := wildcard.Compile(pattern), r.cuts(text)
	if op == syntax.RemLargePrefix || op == syntax.RemSmallSuffix {
		slices.Reverse(cuts)
	}
	for _, at := range cuts {
		removed, kept := text[:at], text[at:]
		if op <= syntax.RemLargeSuffix {
			removed, kept = kept, removed
		}
		// A match is certain only if it is the first one whatever the gaps hold.
		tried := removed
		if op == syntax.RemLargePrefix || op == syntax.RemLargeSuffix {
			tried = kept
		}
		if !effect.Known(tried) {
			return effect.Gap
		}
		if r.fits(compiled, removed) {
			if !effect.Known(removed) && (!strings.Contains(pattern, "*") || strings.ContainsAny(pattern, "[?")) {
				return effect.Gap
			}
			return kept
		}
	}
	return text
}

func (r *reading) replace(text, pattern, with string, all bool) string {
	atStart, atEnd := !all && strings.HasPrefix(pattern, "#"), !all && strings.HasPrefix(pattern, "%")
	if atStart || atEnd {
		pattern = pattern[1:]
	} else if pattern == "" && r.code.dialect == Zsh {
		return effect.Gap
	} else if pattern == "" {
		return text
	} else if !wildcard.Has(pattern) {
		count := 1
		if pattern = wildcard.Unescape(pattern); all {
			count = strings.Count(text, pattern)
		}
		r.spend((len(text) + count*len(with)) / bytesPerWork)
		return strings.Replace(text, pattern, with, count)
	}
	if len(text) > longValue/8 {
		return effect.Gap
	}
	compiled, cuts := wildcard.Compile(pattern), r.cuts(text)
	var out strings.Builder
	done := 0
	for i, start := range cuts {
		if start < done || atStart && i > 0 || start == len(text) && i > 0 && !atEnd {
			continue
		}
		r.spend(len(cuts) / 16)
		for _, end := range slices.Backward(cuts[i:]) {
			if (!atEnd || end == len(text)) && r.fits(compiled, text[start:end]) {
				r.spend(len(with) / bytesPerWork)
				out.WriteString(text[done:start] + with)
				if done = end; !all {
					return out.String() + text[end:]
				}
				break
			}
		}
	}
	return out.String() + text[done:]
}
