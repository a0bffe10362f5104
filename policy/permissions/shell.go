package permissions

import (
	"path/filepath"
	"slices"
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
)

// shell checks a command line.
func (c *check) shell(source string) {
	source = strings.TrimSpace(source)
	s := shellCheck{check: c, script: readScript(source, c.Dirs.Home), here: c.Dirs}
	c.restrict(func(b Behavior) *Rule { return c.Rules.ForCommand(b, source) })
	s.shape()
	for _, p := range s.parts {
		if p.redirect == "" {
			s.command(p)
			continue
		}
		s.path(p.redirect, p.target, false)
		if p.redirect == Editing && strings.HasPrefix(p.target.raw, "~") {
			c.add(Distrusted, "a redirect to a path with ~")
		}
	}
	// A rule that spells out the whole line stands in for the rules of its parts.
	if exact := c.Rules.first(Allow, func(r *Rule) bool { return r.IsExact() && r.MatchesCommand(source) }); exact != nil {
		c.allowedBy = exact
		c.obstacles = slices.DeleteFunc(c.obstacles, func(o Obstacle) bool { return o.Cause == NoCommandRule || o.Cause == Unreadable })
	}
}

// shellCheck goes through the parts of one command line.
type shellCheck struct {
	*check
	script
	here  Dirs // follows each cd, which only deny rules do
	moves bool // some part is a cd to another folder
}

// shape checks the line as a whole.
func (c *shellCheck) shape() {
	cds := 0
	for _, p := range c.parts {
		if dir, ok := destination(p.words); ok {
			cds++
			c.moves = c.moves || c.Dirs.Abs(dir) != c.Dirs.Abs(".")
		}
	}
	switch {
	case c.unreadable != "":
		c.add(Unreadable, c.unreadable)
	case c.distrusted != "":
		c.add(Distrusted, c.distrusted)
	case c.usesOwn:
		c.add(Unreadable, "a variable that the command sets")
	case cds > 1:
		c.add(Distrusted, "more than one cd")
	}
}

func destination(words []word) (dir string, isCd bool) {
	switch {
	case len(words) == 0 || !wordlist.Has("cd pushd", words[0].text):
		return "", false
	case len(words) == 1:
		return "~", true
	}
	return words[1].text, true
}

func (c *shellCheck) command(p part) {
	for _, words := range layers(p.words, anyWrapper) {
		c.restrict(func(b Behavior) *Rule { return c.Rules.ForArgv(b, texts(words)) })
		c.restrict(func(b Behavior) *Rule { return c.Rules.ForCommand(b, spelling(words)) })
	}
	c.removal(p.words, 0)
	c.operands(innermost(p.words, pathWrappers), c.permit(p))
	if dir, ok := destination(p.words); ok {
		c.path(Reading, word{text: dir}, false)
		c.here.Cwd = c.here.Abs(dir)
	}
}

// permit looks for what lets a command run, and reports whether that is a rule.
func (c *shellCheck) permit(p part) (byRule bool) {
	assigns := slices.Clone(p.assigns)
	for len(assigns) > 0 && isHarmless(assigns[0]) {
		assigns = assigns[1:]
	}
	spell := func(words []word) string { return strings.Join(append(slices.Clip(assigns), spelling(words)), " ") }
	words := innermost(p.words, allowWrappers)
	argv := texts(words)
	switch {
	case argv[0] == "git" && c.moves:
		c.add(Distrusted, "git together with cd")
	case p.words[0].text == "xargs" && wordlist.Has("cat wc grep head tail", innermost(p.words, "xargs")[0].text) && c.hidesFiles():
		c.add(Distrusted, "files that xargs names, once a Read rule denies")
	case wordlist.Has(launchers, argv[0]), argv[0] == "find" && hasFlag(argv, findActions):
		c.add(Unreadable, "what "+argv[0]+" may do")
	}
	for _, layer := range layers(p.words, allowWrappers) {
		text := spell(layer)
		if c.allowed(c.Rules.first(Allow, func(r *Rule) bool { return r.MatchesCommand(text) && (!p.spaced || !r.IsExact()) })) {
			return true
		}
	}
	if len(assigns) == 0 && (isReadOnly(innermost(p.words, readOnlyWrappers)) || c.acceptsEdits() && isPlainEdit(innermost(p.words, editWrappers))) {
		return false
	}
	c.obstacles = append(c.obstacles, Obstacle{Cause: NoCommandRule, Subject: spell(words), Assigns: assigns, Argv: argv, Spaced: p.spaced})
	return false
}

