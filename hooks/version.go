package hooks

import (
	"runtime/debug"
	"strings"
)

// Version is set for a release with -ldflags "-X frisk/hooks.Version=1.2.3". Read it through BuildVersion.
var Version string

// BuildVersion is Version, or else what the Go toolchain recorded of the build.
func BuildVersion() string {
	if Version != "" {
		return Version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "dev"
}

// LivePrefix begins what the hook prints on SessionStart. In a run's stream it proves that the hook was loaded.
const LivePrefix = `{"systemMessage":"frisk is live`

// LiveLine is the whole of that line: {"systemMessage":"frisk is live (1.2.3, unattended)"}.
func LiveLine(unattended bool) string {
	mode := "attended"
	if unattended {
		mode = "unattended"
	}
	return LivePrefix + " (" + BuildVersion() + ", " + mode + `)"}` + "\n"
}
