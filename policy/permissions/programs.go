package permissions

import (
	"path/filepath"
	"slices"
	"strings"

	"frisk/config/wordlist"
)

// This file holds what the client believes about programs, which is less than policy/programs
// knows, and not always true. A list is words with spaces between them.

// harmlessVariables may be set in front of an allowed command.
const harmlessVariables = `CI NODE_ENV DEBIAN_FRONTEND GIT_TERMINAL_PROMPT LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME CHARSET TZ
	GOOS GOARCH GOEXPERIMENT GO111MODULE CGO_ENABLED RUST_LOG RUST_BACKTRACE PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE
	PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTEST_DEBUG TERM COLORTERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE
	LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS GCC_COLORS TIME_STYLE BLOCK_SIZE BLOCKSIZE`

func isHarmless(assignment string) bool {
	name, value, _ := strings.Cut(assignment, "=")
	return wordlist.Has(harmlessVariables, name) && value != "" && !strings.ContainsAny(value, "\"'`$\\~,=*")
}

// Each of the client's checks sees through its own set of wrappers.
const (
	readOnlyWrappers = "command builtin noglob timeout"
	editWrappers     = "command builtin noglob time nice nohup stdbuf"
	allowWrappers    = editWrappers + " timeout xargs"
	pathWrappers     = editWrappers + " timeout env"
	anyWrapper       = pathWrappers + " xargs sudo doas exec setsid watch flock ionice strace" // for deny and ask rules
)

// launchers start other commands, so that only a rule for the exact line allows them.
const launchers = "eval source . exec setsid watch flock ionice strace"

// layers lists a command, then what is left of it as each wrapper comes off.
func layers(words []word, wrappers string) [][]word {
	const most = 16
	all := [][]word{words}
	for len(all) < most && wordlist.Has(wrappers, filepath.Base(words[0].text)) {
		if wrappers == allowWrappers && !isPlainWrapper(words) {
			break
		}
		if words = wrapped(words); words == nil {
			break
		}
		all = append(all, words)
	}
	return all
}

func innermost(words []word, wrappers string) []word {
	all := layers(words, wrappers)
	return all[len(all)-1]
}

// isPlainWrapper rules out a path to a wrapper, and xargs with flags.
func isPlainWrapper(words []word) bool {
	return !strings.Contains(words[0].text, "/") && (words[0].text != "xargs" || len(words) > 1 && !isFlag(words[1].text))
}

// wrapped returns the command that a wrapper runs, or nil.
func wrapped(words []word) []word {
	name, valued, operands := filepath.Base(words[0].text), "", 0
	switch name {
	case "timeout", "flock":
		valued, operands = "-s -k -w --signal --kill-after", 1
	case "nice", "watch", "ionice":
		valued = "-n -c"
	case "stdbuf":
		valued = "-i -o -e"
	case "xargs":
		valued = "-n -I -P -L -d -a -s -E"
	case "env", "sudo", "doas":
		valued = "-u -g -C -D -p"
	}
	for i := 1; i < len(words); i++ {
		switch arg := words[i].text; {
		case name == "command" && strings.EqualFold(arg, "-v"):
			return nil
		case wordlist.Has(valued, arg):
			i++
		case isFlag(arg), wordlist.Has("env sudo", name) && strings.Contains(arg, "="):
		case operands > 0:
			operands--
		default:
			return words[i:]
		}
	}
	return nil
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") }

// hasFlag looks for one of a list of flags, alone, in a cluster or with its value attached.
func hasFlag(args []string, flags string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		isCluster := len(arg) > 2 && arg[0] == '-' && arg[1] != '-'
		return wordlist.Has(flags, name) || isCluster && strings.ContainsFunc(arg[1:], func(r rune) bool { return wordlist.Has(flags, "-"+string(r)) })
	})
}

// writers change the files that they name. So does sed, unless it only prints.
const writers = "touch mkdir cp mv rm rmdir tee"

func writesOperands(words []word) bool {
	return wordlist.Has(writers, words[0].text) || words[0].text == "sed" && !sedPrints(words)
}

// isPlainEdit reports whether acceptEdits runs a command, as long as its paths may be written.
func isPlainEdit(words []word) bool {
	return wordlist.Has("touch mkdir cp rm rmdir", words[0].text) || words[0].text == "sed" && sedSubstitutes(words, "-i -E -r")
}

// filesOf picks the words that the client takes for files.
func filesOf(words []word) []word {
	name, args := words[0].text, words[1:]
	if name == "git" && len(args) > 0 && wordlist.Has("diff grep", args[0].text) {
		name, args = args[0].text, args[1:]
	}
	switch {
	case name == "find":
		end := slices.IndexFunc(args, func(w word) bool { return wordlist.Has("( !", w.text) || len(w.text) > 2 && isFlag(w.text) })
		if end >= 0 {
			args = args[:end]
		}
		return operandsOf(args, "")
	case wordlist.Has("grep egrep fgrep rg", name):
		return afterScript(args, "-e -A -B -C -m -g -t -T --glob --type --include --exclude --exclude-dir")
	case wordlist.Has("sed awk jq", name):
		return afterScript(args, "-e -F -v")
	case wordlist.Has("head tail", name):
		return operandsOf(args, "-n -c")
	case wordlist.Has("cut paste column sort uniq stat", name):
		return operandsOf(args, "-d -f -k -s -t --format")
	case wordlist.Has(writers+" ls cat wc file diff cmp comm nl tac rev fold fmt expand od hexdump strings base64 sha256sum sha1sum md5sum", name):
		return operandsOf(args, "")
	}
	return nil
}

// operandsOf drops flags, and the word after each that is valued.
func operandsOf(args []word, valued string) []word {
	var operands []word
	for i := 0; i < len(args); i++ {
		if wordlist.Has(valued, args[i].text) {
			i++
		} else if !isFlag(args[i].text) {
			operands = append(operands, args[i])
		}
	}
	return operands
}

// afterScript is operandsOf for a program whose first operand is a pattern or a script, unless a flag gives one.
func afterScript(args []word, valued string) []word {
	operands := operandsOf(args, valued)
	if len(operands) > 0 && !hasFlag(texts(args), "-e -f --files") {
		return operands[1:]
	}
	return operands
}
