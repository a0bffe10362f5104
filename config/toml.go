package config

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// maxKeyDepth is well above the three parts of the longest real key.
const maxKeyDepth = 8

// entry is one key of a TOML file, by its full dotted name.
type entry struct {
	key    string
	offset int
	kind   unstable.Kind // Table for a table in any form, Array only for a list of strings
	values []string
}

// definition is how a key came to exist, which decides whether TOML lets it be added to.
type definition uint8

const (
	undefined   definition = iota
	aboveHeader            // a in [a.b]
	byHeader
	byDottedKey // a in a.b = 1
	byValue
)

// tomlReader flattens a document. The library's decoder would do the same by reflection,
// at a fifth of the hook's time; its parser leaves only duplicate keys to be checked here.
type tomlReader struct {
	defined map[string]definition
	entries []entry
	offset  int // of the key in hand
}

// readTOML returns the entries up to the first syntax error, and that error with its offset.
func readTOML(data []byte) ([]entry, int, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, 0, errors.New("not UTF-8 text (saved as UTF-16?); save it as UTF-8")
	}
	var parser unstable.Parser
	parser.Reset(data)
	const usualKeys = 28 // growing would touch fresh pages, which is most of the cost in a new process
	r := tomlReader{defined: make(map[string]definition, usualKeys), entries: make([]entry, 0, usualKeys)}
	table := ""
	for parser.NextExpression() {
		var err error
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			err = r.keyValue(table, node)
		case unstable.Table:
			table, err = r.define("", node, aboveHeader, byHeader)
			r.entries = append(r.entries, entry{key: table, offset: r.offset, kind: unstable.Table})
		default:
			r.offset, err = int(node.Child().Raw.Offset), errors.New("no table is written with [[ ]]; a rule of your own is [rules.NAME]")
		}
		if err != nil {
			return r.entries, r.offset, err
		}
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		r.offset = len(data)
		if len(syntax.Highlight) > 0 {
			r.offset = int(parser.Range(syntax.Highlight).Offset)
		}
	}
	if err := parser.Error(); err != nil {
		// The parser names only the first byte of a curly quote or a no-break space.
		if char, size := utf8.DecodeRune(data[r.offset:]); size > 1 {
			err = fmt.Errorf("unexpected character %#U; use plain quotes and spaces", char)
		}
		return r.entries, r.offset, fmt.Errorf("not valid TOML: %w", err)
	}
	return r.entries, 0, nil
}

// define notes the key of a node and the tables that lead to it, and returns its full name.
func (r *tomlReader) define(key string, node *unstable.Node, leading, last definition) (string, error) {
	depth := 0
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		r.offset = int(part.Raw.Offset)
		if depth++; depth > maxKeyDepth || len(part.Data) == 0 || len(key)+len(part.Data) > maxPatternSize {
			return "", errors.New("a key is empty or far too long")
		}
		if key != "" {
			key += "."
		}
		key += string(part.Data)
		was, now := r.defined[key], leading
		if parts.IsLast() {
			now = last
		}
		switch {
		case was == undefined, was == aboveHeader && now == byHeader:
			r.defined[key] = now
		case now == aboveHeader && was != byValue, now == byDottedKey && was == byDottedKey:
		default:
			return "", fmt.Errorf("%q is defined twice", key)
		}
	}
	return key, nil
}

func (r *tomlReader) keyValue(table string, node *unstable.Node) error {
	key, err := r.define(table, node, byDottedKey, byValue)
	if err != nil {
		return err
	}
	value := node.Value()
	e := entry{key: key, offset: r.offset, kind: value.Kind}
	switch value.Kind {
	case unstable.InlineTable:
		e.kind = unstable.Table
		r.entries = append(r.entries, e)
		for members := value.Children(); err == nil && members.Next(); {
			err = r.keyValue(key, members.Node())
		}
		return err
	case unstable.Array:
		for items := value.Children(); items.Next(); {
			if items.Node().Kind != unstable.String {
				e.kind = unstable.Invalid
			}
			e.values = append(e.values, string(items.Node().Data))
		}
	default:
		e.values = []string{string(value.Data)}
	}
	r.entries = append(r.entries, e)
	return nil
}
