package machine

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"frisk/policy/effect"
	"frisk/policy/wildcard"
)

// StashEntry is one entry of the stash.
type StashEntry struct {
	Old     bool     // it was there before the call, so Work is not known
	Work    []Change // what the call put into it
	Applied bool
}

// worktree is the uncommitted work of a repository while the call's git commands are replayed on it.
type worktree struct {
	m       Machine
	work    []Change
	stashes []StashEntry // newest first
}

// Uncommitted lists the work that a pathspec chooses, as the call's earlier commands have left it.
func (m Machine) Uncommitted(repo *Repo, spec effect.Pathspec) ([]Change, error) {
	at := repo.Root
	if len(spec.Paths) == 1 && effect.Known(spec.Paths[0]) && !wildcard.Has(spec.Paths[0]) && effect.Within(spec.Paths[0], at) && !m.stashed() {
		at = spec.Paths[0]
	}
	tree, err := m.replay(repo, at, nil)
	chosen, _ := tree.split(spec)
	return chosen, err
}

// Stashes lists the stash as the call's earlier commands have left it, newest first.
func (m Machine) Stashes(repo *Repo) ([]StashEntry, error) {
	out, err := repo.Git("rev-list", "--walk-reflogs", "--count", "--ignore-missing", "refs/stash", "--")
	count, _ := strconv.Atoi(out)
	stashes := slices.Repeat([]StashEntry{{Old: true}}, count)
	if _, refused := errors.AsType[RefusedError](err); err != nil && !refused {
		return nil, err
	}
	if !m.stashed() {
		return stashes, nil
	}
	tree, err := m.replay(repo, repo.Root, stashes)
	return tree.stashes, err
}

func (m Machine) stashed() bool {
	return slices.ContainsFunc(m.history(), func(c *change) bool {
		_, stashes := c.effect.(effect.Stash)
		_, unstashes := c.effect.(effect.Unstash)
		return stashes || unstashes
	})
}

func (m Machine) replay(repo *Repo, at string, stashes []StashEntry) (worktree, error) {
	status, err := repo.status(at)
	tree := worktree{m, slices.Clone(status), stashes}
	for _, c := range m.history() {
		// What may not have happened saves nothing.
		if c.path == "" && !c.maybe {
			tree.apply(repo, c.effect)
		} else if path.Base(c.path) == ignoreFile {
			tree.reclassify(c)
		}
	}
	return tree, err
}

func (t *worktree) apply(repo *Repo, e effect.Effect) {
	take := func(spec effect.Pathspec) (taken []Change) {
		if t.m.Repo(spec.Dir) == repo && !spec.Vague() {
			taken, t.work = t.split(spec)
		}
		return taken
	}
	relabel := func(taken []Change, kind effect.Work) {
		for _, c := range taken {
			t.work = append(t.work, Change{c.Path, kind})
		}
	}
	switch e := e.(type) {
	case effect.Discard:
		take(e.Pathspec)
	case effect.Commit:
		take(e.Pathspec)
	case effect.Stage:
		relabel(take(e.Pathspec), effect.Staged)
	case effect.Unstage:
		relabel(take(e.Pathspec), effect.Unstaged)
	case effect.Stash:
		if taken := take(e.Pathspec); len(taken) > 0 {
			t.stashes = slices.Insert(t.stashes, 0, StashEntry{Work: taken})
		}
	case effect.Unstash:
		if t.m.Repo(e.Dir) != repo || e.Index >= len(t.stashes) {
			return
		} else if e.Index == effect.AllStashes {
			t.stashes = nil
			return
		}
		if entry := &t.stashes[e.Index]; e.Apply {
			entry.Applied, t.work = true, append(t.work, entry.Work...)
			if entry.Old {
				t.work = append(t.work, Change{repo.Root, effect.Unstaged})
			}
		}
		if e.Drop {
			t.stashes = slices.Delete(t.stashes, e.Index, e.Index+1)
		}
	}
}

