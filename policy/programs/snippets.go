package programs

import (
	"path"
	"slices"
	"strings"

	"frisk/policy/effect"
	"frisk/policy/programs/lexer"
)

// snippet looks through code in a scripting language for the calls in snippetCalls.
//
// It is no interpreter: it reads each statement once, in order, whatever conditions and loops stand
// around it. It works out only literals, joins of them, and where data came from. A function that
// it does not know returns something that came from nowhere, so to use a secret is not to show it.
type snippet struct {
	*call
	calls     []snippetCall
	language  lexer.Language
	file      effect.Path // empty for inline code
	argv      []effect.Value
	variables map[string]term
	subject   term // whose method is being called, and so what a callback is given
	opened    []*openFile
	read      []string // the files that have been read
	nesting   int
}

// term is what is known of an expression.
type term struct {
	effect.Value
	name    string // the dotted name of what is not a value: a module, a function, an unknown variable
	key     string // under which it stands among arguments or in an object
	items   []term
	environ bool // it is the environment, or a copy
	output  *openFile
}

func unknownTerm(origin effect.Origin) term { return term{Value: effect.Unknown(origin)} }
func namedTerm(name string) term            { return term{Value: effect.Unknown(nil), name: name} }

// get finds an argument or a member by one of its names, in options objects too.
func (t term) get(keys string) (term, bool) {
	for _, item := range t.items {
		if among(item.key, keys) {
			return item, true
		}
		if i := slices.IndexFunc(item.items, func(inner term) bool { return among(inner.key, keys) }); i >= 0 && item.key == "" {
			return item.items[i], true
		}
	}
	return unknownTerm(nil), false
}

// at returns an item that has no name.
func (t term) at(i int) term {
	if i < 0 || i >= len(t.items) || t.items[i].key != "" {
		return unknownTerm(nil)
	}
	return t.items[i]
}

// each lists the items of a list, or else the term itself.
func (t term) each() []term {
	if len(t.items) > 0 {
		return t.items
	}
	return []term{t}
}

func listTerm(items []term) term {
	flows := make([]effect.Value, len(items)+1)
	for i, item := range items {
		flows[i].Origin, flows[i].Text = item.Flow(), effect.Gap
	}
	return term{Value: effect.Unknown(effect.Join(flows, "").Origin), items: items}
}

// scan looks through inline code, and returns the origin of its last value.
func (c *call) scan(language lexer.Language, code effect.Value, argv []effect.Value) effect.Origin {
	if len(code.Origin) > 0 && (strings.Trim(code.Text, effect.Gap+" \n") == "" || code.Known()) { // else data was put into it
		c.Do(effect.Execute{Origin: code.Origin})
	}
	s := &snippet{call: c, calls: snippetCalls, language: language, argv: argv, variables: map[string]term{}}
	return s.run(code.Text, code.Flow()).Flow()
}

// scanFile looks through a file of code. If that is committed, the guards take what is found for no finding.
func (c *call) scanFile(language lexer.Language, file effect.Path, code effect.Value) {
	s := &snippet{call: c, calls: snippetCalls, language: language, file: file, argv: c.operands, variables: map[string]term{}}
	if language == javaScript {
		s.argv = words("node", c.operands...)
	}
	c.Doubting(file, func() { s.run(code.Text, nil) })
}

func (s *snippet) run(code string, gaps effect.Origin) term {
	tokens, whole := lexer.Split(s.language, code)
	if s.Spend(len(code)); !whole {
		s.Do(effect.Unjudged{Why: "the code nests more than 200 brackets deep"})
	}
	s.variables[effect.Gap] = unknownTerm(gaps)
	last := s.block(tokens)
	s.flush()
	s.MayFail()
	return last.at(len(last.items) - 1)
}

func (s *snippet) is(languages lexer.Language) bool { return s.language&languages != 0 }

// indexOfWord finds the first name or mark that is in a list.
func indexOfWord(tokens []lexer.Token, list string) int {
	return slices.IndexFunc(tokens, func(t lexer.Token) bool { return (t.Kind == lexer.Name || t.Kind == lexer.Mark) && among(t.Text, list) })
}

func startsWith(tokens []lexer.Token, list string) bool {
	return len(tokens) > 0 && among(tokens[0].Text, list)
}

