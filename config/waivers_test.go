package config

import (
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func (w *world) grant(waiver Waiver, target string) {
	waiver.Project, waiver.Findings = w.project, []Waived{{"secrets.shown", target}}
	_, err := w.load().Grant(waiver)
	must(w, err)
}

// passes judges a call as the hook does.
func (w *world) passes(call string, prompting bool, targets ...string) bool {
	cfg := w.load()
	cfg.Judging(call, prompting)
	for {
		for _, target := range targets {
			if !cfg.Waives("secrets.shown", target) {
				return false
			}
		}
		if cfg.Spend() {
			return true
		}
	}
}

func TestWaiverIsNarrow(t *testing.T) {
	w := newWorld(t)
	w.grant(Waiver{ID: "a"}, "always")
	w.grant(Waiver{ID: "b", Expires: time.Now().Add(time.Hour)}, "hour")
	w.grant(Waiver{ID: "c", Expires: time.Now().Add(-time.Second)}, "past")
	for range 2 {
		equal(t, "lasting", w.passes("call", false, "always", "hour"), true)
	}
	equal(t, "expired", w.passes("call", false, "past"), false)
	equal(t, "another rule", w.load().Waives("secrets.sent", "always"), false)
	equal(t, "another project", Load(Options{Project: w.home}).Waives("secrets.shown", "always"), false)
	must(t, w.load().Revoke("a"))
	equal(t, "revoked", w.passes("call", false, "always"), false)
	equal(t, "a path as id is refused", w.load().Revoke("../waivers/b") != nil, true)
}

func TestOnceCoversACallAndItsPrompt(t *testing.T) {
	w := newWorld(t)
	w.grant(Waiver{ID: "a", Once: true}, "x")
	equal(t, "a call that is refused anyway", w.passes("call", false, "x", "y"), false)
	equal(t, "the call", w.passes("call", false, "x"), true)
	equal(t, "the same text again", w.passes("call", false, "x"), false)
	equal(t, "another call's prompt", w.passes("other", true, "x"), false)
	equal(t, "its prompt", w.passes("call", true, "x"), true)
	equal(t, "a second prompt", w.passes("call", true, "x"), false)
}

func TestOnceHasOneWinner(t *testing.T) {
	w := newWorld(t)
	for range 10 {
		w.grant(Waiver{ID: "a", Once: true}, "x")
		w.grant(Waiver{ID: "b", Once: true}, "y")
		var winners atomic.Int32
		var hooks sync.WaitGroup
		for i := range 32 {
			hooks.Go(func() {
				if targets := []string{"x", "y", "x"}; w.passes("call", false, targets[i%2:i%2+2]...) {
					winners.Add(1)
				}
			})
		}
		hooks.Wait()
		equal(t, "winners", winners.Load(), 1)
	}
}

func TestWaiverRecords(t *testing.T) {
	w := newWorld(t)
	path := w.path("~/.config/frisk/waivers/a.json")
	w.grant(Waiver{ID: "a"}, "x")
	info, err := os.Stat(path)
	must(t, err)
	equal(t, "mode", info.Mode().Perm(), 0o600)

	stored := strings.ReplaceAll(fixture(t, "v1/waiver.json"), "/home/me/app", w.project)
	w.write(path, stored)
	equal(t, "a version 1 record", w.passes("call", false, w.path(".env")), true)

	for _, text := range []string{"", strings.Replace(stored, `"v": 1`, `"v": 2`, 1), strings.Replace(stored, "lasts", "last", 1)} {
		w.write(path, text)
		_, faults := w.load().Waivers()
		if _, err := w.load().Grant(Waiver{ID: "a"}); err == nil || len(faults) != 1 || w.passes("call", false, w.path(".env")) {
			t.Errorf("the record %q waived, passed unnoticed or was overwritten", text)
		}
	}
}
