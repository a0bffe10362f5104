package permissions

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"frisk/config/wordlist"
	"frisk/policy/shell"
)

// maxCommand is the longest command that the client tries to follow, in bytes.
const maxCommand = 10_000

// script is a command line as the client sees it: a flat list of simple commands.
type script struct {
	source    string
	parts     []part
	variables map[string]word
	// unreadable names the first thing that the client cannot follow. It then checks no paths, but
	// deny and ask rules still meet each command.
	unreadable string
	// distrusted names the first thing that it follows, and wants approval for all the same.
	distrusted string
	usesOwn    bool // it uses a variable that it sets, which the client follows and yet cannot allow by a pattern
}

// part is one simple command, or one redirect.
type part struct {
	assigns []string // NAME=value in front of the command, as written
	words   []word
	spaced  bool // more than one space lies between some words

	redirect Access
	target   word
}

func readScript(source, home string) script {
	s := script{source: source, variables: map[string]word{"HOME": {text: home}}}
	if len(source) > maxCommand {
		s.giveUp("a command of over 10,000 characters")
		return s
	}
	file, err := shell.Parse(source)
	if err != nil {
		s.giveUp("a command that it cannot parse")
	}
	s.walk(file)
	return s
}

func (s *script) giveUp(what string)   { s.unreadable = cmp.Or(s.unreadable, what) }
func (s *script) distrust(what string) { s.distrusted = cmp.Or(s.distrusted, what) }

func (s *script) raw(node syntax.Node) string {
	from, to := int(node.Pos().Offset()), int(node.End().Offset())
	return s.source[min(from, to, len(s.source)):min(to, len(s.source))]
}

// walk lists the commands under a node. The parser bounds nesting, but not the length of a chain.
func (s *script) walk(root syntax.Node) {
	const deepest = 1000
	depth := 0
	syntax.Walk(root, func(node syntax.Node) bool {
		switch {
		case node == nil:
			depth--
		case depth > deepest:
			s.giveUp("a command of so many parts")
		case s.visit(node):
			depth++
			return true
		}
		return false
	})
}

func (s *script) visit(node syntax.Node) (descend bool) {
	switch node := node.(type) {
	case *syntax.CallExpr:
		s.call(node)
	case *syntax.DeclClause:
		s.declare(node)
	case *syntax.Redirect:
		s.redirect(node)
	case *syntax.Word:
		s.word(node)
	default:
		s.construct(node)
		return true
	}
	return false
}

// construct notes what the client makes of a node that holds commands.
func (s *script) construct(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.Stmt:
		if node.Background {
			s.distrust("a background job")
		} else if node.Cmd == nil {
			s.distrust("a redirect with no command")
		}
		s.placeRedirects(node)
	case *syntax.TimeClause:
		if node.PosixFormat {
			s.distrust("time -p")
		} else if node.Stmt != nil {
			// The client knows time only as a wrapper.
			if call, ok := node.Stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				name := &syntax.Lit{Value: "time", ValuePos: node.Time, ValueEnd: call.Pos()}
				call.Args = append([]*syntax.Word{{Parts: []syntax.WordPart{name}}}, call.Args...)
			}
		}
	case *syntax.WordIter:
		delete(s.variables, node.Name.Value)
	case *syntax.Subshell:
		s.distrust("a subshell")
	case *syntax.Block:
		s.giveUp("a { } group")
	case *syntax.CaseClause:
		s.giveUp("a case statement")
	case *syntax.FuncDecl:
		s.giveUp("a function")
	case *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop, *syntax.CoprocClause:
		s.giveUp("an arithmetic command or a coprocess")
	}
}

// placeRedirects notes redirects that stand anywhere but after the last word of a simple command.
func (s *script) placeRedirects(stmt *syntax.Stmt) {
	if len(stmt.Redirs) == 0 || stmt.Cmd == nil {
		return
	}
	if _, simple := stmt.Cmd.(*syntax.CallExpr); !simple || stmt.Cmd.End().After(stmt.Redirs[0].Pos()) {
		s.giveUp("a redirect that does not end a simple command")
	}
}

func (s *script) call(call *syntax.CallExpr) {
	var p part
	for _, assign := range call.Assigns {
		if len(call.Args) == 0 {
			s.set(assign)
		} else {
			s.assigned(assign)
			p.assigns = append(p.assigns, s.raw(assign))
		}
	}
	for i, arg := range call.Args {
		w := s.word(arg)
		if i > 0 {
			p.spaced = p.spaced || arg.Pos().Offset() > call.Args[i-1].End().Offset()+1
			if w.heredocLines == 1 && !strings.HasPrefix(p.words[i-1].text, "-") {
				s.distrust("an operand that comes from a one-line heredoc")
			}
		}
		p.words = append(p.words, w)
	}
	if len(p.words) > 0 {
		s.parts = append(s.parts, p)
	}
}

func (s *script) declare(clause *syntax.DeclClause) {
	p := part{words: []word{{raw: clause.Variant.Value, text: clause.Variant.Value}}}
	for _, assign := range clause.Args {
		s.set(assign)
		p.words = append(p.words, word{raw: s.raw(assign), text: s.raw(assign)})
	}
	s.parts = append(s.parts, p)
}

func (s *script) set(assign *syntax.Assign) {
	value := s.assigned(assign)
	if assign.Name == nil {
		return
	}
	name := assign.Name.Value
	if wordlist.Has("PATH HOME IFS CDPATH ENV BASH_ENV PS4", name) || strings.HasPrefix(name, "LD_") || strings.HasPrefix(name, "DYLD_") {
		s.giveUp("setting " + name)
	}
	// The client does not expand a tilde here. The bound stops a value from doubling with each assignment.
	value.unknown = value.unknown || strings.HasPrefix(value.raw, "~") || len(value.text) > maxCommand
	s.variables[name] = value
}

func (s *script) assigned(assign *syntax.Assign) word {
	if assign.Array != nil {
		s.giveUp("an array")
		s.walk(assign.Array)
	}
	if assign.Value == nil {
		return word{}
	}
	if parts := assign.Value.Parts; len(parts) == 1 {
		if substitution, ok := parts[0].(*syntax.CmdSubst); ok {
			s.walk(substitution)
			return word{unknown: true}
		}
	}
	return s.word(assign.Value)
}

func (s *script) redirect(r *syntax.Redirect) {
	target := s.word(r.Word)
	access := Editing
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		if rest, _, _ := strings.Cut(s.source[min(int(r.Word.End().Offset()), len(s.source)):], "\n"); strings.TrimSpace(rest) != "" {
			s.giveUp("more on the line that starts a heredoc")
		}
		if target.raw == target.text {
			s.giveUp("a heredoc with an unquoted delimiter")
			if r.Hdoc != nil {
				s.word(r.Hdoc)
			}
		}
		return
	case syntax.WordHdoc:
		return
	case syntax.DplIn, syntax.DplOut:
		if strings.Trim(target.text, "0123456789-") == "" {
			return
		}
	case syntax.RdrIn:
		access = Reading
	case syntax.RdrInOut:
		s.giveUp("a <> redirect")
	}
	if target.expanded || target.unknown {
		s.giveUp("a redirect to a path with a variable")
	}
	if target.text != "/dev/null" {
		s.parts = append(s.parts, part{redirect: access, target: target})
	}
}
