package policy

import (
	"fmt"
	"strings"

	"frisk/policy/guards"
	"frisk/policy/machine"
)

// Verdict is what frisk says of a call.
type Verdict = guards.Verdict

// The verdicts.
const (
	Quiet = guards.Quiet
	Allow = guards.Allow
	Ask   = guards.Ask
	Deny  = guards.Deny
)

// Finding is one rule firing on one effect.
type Finding = guards.Finding

// Decision is the answer to a call.
type Decision struct {
	Verdict Verdict
	// Findings are the reasons for it, strictest first.
	Findings []Finding
	// Waived are findings that a waiver covers. They play no part in the verdict.
	Waived []Finding
	// Steps are the effects that the call would have, in order.
	Steps []machine.Step
	// Notes are said along with a refusal, such as config that was ignored.
	Notes []string
}

// Rule is the id of the rule that decided, or empty.
func (d Decision) Rule() string {
	if len(d.Findings) == 0 {
		return ""
	}
	return d.Findings[0].Rule
}

// Reason words a refusal for the model and for a person. The id is that of the log line, or empty.
func (d Decision) Reason(id string) string {
	if len(d.Findings) == 0 {
		return ""
	}
	const mostOthers = 2
	var reason strings.Builder
	first := d.Findings[0]
	fmt.Fprintf(&reason, "frisk [%s]: this %s", first.Rule, first.Stake)
	if !strings.HasSuffix(first.Stake, "?") {
		reason.WriteByte('.')
	}
	for _, other := range d.Findings[1:min(len(d.Findings), 1+mostOthers)] {
		fmt.Fprintf(&reason, " It also %s [%s].", other.Stake, other.Rule)
	}
	if first.Safer != "" {
		reason.WriteString(" Safer: " + first.Safer)
	}
	for _, note := range d.Notes {
		reason.WriteString(" " + note)
	}
	if id != "" {
		reason.WriteString(" (decision " + id + ")")
	}
	return reason.String()
}
