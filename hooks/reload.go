package hooks

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"frisk/config"
	"frisk/config/jsondoc"
	"frisk/config/settings"
	"frisk/policy"
)

// reloadRule refuses a ConfigChange. The host then keeps the settings that it has until the session ends.
const reloadRule = "tamper.reload"

// judgeReload refuses changed settings under which frisk would guard less.
//
// The payload holds no content, and the old file is gone. What is known of the past is
// that this process runs, with its flags and variables, and the session's baseline.
func judgeReload(event Event, options config.Options, cfg *config.Config) policy.Decision {
	// The host does not let a hook refuse managed settings.
	if event.Source == "skills" || event.Source == "policy_settings" || !cfg.Runs("tamper") || cfg.Levels[reloadRule] == config.Off {
		return policy.Decision{}
	}
	files, changed := withChanged(cfg.Settings, event)
	was := baselineOf(event, cfg)
	stake := cmp.Or(dropsFile(files, changed), dropsEntry(files, was), weakensEntry(changed, options, options.Settings != ""), loosensVariables(files, changed, was))
	if stake == "" {
		return policy.Decision{}
	}
	return policy.Decision{Verdict: policy.Deny, Findings: []policy.Finding{{
		Rule: reloadRule, Verdict: policy.Deny, Target: changed.Path,
		Stake: "reloads " + changed.Path + ", " + stake,
		Safer: "put the file back as it was. This session keeps its old settings.",
	}}}
}

// withChanged finds the changed file among those loaded, or adds it.
func withChanged(files []settings.File, event Event) ([]settings.File, settings.File) {
	scope := settings.Local
	switch event.Source {
	case "user_settings":
		scope = settings.User
	case "project_settings":
		scope = settings.Project
	}
	for _, file := range files {
		if file.Path == event.File || event.File == "" && file.Scope == scope {
			return files, file
		}
	}
	if _, err := os.Stat(event.File); err != nil {
		return files, settings.File{Scope: scope, Path: cmp.Or(event.File, "the settings")}
	}
	changed := settings.Read(scope, event.File)
	files = append(slices.Clone(files), changed)
	slices.SortStableFunc(files, func(a, b settings.File) int { return cmp.Compare(a.Scope, b.Scope) })
	return files, changed
}

func dropsFile(files []settings.File, changed settings.File) string {
	if changed.Discarded() {
		return "which the client would discard, with its hooks and its deny rules"
	}
	if by, at := settings.HooksOff(files, settings.Flag); at.Kind != jsondoc.Missing && by.Path == changed.Path {
		return "which turns hooks off"
	}
	return ""
}

func dropsEntry(files []settings.File, was baseline) string {
	for i, event := range Events {
		now := settings.Guard(files, event)
		missesBash := event == PreToolUse && now.Gap == settings.Narrow && was.gaps[i] == settings.Narrow &&
			!strings.Contains(now.At.Text(), "Bash")
		if now.Gap > was.gaps[i] || missesBash {
			return "after which its hook for " + event + " " + now.Gap.String()
		}
	}
	return ""
}

// weakensEntry compares the flags in the changed file with those that this process was given.
// elsewhere says that this process may have been started by another entry, which stays.
func weakensEntry(changed settings.File, own config.Options, elsewhere bool) string {
	entry := settings.Guard([]settings.File{changed}, PreToolUse).Hook
	if !entry.IsFrisk() {
		return ""
	}
	line := strings.Join(entry.Argv(), " ")
	_, only, hasOnly := strings.Cut(line, " --only")
	dropsGuard := len(own.Only) == 0 || slices.ContainsFunc(own.Only, func(guard string) bool { return !strings.Contains(only, guard) })
	if hasOnly && dropsGuard || own.File == "" && strings.Contains(line, " --config") || own.Unattended && !elsewhere && !strings.Contains(line, "-unattended") {
		return "which starts its hook with weaker flags"
	}
	return ""
}

// loosensVariables compares the changed file's variables with this process's, which are the old ones.
func loosensVariables(files []settings.File, changed settings.File, was baseline) string {
	for variable := range settings.Members(changed.Doc.Get("env")) {
		name, value := variable.Name, strings.Trim(string(variable.Raw), `"`)
		if variable.Kind == jsondoc.String {
			value = variable.Text()
		}
		old := os.Getenv(name)
		tightens := name == "FR_NET_DENY" && (value == "1" || value == "true") || name == "FR_SECRET_EXTRA" && strings.Contains(value, old)
		if (strings.HasPrefix(name, "FR_") || settings.DropsHooks(name)) && value != old && !tightens {
			return "which sets " + name
		}
	}
	for _, name := range was.variables {
		if !slices.Contains(tightening(files), name) {
			return "which unsets " + name
		}
	}
	return ""
}