// hidesFiles reports whether some Read rule denies. The client then distrusts a read whose file it cannot name.
func (c *shellCheck) hidesFiles() bool {
	return c.Rules.first(Deny, func(r *Rule) bool { return r.Tool == string(Reading) && r.Pattern != "" }) != nil
}

// operands checks the files that a command names.
func (c *shellCheck) operands(words []word, byRule bool) {
	name, files := words[0].text, filesOf(words)
	relative := slices.ContainsFunc(files, func(w word) bool { return !filepath.IsAbs(w.text) && !strings.HasPrefix(w.text, "~") })
	if c.moves && (relative || len(files) == 0 && wordlist.Has("ls find rg", name)) && c.hidesFiles() {
		c.add(Distrusted, "a relative path together with cd, once a Read rule denies")
	}
	if wordlist.Has("cp mv", name) && len(files) < len(words)-1 {
		c.add(Distrusted, name+" with a flag")
	}
	for i, file := range files {
		isSource := wordlist.Has("cp mv", name) && i < len(files)-1
		if isSource || name == "sed" {
			c.denyPath(Reading, file)
		}
		switch {
		case !writesOperands(words):
			c.path(Reading, file, false)
		case isSource && name == "cp":
			c.allowPath(Editing, file, byRule)
		default:
			c.path(Editing, file, byRule)
		}
	}
}

// path checks a word that names a file. Ask rules for paths play no part in a command.
func (c *shellCheck) path(access Access, w word, byRule bool) {
	c.denyPath(access, w)
	c.allowPath(access, w, byRule)
}

func (c *shellCheck) denyPath(access Access, w word) {
	if c.unreadable != "" || w.unknown {
		return
	}
	for _, path := range slices.Compact([]string{c.Dirs.Abs(w.text), c.here.Abs(w.text)}) {
		for _, name := range c.names(path) {
			c.deny(c.Rules.forOnePath(Deny, access, c.Dirs, name))
		}
	}
}

// allowPath takes a path from where the line starts. A command that a rule allows may write in the working directories.
func (c *shellCheck) allowPath(access Access, w word, byRule bool) {
	if c.unreadable != "" || c.distrusted != "" {
		return
	}
	steps := slices.DeleteFunc(strings.Split(w.text, "/"), func(step string) bool { return step == "." })
	down := slices.IndexFunc(steps, func(step string) bool { return step != ".." })
	switch {
	case down >= 0 && slices.Contains(steps[down:], ".."):
		c.add(Distrusted, "a path with .. after a folder")
	case access == Editing && c.moves:
		c.add(Distrusted, "a write together with cd")
	case access == Editing && (w.glob || w.unknown):
		c.add(Distrusted, "a write to a path that it cannot work out")
	}
	c.access(access, c.names(c.Dirs.Abs(w.text)), byRule)
}

// removal looks for an rm or rmdir of a folder that the client never lets go unasked.
func (c *shellCheck) removal(words []word, depth int) {
	const deepest = 3
	words = slices.Clone(innermost(words, pathWrappers))
	words[0].text = filepath.Base(words[0].text)
	switch name := words[0].text; {
	case wordlist.Has("rm rmdir", name):
		for _, operand := range filesOf(words) {
			if c.isCritical(operand) {
				c.add(CriticalPath, operand.raw)
			}
		}
	case wordlist.Has("sh bash zsh dash", name) && len(words) > 2 && hasFlag(texts(words[1:2]), "-c") && depth < deepest:
		for _, p := range readScript(words[2].text, c.Dirs.Home).parts {
			if len(p.words) > 0 {
				c.removal(p.words, depth+1)
			}
		}
	}
}

func (c *shellCheck) isCritical(operand word) bool {
	if operand.unknown {
		// If the variable were empty, "$X/" and "$X"/* would be the root.
		_, below, slashed := strings.Cut(operand.text, "/")
		return wordlist.Has("$(pwd) `pwd` $PWD ${PWD}", operand.text) || slashed && (below == "" || below == "*")
	}
	path := strings.TrimSuffix(c.Dirs.Abs(operand.text), "/*")
	return strings.Count(path, "/") <= 1 || path == c.Dirs.Home || effect.Within(c.Dirs.Project, path) || effect.Within(c.Dirs.Cwd, path)
}
