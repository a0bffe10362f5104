package config

import (
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"frisk/config/jsondoc"
	"frisk/config/plainfile"
)

// Trust records and waivers are JSON files that only frisk writes.
const (
	recordVersion = "1"
	maxRecordSize = 16 << 20
)

func readRecord(path string) (jsondoc.Value, error) {
	data, err := plainfile.Read(path, maxRecordSize)
	if err != nil {
		return jsondoc.Value{}, err
	}
	doc, err := jsondoc.Parse(jsondoc.TrimBOM(data))
	switch version := doc.Get("v"); {
	case err != nil:
		return doc, damaged(path, err)
	case version.Kind != jsondoc.Number:
		return doc, damaged(path, errors.New("it has no version"))
	case string(version.Raw) != recordVersion:
		return doc, fmt.Errorf("%s has format version %s, which needs a newer frisk", path, version.Raw)
	}
	return doc, nil
}

func damaged(path string, cause error) error { return fmt.Errorf("%s is damaged: %w", path, cause) }

// writeRecord stores an object with the given members, which are JSON text.
func writeRecord(path, members string) error {
	record := jsontext.Value(`{"v":` + recordVersion + "," + members + "}")
	if err := record.Indent(jsontext.WithIndent("  ")); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return plainfile.Write(path, append(record, '\n'), 0o600)
}

func jsonArray[Item any](items []Item, encode func(Item) string) string {
	encoded := make([]string, len(items))
	for i, item := range items {
		encoded[i] = encode(item)
	}
	return "[" + strings.Join(encoded, ",") + "]"
}

// shortName turns any text into part of a file name. It is no proof of identity.
func shortName(text string) string {
	sum := fnv.New64a()
	sum.Write([]byte(text))
	return strconv.FormatUint(sum.Sum64(), 36)
}
