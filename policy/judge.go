// Package policy decides about a call. Judge is the one entry for the hook,
// for frisk check and for replays.
package policy

import (
	"frisk/config"
	"frisk/policy/guards"
	"frisk/policy/machine"
)

// MaxCommand is the longest command that is judged, in bytes.
const MaxCommand = 1 << 20

// Judge works out what a call would do on a machine, and what to say about it.
// It runs nothing but read-only git commands, and does not panic.
func Judge(call Call, _ machine.Machine, cfg *config.Config) Decision {
	if call.Tool == Other {
		return Decision{}
	}
	return CannotJudge("no guard reads this tool", cfg)
}

// CannotJudge is the decision on a call that could not be examined: never quiet.
func CannotJudge(why string, cfg *config.Config) Decision {
	verdict := Ask
	if cfg.Unattended {
		verdict = Deny
	}
	return Decision{Verdict: verdict, Findings: []Finding{{Rule: "frisk.cannot-judge", Verdict: verdict, Target: why, Stake: "cannot be judged: " + why}}}
}

// Rules lists the built-in rules.
func Rules() []guards.Rule { return guards.Rules }

// Catalog tells the config loader which names exist.
func Catalog() config.Catalog {
	return config.Catalog{Guards: guards.Names, Levels: func() map[string]config.Level {
		levels := make(map[string]config.Level, len(guards.Rules))
		for _, rule := range guards.Rules {
			levels[rule.ID] = config.Level(rule.Level.String())
		}
		return levels
	}}
}
