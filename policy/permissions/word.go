package permissions

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"frisk/config/wordlist"
)

type word struct {
	raw          string // as written
	text         string // without its quotes
	unknown      bool   // part of text is still as written
	expanded     bool   // it holds a variable
	glob         bool
	heredocLines int // in a $(cat <<'E' ...) that it holds
}

// setting is where a piece of a word stands. The client is most lenient inside quoted prose.
type setting uint8

const (
	bare       setting = iota
	quoted             // in double quotes that hold only expansions
	amongProse         // in double quotes that hold plain text too
)

func (s *script) word(w *syntax.Word) word {
	result := word{raw: s.raw(w)}
	result.text = s.pieces(w.Parts, bare, &result)
	_, braced, _ := strings.Cut(unquotedText(w), "{")
	switch {
	case strings.Contains(braced, "}") && (strings.ContainsAny(braced, `,"`) || strings.Contains(braced, "..")):
		s.giveUp("a brace pattern")
	case len(result.raw) > 1 && result.raw[0] == '=' && result.raw[1] != '=':
		s.giveUp("a word that starts with =")
	case result.unknown && strings.HasPrefix(result.text, "-"):
		s.giveUp("a flag whose value it cannot work out")
	case strings.Contains(result.text, "\n#"):
		s.giveUp("a quoted line that starts with #")
	}
	return result
}

// unquotedText is a word with one quotation mark in place of each piece that is not plain text.
func unquotedText(w *syntax.Word) string {
	var text strings.Builder
	for _, piece := range w.Parts {
		if plain, ok := piece.(*syntax.Lit); ok {
			text.WriteString(plain.Value)
		} else {
			text.WriteByte('"')
		}
	}
	return text.String()
}

// pieces gives the text of some pieces of a word, and marks the word with what it finds.
func (s *script) pieces(pieces []syntax.WordPart, where setting, w *word) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(s.piece(piece, where, w))
	}
	return text.String()
}

func (s *script) piece(piece syntax.WordPart, where setting, w *word) string {
	switch piece := piece.(type) {
	case *syntax.Lit:
		if where == bare && strings.Contains(piece.Value, `\ `) {
			s.giveUp("a backslash before a space")
		}
		w.glob = w.glob || where == bare && strings.ContainsAny(piece.Value, "*?[")
		return unquote(piece.Value, where)
	case *syntax.SglQuoted:
		if !piece.Dollar {
			return piece.Value
		}
		s.giveUp("a $'...' string")
	case *syntax.DblQuoted:
		if slices.ContainsFunc(piece.Parts, func(inner syntax.WordPart) bool { _, plain := inner.(*syntax.Lit); return plain }) {
			return s.pieces(piece.Parts, amongProse, w)
		}
		return s.pieces(piece.Parts, quoted, w)
	case *syntax.ParamExp:
		w.expanded = true
		if value, known := s.variable(piece, where); known {
			return value
		}
	case *syntax.ArithmExp:
		if strings.Trim(s.raw(piece), "$0123456789+-*/%() ") == "" {
			return "0"
		}
		s.giveUp("arithmetic on variables")
	case *syntax.CmdSubst:
		if body, ok := s.printedHeredoc(piece); ok && where != bare {
			w.heredocLines = strings.Count(body, "\n")
			return "text"
		}
		if where != amongProse {
			s.giveUp("a command substitution")
		}
	default:
		s.giveUp("a process substitution or an extended glob")
	}
	s.walk(piece)
	w.unknown = true
	return s.raw(piece)
}

// wellKnownVariables may stand in quoted prose although the command did not set them.
const wellKnownVariables = "? PWD OLDPWD USER LOGNAME SHELL PATH HOSTNAME UID EUID PPID RANDOM SECONDS LINENO TMPDIR BASH_VERSION"

func (s *script) variable(expansion *syntax.ParamExp, where setting) (text string, known bool) {
	name := strings.Trim(s.raw(expansion), "${}")
	value, set := s.variables[name]
	switch {
	case !expansion.Short:
		s.giveUp("a variable in braces")
	case name == "HOME":
	case set && !value.unknown:
		s.usesOwn = true
	case where != amongProse || !set && !wordlist.Has(wellKnownVariables, name):
		s.giveUp("a variable")
	}
	return value.text, set && !value.unknown
}

// printedHeredoc recognises $(cat <<'E' ... E), the client's own way to pass a long text.
func (s *script) printedHeredoc(substitution *syntax.CmdSubst) (body string, ok bool) {
	if len(substitution.Stmts) != 1 {
		return "", false
	}
	stmt := substitution.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 || len(call.Args) != 1 || call.Args[0].Lit() != "cat" || len(stmt.Redirs) != 1 {
		return "", false
	}
	heredoc := stmt.Redirs[0]
	if heredoc.Hdoc == nil || !strings.ContainsAny(s.raw(heredoc.Word), `'"\`) {
		return "", false
	}
	return heredoc.Hdoc.Lit(), true
}

// unquote drops the backslashes that the shell drops.
func unquote(text string, where setting) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (where == bare || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

func texts(words []word) []string {
	argv := make([]string, len(words))
	for i, w := range words {
		argv[i] = w.text
	}
	return argv
}

// spelling is the text that allow rules are matched against: only the program's name loses its quotes.
func spelling(words []word) string {
	argv := []string{words[0].text}
	for _, w := range words[1:] {
		argv = append(argv, w.raw)
	}
	return strings.Join(argv, " ")
}
