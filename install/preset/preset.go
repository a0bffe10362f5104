// Package preset writes settings files for the client's --settings.
//
// An unattended preset has three layers, since each misses what the next catches: the client's
// rules name what may run, the sandbox holds what does run, and frisk judges every call.
package preset

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"frisk/install"
	"frisk/policy/permissions"
)

// Names lists the presets.
var Names = []string{"ci", "review", "overnight", "interactive"}

// Options say which preset to build, and for what.
type Options struct {
	Name       string
	Project    string // absolute
	Hook       string // the path of frisk-hook, as install.FindHook gives it
	Path       string // absolute: where the file will be, if that is known, so that the hook can read it too
	Allow      []string
	AllowHosts []string
	NoSandbox  bool
}

type file struct {
	DisableAllHooks bool              `json:"disableAllHooks"` // spelled out, to overrule a checkout's true
	Env             map[string]string `json:"env,omitempty"`
	Permissions     rules             `json:"permissions"`
	Sandbox         *sandbox          `json:"sandbox,omitzero"`
}

type rules struct {
	DefaultMode string   `json:"defaultMode"`
	Allow       []string `json:"allow"`
	Ask         []string `json:"ask,omitempty"`
	Deny        []string `json:"deny"`
}

var (
	sendsData  = bash("curl *", "wget *", "nc *", "ncat *", "netcat *", "socat *", "telnet *", "ftp *", "ssh *", "scp *", "sftp *", "rsync *")
	publishes  = bash("git push *", "gh gist *", "npm publish *", "pnpm publish *", "yarn publish *", "cargo publish *", "twine upload *")
	commits    = bash("git add *", "git commit *", "git mv *", "git switch *", "git checkout -b *")
	editTools  = []string{"Edit", "Write", "NotebookEdit"}
	secretDirs = []string{"~/.ssh", "~/.aws", "~/.gnupg", "~/.kube", "~/.azure", "~/.config/gcloud", "~/.config/gh"}
	secrets    = []string{"~/.netrc", "~/.git-credentials", "~/.npmrc", "~/.pypirc", "~/.docker/config.json", "~/.claude/.credentials.json"}
	// In a deny rule these match at any depth of the project, wherever the agent has moved to.
	// The sandbox takes no exceptions, so ".env.*" would hide a committed .env.example from builds and from git.
	projectSecrets = []string{"./.env", "./.env.local", "./.env.*.local", "./.env.development", "./.env.staging", "./.env.prod", "./.env.production"}
)

func bash(patterns ...string) []string { return spell("Bash", "", patterns, "") }

func spell(tool, prefix string, patterns []string, suffix string) []string {
	var rules []string
	for _, pattern := range patterns {
		rules = append(rules, permissions.Spell(tool, prefix+pattern+suffix))
	}
	return rules
}

// Build returns the text of a preset. With a sandbox, it also makes the cache folders that the sandbox opens.
func Build(o Options) ([]byte, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	needs, err := needsOf(o.Project)
	if err != nil {
		return nil, err
	}
	var f file
	if f.Permissions, err = o.rules(needs); err != nil {
		return nil, err
	}
	entry := install.Entry{Program: o.Hook}
	if o.Name != "interactive" {
		entry.Args = []string{"--unattended"}
		f.Env = map[string]string{"FR_NET_DENY": "1"}
		if len(o.AllowHosts) > 0 {
			f.Env["FR_NET_ALLOW"] = strings.Join(o.AllowHosts, ",")
		}
		if !o.NoSandbox {
			f.Sandbox = newSandbox(unique(needs.hosts, o.AllowHosts), openCaches(needs.caches))
		}
	}
	if o.Path != "" {
		entry.Args = append(entry.Args, "--settings", o.Path)
	}
	data, err := json.Marshal(f, jsontext.WithIndent("  "), json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return install.Add(append(data, '\n'), entry)
}

func (o Options) check() error {
	if !slices.Contains(Names, o.Name) {
		return fmt.Errorf("no preset is named %q; there are %s", o.Name, strings.Join(Names, ", "))
	}
	for _, text := range o.Allow {
		if tool := permissions.Parse(text, permissions.Allow).Tool; tool == "" || tool == strings.ToLower(tool) && !strings.HasPrefix(tool, "mcp__") {
			return fmt.Errorf("--allow %q is not a permission rule; a command is written Bash(make test *)", text)
		}
	}
	for _, host := range o.AllowHosts {
		if name := strings.TrimPrefix(host, "*."); name == "" || strings.ContainsAny(name, "*/:@,() \t\n") {
			return fmt.Errorf("--allow-host %q is not a host; write example.com or *.example.com", host)
		}
	}
	return nil
}

func (o Options) rules(needs toolchain) (rules, error) {
	r := rules{DefaultMode: "dontAsk", Allow: bash(needs.commands...)}
	refused := slices.Concat(sendsData, publishes)
	switch o.Name {
	case "interactive":
		r.DefaultMode, r.Ask, refused = "default", publishes, nil
	case "review":
		refused = slices.Concat(refused, editTools, commits[:2])
	case "overnight":
		r.Allow = slices.Concat(r.Allow, editRules(o.Project), commits)
	case "ci":
		r.Allow = append(r.Allow, editRules(o.Project)...)
	}
	r.Allow = unique(r.Allow, o.Allow, spell("WebFetch", "domain:", o.AllowHosts, ""))
	r.Deny = slices.Concat(spell("Read", "", secretDirs, "/**"), spell("Read", "", slices.Concat(secrets, projectSecrets), ""))

	// A deny rule beats any allow rule, so one gives way to what the user asked for by name.
	// The mode still refuses the rest of what it covered. Secrets never give way.
	for _, text := range o.Allow {
		allow := permissions.Parse(text, permissions.Allow)
		covers := func(text string) bool {
			deny := permissions.Parse(text, permissions.Deny)
			return deny.Covers(&allow, permissions.Dirs{Home: "/home", Project: o.Project}) || deny.Text == allow.Tool
		}
		if i := slices.IndexFunc(r.Deny, covers); i >= 0 {
			return r, fmt.Errorf("--allow %s would do nothing: the preset denies %s", text, r.Deny[i])
		}
		refused, r.Ask = slices.DeleteFunc(refused, covers), slices.DeleteFunc(slices.Clone(r.Ask), covers)
	}
	r.Deny = append(refused, r.Deny...)
	return r, nil
}

// editRules cover the project by its absolute path: "/x" would hang from the folder
// of the settings file, and "./x" moves with the agent's cd.
func editRules(project string) []string {
	resolved, err := filepath.EvalSymlinks(project)
	if err != nil {
		resolved = project
	}
	return spell("Edit", "/", []string{permissions.Literal(project), permissions.Literal(resolved)}, "/**")
}

// unique joins lists, and keeps the first of equal items.
func unique(lists ...[]string) []string {
	var all []string
	for _, item := range slices.Concat(lists...) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
