package programs

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"frisk/policy/effect"
	"frisk/policy/secret"
	"frisk/policy/wildcard"
)

// plainSettings reports a pattern that only names settings such as ^PORT or LOG_LEVEL, and so finds no secret in any env file.
func plainSettings(pattern string) bool {
	if names, grouped := strings.CutPrefix(pattern, "^("); grouped && strings.HasSuffix(names, ")=") {
		pattern = "^" + strings.ReplaceAll(strings.TrimSuffix(names, ")="), "|", "=|^") + "="
	}
	for name := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return strings.ContainsRune(`|\()`, r) }) {
		bare := strings.Trim(name, "^=")
		if bare != strings.ToUpper(bare) || strings.ContainsFunc(bare, isNotWord) || strings.HasSuffix(bare, "_") || !strings.ContainsAny(name, "_=") && name != "^PORT" ||
			secret.Name(bare) || wildcard.MatchAny("*DATABASE_UR?|*DB_UR?|*REDIS_UR?|MONGO*_UR?|POSTGRES*_UR?|AMQP_UR?|*_ACCESS|*_API", bare) {
			return false
		}
	}
	return pattern != ""
}

// matcher repeats a search on real text. A pattern that it cannot read matches everything.
func (c *call) matcher(patterns []effect.Value, extended bool, label func(file string) string) *effect.Filter {
	o := c.options
	compile := sync.OnceValue(func() *regexp.Regexp {
		var alternatives []string
		for pattern := range strings.SplitSeq(effect.Join(patterns, "\n").Text, "\n") {
			if o.has("-F") || c.name == "fgrep" {
				pattern, extended = regexp.QuoteMeta(pattern), true
			}
			if o.has("-P") && !o.has("-v") {
				pattern = withoutLookaround(pattern)
			}
			re := compileRegexp(pattern, extended, o.has("-i -S") || c.name == "ag")
			if re == nil || o.has("-U -z --passthru") {
				return nil
			}
			alternatives = append(alternatives, "(?:"+re.String()+")")
		}
		whole := strings.Join(alternatives, "|")
		if o.has("-x") {
			whole = "^(?:" + whole + ")$"
		} else if o.has("-w") {
			whole = `\b(?:` + whole + `)\b`
		}
		re, _ := regexp.Compile(whole)
		return re
	})
	count := func(flags string) int {
		n, err := strconv.Atoi(o.value(flags).Text)
		if err != nil && o.has(flags+" -NUM") {
			return 9
		}
		return n
	}
	apply := func(name, text string) string {
		re := compile()
		if re == nil {
			return effect.Gap + strings.ReplaceAll(text, "\n", effect.Gap+"\n"+effect.Gap)
		}
		var out strings.Builder
		lines, before, after := strings.Split(strings.TrimSuffix(text, "\n"), "\n"), count("-B -C"), count("-A -C")
		put := func(i int, mark, line string) {
			out.WriteString(either(name != "", name+mark, "") + either(o.has("-n"), strconv.Itoa(i+1)+mark, "") + line + "\n")
		}
		for i, printed := 0, 0; i < len(lines) && text != ""; i++ {
			if re.MatchString(lines[i]) == o.has("-v") {
				continue
			} else if o.has("-o") {
				for _, part := range re.FindAllString(lines[i], -1) {
					put(i, ":", replaced(re, part, &o))
				}
				continue
			}
			for printed = max(printed, i-before); printed < min(len(lines), i+1+min(after, len(lines))); printed++ {
				put(printed, either(re.MatchString(lines[printed]) != o.has("-v"), ":", "-"), replaced(re, lines[printed], &o))
			}
		}
		return out.String()
	}
	namesOnly := o.has("-o") && len(patterns) == 1 && strings.HasPrefix(patterns[0].Text, "^") && !strings.Contains(patterns[0].Text, ".")
	filter := effect.Filter{
		Selects: !namesOnly && (o.has("-v -i -A -B -C") || !plainSettings(effect.Join(patterns, "|").Text)),
		Apply:   func(text string) string { return apply("", text) },
	}
	filter.For = func(file string) *effect.Filter {
		return &effect.Filter{Selects: filter.Selects, Apply: func(text string) string { return apply(label(file), text) }}
	}
	return &filter
}

// replaced carries out ripgrep's --replace.
func replaced(re *regexp.Regexp, line string, o *options) string {
	if with := o.value("--replace"); o.has("--replace") && len(line)*len(with.Text) < effect.MaxText {
		return re.ReplaceAllString(line, with.Text)
	}
	return line
}

// withoutLookaround turns a Perl pattern into one that Go can read, and that matches at least as much.
func withoutLookaround(pattern string) string {
	if strings.Contains(pattern, `\K`) || strings.Contains(pattern, "(?") {
		pattern = regexp.MustCompile(`\\K|\(\?<?![^()]*\)`).ReplaceAllString(pattern, "")
		pattern = strings.NewReplacer("(?=", "(?:", "(?<=", "(?:").Replace(pattern)
	}
	return pattern
}
