package secret

import (
	"path"
	"strings"

	"frisk/config/wordlist"
)

// Suspicion is what a path's name says of its contents.
type Suspicion uint8

// The degrees of suspicion.
const (
	Innocent Suspicion = iota
	Suspect            // a secret, unless its contents or git show otherwise
	Certain            // a well-known credential file, present or not
)

// Lists are words between spaces, so that they cost nothing at start-up.
const (
	certainNames = " .env .dev.vars .netrc _netrc .pgpass .git-credentials .vault-token .credentials.json .htpasswd .s3cfg .boto .dockercfg .mylogin.cnf" +
		" id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk master.key credentials.tfrc.json application_default_credentials.json" +
		" .vault_pass .vault_pass.txt .vault-password .passwd-s3fs .flaskenv wallet.dat logins.json key4.db .sentryclirc "
	suspectNames = " .npmrc .pypirc .yarnrc.yml .envrc .my.cnf .terraformrc .secrets .secret credentials secrets kubeconfig auth.json token.json .token" +
		" token.txt tokens.json password.txt passwords.txt local.settings.json wp-config.php .databrickscfg .pg_service.conf .authinfo .msmtprc .wakatime.cfg "
	certainExtensions = " .p12 .pfx .jks .keystore .ppk .kdbx .keychain .keychain-db .keytab .p8 "
	suspectExtensions = " .pem .key .env .tfvars .tfstate .secret .secrets .token .ovpn .kubeconfig .credentials "
	dataExtensions    = " .json .yaml .yml .toml .txt .ini .cfg .conf .properties .xml .csv .env .local .prod .production "
	codeExtensions    = " .go .js .mjs .cjs .jsx .ts .mts .tsx .py .pyc .rb .rs .java .kt .c .h .cpp .cs .php .swift .ex .exs .vue .md .mdx .rst .html .css .tf .nix .pub .crt .lock .age .enc "
	templateWords     = " example examples sample samples template templates tmpl tpl dist default defaults schema stub j2 "
	copyEndings       = " .bak .backup .old .orig .save .tmp .new .copy "
	// Of ".env.NAME", these hold real keys as a rule; others, such as ".env.test", are often committed.
	certainStages = " local prod production staging live secret secrets "
	publicInSSH   = " config known_hosts known_hosts2 authorized_keys authorized_keys2 allowed_signers rc environment "
)

// stores are credential files and folders, by how their paths end.
var stores = [...]struct {
	ending    string
	suspicion Suspicion
}{
	{"/.aws/credentials", Certain}, {"/.aws/sso/cache", Certain}, {"/.aws/cli/cache", Certain}, {"/.kube/config", Certain},
	{"/.docker/config.json", Suspect}, {"/gh/hosts.yml", Certain}, {"/glab-cli/config.yml", Certain}, {"/.config/hub", Certain},
	{"/gcloud/credentials.db", Certain}, {"/gcloud/access_tokens.db", Certain}, {"/gcloud/legacy_credentials", Certain},
	{"/.azure/accesstokens.json", Certain}, {"/.azure/msal_token_cache.json", Certain}, {"/.azure/service_principal_entries.json", Certain},
	{"/.gnupg/private-keys-v1.d", Certain}, {"/.gnupg/secring.gpg", Certain}, {"/.password-store", Certain}, {"/sops/age/keys.txt", Certain},
	{"/library/keychains", Certain}, {"/share/keyrings", Certain}, {"/share/kwalletd", Certain}, {"/library/cookies", Certain},
	{"/default/login data", Certain}, {"/default/cookies", Certain}, {"/cookies.sqlite", Certain},
	{"/.cargo/credentials.toml", Certain}, {"/.cargo/credentials", Certain}, {"/.gem/credentials", Certain}, {"/git/credentials", Certain},
	{"/.git/config", Suspect}, {"/.bash_history", Suspect}, {"/.zsh_history", Suspect},
	{"/.m2/settings.xml", Suspect}, {"/.gradle/gradle.properties", Suspect}, {"/rclone/rclone.conf", Certain}, {"/containers/auth.json", Certain},
	{"/.codex/auth.json", Certain}, {"/.gemini/oauth_creds.json", Certain}, {"/github-copilot/hosts.json", Certain}, {"/github-copilot/apps.json", Certain},
	{"/huggingface/token", Certain}, {"/.kaggle/kaggle.json", Certain}, {"/.pulumi/credentials.json", Certain}, {"/doctl/config.yaml", Certain},
	{"/.fly/config.yml", Certain}, {"/.wrangler/config", Certain}, {"/netlify/config.json", Certain}, {"/com.vercel.cli/auth.json", Certain},
	{"/.railway/config.json", Certain}, {"/.config/stripe/config.toml", Certain}, {"/.supabase/access-token", Certain}, {"/.config/op/config", Certain},
	{"/etc/shadow", Certain}, {"/etc/shadow-", Certain}, {"/etc/gshadow", Certain}, {"/etc/master.passwd", Certain}, {"/etc/ssl/private", Certain},
	{"/etc/kubernetes/admin.conf", Certain}, {"/k3s/k3s.yaml", Certain}, {"/run/secrets", Certain}, {"/etc/wireguard", Suspect},
}

