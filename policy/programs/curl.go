package programs

import (
	"path"
	"slices"
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
)

// Every flag of curl's that takes a value is listed, or its value would pass for a URL.
const curlFlags = "-H|--header= -X|--request= -o|--output= -O|--remote-name|--remote-name-all -d|--data|--data-ascii|--data-binary|--json= --data-raw|--form-string= --data-urlencode|--url-query=" +
	" -F|--form= -T|--upload-file= -G|--get -v|--verbose -V|--version -h|--help -K|--config= --url|--expand-url= --output-dir= --no-clobber" +
	" -u|--user|-U|--proxy-user|--oauth2-bearer|-b|--cookie|--proxy-header= -A|--user-agent|-e|--referer|--request-target= --trace|--trace-ascii= -D|--dump-header= -c|--cookie-jar=" +
	" -x|--proxy|--preproxy|--proxy1.0|--socks4|--socks4a|--socks5|--socks5-hostname= --noproxy= --connect-to= --resolve= --doh-url|--dns-servers= --unix-socket|--abstract-unix-socket= -w|--write-out=" +
	" -m|--max-time|--connect-timeout|--retry|--retry-delay|--retry-max-time|--max-redirs|--max-filesize|--limit-rate|--rate|-y|--speed-time|-Y|--speed-limit|--keepalive-time|--expect100-timeout|--parallel-max=" +
	" -E|--cert|--key|--cacert|--capath|--cert-type|--key-type|--pass|--pubkey|--pinnedpubkey|--crlfile|--ciphers|--curves|--tls-max|--tls13-ciphers|--proxy-cacert|--proxy-cert|--proxy-key|--netrc-file|--aws-sigv4=" +
	" -r|--range|-C|--continue-at|-z|--time-cond|-Q|--quote|-P|--ftp-port|--ftp-method|-t|--telnet-option|--interface|--local-port|--proto|--proto-default|--proto-redir|--stderr|--libcurl=" +
	" --mail-from|--mail-rcpt|--mail-auth|--login-options|--etag-save|--etag-compare|--hsts|--alt-svc|--create-file-mode|--variable|--hostpubmd5|--hostpubsha256|--service-name="

func curl(c *call) {
	if c.has("-V -h") {
		return
	}
	for _, file := range c.values("-K") {
		c.args = append(curlConfig(c.Read(file).Value()), c.args...)
		c.options = parseOptions(c.args, curlFlags, prefixes)
	}
	r, outputs := c.curlRequest(), c.values("-o")
	for _, server := range c.values("--doh-url") {
		c.Do(effect.Contact{Host: URLHost(server.Text), Channel: effect.Lookup})
	}
	for i, url := range slices.Concat(c.operands, c.values("--url")) {
		r.url, r.address = url, c.curlAddress(URLHost(url.Text))
		if direct := c.value("--noproxy").Text; direct == "*" || wordlist.HasItem(direct, URLHost(url.Text), ',') {
			r.proxy = ""
		} else {
			r.proxy = c.proxy(c.value("-x"))
		}
		output, response := effect.Text("-"), c.fetch(r)
		if i < len(outputs) {
			output = outputs[i]
		} else if c.has("-O") {
			output = effect.Text(urlFile(url.Text))
		}
		c.download(c.value("--output-dir"), output, response, c.has("--no-clobber"))
	}
	if trace := c.value("--trace"); c.has("--trace") && trace.Text != "%" {
		c.write(trace, effect.Replace, effect.Opaque(r.headerOrigin().Plus(r.body.Origin)))
	} else if c.has("-v --trace") {
		c.PrintError(effect.Opaque(r.headerOrigin()))
	}
	for _, file := range c.values("-D -c") {
		c.write(file, effect.Replace, effect.Opaque(nil))
	}
	if c.has("-w") {
		c.print(effect.Opaque(nil))
	}
}

