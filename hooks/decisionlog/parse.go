package decisionlog

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"frisk/config/jsondoc"
)

// Parse reads one line. The record refers to it.
func Parse(line []byte) (Record, error) { return new(parser).parse(line) }

// parser takes a line's members as they come. Building a tree for each line would slow the reading of a long log.
type parser struct {
	decoder jsontext.Decoder
	buffer  bytes.Buffer
	version int
}

func (p *parser) parse(line []byte) (Record, error) {
	record := Record{Raw: line}
	switch whole := p.members(&record); {
	case !whole && bytes.IndexByte(line, 0) >= 0:
		return Record{}, errors.New("the line holds NUL bytes: it is damaged, or was saved as UTF-16")
	case !whole:
		return Record{}, errors.New("the line is cut off or is not a JSON object")
	case p.version > FormatVersion:
		return Record{}, fmt.Errorf("the line has format %d, from a later release of frisk", p.version)
	case p.version < 1 || record.Time.IsZero() || record.Verdict == "":
		return Record{}, errors.New(`the line is not a decision: it needs "v", "time" and "verdict"`)
	}
	return record, nil
}

// members fills in a record from its Raw, and reports whether that is one whole object.
func (p *parser) members(r *Record) bool {
	p.version, p.buffer = 0, *bytes.NewBuffer(r.Raw)
	p.decoder.Reset(&p.buffer, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if open, _ := p.decoder.ReadToken(); open.Kind() != '{' {
		return false
	}
	for p.decoder.PeekKind() != '}' {
		name, value := p.next(r.Raw), p.next(r.Raw)
		if name == nil || value == nil {
			return false
		}
		p.set(r, name[1:len(name)-1], value)
	}
	_, err := p.decoder.ReadToken()
	return err == nil && len(bytes.TrimSpace(r.Raw[p.decoder.InputOffset():])) == 0
}

// next returns the next value as a part of the line, or nil.
func (p *parser) next(line []byte) []byte {
	value, err := p.decoder.ReadValue()
	if err != nil {
		return nil
	}
	end := int(p.decoder.InputOffset())
	return line[end-len(value) : end]
}

func (p *parser) set(r *Record, name, raw []byte) {
	text := jsondoc.Value{Kind: jsondoc.Kind(raw[0]), Raw: raw}.Text()
	switch string(name) {
	case "v":
		p.version, _ = strconv.Atoi(string(raw))
	case "time":
		r.Time, _ = time.Parse(time.RFC3339, text)
	case "id":
		r.ID = text
	case "session_id":
		r.SessionID = text
	case "tool_use_id":
		r.ToolUseID = text
	case "event":
		r.Event = text
	case "tool":
		r.Tool = text
	case "cwd":
		r.Dir = text
	case "project":
		r.Project = text
	case "input":
		r.Input, _ = jsondoc.Parse(raw)
	case "verdict":
		r.Verdict = text
	case "rule":
		r.Rule = text
	case "reason":
		r.Reason = text
	case "findings":
		r.Findings = parseFindings(raw)
	case "waived":
		r.Waived = parseFindings(raw)
	case "took_us":
		micros, _ := strconv.Atoi(string(raw))
		r.Took = time.Duration(micros) * time.Microsecond
	}
}

func parseFindings(raw []byte) []Finding {
	var findings []Finding
	list, _ := jsondoc.Parse(raw)
	for _, item := range list.Items {
		findings = append(findings, Finding{item.Get("rule").Text(), item.Get("target").Text()})
	}
	return findings
}
