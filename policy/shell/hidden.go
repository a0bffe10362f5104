package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The parser accepts some text that bash or zsh reads otherwise, so that a
// command runs which the tree shows as data or not at all. These are the known ways.

const maxTreeDepth = 4 * MaxDepth

// misread lists the sequences that the parser gets wrong, but for in some quotes.
var misread = [...]struct{ text, name string }{
	{"\r", "a carriage return outside quotes"},
	{`\\\` + "\n", "a line continuation after a backslash"},
	{"$\\\n", "a line continuation after $"}, // last: double quotes do not help
}

type inspector struct {
	text        string
	depth       int
	substituted bool // a substitution has begun before this point
	found       error
	safe        [len(misread)]int // how many of each stand where bash and the parser agree on them
}

func findHidden(file *syntax.File, text string) error {
	// Most commands have none of the characters that any of the tricks needs.
	if len(text) < maxTreeDepth && !strings.ContainsAny(text, "\\`(<\r\x00") && !strings.Contains(text, "coproc") {
		return nil
	}
	in := inspector{text: text}
	syntax.Walk(file, in.visit)
	if strings.Contains(text, "\x00") {
		in.flag("a NUL byte")
	}
	for i, sequence := range misread {
		if strings.Count(text, sequence.text) > in.safe[i] {
			in.flag(sequence.name)
		}
	}
	return in.found
}

func (in *inspector) flag(what string) {
	if in.found == nil {
		in.found = errors.New(what + " may make the shell run a command that is not plain to see")
	}
}

// quoted notes text between quotes, or in a here-document.
func (in *inspector) quoted(raw string, expands bool) {
	for i, sequence := range misread {
		if !expands || i < len(misread)-1 {
			in.safe[i] += strings.Count(raw, sequence.text)
		}
	}
	if expands && strings.Contains(raw, "\\\r") {
		in.flag("a backslash before a carriage return")
	}
}

// withReturns puts back the carriage returns that the parser drops from the ends of lines, for a shell that reads the text again.
func withReturns(value, raw string) string {
	if !strings.Contains(raw, "\r\n") {
		return value
	}
	lines, spelled := strings.Split(value, "\n"), strings.Split(raw, "\n")
	for i := range min(len(lines), len(spelled)) - 1 {
		if strings.HasSuffix(spelled[i], "\r") {
			lines[i] += "\r"
		}
	}
	return strings.Join(lines, "\n")
}

func (in *inspector) after(node syntax.Node) string {
	return in.text[min(int(node.End().Offset()), len(in.text)):]
}

func (in *inspector) raw(node syntax.Node) string {
	start, end := int(node.Pos().Offset()), int(node.End().Offset())
	return in.text[min(start, end, len(in.text)):min(end, len(in.text))]
}

func (in *inspector) visit(node syntax.Node) bool {
	if node == nil {
		in.depth--
		return true
	}
	if in.depth >= maxTreeDepth {
		in.found = errTooDeep
		return false
	}
	if c, chained := node.(*syntax.BinaryCmd); chained {
		for _, link := range chain(c) {
			syntax.Walk(link.stmt, in.visit)
		}
		return false
	}
	in.depth++
	in.inspect(node)
	return true
}

func (in *inspector) inspect(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.Comment:
		if strings.HasSuffix(node.Text, "\\\n") && in.continuesCommand(node) {
			in.flag("a comment that ends in a backslash")
		}
	case *syntax.CallExpr:
		if len(node.Args) > 0 && len(node.Args[0].Parts) > 0 {
			if _, pattern := node.Args[0].Parts[0].(*syntax.ExtGlob); pattern {
				in.flag("a command that starts like a pattern")
			}
		}
	case *syntax.CoprocClause:
		in.flag("coproc")
	case *syntax.ArrayExpr:
		if after := in.after(node); after != "" && !strings.Contains(" \t\n;&|)<>`", after[:1]) {
			in.flag("text right after an array")
		}
	case *syntax.SglQuoted:
		in.quoted(in.raw(node), false)
		node.Value = withReturns(node.Value, in.raw(node))
	case *syntax.Lit:
		node.Value = withReturns(node.Value, in.raw(node))
	case *syntax.Word:
		// Inside "$(...)" the parser starts a comment in the middle of a word.
		if len(node.Parts) > 0 && strings.HasPrefix(strings.TrimPrefix(in.after(node), "\\\n"), "#") {
			in.flag("a # right after a word")
		}
	case *syntax.DblQuoted:
		in.doubleQuoted(node)
	case *syntax.ExtGlob:
		// zsh reads a pattern's end as qualifiers, of which "e" and "+" run code.
		pattern := node.Pattern.Value
		if substitutes(pattern) || strings.Contains(pattern, "+") || strings.Contains(pattern, "e") && strings.ContainsAny(pattern, `:'"{[`) {
			in.flag("code inside a pattern")
		}
	case *syntax.ParamExp:
		in.parameter(node, false)
	case *syntax.CmdSubst:
		in.backquotes(node, false)
		in.substituted = true
	case *syntax.ProcSubst:
		in.substituted = true
	case *syntax.ArithmExp:
		in.arithmetic(node.X)
	case *syntax.ArithmCmd:
		in.arithmetic(node.X)
	case *syntax.Assign:
		in.arithmetic(node.Index)
	case *syntax.LetClause:
		if raw := in.raw(node); strings.Contains(raw, "<(") || strings.Contains(raw, ">(") {
			in.flag("a process substitution in let")
		}
		for _, expr := range node.Exprs {
			in.arithmetic(expr)
		}
	case *syntax.Redirect:
		if node.Op == syntax.Hdoc || node.Op == syntax.DashHdoc {
			in.heredoc(node)
		}
	}
}

