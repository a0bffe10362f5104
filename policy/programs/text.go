package programs

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"frisk/policy/effect"
	"frisk/policy/machine"
	"frisk/policy/secret"
	"frisk/policy/shell"
)

// textPrograms print their input, or what they make of it.
var textPrograms = []program{
	{names: "sed gsed", flags: "-n|--quiet|--silent -e|--expression= -f|--file=use -i|-I|--in-place=? -E|-r|--regexp-extended -s|--separate -u -z|--null-data", traits: reader | prefixes, run: sed},
	{names: "head tail ghead gtail", flags: "-n|--lines= -c|--bytes= -NUM -q|--quiet -v -r", traits: reader | prefixes, run: head},
	{names: "cat gcat", flags: "-n|--number -b -s -A -e -E -t -T -v -u", traits: reader, run: cat},
	{names: "nl", flags: "-b|--body-numbering= -n= -w= -s= -v= -i=", operands: "show", traits: reader},
	{names: "sort gsort", flags: "-r|--reverse -n|--numeric-sort -u|--unique -h -V -f -g -b -d -s -z -M -R -k|--key= -t|--field-separator= -o|--output=", traits: reader, run: sort},
	{names: "uniq", flags: "-c|--count -d -u -i -f= -s= -w=", traits: reader, run: uniq},
	{names: "jq gojq jaq", flags: jqFlags, traits: reader, run: jq},
	{names: "yq", flags: "-i|--inplace -o|--output-format= -p|--input-format= -I= -r -e -n|--null-input", traits: understood, run: yq},
	{names: "awk gawk mawk nawk", flags: "-F|--field-separator= -v|--assign= -f|--file=use -i|--include=", traits: reader | ordered, run: awk},
	{names: "cut gcut", flags: "-d|--delimiter= -f|--fields= -c|--characters|-b|--bytes= -s|--only-delimited", traits: reader | prefixes, run: cut},
	{names: "tr", flags: "-d|--delete -s|--squeeze-repeats -c|-C|--complement", traits: reader, run: tr},
	{names: "base64 gbase64", flags: "-d|-D|--decode -w|--wrap|-b= -i|--input=? -o|--output=", traits: reader | prefixes, run: base64Command},
	{names: "xxd", flags: "-r|-revert -p|-ps|-plain -c= -l= -s= -g= -u -i -b", traits: reader, run: xxd},
	{names: "rev", traits: reader, run: rev},
	{names: "tac shuf", flags: "-n|--head-count=", traits: reader, run: func(c *call) { c.print(c.input(c.operands).Some()) }},
	{names: "diff colordiff sdiff diff3", flags: "-u -U|--unified=? -c -q|--brief -r|--recursive -N -w -b -B -i -y|--side-by-side -a -s -W|--width= -x|--exclude= -I= --color=? --label= --suppress-common-lines --strip-trailing-cr", traits: reader, run: diff},
	{names: "column", flags: "-t -s= -c= -o= -x", operands: "encode", traits: reader},
	{names: "paste", flags: "-s -d=", operands: "encode", traits: reader},
	{names: "comm join", flags: "-NUM -t=", operands: "encode", traits: reader},
	{names: "od hexdump hd", flags: "-c -C -x -b -v -a -A= -t= -N= -j= -n= -s= -w=?", operands: "encode", traits: reader},
	{names: "fold fmt expand unexpand pr base32 basenc", flags: "-w|--width= -s -t=", operands: "encode", traits: reader},
	{names: "iconv", flags: "-f|--from-code= -t|--to-code= -c", operands: "encode", traits: reader},
	{names: "strings", flags: "-n= -a", traits: reader, run: stringsCommand},
	{names: "less more most bat batcat pygmentize glow lolcat view pv", flags: "-l|--language= -r|--line-range= --style= --paging= --theme=", operands: "show", traits: understood},
	{names: "envsubst", traits: understood, run: envsubst},
	{names: "pbcopy xclip xsel wl-copy", traits: understood | silent},
}

func cat(c *call) {
	if input := c.input(c.operands); len(c.given) > 0 {
		c.print(effect.Opaque(input.Origin))
	} else {
		c.print(input)
	}
	if !slices.ContainsFunc(c.operands, func(file effect.Value) bool {
		info := c.Machine().Stat(c.Locate(file))
		return info.Kind != machine.File || info.Unsure
	}) {
		c.Exit(true)
	}
}

