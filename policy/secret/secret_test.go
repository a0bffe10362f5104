package secret

import (
	"strings"
	"testing"
)

func TestFile(t *testing.T) {
	for want, files := range map[Suspicion]string{
		Certain:  "/p/.env /p/.ENV.bak /p/.env.production /h/.ssh/work /h/.aws/credentials /h/Library/Keychains/login.keychain-db /p/store.p12 /etc/shadow",
		Suspect:  "/p/.npmrc /p/server.key /p/.env.test /p/secrets.yaml /p/prod.tfvars /p/secrets/db.txt /p/client_secret_1.json",
		Innocent: "/p/.env.example /p/.env.staging.sample /p/secrets.ts /h/.ssh/id_rsa.pub /h/.ssh/config /p/environment.md /p/env.go /p/keyboard.json",
	} {
		for file := range strings.FieldsSeq(files) {
			if got := File(file); got != want {
				t.Errorf("%s: got %d, want %d", file, got, want)
			}
		}
	}
}

func TestAssignment(t *testing.T) {
	for want, pairs := range map[bool]string{
		true:  "NPM_TOKEN=made-up apiKey=made-up PGPASSWORD=made-up DB_PASS=made-up URL=postgres://u:made-up@h/d X=ghp_0123456789abcdefghij",
		false: "PWD=/a/b MAX_TOKENS=8192 TOKEN_FILE=tok SSH_AUTH_SOCK=/tmp/s USE_AUTH=true API_KEY=${KEY} SECRET=changeme NEXT_PUBLIC_API_KEY=made-up URL=http://h:80/a@b GIT_AUTHOR_NAME=Someone",
	} {
		for pair := range strings.FieldsSeq(pairs) {
			if name, value, _ := strings.Cut(pair, "="); Assignment(name, value) != want {
				t.Errorf("%s: want %v", pair, want)
			}
		}
	}
}

func hide(string) string { return "*" }

func TestRewrite(t *testing.T) {
	for text, want := range map[string]string{
		"PORT=3000\r\nexport API_KEY='made-up'\r\n":                        "PORT=3000\r\nexport API_KEY='*'\r\n",
		"[default]\naws_secret_access_key = made-up\n":                     "[default]\naws_secret_access_key = *\n",
		"db:\n  password: \"made-up\"\n  host: db\n":                       "db:\n  password: \"*\"\n  host: db\n",
		"-----BEGIN PRIVATE KEY-----\nYQ==\n-----END PRIVATE KEY-----\n":   "-----BEGIN PRIVATE KEY-----\n*\n-----END PRIVATE KEY-----\n",
		"machine h login u password made-up\n# a comment\nh:5432:d:u:word": "*\n# a comment\n*",
	} {
		if got := Rewrite(text, Bare, hide); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	f.Add("A_TOKEN=made-up\nurl: x://u:made-up@h\n-----BEGIN PRIVATE KEY-----\nYQ==\n")
	f.Fuzz(func(t *testing.T, text string) {
		File(text)
		if same := Rewrite(text, Values, func(value string) string { return value }); same != text {
			t.Fatalf("text that is no secret changed: %q", same)
		}
	})
}
