package programs

import (
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
	"frisk/policy/wildcard"
)

const (
	storedPassword = "a stored password"
	storedSecrets  = "the project's stored secrets"
	privateKey     = "a private key"
	dropsSecret    = "deletes the stored secret %s"
)

var credentialPrograms = []program{
	{names: "security", flags: "-a|-s|-l|-c|-C|-D|-j|-k|-p|-r|-t|-f|-P= -o=", traits: understood, verbs: []verb{
		{words: "find-generic-password|find-internet-password", when: "-w", prints: storedPassword},
		{words: "find-generic-password|find-internet-password", when: "-g", run: func(c *call) { c.PrintError(credential(storedPassword)) }},
		{words: "dump-keychain", when: "-d", prints: "the keychain's passwords"},
		{words: "export", run: func(c *call) {
			if !wordlist.Has("certs pubKeys", c.value("-t").Text) {
				c.emit("-o", credential(privateKey))
			}
		}},
		{words: "delete-keychain|delete-identity|delete-generic-password|delete-internet-password", kind: effect.DestroyData, harm: "deletes credentials from the keychain"},
	}},
	{names: "secret-tool", traits: understood, verbs: []verb{
		{words: "lookup|search", prints: storedPassword},
		{words: "clear", kind: effect.DestroyData, harm: dropsSecret},
	}},
	{names: "keyring", flags: "-b|--keyring-backend|-p=", traits: understood, verbs: []verb{
		{words: "get", prints: storedPassword},
		{words: "del", kind: effect.DestroyData, harm: dropsSecret},
	}},
	{names: "docker-credential-osxkeychain docker-credential-desktop docker-credential-pass docker-credential-secretservice docker-credential-wincred docker-credential-ecr-login docker-credential-gcloud docker-credential-gcr", verbs: []verb{
		{words: "get", prints: "a registry's password"},
	}},
	{names: "pass gopass passage", flags: "-c|--clip=?", verbs: []verb{
		{words: "rm|remove|delete", kind: effect.DestroyData, harm: dropsSecret},
		{words: "ls|list|find|search|init|insert|add|edit|mv|rename|cp|copy|git|sync|help|version|config|recipients|mounts|audit|fsck|setup|clone"},
		{words: "env *", run: runWithSecrets},
		{words: "*", unless: "-c --version", prints: storedPassword},
	}},
	{names: "op", flags: "--account|--vault|--session|--config= --format= --fields|--field= -o|--out-file= -i|--in-file= --env-file= -n", verbs: []verb{
		{words: "read|inject", run: func(c *call) { c.emit("-o", credential(storedPassword)) }},
		{words: "document get", run: func(c *call) { c.emit("-o", credential("a stored document")) }},
		{words: "item get", when: "--reveal --otp --format --fields", run: func(c *call) {
			if !wordlist.Has("username url website email", strings.TrimPrefix(c.value("--fields").Text, "label=")) {
				c.print(credential(storedPassword))
			}
		}},
		{words: "signin", when: "--raw", prints: "a session token"},
		{words: "service-account create", prints: "a service account's token"},
		{words: "item|document|vault delete|remove|rm", unless: "--archive", kind: effect.DestroyData, harm: dropsSecret},
		{words: "run", when: "--no-masking", run: runWithSecrets},
		{words: "run", run: runOperands}, // it masks the secrets in what is printed
	}},
	{names: "bw rbw bws", flags: "--session|--search|--folderid|--organizationid|--format= --output=", verbs: []verb{
		{words: "get username|uri|template|folder|collection|organization|fingerprint"},
		{words: "get|export", run: func(c *call) { c.emit("--output", credential(storedPassword)) }},
		{words: "list items", prints: "the vault's passwords"},
		{words: "secret get|list", prints: storedSecrets},
		{words: "unlock", unless: "--check", prints: "a session token"},
		{words: "delete", when: "-p --permanent", kind: effect.DestroyData, harm: dropsSecret},
		{words: "run", run: runWithSecrets},
	}},
	{names: "lpass", verbs: []verb{
		{words: "show|export", unless: "-c --clip --username --url --id --name", prints: storedPassword},
		{words: "rm", kind: effect.DestroyData, harm: dropsSecret},
	}},
	{names: "doppler", flags: "-p|--project|-c|--config|-t|--token|--format|--scope|--mount= --command=", verbs: []verb{
		{words: "run", run: runWithSecrets},
		{words: "secrets delete", kind: effect.DestroyData, harm: dropsSecret},
		{words: "projects|configs|environments delete", kind: effect.DestroyData, harm: "deletes the secrets of %s"},
		{words: "secrets set|upload|notes"},
		{words: "secrets download", unless: "--no-file"},
		{words: "secrets", unless: "--only-names", prints: storedSecrets},
		{words: "configure get token", prints: "Doppler's token"},
		{words: "configs tokens create", prints: "a service token"},
	}},
	{names: "infisical", flags: "-e|--env|--path|--projectId|--token|--domain|-f|--format= -c|--command= -o|--output-file=", verbs: []verb{
		{words: "run", run: runWithSecrets},
		{words: "secrets delete", kind: effect.DestroyData, harm: dropsSecret},
		{words: "secrets set|folders|generate-example-env"},
		{words: "secrets|export", run: func(c *call) { c.emit("-o", credential(storedSecrets)) }},
	}},
	{names: "chamber", verbs: []verb{
		{words: "read|export|env", prints: storedSecrets},
		{words: "exec *", run: runWithSecrets},
	}},
	{names: "sops", flags: "-d|--decrypt -i|--in-place --output= --extract|--input-type|--output-type|--config|-a|--age|-k|--kms|-p|--pgp|--set=", traits: understood, verbs: []verb{
		{words: "exec-env|exec-file *", run: func(c *call) {
			c.LoadEnv(credential(storedSecrets))
			c.sh(c.operand(0))
		}},
		{words: "decrypt", run: decryptSops},
		{when: "-d", run: decryptSops},
	}},
	{names: "ansible-vault", flags: "--vault-password-file|--vault-pass-file|--vault-id|-n|--name= --output=", traits: understood, verbs: []verb{
		{words: "view", prints: "the vault's secrets"},
		{words: "decrypt", when: "--output", run: func(c *call) { c.emit("--output", credential("the vault's secrets")) }},
	}},
	{names: "age rage", flags: "-d|--decrypt -o|--output= -r|--recipient|-R|--recipients-file|-i|--identity=", traits: understood, run: func(c *call) { c.crypt(c.has("-d")) }},
	{names: "age-keygen", flags: "-o|--output=", traits: understood, run: func(c *call) {
		if !c.has("-y -o --version --help -h") {
			c.print(credential(privateKey))
		}
	}},
	{names: "gpg", flags: "-d|--decrypt -e|--encrypt|-c|--symmetric -o|--output= --dearmor|--dearmour|--enarmor|--clearsign|--clear-sign|--store --keyserver= -r|--recipient|-u|--local-user|--default-key|--homedir|--keyring|--passphrase|--passphrase-file|--passphrase-fd|--pinentry-mode|--cipher-algo|--trust-model=", dryRun: "-n --dry-run", verbs: []verb{
		{when: "--export-secret-keys --export-secret-key --export-secret-subkeys --export-secret-ssh-key", run: func(c *call) { c.emit("-o", credential(privateKey)) }},
		{when: "--delete-secret-keys --delete-secret-key --delete-secret-and-public-keys --delete-secret-and-public-key", kind: effect.DestroyData, harm: "deletes the private key %s"},
		{when: "--dearmor", run: func(c *call) { c.emit("-o", effect.Opaque(c.input(c.operands).Origin.Scrambled())) }},
		{when: "-d", run: func(c *call) { c.crypt(true) }},
		{when: "-e", run: func(c *call) {
			if len(c.operands) == 0 || c.has("-o") {
				c.crypt(false)
			}
		}},
		{when: "--keyserver", run: func(c *call) { c.connect(c.value("--keyserver"), nil) }},
	}},
	{names: "openssl", flags: "-in= -out= -connect|-host= -proxy= -pass|-passin|-passout|-password|-k|-K|-iv|-kfile|-inkey|-key|-cert|-CAfile|-servername|-inform|-outform|-md|-iter|-name|-algorithm|-pkeyopt= -keyout=write", traits: oneDash, verbs: []verb{
		{words: "s_client", run: func(c *call) {
			for _, address := range append(c.values("-connect -proxy"), c.operands...) {
				if strings.Contains(address.Text, ":") || !address.Known() {
					c.talk(address)
				}
			}
		}},
		{words: "rsa|ec|dsa|pkey|pkcs8|pkcs12", run: opensslKey},
		{words: "asn1parse", run: func(c *call) { c.print(effect.Opaque(c.input(c.values("-in")).Origin.Scrambled())) }},
		{words: "base64|enc|aes*|des*|chacha*", run: opensslEncode},
		{when: "-out", run: func(c *call) { c.emit("-out", effect.Opaque(nil)) }},
	}},
}