// head and tail are no filter on a secret: which lines they pass is an accident of the file.
func head(c *call) {
	input := c.input(c.operands)
	switch bytes, err := strconv.Atoi(c.value("-c").Text); {
	case c.value("-n -c").Text == "0" && !c.unlisted:
		input = effect.Stream{}
	case err == nil && bytes > 0 && bytes <= secret.Glimpse && c.value("-c").Text[0] != '+':
		input = effect.Opaque(nil)
	case strings.HasSuffix(c.name, "tail") && len(c.operands) == 1 && c.Machine().Changed(c.Locate(c.operand(0)).Name) && c.endsInKnownLines(input):
		input = effect.Opaque(nil)
	case c.has("-c -v") || len(c.operands) > 1:
		input = effect.Opaque(input.Origin)
	}
	c.print(input.Some())
}

// endsInKnownLines reports whether tail shows no secret of a file that the call has added to.
func (c *call) endsInKnownLines(input effect.Stream) bool {
	count := strings.TrimPrefix(strings.TrimPrefix(effect.Line(c.args[:len(c.args)-1]), "-n"), "-")
	n, err := strconv.ParseUint(strings.TrimSpace(count), 10, 8)
	text := input.Value()
	lines := slices.Collect(strings.Lines(text.Text))
	return err == nil && !text.Loose && effect.Known(strings.Join(lines[max(0, len(lines)-int(n)):], ""))
}

func sort(c *call) {
	input := c.input(c.operands)
	sorted := endingInNewline(input).Map(input.Origin, func(v effect.Value) effect.Value {
		v.Loose = v.Loose || strings.Count(v.Text, "\n") > 1 || !v.Known() && strings.Contains(strings.TrimSuffix(v.Text, "\n"), "\n")
		return v
	})
	if c.answered = true; c.has("-o") {
		c.write(c.value("-o"), effect.Replace, sorted)
	} else {
		c.print(sorted)
	}
}

func endingInNewline(input effect.Stream) effect.Stream {
	return input.Map(input.Origin, func(v effect.Value) effect.Value {
		if v.Known() && v.Text != "" {
			v.Text = strings.TrimSuffix(v.Text, "\n") + "\n"
		}
		return v
	})
}

func uniq(c *call) {
	output := endingInNewline(c.input(c.operands[:min(1, len(c.operands))])).Some()
	if c.has("-c") {
		output = effect.Opaque(output.Origin)
	}
	c.write(append(c.from(1), effect.Text("-"))[0], effect.Replace, output)
}

// eachLine makes a filter of a function that may drop a line.
func eachLine(change func(line string) (out string, keep bool)) func(string) string {
	return func(text string) string {
		var out strings.Builder
		for line := range strings.Lines(text) {
			if changed, keep := change(strings.TrimSuffix(line, "\n")); keep {
				out.WriteString(changed + "\n")
			}
		}
		return out.String()
	}
}

func cut(c *call) {
	input, ranges, separator := c.input(c.operands), c.value("-f -c").Text, ""
	if c.has("-f") {
		separator = (c.value("-d").Text + "\t")[:1]
	}
	if c.unlisted || !effect.Known(ranges+c.value("-d").Text) {
		c.print(effect.Opaque(input.Origin.Scrambled()))
		return
	}
	c.print(input.Through(&effect.Filter{Apply: eachLine(func(line string) (string, bool) {
		if !strings.Contains(line, separator) {
			return line, !c.has("-s")
		}
		var kept []string
		fields := strings.Split(line, separator)
		if separator == "" && effect.Known(line) { // GNU cut counts bytes
			fields = make([]string, len(line))
			for i := range len(line) {
				fields[i] = line[i : i+1]
			}
		}
		for i, field := range fields {
			if inRanges(ranges, i+1) {
				kept = append(kept, field)
			}
		}
		return strings.Join(kept, separator), true
	})}))
}

// inRanges reads a list such as "1,3-5,7-".
func inRanges(ranges string, n int) bool {
	for item := range strings.SplitSeq(ranges, ",") {
		from, to, span := strings.Cut(item, "-")
		low, _ := strconv.Atoi(from)
		high, err := strconv.Atoi(to)
		if n == low || span && n >= low && (err != nil || n <= high) {
			return true
		}
	}
	return false
}

