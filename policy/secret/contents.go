package secret

import "strings"

// Glimpse is how many characters of a secret may be shown, as people do to tell keys apart.
const Glimpse = 4

// Reach says how much of a file's text counts as secret.
type Reach uint8

// Each reach takes in those before it.
const (
	Evident Reach = iota // private keys, tokens, and values under a secret's name
	Bare                 // lines that are no assignment: a token on its own, a line of .netrc
	Values               // every value, whatever its name
)

// Rewrite returns the text of a credential file with each secret value replaced by what change makes of it.
func Rewrite(text string, reach Reach, change func(value string) string) string {
	var out strings.Builder
	inKey := false
	for line := range strings.Lines(text) {
		value := strings.TrimSpace(line)
		switch {
		case strings.Contains(line, "-----BEGIN") && !strings.Contains(line, "-----END"):
			inKey, value = strings.Contains(line, "PRIVATE"), ""
		case strings.HasPrefix(value, "-----END"):
			inKey, value = false, ""
		case !inKey:
			value = valueIn(value, reach)
		}
		if at := strings.LastIndex(line, value); value != "" {
			line = line[:at] + change(value) + line[at+len(value):]
		}
		out.WriteString(line)
	}
	return out.String()
}

// RewriteVariable is Rewrite for the value of one variable. Of an address, only the password is secret.
func RewriteVariable(name, value string, change func(value string) string) string {
	_, rest, _ := strings.Cut(value, "://")
	user, _, _ := strings.Cut(rest, ":")
	// A query, a token for a user's name or text around the address may hold more.
	alone := !strings.ContainsAny(value, "? \t\n\"',;") && strings.Count(value, "@") == 1 && !Token(user)
	if password := URLPassword(value); alone && isReal(password) && !Name(name) {
		return strings.Replace(value, ":"+password+"@", ":"+change(password)+"@", 1)
	} else if Assignment(name, value) {
		return change(value)
	}
	return value
}

// Holds reports whether text has anything that Rewrite would change.
func Holds(text string, reach Reach) bool {
	return Rewrite(text, reach, func(string) string { return "" }) != text
}

// Pasted reports whether text assigns a token itself to a secret's name, and not a command or a reference that yields one.
func Pasted(text string) bool {
	const shortest = 12
	for line := range strings.Lines(text) {
		at := strings.IndexAny(line, "=:")
		name, value := strings.Trim(line[:max(at, 0)], " \t\""), strings.Trim(line[at+1:], " \t\r\n\"',")
		if at > 0 && len(value) >= shortest && !strings.ContainsAny(value, " $`") && Assignment(name[strings.LastIndexByte(name, ' ')+1:], value) {
			return true
		}
	}
	return false
}

// valueIn returns the secret part of a trimmed line, or "".
func valueIn(line string, reach Reach) string {
	bare := reach >= Bare
	const quotes = " \t\"',;"
	if password := URLPassword(line); isReal(password) {
		return password
	}
	comment := strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";")
	if name, value, found := strings.Cut(strings.TrimSuffix(line, "</password>"), "<password>"); found && name == "" && isReal(value) {
		return value
	}
	for rest, first := line, true; ; first = false {
		at := strings.IndexAny(rest, "=:")
		if at < 0 {
			if first && (Token(line) || bare && !comment && len(line) > 2 && line[0] != '[') {
				return line
			}
			return ""
		}
		name := strings.Trim(rest[:at], quotes)
		name, rest = name[strings.LastIndexAny(name, " \t\"'")+1:], rest[at+1:]
		value := strings.Trim(rest, quotes)
		if Assignment(name, value) || strings.HasSuffix(name, "key-data") || strings.Contains(value, "PRIVATE KEY") ||
			first && !comment && (reach == Values || looksRandom(value) || strings.EqualFold(name, "key") && isReal(value)) {
			return value
		}
		if first && bare && !comment && line[at] == ':' && strings.Count(line, ":") >= 4 && !strings.Contains(line, " ") {
			return line // .pgpass, /etc/shadow
		}
	}
}

// looksRandom reports whether a value is a long run of letters and digits, as keys under odd names are.
func looksRandom(value string) bool {
	const shortest = 20
	return len(value) >= shortest && !strings.ContainsAny(value, " .:$,") && value[0] != '/' && strings.Count(value, "-")+strings.Count(value, "_") < 3 &&
		strings.ContainsAny(value, "0123456789") && strings.Trim(value, "0123456789") != ""
}