func credential(what string) effect.Stream {
	return effect.Opaque(effect.From(effect.Credential, what))
}

// emit writes to the file that a flag names, or else prints.
func (c *call) emit(flag string, output effect.Stream) {
	c.write(append(c.values(flag), effect.Text("-"))[0], effect.Replace, output)
}

// runWithSecrets starts a command with variables from a secret store.
func runWithSecrets(c *call) {
	if c.LoadEnv(credential(storedSecrets)); c.has("--command") {
		c.sh(c.value("--command"))
	} else {
		c.exec(c.operands...)
	}
}

func decryptSops(c *call) {
	if !c.has("-i") {
		c.emit("--output", credential("the decrypted secrets of "+brief(c.operands)))
	}
}

// crypt encrypts or decrypts the operands into -o.
func (c *call) crypt(decrypts bool) {
	if input := c.input(c.operands); decrypts {
		c.emit("-o", decrypted(input, c.operand(0).Text+" "+c.value("-o").Text))
	} else {
		c.emit("-o", sealed(input))
	}
}

// sealed is data once it is encrypted: still the same files, but no longer a secret.
func sealed(input effect.Stream) effect.Stream {
	return effect.Opaque(effect.Value{Origin: input.Origin}.Flow())
}

// decrypted takes what was encrypted for a secret, unless the names of the files show an archive, a dump or a document.
func decrypted(input effect.Stream, names string) effect.Stream {
	if _, fetched := input.Origin.Find(effect.Network); fetched || wildcard.MatchAny("*.tar*|*.tgz*|*.gz*|*.zip*|*.zst*|*.sql*|*.dump*|*.pdf*|*.csv*|*.img*|*.iso*|*SUMS*", names) {
		return effect.Opaque(input.Origin)
	}
	return credential("what was kept encrypted")
}

func opensslKey(c *call) {
	key := c.input(c.values("-in")).Origin.Scrambled()
	switch {
	case c.has("-pubout -pubin -nokeys -RSAPublicKey_out -text_pub -export"), c.has("-noout") && !c.has("-text"), c.has("-out"):
		c.emit("-out", effect.Opaque(nil))
	case len(key) > 0 && !key[0].Harmless && key[0].Kind == effect.File && !c.Machine().Secret(key[0].Name): // a committed test key
		c.print(effect.Opaque(key))
	case len(key) > 0:
		c.print(credential(privateKey))
	}
}

func opensslEncode(c *call) {
	input := c.input(c.values("-in"))
	ciphered := c.has("-pass -pbkdf2 -salt") || strings.Contains(effect.Line(c.args), "aes")
	switch {
	case ciphered && c.has("-d"):
		c.emit("-out", decrypted(input, c.value("-in").Text+" "+c.value("-out").Text))
	case ciphered && c.has("-out"):
		c.emit("-out", sealed(input))
	default:
		c.emit("-out", effect.Opaque(input.Origin.Scrambled()))
	}
}
