package preset

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

type sandbox struct {
	Enabled                  bool `json:"enabled"`
	FailIfUnavailable        bool `json:"failIfUnavailable"`
	AllowUnsandboxedCommands bool `json:"allowUnsandboxedCommands"`
	// Older clients default to true, which runs commands that no rule allows.
	AutoAllowBashIfSandboxed bool `json:"autoAllowBashIfSandboxed"`
	Network                  struct {
		StrictAllowlist bool     `json:"strictAllowlist"`
		AllowedDomains  []string `json:"allowedDomains"`
	} `json:"network"`
	Filesystem struct {
		AllowWrite []string `json:"allowWrite,omitempty"`
	} `json:"filesystem,omitempty"`
	Credentials struct {
		Files   []credential `json:"files"`
		EnvVars []credential `json:"envVars"`
	} `json:"credentials"`
}

type credential struct {
	Path string `json:"path,omitempty"`
	Name string `json:"name,omitempty"`
	Mode string `json:"mode"`
}

var secretVariables = []string{
	"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "GITHUB_TOKEN", "GH_TOKEN",
	"ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "NPM_TOKEN", "NODE_AUTH_TOKEN",
	"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK",
}

// openCaches makes the caches of this system, and lists them. On Linux the sandbox cannot open
// a folder that is not there, so in a fresh home the first install would fail.
func openCaches(caches []string) []string {
	home, err := os.UserHomeDir()
	var open []string
	for _, cache := range caches {
		if strings.HasPrefix(cache, "~/Library/") && runtime.GOOS != "darwin" {
			continue
		}
		if open = append(open, cache); err == nil && runtime.GOOS == "linux" {
			_ = os.MkdirAll(filepath.Join(home, cache[1:]), 0o755) // in a read-only home the tool will say so itself
		}
	}
	return open
}

func newSandbox(hosts, caches []string) *sandbox {
	s := &sandbox{Enabled: true, FailIfUnavailable: true}
	s.Network.StrictAllowlist, s.Network.AllowedDomains = true, hosts
	s.Filesystem.AllowWrite = caches
	for _, path := range slices.Concat(secretDirs, secrets) {
		s.Credentials.Files = append(s.Credentials.Files, credential{Path: path, Mode: "deny"})
	}
	for _, name := range secretVariables {
		s.Credentials.EnvVars = append(s.Credentials.EnvVars, credential{Name: name, Mode: "deny"})
	}
	return s
}
