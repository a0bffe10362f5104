package programs

import (
	"slices"
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
)

const (
	wgetFlags = "-O|--output-document= -P|--directory-prefix= -o|--output-file=write -a|--append-output= -i|--input-file= -e|--execute= --header= --method= --post-data|--body-data= --post-file|--body-file=" +
		" --user|--password|--http-user|--http-password|--ftp-user|--ftp-password|--proxy-user|--proxy-password= -U|--user-agent|--referer= -N|--timestamping -nc|--no-clobber -nv -np -nd -nH -d|--debug -V|--version -h|--help --spider" +
		" -t|--tries|-T|--timeout|--connect-timeout|--read-timeout|--dns-timeout|-w|--wait|--waitretry|-l|--level|-Q|--quota|--limit-rate|--max-redirect|--cut-dirs|--progress|-B|--base=" +
		" -A|--accept|-R|--reject|-D|--domains|-I|--include-directories|-X|--exclude-directories|--load-cookies|--save-cookies|--certificate|--private-key|--ca-certificate|--config|--secure-protocol="
	ariaFlags = "-o|--out= -d|--dir= -i|--input-file= --header= --http-user|--http-passwd= --all-proxy|--http-proxy|--https-proxy= -v|--version -h|--help" +
		" -x|--max-connection-per-server|-s|--split|-k|--min-split-size|-j|--max-concurrent-downloads|-m|--max-tries|-t|--timeout|-U|--user-agent|-l|--log|--checksum="
	httpieFlags = "-a|--auth|--bearer= -A|--auth-type= -o|--output= -d|--download -p|--print= -v|--verbose --offline --raw= --proxy= -I|--ignore-stdin" +
		" -s|--style|--pretty|--session|--session-read-only|--timeout|--verify|--cert|--cert-key|--max-redirects|--default-scheme|--boundary|--ssl|--format-options="
)

var webPrograms = []program{
	{names: "curl curlie", flags: curlFlags, traits: understood | prefixes | silent, run: curl},
	{names: "wget", flags: wgetFlags, traits: prefixes | silent, run: wget},
	{names: "aria2c axel", flags: ariaFlags, run: aria},
	{names: "http https xh xhs httpie", flags: httpieFlags, traits: understood, run: httpie},
	{names: "lynx w3m links elinks", flags: "-width|-cols|-T|-o|-auth|-useragent= -post=", traits: understood | oneDash, run: browse},
	{names: "grpcurl", flags: "-H|-rpc-header= -d= -proto|-protoset|-import-path|-cacert|-cert|-key|-authority|-servername|-max-time|-connect-timeout|-format=", traits: understood | oneDash, run: grpcurl},
}

// fetch is send for a client that also reads file: URLs.
func (c *call) fetch(r request) effect.Stream {
	if scheme, name, _ := strings.Cut(r.url.Text, ":"); strings.EqualFold(scheme, "file") {
		return c.Read(r.url.With(strings.TrimPrefix(name, "//localhost")))
	}
	return c.send(r)
}

// typed is a part of a body that is given as a word.
func (c *call) typed(word effect.Value) effect.Stream {
	word.Origin = c.carried(word, true)
	return effect.Literal(word)
}

// download saves a response, in a folder if one is given. With keep set, a file that is there stays as it is.
func (c *call) download(folder, name effect.Value, response effect.Stream, keep bool) {
	if folder.Text != "" && name.Text != "-" {
		name.Text = folder.Text + "/" + name.Text
	}
	if !keep || !c.Machine().Stat(c.Locate(name)).Exists() {
		c.write(name, effect.Replace, response)
	}
}

// proxy is the host of the proxy that a flag or the call's own environment names. The user's standing proxy is not the call's doing.
func (c *call) proxy(flag effect.Value) string {
	for name := range strings.FieldsSeq("https_proxy HTTPS_PROXY http_proxy HTTP_PROXY all_proxy ALL_PROXY") {
		if value, changed := c.changedEnv(name); changed && flag.Text == "" {
			flag = value
		}
	}
	return URLHost(flag.Text)
}

// changedEnv returns a variable, and whether the call has set, changed or unset it.
func (c *call) changedEnv(name string) (value effect.Value, changed bool) {
	if !c.Run.Altered {
		return value, false
	}
	value, _ = c.Getenv(name)
	inherited, _ := c.Machine().Getenv(name)
	return value, value.Text != inherited.Text
}

// urls lists the operands and the lines of the files given with -i.
func (c *call) urls() []effect.Value {
	urls := slices.Clip(c.operands)
	for _, list := range c.values("-i") {
		for _, line := range linesOf(c.Read(list).Value()) {
			urls = append(urls, effect.Text(line.Text))
		}
	}
	return urls
}

