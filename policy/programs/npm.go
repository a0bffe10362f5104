package programs

import (
	"slices"
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
)

const (
	npmFlags = nodeFlags + " -C|--prefix=dir -ws|--workspaces -g|--global -c|--call= --package= --tag= --access= --otp= --omit= --include= -m|--message= --script-shell="
	// pnpmFlags are those of pnpm, yarn and bun, whose command lines are alike.
	pnpmFlags = "-C|--dir|--cwd|--prefix=dir -F|--filter|--filter-prod= -r|--recursive -g|--global --registry= --package= --reporter= --loglevel= --workspace-concurrency= " +
		"--tag= --access= --otp= --env-file=envfile -e|--eval= --print= --preload= --config= --from= --include= --exclude= -j|--jobs="
	npmInstalls = "install i in ins add ci clean-install install-test it"
	// npmCommands are built in, so that they start no script of the same name.
	npmCommands = " update up upgrade remove rm uninstall un link unlink list ls outdated why audit info view v show search init config set get cache store " +
		"bin root prune dedupe rebuild patch licenses login logout whoami ping global pm help import fetch"
)

var nodePackagePrograms = []program{
	{names: "npm", flags: npmFlags, run: npm},
	{names: "pnpm yarn yarnpkg bun", flags: pnpmFlags, traits: ordered, run: pnpm},
	{names: "run-s run-p npm-run-all npm-run-all2", flags: "--max-parallel= --npm-path=", run: runAllScripts},
	{names: "turbo lerna", flags: "-F|--filter|--scope= --concurrency= --cwd=dir", run: turbo},
}

func npm(c *call) {
	verb := c.operand(0).Text
	c.operands = c.from(1)
	switch {
	case c.has("-h --help"):
	case wordlist.Has("run run-script rum urn", verb):
		c.inPackages(c.values("-w"), c.has("-ws"), func(m manifest) { c.runScript(m, c.operand(0).Text, c.from(1)) })
	case wordlist.Has("test t tst start stop restart", verb):
		if verb[0] == 't' {
			verb = "test"
		}
		c.inPackages(c.values("-w"), c.has("-ws"), func(m manifest) { c.runScript(m, verb, c.operands) })
	case wordlist.Has("exec x", verb) && c.has("-c"):
		c.sh(c.value("-c"))
	case wordlist.Has("exec x", verb):
		runPackage(c)
	default:
		c.managePackages(verb)
	}
}

// pnpm reads a command line on which flags may stand before the verb and after it, but not after a script's name.
func pnpm(c *call) {
	verb := c.operand(0).Text
	switch {
	case c.name == "bun" && (c.has("-e --print -p") || verb == "-"):
		bunCode(c)
	case c.has("-h --help -v --version") || verb == "" && c.name != "yarn" || c.name == "bun" && wordlist.Has("test build", verb):
	case verb == "":
		c.managePackages("install")
	case verb == "workspace":
		c.given, c.operands = append(c.given, option{spellings: "--filter", value: c.operand(1), valued: true}), c.from(2)
		pnpm(c)
	case wordlist.Has("workspaces recursive", verb):
		c.given = append(c.given, option{spellings: "-r"})
		fallthrough
	case wordlist.Has("foreach npm", verb):
		if c.pastVerb(ordered); len(c.operands) > 0 {
			pnpm(c)
		}
	case wordlist.Has("dlx x", verb):
		c.pastVerb(ordered)
		runPackage(c)
	case verb == "create":
		c.pastVerb(ordered)
		createPackage(c)
	case wordlist.Has(npmInstalls+npmCommands+" publish unpublish pack version deprecate owner token", verb):
		c.pastVerb(0)
		c.managePackages(verb)
	default:
		if wordlist.Has("run run-script exec", verb) {
			c.pastVerb(ordered)
		}
		c.inPackages(c.values("--filter"), c.has("-r"), func(m manifest) { c.scriptOrProgram(m, verb) })
	}
}

// pastVerb drops the first operand, and reads the flags that follow it.
func (c *call) pastVerb(t traits) {
	more := parseOptions(c.from(1), pnpmFlags+either(wordlist.Has("dlx x", c.operand(0).Text), " -p=", ""), t)
	for _, o := range more.given {
		c.play(o.role, o.value)
	}
	c.given, c.operands = append(c.given, more.given...), more.operands
}

