// Package hooks speaks Claude Code's hook protocol: one JSON payload comes in,
// and one JSON object or nothing goes out.
//
// The host runs a call when its hook crashes, hangs or prints something odd, so
// every way of failing here ends in a proper answer. Decode reads the event,
// the policy judges its call, the decision is logged, and an answer in the shape
// that the event wants is printed, all under one deadline.
package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"frisk/config/jsondoc"
	"frisk/policy"
)

// The events that the hook serves.
const (
	PreToolUse           = "PreToolUse"
	PreSkillShellCommand = "PreSkillShellCommand"
	PermissionRequest    = "PermissionRequest"
	SessionStart         = "SessionStart"
	ConfigChange         = "ConfigChange"
)

// Events lists the events for which the hook is registered.
var Events = []string{PreToolUse, PreSkillShellCommand, PermissionRequest, SessionStart, ConfigChange}

// Event is one payload.
type Event struct {
	Name       string
	SessionID  string
	Transcript string
	Dir        string

	// The next fields belong to an event that carries a call.
	ToolUseID string // a PermissionRequest has none
	Input     jsondoc.Value
	Call      policy.Call
	// Flaw says why Call is incomplete, and so cannot be judged.
	Flaw error

	// Source and File say what a ConfigChange is about. They are its Input too, for the log.
	Source, File string
}

// HasCall reports whether the event asks about a tool call.
func (e Event) HasCall() bool {
	return e.Name == PreToolUse || e.Name == PreSkillShellCommand || e.Name == PermissionRequest
}

// Decode reads a payload. An error means that the input is not one.
func Decode(payload []byte) (Event, error) {
	doc, err := jsondoc.Parse(bytes.TrimPrefix(payload, []byte("\uFEFF")))
	if err != nil {
		return Event{}, fmt.Errorf("the input is not a hook payload: %w", err)
	}
	event := Event{
		Name:       doc.Get("hook_event_name").Text(),
		SessionID:  doc.Get("session_id").Text(),
		Transcript: doc.Get("transcript_path").Text(),
		Dir:        doc.Get("cwd").Text(),
		ToolUseID:  doc.Get("tool_use_id").Text(),
		Input:      doc.Get("tool_input"),
		Source:     doc.Get("source").Text(),
		File:       doc.Get("file_path").Text(),
	}
	tool := doc.Get("tool_name").Text()
	switch {
	case event.Name == "":
		return Event{}, errors.New("the input is not a hook payload: it has no hook_event_name")
	case event.HasCall() && tool == "":
		return Event{}, errors.New("the input is not a hook payload: it has no tool_name")
	}
	// The host starts the hook in the call's directory, so that stands in for a missing cwd.
	dir, dirErr := filepath.Abs(event.Dir)
	event.Dir = dir
	if event.Name == ConfigChange {
		event.Input = jsondoc.Value{Kind: jsondoc.Object, Items: []jsondoc.Value{doc.Get("source"), doc.Get("file_path")}}
	}
	if event.HasCall() {
		event.Call, event.Flaw = NewCall(tool, event.Input, event.Dir)
		event.Call.Prompting = event.Name == PermissionRequest
		if dirErr != nil {
			event.Flaw = fmt.Errorf("its working directory is unknown: %w", dirErr)
		}
	}
	return event, nil
}