// block reads statements. Its items are their values, which for an object are its members.
func (s *snippet) block(tokens []lexer.Token) term {
	var items []term
	start := 0
	for i, t := range tokens {
		endsHead := t.Text == ":" && s.is(python) && startsWith(tokens[start:], "if elif else for while with try except finally def class async")
		endsBody := t.Text == "{" && i > 0 && among(tokens[i-1].Text, "( else try catch finally do")
		if t.Text == ";" || endsHead {
			items, start = append(items, s.statement(tokens[start:i])...), i+1
		} else if endsBody || i == len(tokens)-1 {
			items, start = append(items, s.statement(tokens[start:i+1])...), i+1
		}
	}
	return listTerm(items)
}

func (s *snippet) statement(tokens []lexer.Token) []term {
	for len(tokens) > 1 && startsWith(tokens, "const let var my our local export async") {
		tokens = tokens[1:]
	}
	s.Spend(len(tokens) * 16)
	equals, loop := indexOfWord(tokens, "= += .= :="), indexOfWord(tokens, "for foreach while")
	switch {
	case len(tokens) == 0:
	case startsWith(tokens, "import from") && !startsWith(tokens[1:], "( . :"):
		s.imports(tokens)
	case startsWith(tokens, "def function") && len(tokens) > 2 && tokens[2].Text == "(":
		s.bind(tokens[2].Inner, unknownTerm(nil))
		s.list(tokens[3:])
	case equals > 0 && (loop < 0 || equals < loop) && indexOfWord(tokens[:equals], ": => if") < 0:
		s.assign(tokens[:equals], tokens[equals].Text, s.statementValue(tokens[equals+1:]))
	case loop >= 0 && !startsWith(tokens[loop+1:], ":"): // a comprehension's head is read before what it yields
		s.loop(tokens[loop].Text, tokens[loop+1:])
		return s.list(tokens[:loop])
	default:
		return s.list(tokens)
	}
	return nil
}

func (s *snippet) statementValue(tokens []lexer.Token) term {
	values := s.list(tokens)
	if len(values) == 1 || len(values) > 1 && !s.is(python|ruby) {
		return values[0]
	}
	return listTerm(values)
}

func (s *snippet) assign(target []lexer.Token, operator string, value term) {
	last := len(target) - 1
	if old, known := s.variables[target[0].Text]; operator == "+=" || operator == ".=" {
		s.variables[target[0].Text] = unknownTerm(old.Flow().Plus(value.Flow()))
	} else if last == 0 || target[1].Text == "," {
		s.bind(target, value)
	} else if known && !old.environ && old.name == "" { // a member is set
		old.Value = effect.Unknown(old.Flow().Plus(value.Flow()))
		s.variables[target[0].Text] = old
	}
}

// bind gives the names in a pattern their share of a value. The first of a pair is a key, which is no secret.
func (s *snippet) bind(pattern []lexer.Token, value term) {
	value.key = ""
	if len(pattern) == 1 && pattern[0].Kind == lexer.Name {
		s.variables[pattern[0].Text] = value
		return
	}
	for i, t := range pattern {
		switch {
		case t.Text == "{":
			for _, field := range t.Inner {
				s.variables[field.Text] = s.member(value, field.Text)
			}
		case t.Kind == lexer.Group:
			s.bind(t.Inner, value)
		case t.Kind == lexer.Name && i == 0:
			s.variables[t.Text] = unknownTerm(nil)
		case t.Kind == lexer.Name && among(pattern[i-1].Text, ", ... => *"):
			s.variables[t.Text] = unknownTerm(value.Flow())
		}
	}
}

// loop reads the head of a loop, and what follows it.
func (s *snippet) loop(keyword string, head []lexer.Token) {
	if s.nesting++; s.nesting > lexer.MaxDepth {
		return
	}
	defer func() { s.nesting-- }()
	for len(head) > 1 && startsWith(head, "const let var my await") {
		head = head[1:]
	}
	switch in := indexOfWord(head, "in of"); {
	case keyword == "while" || len(head) == 0:
		s.statement(head)
	case in > 0:
		end := in + 1 + indexOfWord(append(slices.Clip(head[in+1:]), lexer.Token{Kind: lexer.Name, Text: "if"}), "if for")
		over := s.statementValue(head[in+1 : end])
		if over.environ && in == 1 || s.is(javaScript) && head[in].Text == "in" {
			over = unknownTerm(nil) // only the keys
		}
		s.bind(head[:in], over)
		s.statement(head[end:])
	case s.is(perl):
		name, body := "$_", len(head)
		if head[0].Kind == lexer.Name && startsWith(head[1:], "(") && head[0].Text[0] == '$' {
			name, head = head[0].Text, head[1:]
		}
		if body = len(head); head[0].Text == "(" {
			body = 1
		}
		s.variables[name] = s.statementValue(head[:body])
		s.list(head[body:])
	case indexOfWord(head[0].Inner, "in of") > 0:
		s.loop(keyword, head[0].Inner)
		s.statement(head[1:])
	default:
		s.list(head)
	}
}

