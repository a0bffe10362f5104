// Package machine holds the read-only facts that a judgement needs.
package machine

import (
	"time"

	"frisk/config"
)

// Machine is the files, git repositories and environment that a call meets.
type Machine struct {
	cfg     *config.Config
	started func() time.Time
}

// New returns this machine as it stands. started, which may be nil, tells when the agent's session
// began, or the zero time; it is called only when a verdict depends on it.
func New(cfg *config.Config, started func() time.Time) Machine { return Machine{cfg, started} }
