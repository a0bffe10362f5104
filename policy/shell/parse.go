package shell

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxParserFrames lets the parser nest some hundreds of levels. It has no limit of
// its own, and a stack overflow cannot be recovered.
const maxParserFrames = 6000

var errTooDeep = errors.New("it nests too deeply")

// Parse reads bash. The error says that the text has a syntax error, or that
// bash may see a command in it that the tree does not show. The tree holds
// whatever could be read, and is shallow enough to walk, chains of "&&", "||" and "|" apart.
func Parse(text string) (*syntax.File, error) {
	parser := syntax.NewParser(syntax.KeepComments(true))
	file, err := parser.Parse(&shallowReader{rest: text}, "")
	if file == nil {
		file = &syntax.File{}
	}
	hidden := findHidden(file, text)
	switch {
	case errors.Is(hidden, errTooDeep) || errors.Is(err, errTooDeep):
		return &syntax.File{}, errTooDeep
	case err != nil:
		return file, fmt.Errorf("the shell text does not parse (%w)", err)
	}
	return file, hidden
}

// shallowReader fails once the parser, which reads a kilobyte at a time, has recursed too far.
type shallowReader struct {
	rest  string
	begun bool
	text  strings.Reader
}

func (r *shallowReader) Read(p []byte) (int, error) {
	if !r.begun {
		r.text.Reset(r.rest)
		r.begun = true
	} else if r.text.Len() > 0 && runtime.Callers(maxParserFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.text.Read(p)
}

// link is a command of a chain, and the operator before it.
type link struct {
	op   syntax.BinCmdOperator
	stmt *syntax.Stmt
}

func pipes(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

// chain flattens a pipeline or an and-or list, whose tree is as deep as it is long.
func chain(last *syntax.BinaryCmd) []link {
	length := 2
	for c := earlier(last); c != nil; c = earlier(c) {
		length++
	}
	links := make([]link, length)
	for c := last; c != nil; c = earlier(c) {
		length--
		links[length], links[length-1].stmt = link{c.Op, c.Y}, c.X
	}
	return links
}

func earlier(c *syntax.BinaryCmd) *syntax.BinaryCmd {
	if left, chained := c.X.Cmd.(*syntax.BinaryCmd); chained && pipes(left.Op) == pipes(c.Op) && !c.X.Negated && len(c.X.Redirs) == 0 {
		return left
	}
	return nil
}
