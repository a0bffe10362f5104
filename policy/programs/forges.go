package programs

import (
	"slices"
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
	"frisk/policy/wildcard"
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

// forgeBody spells the fields of "gh api" as the JSON that it sends, near enough to be searched.
func (c *call) forgeBody() effect.Value {
	var members []effect.Value
	for _, field := range c.values("-f -F") {
		name, value, _ := strings.Cut(field.Text, "=")
		if file, isFile := strings.CutPrefix(value, "@"); isFile && slices.ContainsFunc(c.values("-F"), field.Equal) {
			field = c.Read(field.With(file)).Value()
			value = field.Text
		}
		if !wordlist.Has("true false", value) {
			value = `"` + value + `"`
		}
		members = append(members, field.With(`"`+name+`":`+value))
	}
	for _, file := range c.values("--input") {
		members = append(members, c.Read(file).Value())
	}
	return effect.Join(members, ",")
}

func forgeAPI(c *call) {
	body, url, method := c.forgeBody(), c.operand(0).Text, c.value("-X").Text
	contact := effect.Contact{Host: "api.github.com", Channel: effect.Routine, Sends: body.Flow().Plus(c.operand(0).Flow())}
	if c.name == "glab" {
		contact.Host = "gitlab.com"
	}
	if !strings.HasPrefix(url, "http://") && !strings.HasPrefix(url, "https://") {
		url = "https://" + contact.Host + "/" + strings.TrimPrefix(url, "/")
	}
	if host := URLHost(url); host != contact.Host {
		contact.Host, contact.Channel = host, effect.Web
	} else if host := c.value("--hostname").Text; host != "" && !wordlist.Has("github.com gitlab.com", host) {
		contact.Host, contact.Channel = URLHost(host), effect.Login
	}
	c.Do(contact)
	c.print(effect.Opaque(effect.From(effect.Network, contact.Host)))

	_, branch, isBranch := strings.Cut(url, "/git/refs/heads/")
	if isBranch && effect.Known(branch) && !wildcard.MatchAny("main|master|trunk|develop|prod*|release*", branch) || strings.EqualFold(method, "GET") {
		return
	}
	if what := destructiveRequest(method, url, body.Text); what != "" {
		c.harm(lostResource, what)
	} else if what := publishingRequest(url, body.Text); what != "" {
		c.harm(effect.Publish, what)
	} else if isBranch && strings.Contains(withoutSpace(body.Text), `"force":true`) {
		c.harm(effect.RewriteHistory, "forces the branch "+branch+" to another commit")
	}
}
