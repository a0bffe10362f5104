package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"frisk/policy/effect"
)

// opened is a file that a redirect writes.
type opened struct {
	channel *channel
	mode    effect.WriteMode
}

// consumer is a >(...) that waits for what the command writes to its path.
type consumer struct {
	path  effect.Path
	stmts []*syntax.Stmt
}

const descriptorFolder = "/dev/fd/"

// redirected runs something with redirects in place, and then writes the files.
func (r *reading) redirected(redirects []*syntax.Redirect, run func() flow) flow {
	outer, since := r.s.files, r.s.printed
	writes := r.open(redirects)
	consumers := r.consumers
	if r.consumers = nil; !r.proceed() {
		return flow{}
	}
	start := r.s
	f := run()
	if len(redirects) == 0 && len(consumers) == 0 {
		return f
	}
	end := r.whatever(f)
	if end == nil { // it left by exit, return or break: the files are written all the same
		for _, w := range writes {
			r.record(start, effect.Write{Path: w.channel.path, Mode: w.mode, Content: effect.Opaque(w.channel.origin)})
		}
		return f
	}
	end = end.with(func(s *state) { s.files = outer })
	for _, w := range writes {
		var content effect.Stream
		if content, end = r.drain(end, w.channel, since); w.mode == effect.Replace && readsItself(content, end.machine.Real(w.channel.path, true)) {
			content = effect.Stream{} // the shell emptied it before it was read
		}
		end = r.record(end, effect.Write{Path: w.channel.path, Mode: w.mode, Content: content})
	}
	for _, c := range consumers {
		fed := end.with(func(s *state) { s.files = s.files.with(0, r.input(end.machine.Open(c.path))) })
		if done := r.whatever(r.subshell(fed, func(s *state) flow { return r.list(s, c.stmts) })); done != nil {
			end = end.after(done)
		}
	}
	if len(writes) == 0 && len(consumers) == 0 {
		return f.then(func(s *state) *state { return s.with(func(s *state) { s.files = outer }) })
	}
	return f.then(func(s *state) *state {
		return s.with(func(s *state) { s.files, s.machine, s.printed = outer, end.machine, end.printed })
	})
}

func readsItself(content effect.Stream, file effect.Path) bool {
	return len(content.Origin) == 1 && content.Origin[0].Kind == effect.File && content.Origin[0].Name == file.Name && !content.Origin[0].Held
}

// redirectsAlone is a statement without a command. In zsh, and in $(<file), it copies its input.
func (e *evaluator) redirectsAlone(s *state, redirects []*syntax.Redirect, copies bool) flow {
	return e.each(s, func(r *reading) flow {
		return r.redirected(redirects, func() flow {
			if copies && r.s.files[0] != s.files[0] {
				return either(r.print(r.s, 1, r.s.unread(0)))
			}
			return succeed(r.s)
		})
	})
}

// redirectShell is "exec" without a command: the redirects last.
func (r *reading) redirectShell(redirects []*syntax.Redirect) flow {
	for _, w := range r.open(redirects) {
		if strings.HasPrefix(w.channel.path.Name, descriptorFolder) {
			w.channel.kind = terminalChannel // most likely a tee
			continue
		}
		w.channel.kind = lastingFile
		r.s = r.record(r.s, effect.Write{Path: w.channel.path, Mode: w.mode, Content: effect.Opaque(nil)})
	}
	return r.redirected(nil, func() flow { return succeed(r.s) })
}

// forcedRedirects reads "command >! file" as zsh does: bash would write to a file named "!".
func (r *reading) forcedRedirects(argv []effect.Value, redirects []*syntax.Redirect) ([]effect.Value, []*syntax.Redirect) {
	i := slices.IndexFunc(redirects, func(redirect *syntax.Redirect) bool { return redirect.Word.Lit() == "!" })
	if i < 0 || len(argv) < 2 {
		return argv, redirects
	}
	forced := *redirects[i]
	forced.Word = &syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{Value: argv[len(argv)-1].Text}}}
	return argv[:len(argv)-1], slices.Replace(slices.Clone(redirects), i, i+1, &forced)
}

// open puts redirects into effect, and lists the files that they write.
func (r *reading) open(redirects []*syntax.Redirect) (writes []opened) {
	for _, redirect := range redirects {
		fd, c := 0, (*channel)(nil)
		both := redirect.Op == syntax.RdrAll || redirect.Op == syntax.AppAll
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			c = r.input(effect.Literal(r.heredoc(redirect)))
		case syntax.WordHdoc:
			c = r.input(effect.Literal(r.concat(r.word(redirect.Word), effect.Text("\n"))))
		case syntax.RdrIn, syntax.RdrInOut, syntax.DplIn:
			c = r.openInput(redirect)
		default:
			fd = 1
			target := r.target(redirect.Word)
			if c = r.duplicate(redirect, target); c == nil {
				both = both || redirect.Op == syntax.DplOut
				c, writes = r.openOutput(redirect.Op, target, writes)
			}
		}
		if redirect.N != nil {
			var err error
			if fd, err = strconv.Atoi(redirect.N.Value); err != nil {
				fd = -1 // {name}>file
				r.bindScalar(strings.Trim(redirect.N.Value, "{}"), somethings[0])
			}
		}
		if old := r.s.files[1]; fd == 1 && r.code.dialect == Zsh && old != nil && old.kind == pipeChannel && old.path.Name == "" && r.forks > 0 {
			c = &channel{kind: teeChannel, both: [2]*channel{old, c}}
		}
		r.s = r.s.with(func(s *state) {
			if s.files = s.files.with(fd, c); both {
				s.files = s.files.with(2, c)
			}
		})
	}
	return writes
}

