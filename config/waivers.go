package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"frisk/config/jsondoc"
)

// Waiver lifts findings of one logged decision, in one project.
//
// Each is a file, ID.json. A call spends a once-only waiver by renaming it to
// ID.CALL.spent, which only one of several hooks can do, and which leaves it
// where that call's PermissionRequest will look.
type Waiver struct {
	ID       string    `json:"id"` // of the decision
	Project  string    `json:"project"`
	Findings []Waived  `json:"findings"`
	Once     bool      `json:"once"`
	Expires  time.Time `json:"expires,omitzero"` // zero means never

	path string
}

// Waived is one rule on one target.
type Waived struct {
	Rule   string `json:"rule"`
	Target string `json:"target"`
}

const (
	liveSuffix  = ".json"
	spentSuffix = ".spent"
)

// waiverState is what a Config knows of the call that it is judging.
type waiverState struct {
	call      string
	prompting bool
	loaded    bool
	inForce   []Waiver
	relied    []string // files of the once-only waivers that the verdict rests on
}

// Judging names the call that is about to be judged: the same text for a
// PreToolUse and for the PermissionRequest that follows it, such as session,
// tool and input together. Prompting is true for the latter.
func (c *Config) Judging(call string, prompting bool) {
	c.waivers = waiverState{call: call, prompting: prompting}
}

// Waives reports whether a waiver covers a finding. It spends nothing.
func (c *Config) Waives(rule, target string) bool {
	if rule == CannotJudge {
		return false
	}
	state := &c.waivers
	if !state.loaded {
		state.loaded, state.inForce = true, c.waiversInForce()
	}
	once := ""
	for _, waiver := range state.inForce {
		switch {
		case !slices.Contains(waiver.Findings, Waived{rule, target}):
		case !waiver.Once:
			return true
		case once == "":
			once = waiver.path
		}
	}
	if once != "" && !slices.Contains(state.relied, once) {
		state.relied = append(state.relied, once)
	}
	return once != ""
}

// Spend uses up the once-only waivers that Waives has relied on, all or none.
// Call it unless the verdict is a deny. If it returns false, another call got
// there first: judge again, and Waives will no longer count the one that was lost.
func (c *Config) Spend() bool {
	state := &c.waivers
	relied := state.relied
	state.relied = nil
	slices.Sort(relied) // rivals meet at the same file first, so one of them gets them all
	spent := func(path string) string {
		id, _, _ := strings.Cut(filepath.Base(path), ".")
		if state.prompting {
			id += ".prompted" // no further request will look for it
		}
		return filepath.Join(c.waiverDir(), id+state.suffix())
	}
	for i, path := range relied {
		if os.Rename(path, spent(path)) != nil {
			for _, taken := range relied[:i] {
				_ = os.Rename(spent(taken), taken)
			}
			state.inForce = slices.DeleteFunc(state.inForce, func(w Waiver) bool { return w.path == path })
			return false
		}
		_ = os.Chtimes(spent(path), time.Time{}, time.Now()) // for pruning
	}
	return true
}

func (s *waiverState) suffix() string { return "." + shortName(s.call) + spentSuffix }

func (c *Config) waiverDir() string { return filepath.Join(c.Dirs.Config, "waivers") }

func (c *Config) waiversInForce() []Waiver {
	var waivers []Waiver
	if c.waivers.prompting {
		waivers, _ = c.readWaivers(c.waivers.suffix())
	}
	live, _ := c.Waivers()
	if waivers = append(waivers, live...); len(waivers) == 0 {
		return nil
	}
	project := c.realPath(c.Dirs.Project)
	return slices.DeleteFunc(waivers, func(w Waiver) bool { return w.Project != project })
}

// Waivers lists the waivers of all projects that are neither spent nor expired, and what could not be read.
func (c *Config) Waivers() ([]Waiver, []error) {
	waivers, faults := c.readWaivers(liveSuffix)
	return slices.DeleteFunc(waivers, Waiver.expired), faults
}

