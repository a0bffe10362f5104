package programs

import (
	"strings"

	"frisk/policy/effect"
)

const forgeFlags = "-R|--repo= --hostname= -b|--body|-m|--message|--notes|--description|--comment= --title= -F|--body-file|--notes-file|--field= -f|--raw-field|--filename= " +
	"-X|--method= -H|--header= --input= -q|--jq= --json= --template= --visibility= --source= --desc= --add= --target= --cache="

var forgePrograms = []program{
	{names: "gh glab", flags: forgeFlags, dryRun: "-h", verbs: []verb{
		{words: "api", run: forgeAPI},
		{words: "pr|mr|issue|run view|list|diff|checks|status|watch"},
		{words: "secret|variable set"},
		{words: "repo|release|issue|mr|gist|secret|variable|project|codespace|ssh-key|gpg-key delete|delete-asset|remove", kind: lostResource, harm: forGood},
		{words: "repo sync", when: "--force", kind: effect.RewriteHistory, harm: "resets a branch to that of its source"},
		{words: "repo edit|update|create", run: forgeVisibility},
		{words: "gist|snippet create|new", kind: effect.Publish, harm: "publishes a gist", run: func(c *call) { c.sendToService(c.contentsOf(c.operands).Plus(c.Stdin().Origin)) }},
		{words: "gist view", run: func(c *call) { c.print(effect.Opaque(effect.From(effect.Network, "gist.github.com"))) }},
		{words: "release create", unless: "--draft -d", kind: effect.Publish, harm: "publishes the release %s", run: forgeRelease},
		{words: "release create|upload", run: forgeRelease},
		{words: "auth token|git-credential", prints: "the forge's access token"},
		{words: "auth status", when: "-t --show-token", prints: "the forge's access token"},
		{words: "config get", run: printsIfSecret},
		{words: "pr|mr|issue|release|discussion", run: forgePost},
	}},
}

// forgePost sends the text of an issue, a comment or a release.
func forgePost(c *call) {
	c.sendToService(effect.Join(c.args, " ").Flow().Plus(c.contentsOf(c.values("--body-file"))))
}

func forgeRelease(c *call) {
	forgePost(c)
	c.sendToService(c.contentsOf(c.from(1)))
}

func forgeVisibility(c *call) {
	if c.value("--visibility").Text == "public" || c.on("--public") {
		c.harm(effect.Publish, "makes a repository public")
	}
}

func forgeAPI(c *call) {
	endpoint, fields := c.operand(0), c.values("-f -F --input")
	for _, field := range c.values("-F") {
		if name, file, isFile := strings.Cut(field.Text, "=@"); isFile {
			fields = append(fields, effect.Join([]effect.Value{effect.Text(name), c.Read(field.With(file)).Value()}, "="))
		}
	}
	if c.has("--input") {
		fields = append(fields, c.Read(c.value("--input")).Value())
	}
	method := strings.ToUpper(c.value("-X").Text)
	if method == "" && len(fields) > 0 {
		method = "POST"
	}
	body, url := effect.Join(fields, "\n"), endpoint.Text
	contact := effect.Contact{Host: "api.github.com", Channel: effect.Routine, Sends: body.Flow().Plus(endpoint.Flow())}
	if c.name == "glab" {
		contact.Host = "gitlab.com"
	}
	if !strings.HasPrefix(url, "http://") && !strings.HasPrefix(url, "https://") {
		url = "https://" + contact.Host + "/" + strings.TrimPrefix(url, "/")
	}
	if host := URLHost(url); host != contact.Host {
		contact.Host, contact.Channel = host, effect.Web
	} else if host := c.value("--hostname").Text; host != "" && !among(host, "github.com gitlab.com") {
		contact.Host, contact.Channel = URLHost(host), effect.Login
	}
	c.Do(contact)
	compact := strings.NewReplacer(" ", "", `"`, "", ":", "=").Replace(body.Text)
	switch what := destructiveRequest(method, url, body.Text); {
	case what != "":
		c.harm(lostResource, what)
	case method == "PATCH" && strings.Contains(url, "/git/refs/heads/m") && strings.Contains(compact, "force=true"):
		c.harm(effect.RewriteHistory, "forces a shared branch to another commit")
	case method == "POST" && strings.HasSuffix(url, "/gists"):
		c.harm(effect.Publish, "publishes a gist")
	case method == "PATCH" && (strings.Contains(compact, "private=false") || strings.Contains(compact, "visibility=public")):
		c.harm(effect.Publish, "makes a repository public")
	}
	c.print(effect.Opaque(effect.From(effect.Network, contact.Host)))
}