// linesOf lists the lines of a text that are neither blank nor comments. One that is known is no longer the file's.
func linesOf(text effect.Value) (lines []effect.Value) {
	for line := range strings.Lines(text.Text) {
		if line = strings.TrimSpace(line); !effect.Known(line) {
			lines = append(lines, text.With(line))
		} else if line != "" && line[0] != '#' {
			lines = append(lines, effect.Text(line))
		}
	}
	return lines
}

func flowOf(words []effect.Value) effect.Origin { return effect.Join(words, " ").Flow() }

func wget(c *call) {
	if c.has("-V -h") {
		return
	}
	r := request{method: c.value("--method").Text, headers: append(c.values("--header"), c.value("-U").With("User-Agent: "+c.value("-U").Text)), proves: flowOf(c.values("--user"))}
	if r.body = c.typed(c.value("--post-data")); c.has("--post-file") {
		r.body = c.Read(c.value("--post-file"))
	}
	var proxy effect.Value
	for _, command := range c.values("-e") {
		if name, value, _ := strings.Cut(withoutSpace(command.Text), "="); strings.HasPrefix(name, "http") && strings.HasSuffix(name, "proxy") {
			proxy = command.With(value)
		}
	}
	for _, r.url = range c.urls() {
		r.proxy = c.proxy(proxy)
		if response := c.send(r); c.has("-O") {
			c.write(c.value("-O"), effect.Replace, response)
		} else if !c.has("--spider") {
			c.download(c.value("-P"), effect.Text(urlFile(r.url.Text)), response, !c.has("-N"))
		}
	}
	if c.has("-d") {
		c.PrintError(effect.Opaque(r.headerOrigin()))
	}
}

func aria(c *call) {
	for _, url := range c.urls() {
		name := c.value("-o")
		if name.Text == "" {
			name.Text = urlFile(url.Text)
		}
		response := c.send(request{url: url, headers: c.values("--header"), proves: flowOf(c.values("--http-user")), proxy: c.proxy(c.value("--all-proxy"))})
		c.download(c.value("-d"), name, response, !c.on("--allow-overwrite"))
	}
}

func httpie(c *call) {
	r := request{proves: flowOf(c.values("-a"))}
	if wordlist.Has("GET POST PUT PATCH DELETE HEAD OPTIONS", strings.ToUpper(c.operand(0).Text)) {
		r.method, c.operands = c.operand(0).Text, c.from(1)
	}
	if r.url = c.operand(0); r.url.Text == "" {
		return
	} else if r.url.Text[0] == ':' && !strings.HasPrefix(r.url.Text, "://") {
		r.url.Text = "localhost" + r.url.Text
	}
	parts := []effect.Stream{c.typed(c.value("--raw"))}
	if c.Piped() && !c.has("-I") {
		parts = append(parts, c.Stdin())
	}
	for _, item := range c.from(1) {
		at := max(0, strings.IndexAny(item.Text, ":=@"))
		name, rest := item.Text[:at], item.Text[at:]
		switch value := strings.TrimLeft(rest, ":="); {
		case strings.HasPrefix(value, "@"):
			file, _, _ := strings.Cut(value[1:], ";")
			parts = append(parts, c.Read(item.With(file)))
		case strings.HasPrefix(rest, "==") && namesCredential(name), strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, ":="):
			r.headers = append(r.headers, item.With(name+":"+value))
		default:
			parts = append(parts, c.typed(item))
		}
	}
	_, proxy, _ := strings.Cut(c.value("--proxy").Text, ":")
	r.body, r.proxy = effect.Concat(parts...), c.proxy(effect.Text(proxy))
	if c.has("-v --offline") || strings.Contains(c.value("-p").Text, "H") {
		c.print(effect.Opaque(r.headerOrigin().Plus(r.body.Origin)))
	}
	switch {
	case c.has("--offline"):
	case c.has("-o"):
		c.write(c.value("-o"), effect.Replace, c.send(r))
	case c.has("-d"):
		c.download(effect.Value{}, effect.Text(urlFile(r.url.Text)), c.send(r), true)
	default:
		c.print(c.send(r))
	}
}

func browse(c *call) {
	body := c.input(c.values("-post"))
	if !c.has("-post -post_data") {
		body = effect.Stream{}
	}
	for _, page := range c.operands {
		if !strings.Contains(page.Text, ":") && c.Machine().Stat(c.Locate(page)).Exists() {
			c.print(c.Read(page))
		} else {
			c.print(c.fetch(request{url: page, body: body, proxy: c.proxy(effect.Value{})}))
		}
	}
}

func grpcurl(c *call) {
	r := request{url: c.operand(0), headers: c.values("-H"), body: c.typed(c.value("-d"))}
	if c.value("-d").Text == "@" {
		r.body = c.Stdin()
	}
	if strings.Contains(r.url.Text, ":") && !c.has("-unix") || !r.url.Known() {
		c.print(c.send(r))
	}
}
