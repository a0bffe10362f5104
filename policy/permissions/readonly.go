package permissions

import (
	"slices"
	"strings"
	"unicode"

	"frisk/config/wordlist"
)

// anyArguments are read-only whatever follows them.
const anyArguments = `cd ls cat head tail wc stat du df diff cmp comm cut paste column tr nl tac rev fold fmt expand numfmt od hexdump strings
	sha256sum sha1sum md5sum basename dirname realpath readlink echo seq expr sleep true false pwd whoami id groups uname arch nproc
	uptime free locale cal which type history help`

const findActions = "-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls"

// OnlyReads reports whether a program is read-only whatever its arguments.
func OnlyReads(program string) bool { return wordlist.Has(anyArguments, program) }

// isReadOnly reports whether the client runs a command with no rule, as long as its paths may be read.
func isReadOnly(words []word) bool {
	name, args := words[0].text, texts(words[1:])
	some := func(is func(word) bool) bool { return slices.ContainsFunc(words[1:], is) }
	switch {
	case some(func(w word) bool { return w.expanded && strings.Contains(w.raw, "$?") }):
		return false
	case OnlyReads(name):
		return true
	case name == "[" || name == "test":
		return !some(func(w word) bool { return w.expanded }) && !hasFlag(args, "-a -o -v") && (name == "[" || !slices.Contains(args, "="))
	case name == "printf":
		return !hasFlag(args, "-v")
	case name == "find":
		return !some(func(w word) bool { return w.glob }) && !hasFlag(args, findActions)
	case name == "jq":
		return !some(func(w word) bool { return w.glob || w.text == "env" }) && !hasFlag(args, "-f -L --from-file --rawfile --slurpfile")
	case some(func(w word) bool { return strings.Contains(w.text, "$") }):
		return false
	case wordlist.Has("grep egrep fgrep", name):
		return true
	}
	// The rest have their flags checked, and a glob could become one.
	return !some(func(w word) bool { return w.glob }) && flagsOnlyRead(words, name, args)
}

func flagsOnlyRead(words []word, name string, args []string) bool {
	line := strings.Join(args, " ")
	switch name {
	case "git":
		return len(args) > 0 && gitOnlyReads(args[0], args[1:])
	case "docker":
		return len(args) > 0 && wordlist.Has("ps images logs inspect", args[0])
	case "node":
		return wordlist.Has("-v --version", line)
	case "python", "python3":
		return line == "--version"
	case "claude":
		return wordlist.Has("-h --help", line)
	case "sed":
		return sedPrints(words) || sedSubstitutes(words, "-E -r") && len(filesOf(words)) == 0
	case "xargs":
		inner := wrapped(words)
		return inner != nil && wordlist.Has("echo printf wc grep head tail", inner[0].text) &&
			!slices.ContainsFunc(args[:len(args)-len(inner)], hasAttachedValue)
	case "uniq", "hostname":
		return len(operandsOf(words[1:], "-f -s -w")) == 0 && !hasFlag(args, "-F -b")
	case "date":
		sets := slices.ContainsFunc(operandsOf(words[1:], "-d -r"), func(w word) bool { return !strings.HasPrefix(w.text, "+") })
		return !sets && !hasFlag(args, "-s -f --set --file")
	case "ps":
		return !slices.ContainsFunc(args, func(arg string) bool { return arg == "-o" || !isFlag(arg) && strings.Contains(arg, "e") })
	case "sort":
		return !hasFlag(args, "-o --output --compress-program") && !slices.ContainsFunc(args, hasAttachedValue)
	case "rg":
		return !hasFlag(args, "-z --pre --search-zip --files")
	case "fd", "fdfind":
		return !hasFlag(args, "-x -X -l --exec --exec-batch")
	case "tree", "base64", "file", "man":
		return !hasFlag(args, "-o -R -C -P --output")
	case "lsof", "pgrep", "netstat", "ss", "tput":
		return !hasFlag(args, "-K -D --kill")
	}
	return false
}

