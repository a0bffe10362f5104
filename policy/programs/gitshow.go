package programs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
)

// gitShow prints files from history, which may be secrets that were once committed, or from anywhere with --no-index.
func gitShow(c *call) {
	if c.has("--name-only") && c.name == "diff" && c.beforeDashes < 0 && len(c.operands) == 0 {
		c.print(c.uncommitted(effect.Edits))
		return
	}
	if c.has("--stat --numstat --shortstat --name-only --name-status --quiet -s -t -e") && !c.has("-p") || c.name == "log" && !c.has("-p -L") {
		return
	}
	if patch := c.patchOfEdits(); patch != nil {
		c.print(effect.Opaque(patch))
		return
	}
	var origin effect.Origin
	for _, operand := range c.operands {
		if _, file, versioned := strings.Cut(operand.Text, ":"); versioned && !strings.ContainsAny(file[:min(1, len(file))], "!^(/") {
			p := c.gitRoot().Child(file)
			if strings.HasPrefix(file, "./") || strings.HasPrefix(file, "../") {
				p = c.Locate(effect.Text(file))
			}
			c.Do(effect.Read{Path: p})
			origin = append(origin, effect.Source{Kind: effect.File, Name: p.Name, Remote: true})
		} else if p := c.Locate(operand); c.has("--no-index") || c.name == "diff" && len(c.operands) == 2 && !effect.Within(p.Name, c.gitRoot().Name) {
			origin = origin.Plus(c.contents(operand))
		} else if !versioned {
			origin = append(origin, effect.Source{Kind: effect.File, Name: p.Name, Versioned: true})
		}
	}
	if wordlist.Has("log show whatchanged", c.name) {
		origin = append(origin, c.secretsInCommits()...)
	}
	c.print(effect.Opaque(origin))
}

// secretsInCommits lists the tracked secret files, at the repository's top, that the commits being shown have changed.
func (c *call) secretsInCommits() (origin effect.Origin) {
	m := c.Machine()
	repo := m.Repo(c.Dir())
	if repo == nil || c.beforeDashes >= 0 || slices.ContainsFunc(c.operands, func(v effect.Value) bool { return strings.Contains(v.Text, ":") }) {
		return nil
	}
	for _, file := range m.TrackedSuspects(repo.Root) {
		changing, _ := repo.Git("rev-list", "--all", "--", file)
		if changing == "" {
			continue
		}
		if shown, _ := repo.Git(c.listsShownCommits()...); slices.ContainsFunc(strings.Fields(changing), func(id string) bool { return strings.Contains(shown, id) }) {
			origin = append(origin, effect.Source{Kind: effect.File, Name: file, Versioned: true})
		}
	}
	return origin
}

// listsShownCommits is the rev-list that names at least the commits of a log or a show. Of the call's flags it takes only counts and --all.
func (c *call) listsShownCommits() []string {
	args := []string{"rev-list"}
	if c.has("-n") {
		args = append(args, "--max-count="+c.value("-n").Text)
	}
	for _, arg := range c.args {
		if _, err := strconv.Atoi(arg.Text); err == nil && arg.Text[0] == '-' || arg.Text == "--all" {
			args = append(args, arg.Text)
		}
	}
	revisions := strings.Fields(cmp.Or(effect.Line(c.operands), "HEAD"))
	return slices.Concat(args, []string{either(c.name == "show", "--no-walk", "--do-walk"), "--end-of-options"}, revisions, []string{"--"})
}

// patchOfEdits is the origin of a diff of uncommitted edits, and nil for any other command.
func (c *call) patchOfEdits() (origin effect.Origin) {
	if c.name != "diff" || c.has("--no-index") {
		return nil
	}
	root, kinds, paths := c.gitRoot().Name, effect.Unstaged, c.operands
	if c.operand(0).Text == "HEAD" {
		kinds, paths = effect.Edits, paths[1:]
	}
	if c.has("--cached") {
		kinds = effect.Staged
	}
	if len(paths) == 0 {
		paths = effect.Texts(root)
	}
	for _, word := range paths {
		p := c.Machine().Real(c.Locate(word), false)
		if !c.Machine().Lstat(p).Exists() || !effect.Within(p.Name, root) {
			return nil
		}
		origin = append(origin, effect.Source{Kind: effect.File, Name: p.Name, Versioned: true, Patch: kinds})
	}
	return origin
}