// File says what a path's name suggests. Case is ignored, as some file systems ignore it.
func File(file string) Suspicion {
	file = strings.TrimSuffix(strings.ToLower(file), "~")
	if extension := path.Ext(file); wordlist.Has(copyEndings, extension) {
		file = strings.TrimSuffix(file, extension)
	}
	folder, name := path.Split(file)
	extension := path.Ext(name)
	if wordlist.Has(codeExtensions, extension) && name != "wp-config.php" {
		return Innocent
	}
	for _, store := range &stores {
		if i := strings.Index(file, store.ending); i >= 0 && (i+len(store.ending) == len(file) || file[i+len(store.ending)] == '/') {
			return store.suspicion
		}
	}
	switch {
	case wordlist.Has(certainNames, name):
		return Certain
	case wordlist.Has(suspectNames, name):
		return Suspect
	case isTemplate(name):
		return Innocent
	case strings.HasSuffix(folder, "/.ssh/") && !wordlist.Has(publicInSSH, name), wordlist.Has(certainExtensions, extension),
		strings.HasPrefix(name, "ssh_host_") && strings.HasSuffix(name, "_key"), strings.HasPrefix(name, ".dev.vars."):
		return Certain
	case strings.HasPrefix(name, ".env.") && wordlist.Has(certainStages, extension[1:]):
		return Certain
	case wordlist.Has(suspectExtensions, extension), hasAnyPrefix(name, ".env.", ".env-", ".env_", "id_rsa", "id_ed25519", "id_ecdsa"):
		return Suspect
	case (extension == "" || wordlist.Has(dataExtensions, extension)) &&
		(hasAnyPrefix(name, "secrets.", "secret.", ".secrets.", "credentials.", "client_secret", "service-account", "service_account", "serviceaccount") ||
			strings.Contains(name, "-credentials.") || strings.Contains(name, "firebase-adminsdk") || strings.HasSuffix(name, "-key.json") ||
			strings.HasSuffix(folder, "/secrets/") || strings.HasSuffix(folder, "/.secrets/")):
		return Suspect
	}
	return Innocent
}

// Profile reports a file of ordinary settings into which people also paste tokens. It is a secret only if Pasted says so.
func Profile(file string) bool {
	return wordlist.Has(".bashrc .bash_profile .profile .zshrc .zshenv .zprofile config.fish .claude.json .mcp.json", path.Base(file))
}

// Folder reports whether a folder exists to hold credentials.
func Folder(folder string) bool {
	return wordlist.Has(" .ssh .aws .gnupg .kube .azure .password-store gcloud keychains keyrings ", strings.ToLower(path.Base(folder)))
}

func isTemplate(name string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if wordlist.Has(templateWords, word) {
			return true
		}
	}
	return false
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
