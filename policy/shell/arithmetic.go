package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"frisk/policy/effect"
)

func (r *reading) truth(expr syntax.ArithmExpr) outcome {
	if n, known := r.arithmetic(expr); known {
		return decided(n != 0)
	}
	return undecided
}

// arithmetic computes an expression, and carries out its assignments whether or not the result is known.
func (r *reading) arithmetic(expr syntax.ArithmExpr) (n int64, known bool) {
	r.spend(1)
	switch expr := expr.(type) {
	case *syntax.Word:
		return r.integer(r.joined(expr.Parts, bare))
	case *syntax.ParenArithm:
		return r.arithmetic(expr.X)
	case *syntax.UnaryArithm:
		n, known = r.arithmetic(expr.X)
		switch expr.Op {
		case syntax.Not:
			return bit(n == 0), known
		case syntax.BitNegation:
			return ^n, known
		case syntax.Minus:
			return -n, known
		case syntax.Inc, syntax.Dec:
			next := n + 2*bit(expr.Op == syntax.Inc) - 1
			if r.store(expr.X, next, known); !expr.Post {
				n = next
			}
		}
		return n, known
	case *syntax.BinaryArithm:
		return r.binary(expr)
	}
	return 0, false
}

// integer reads a value as bash does in a sum: a number, or a variable's name, or a sum of its own.
func (r *reading) integer(v effect.Value) (int64, bool) {
	text := strings.TrimSpace(v.Text)
	r.evaluatedAgain(text)
	if n, err := strconv.ParseInt(text, 0, 64); text == "" || err == nil {
		octal := len(text) > 1 && strings.HasPrefix(strings.TrimLeft(text, "+-"), "0") // in zsh only by an option
		return n, !v.Loose && (!octal || r.code.dialect == Bash)
	}
	if !v.Known() || v.Loose || len(text) > longValue/8 {
		return 0, false
	}
	outer := r.depth
	r.descend()
	defer func() { r.depth = outer }()
	if syntax.ValidName(text) {
		if value := r.certain(text).value(); value.Text != text {
			return r.integer(value)
		}
		return 0, false
	}
	expr, err := syntax.NewParser().Arithmetic(strings.NewReader(text))
	if word, single := expr.(*syntax.Word); err != nil || expr == nil || single && word.Lit() != "" || int(expr.End().Offset()) < len(text) {
		return 0, false
	}
	return r.arithmetic(expr)
}

func (r *reading) store(target syntax.ArithmExpr, n int64, known bool) {
	value := somethings[0]
	if known {
		value = effect.Text(strconv.FormatInt(n, 10))
	}
	if word, plain := target.(*syntax.Word); plain && word.Lit() != "" {
		r.bindScalar(word.Lit(), value)
	} else if plain {
		if p, indexed := word.Parts[0].(*syntax.ParamExp); indexed && p.Index != nil {
			r.bind(p.Param.Value, widen([]binding{r.variable(p.Param.Value), array([]effect.Value{value})}))
		}
	}
}

func (r *reading) binary(expr *syntax.BinaryArithm) (int64, bool) {
	if expr.Op == syntax.Assgn {
		n, known := r.arithmetic(expr.Y)
		r.store(expr.X, n, known)
		return n, known
	}
	x, knownX := r.arithmetic(expr.X)
	op := expr.Op.String()
	if expr.Op == syntax.AndArit || expr.Op == syntax.OrArit || expr.Op == syntax.TernQuest {
		arms, ternary := expr.Y.(*syntax.BinaryArithm)
		switch ternary = ternary && expr.Op == syntax.TernQuest; {
		case !knownX: // either side may be skipped, and with it an assignment
			before := r.s
			r.arithmetic(expr.Y)
			r.s = r.join(before, r.s)
			return 0, false
		case ternary && x != 0:
			return r.arithmetic(arms.X)
		case ternary:
			return r.arithmetic(arms.Y)
		case (x != 0) == (expr.Op == syntax.OrArit):
			return bit(x != 0), true
		}
		y, knownY := r.arithmetic(expr.Y)
		return bit(y != 0), knownY
	}
	before := r.s
	y, knownY := r.arithmetic(expr.Y)
	knownX = knownX && (r.code.dialect == Bash || r.s == before) // zsh may read a variable after the other side has changed it
	if n, valid := operate(op, x, y); valid {
		return n, knownX && knownY
	}
	n, valid := operate(strings.TrimSuffix(op, "="), x, y)
	if strings.HasSuffix(op, "=") {
		r.store(expr.X, n, valid && knownX && knownY)
	}
	return n, valid && knownX && knownY
}

func operate(op string, x, y int64) (n int64, valid bool) {
	switch op {
	case "+":
		return x + y, true
	case "-":
		return x - y, true
	case "*":
		return x * y, true
	case "/", "%":
		if y == 0 {
			return 0, false
		} else if op == "/" {
			return x / y, true
		}
		return x % y, true
	case "**":
		for n = 1; y > 0 && y < 64; y-- {
			n *= x
		}
		return n, y == 0
	case "&":
		return x & y, true
	case "|":
		return x | y, true
	case "^":
		return x ^ y, true
	case "<<":
		return x << (y & 63), true
	case ">>":
		return x >> (y & 63), true
	case ",":
		return y, true
	case "==", "-eq":
		return bit(x == y), true
	case "!=", "-ne":
		return bit(x != y), true
	case "<", "-lt":
		return bit(x < y), true
	case "<=", "-le":
		return bit(x <= y), true
	case ">", "-gt":
		return bit(x > y), true
	case ">=", "-ge":
		return bit(x >= y), true
	}
	return 0, false
}

func bit(on bool) int64 {
	if on {
		return 1
	}
	return 0
}
