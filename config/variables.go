package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kelseyhightower/envconfig"
)

const (
	varNetDeny     = "FR_NET_DENY"
	varSecretExtra = "FR_SECRET_EXTRA"
	varConfig      = "FR_CONFIG"
)

// variables are all strings and carry their full names. envconfig stops at the first
// value that it cannot convert, and under a prefix it would read a plain NET_DENY too.
type variables struct {
	NetDeny          string `envconfig:"FR_NET_DENY"`
	NetAllow         string `envconfig:"FR_NET_ALLOW"`
	SecretExtra      string `envconfig:"FR_SECRET_EXTRA"`
	SecretAllow      string `envconfig:"FR_SECRET_ALLOW"`
	DestructiveAllow string `envconfig:"FR_DESTRUCTIVE_ALLOW"`
	LogDir           string `envconfig:"FR_LOG_DIR"`
	Config           string `envconfig:"FR_CONFIG"`
}

// readVariables reads the FR_ variables, and puts right those that a settings file speaks for.
func (l *loader) readVariables() variables {
	var process variables
	if slices.ContainsFunc(l.Env, func(pair string) bool { return strings.HasPrefix(pair, "FR_") }) {
		process = processVariables()
	}
	return variables{
		NetDeny:          l.variable(varNetDeny, process.NetDeny),
		NetAllow:         l.variable("FR_NET_ALLOW", process.NetAllow),
		SecretExtra:      l.variable(varSecretExtra, process.SecretExtra),
		SecretAllow:      l.variable("FR_SECRET_ALLOW", process.SecretAllow),
		DestructiveAllow: l.variable("FR_DESTRUCTIVE_ALLOW", process.DestructiveAllow),
		LogDir:           l.variable("FR_LOG_DIR", process.LogDir),
		Config:           l.variable(varConfig, process.Config),
	}
}

func processVariables() (v variables) {
	envconfig.MustProcess("", &v) // strings cannot fail
	return v
}

func (l *loader) applyVariables(v variables) {
	l.Unattended = l.Unattended || isOn(v.NetDeny)
	l.Dirs.Log = cmp.Or(l.absolute(v.LogDir), l.Dirs.Log)
	l.addList("FR_NET_ALLOW", keyHosts, v.NetAllow, ",")
	l.addList(varSecretExtra, keySecret, v.SecretExtra, ":")
	l.addList("FR_SECRET_ALLOW", keyNotSecret, v.SecretAllow, ":")
	l.addList("FR_DESTRUCTIVE_ALLOW", keyDisposable, v.DestructiveAllow, ":")

	// What a checkout tightens needs no trust, and adds to the user's own.
	if set, ok := l.checkoutVariable(varSecretExtra); ok && set.value != v.SecretExtra {
		l.addList(varSecretExtra, keySecret, set.value, ":")
	}
	// The job's own value has been overwritten, and may have been on.
	if set, ok := l.checkoutVariable(varNetDeny); ok && (!set.pinned || isOn(set.value)) {
		l.Unattended = true
	}
}

// addList takes each item by itself, so that a bad one spoils no other.
func (l *loader) addList(name, key, list, separator string) {
	for item := range strings.SplitSeq(list, separator) {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		if c, err := l.listChoice(key, item, l.Dirs.Project); err == nil {
			c.apply()
		} else if len(l.Broken) < maxProblems {
			l.Broken = append(l.Broken, Problem{Message: fmt.Sprintf("%s: %v", name, err)})
		}
	}
}

// isOn is true for any value that is not clearly false.
func isOn(value string) bool {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "", "0", "f", "false", "n", "no", "off":
		return false
	}
	return true
}
