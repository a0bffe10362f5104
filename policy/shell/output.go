package shell

import (
	"slices"
	"strconv"

	"frisk/policy/effect"
)

type channelKind uint8

const (
	terminalChannel channelKind = iota // the transcript
	nullChannel
	pipeChannel   // collected, for a pipe, a substitution or a file
	lastingFile   // opened by exec: each print is a write of its own
	socketChannel // /dev/tcp
	inputChannel
	teeChannel // zsh writes to every target
)

// channel is what a file descriptor leads to.
type channel struct {
	kind   channelKind
	origin effect.Origin // of all that went into a pipe
	path   effect.Path
	host   string
	input  effect.Stream
	cursor string // the name under which the unread rest of the input is kept
	both   [2]*channel
}

// files are the descriptors 0 to 9; a nil one is closed.
type files [10]*channel

var (
	terminal      = channel{kind: terminalChannel}
	null          = channel{kind: nullChannel}
	standardFiles = files{&terminal, &terminal, &terminal}
)

func (f *files) with(fd int, c *channel) *files {
	next := *f
	if fd >= 0 && fd < len(next) {
		next[fd] = c
	}
	return &next
}

func (e *evaluator) input(stream effect.Stream) *channel {
	e.serial++
	return &channel{kind: inputChannel, input: stream, cursor: cursorPrefix + strconv.Itoa(e.serial)}
}

// unread is what a descriptor has left to read.
func (s *state) unread(fd int) effect.Stream {
	c := s.files[fd]
	switch {
	case c == nil || c.kind == nullChannel:
		return effect.Stream{}
	case c.kind == socketChannel:
		return effect.Opaque(effect.From(effect.Network, c.host))
	case c.kind != inputChannel:
		return effect.Opaque(nil)
	}
	switch rest := s.names.get(c.cursor); len(rest) {
	case 0:
		return c.input
	case 1:
		return effect.Literal(rest[0].value())
	}
	return effect.Opaque(c.input.Origin)
}

// chunk is a link in the history of what has been printed into pipes that are still open.
type chunk struct {
	previous *chunk
	depth    int
	to       *channel
	stream   effect.Stream
}

func (c *chunk) length() int {
	if c == nil {
		return 0
	}
	return c.depth
}

func (c *chunk) plus(to *channel, stream effect.Stream) *chunk {
	return &chunk{c, c.length() + 1, to, stream}
}

func (e *evaluator) print(s *state, fd int, stream effect.Stream) *state {
	return e.send(s, s.files[fd], stream)
}

// complain prints the error message that a command may give, where something collects it.
func (e *evaluator) complain(s *state) *state {
	if c := s.files[2]; c == nil || c.kind != pipeChannel {
		return s
	}
	return e.print(s, 2, effect.Either(effect.Stream{}, effect.Opaque(nil)))
}

func (e *evaluator) send(s *state, c *channel, stream effect.Stream) *state {
	switch {
	case c == nil:
	case c.kind == pipeChannel:
		if len(c.origin) < effect.MaxAlternatives {
			c.origin = c.origin.Plus(stream.Origin)
		}
		return s.with(func(s *state) { s.printed = s.printed.plus(c, stream) })
	case c.kind == teeChannel:
		return e.send(e.send(s, c.both[0], stream), c.both[1], stream)
	case c.kind == lastingFile:
		return e.record(s, effect.Write{Path: c.path, Mode: effect.Append, Content: stream})
	case len(stream.Origin) == 0:
	case c.kind == terminalChannel:
		return e.record(s, effect.Show{Origin: stream.Origin})
	case c.kind == socketChannel:
		return e.record(s, effect.Contact{Host: c.host, Sends: stream.Origin})
	}
	return s
}

// drain takes out what was printed into a pipe since a point in the history.
func (e *evaluator) drain(s *state, pipe *channel, since *chunk) (effect.Stream, *state) {
	tail, base := e.tail(s.printed, since.length())
	if len(tail) == 0 {
		return effect.Stream{}, s
	}
	for _, c := range tail {
		if c.to != pipe {
			base = base.plus(c.to, c.stream)
		}
	}
	return printedTo(pipe, tail), s.with(func(s *state) { s.printed = base })
}

// tail lists, oldest first, the chunks past a depth.
func (e *evaluator) tail(c *chunk, depth int) (tail []*chunk, base *chunk) {
	for ; c.length() > depth; c = c.previous {
		tail = append(tail, c)
	}
	e.spend(len(tail) / 16)
	slices.Reverse(tail)
	return tail, c
}

func printedTo(pipe *channel, chunks []*chunk) effect.Stream {
	var streams []effect.Stream
	for _, c := range chunks {
		if c.to == pipe {
			streams = append(streams, c.stream)
		}
	}
	return effect.Concat(streams...)
}

// joinPrinted turns what two branches printed into one chunk for each pipe, which is either's text.
func (e *evaluator) joinPrinted(a, b *chunk) *chunk {
	common, other := a, b
	for common != other {
		if common.length() > other.length() {
			common = common.previous
		} else {
			other = other.previous
		}
	}
	mine, _ := e.tail(a, common.length())
	theirs, _ := e.tail(b, common.length())
	var pipes []*channel
	for _, c := range slices.Concat(mine, theirs) {
		if !slices.Contains(pipes, c.to) {
			pipes = append(pipes, c.to)
			common = common.plus(c.to, effect.Either(printedTo(c.to, mine), printedTo(c.to, theirs)))
		}
	}
	return common
}