// imports reads "from os import remove as rm", "import subprocess as sp" and "import {rm} from 'fs'".
func (s *snippet) imports(tokens []lexer.Token) {
	last := tokens[len(tokens)-1]
	if last.Kind == lexer.Text {
		module := moduleTerm(s.text(last).Text)
		for _, t := range tokens[1 : len(tokens)-1] {
			s.bind([]lexer.Token{t}, module)
		}
		if module.name == "dotenv/config" {
			s.loadDotenv()
		}
		return
	}
	module, name := "", ""
	for tokens = append(slices.Concat(tokens[1:], last.Inner), lexer.Token{Text: ","}); len(tokens) > 0; tokens = tokens[1:] {
		switch word := tokens[0].Text; {
		case word == "import":
			module, name = name+".", ""
		case word == "as" && len(tokens) > 1:
			s.variables[tokens[1].Text] = namedTerm(module + name)
		case word == ",":
			s.variables[name], name = namedTerm(module+name), ""
		case word != "(" && len(name) < maxName:
			name += word
		}
	}
}

func moduleTerm(name string) term {
	return namedTerm(strings.TrimSuffix(strings.TrimPrefix(name, "node:"), "/promises"))
}

// list reads expressions that are separated by commas.
func (s *snippet) list(tokens []lexer.Token) (items []term) {
	for len(tokens) > 0 {
		key := ""
		if first := tokens[0]; len(tokens) > 2 && first.Kind != lexer.Group && (among(tokens[1].Text, "= :") || tokens[1].Text == "=>" && !s.is(javaScript)) {
			if key = first.Text; first.Kind == lexer.Text {
				key = s.text(first).Text
			}
			declares := tokens[1].Text == "=" && !s.is(python)
			if tokens = tokens[2:]; declares {
				s.variables[key], tokens = s.expression(tokens)
				continue
			}
		} else if first.Kind == lexer.Name && s.is(javaScript) && among(first.Text, "body headers method") {
			key = first.Text
		}
		var item term
		item, tokens = s.expression(tokens)
		item.key = key
		items = append(items, item)
	}
	return items
}

const (
	maxName   = 100     // of a dotted name
	maxJoined = 8 << 10 // of text that is put together
)

// expression reads up to and including a comma.
func (s *snippet) expression(tokens []lexer.Token) (result term, rest []lexer.Token) {
	var before []lexer.Token
	result = unknownTerm(nil)
	operator, started, test := "", false, false
	for len(tokens) > 0 && tokens[0].Text != "," {
		switch word := tokens[0].Text; {
		case tokens[0].Kind == lexer.Pattern || among(word, "== != === !== <= >= > =~ !~ ! not in is eq ne typeof defined exists") || word == "<" && (started || !s.is(perl)):
			test = true
		case among(word, "? && and"): // what came before only decides
			result, started, test = unknownTerm(nil), false, false
		case among(word, "if unless") && started:
			end := indexOfWord(append(slices.Clip(tokens), lexer.Token{Kind: lexer.Mark, Text: ","}), "else ,")
			s.expression(slices.DeleteFunc(slices.Clone(tokens[1:end]), func(t lexer.Token) bool { return among(t.Text, "if unless") }))
			tokens, operator = tokens[end-1:], ":"
		case word == "=>" && s.is(javaScript):
			s.bind(before, s.subject)
			result, started = unknownTerm(nil), false
		case word == "as" && len(tokens) > 1:
			s.bind(tokens[1:either(s.is(php), len(tokens), 2)], result)
			tokens = tokens[1:]
		case word == "|" && s.is(ruby) && !started && indexOfWord(tokens[1:], "|") > 0:
			end := 1 + indexOfWord(tokens[1:], "|")
			s.bind(tokens[1:end], s.subject)
			tokens = tokens[end:]
		case among(word, "await new return async else do then my"):
		case tokens[0].Kind == lexer.Mark && word != "<":
			operator = word
		default:
			var next term
			before = tokens[:1]
			if next, tokens = s.operand(tokens); started {
				next = s.combine(result, operator, next)
			}
			result, started, operator = next, true, ""
			continue
		}
		tokens = tokens[1:]
	}
	if test {
		result = unknownTerm(nil)
	}
	return result, tokens[min(1, len(tokens)):]
}

