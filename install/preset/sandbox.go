package preset

import "slices"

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
