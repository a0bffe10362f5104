package hooks

import (
	"io"
	"strings"
	"unicode"

	"frisk/config/jsondoc"
	"frisk/hooks/decisionlog"
	"frisk/policy"
)

// blocking is the one exit status that stops a call whatever else was printed.
const blocking = 2

// answer is all that the host gets back. The zero answer is quiet.
type answer struct {
	stdout, stderr string
	status         int
}

// block stops whatever the event was, except a PermissionRequest.
func block(reason string) answer {
	return answer{stderr: presentable(reason) + "\n", status: blocking}
}

// answerTo puts a verdict in the shape that an event wants. A notice is for the user, and decides nothing.
func answerTo(event string, verdict policy.Verdict, reason, notice string) answer {
	var reply answer
	var members []string
	specific := `"hookSpecificOutput":{"hookEventName":"` + event + `",`
	if verdict == policy.Deny && event != PermissionRequest {
		reply = block(reason)
	}
	switch {
	case event == PreToolUse && verdict >= policy.Ask:
		members = append(members, specific+`"permissionDecision":"`+verdict.String()+`","permissionDecisionReason":`+quote(reason)+`}`)
	case event == PermissionRequest && verdict == policy.Deny:
		members = append(members, specific+`"decision":{"behavior":"deny","message":`+quote(reason)+`}}`)
	case event == PermissionRequest && verdict == policy.Allow:
		members = append(members, specific+`"decision":{"behavior":"allow"}}`)
	}
	if notice != "" {
		members = append(members, `"systemMessage":`+quote(notice))
	}
	if len(members) > 0 {
		reply.stdout = "{" + strings.Join(members, ",") + "}\n"
	}
	return reply
}

func quote(text string) string { return jsondoc.Quote(presentable(text)) }

// presentable makes text fit for the model and for the host's terminal: no secret, no control character, valid UTF-8.
func presentable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsGraphic(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return unicode.ReplacementChar
	}, decisionlog.Clean(text))
}

// print returns the exit status. An answer that cannot be delivered blocks, since the host would take silence for consent.
func (a answer) print(stdout, stderr io.Writer) int {
	if a.stderr != "" {
		_, _ = io.WriteString(stderr, a.stderr)
	}
	if a.stdout != "" {
		if _, err := io.WriteString(stdout, a.stdout); err != nil {
			return blocking
		}
	}
	return a.status
}
