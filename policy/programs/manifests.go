package programs

import (
	"path"
	"slices"
	"strings"

	"frisk/config/jsondoc"
	"frisk/config/wordlist"
	"frisk/policy/effect"
	"frisk/policy/shell"
	"frisk/policy/wildcard"
)

// manifest is a JSON file that holds named scripts. The zero manifest has none.
type manifest struct {
	file    effect.Path
	origin  effect.Origin
	root    jsondoc.Value
	scripts jsondoc.Value
}

// upward finds the first of some files in the working directory or a folder above it.
func (c *call) upward(names string) (file effect.Path, found bool) {
	for dir := c.Dir(); dir.Known(); dir = dir.Parent() {
		for name := range strings.FieldsSeq(names) {
			if file = dir.Child(name); c.Machine().Stat(file).Exists() {
				return file, true
			}
		}
		if len(dir.Name) <= 1 {
			break
		}
	}
	return effect.Path{}, false
}

func (c *call) nearest(names, key string) manifest {
	file, _ := c.upward(names)
	return c.manifest(file, key)
}

// manifest reads a file. If that is not JSON, its program will run nothing either.
func (c *call) manifest(file effect.Path, key string) manifest {
	text := c.Machine().Open(file).Value()
	c.Spend(len(text.Text))
	root, _ := jsondoc.Parse([]byte(strings.TrimPrefix(text.Text, "\uFEFF")))
	return manifest{file, text.Origin, root, root.Get(key)}
}

func (m manifest) script(name string) string { return m.scripts.Get(name).Text() }

// matching names the scripts that fit a pattern, in which "*" stops at a colon and "**" does not.
func (m manifest) matching(pattern string) (names []string) {
	for _, script := range m.scripts.Items {
		if wildcard.Match(pattern, script.Name) && (strings.Contains(pattern, "**") || strings.Count(pattern, ":") == strings.Count(script.Name, ":")) {
			names = append(names, script.Name)
		}
	}
	return names
}

// step runs a line of a manifest in its folder, and reports whether that may succeed.
func (c *call) step(m manifest, line string, args []effect.Value) bool {
	if line == "" {
		return true
	}
	if len(args) > 0 {
		line += ` "$@"`
	}
	if secrets := flowOf(args); len(secrets) > 0 && c.name != "node" && !c.has("-s --silent") {
		c.PrintError(effect.Opaque(secrets)) // the command line is echoed
	}
	c.Scoped(func() {
		if strings.Contains(line, "INIT_CWD") {
			c.Setenv("INIT_CWD", effect.Text(c.Dir().Name))
		}
		if strings.Contains(line, "npm_") {
			c.exportPackage(m)
		}
		c.Chdir(effect.Text(m.file.Parent().Name))
		c.script(shell.Script{Text: effect.Literal(effect.Value{Text: line, Origin: m.origin}), File: m.file, Args: words("sh", args...)})
	})
	return !c.Failed()
}

// exportPackage sets the variables in which npm tells a script of its package and flags.
func (c *call) exportPackage(m manifest) {
	c.Setenv("npm_execpath", effect.Text("npm"))
	for _, key := range [...]string{"name", "version"} {
		c.Setenv("npm_package_"+key, effect.Text(m.root.Get(key).Text()))
	}
	for _, setting := range m.root.Get("config").Items {
		c.Setenv("npm_package_config_"+setting.Name, effect.Text(setting.Text()))
	}
	for _, o := range c.given {
		c.Setenv("npm_config_"+strings.ReplaceAll(strings.TrimLeft(o.spellings, "-"), "-", "_"), o.value)
	}
}

// runScript runs a package's script between its "pre" and "post" scripts.
func (c *call) runScript(m manifest, name string, args []effect.Value) {
	switch line := m.script(name); {
	case line == "" && name == "env" && c.name == "npm":
		c.exec(words("env", args...)...)
	case line == "":
	case c.on("--ignore-scripts") || c.name == "node":
		c.step(m, line, args)
	case c.step(m, m.script("pre"+name), nil) && c.step(m, line, args):
		c.step(m, m.script("post"+name), nil)
	}
}

