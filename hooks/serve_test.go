package hooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"frisk/config"
	"frisk/hooks/decisionlog"
	"frisk/policy"
	"frisk/policy/machine"
)

type judge = func(policy.Call, machine.Machine, *config.Config) policy.Decision

// freshHome gives a test its own home, which is also the project, and none of the caller's variables for frisk.
func freshHome(t *testing.T) string {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "FR_") || strings.HasPrefix(name, "XDG_") || strings.HasPrefix(name, "CLAUDE_") {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("CLAUDE_PROJECT_DIR", filepath.Join(home, "project"))
	return home
}

func logOf(t *testing.T) []decisionlog.Record {
	records, err := decisionlog.Filter{}.Select(filepath.Join(os.Getenv("HOME"), ".local/state/frisk"), func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(records)
}

func newHook(decide judge, unattended bool) *hook {
	return &hook{options: config.Options{Catalog: policy.Catalog(), Unattended: unattended}, judge: decide, deadline: time.Minute}
}

func payloadOf(event string) io.Reader {
	return strings.NewReader(`{"hook_event_name":"` + event + `","session_id":"s","cwd":"/","tool_name":"Bash","tool_input":{"command":"mytool"},"new":1}`)
}

func saying(verdict policy.Verdict) judge {
	return func(policy.Call, machine.Machine, *config.Config) policy.Decision {
		if verdict < policy.Ask {
			return policy.Decision{Verdict: verdict}
		}
		return policy.Decision{Verdict: verdict, Findings: []policy.Finding{{Rule: "a.b", Verdict: verdict, Stake: "sends \x1b[2J\xff to x://me:hunter2@host"}}}
	}
}

// shape reads an answer as the host does, and spells out all that the host would act on.
func shape(t *testing.T, reply answer) string {
	var doc struct {
		SystemMessage      string
		HookSpecificOutput struct {
			HookEventName, PermissionDecision string
			Decision                          struct{ Behavior string }
		}
	}
	if err := json.Unmarshal([]byte(reply.stdout), &doc); err != nil && reply.stdout != "" {
		t.Errorf("%v in %q", err, reply.stdout)
	}
	if all := reply.stdout + reply.stderr; strings.Contains(all, "hunter2") || strings.Contains(all, "\x1b") || strings.Contains(all, `\u001b`) {
		t.Errorf("a secret or a control character in %q", all)
	}
	out := doc.HookSpecificOutput
	parts := strings.Fields(fmt.Sprint(reply.status, " ", out.HookEventName, " ", out.PermissionDecision, out.Decision.Behavior))
	if reply.stderr != "" {
		parts = append(parts, "stderr")
	}
	if doc.SystemMessage != "" {
		parts = append(parts, "notice")
	}
	return strings.Join(parts, " ")
}

func TestAnswers(t *testing.T) {
	const denied, refused = "2 PreToolUse deny stderr", "0 PermissionRequest deny"
	for _, c := range []struct {
		event        string
		verdict      policy.Verdict
		unattended   bool
		want, logged string
	}{
		{PreToolUse, policy.Quiet, false, "0", "quiet"},
		{PreToolUse, policy.Allow, false, "0", "quiet"},
		{PreToolUse, policy.Ask, false, "0 PreToolUse ask", "ask"},
		{PreToolUse, policy.Deny, false, denied, "deny"},
		{PreToolUse, policy.Quiet, true, "0", "quiet"},
		{PreToolUse, policy.Ask, true, denied, "deny"},
		{PreSkillShellCommand, policy.Quiet, false, "0", "quiet"},
		{PreSkillShellCommand, policy.Ask, false, "2 stderr", "deny"},
		{PermissionRequest, policy.Quiet, false, "0", "quiet"},
		{PermissionRequest, policy.Allow, false, "0 PermissionRequest allow", "allow"},
		{PermissionRequest, policy.Ask, false, "0", "ask"},
		{PermissionRequest, policy.Deny, false, refused, "deny"},
		{PermissionRequest, policy.Quiet, true, refused, "deny"},
		{PermissionRequest, policy.Allow, true, refused, "deny"},
		{SessionStart, policy.Deny, true, "0 notice", ""},
		{"PostToolUse", policy.Deny, true, "0", ""},
	} {
		freshHome(t)
		reply := newHook(saying(c.verdict), c.unattended).serve(payloadOf(c.event))
		logged := ""
		for _, record := range logOf(t) {
			logged += record.Verdict
			if record.Verdict == "deny" && !strings.Contains(reply.stdout+reply.stderr, record.ID) {
				t.Errorf("%+v: no id in %+v", c, reply)
			}
		}
		if got := shape(t, reply); got != c.want || logged != c.logged {
			t.Errorf("%+v: answered %q and logged %q", c, got, logged)
		}
	}
}

func TestUnwritableLog(t *testing.T) {
	for _, c := range []struct {
		verdict    policy.Verdict
		unattended bool
		want       string
	}{
		{policy.Quiet, false, "0 notice"},
		{policy.Ask, false, "0 PreToolUse ask notice"},
		{policy.Deny, false, "2 PreToolUse deny stderr notice"},
		{policy.Quiet, true, "2 PreToolUse deny stderr notice"},
	} {
		freshHome(t)
		t.Setenv("FR_LOG_DIR", "/dev/null/log")
		if got := shape(t, newHook(saying(c.verdict), c.unattended).serve(payloadOf(PreToolUse))); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestFailuresAreNeverQuiet(t *testing.T) {
	neverCloses, writer := io.Pipe()
	defer writer.Close()
	quiet := saying(policy.Quiet)
	call := func(tool, input string) io.Reader {
		return strings.NewReader(`{"hook_event_name":"PreToolUse","tool_name":"` + tool + `","tool_input":` + input + `}`)
	}
	const asked, blocked = "0 PreToolUse ask", "2 stderr"
	for name, c := range map[string]struct {
		stdin  io.Reader
		decide judge
		want   string
	}{
		"panic":         {payloadOf(PreToolUse), func(policy.Call, machine.Machine, *config.Config) policy.Decision { panic("boom") }, asked},
		"endless judge": {payloadOf(PreToolUse), func(policy.Call, machine.Machine, *config.Config) policy.Decision { select {} }, asked},
		"endless stdin": {neverCloses, quiet, blocked},
		"too large":     {io.MultiReader(payloadOf(PreToolUse), spaces{}), quiet, blocked},
		"empty":         {strings.NewReader(""), quiet, blocked},
		"null":          {strings.NewReader("null"), quiet, blocked},
		"no event":      {strings.NewReader("{}"), quiet, blocked},
		"no tool":       {call("", "{}"), quiet, blocked},
		"two payloads":  {io.MultiReader(payloadOf(PreToolUse), payloadOf(PreToolUse)), quiet, blocked},
		"wrong case":    {call("Bash", `{"Command":"mytool"}`), quiet, asked},
		"wrong type":    {call("Read", `{"file_path":["a"]}`), quiet, asked},
		"no input":      {call("WebFetch", `null`), quiet, asked},
		"bad edit":      {call("MultiEdit", `{"file_path":"a","edits":[1]}`), quiet, asked},
	} {
		freshHome(t)
		h := newHook(c.decide, false)
		if strings.HasPrefix(name, "endless") {
			h.deadline = time.Second
		}
		if got, log := shape(t, h.serve(c.stdin)), logOf(t); got != c.want || len(log) != 1 || log[0].Rule != config.CannotJudge {
			t.Errorf("%s: answered %q and logged %d lines", name, got, len(log))
		}
	}
}

func TestOnceOnlyWaiver(t *testing.T) {
	freshHome(t)
	cfg := config.Load(config.Options{})
	if _, err := cfg.Grant(config.Waiver{ID: "abc", Project: cfg.Dirs.Project, Once: true, Findings: []config.Waived{{Rule: "a.b", Target: "x"}}}); err != nil {
		t.Fatal(err)
	}
	unlessWaived := func(then policy.Verdict) judge {
		return func(call policy.Call, m machine.Machine, cfg *config.Config) policy.Decision {
			if cfg.Waives("a.b", "x") {
				return saying(then)(call, m, cfg)
			}
			return saying(policy.Deny)(call, m, cfg)
		}
	}
	for i, step := range []struct {
		event string
		rest  policy.Verdict
		want  string
	}{
		{PreToolUse, policy.Deny, "2 PreToolUse deny stderr"}, // refused anyway, so not spent
		{PreToolUse, policy.Quiet, "0"},
		{PermissionRequest, policy.Quiet, "0"},
		{PreToolUse, policy.Quiet, "2 PreToolUse deny stderr"},
	} {
		if got := shape(t, newHook(unlessWaived(step.rest), false).serve(payloadOf(step.event))); got != step.want {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}

func TestDecode(t *testing.T) {
	for input, want := range map[string]policy.Call{
		`"Bash","tool_input":{"command":"a","command":"b\ud800"}`: {Tool: policy.Shell, Command: "b\uFFFD"},
		`"Monitor","tool_input":{"command":"a"}`:                  {Tool: policy.Shell, Command: "a"},
		`"Monitor","tool_input":{"ws":{"url":"wss://a"}}`:         {Tool: policy.Fetch, URL: "wss://a"},
		`"Write","tool_input":{"file_path":"a","content":"b\n"}`:  {Tool: policy.Write, Path: "a"},
		`"NotebookEdit","tool_input":{"notebook_path":"a"}`:       {Tool: policy.Edit, Path: "a"},
		`"mcp__a__b","tool_input":{"command":"a"}`:                {},
		`"MultiEdit","tool_input":{"file_path":"a","edits":[{"old_string":"b","new_string":"c","replace_all":true}]}`: {
			Tool: policy.Edit, Path: "a", Edits: []policy.Replacement{{Old: "b", New: "c", All: true}},
		},
		`"Grep","tool_input":{"pattern":"a","path":null,"glob":"*","output_mode":"content","-i":true,"-A":2,"-C":"3"}`: {
			Tool: policy.Grep, Pattern: "a", Glob: "*", ShowsLines: true, IgnoreCase: true, Context: 3,
		},
	} {
		event, err := Decode([]byte(`{"hook_event_name":"PermissionRequest","cwd":"/p","tool_name":` + input + `}`))
		want.Name, want.Dir, want.Prompting = strings.Split(input, `"`)[1], "/p", true
		if want.Tool == policy.Write && event.Call.Content() == "b\n" {
			event.Call.Content = nil // functions cannot be compared
		}
		if err != nil || event.Flaw != nil || !reflect.DeepEqual(event.Call, want) {
			t.Errorf("%s: got %+v, %v, %v", input, event.Call, event.Flaw, err)
		}
	}
}

func TestBegan(t *testing.T) {
	path := filepath.Join(t.TempDir(), "transcript.jsonl")
	if !Began(path)().IsZero() {
		t.Error("a missing transcript has a beginning")
	}
	lines := `{"text":"\"timestamp\":\"2001-01-01T00:00:00Z\""}` + "\n" + `{"timestamp": "2027-01-02T16:45:16.000Z"}` + "\n"
	if err := os.WriteFile(path, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := Began(path)(); !got.Equal(time.Date(2027, 1, 2, 16, 45, 16, 0, time.UTC)) {
		t.Errorf("got %v", got)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"mytool"}}`))
	f.Add([]byte(`{"hook_event_name":"PreToolUse","tool_name":"Grep","tool_input":{"pattern":"a","-C":1e99}}`))
	f.Fuzz(func(t *testing.T, payload []byte) {
		event, err := Decode(payload)
		if err != nil {
			shape(t, answerTo(PreToolUse, policy.Deny, err.Error(), ""))
		} else if !json.Valid(bytes.TrimPrefix(payload, []byte("\uFEFF"))) || event.Name == "" {
			t.Errorf("took %q for a payload", payload)
		}
	})
}
