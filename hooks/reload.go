package hooks

import (
	"frisk/config"
	"frisk/policy"
)

func judgeReload(_ Event, cfg *config.Config) policy.Decision {
	return policy.CannotJudge("settings are not reloaded while frisk runs", cfg)
}

func noteSession(Event, *config.Config) {}
