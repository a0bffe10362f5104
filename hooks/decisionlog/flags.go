package decisionlog

import (
	"strings"

	"frisk/policy/secret"
)

// passwordFlags are the one-letter flags with which a program takes a secret.
type passwordFlags struct {
	attached string // -pSECRET, while a bare -p prompts
	valued   string // -p SECRET or -pSECRET
	account  string // -u user:SECRET
	wrapper  bool   // later flags are another program's
}

// passwordFlagsOf takes the name of a program or of a subcommand.
func passwordFlagsOf(name string) passwordFlags {
	switch name {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlshow", "mysqlsh", "mariadb", "mariadb-dump", "mariadb-admin", "7z", "7za", "7zz", "rar", "unrar":
		return passwordFlags{attached: "p"}
	case "sshpass":
		return passwordFlags{valued: "p", wrapper: true}
	case "login", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "cypher-shell", "useradd", "usermod", "unlock-keychain", "create-keychain":
		return passwordFlags{valued: "p"}
	case "redis-cli", "valkey-cli", "redis-benchmark":
		return passwordFlags{valued: "a"}
	case "zip", "unzip", "sqlcmd", "bcp", "mosquitto_pub", "mosquitto_sub", "ipmitool":
		return passwordFlags{valued: "P"}
	case "ssh-keygen":
		return passwordFlags{valued: "NP"}
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "add-generic-password", "add-internet-password":
		return passwordFlags{valued: "w"}
	case "openssl":
		return passwordFlags{valued: "kK"}
	case "secret":
		return passwordFlags{valued: "b"}
	case "curl":
		return passwordFlags{valued: "b", account: "uUE"}
	case "http", "https", "xh":
		return passwordFlags{account: "a"}
	case "smbclient", "rpcclient", "lftp":
		return passwordFlags{account: "uU"}
	}
	return passwordFlags{}
}

// flag hides the value of the flag between start and end, if that is a secret.
func (r *redactor) flag(start, end int) bool {
	name, flags := r.text[start:end], r.flags
	next := skip(r.text, end, " \t")
	if strings.HasPrefix(r.text[next:], "\\\n") {
		next = skip(r.text, next+2, " \t")
	}
	hasNext := next > end && next < len(r.text) && r.text[next] != '-'
	switch {
	case len(name) < 2:
		return false
	case flags.account != "" && (name == "--user" || name == "--proxy-user"):
		r.account(skip(r.text, next, "="))
	case strings.IndexByte(flags.attached, name[1]) >= 0 && name != "-password":
		r.value(start + 2)
	case hasNext && len(name) > 3 && isSecretFlag(name), hasNext && name == "--body" && flags == passwordFlagsOf("secret"):
		r.value(next)
	case name[1] == '-':
		return false
	case hasNext && len(name) <= 6 && strings.IndexByte(flags.account, name[len(name)-1]) >= 0: // -su user:SECRET
		r.account(next)
	case strings.IndexByte(flags.account, name[1]) >= 0:
		r.account(start + 2)
	case strings.IndexByte(flags.valued, name[1]) < 0:
		return false
	case len(name) == 2 && hasNext:
		r.value(next)
	case name != "-key" && name != "-keyout":
		r.value(start + 2)
	}
	if flags.wrapper {
		r.flags = passwordFlags{}
	}
	return true
}

func isSecretFlag(flag string) bool {
	isSwitch := strings.HasSuffix(flag, "-stdin") || strings.HasPrefix(flag, "--no-") || strings.HasPrefix(flag, "--ask-")
	return !isSwitch && (secret.Name(flag) || flag == "-storepass" || flag == "-keypass" || flag == "--requirepass")
}

// account hides the password in user:password, which some programs spell with % or a comma.
func (r *redactor) account(start int) {
	word := strings.TrimRight(r.text[start:wordEnd(r.text, start)], `\"'`)
	colon := strings.IndexByte(word, ':')
	if colon < 0 {
		colon = strings.IndexAny(word, "%,")
	}
	if colon < 0 {
		return
	}
	if user := strings.TrimLeft(word[:colon], `\"'`); secret.Token(user) || colon == len(word)-1 && !isReference(user) {
		r.replace(start+colon-len(user), start+colon, Redacted) // an API key in the user's place
	}
	r.hide(start+colon+1, start+len(word))
}
