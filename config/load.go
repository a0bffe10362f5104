package config

import (
	"os"
	"path/filepath"

	"frisk/config/settings"
)

// Catalog names what a config may refer to.
type Catalog struct {
	Guards []string
	// Levels gives the default level of each rule id. It is called only for a config that sets one.
	Levels func() map[string]Level
}

// Options are what the caller knows: its flags and where the call starts.
type Options struct {
	Catalog Catalog
	// Dir is where the call starts. The project is CLAUDE_PROJECT_DIR, or else the repository around Dir, or else Dir.
	Dir string

	Unattended bool
	Approve    bool
	Only       []string
	File       string // --config
	Settings   string // --settings: the file that the host was given with its own --settings
}

// Load reads every layer. It never fails: what cannot be read is listed in Broken.
func Load(options Options) *Config {
	home := os.Getenv("HOME")
	cfg := &Config{Env: os.Environ(), Unattended: options.Unattended, Only: options.Only, Dirs: Dirs{
		Home:    home,
		Project: options.Dir,
		Config:  filepath.Join(home, ".config", "frisk"),
		Log:     filepath.Join(home, ".local", "state", "frisk"),
		Claude:  filepath.Join(home, ".claude"),
	}}
	cfg.Settings = settings.Load(settings.Locations{ConfigDir: cfg.Dirs.Claude, Project: cfg.Dirs.Project, Flag: options.Settings})
	return cfg
}
