package programs

import (
	"path"
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
)

// runnerPrograms start a tool inside an environment of packages, and may fetch it first.
var runnerPrograms = []program{
	{names: "npx bunx pnpx", flags: nodeFlags + " -p|--package= -c|--call=shell", traits: ordered, run: runPackage},
	{names: "corepack", traits: ordered, verbs: []verb{{words: "enable|disable|prepare|install|use|up|pack|cache"}}, run: runPackage},
	{names: "uvx", flags: pythonFlags, traits: ordered, run: runPackage},
	{names: "conda mamba micromamba", flags: "-n|--name= -p|--prefix= -r|--root-prefix= --cwd=dir -c|--channel=", traits: ordered, verbs: []verb{{words: "run", run: runAfterFlags}}},
	{names: "pixi", flags: "-e|--environment= --manifest-path= -s|--spec=", traits: ordered, verbs: []verb{{words: "run|exec|r|x", run: runAfterFlags}}},
	{names: "asdf rbenv pyenv nodenv goenv", traits: ordered, verbs: []verb{{words: "exec", run: runOperands}}},
	{names: "mise rtx", flags: "-C|--cd=dir -E|--env= -j|--jobs= -c|--command=shell", verbs: []verb{{words: "exec|x", run: runAfterDashes}}},
	{names: "fnm volta devbox", flags: "--using= --node= --npm= --yarn=", traits: ordered, verbs: []verb{{words: "exec|run", run: runAfterFlags}}},
	{names: "rustup", traits: ordered, verbs: []verb{{words: "run *", run: runOperands}}},
	{names: "pipx", traits: ordered, verbs: []verb{{words: "run", run: runFetched}}, run: installPackages},
	{names: "nix-shell", flags: "--run|--command=shell"},
	{names: "nix", run: nix},
}

const (
	nodeFlags   = "--registry= --userconfig= --cache= --loglevel= --node-options= -w|--workspace="
	pythonFlags = "--from|--spec= -w|--with= --with-requirements= --with-editable= -p|--python= --project= --directory=dir --package= --extra= --group= --only-group= --no-group= --env-file=envfile --cache-dir= --config-file= --color= -i|--index-url|--default-index= --index|--extra-index-url= -f|--find-links="
)

// runAfterFlags starts the command that follows a subcommand's own flags.
func runAfterFlags(c *call) {
	const flags = pythonFlags + " -n|--name= --prefix= --cwd=dir -e|--environment= --manifest-path= --using= --node= --npm= --yarn="
	c.follow(&program{flags: flags, traits: ordered, run: runTool}, c.operands)
}

// runTool starts a program, or a Python file.
func runTool(c *call) {
	if c.fetchPackages(nil); strings.HasSuffix(c.operand(0).Text, ".py") || c.operand(0).Text == "-" {
		c.operands = words("python", c.operands...)
	}
	c.exec(c.operands...)
}

func runFetched(c *call) { c.exec(words("uvx", c.operands...)...) }

func runAfterDashes(c *call) {
	if c.beforeDashes > 0 {
		c.exec(c.from(c.beforeDashes - 1)...)
	}
}

func nix(c *call) {
	for i, arg := range c.args {
		if wordlist.Has("-c --command", arg.Text) {
			c.exec(c.args[i+1:]...)
			return
		}
	}
}

// runPackage starts the program of the package that the first operand names.
func runPackage(c *call) {
	if c.fetchPackages(c.operands[:min(1, len(c.operands))]); len(c.operands) == 0 {
		return
	}
	name, args := c.operands[0], c.from(1)
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	c.exec(append([]effect.Value{name.With(programOf(name.Text))}, args...)...)
}

// programOf names the program that a package installs: "prisma@5" and "@railway/cli" give prisma and railway.
func programOf(spec string) string {
	if spec == "" || strings.ContainsAny(spec[:1], "./") {
		return spec
	}
	name := strings.TrimPrefix(spec, "npm:")
	if end := strings.IndexAny(name[min(1, len(name)):], "@=<>["); end >= 0 {
		name = name[:end+1]
	}
	switch name {
	case "netlify-cli", "firebase-tools", "eas-cli", "dotenv-cli":
		return name[:strings.IndexByte(name, '-')]
	case "aws-cdk":
		return "cdk"
	case "awscli":
		return "aws"
	}
	if scope, rest, scoped := strings.Cut(name, "/"); scoped && strings.HasPrefix(scope, "@") && rest == "cli" {
		return scope[1:]
	}
	return path.Base(name)
}
