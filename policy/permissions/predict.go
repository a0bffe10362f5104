package permissions

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"frisk/config/jsondoc"
)

// Outcome is what the client does with a call.
type Outcome uint8

// A call that needs approval waits for a person, and is refused in DontAsk or where there is none.
const (
	Runs Outcome = iota
	NeedsApproval
	Denied
)

func (o Outcome) String() string { return [...]string{"runs", "needs-approval", "denied"}[o] }

// Cause is a kind of obstacle. A greater one is harder to clear.
type Cause uint8

// The causes, by what clears them.
const (
	NoToolRule    Cause = iota // Subject is the text of a rule that would allow it
	NoHostRule                 // Subject is the host
	NoReadRule                 // Subject is the path
	NoEditRule                 // Subject is the path
	NoCommandRule              // Subject is one command, and Argv its words
	Unreadable                 // Subject says what the client cannot follow; a rule for the exact line clears it
	Distrusted                 // Subject says what the client follows and dislikes; only a rule for all of Bash clears it
	Planning                   // plan mode changes nothing
	ProtectedPath              // Subject is the path; only Bypass clears it
	SymlinkOut                 // Subject is the path; likewise
	NeedsPerson                // the tool is a question
	CriticalPath               // Subject is the folder that would be removed; nothing clears it
	AskRule
	DenyRule
)

// Obstacle is one thing that keeps a call from running.
type Obstacle struct {
	Cause   Cause
	Subject string
	Assigns []string // what stands in front of Argv, where that matters
	Argv    []string
	Spaced  bool // extra spaces between the words defeat an exact rule
	Rule    *Rule
}

func (o Obstacle) String() string {
	switch o.Cause {
	case NoReadRule:
		return "no rule allows reading " + o.Subject
	case NoEditRule:
		return "no rule allows editing " + o.Subject
	case Unreadable, Distrusted:
		return "the client wants approval for " + o.Subject
	case Planning:
		return "plan mode changes nothing"
	case ProtectedPath:
		return o.Subject + " is a protected path"
	case SymlinkOut:
		return o.Subject + " leads out of the working directories"
	case NeedsPerson:
		return "the tool asks a person"
	case CriticalPath:
		return "it removes the critical path " + o.Subject
	case AskRule:
		return "an ask rule matches"
	case DenyRule:
		return "a deny rule matches"
	}
	return "no rule allows " + o.Subject
}

// Prediction is what the client would do with a call, and why.
type Prediction struct {
	Outcome   Outcome
	Reason    string
	Rule      *Rule      // the rule that decided, if one did
	Obstacles []Obstacle // the hardest first
}

// Predict says what the client does with a call that starts in Dirs.Cwd.
func (s Session) Predict(tool string, input jsondoc.Value) Prediction {
	c := check{Session: s}
	tool = currentName(tool)
	c.restrict(func(b Behavior) *Rule { return s.Rules.ForTool(b, tool) })
	c.restrict(func(b Behavior) *Rule { return s.Rules.forParameter(b, tool, input) })
	c.tool(tool, input)

	c.overrule(s.Rules.ForTool(Allow, tool))
	if s.Mode == Bypass {
		c.clear(SymlinkOut)
	}
	return c.prediction()
}

// PredictCommand is Predict for a call that has only a command.
func (s Session) PredictCommand(tool, command string) Prediction {
	input, _ := jsondoc.Parse([]byte(`{"command":` + jsondoc.Quote(command) + "}")) // valid as built
	return s.Predict(tool, input)
}

// check collects what stands in the way of one call.
type check struct {
	Session
	obstacles []Obstacle
	allowedBy *Rule
}

func (c *check) add(cause Cause, subject string) {
	c.obstacles = append(c.obstacles, Obstacle{Cause: cause, Subject: subject})
}

// clear drops the obstacles up to a cause.
func (c *check) clear(hardest Cause) {
	c.obstacles = slices.DeleteFunc(c.obstacles, func(o Obstacle) bool { return o.Cause <= hardest })
}

// restrict records the deny or ask rule that find gives.
func (c *check) restrict(find func(Behavior) *Rule) {
	c.deny(find(Deny))
	if rule := find(Ask); rule != nil {
		c.obstacles = append(c.obstacles, Obstacle{Cause: AskRule, Rule: rule})
	}
}

// deny records a deny rule, if there is one.
func (c *check) deny(rule *Rule) {
	if rule != nil {
		c.obstacles = append(c.obstacles, Obstacle{Cause: DenyRule, Rule: rule})
	}
}

// allowed records an allow rule, if there is one.
func (c *check) allowed(rule *Rule) bool {
	c.allowedBy = cmp.Or(c.allowedBy, rule)
	return rule != nil
}

// overrule lets an allow rule for the whole call, if there is one, stand in for those that are missing.
func (c *check) overrule(rule *Rule) {
	if len(c.obstacles) > 0 && c.allowed(rule) {
		c.clear(Distrusted)
	}
}

func (c *check) prediction() Prediction {
	switch {
	case len(c.obstacles) == 0 && c.Mode == Bypass:
		return Prediction{Reason: "the mode is bypassPermissions"}
	case len(c.obstacles) == 0 && c.allowedBy != nil:
		return Prediction{Reason: "an allow rule matches", Rule: c.allowedBy}
	case len(c.obstacles) == 0:
		return Prediction{Reason: "it needs no rule in this mode"}
	}
	slices.SortStableFunc(c.obstacles, func(a, b Obstacle) int { return cmp.Compare(b.Cause, a.Cause) })
	hardest := c.obstacles[0]
	p := Prediction{Outcome: NeedsApproval, Reason: hardest.String(), Rule: hardest.Rule, Obstacles: c.obstacles}
	if hardest.Cause == DenyRule {
		p.Outcome = Denied
	} else if c.Mode == Auto && hardest.Cause <= SymlinkOut {
		p.Reason += ", so a classifier decides"
	}
	return p
}

