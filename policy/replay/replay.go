// Package replay runs recorded tool calls through the model of the host's
// permissions and through frisk's guards, to show what would stop a run that
// nobody watches, and which allow rules would let it through.
//
// Calls stream in from their sources. Each distinct call is judged once, and
// only a redacted, shortened copy of it is kept.
package replay

import (
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"

	"frisk/config"
	"frisk/config/jsondoc"
	"frisk/config/settings"
	"frisk/hooks"
	"frisk/hooks/decisionlog"
	"frisk/policy"
	"frisk/policy/machine"
	"frisk/policy/permissions"
)

// replayer is a report in the making.
type replayer struct {
	Report
	session permissions.Session
	// otherTrust is the same session with the opposite workspace trust.
	otherTrust permissions.Session
	untrusted  bool
	cfg        *config.Config

	seed       maphash.Seed
	judged     map[callAt]*Entry
	listed     map[verdicts]*Entry
	candidates []candidate
	moved      map[string]*regexp.Regexp // finds a recorded project folder in JSON
}

// callAt is a call in a folder, and verdicts is a call with its fate. The same call in two folders is one entry unless its fate differs.
type (
	callAt struct {
		call uint64
		dir  string
	}
	verdicts struct {
		call        uint64
		host, guard string
	}
)

// Run replays the calls of the sources in a client started with setup, under guards configured by cfg.
func Run(sources []Source, setup permissions.Setup, cfg *config.Config) (Report, error) {
	r := replayer{
		session: permissions.Start(setup), untrusted: setup.Untrusted, cfg: cfg,
		seed: maphash.MakeSeed(), judged: map[callAt]*Entry{}, listed: map[verdicts]*Entry{}, moved: map[string]*regexp.Regexp{},
	}
	setup.Untrusted = !setup.Untrusted
	r.otherTrust = permissions.Start(setup)
	r.Mode = r.session.Mode
	for _, source := range sources {
		if err := r.read(source); err != nil {
			return Report{}, err
		}
	}
	if len(r.Calls) == 0 {
		return Report{}, errors.New("the input holds no tool calls")
	}
	r.Proposed, r.ForReview = propose(r.candidates)
	r.warnOfSettings(setup)
	return r.Report, nil
}

func (r *replayer) warn(format string, args ...any) {
	if warning := decisionlog.Redact(fmt.Sprintf(format, args...)); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

func (r *replayer) warnOfSettings(setup permissions.Setup) {
	if len(setup.Files) == 0 && len(setup.Flags) == 0 {
		r.warn("No settings were read, so no rule applies. Name them with --project, --user, --settings or --managed.")
	}
	if n := r.Count(func(e *Entry) bool { return e.NeedsTrust }); n > 0 {
		r.warn("An untrusted checkout, as in CI, loses the project's allow rules and directories. Calls that depend on them: %d. Pass those rules with --settings.", n)
	}
	for _, problem := range r.cfg.Broken {
		r.warn("frisk's config is broken: %s", problem.Message)
	}
}

// add counts one recorded call.
func (r *replayer) add(call recorded) {
	id := r.identify(call)
	input, dir := r.relocate(call)
	entry := r.judged[callAt{id, dir}]
	if entry == nil {
		entry = r.judge(call, input, dir)
		if same := r.listed[verdicts{id, entry.Host, entry.Guard}]; same != nil {
			entry = same
		} else {
			r.listed[verdicts{id, entry.Host, entry.Guard}] = entry
			r.Calls = append(r.Calls, entry)
		}
		r.judged[callAt{id, dir}] = entry
	}
	entry.Count++
	entry.Refused = entry.Refused || call.refused
}

// identify hashes a call without its description, which the model words anew each time, whatever the order of its fields.
func (r *replayer) identify(call recorded) uint64 {
	id := maphash.String(r.seed, call.tool)
	for member := range settings.Members(call.input) {
		value := member.Text()
		if member.Kind != jsondoc.String {
			value = string(member.Raw)
		}
		if member.Name != "description" {
			id += maphash.Comparable(r.seed, [2]string{member.Name, value})
		}
	}
	return id
}

func (r *replayer) judge(call recorded, input jsondoc.Value, dir string) *Entry {
	session, otherTrust := r.session, r.otherTrust
	session.Dirs.Cwd, otherTrust.Dirs.Cwd = dir, dir
	host := session.Predict(call.tool, input)
	guard := r.guard(call.tool, input, dir)
	entry := newEntry(call, host, guard)

	if runs := host.Outcome == permissions.Runs; runs != r.untrusted {
		entry.NeedsTrust = runs != (otherTrust.Predict(call.tool, input).Outcome == permissions.Runs)
	}
	if host.Outcome == permissions.NeedsApproval {
		stopped := stoppedCall{session: session, tool: call.tool, input: input, host: host, guard: guard}
		entry.Respelling = decisionlog.Redact(stopped.respelling())
		r.candidates = append(r.candidates, stopped.candidates()...)
	}
	return entry
}

func (r *replayer) guard(tool string, input jsondoc.Value, dir string) policy.Decision {
	call, err := hooks.NewCall(tool, input, dir)
	if err != nil {
		return policy.CannotJudge(err.Error(), r.cfg)
	}
	return policy.Judge(call, machine.New(r.cfg, nil), r.cfg)
}
