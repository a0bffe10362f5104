package permissions

import (
	"path"
	"strings"
)

// ForTool returns the first rule of a list that covers every use of a tool, or nil.
func (rs Rules) ForTool(behavior Behavior, name string) *Rule {
	return rs.first(behavior, func(r *Rule) bool { return r.MatchesTool(name) })
}

// ForCommand returns the first rule of a list that matches the text of one command, or nil.
func (rs Rules) ForCommand(behavior Behavior, text string) *Rule {
	return rs.first(behavior, func(r *Rule) bool { return r.MatchesCommand(text) })
}

// ForArgv is ForCommand for words that have lost their quotes. To deny and ask rules,
// a path to a program is also that program.
func (rs Rules) ForArgv(behavior Behavior, argv []string) *Rule {
	text := strings.Join(argv, " ")
	rule := rs.ForCommand(behavior, text)
	if rule == nil && behavior != Allow && len(argv) > 0 && strings.Contains(argv[0], "/") {
		return rs.ForCommand(behavior, path.Base(argv[0])+text[len(argv[0]):])
	}
	return rule
}

// ForHost returns the first WebFetch rule of a list that matches a host, given without its port, or nil.
func (rs Rules) ForHost(behavior Behavior, host string) *Rule {
	return rs.first(behavior, func(r *Rule) bool { return r.MatchesHost(host) })
}

// MatchesTool reports whether the rule covers every use of a tool.
func (r *Rule) MatchesTool(name string) bool {
	if r.Pattern != "" || r.Tool == "" {
		return false
	}
	rest, isMCP := strings.CutPrefix(r.Tool, "mcp__")
	server, _, namesTool := strings.Cut(rest, "__")
	switch {
	case r.Behavior == Allow && strings.Contains(server, "*"):
		return false // an allow rule has to name the server, or the built-in tool
	case isMCP && !namesTool && wildcard(r.Tool+"__*", name):
		return true
	}
	return wildcard(r.Tool, currentName(name))
}

// MatchesCommand reports whether a Bash rule matches the text of one command.
func (r *Rule) MatchesCommand(text string) bool {
	// Most rules differ from the text at their first letter.
	if r.Tool != "Bash" || r.Pattern != "" && text != "" && r.Pattern[0] >= 'a' && r.Pattern[0] <= 'z' && r.Pattern[0] != text[0] {
		return false
	}
	if prefix, ok := strings.CutSuffix(r.Pattern, ":*"); ok && prefix != "" {
		rest, ok := strings.CutPrefix(text, prefix)
		return ok && (rest == "" || rest[0] == ' ')
	}
	if r.IsExact() {
		return text == r.Pattern
	}
	pattern := strings.TrimSpace(r.Pattern)
	if alone, ok := strings.CutSuffix(pattern, " *"); ok && firstStar(alone) < 0 && wildcard(alone, text) {
		return true
	}
	return r.Pattern == "" || wildcard(pattern, text)
}

// IsExact reports whether a Bash rule names one command, to the letter.
func (r *Rule) IsExact() bool { return r.Pattern != "" && firstStar(r.Pattern) < 0 }

// MatchesHost reports whether a WebFetch rule matches a host, given without its port.
func (r *Rule) MatchesHost(host string) bool {
	pattern, ok := strings.CutPrefix(r.Pattern, "domain:")
	if r.Tool != "WebFetch" || !ok {
		return r.Tool == "WebFetch" && r.Pattern == ""
	}
	pattern, host = canonicalHost(pattern), canonicalHost(host)
	// Only a leading star reaches across dots.
	if spare := strings.Count(host, ".") - strings.Count(pattern, "."); strings.HasPrefix(pattern, "*.") && spare > 0 {
		host = strings.SplitN(host, ".", spare+1)[spare]
	}
	return pattern == "*" || strings.Count(host, ".") == strings.Count(pattern, ".") && wildcard(pattern, host)
}

func canonicalHost(host string) string { return strings.ToLower(strings.TrimRight(host, ".")) }

// firstStar finds the first "*" that no backslash escapes, or returns -1.
func firstStar(pattern string) int {
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '*':
			return i
		case '\\':
			i++
		}
	}
	return -1
}

// wildcard matches text against a pattern in which "*" is any text, `\*` a star and `\\` a backslash.
func wildcard(pattern, text string) bool {
	for first := true; ; first = false {
		star := firstStar(pattern)
		if star < 0 {
			return text == literal(pattern) || !first && strings.HasSuffix(text, literal(pattern))
		}
		piece := literal(pattern[:star])
		if first && !strings.HasPrefix(text, piece) {
			return false
		}
		_, rest, found := strings.Cut(text, piece)
		if !found {
			return false
		}
		pattern, text = pattern[star+1:], rest
	}
}

func literal(piece string) string {
	return strings.ReplaceAll(strings.ReplaceAll(piece, `\*`, "*"), `\\`, `\`)
}
