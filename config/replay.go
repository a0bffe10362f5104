package config

import (
	"os"
	"path/filepath"
	"slices"

	"frisk/config/settings"
)

// LoadForReplay is Load for a run that starts with other settings than those that lie here.
// read gives them, weakest scope first, and they alone count.
func LoadForReplay(options Options, read func(Dirs) ([]settings.File, error)) (*Config, error) {
	l := &loader{Config: &Config{Env: os.Environ()}, catalog: options.Catalog}
	l.findDirs(options)
	l.loadSettings("") // for where the host's files are
	files, err := read(l.Dirs)
	if err != nil {
		return nil, err
	}
	l.Settings, l.assignments, l.Broken = files, nil, nil
	l.readAssignments()
	l.Unattended = slices.ContainsFunc(files, func(file settings.File) bool {
		return slices.ContainsFunc(file.Hooks(), func(hook settings.Hook) bool { return hook.IsFrisk() && slices.Contains(hook.Argv(), "--unattended") })
	})

	variables := l.readVariables()
	l.Dirs.Log = l.xdgDir(l.getenv("XDG_STATE_HOME"), ".local/state")
	l.takeOwn(l.readLayer(filepath.Join(l.Dirs.Config, "frisk.toml"), l.Dirs.Project, false))
	for _, dir := range slices.Compact([]string{l.Dirs.Checkout, l.Dirs.Project}) {
		l.takeCheckout(l.readLayer(filepath.Join(dir, projectFile), dir, false))
	}
	l.takeNamed(l.absolute(variables.Config), "")
	l.applyVariables(variables)
	l.applySettings()
	l.Env, l.Approve = l.cleanEnv(), false
	l.Rules = slices.DeleteFunc(l.Rules, func(rule UserRule) bool { return rule.Level == Off })
	return l.Config, nil
}
