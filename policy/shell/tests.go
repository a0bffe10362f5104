package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"frisk/policy/effect"
	"frisk/policy/machine"
)

// test decides [[ ... ]].
func (r *reading) test(expr syntax.TestExpr) outcome {
	operand := func(expr syntax.TestExpr) *syntax.Word {
		word, _ := expr.(*syntax.Word)
		return word
	}
	switch expr := expr.(type) {
	case *syntax.Word:
		return r.unaryTest("-n", r.word(expr))
	case *syntax.ParenTest:
		return r.test(expr.X)
	case *syntax.UnaryTest:
		if expr.Op != syntax.TsNot {
			return r.unaryTest(expr.Op.String(), r.word(operand(expr.X)))
		}
		if inner, binary := expr.X.(*syntax.BinaryTest); binary && logical(inner) { // "!" binds tighter than the parser has it
			return r.test(&syntax.BinaryTest{Op: inner.Op, X: &syntax.UnaryTest{Op: syntax.TsNot, X: inner.X}, Y: inner.Y})
		}
		return r.test(expr.X).not()
	case *syntax.BinaryTest:
		if logical(expr) {
			return r.logicalTest(expr)
		}
		left := r.word(operand(expr.X))
		switch expr.Op {
		case syntax.TsMatch, syntax.TsMatchShort:
			return r.matches(r.pattern(operand(expr.Y)), left)
		case syntax.TsNoMatch:
			return r.matches(r.pattern(operand(expr.Y)), left).not()
		}
		right := r.word(operand(expr.Y))
		if expr.Op >= syntax.TsEql && expr.Op <= syntax.TsGtr {
			x, knownX := r.integer(left)
			y, knownY := r.integer(right)
			if n, _ := operate(expr.Op.String(), x, y); knownX && knownY {
				return decided(n != 0)
			}
		}
	}
	return undecided
}

func logical(expr *syntax.BinaryTest) bool {
	return expr.Op == syntax.AndTest || expr.Op == syntax.OrTest
}

func (r *reading) logicalTest(expr *syntax.BinaryTest) outcome {
	// The parser groups "a && b || c" to the right; bash has "&&" bind tighter.
	right := expr.Y
	if not, is := right.(*syntax.UnaryTest); is && not.Op == syntax.TsNot {
		if inner, binary := not.X.(*syntax.BinaryTest); binary && logical(inner) {
			right = &syntax.BinaryTest{Op: inner.Op, X: &syntax.UnaryTest{Op: syntax.TsNot, X: inner.X}, Y: inner.Y}
		}
	}
	if inner, binary := right.(*syntax.BinaryTest); binary && expr.Op == syntax.AndTest && logical(inner) {
		first := &syntax.ParenTest{X: &syntax.BinaryTest{Op: syntax.AndTest, X: expr.X, Y: inner.X}}
		return r.logicalTest(&syntax.BinaryTest{Op: inner.Op, X: first, Y: inner.Y})
	}
	enough := decided(expr.Op == syntax.OrTest)
	left := r.test(expr.X)
	if left == enough {
		return enough
	}
	return combine(enough, left, r.test(right))
}

// combine is "or" if success is enough, and "and" if failure is.
func combine(enough, a, b outcome) outcome {
	if a == enough || b == enough {
		return enough
	}
	return max(a, b)
}

func (r *reading) unaryTest(op string, v effect.Value) outcome {
	switch op {
	case "-z":
		return equals(v, effect.Value{})
	case "-n":
		return equals(v, effect.Value{}).not()
	case "-v":
		if r.evaluatedAgain(v.Text); !syntax.ValidName(v.Text) || r.wide {
			return undecided
		}
		return decided(r.variable(v.Text).set)
	case "-t", "-o", "-R":
		return undecided
	}
	file, m := r.locate(v), r.s.machine
	r.record(r.s, effect.Read{Path: file, NamesOnly: true})
	info := m.Stat(file)
	if op == "-L" || op == "-h" {
		info = m.Lstat(file)
	}
	switch {
	case v.Text == "":
		return fails
	case info.Kind == machine.Unknown || info.Unsure || v.Loose || info.Kind == machine.Absent && m.Stale():
		return undecided
	case info.Kind == machine.Absent:
		return fails
	case op == "-e" || op == "-a":
		return succeeds
	case op == "-f":
		return decided(info.Kind == machine.File)
	case op == "-d":
		return decided(info.Kind == machine.Folder)
	case op == "-L" || op == "-h":
		return decided(info.Kind == machine.Symlink)
	case op == "-s" && info.Size > 0:
		return succeeds
	}
	return undecided
}

// testCommand is test and [.
func testCommand(r *reading, argv []effect.Value) flow {
	args := argv[1:]
	if last := len(args) - 1; argv[0].Text == "[" && last >= 0 && args[last].Text == "]" {
		args = args[:last]
	}
	result := undecided
	if !slices.ContainsFunc(args, func(v effect.Value) bool { return v.Loose && !v.Filled }) && len(args) < MaxDepth {
		result = r.testWords(args)
	}
	r.narrow()
	return result.in(r.s)
}

func (r *reading) testWords(args []effect.Value) outcome {
	args = slices.Clone(args)
	for i := range args {
		args[i].Loose = args[i].Loose && args[i].Known()
	}
	if len(args) == 3 {
		switch op := args[1].Text; op {
		case "=", "==":
			return equals(args[0], args[2])
		case "!=":
			return equals(args[0], args[2]).not()
		case "-eq", "-ne", "-lt", "-le", "-gt", "-ge":
			x, errX := strconv.ParseInt(args[0].Text, 10, 64)
			y, errY := strconv.ParseInt(args[2].Text, 10, 64)
			if n, _ := operate(op, x, y); errX == nil && errY == nil && !args[0].Loose && !args[2].Loose {
				return decided(n != 0)
			}
			return undecided
		}
	}
	for _, joiner := range []string{"-o", "-a"} {
		if i := slices.IndexFunc(args, func(v effect.Value) bool { return v.Text == joiner }); i > 0 && i < len(args)-1 &&
			!slices.ContainsFunc(args, func(v effect.Value) bool { return v.Text == "(" || v.Text == "!" && len(args) == 4 }) {
			return combine(decided(joiner == "-o"), r.testWords(args[:i]), r.testWords(args[i+1:]))
		}
	}
	switch {
	case len(args) == 0:
		return fails
	case len(args) == 1:
		return r.unaryTest("-n", args[0])
	case args[0].Text == "!":
		if len(args) == 2 || len(args) == 3 && strings.HasPrefix(args[1].Text, "-") || len(args) == 4 && strings.ContainsAny(args[2].Text, "=-") {
			return r.testWords(args[1:]).not()
		}
	case len(args) == 2 && len(args[0].Text) == 2 && args[0].Text[0] == '-':
		return r.unaryTest(args[0].Text, args[1])
	}
	return undecided
}