// continuesCommand is false where the next line is a comment or blank, as in a commented-out block.
func (in *inspector) continuesCommand(comment *syntax.Comment) bool {
	rest := in.text[min(int(comment.Hash.Offset()), len(in.text)):]
	_, next, _ := strings.Cut(rest, "\n")
	next = strings.TrimLeft(next, " \t")
	before := strings.TrimRight(in.text[:len(in.text)-len(rest)], " \t")
	ownLine := before == "" || strings.HasSuffix(before, "\n") && !strings.HasSuffix(before, "\\\n")
	return !ownLine || next != "" && next[0] != '#' && next[0] != '\n'
}

func substitutes(text string) bool {
	return strings.Contains(text, "$(") || strings.Contains(text, "`") || strings.Contains(text, "<(") || strings.Contains(text, ">(")
}

func (in *inspector) doubleQuoted(node *syntax.DblQuoted) {
	for _, part := range node.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			in.quoted(in.raw(part), true)
		case *syntax.ParamExp:
			in.parameter(part, true)
		case *syntax.CmdSubst:
			in.backquotes(part, true)
		}
	}
}

func (in *inspector) parameter(node *syntax.ParamExp, quoted bool) {
	in.arithmetic(node.Index)
	if node.Slice != nil {
		in.arithmetic(node.Slice.Offset)
		in.arithmetic(node.Slice.Length)
	}
	if node.Repl != nil {
		in.literals(node.Repl.Orig, false)
		in.literals(node.Repl.With, false)
	}
	if node.Exp != nil {
		in.literals(node.Exp.Word, quoted && node.Exp.Op < syntax.RemSmallSuffix)
	}
}

// literals flags text in an expansion that is a substitution to bash. In some places single quotes do not protect it.
func (in *inspector) literals(word *syntax.Word, throughQuotes bool) {
	if word == nil {
		return
	}
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if substitutes(unescape(part.Value, func(byte) string { return "" })) {
				in.flag("a substitution inside an expansion")
			}
		case *syntax.SglQuoted:
			if throughQuotes && substitutes(part.Value) {
				in.flag("a quoted substitution inside an expansion")
			}
		case *syntax.ParamExp:
			if throughQuotes && in.depth < maxTreeDepth {
				in.parameter(part, true)
			}
		}
	}
}

func (in *inspector) arithmetic(expr syntax.ArithmExpr) {
	for pending := []syntax.ArithmExpr{expr}; expr != nil && len(pending) > 0; pending = pending[1:] {
		switch expr := pending[0].(type) {
		case *syntax.Word:
			in.literals(expr, true)
		case *syntax.ParenArithm:
			pending = append(pending, expr.X)
		case *syntax.UnaryArithm:
			pending = append(pending, expr.X)
		case *syntax.BinaryArithm:
			pending = append(pending, expr.X, expr.Y)
		}
	}
}