func tr(c *call) {
	from, to := characterSet(c.operand(0).Text), characterSet(c.operand(1).Text)
	if c.has("-c -s") || from == "" || to == "" && !c.has("-d") || !effect.Known(from+to) {
		c.print(effect.Opaque(c.Stdin().Origin.Scrambled()))
		return
	}
	input := c.Stdin()
	if strings.Contains(from, "\n") && to != "\x00" { // lines in no known order make no known line
		input = input.Map(input.Origin, func(v effect.Value) effect.Value {
			if v.Loose {
				v.Text = effect.Gap
			}
			return v
		})
	}
	c.print(input.Through(&effect.Filter{Apply: func(text string) string {
		out := make([]byte, 0, len(text))
		for i := range len(text) {
			if at := strings.LastIndexByte(from, text[i]); at < 0 {
				out = append(out, text[i])
			} else if to != "" {
				out = append(out, to[min(at, len(to)-1)])
			}
		}
		return string(out)
	}}))
}

// characterSet spells out one of tr's sets, and is empty for one that it cannot.
func characterSet(set string) string {
	set = strings.NewReplacer("[:lower:]", "a-z", "[:upper:]", "A-Z", "[:space:]", "\t-\r ", "[:digit:]", "0-9").Replace(shell.Unescape(set))
	if strings.Contains(set, "[:") || strings.Contains(set, "*]") {
		return ""
	}
	var out []byte
	for i := 0; i < len(set); i++ {
		if out = append(out, set[i]); i+2 < len(set) && set[i+1] == '-' {
			for next := int(set[i]) + 1; next <= int(set[i+2]); next++ {
				out = append(out, byte(next))
			}
			i += 2
		}
	}
	return string(out)
}

// recoded is input in another form, which is known if the input is.
func recoded(input effect.Stream, recode func(string) (string, error)) effect.Stream {
	return input.Map(input.Origin.Scrambled(), func(v effect.Value) effect.Value {
		if text, err := recode(v.Text); err == nil && v.Known() && !v.Loose {
			return v.With(text)
		}
		return v.With(effect.Gap)
	})
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func base64Command(c *call) {
	output := recoded(c.input(c.operands), func(text string) (string, error) {
		const oneLine = 57
		if c.has("-d") {
			data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(withoutSpace(text), "="))
			return string(data), err
		} else if len(text) > oneLine || text == "" || c.has("-w") {
			return effect.Gap, nil
		}
		return base64.StdEncoding.EncodeToString([]byte(text)) + "\n", nil
	})
	c.write(append(c.values("-o"), effect.Text("-"))[0], effect.Replace, output)
}

func xxd(c *call) {
	output := recoded(c.input(c.operands[:min(1, len(c.operands))]), func(text string) (string, error) {
		if !c.has("-r") || !c.has("-p") {
			return effect.Gap, nil
		}
		data, err := hex.DecodeString(withoutSpace(text))
		return string(data), err
	})
	c.write(append(c.from(1), effect.Text("-"))[0], effect.Replace, output)
}

func rev(c *call) {
	c.print(c.input(c.operands).Through(&effect.Filter{Apply: eachLine(func(line string) (string, bool) {
		letters := []rune(line)
		slices.Reverse(letters)
		return string(letters), true
	})}))
}

func stringsCommand(c *call) { c.print(effect.Opaque(c.input(c.operands).Origin)) }

func diff(c *call) {
	if origin := c.contentsOf(c.operands); !c.has("-q") {
		c.print(effect.Opaque(origin))
	}
}

// envsubst prints its input with the variables that it names filled in.
func envsubst(c *call) {
	input := c.Stdin()
	origin := input.Origin
	for _, after := range strings.Split(input.Value().Text, "$")[1:] {
		after = strings.TrimPrefix(after, "{")
		value, _ := c.Getenv(after[:strings.IndexFunc(after+" ", isNotWord)])
		origin = origin.Plus(value.Flow())
	}
	c.print(effect.Opaque(origin))
}

func isNotWord(r rune) bool {
	return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
}
