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
	origin := c.patchOfEdits()
	if origin != nil {
		c.operands = nil
	}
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
	shown := []string{"rev-list"}
	for _, arg := range c.args {
		if _, err := strconv.Atoi(arg.Text); err == nil && arg.Text[0] == '-' || arg.Text == "--all" {
			shown = append(shown, arg.Text)
		}
	}
	shown = append(shown, either(c.name == "show", "--no-walk", "--do-walk"), "--end-of-options")
	if c.has("-n") {
		shown = slices.Insert(shown, 1, "--max-count="+c.value("-n").Text)
	}
	shown = append(append(shown, strings.Fields(cmp.Or(effect.Line(c.operands), "HEAD"))...), "--")
	for _, file := range m.TrackedSuspects(repo.Root) {
		changing, _ := repo.Git("rev-list", "--all", "--", file)
		if changing == "" {
			continue
		}
		if commits, _ := repo.Git(shown...); slices.ContainsFunc(strings.Fields(changing), func(id string) bool { return strings.Contains(commits, id) }) {
			origin = append(origin, effect.Source{Kind: effect.File, Name: file, Versioned: true})
		}
	}
	return origin
}

// patchOfEdits is the origin of a diff of uncommitted edits, and nil for any other command.
func (c *call) patchOfEdits() (origin effect.Origin) {
	kinds, paths := effect.Unstaged, c.operands
	if c.operand(0).Text == "HEAD" {
		kinds, paths = effect.Edits, paths[1:]
	}
	if c.has("--cached") {
		kinds = effect.Staged
	}
	if len(paths) == 0 {
		paths = effect.Texts(c.gitRoot().Name)
	}
	for _, word := range paths {
		p := c.Machine().Real(c.Locate(word), false)
		if c.name != "diff" || c.has("--no-index") || !c.Machine().Lstat(p).Exists() || !effect.Within(p.Name, c.gitRoot().Name) {
			return nil
		}
		origin = append(origin, effect.Source{Kind: effect.File, Name: p.Name, Versioned: true, Patch: kinds})
	}
	return origin
}
