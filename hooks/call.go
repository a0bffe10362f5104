package hooks

import (
	"fmt"
	"strconv"

	"frisk/config/jsondoc"
	"frisk/policy"
)

// NewCall makes a call from the host's name for a tool, its input and where it starts.
// An error says that a tool which frisk knows has input that it does not: the call cannot be judged.
func NewCall(tool string, input jsondoc.Value, dir string) (policy.Call, error) {
	call := policy.Call{Name: tool, Dir: dir}
	var in inputReader
	switch tool {
	case "Monitor":
		if socket := input.Get("ws"); isGiven(socket) && in.optional(input, "command") == "" {
			call.Tool, call.URL = policy.Fetch, in.required(socket, "url")
			break
		}
		fallthrough
	case "Bash":
		call.Tool, call.Command = policy.Shell, in.required(input, "command")
		call.Unsandboxed = isTrue(input.Get("dangerouslyDisableSandbox"))
	case "PowerShell":
		call.Tool, call.Command = policy.PowerShell, in.required(input, "command")
	case "Read":
		call.Tool, call.Path = policy.Read, in.required(input, "file_path")
	case "Write":
		call.Tool, call.Path, call.Content = policy.Write, in.required(input, "file_path"), in.member(input, "content", jsondoc.String).Text
	case "Edit":
		call.Tool, call.Path = policy.Edit, in.required(input, "file_path")
		call.Edits = []policy.Replacement{in.replacement(input)}
	case "MultiEdit":
		call.Tool, call.Path = policy.Edit, in.required(input, "file_path")
		for _, edit := range in.member(input, "edits", jsondoc.Array).Items {
			call.Edits = append(call.Edits, in.replacement(edit))
		}
	case "NotebookEdit":
		call.Tool, call.Path = policy.Edit, in.required(input, "notebook_path")
	case "Grep":
		call.Tool, call.Pattern, call.Path = policy.Grep, in.required(input, "pattern"), in.optional(input, "path")
		call.Glob, call.ShowsLines = in.optional(input, "glob"), in.optional(input, "output_mode") == "content"
		call.IgnoreCase = isTrue(input.Get("-i"))
		for _, name := range []string{"-A", "-B", "-C", "context"} {
			call.Context = max(call.Context, count(input.Get(name)))
		}
	case "Glob":
		call.Tool, call.Pattern, call.Path = policy.Glob, in.required(input, "pattern"), in.optional(input, "path")
	case "WebFetch":
		call.Tool, call.URL = policy.Fetch, in.required(input, "url")
	}
	return call, in.err
}

// inputReader reads the members of a tool's input, and keeps the first fault.
type inputReader struct{ err error }

func (r *inputReader) member(object jsondoc.Value, name string, kind jsondoc.Kind) jsondoc.Value {
	value := object.Get(name)
	if value.Kind != kind && r.err == nil {
		r.err = fmt.Errorf("its %q is missing or of the wrong type", name)
	}
	return value
}

func (r *inputReader) required(object jsondoc.Value, name string) string {
	return r.member(object, name, jsondoc.String).Text()
}

func (r *inputReader) optional(object jsondoc.Value, name string) string {
	if !isGiven(object.Get(name)) {
		return ""
	}
	return r.required(object, name)
}

func (r *inputReader) replacement(edit jsondoc.Value) policy.Replacement {
	return policy.Replacement{Old: r.required(edit, "old_string"), New: r.required(edit, "new_string"), All: isTrue(edit.Get("replace_all"))}
}

func isGiven(v jsondoc.Value) bool { return v.Kind != jsondoc.Missing && v.Kind != jsondoc.Null }

// isTrue and count also take a switch or a number that the model has put in quotes.
func isTrue(v jsondoc.Value) bool { return v.Kind == jsondoc.True || v.Text() == "true" }

func count(v jsondoc.Value) int {
	digits := v.Text()
	if v.Kind == jsondoc.Number {
		digits = string(v.Raw)
	}
	n, _ := strconv.ParseFloat(digits, 64)
	return int(min(n, 1<<30))
}