// lifecycle runs the scripts that belong to a built-in command.
func (c *call) lifecycle(names string) {
	if c.on("--ignore-scripts") {
		return
	}
	m := c.nearest("package.json", "scripts")
	for name := range strings.FieldsSeq(names) {
		if !c.step(m, m.script(name), nil) {
			return
		}
	}
	c.MayFail()
}

// inPackages runs something for the package here, or in each package of the workspace that is chosen.
func (c *call) inPackages(filters []effect.Value, all bool, run func(manifest)) {
	if len(filters) == 0 && !all {
		run(c.nearest("package.json", "scripts"))
		return
	}
	packages := c.workspace()
	if packages == nil { // a program may be started in packages that frisk has not found
		run(manifest{})
	}
	for _, m := range packages {
		if len(filters) == 0 || slices.ContainsFunc(filters, func(filter effect.Value) bool { return c.selects(filter.Text, m) }) {
			c.Scoped(func() {
				c.Chdir(effect.Text(m.file.Parent().Name))
				run(m)
			})
		}
	}
	c.MayFail()
}

// selects reports whether a filter names a package, or its folder.
func (c *call) selects(filter string, m manifest) bool {
	filter = strings.Trim(strings.ReplaceAll(filter, "...", ""), "{}^")
	name, folder := m.root.Get("name").Text(), c.Locate(effect.Text(filter)).Name
	return wildcard.Match(filter, name) || filter == path.Base(name) || wildcard.Match(folder, m.file.Parent().Name) || effect.Within(m.file.Name, folder)
}

func (c *call) workspace() (packages []manifest) {
	root := c.nearest("package.json", "scripts")
	patterns := append(root.root.Get("workspaces").Texts(), root.root.Get("workspaces", "packages").Texts()...)
	if file, found := c.upward("pnpm-workspace.yaml"); found {
		root.file = file
		for line := range strings.Lines(c.Machine().Open(file).Value().Text) {
			if item, listed := strings.CutPrefix(strings.TrimSpace(line), "- "); listed {
				item, _, _ = strings.Cut(item, " #")
				patterns = append(patterns, strings.Trim(item, ` "'`))
			}
		}
	}
	for _, pattern := range patterns {
		for _, file := range c.Glob(path.Join(wildcard.Escape(root.file.Parent().Name), pattern, "package.json")) {
			if file != root.file.Name {
				packages = append(packages, c.manifest(effect.Path{Name: file}, "scripts"))
			}
		}
	}
	return packages
}

func composer(c *call) {
	verb := c.operand(0).Text
	switch {
	case verb == "exec":
		c.exec(c.from(1)...)
	case verb == "config" && len(c.operands) == 2:
		c.showSetting(effect.Text(strings.Replace(c.operand(1).Text, "oauth", "token", 1)))
	case wordlist.Has("run run-script", verb):
		c.operands = c.from(1)
		fallthrough
	default:
		installPackages(c)
		if wordlist.Has("install update", verb) && !c.has("--no-scripts --dry-run") {
			c.operands = words("post-" + verb + "-cmd")
		}
		m := c.manifest(c.Locate(effect.Text("composer.json")), "scripts")
		for _, line := range append(m.scripts.Get(c.operand(0).Text).Texts(), m.script(c.operand(0).Text)) {
			if program, named := strings.CutPrefix(line, "@"); named {
				line = either(strings.HasPrefix(program, "php ") || strings.HasPrefix(program, "composer "), "", "composer run ") + program
			}
			c.step(m, line, c.from(1))
		}
	}
}

func denoTask(c *call) {
	m := c.nearest("deno.json deno.jsonc", "tasks")
	name := c.operand(0).Text
	if m.scripts.Get(name).Kind == jsondoc.Missing {
		m = c.nearest("package.json", "scripts")
	}
	c.step(m, m.script(name)+m.scripts.Get(name, "command").Text(), c.from(1))
}
