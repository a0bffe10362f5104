package programs

import (
	"path"
)

// interpreterPrograms run code in another language than the shell's.
var interpreterPrograms = []program{
	{names: "python pypy py", flags: "-c= -m= -W= -X=", traits: ordered, run: python},
	{names: "php", flags: "-d= -c=", traits: ordered, run: runSource},
	{names: "ruby", flags: "-I= -r= -S", traits: ordered, run: runSource},
	{names: "uv", flags: pythonFlags, traits: ordered, verbs: []verb{{words: "run", run: runAfterFlags}, {words: "tool run", run: func(c *call) { c.exec(words("uvx", c.operands...)...) }}}},
	{names: "poetry pipenv pdm hatch rye pipx", flags: "-C|--directory=dir --spec=", traits: ordered, verbs: []verb{{words: "run", run: runAfterFlags}}},
	{names: "bundle bundler", traits: ordered, verbs: []verb{{words: "exec", run: runAfterFlags}}},
	{names: "npm", flags: nodeFlags, verbs: []verb{{words: "exec|x", run: runPackage}}},
	{names: "pnpm yarn bun", flags: nodeFlags, traits: ordered, verbs: []verb{{words: "exec|dlx|x|run", run: runPackage}, {words: "install|i|add|remove|rm|test"}}, run: runPackage},
}

func python(c *call) {
	for i, arg := range c.args {
		if arg.Text == "-m" {
			c.exec(c.args[i+1:]...)
			return
		}
	}
	runSource(c)
}

// runSource starts a framework's own launcher as the program that it is.
func runSource(c *call) {
	if name := path.Base(c.operand(0).Text); among(name, "manage.py artisan console rails rake") {
		c.exec(words(name, c.from(1)...)...)
	} else {
		c.handOver(c.operands)
	}
}
