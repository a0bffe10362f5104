// Package secret knows what credentials look like: the names of their files
// and variables, and the shapes of their values. It reads nothing.
package secret

import (
	"slices"
	"strings"
)

var (
	// A name is secret when one of its words is among secretWords, or ends as one of secretEndings does.
	secretWords   = []string{"pass", "pwd", "pw", "pat", "auth", "authorization", "cookie", "salt", "dsn", "webhook", "mnemonic", "bearer", "creds", "sk", "jwt"}
	secretEndings = []string{"secret", "secrets", "token", "password", "passwords", "passwd", "passphrase", "credential", "credentials", "apikey", "apikeys", "authkey", "accesskey", "privatekey", "secretkey"}
	// A name that ends in one of these says something about a secret without holding it.
	plainEndings = []string{
		"file", "path", "dir", "name", "id", "ids", "sock", "socket", "host", "port", "user", "username", "type", "mode", "method", "provider",
		"enabled", "disabled", "required", "ttl", "timeout", "expiry", "expires", "expiration", "length", "count", "limit", "size", "header",
		"region", "endpoint", "domain", "issuer", "audience", "helper", "store", "backend", "command", "cmd", "env", "arn", "ref", "algorithm", "prefix",
		"callback", "redirect", "origin", "scope", "scopes", "strategy",
	}
	// Before "key", these make it a key that anyone may see.
	plainKeys = []string{"public", "pub", "publishable", "cache", "sort", "primary", "foreign", "partition", "idempotency", "project", "site", "gpg", "host", "hot", "issue", "object", "row"}

	tokenPrefixes = []string{
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-",
		"AKIA", "ASIA", "AIza", "ya29.", "npm_", "pypi-", "hf_", "dop_v1_", "dckr_pat_", "shpat_", "SG.", "hvs.", "eyJ", "AGE-SECRET-KEY-", "lin_api_", "sbp_", "tskey-", "gsk_", "xai-",
	}
	placeholders = []string{"changeme", "change-me", "change_me", "placeholder", "your-", "your_", "xxxx", "****", "redacted", "replace-me", "replace_me"}
)

// Name reports whether a variable, key, header or flag of this name usually holds a secret.
func Name(name string) bool {
	words := wordsOf(name)
	if len(words) == 0 || slices.Contains(plainEndings, words[len(words)-1]) || name == "PWD" || name == "STARSHIP_SESSION_KEY" {
		return false
	}
	if last := words[len(words)-1]; (last == "url" || last == "uri") && !slices.Contains(words, "webhook") {
		return false
	}
	for i, word := range words {
		switch {
		case word == "public" || word == "publishable":
			return false
		case word == "key" && i > 0 && !slices.Contains(plainKeys, words[i-1]) && words[0] != "git",
			slices.Contains(secretWords, word),
			slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) }):
			return true
		}
	}
	return false
}

// wordsOf splits snake, kebab, dotted and camel case into lower-case words.
func wordsOf(name string) []string {
	words, lower, start := make([]string, 0, 4), strings.ToLower(name), 0
	if len(lower) != len(name) {
		name = lower
	}
	for i := 0; i <= len(name); i++ {
		separator := i == len(name) || !isAlphanumeric(name[i])
		hump := !separator && i > 0 && name[i] != lower[i] && name[i-1] == lower[i-1]
		if (separator || hump) && i > start {
			words, start = append(words, lower[start:i]), i
		}
		if separator {
			start = i + 1
		}
	}
	return words
}

func isAlphanumeric(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

// Token reports whether a word has the shape of a well-known kind of token.
func Token(word string) bool {
	const shortest = 20
	return len(word) >= shortest && !strings.ContainsAny(word, " \t\n") &&
		slices.ContainsFunc(tokenPrefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) }) &&
		strings.ContainsAny(word[4:], "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")
}

// URLPassword returns the password in a URL such as postgres://user:password@host, or "".
func URLPassword(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	if end := strings.IndexAny(rest, " \t\n\"'"); end >= 0 {
		rest = rest[:end]
	}
	userinfo := rest[:max(0, strings.LastIndexByte(rest, '@'))]
	user, password, _ := strings.Cut(userinfo, ":")
	if port, _, path := strings.Cut(password, "/"); strings.Contains(user, "/") || path && strings.Trim(port, "0123456789") == "" {
		return ""
	}
	return password
}

// Assignment reports whether a value under this name is a secret.
func Assignment(name, value string) bool {
	if Token(value) || isReal(URLPassword(value)) {
		return true
	}
	return isReal(value) && Name(name)
}

// isReal rules out switches, counts, paths, references and placeholders.
func isReal(value string) bool {
	const shortest, longestCount = 4, 5
	lower := strings.ToLower(value)
	switch lower {
	case "true", "false", "null", "none", "todo":
		return false
	}
	isPath := strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "/") && strings.Contains(value[1:], "/") && lower == value
	return len(value) >= shortest && !isPath &&
		(len(value) > longestCount || strings.Trim(value, "0123456789") != "") &&
		!strings.HasPrefix(value, "${") && !strings.HasPrefix(value, "{{") && (value[0] != '$' || strings.ToUpper(value) != value) && value[0] != '<' &&
		!slices.ContainsFunc(placeholders, func(p string) bool { return strings.Contains(lower, p) })
}