func (w Waiver) expired() bool { return !w.Expires.IsZero() && !time.Now().Before(w.Expires) }

// readWaivers reads the files named by an id and the suffix.
func (c *Config) readWaivers(suffix string) (waivers []Waiver, faults []error) {
	if c.Dirs.Config == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(c.waiverDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		faults = append(faults, err)
	}
	for _, entry := range entries {
		id, ok := strings.CutSuffix(entry.Name(), suffix)
		if !ok || !isName(id) {
			continue
		}
		if waiver, err := readWaiver(id, filepath.Join(c.waiverDir(), entry.Name())); err == nil {
			waivers = append(waivers, waiver)
		} else if !errors.Is(err, fs.ErrNotExist) {
			faults = append(faults, err)
		}
	}
	return waivers, faults
}

func readWaiver(id, path string) (Waiver, error) {
	doc, err := readRecord(path)
	if err != nil {
		return Waiver{}, err
	}
	waiver := Waiver{ID: id, Project: doc.Get("project").Text(), path: path}
	for _, finding := range doc.Get("findings").Items {
		rule, target := finding.Get("rule"), finding.Get("target")
		if rule.Kind != jsondoc.String || target.Kind != jsondoc.String {
			return Waiver{}, damaged(path, errors.New("a finding lacks its rule or target"))
		}
		waiver.Findings = append(waiver.Findings, Waived{rule.Text(), target.Text()})
	}
	switch lasts := doc.Get("lasts").Text(); lasts {
	case "once":
		waiver.Once = true
	case "always":
	default:
		if waiver.Expires, err = time.Parse(time.RFC3339, lasts); err != nil || waiver.Expires.IsZero() {
			return Waiver{}, damaged(path, errors.New(`"lasts" is not "once", "always" or a time`))
		}
	}
	return waiver, nil
}

// Grant stores a waiver, in place of an earlier one for the same decision.
func (c *Config) Grant(waiver Waiver) (Waiver, error) {
	path, err := c.waiverPath(waiver.ID)
	if err != nil {
		return waiver, err
	}
	if _, err := readWaiver(waiver.ID, path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return waiver, fmt.Errorf("%w; revoke it first", err)
	}
	c.pruneWaivers()
	waiver.Project = c.realPath(waiver.Project)
	lasts := "always"
	if waiver.Once {
		lasts = "once"
	} else if !waiver.Expires.IsZero() {
		lasts = waiver.Expires.UTC().Format(time.RFC3339Nano)
	}
	findings := jsonArray(waiver.Findings, func(f Waived) string {
		return `{"rule":` + jsondoc.Quote(f.Rule) + `,"target":` + jsondoc.Quote(f.Target) + "}"
	})
	return waiver, writeRecord(path, `"project":`+jsondoc.Quote(waiver.Project)+`,"lasts":"`+lasts+`","findings":`+findings)
}

// Revoke removes the waiver of a decision, damaged or not.
func (c *Config) Revoke(id string) error {
	path, err := c.waiverPath(id)
	if err != nil {
		return err
	}
	if err = os.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no waiver %s", id)
	}
	return err
}

func (c *Config) waiverPath(id string) (string, error) {
	if !isName(id) {
		return "", fmt.Errorf("%q is not a decision id", id)
	}
	return filepath.Join(c.waiverDir(), id+liveSuffix), nil
}

// pruneWaivers clears away what has expired, or was spent more than a day ago.
func (c *Config) pruneWaivers() {
	waivers, _ := c.readWaivers(liveSuffix)
	for _, waiver := range waivers {
		if waiver.expired() {
			_ = os.Remove(waiver.path)
		}
	}
	entries, _ := os.ReadDir(c.waiverDir())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), spentSuffix) && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.Remove(filepath.Join(c.waiverDir(), entry.Name()))
		}
	}
}
