package programs

import (
	"slices"
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
)

// sqlSession follows statements in order, and keeps what they would lose.
type sqlSession struct {
	dialect sqlDialect
	losses  []string        // each follows "this"
	final   int             // how many of them no rollback takes back
	made    map[string]bool // tables and columns that hold nothing older than the session
	open    bool            // a transaction has begun
	built   string          // the statement that the last query put together as text
	stored  bool            // inside the body of a trigger or a procedure, which does not run now
}

func (s *sqlSession) statement(tokens []string) {
	switch first := tokens[0]; {
	case s.stored:
		s.stored = first != "end"
	case first == "create":
		s.create(tokens)
	case first == "rollback" && !slices.Contains(tokens, "to"):
		s.losses, s.open = s.losses[:s.final], false
	case first == "select":
		s.built = builtSQL(tokens[:min(len(tokens), 4)])
	case first == "commit":
		s.open = false
	case wordlist.Has("begin start", first) && (len(tokens) == 1 || wordlist.Has("transaction tran work immediate exclusive deferred isolation", tokens[1])):
		s.open = true
	case first == "explain" && !slices.Contains(tokens, "analyze"), wordlist.Has("grant revoke", first):
	default:
		s.commands(tokens)
	}
	if !s.open || s.dialect == mySQL && wordlist.Has("drop truncate alter", tokens[0]) {
		s.final = len(s.losses)
	}
}

func (s *sqlSession) create(tokens []string) {
	head := tokens[:min(len(tokens), 5)]
	at := slices.IndexFunc(head, func(t string) bool { return wordlist.Has("table database schema", t) })
	if at > 0 && !slices.Contains(head, "replace") && (sqlToken(tokens, at+1) != "if" || strings.HasPrefix(tokens[1], "temp")) {
		name, _ := sqlName(tokens[at+1:])
		s.made[name] = true
	}
	s.stored = at < 0 && slices.Contains(tokens, "begin") && tokens[len(tokens)-1] != "end"
}

// commands looks wherever a command can start: at the front, in or after a WITH query, and in a block.
func (s *sqlSession) commands(tokens []string) {
	const most = 100 // keeps the work linear
	seen := 0
	for i, token := range tokens {
		starts := i == 0 || wordlist.Has("( ) begin then else loop analyze verbose", tokens[i-1]) ||
			tokens[0] != "alter" && wordlist.Has("table database from", sqlToken(tokens, i+1)) // T-SQL needs no semicolon
		if !starts || !wordlist.Has("drop truncate delete update alter execute", token) || tokens[0] == "merge" {
			continue
		}
		if seen++; seen > most {
			return
		}
		s.command(token, sqlClause(tokens[i+1:]))
	}
}

func (s *sqlSession) command(verb string, rest []string) {
	kind := sqlToken(rest, 0)
	switch name, after := sqlName(rest); {
	case verb == "drop" && wordlist.Has("table database schema keyspace measurement owned", kind):
		s.loseEach("drops the "+strings.Replace(kind, "owned", "objects owned by", 1)+" ", rest[1:])
	case verb == "truncate" && kind != "(":
		s.loseEach("empties the table ", rest)
	case verb == "delete" && name != "" && !narrowed(after):
		s.lose("deletes every row of ", name)
	case verb == "update" && slices.Contains(after, "set") && !narrowed(after):
		if column, _ := sqlName(after[slices.Index(after, "set")+1:]); !s.made[name+" "+column] {
			s.lose("overwrites every row of ", name)
		}
	case verb == "alter" && kind == "table":
		s.alter(name, after)
	case verb == "execute":
		s.dynamic(builtSQL(rest))
	}
}

// builtSQL returns the statement that an expression such as 'DROP TABLE ' || name gives.
func builtSQL(tokens []string) string {
	i := slices.IndexFunc(tokens, func(t string) bool { return t[0] == '\'' })
	if i < 0 {
		return ""
	}
	const longest = 1000 // bounds how deep text within text can go
	return strings.ReplaceAll(tokens[i][1:min(len(tokens[i]), longest)], "'", "") + effect.Gap
}

func (s *sqlSession) dynamic(text string) {
	for _, inner := range scanSQL(text, s.dialect) {
		s.commands(inner.tokens)
	}
}

func (s *sqlSession) alter(table string, actions []string) {
	for i, token := range actions {
		if i > 0 && actions[i-1] != "," {
			continue
		}
		switch column, _ := sqlName(actions[i+1:]); {
		case token == "add":
			s.made[table+" "+column] = true
		case token == "drop" && !s.made[table+" "+column] && !wordlist.Has("constraint index key primary foreign check", sqlToken(actions, i+1)):
			s.lose("drops "+column+" from the table ", table)
		}
	}
}

func (s *sqlSession) lose(how, name string) {
	if !s.made[name] && !strings.HasPrefix(name, "temp.") && !strings.HasPrefix(name, "pg_temp.") && !strings.HasPrefix(name, "#") {
		s.losses = append(s.losses, how+name)
	}
}

func (s *sqlSession) loseEach(how string, names []string) {
	for {
		name, rest := sqlName(names)
		if name != "" {
			s.lose(how, name)
		}
		if sqlToken(rest, 0) != "," {
			return
		}
		names = rest[1:]
	}
}

