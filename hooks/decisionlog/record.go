// Package decisionlog writes, redacts and reads the log of decisions: a folder
// with one JSON Lines file for each UTC day.
//
// A line is appended with a single write, so concurrent hooks need no lock.
// Write is the only way in, and it takes secrets and the contents of file
// writes out of whatever it is given.
package decisionlog

import (
	"math/rand/v2"
	"time"

	"frisk/config/jsondoc"
)

// FormatVersion is the "v" of each line. It changes when a field changes its meaning, not when one is added.
const FormatVersion = 1

// Record is one decision.
type Record struct {
	Time      time.Time
	ID        string
	SessionID string
	ToolUseID string
	Event     string
	Tool      string
	Dir       string // "cwd"
	Project   string
	Input     jsondoc.Value // an object with the tool's own keys
	Verdict   string        // quiet, allow, ask or deny
	Rule      string
	Reason    string
	Findings  []Finding
	Waived    []Finding
	Took      time.Duration

	// The reader sets these: the line as it is stored, and its place.
	Raw  []byte
	File string
	Line int
}

// Finding is what a waiver needs to know of a rule that fired.
type Finding struct{ Rule, Target string }

// Stopped reports whether the decision interrupted the call.
func (r Record) Stopped() bool { return r.Verdict == "ask" || r.Verdict == "deny" }

// Subject is the part of the input that says most about the call.
func (r Record) Subject() string {
	for _, name := range []string{"command", "file_path", "notebook_path", "url", "pattern", "skill", "subagent_type"} {
		if text := r.Input.Get(name).Text(); text != "" && text != Omitted {
			return text
		}
	}
	return r.Input.Get("ws", "url").Text()
}

// NewID returns a random id that is short enough to type.
func NewID() string {
	const alphabet = "0123456789abcdefghjkmnpqrstvwxyz" // without look-alikes
	var id [8]byte
	for i := range id {
		id[i] = alphabet[rand.N(len(alphabet))]
	}
	return string(id[:])
}