// backquotes follows bash, which looks for the closing mark and takes out escapes before it parses what is inside.
func (in *inspector) backquotes(node *syntax.CmdSubst, quoted bool) {
	if !node.Backquotes {
		return
	}
	inside := strings.TrimSuffix(strings.TrimPrefix(in.raw(node), "`"), "`")
	special := "$`\\"
	if quoted {
		special += `"`
	}
	if strings.ContainsAny(unescape(inside, func(byte) string { return "" }), "`\\") {
		in.flag("a backquote inside backquotes")
	} else if !quoted && strings.Contains(inside, `\"`) && strings.ContainsAny(inside, ";&|\n") && strings.Contains(in.text, "${") {
		in.flag("an escaped quote inside backquotes") // within "${...}" shells differ on it
	} else if strings.Contains(inside, `\`) {
		eval := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{ValuePos: node.Left, ValueEnd: node.Left, Value: "eval"}}}
		text := &syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{Left: node.Left, Right: node.Right, Value: unescapeOnly(inside, special)}}}
		node.Stmts, node.Backquotes = []*syntax.Stmt{{Position: node.Left, Cmd: &syntax.CallExpr{Args: []*syntax.Word{eval, text}}}}, false
	}
}

func (in *inspector) heredoc(node *syntax.Redirect) {
	spelled := in.raw(node.Word)
	delimiter := strings.TrimPrefix(spelled, `\`)
	if last := len(spelled) - 1; last > 0 && spelled[0] == spelled[last] && (spelled[0] == '\'' || spelled[0] == '"') {
		delimiter = spelled[1:last]
	}
	if strings.ContainsAny(delimiter, "\\'\"$`\n") {
		in.flag("a here-document's oddly quoted delimiter")
	}
	if node.Hdoc == nil || len(node.Hdoc.Parts) == 0 {
		return
	}
	body, quoted := in.raw(node.Hdoc), delimiter != spelled
	// The body's span runs to the end of the delimiter, on some lines only; look at the source from its first line.
	start := strings.LastIndexByte(in.text[:min(int(node.Hdoc.Pos().Offset()), len(in.text))], '\n') + 1
	if strings.HasSuffix(in.text[:start], "\n\\\n") && !quoted {
		in.flag("a here-document's delimiter after a line continuation")
	}
	in.quoted(body, !quoted)
	joined, ended := "", false
	for line := range strings.Lines(body) {
		line = strings.TrimSuffix(line, "\n")
		if node.Op == syntax.DashHdoc && joined == "" {
			line = strings.TrimLeft(line, "\t")
		}
		if ended {
			in.flag("a here-document's delimiter inside its text")
		}
		if backslashes := len(line) - len(strings.TrimRight(line, `\`)); !quoted && backslashes%2 == 1 {
			if joined += line[:len(line)-1]; len(joined) > len(delimiter) {
				joined = delimiter + "..."
			}
			continue
		}
		ended = joined+line == delimiter
		if rest, starts := strings.CutPrefix(line, delimiter); starts && delimiter != "" && (strings.Contains(rest, ")") && in.substituted || rest == "\r") {
			in.flag("text after a here-document's delimiter")
		}
		joined = ""
	}
	if _, plain := node.Hdoc.Parts[len(node.Hdoc.Parts)-1].(*syntax.Lit); !plain || !ended && !quoted && strings.HasSuffix(body, delimiter) {
		in.flag("a here-document that seems to end in the middle of a line")
	}
	for _, part := range node.Hdoc.Parts {
		if parameter, is := part.(*syntax.ParamExp); is {
			in.parameter(parameter, true)
		} else if _, substitutes := part.(*syntax.CmdSubst); substitutes && strings.Contains(in.raw(part), "<<") && strings.Contains(in.raw(part), "\\\n") {
			in.flag("a line continuation in a here-document inside another") // bash joins the lines before it reads the inner one
		}
	}
}
