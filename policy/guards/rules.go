package guards

// Names lists the guards.
var Names = []string{"destructive", "secrets", "network", "tamper", "rules"}

// Rules lists the built-in rules.
var Rules = []Rule{
	{ID: "destructive.catastrophe", Level: Deny},
	{ID: "destructive.uncommitted", Level: Ask},
	{ID: "secrets.shown", Level: Deny},
	{ID: "network.unlisted-host", Level: Ask},
	{ID: "frisk.cannot-judge", Level: Ask},
}
