package programs

import (
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
)

var socketPrograms = []program{
	{names: "nc ncat netcat", flags: "-l|--listen -U|--unixsock -z -e|--exec|--sh-exec= -x|--proxy= -w|--wait|-p|--source-port|-s|--source|-q|-i|-X|--proxy-type|-T|-G|-W|-o|-m=", traits: understood, run: netcat},
	{names: "socat", flags: "-u -U -t= -T= -b= -lf= -L=", traits: understood, run: socat},
	{names: "telnet", flags: "-l= -b= -e= -n=", traits: understood, run: func(c *call) { c.talk(c.operand(0)) }},
	{names: "websocat wscat", flags: "-H|--header= -c|--connect= -x|--execute= -w|--wait|--protocol|--origin|--basic-auth|-B|--ping-interval= -s|-l|--listen", traits: understood, run: websocket},
	{names: "ftp lftp tftp ncftp", flags: "-u= -p -P= -e|-c=", run: func(c *call) { c.fileSession(c.operand(0), effect.Web, c.value("-e")) }},
	{names: "mail mailx mutt neomutt sendmail msmtp", flags: "-s|--subject= -a|-A|--attach= -r|-f|-F|-S= -c|-b=", traits: understood, run: mail},
	{names: "dig drill kdig delv dog doggo", flags: "-x|-q= -t|-c|-p|-b|-k|-y= -f=", traits: understood, run: dig},
	{names: "nslookup", traits: understood | oneDash, run: probe},
	{names: "host", flags: "-t|-c|-N|-R|-W|-p=", traits: understood, run: probe},
	{names: "whois", flags: "-h|--host= -p=", traits: understood, run: func(c *call) { c.lookUp(append(c.values("-h"), c.operands...)) }},
	{names: "ping fping arping hping", flags: "-c|-i|-I|-W|-w|-s|-t|-m|-M|-l|-S|-Q= -p=", traits: understood, run: probe},
	{names: "traceroute tracepath tcptraceroute mtr", flags: "-c|-m|-p|-q|-w|-f|-i|-s|-P|--report-cycles|--port=", traits: understood, run: func(c *call) { c.lookUp(c.operands[:min(1, len(c.operands))]) }},
	{names: "nmap masscan", flags: "-p|-e|-top-ports|-script|-script-args|-min-rate|-max-rate|-rate|-max-retries|-host-timeout|-exclude= -oN|-oX|-oG|-oA= -iL=", traits: oneDash, run: func(c *call) {
		if c.lookUp(c.operands); c.has("-iL") {
			c.lookUp(words(effect.Gap))
		}
	}},
	{names: "ab wrk hey siege oha", run: func(c *call) {
		for _, word := range c.operands {
			if strings.HasPrefix(word.Text, "http://") || strings.HasPrefix(word.Text, "https://") {
				c.send(request{url: word})
			}
		}
	}},
}

// connect sends data to a host, and returns what comes back. The name itself may carry something.
func (c *call) connect(address effect.Value, sends effect.Origin) effect.Stream {
	host := URLHost(address.Text)
	if !secretsOnlyProve(address.Text) {
		sends = sends.Plus(c.carried(address, false))
	}
	c.Do(effect.Contact{Host: host, Sends: sends})
	return effect.Opaque(effect.From(effect.Network, host))
}

// talk joins standard input and output to a host.
func (c *call) talk(address effect.Value) {
	if address.Text != "" {
		c.print(c.connect(address, c.Stdin().Origin))
	}
}

// serve runs a command with a connection for its input, and returns the origin of its answer.
func (c *call) serve(command effect.Value, received effect.Stream) effect.Origin {
	return c.Capture(func() {
		c.SetStdin(received)
		c.Sh(command)
	}).Origin
}

func netcat(c *call) {
	peer, sends := c.operand(0), c.Stdin().Origin
	if c.has("-U") || peer.Text == "" && !c.has("-l") {
		return
	} else if c.has("-l") && !effect.Loopback(peer.Text) {
		peer = effect.Unknown(nil) // whoever connects
	}
	received := effect.Opaque(effect.From(effect.Network, URLHost(peer.Text)))
	if c.has("-e") {
		sends = c.serve(c.value("-e"), received)
	} else if c.has("-c") && len(c.operands) > 1 && strings.Contains(peer.Text, "sh") && !strings.Contains(peer.Text, ".") { // elsewhere -c takes no value
		command := peer
		peer = c.operand(1)
		sends = c.serve(command, effect.Opaque(effect.From(effect.Network, URLHost(peer.Text))))
	} else if c.has("-z") {
		sends = nil
	}
	if c.has("-x") {
		c.connect(c.value("-x"), sends)
	}
	if !c.has("-l") || len(sends) > 0 {
		c.connect(peer, sends)
	}
	c.print(received)
}

