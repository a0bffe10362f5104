package config

import (
	"path/filepath"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"
)

// FuzzLayer checks that no file panics, that none is accepted which TOML rejects, and that all patterns come out valid.
func FuzzLayer(f *testing.F) {
	f.Add(fixture(f, "v1/frisk.toml"))
	f.Add("[levels.secrets]\nshown = 'ask'\n[levels]\nfrisk.cannot-judge = 'deny'")
	f.Add("paths = {secret = ['~/a', '../{b,c}', '/d/\\[e/*']}")
	for _, c := range brokenFiles {
		f.Add(c.text[:min(len(c.text), 200)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		l := &loader{Config: &Config{Dirs: Dirs{Home: "/nowhere/home"}}, catalog: testCatalog}
		file := &layer{loader: l, base: "/nowhere/[project]"}
		file.parse([]byte(text))
		l.takeOwn(file)
		if err := toml.Unmarshal([]byte(text), new(map[string]any)); err != nil && len(l.Broken) == 0 {
			t.Errorf("accepted, but TOML says: %v", err)
		}
		for _, pattern := range l.Secret {
			if !filepath.IsAbs(pattern) || !doublestar.ValidatePattern(pattern) {
				t.Errorf("bad pattern %q", pattern)
			}
		}
	})
}

func FuzzHostPattern(f *testing.F) {
	for _, seed := range []string{"https://u@Example.com.:1/x", "*.a", "a..", "[::ffff:1.2.3.4]:80"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if host, err := hostPattern(text); err == nil && host[0] != '*' && !(&Config{Hosts: []string{host}}).Lists(host) {
			t.Errorf("%q became %q, which does not list itself", text, host)
		}
	})
}
