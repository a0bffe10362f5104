package decisionlog

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/rs/zerolog"

	"frisk/config/jsondoc"
	"frisk/config/plainfile"
)

// Limits on what one line holds. Longer text ends in Cut.
const (
	maxCommand  = 32 << 10
	maxExamined = 2 << 20 // of a longer command nothing is kept: its end may send its start to a file
	maxText     = 4 << 10
	maxName     = 256
	maxMembers  = 32
	maxFindings = 64
)

// What stands in a line for text that was left out.
const (
	Omitted  = "[omitted]"  // the contents of a file write, or a value whose meaning frisk does not know
	Redacted = "[redacted]" // a secret
	Cut      = "[cut]"      // the rest of a long text
)

// Write appends a record to the file of its day in dir.
func Write(dir string, record Record) error {
	path := filepath.Join(dir, record.Time.UTC().Format(time.DateOnly)+".jsonl")
	if err := appendLine(path, encode(record)); err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: err}
	}
	return nil
}

func encode(r Record) []byte {
	var line bytes.Buffer
	logger := zerolog.New(&line)
	event := logger.Log().
		Int("v", FormatVersion).
		Str("time", r.Time.UTC().Format("2006-01-02T15:04:05.000Z")).
		Str("id", r.ID).
		Str("session_id", shorten(r.SessionID, maxName)).
		Str("tool_use_id", shorten(r.ToolUseID, maxName)).
		Str("event", shorten(r.Event, maxName)).
		Str("tool", shorten(r.Tool, maxName)).
		Str("cwd", shorten(r.Dir, maxText)).
		Str("project", shorten(r.Project, maxText))
	event.Dict("input", encodeInput(event.CreateDict(), r.Tool, r.Input)).
		Str("verdict", r.Verdict).
		Str("rule", r.Rule).
		Str("reason", Clean(r.Reason))
	encodeFindings(event, "findings", r.Findings)
	encodeFindings(event, "waived", r.Waived)
	event.Int64("took_us", r.Took.Microseconds()).Send()
	return line.Bytes()
}

func encodeFindings(event *zerolog.Event, name string, findings []Finding) {
	if len(findings) == 0 {
		return
	}
	list := event.CreateArray()
	for _, finding := range findings[:min(len(findings), maxFindings)] {
		list.Dict(event.CreateDict().Str("rule", finding.Rule).Str("target", Clean(finding.Target)))
	}
	event.Array(name, list)
}

// encodeInput keeps the input's keys, so that the call can be replayed, and only those values that are known to be fit for a log.
func encodeInput(dict *zerolog.Event, tool string, input jsondoc.Value) *zerolog.Event {
	if input.Kind != jsondoc.Object {
		return dict
	}
	for _, member := range input.Items[max(0, len(input.Items)-maxMembers):] {
		name := Redact(shorten(member.Name, maxName))
		switch {
		case member.Kind == jsondoc.Missing, input.Get(member.Name).Offset != member.Offset: // replaced by a later member
		case !isKnown(tool):
			dict.Str(name, Omitted)
		case name == "command" && member.Kind == jsondoc.String:
			dict.Str(name, CleanCommand(member.Text()))
		case isDescriptive(name) && member.Kind == jsondoc.String:
			dict.Str(name, Redact(shorten(member.Text(), maxText)))
		case name == "ws" && tool == "Monitor":
			dict.Dict(name, encodeInput(dict.CreateDict(), "WebFetch", member))
		case member.Kind == jsondoc.Array:
			dict.RawJSON(name, []byte("[]"))
		case member.Kind == jsondoc.String || member.Kind == jsondoc.Object || len(member.Raw) > maxName:
			dict.Str(name, Omitted)
		default:
			dict.RawJSON(name, member.Raw)
		}
	}
	return dict
}

func isKnown(tool string) bool {
	switch tool {
	case "Bash", "Monitor", "PowerShell", "Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "Grep", "Glob", "WebFetch", "Agent", "Task", "Skill", "":
		return true
	}
	return false
}

// isDescriptive reports whether a key of a known tool says what a call works on, and holds no content.
func isDescriptive(key string) bool {
	switch key {
	case "file_path", "notebook_path", "path", "pattern", "glob", "type", "output_mode", "url", "cell_id", "edit_mode", "subagent_type", "skill", "source":
		return true
	}
	return false
}

// Clean gives a reason or a finding's target as the log holds it. Either may quote a command.
func Clean(text string) string { return Redact(shorten(text, maxText)) }

// CleanCommand gives a command as the log holds it: without its secrets, and without the text that it writes to files.
func CleanCommand(command string) string {
	if len(command) > maxExamined {
		return Cut
	}
	return Redact(shorten(omitWritten(command), maxCommand))
}

// shorten ends long text between two words, since half a secret would not be recognised.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:strings.LastIndexAny(text[:limit], " \t\n")+1] + Cut
}

// appendLine goes straight to the system calls, for the reason that package plainfile gives.
func appendLine(path string, line []byte) error {
	const flags = syscall.O_RDWR | syscall.O_APPEND | syscall.O_CREAT | syscall.O_NOFOLLOW | syscall.O_NONBLOCK | syscall.O_NOCTTY | syscall.O_CLOEXEC
	fd, err := syscall.Open(path, flags, 0o600)
	if errors.Is(err, syscall.ENOENT) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		fd, err = syscall.Open(path, flags, 0o600)
	}
	if err != nil {
		return err
	}
	return errors.Join(appendTo(fd, line), syscall.Close(fd))
}

func appendTo(fd int, line []byte) error {
	var info syscall.Stat_t
	if err := syscall.Fstat(fd, &info); err != nil {
		return err
	}
	if info.Mode&syscall.S_IFMT != syscall.S_IFREG {
		return plainfile.ErrNotRegular
	}
	if info.Mode&0o077 != 0 {
		_ = syscall.Fchmod(fd, 0o600) // some file systems have no modes
	}
	if isCutOff(fd, info.Size) {
		line = append([]byte{'\n'}, line...)
	}
	n, err := syscall.Write(fd, line)
	if err == nil && n < len(line) {
		return io.ErrShortWrite
	}
	return err
}

// isCutOff reports whether a file ends in the part of a line that a full disk left.
func isCutOff(fd int, size int64) bool {
	var last [2]byte
	if n, _ := syscall.Pread(fd, last[:1], size-1); n < 1 || last[0] == '\n' {
		return false
	}
	// Another hook may be in the middle of its write. Changing the mode takes the lock that it holds, and so waits for it.
	_ = syscall.Fchmod(fd, 0o600)
	n, _ := syscall.Pread(fd, last[:], size-1)
	return n == 1
}