// socat passes what each of its two addresses yields to the other.
func socat(c *call) {
	if len(c.operands) != 2 {
		return
	}
	if !c.has("-U") {
		c.socatWrite(c.operands[1], c.socatRead(c.operands[0]))
	}
	if !c.has("-u") {
		c.socatWrite(c.operands[0], c.socatRead(c.operands[1]))
	}
}

// socatAddress sorts an address into "stdio", "file", "exec", "connect", "listen" or none of them.
func socatAddress(address effect.Value) (kind string, target effect.Value) {
	text, _, _ := strings.Cut(address.Text, ",")
	name, rest, _ := strings.Cut(text, ":")
	switch name = strings.ToLower(name); {
	case wordlist.Has("- stdio stdin stdout", name):
		return "stdio", target
	case strings.Contains(name, "/") || strings.HasPrefix(name, "."):
		return "file", address.With(text)
	case wordlist.Has("file open gopen create creat", name):
		return "file", address.With(rest)
	case wordlist.Has("exec system shell", name):
		return "exec", address.With(strings.Trim(rest, `'"`))
	case strings.HasPrefix(name, "unix") || strings.HasPrefix(name, "abstract") || rest == "":
		return "", target
	case strings.HasSuffix(name, "-listen") || strings.HasSuffix(name, "-l") || strings.Contains(name, "-recv"):
		return "listen", effect.Unknown(nil)
	}
	return "connect", address.With(rest)
}

func (c *call) socatRead(address effect.Value) effect.Stream {
	switch kind, target := socatAddress(address); kind {
	case "stdio":
		return c.Stdin()
	case "file":
		return c.Read(target)
	case "exec":
		return effect.Opaque(c.serve(target, effect.Stream{}))
	case "connect":
		return c.connect(target, nil)
	case "listen":
		return effect.Opaque(effect.From(effect.Network, target.Text))
	}
	return effect.Opaque(nil)
}

func (c *call) socatWrite(address effect.Value, data effect.Stream) {
	_, relayed := data.Origin.Find(effect.Network)
	switch kind, target := socatAddress(address); {
	case kind == "stdio":
		c.print(data)
	case kind == "file" && c.has("-u -U"):
		c.write(target, effect.Replace, data)
	case kind == "exec":
		c.serve(target, data)
	case kind == "connect", kind == "listen" && len(data.Origin) > 0 && !relayed:
		c.connect(target, data.Origin)
	}
}

func websocket(c *call) {
	if url := append(c.values("-c"), c.operand(len(c.operands)-1))[0]; url.Text != "" && !c.has("-s") {
		c.print(c.send(request{url: url, headers: c.values("-H"), body: effect.Concat(c.typed(c.value("-x")), c.Stdin())}))
	}
}

// mail counts a recipient's domain as the host. Of its kin, some attach a file with -a and some add a header.
func mail(c *call) {
	sends := c.Stdin().Origin.Plus(c.carried(c.value("-s"), true))
	for _, file := range c.values("-a") {
		if !strings.Contains(file.Text, ":") && c.name != "msmtp" {
			sends = sends.Plus(c.contents(file))
		}
	}
	recipients := append(c.values("-c"), c.operands...)
	if c.has("-t") {
		recipients = append(recipients, effect.Unknown(nil))
	}
	for _, recipient := range recipients {
		if strings.Contains(recipient.Text, "@") || !recipient.Known() {
			c.connect(effect.Text(recipient.Text), sends)
		}
	}
}

// lookUp records a query for each name. Whoever runs the name's DNS server sees all of it.
func (c *call) lookUp(names []effect.Value) {
	for _, name := range names {
		if name.Text == "-" || name.Text == "" {
			continue
		}
		contact := effect.Contact{Host: URLHost(name.Text), Channel: effect.Lookup, Sends: c.carried(name, false).Plus(c.value("-p").Flow())}
		c.Do(contact)
		c.print(effect.Opaque(effect.From(effect.Network, contact.Host)))
	}
}

func probe(c *call) { c.lookUp(c.operands) }

func dig(c *call) {
	names := c.values("-x")
	for _, word := range c.operands {
		if !strings.HasPrefix(word.Text, "+") && !wordlist.Has("A AAAA ANY AXFR CAA CH CNAME DNSKEY DS HTTPS IN MX NS PTR SOA SRV TLSA TXT", strings.ToUpper(word.Text)) {
			names = append(names, word)
		}
	}
	for _, batch := range c.values("-f") {
		names = append(names, effect.Unknown(c.Read(batch).Origin))
	}
	c.lookUp(names)
}