// hasAttachedValue spots -k2 and -U5, which the client takes for flags that it does not know. -5 is a count.
func hasAttachedValue(arg string) bool {
	return len(arg) > 2 && arg[0] == '-' && unicode.IsLetter(rune(arg[1])) && strings.ContainsFunc(arg[1:], func(r rune) bool { return !unicode.IsLetter(r) })
}

// sedScript returns the script of a sed command whose flags are all in a list.
func sedScript(words []word, flags string) string {
	operands := operandsOf(words[1:], "")
	if len(operands) == 0 || slices.ContainsFunc(words[1:], func(w word) bool { return isFlag(w.text) && !wordlist.Has(flags, w.text) }) {
		return ""
	}
	return operands[0].text
}

// sedPrints recognises sed -n with a script that prints lines by number.
func sedPrints(words []word) bool {
	script := sedScript(words, "-n -E -r")
	return hasFlag(texts(words), "-n") && strings.HasSuffix(script, "p") && strings.Trim(script, "0123456789,p; ") == ""
}

// sedSubstitutes recognises a single s/a/b/.
func sedSubstitutes(words []word, flags string) bool {
	pieces := strings.Split(strings.ReplaceAll(sedScript(words, flags), `\/`, ""), "/")
	return len(pieces) == 4 && pieces[0] == "s" && strings.Trim(pieces[3], "gpiImM123456789") == ""
}

// gitFlags are the long flags that the client knows to be harmless.
const gitFlags = `-- --contains --no-contains --get --abbrev-commit --abbrev-ref --absolute-git-dir --after --all --always --ancestry-path --author --before --binary
	--branch --branches --cached --check --cherry-pick --color --color-words --committer --count --date --date-order --decorate
	--deleted --diff-filter --directory --dirstat --dirty --email --error-unmatch --exact-match --exclude-standard --exit-code
	--extended-regexp --files-with-matches --find-renames --first-parent --fixed-strings --follow --fork-point --format
	--full-history --full-index --full-name --git-common-dir --git-dir --graph --grep --histogram --ignore-all-space
	--ignore-blank-lines --ignore-case --ignore-space-change --ignored --is-ancestor --is-inside-work-tree --left-right
	--line-number --line-porcelain --list --long --match --max-count --merged --merges --minimal --modified --name-only
	--name-status --no-color --no-decorate --no-ext-diff --no-index --no-merged --no-merges --no-patch --no-renames --no-walk
	--numbered --numstat --oneline --others --patch --patience --points-at --porcelain --pretty --quiet --relative-date --remotes
	--reverse --short --shortstat --show-cdup --show-current --show-prefix --show-toplevel --since --skip --sort --source --stage
	--staged --stat --symbolic-full-name --tags --topo-order --unmerged --until --untracked --untracked-files --verbose --verify
	--walk-reflogs --word-diff`

func gitOnlyReads(subcommand string, args []string) bool {
	unknown := func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return hasAttachedValue(arg) || strings.HasPrefix(arg, "--") && !wordlist.Has(gitFlags, name)
	}
	if slices.ContainsFunc(args, unknown) {
		return false
	}
	first := ""
	if len(args) > 0 {
		first = args[0]
	}
	named := slices.ContainsFunc(args, func(arg string) bool { return !isFlag(arg) })
	switch subcommand {
	case "branch", "tag":
		return !hasFlag(args, "-d -D -m -M -c -C -f -u") && (!named || hasFlag(args, "-l --list --contains --no-contains --merged --no-merged --points-at"))
	case "status":
		return !slices.ContainsFunc(args, func(arg string) bool { return len(arg) > 2 && strings.HasPrefix(arg, "-u") })
	case "remote", "ls-remote":
		return !named
	case "stash":
		return wordlist.Has("list show", first)
	case "worktree":
		return first == "list"
	case "config":
		return first == "--get"
	case "reflog":
		return !wordlist.Has("expire delete drop", first)
	}
	return wordlist.Has("log diff show blame rev-parse rev-list ls-files shortlog describe grep merge-base cat-file for-each-ref", subcommand)
}