func (s *snippet) combine(left term, operator string, right term) term {
	switch {
	case len(left.Text)+len(right.Text) > maxJoined:
	case operator == "+" && len(left.items) > 0 && len(left.items)+len(right.items) < maxName:
		return listTerm(slices.Concat(left.items, right.each()))
	case operator == "+" || operator == ".":
		return term{Value: effect.Join([]effect.Value{left.Value, right.Value}, "")}
	case operator == "/" && s.is(python|ruby):
		return joinPaths(s, listTerm([]term{left, right}))
	case among(operator, "|| or ??") && left.Known():
		return left
	case operator == "%" && strings.Count(left.Text, "%s") == 1:
		return term{Value: effect.Value{Text: strings.Replace(left.Text, "%s", right.Text, 1), Origin: right.Flow()}}
	}
	return unknownTerm(left.Flow().Plus(right.Flow()))
}

// text works out a string with what is put into it.
func (s *snippet) text(t lexer.Token) term {
	pieces := make([]effect.Value, len(t.Inner))
	for i, piece := range t.Inner {
		if pieces[i] = effect.Text(piece.Text); piece.Kind == lexer.Group {
			if at := indexOfWord(piece.Inner, "! ="); at > 0 && s.is(python) { // {value!r}, {value=}
				piece.Inner = piece.Inner[:at]
			}
			pieces[i] = s.statementValue(piece.Inner).Value
			if len(pieces[i].Text) > maxJoined {
				pieces[i].Text = effect.Gap
			}
		} else if !pieces[i].Known() {
			pieces[i].Origin = s.variables[effect.Gap].Origin
		}
	}
	joined := effect.Join(pieces, "")
	s.Spend(len(joined.Text))
	return term{Value: joined}
}

// operand reads a value with the members, indexes and calls that follow it.
func (s *snippet) operand(tokens []lexer.Token) (value term, rest []lexer.Token) {
	value, rest = s.primary(tokens)
	for {
		receiver, method := value, ""
		if len(rest) > 1 && rest[1].Kind == lexer.Name && (among(rest[0].Text, "?. -> ::") || rest[0].Text == "." && !s.is(perl|php)) {
			method, rest = rest[1].Text, rest[2:]
			value = s.member(receiver, method)
		}
		called := either(method == "" || receiver.name != "" && !receiver.environ, value.name, "."+method)
		switch known := s.findCall(called); {
		case startsWith(rest, "("):
			value, rest = s.invoke(called, known, receiver, rest[0].Inner), rest[1:]
		case known != nil && s.is(perl|ruby|php): // which need no brackets
			end := 0
			if len(rest) > 0 && (rest[0].Kind != lexer.Mark && rest[0].Text != "[" || rest[0].Text == "<") && called[0] != '.' {
				end = indexOfWord(append(slices.Clip(rest), lexer.Token{Kind: lexer.Name, Text: "or"}), "or and if unless || &&")
			}
			value, rest = s.invoke(called, known, receiver, rest[:end]), rest[end:]
		case method != "":
		case startsWith(rest, "[") || startsWith(rest, "{") && s.is(perl) && tokens[0].Kind == lexer.Name && strings.HasPrefix(tokens[0].Text, "$"):
			value, rest = s.index(value, rest[0].Inner), rest[1:]
		default:
			s.subject = either(s.is(ruby) && len(value.Origin) > 0, value, s.subject)
			return value, rest
		}
	}
}

func (s *snippet) primary(tokens []lexer.Token) (term, []lexer.Token) {
	switch t := tokens[0]; {
	case t.Kind == lexer.Text:
		return s.text(t), tokens[1:]
	case t.Kind == lexer.Command:
		return captureCommand(s, listTerm([]term{s.text(t)})), tokens[1:]
	case t.Text == "<": // Perl reads a line
		end := max(0, indexOfWord(tokens[:min(3, len(tokens))], ">"))
		line, known := s.variables[tokens[max(0, end-1)].Text]
		if !known {
			line = s.resolve("STDIN")
		}
		s.variables["$_"] = line
		return line, tokens[end+1:]
	case t.Kind == lexer.Group && t.Text == "{" && !s.is(python):
		return s.block(t.Inner), tokens[1:]
	case t.Kind == lexer.Group:
		items := s.arguments(t.Inner)
		if t.Text == "(" && len(items) == 1 {
			return items[0], tokens[1:]
		}
		return listTerm(items), tokens[1:]
	case strings.Trim(t.Text, "0123456789") == "" || among(t.Text, "true True false False"):
		return term{Value: effect.Text(strings.ToLower(t.Text))}, tokens[1:]
	}
	if value, bound := s.variables[tokens[0].Text]; bound {
		return either(value.name == "", value, s.resolve(value.name)), tokens[1:]
	}
	return s.resolve(tokens[0].Text), tokens[1:]
}