// split parts the work into what a pathspec chooses and the rest.
func (t *worktree) split(spec effect.Pathspec) (chosen, rest []Change) {
	for _, c := range t.work {
		kind := c.Kind & spec.Kinds
		if kind != 0 && spec.Covers(c.Path) {
			chosen = append(chosen, Change{c.Path, kind})
			c.Kind &^= kind
		} else if c.Kind&effect.UntrackedFolder != 0 && spec.Kinds&effect.NewFiles != 0 || kind != 0 {
			chosen = append(chosen, t.inside(c, spec.Paths)...)
		}
		if c.Kind != 0 {
			rest = append(rest, c)
		}
	}
	return chosen, rest
}

// inside lists the paths that lie below a folder which git reports as a whole.
func (t *worktree) inside(folder Change, paths []string) (found []Change) {
	for _, p := range paths {
		if p != folder.Path && effect.Within(p, folder.Path) && t.m.lstat(p).Exists() {
			found = append(found, Change{p, folder.Kind})
		}
	}
	return found
}

// Noted returns the value that the call has given to a git setting.
func (m Machine) Noted(key string) (value string, set bool) {
	for c := m.last; c != nil; c = c.previous {
		if note, is := c.effect.(effect.Note); is && note.Key == key {
			return note.Value, true
		}
	}
	return "", false
}

// Branch is the current branch, as the call's earlier commands have left it; empty when HEAD is detached.
func (m Machine) Branch(repo *Repo) string {
	for c := m.last; c != nil; c = c.previous {
		if e, switches := c.effect.(effect.Switch); switches && m.Repo(e.Dir) == repo {
			if e.Branch == "-" {
				return effect.Gap
			}
			return e.Branch
		}
	}
	branch, _ := repo.Git("symbolic-ref", "--quiet", "--short", "HEAD")
	return branch
}

// Orphans counts the commits that no ref would reach any more after a move.
func (m Machine) Orphans(repo *Repo, move effect.MoveRef) (int, error) {
	var held, gone []string
	starts, fresh := map[string]string{}, map[string]int{} // of the branches that the call made, and committed to
	// onDisk respells a revision so that it means, before the call, what it means at that point of the call.
	onDisk := func(at Machine, revision string) string {
		if rest, relative := strings.CutPrefix(revision, "HEAD"); relative && at.Branch(repo) != "" {
			revision = at.Branch(repo) + rest
		}
		revision = strings.TrimPrefix(revision, "refs/heads/")
		name := revision[:strings.IndexAny(revision+"~", "~^@")]
		if start, made := starts[name]; made {
			return start + revision[len(name):]
		}
		return revision
	}
	for _, c := range m.history() {
		at := m
		at.last = c.previous
		switch e := c.effect.(type) {
		case effect.Switch:
			if e.From != "" {
				starts[e.Branch] = onDisk(at, e.From)
			}
		case effect.Commit:
			if m.Repo(e.Dir) == repo {
				fresh[at.Branch(repo)]++
			}
		case effect.Hold:
			if !c.maybe && m.Repo(e.Dir) == repo {
				held = append(held, onDisk(at, e.Revision))
				delete(fresh, strings.Replace(e.Revision, "HEAD", at.Branch(repo), 1))
			}
		case effect.MoveRef:
			gone = append(gone, "--exclude="+e.Ref)
		}
	}
	if move.Ref == "HEAD" && m.Branch(repo) != "" {
		move.Ref = "refs/heads/" + m.Branch(repo)
	}
	branch := strings.TrimPrefix(move.Ref, "refs/heads/")
	if fresh[branch] > 0 {
		return fresh[branch], nil
	}
	if _, made := starts[branch]; made || !effect.Known(branch) {
		return 0, nil
	}
	args := append([]string{"rev-list", "--count", "--ignore-missing", move.Ref, "--not", "--exclude=refs/stash", "--exclude=" + move.Ref}, gone...)
	args = append(args, "--glob=refs/*", "--end-of-options")
	if move.To != "" {
		to := onDisk(m, move.To)
		if _, err := repo.Git("rev-parse", "--verify", "--quiet", "--end-of-options", to); err != nil && effect.Known(to) && !m.stale {
			return 0, nil // git will refuse the move
		}
		held = append(held, to)
	}
	out, err := repo.Git(append(append(args, held...), "--")...)
	count, _ := strconv.Atoi(out)
	return count, err
}