func (r *reading) target(word *syntax.Word) effect.Value {
	fields := r.fields([]*syntax.Word{word})
	switch {
	case len(fields) == 0:
		return effect.Value{}
	case len(fields) > 1 && r.code.dialect == Zsh:
		r.unjudged(r.s, "zsh redirects to every file that the word names")
	}
	return fields[0]
}

// duplicate returns the channel that a target such as "2" in ">&2", or /dev/stderr, stands for.
func (r *reading) duplicate(redirect *syntax.Redirect, target effect.Value) *channel {
	name := target.Text
	if redirect.Op == syntax.DplIn || redirect.Op == syntax.DplOut {
		if name = strings.TrimSuffix(name, "-"); name == "" {
			return &null
		} else if strings.Trim(name, "0123456789"+effect.Gap) == "" && len(name) > 1 {
			return &terminal
		}
		name = descriptorFolder + name
	}
	if kind, rest, _ := strings.Cut(strings.TrimPrefix(name, "/dev/"), "/"); strings.HasPrefix(name, "/dev/") && (kind == "tcp" || kind == "udp") {
		host, _, _ := strings.Cut(strings.ToLower(rest), "/")
		r.s = r.record(r.s, effect.Contact{Host: host, Sends: target.Flow()})
		return &channel{kind: socketChannel, host: host}
	}
	return r.s.device(name)
}

// device returns the channel that a special file's name stands for, or nil.
func (s *state) device(name string) *channel {
	fd := -1
	switch name {
	case "/dev/null", "":
		return &null
	case "/dev/tty":
		return &terminal
	case "/dev/stdin":
		fd = 0
	case "/dev/stdout":
		fd = 1
	case "/dev/stderr":
		fd = 2
	default:
		if digit := strings.TrimPrefix(strings.TrimPrefix(name, descriptorFolder), "/proc/self/fd/"); len(digit) == 1 && digit != name {
			fd = int(digit[0]) - '0'
		}
	}
	if fd < 0 || fd >= len(s.files) {
		return nil
	} else if s.files[fd] == nil {
		return &null
	}
	return s.files[fd]
}

func (r *reading) openInput(redirect *syntax.Redirect) *channel {
	target := r.target(redirect.Word)
	if c := r.duplicate(redirect, target); c != nil {
		return c
	}
	file := r.locate(target)
	if r.s = r.record(r.s, effect.Read{Path: file}); redirect.Op == syntax.RdrInOut {
		r.s = r.record(r.s, effect.Write{Path: file, Mode: effect.Append, Content: effect.Opaque(nil)})
	}
	return r.input(r.s.machine.Open(file))
}

func (r *reading) openOutput(op syntax.RedirOperator, target effect.Value, writes []opened) (*channel, []opened) {
	w := opened{channel: &channel{kind: pipeChannel, path: r.locate(target)}}
	if op == syntax.AppOut || op == syntax.AppAll {
		w.mode = effect.Append
	}
	return w.channel, append(writes, w)
}

func (r *reading) heredoc(redirect *syntax.Redirect) effect.Value {
	if redirect.Hdoc == nil {
		return effect.Value{}
	}
	quoted := redirect.Word.Lit() == "" || strings.Contains(redirect.Word.Lit(), `\`)
	var pieces []effect.Value
	for i, part := range redirect.Hdoc.Parts {
		literal, plain := part.(*syntax.Lit)
		if !plain {
			pieces = append(pieces, r.joined([]syntax.WordPart{part}, inQuotes))
			continue
		}
		text := literal.Value
		if redirect.Op == syntax.DashHdoc {
			text = withoutTabs(text, i == 0)
		}
		if !quoted {
			text = unescapeOnly(text, "$`\\")
		}
		pieces = append(pieces, r.literal(text))
	}
	return r.concat(pieces...)
}

func withoutTabs(text string, startsLine bool) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 || startsLine {
			lines[i] = strings.TrimLeft(line, "\t")
		}
	}
	return strings.Join(lines, "\n")
}

// processSubstitution gives <(...) and >(...) a path in the overlay, where any program can find it.
func (r *reading) processSubstitution(node *syntax.ProcSubst) effect.Value {
	r.serial++
	file := effect.Path{Name: descriptorFolder + strconv.Itoa(62+r.serial)}
	var content effect.Stream
	if node.Op == syntax.CmdOut {
		r.consumers = append(r.consumers, consumer{file, node.Stmts})
	} else {
		pipe := &channel{kind: pipeChannel}
		content = effect.Opaque(nil)
		inner := r.s.with(func(s *state) { s.files = s.files.with(1, pipe) })
		if end := r.whatever(r.subshell(inner, func(s *state) flow { return r.list(s, node.Stmts) })); end != nil {
			content, end = r.drain(end, pipe, r.s.printed)
			r.s = r.s.after(end)
		}
	}
	r.s = r.s.on(r.s.machine.After(effect.Write{Path: file, Content: content}))
	return effect.Text(file.Name)
}