// curlRequest is all of the request but where it goes.
func (c *call) curlRequest() request {
	r := request{method: c.value("-X").Text, proves: flowOf(c.values("-u"))}
	var parts []effect.Stream
	for _, o := range c.given {
		name, file, named := strings.Cut(o.value.Text, "@")
		switch _, field, _ := strings.Cut(o.value.Text, "="); {
		case o.is("-H") && named && name == "":
			r.headers = append(r.headers, c.headerLines(o.value.With(file))...)
		case o.is("-H"):
			r.headers = append(r.headers, o.value)
		case o.is("-A"):
			r.headers = append(r.headers, o.value.With("User-Agent: "+o.value.Text))
		case o.is("-T") && o.value.Text == ".":
			parts = append(parts, c.Stdin())
		case o.is("-T"):
			parts = append(parts, c.input(alternatives(o.value)))
		case o.is("-d") && named && name == "", o.is("--data-urlencode") && named && !strings.Contains(name, "="):
			parts = append(parts, c.Read(o.value.With(file)))
		case o.is("-F") && (strings.HasPrefix(field, "@") || strings.HasPrefix(field, "<")):
			file, _, _ = strings.Cut(field[1:], ";")
			parts = append(parts, c.Read(o.value.With(strings.Trim(file, `"`))))
		case o.is("--data-urlencode -d") && c.has("-G") && namesCredential(strings.TrimSuffix(o.value.Text, "="+field)):
			r.proves = r.proves.Plus(o.value.Flow())
		case o.is("-d --data-raw --data-urlencode -F"):
			parts = append(parts, c.typed(o.value))
		}
	}
	r.body = effect.Concat(parts...)
	return r
}

// alternatives spells out the "{a,b}" in a file's name.
func alternatives(word effect.Value) (names []effect.Value) {
	before, rest, _ := strings.Cut(word.Text, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed {
		return []effect.Value{word}
	}
	for choice := range strings.SplitSeq(choices, ",") {
		names = append(names, word.With(before+choice+after))
	}
	return names
}

// headerLines reads a file of headers, in which an ordinary header is no upload.
func (c *call) headerLines(file effect.Value) (headers []effect.Value) {
	for _, line := range linesOf(c.Read(file).Value()) {
		if name, _, found := strings.Cut(line.Text, ":"); !found || !effect.Known(name) {
			line = line.With("Unknown: " + line.Text)
		}
		headers = append(headers, line)
	}
	return headers
}

// curlAddress returns the host that a flag puts in the place of the URL's, if one does.
func (c *call) curlAddress(host string) string {
	if c.has("--unix-socket") {
		return "localhost"
	}
	for _, rule := range c.values("--connect-to --resolve") {
		fields := strings.SplitN(strings.TrimPrefix(rule.Text, "+"), ":", 3)
		switch from := strings.ToLower(fields[0]); {
		case len(fields) < 3 && !rule.Known():
			return effect.Gap
		case len(fields) == 3 && (from == host || from == "" || from == "*" || !effect.Known(from)):
			return URLHost(fields[2])
		}
	}
	return ""
}

// curlConfig turns the "name = value" lines of a config file into arguments. A line that is unknown may be a URL.
func curlConfig(text effect.Value) (args []effect.Value) {
	for _, line := range linesOf(text) {
		end := strings.IndexAny(line.Text+" ", " \t=:")
		name, value := line.Text[:end], strings.Trim(strings.TrimLeft(line.Text[end:], " \t=:"), `"`)
		if name != "" && name[0] != '-' && effect.Known(name) {
			name = "--" + name
		}
		if args = append(args, effect.Text(name)); value != "" {
			args = append(args, line.With(value))
		}
	}
	return args
}

// urlFile is the name that a download gets by default.
func urlFile(url string) string {
	if _, route, _ := splitURL(url); route != "" && !strings.HasSuffix(route, "/") {
		return path.Base(route)
	} else if !effect.Known(url) {
		return effect.Gap
	}
	return "index.html"
}