func sqlToken(tokens []string, i int) string {
	if i >= len(tokens) {
		return ""
	}
	return tokens[i]
}

// sqlName reads a dotted name, passing over the keywords that may stand before it.
func sqlName(tokens []string) (name string, rest []string) {
	for len(tokens) > 0 && wordlist.Has("from table column only if not exists by [", tokens[0]) {
		tokens = tokens[1:]
	}
	var parts []string
	for more := true; more && len(tokens) > 0; tokens = tokens[1:] {
		parts = append(parts, strings.TrimLeft(tokens[0], "\"'`"))
		more = wordlist.Has(". # % [", tokens[0]) || wordlist.Has(". ]", sqlToken(tokens, 1))
	}
	return strings.ToLower(strings.Join(parts, "")), tokens
}

// sqlClause returns the tokens up to an unmatched ")". Of what is in brackets it keeps
// only a short condition such as (1=1), so a subquery's WHERE is not taken for the command's.
func sqlClause(tokens []string) (clause []string) {
	const short = 3
	depth, opened := 0, 0
	for i, token := range tokens {
		switch {
		case token == "(":
			if depth++; depth == 1 {
				opened = i
			}
		case token == ")" && depth == 0:
			return clause
		case token == ")":
			if depth--; depth == 0 && i-opened-1 <= short && wordlist.Has("where or and", sqlToken(clause, max(0, len(clause)-1))) {
				clause = append(clause, tokens[opened+1:i]...)
			} else if depth == 0 {
				clause = append(clause, "(")
			}
		case depth == 0:
			clause = append(clause, token)
		}
	}
	return clause
}

// narrowed reports whether what follows the table's name picks some rows and not all.
func narrowed(clause []string) bool {
	at := slices.Index(clause, "where")
	if slices.Contains(clause, "limit") || at < 0 {
		return slices.Contains(clause, "limit") || slices.Contains(clause, "join") || sqlToken(clause, 0) == effect.Gap
	}
	var term []string
	picks := false
	for _, token := range append(slices.Clip(clause[at+1:]), "returning") {
		if !wordlist.Has("and or returning order", token) {
			term = append(term, token)
			continue
		}
		picks, term = picks || !alwaysTrue(term), nil
		if token == "or" && picks {
			picks = false
		} else if token != "and" {
			break
		}
	}
	return picks
}

func alwaysTrue(term []string) bool {
	text := strings.Join(term, " ")
	left, right, _ := strings.Cut(text, " = ")
	return wordlist.Has("true 1", text) || left == right && effect.Known(left) || strings.HasSuffix(text, " like '%") ||
		wordlist.HasItem("id > 0,id > = 0,id > = 1,id is not null,id < > 0,id ! = 0,1 > 0", text, ',')
}

// database is what a client is connected to.
type database struct {
	dialect  sqlDialect
	file     effect.Path // that holds it, if that is known
	readOnly bool
	depth    int // of files that include files
}

// runSQL carries out what a client is given.
func (c *call) runSQL(db database, input effect.Stream) {
	const mostNamed = 5
	if _, fromFile := input.Origin.Find(effect.File); fromFile {
		c.Do(effect.Execute{Origin: input.Origin})
	}
	for _, text := range input.Values() {
		session := sqlSession{dialect: db.dialect, made: map[string]bool{}}
		for _, statement := range scanSQL(text.Text, db.dialect) {
			switch statement.client {
			case "":
				session.statement(statement.tokens)
			case `\gexec`:
				session.dynamic(session.built)
			default:
				c.clientCommand(&db, statement.client)
			}
		}
		if first, _, _ := strings.Cut(session.built, " "); wordlist.Has("drop truncate delete", strings.ToLower(first)) {
			c.print(effect.Literal(effect.Text(session.built))) // for a second client to run
		}
		for _, loss := range session.losses[:min(len(session.losses), mostNamed)] {
			c.loseData(db, loss)
		}
	}
}

func (c *call) loseData(db database, what string) {
	if !db.readOnly {
		c.Do(effect.Harm{Kind: effect.DestroyData, What: what, File: db.file})
	}
}

// clientCommand follows psql's backslash commands and sqlite's dot commands.
func (c *call) clientCommand(db *database, line string) {
	const deepest = 2
	name, rest, _ := strings.Cut(line, " ")
	file := effect.Text(strings.Trim(rest[strings.LastIndexByte(rest, ' ')+1:], `"';`))
	switch {
	case strings.HasPrefix(line, `\!`):
		c.sh(effect.Text(line[2:]))
	case wordlist.Has(".shell .system", name):
		c.sh(effect.Text(rest))
	case wordlist.Has(`\i \ir \include \. .read`, name) && db.depth < deepest:
		inner := *db
		inner.depth++
		c.runSQL(inner, c.Read(file))
	case name == ".open":
		db.file = c.Locate(file)
	case name == ".restore":
		c.loseData(*db, "replaces the database with "+file.Text)
	case wordlist.Has(".backup .save", name) && file.Text != "":
		c.Do(effect.Copy{From: db.file, To: c.Locate(file)})
	case wordlist.Has(`.output .once \o`, name) && !wordlist.Has("stdout -e -x", file.Text) && file.Text != "":
		c.play(roleWrite, file)
	}
}
