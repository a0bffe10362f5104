package decisionlog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"frisk/config/jsondoc"
)

// maxLine is well above the longest line that Write makes.
const maxLine = 4 << 20

// ErrNotFound is the cause when no decision fits.
var ErrNotFound = errors.New("no such decision")

// LineError is a line that is not a record, such as one that a full disk cut off. Reading goes on after it.
type LineError struct {
	File  string
	Line  int
	Cause error
}

func (e *LineError) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Cause) }

// Files lists the log's files, oldest first. A missing folder holds none.
func Files(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".jsonl") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files, nil
}

// EndsBefore reports whether a file is named for a day that was over at t.
func EndsBefore(file string, t time.Time) bool {
	day, err := time.Parse(time.DateOnly, strings.TrimSuffix(filepath.Base(file), ".jsonl"))
	return err == nil && !day.AddDate(0, 0, 1).After(t)
}

// Read streams the records in dir from since on, oldest first. It goes on after an error.
func Read(dir string, since time.Time) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		files, err := Files(dir)
		if err != nil {
			yield(Record{}, err)
		}
		for _, file := range files {
			if EndsBefore(file, since) {
				continue
			}
			for record, err := range ReadFile(file) {
				if (err != nil || !record.Time.Before(since)) && !yield(record, err) {
					return
				}
			}
		}
	}
}

// ReadFile streams the records of one regular file.
func ReadFile(path string) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			yield(Record{}, fmt.Errorf("%s: not a regular file", path))
			return
		}
		file, err := os.Open(path)
		if err != nil {
			yield(Record{}, err)
			return
		}
		defer file.Close()
		scan(bufio.NewReaderSize(file, maxLine), path, yield)
	}
}

func scan(lines *bufio.Reader, path string, yield func(Record, error) bool) {
	for number := 1; ; number++ {
		line, readErr := lines.ReadSlice('\n')
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			record, err := Parse(bytes.Clone(line))
			record.File, record.Line = path, number
			if err != nil {
				err = &LineError{path, number, err}
			}
			if !yield(record, err) {
				return
			}
		}
		for errors.Is(readErr, bufio.ErrBufferFull) {
			_, readErr = lines.ReadSlice('\n')
		}
		if readErr != nil {
			if !errors.Is(readErr, io.EOF) {
				yield(Record{}, readErr)
			}
			return
		}
	}
}

// Parse reads one line. The record refers to it.
func Parse(line []byte) (Record, error) {
	doc, err := jsondoc.Parse(line)
	if err != nil {
		if bytes.IndexByte(line, 0) >= 0 {
			return Record{}, errors.New("the line holds NUL bytes: it is damaged, or was saved as UTF-16")
		}
		return Record{}, errors.New("the line is cut off or is not JSON")
	}
	version, _ := strconv.Atoi(string(doc.Get("v").Raw))
	when, timeErr := time.Parse(time.RFC3339, doc.Get("time").Text())
	micros, _ := strconv.ParseInt(string(doc.Get("took_us").Raw), 10, 64)
	verdict := doc.Get("verdict").Text()
	switch {
	case version > FormatVersion:
		return Record{}, fmt.Errorf("the line has format %d, from a later release of frisk", version)
	case version < 1 || timeErr != nil || verdict == "":
		return Record{}, errors.New(`the line is not a decision: it needs "v", "time" and "verdict"`)
	}
	return Record{
		Time:      when,
		ID:        doc.Get("id").Text(),
		SessionID: doc.Get("session_id").Text(),
		ToolUseID: doc.Get("tool_use_id").Text(),
		Event:     doc.Get("event").Text(),
		Tool:      doc.Get("tool").Text(),
		Dir:       doc.Get("cwd").Text(),
		Project:   doc.Get("project").Text(),
		Input:     doc.Get("input"),
		Verdict:   verdict,
		Rule:      doc.Get("rule").Text(),
		Reason:    doc.Get("reason").Text(),
		Findings:  parseFindings(doc.Get("findings")),
		Waived:    parseFindings(doc.Get("waived")),
		Took:      time.Duration(micros) * time.Microsecond,
		Raw:       line,
	}, nil
}

func parseFindings(list jsondoc.Value) []Finding {
	var findings []Finding
	for _, item := range list.Items {
		findings = append(findings, Finding{item.Get("rule").Text(), item.Get("target").Text()})
	}
	return findings
}

// Find returns the decision with an id.
func Find(dir, id string) (Record, error) {
	record, err := Last(dir, func(r Record) bool { return r.ID == id }, func(error) {})
	if errors.Is(err, ErrNotFound) {
		err = fmt.Errorf("%w: %q is not in the log at %s", err, id, dir)
	}
	return record, err
}

// Last returns the latest record that fits, reading the newest files first. What cannot be read goes to skipped.
func Last(dir string, fits func(Record) bool, skipped func(error)) (Record, error) {
	files, err := Files(dir)
	if err != nil {
		return Record{}, err
	}
	for _, file := range slices.Backward(files) {
		var last Record
		for record, err := range ReadFile(file) {
			if err != nil {
				skipped(err)
			} else if fits(record) {
				last = record
			}
		}
		if last.Raw != nil {
			return last, nil
		}
	}
	return Record{}, ErrNotFound
}
