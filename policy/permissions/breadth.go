package permissions

import (
	"path"
	"slices"
	"strings"
)

// anything stands in a sample for text that only a wildcard can match.
const anything = "\x00"

// Covers reports whether r matches every call that other matches. When unsure it says no.
func (r *Rule) Covers(other *Rule, dirs Dirs) bool {
	switch {
	case other.Tool == "" || strings.HasPrefix(other.Pattern, "!"):
		return false
	case r.Pattern == "":
		// A bare Edit is about one tool, and Edit(x) about all that write.
		return (other.Pattern == "" || other.Tool != string(Editing)) && r.MatchesTool(other.sampleTool())
	case other.Pattern == "":
		return false
	case r.Tool == string(Reading) && other.Tool == string(Editing) && r.Behavior == Deny:
		return r.coversPaths(other, dirs)
	case r.Tool != other.Tool:
		return false
	}
	switch r.Tool {
	case "Bash":
		return !slices.ContainsFunc(other.sampleCommands(), func(text string) bool { return !r.MatchesCommand(text) })
	case "WebFetch":
		host, ok := strings.CutPrefix(other.Pattern, "domain:")
		return ok && r.MatchesHost(strings.ReplaceAll(host, "*", anything))
	case string(Reading), string(Editing):
		return r.coversPaths(other, dirs)
	}
	return r.Pattern == other.Pattern
}

func (r *Rule) sampleTool() string {
	name := strings.ReplaceAll(r.Tool, "*", anything)
	if server, ok := strings.CutPrefix(name, "mcp__"); ok && !strings.Contains(server, "__") {
		return name + "__" + anything
	}
	return name
}

func (r *Rule) sampleCommands() []string {
	if prefix, ok := strings.CutSuffix(r.Pattern, ":*"); ok {
		return []string{prefix, prefix + " " + anything}
	}
	sample := strings.ReplaceAll(r.Pattern, "*", anything)
	if alone, ok := strings.CutSuffix(sample, " "+anything); ok && !strings.Contains(alone, anything) {
		return []string{alone, sample}
	}
	return []string{sample}
}

func (r *Rule) coversPaths(other *Rule, dirs Dirs) bool {
	roots, pattern := other.roots(dirs)
	g := compile(pattern, other.Behavior == Allow)
	sample := strings.NewReplacer("**", anything+"/"+anything, "*", anything).Replace(g.pattern)
	if g.folderOnly || strings.HasSuffix(pattern, "/**") {
		sample += "/" + anything
	}
	covered := func(under string) bool { return r.MatchesPath(dirs, path.Join(roots[0], under, sample)) }
	return roots[0] != "" && covered("") && (!g.anyDepth || covered(anything)) &&
		(g.pattern != "**" || r.MatchesPath(dirs, path.Join(roots[0], anything)))
}

// GrantsCode reports whether an allow rule lets the agent run any code that it likes, and
// gives the start of a command that does so. Running the project's own scripts does not count.
func (r *Rule) GrantsCode() (through string, grants bool) {
	if r.Tool != "Bash" && r.Tool != "PowerShell" || r.IsExact() {
		return "", false
	}
	opening := r.Pattern[:max(firstStar(r.Pattern), 0)]
	if prefix, ok := strings.CutSuffix(r.Pattern, ":*"); ok {
		opening = prefix + " "
	}
	opening = plainProgram(opening)
	for _, runner := range slices.Concat(takesCode, takesProgram) {
		if strings.HasPrefix(runner+" ", opening) {
			return runner, true
		}
	}
	return startsWithOne(opening, takesCode)
}

// RunsCode reports whether a command is handed code, or another program, to run.
func RunsCode(argv []string) bool {
	_, found := startsWithOne(plainProgram(strings.Join(argv, " ")+" "), slices.Concat(takesCode, takesProgram))
	return found
}

func startsWithOne(text string, runners []string) (string, bool) {
	for _, runner := range runners {
		if strings.HasPrefix(text, runner+" ") {
			return runner, true
		}
	}
	return "", false
}

// plainProgram drops the folder and the version from a command's first word: /usr/bin/python3.12 is python.
func plainProgram(text string) string {
	program, rest, spaced := strings.Cut(text, " ")
	if plain := strings.TrimRight(path.Base(program), "0123456789."); plain != "" && !strings.HasSuffix(program, "/") {
		program = plain
	}
	if spaced {
		return program + " " + rest
	}
	return program
}

// takesCode are the starts of commands whose next word is source code.
var takesCode = []string{
	"sh -c", "bash -c", "bash -lc", "zsh -c", "dash -c", "ksh -c", "fish -c", "pwsh -c", "pwsh -Command", "powershell -Command", "eval",
	"python -c", "node -e", "node -p", "node --eval", "deno eval", "bun -e", "tsx -e", "ts-node -e", "ruby -e", "perl -e",
	"php -r", "lua -e", "Rscript -e", "osascript -e",
}

// takesProgram are the starts of commands whose next words choose a program, or are a script.
var takesProgram = []string{
	"env", "exec", "sudo", "doas", "su", "xargs", "watch", "setsid", "parallel", "source", ".", "ssh", "awk", "gawk", "git -c",
	"python -", "npx", "bunx", "pnpx", "uvx", "npm exec", "npm x", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x", "deno run",
	"uv run", "uv tool run", "pipx run", "poetry run", "pipenv run", "pdm run", "conda run", "bundle exec", "go run",
	"direnv exec", "mise exec", "devbox run", "nix run", "nix-shell",
	"docker run", "docker exec", "docker compose run", "docker compose exec", "podman run", "podman exec", "kubectl exec", "kubectl run",
}