func (c *call) scriptOrProgram(m manifest, verb string) {
	name, args := c.operand(0), c.from(1)
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	switch {
	case verb == "exec" && (c.has("-c --shell-mode") || c.name != "pnpm" && len(args) == 0):
		c.sh(effect.Join(c.operands, " "))
	case verb != "exec" && m.script(name.Text) != "":
		c.runScript(m, name.Text, args)
	case c.name == "bun" && strings.HasSuffix(name.Text, ".sh"):
		c.exec(words("sh", c.operands...)...)
	case c.name == "bun" && strings.ContainsAny(name.Text, "./"):
		c.runSource(javaScript)
	case name.Text != "" && (verb == "exec" || !c.has("-r --filter") && !wordlist.Has("test start env", name.Text)):
		c.exec(append([]effect.Value{name}, args...)...)
	}
}

// managePackages carries out the commands that npm and its kin share. The operands are those after the verb.
func (c *call) managePackages(verb string) {
	switch first := c.operand(0).Text; {
	case c.has("-h --help"), c.printsCache():
	case wordlist.Has(npmInstalls, verb) && len(c.operands) == 0 && !c.has("-g"):
		c.fetchPackages(nil)
		if !c.on("--dry-run --package-lock-only --lockfile-only") {
			c.lifecycle("preinstall install postinstall prepare")
		}
	case wordlist.Has(npmInstalls, verb):
		c.fetchPackages(c.withGitHubShorthand(c.operands))
	case verb == "publish":
		publish(c)
		c.lifecycle("prepublishOnly prepack prepare postpack publish postpublish")
	case verb == "create":
		createPackage(c)
	case verb == "pack":
		c.fetchPackages(c.operands)
		c.lifecycle("prepack prepare postpack")
	case verb == "version" && first != "":
		c.lifecycle("preversion version postversion")
	case c.on("--dry-run"):
	case verb == "unpublish":
		c.harm(effect.DestroyResource, strings.Replace(withdrawsPackage, "%s", either(first == "", "the package", first), 1))
	case verb == "deprecate" && c.operand(1).Text != "":
		c.harm(effect.Publish, "tells everyone who installs "+first+" that it is deprecated")
	case verb == "access" && (first == "public" || c.operand(1).Text == "status=public"):
		c.harm(effect.Publish, "makes a package public")
	case verb == "owner" && wordlist.Has("add rm remove", first):
		c.harm(effect.Publish, "changes who may publish a package")
	case verb == "token" && first == "create":
		c.print(effect.Opaque(effect.From(effect.Credential, "a new token for the registry")))
	case verb == "get" || wordlist.Has("config c", verb) && first == "get":
		c.showSetting(c.operand(len(c.operands) - 1))
	case wordlist.Has("config c set", verb) && !strings.Contains(effect.Line(c.operands), "registry"), verb == "pkg":
	default:
		c.fetchPackages(c.operands)
	}
}

// withGitHubShorthand spells out "user/repo".
func (c *call) withGitHubShorthand(specs []effect.Value) []effect.Value {
	specs = slices.Clone(specs)
	for i, spec := range specs {
		if strings.Count(spec.Text, "/") == 1 && spec.Known() && !strings.ContainsAny(spec.Text, "@:") && !strings.ContainsAny(spec.Text[:1], "./~") &&
			!strings.HasSuffix(spec.Text, ".tgz") && !c.Machine().Stat(c.Locate(spec)).Exists() {
			specs[i].Text = "github:" + spec.Text
		}
	}
	return specs
}

// runAllScripts is npm-run-all, whose operands are patterns with arguments.
func runAllScripts(c *call) {
	m := c.nearest("package.json", "scripts")
	for _, operand := range c.operands {
		pattern, args, _ := strings.Cut(strings.TrimSpace(operand.Text), " ")
		for _, name := range m.matching(pattern) {
			c.runScript(m, name, words(strings.TrimPrefix(args, "--")))
		}
	}
}

// turbo runs scripts in the packages of a workspace.
func turbo(c *call) {
	if c.name == "lerna" && c.operand(0).Text == "publish" {
		publish(c)
	} else if !c.has("--dry --dry-run --graph --help") {
		c.inPackages(c.values("--filter"), true, func(m manifest) {
			for _, task := range c.operands {
				c.runScript(m, task.Text, nil)
			}
		})
	}
}
