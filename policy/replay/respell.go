package replay

import (
	"regexp"
	"strings"
	"sync"

	"frisk/config/jsondoc"
	"frisk/policy"
	"frisk/policy/permissions"
)

// respelling rewrites a command into one that does the same.
type respelling struct {
	pattern *regexp.Regexp
	with    string
}

// atCommand makes a respelling for the start of any command in a line. Its own groups start at 2.
func atCommand(pattern, with string) respelling {
	return respelling{regexp.MustCompile(`((?:^|[;&|\n]\s*)(?:\w+=\w* )*)` + pattern), "${1}" + with}
}

// here stands for the call's own folder while a command is respelled.
const here = "\x00"

var respellings = sync.OnceValue(func() []respelling {
	return []respelling{
		{regexp.MustCompile(`^(?:ba)?sh -c (?:'([^']*)'|"([^"$\\` + "`" + `]*)")$`), "${1}${2}"},
		{regexp.MustCompile(`^\(([^()]*)\)$`), "${1}"},
		{regexp.MustCompile(`^cd ["']?(?:\.|` + here + `)/?["']? *(?:&&|;) *`), ""},
		{regexp.MustCompile(`\$\{HOME\}(\W|$)`), "$$HOME${1}"},
		atCommand(here+`/`, "./"),
		atCommand(`(?:/usr(?:/local)?|/opt/homebrew)?/bin/([\w.-]+)`, "${2}"),
		atCommand(`env ([^-])`, "${2}"),
		atCommand(`git -C ["']?(?:\.|`+here+`)/?["']? `, "git "),
		atCommand(`git (?:--no-pager|-P|-c (?:color\.\w+|core\.pager)=\w*) `, "git "),
		atCommand(`command -v `, "which "),
		atCommand(`(p?npm) run (test|start)( |$)`, "${2} ${3}${4}"),
		atCommand(`(p?npm) (test|start)( |$)`, "${2} run ${3}${4}"),
		atCommand(`python3 `, "python "),
		atCommand(`python `, "python3 "),
		atCommand(`python3? -m pytest( |$)`, "pytest${2}"),
	}
})

// respelling returns another spelling of a command that the client would run, or "".
// A call that a rule or a guard objects to gets none: that would be a way around them.
func (c stoppedCall) respelling() string {
	original := strings.TrimSpace(c.input.Get("command").Text())
	if original == "" || len(original) > longestRule || c.host.Obstacles[0].Cause > permissions.Distrusted || c.guard.Verdict != policy.Quiet {
		return ""
	}
	dir := c.session.Dirs.Cwd
	command := strings.ReplaceAll(original, dir, here)
	// Each step builds on those before it, until one runs.
	for _, r := range respellings() {
		if !r.pattern.MatchString(command) {
			continue
		}
		command = r.pattern.ReplaceAllString(command, r.with)
		respelled := strings.ReplaceAll(command, here, dir)
		input, _ := jsondoc.Parse([]byte(`{"command":"` + inJSON(respelled) + `"}`)) // valid as built
		if c.session.Predict(c.tool, input).Outcome == permissions.Runs {
			return respelled
		}
	}
	return ""
}