func (s *snippet) arguments(tokens []lexer.Token) []term {
	if s.is(python) && indexOfWord(tokens, "for") < 0 || s.is(javaScript|ruby) {
		return s.list(tokens)
	}
	return s.statement(tokens)
}

// resolve gives the few names that are values their meaning.
func (s *snippet) resolve(name string) term {
	switch {
	case among(name, "os.environ process.env Bun.env Deno.env import.meta.env ENV %ENV $ENV $_ENV $_SERVER"):
		return term{Value: effect.Unknown(s.Environ().Origin), environ: true}
	case among(name, "sys.stdin process.stdin Bun.stdin STDIN $stdin ARGF $_ $F @F $1 $2"):
		return unknownTerm(s.Stdin().Origin)
	case among(name, "sys.argv process.argv Bun.argv ARGV @ARGV $ARGV $argv"):
		items := make([]term, len(s.argv))
		for i, arg := range s.argv {
			items[i].Value = arg
		}
		return listTerm(items)
	case among(name, "__file__ __FILE__ __filename") && s.file.Name != "":
		return term{Value: effect.Text(s.file.Name)}
	case among(name, "__dirname __dir__ __DIR__ import.meta.dirname"):
		return term{Value: effect.Text(either(s.file.Name == "", s.Dir().Name, path.Dir(s.file.Name)))}
	case len(name) > maxName:
		return unknownTerm(nil)
	}
	return namedTerm(name)
}

func (s *snippet) member(of term, name string) term {
	switch {
	case of.name != "":
		return s.resolve(of.name + "." + name)
	case of.environ && s.is(javaScript):
		return s.element(of, name)
	case name == "parent" && of.Known():
		return term{Value: of.With(path.Dir(of.Text))}
	case among(name, "length size name returncode status status_code ok"):
		return unknownTerm(nil)
	case s.is(javaScript) && !among(name, "stdout parsed data body"):
		return s.element(of, name)
	}
	return unknownTerm(of.Flow())
}

func (s *snippet) index(of term, tokens []lexer.Token) term {
	if len(tokens) == 2 && tokens[0].Text == ":" && len(tokens[1].Text) == 1 { // a few letters, to tell keys apart
		return unknownTerm(nil)
	}
	key := s.statementValue(tokens)
	if s.is(perl|php) && key.name != "" && key.name[0] != '$' {
		key.Text = key.name
	}
	switch {
	case indexOfWord(tokens, ": -") >= 0:
		return unknownTerm(of.Flow())
	case len(key.Text) == 1 && key.Text[0]-'0' < 10 && len(of.items) > 0:
		return of.at(int(key.Text[0] - '0'))
	}
	return s.elements(of, key)
}

// elements looks up a key, or each of the keys that a loop goes over.
func (s *snippet) elements(of, key term) term {
	var found []term
	for _, k := range key.each() {
		found = append(found, s.element(of, k.Text))
	}
	return either(len(found) == 1, found[0], unknownTerm(listTerm(found).Origin))
}

// element is a variable of the environment, or a part of some data.
func (s *snippet) element(of term, key string) term {
	if item, found := of.get(key); found {
		return item
	}
	switch {
	case !effect.Known(key) || strings.Trim(key, "0123456789") == "":
		return unknownTerm(of.Flow())
	case of.environ:
		value, set := s.Getenv(key)
		return either(set, term{Value: value}, unknownTerm(nil))
	}
	return unknownTerm(of.Flow().Through(&effect.Filter{Apply: func(text string) string { return textUnder(text, key) }}))
}

// textUnder picks the line of a key out of JSON, YAML or an env file; or, if the key opens a section, all from there on.
func textUnder(text, key string) string {
	for _, spelling := range [...]string{`"` + key + `"`, "[" + key + "]", key + "=", key + " =", key + ":"} {
		if at := strings.Index(text, spelling); at >= 0 {
			line, _, _ := strings.Cut(text[at:], "\n")
			line, _, _ = strings.Cut(line, `",`)
			return either(strings.ContainsAny(line, "{[") || strings.HasSuffix(strings.TrimSpace(line), ":"), text[at:], line+"\n")
		}
	}
	return ""
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