func (c *check) tool(tool string, input jsondoc.Value) {
	text := func(name string) string { return input.Get(name).Text() }
	switch tool {
	case "Bash", "Monitor":
		c.restrict(func(b Behavior) *Rule { return c.Rules.ForTool(b, "Bash") })
		if input.Get("command").Kind == jsondoc.String {
			c.shell(text("command"))
			c.overrule(c.Rules.ForTool(Allow, "Bash"))
		} else {
			c.add(NoToolRule, tool)
		}
	case "Read":
		c.file(Reading, text("file_path"))
	case "Grep", "LS":
		c.file(Reading, text("path"))
	case "Glob":
		base, _ := doublestar.SplitPattern(text("pattern"))
		if !path.IsAbs(base) {
			base = path.Join(text("path"), base)
		}
		c.file(Reading, base)
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		c.file(Editing, cmp.Or(text("file_path"), text("notebook_path")))
	case "WebFetch":
		c.fetch(text("url"))
	case "Agent":
		c.restrict(func(b Behavior) *Rule {
			return c.Rules.forName(b, tool, cmp.Or(text("subagent_type"), "general-purpose"))
		})
	case "Skill":
		name := strings.TrimPrefix(text("skill"), "/")
		c.restrict(func(b Behavior) *Rule { return c.Rules.forName(b, tool, name) })
		if !c.allowed(c.Rules.forName(Allow, tool, name)) {
			c.add(NoToolRule, Spell(tool, name))
		}
	case "AskUserQuestion", "ExitPlanMode":
		c.add(NeedsPerson, tool)
	case "TodoWrite", "TodoRead", "ToolSearch", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "TaskStop", "LSP",
		"EnterPlanMode", "SendMessage", "StructuredOutput", "ListMcpResourcesTool", "ReadMcpResourceTool", "CronList", "ScheduleWakeup":
	default:
		c.add(NoToolRule, tool)
		if strings.HasPrefix(tool, "mcp__") {
			c.changes()
		}
	}
}

// file checks a file tool's access to a path.
func (c *check) file(access Access, path string) {
	names := c.names(c.Dirs.Abs(path))
	c.restrict(func(b Behavior) *Rule { return c.Rules.ForPath(b, access, c.Dirs, names...) })
	switch {
	case access == Editing:
		c.deny(c.Rules.ForTool(Deny, string(Reading)))
		c.changes()
	case c.Mode == Auto || c.allowed(c.Rules.ForPath(Allow, Editing, c.Dirs, names...)):
		return
	}
	c.access(access, names, false)
}

// changes notes a tool that plan mode holds back.
func (c *check) changes() {
	if c.Mode == Plan {
		c.add(Planning, "")
	}
}

// access looks for what allows access to a file, given by its names. mayEdit opens the working directories, as acceptEdits does.
func (c *check) access(access Access, names []string, mayEdit bool) {
	given, target := names[0], names[len(names)-1]
	inside := c.Inside(given) && c.Inside(target)
	switch {
	case access == Editing && slices.ContainsFunc(names, Protected):
		c.add(ProtectedPath, given)
	case inside && (access == Reading || mayEdit || c.acceptsEdits()):
	case c.allowed(c.Rules.ForPath(Allow, access, c.Dirs, names...)):
	case access == Reading:
		c.add(NoReadRule, target)
	case c.Inside(given) && !inside:
		c.add(SymlinkOut, given)
	default:
		c.add(NoEditRule, target)
	}
}

func (c *check) acceptsEdits() bool { return c.Mode == AcceptEdits || c.Mode == Auto }

func (c *check) fetch(address string) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		c.add(Unreadable, "an address with no host")
		return
	}
	host := canonicalHost(parsed.Hostname())
	c.restrict(func(b Behavior) *Rule { return c.Rules.ForHost(b, host) })
	if !c.allowed(c.Rules.ForHost(Allow, host)) {
		c.add(NoHostRule, host)
	}
}

// forName finds a rule such as Agent(Explore) or Skill(commit *).
func (rs Rules) forName(behavior Behavior, tool, name string) *Rule {
	return rs.first(behavior, func(r *Rule) bool {
		return r.Tool == tool && (r.Pattern == name || r.Pattern == name+":*" || r.Pattern == name+" *")
	})
}

// forParameter finds a rule such as Bash(run_in_background:true). A field with a grammar of its own cannot be named so.
func (rs Rules) forParameter(behavior Behavior, tool string, input jsondoc.Value) *Rule {
	return rs.first(behavior, func(r *Rule) bool {
		name, pattern, found := strings.Cut(r.Pattern, ":")
		if r.Tool != tool || !found || slices.Contains([]string{"command", "file_path", "notebook_path", "path", "url"}, name) {
			return false
		}
		value := input.Get(strings.TrimSpace(name))
		return value.Kind != jsondoc.Missing && wildcard(strings.TrimSpace(pattern), cmp.Or(value.Text(), string(value.Raw)))
	})
}
