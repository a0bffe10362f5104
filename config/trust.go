package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"frisk/config/jsondoc"
)

// Kind is a sort of loosening. Each is pinned by itself, so that an allow rule
// saved from a prompt does not cost the project's .frisk.toml its trust.
type Kind string

// The kinds, as trust records spell them.
const (
	Keys        Kind = "config"
	Variables   Kind = "env"
	ListedHosts Kind = "hosts"
	AllowRules  Kind = "permissions"
)

// Loosening is all that one file of the checkout would loosen, of one kind.
type Loosening struct {
	File   string   `json:"file"` // from the top of the checkout
	Kind   Kind     `json:"kind"`
	Items  []string `json:"items"` // sorted
	Pinned bool     `json:"pinned"`
}

func (a Loosening) sameSource(b Loosening) bool { return a.File == b.File && a.Kind == b.Kind }

// pinned notes what a file of the checkout would loosen, and reports whether the user has trusted exactly that.
func (l *loader) pinned(path string, kind Kind, items []string) bool {
	if len(items) == 0 {
		return true
	}
	if len(l.Loosenings) == 0 {
		if l.pins, l.TrustFault = l.readPins(); l.TrustFault != nil {
			l.Ignored = append(l.Ignored, "The checkout's trust record cannot be read.")
		}
	}
	items = slices.Clone(items)
	slices.Sort(items)
	asked := Loosening{File: l.inCheckout(path), Kind: kind, Items: slices.Compact(items)}
	asked.Pinned = slices.ContainsFunc(l.pins, func(pin Loosening) bool { return pin.sameSource(asked) && slices.Equal(pin.Items, asked.Items) })
	l.Loosenings = append(l.Loosenings, asked)
	return asked.Pinned
}

// ignore says what was dropped. The model reads it too, so it names no way to gain trust.
func (l *loader) ignore(what, path string) {
	l.Ignored = append(l.Ignored, what+" "+l.inCheckout(path)+" were ignored: the checkout is untrusted.")
}

func (c *Config) inCheckout(path string) string {
	if rest, ok := below(path, c.Dirs.Checkout); ok {
		return rest
	}
	return path
}

// trustPath gives each checkout a file, so that the hook reads no other's record.
func (c *Config) trustPath() string {
	return filepath.Join(c.Dirs.Config, "trust", shortName(c.realPath(c.Dirs.Checkout))+".json")
}

func (c *Config) readPins() ([]Loosening, error) {
	path := c.trustPath()
	doc, err := readRecord(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if doc.Get("checkout").Text() != c.realPath(c.Dirs.Checkout) {
		return nil, damaged(path, errors.New("it names another checkout"))
	}
	var pins []Loosening
	for _, pin := range doc.Get("pins").Items {
		pins = append(pins, Loosening{File: pin.Get("file").Text(), Kind: Kind(pin.Get("kind").Text()), Items: pin.Get("items").Texts()})
	}
	return pins, nil
}

// CanTrust says what stands in the way of Trust. What a broken file would loosen is not known.
func (c *Config) CanTrust() error {
	var faults []error
	for _, problem := range c.Broken {
		if problem.File != "" {
			faults = append(faults, errors.New(problem.Message))
		}
	}
	if _, err := c.readPins(); err != nil {
		faults = append(faults, fmt.Errorf("%w; revoke the trust first", err))
	}
	return errors.Join(faults...)
}

// Trust pins the Loosenings as they were loaded, and marks them so. They take effect with the next Load.
func (c *Config) Trust() error {
	pins, err := c.readPins()
	if err != nil || len(pins)+len(c.Loosenings) == 0 {
		return err
	}
	// Pins stay only for the files of the checkout's other projects.
	pins = slices.DeleteFunc(pins, func(pin Loosening) bool {
		return slices.ContainsFunc(c.sources, func(path string) bool { return c.inCheckout(path) == pin.File })
	})
	encoded := jsonArray(append(pins, c.Loosenings...), func(pin Loosening) string {
		return `{"file":` + jsondoc.Quote(pin.File) + `,"kind":` + jsondoc.Quote(string(pin.Kind)) + `,"items":` + jsonArray(pin.Items, jsondoc.Quote) + "}"
	})
	if err := writeRecord(c.trustPath(), `"checkout":`+jsondoc.Quote(c.realPath(c.Dirs.Checkout))+`,"pins":`+encoded); err != nil {
		return err
	}
	for i := range c.Loosenings {
		c.Loosenings[i].Pinned, c.Trusted = true, true
	}
	return nil
}

// ProjectAt is the project that a person in dir means: dir if it has config of its own, or else the repository around it.
func ProjectAt(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		_, err = os.Stat(dir + "/.")
	}
	if err != nil {
		return "", err
	}
	for _, name := range [...]string{projectFile, ".claude"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir, nil
		}
	}
	return repositoryAround(dir), nil
}

// Distrust removes the checkout's trust record, damaged or not, and reports whether there was one.
func (c *Config) Distrust() (bool, error) {
	err := os.Remove(c.trustPath())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
