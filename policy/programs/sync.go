package programs

import (
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
)

const (
	sieveFlags = "--exclude= --include= --exclude-from= --include-from= --files-from= -f|--filter= "
	rsyncFlags = sieveFlags + "-n|--dry-run|--list-only -r|--recursive|-a|--archive|-d|--dirs -b|--backup|--backup-dir=? -e|--rsh= --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after" +
		" --remove-source-files|--remove-sent-files --rsync-path|--port|--timeout|--contimeout|--bwlimit|--chmod|--chown|--suffix|--link-dest|--copy-dest|--compare-dest|--partial-dir|--log-file|--password-file=" +
		" -T|--temp-dir|-B|--block-size|-M|--max-size|--min-size|--max-delete|--out-format|--info|--modify-window|--compress-level="
	rcloneFlags = sieveFlags + "-n|--dry-run|-i|--interactive --backup-dir= --config|--transfers|--checkers|--bwlimit|--log-file|--log-level|--min-age|--max-age|--min-size|--max-size|--max-depth|--max-delete|--retries|--stats|--filter-from|--suffix|--timeout|--s3-acl="
	backupHarm  = "deletes the backups %s"
)

var syncPrograms = []program{
	{names: "rsync openrsync", flags: rsyncFlags, run: rsync},
	{names: "rclone", flags: rcloneFlags, dryRun: "-n", verbs: []verb{
		{words: "purge|delete|cleanup", run: rcloneDelete},
		{words: "sync|bisync", run: func(c *call) { c.rcloneTransfer(transfer{prune: !c.has("--backup-dir")}) }},
		{words: "copy|copyto", run: func(c *call) { c.rcloneTransfer(transfer{}) }},
		{words: "move|moveto", run: func(c *call) { c.rcloneTransfer(transfer{move: true}) }},
		{words: "rcat", run: func(c *call) { c.rcloneContact(URLHost(c.operand(0).Text), c.Stdin().Origin) }},
		{words: "cat", run: func(c *call) {
			file, _ := c.end(c.operand(0))
			c.print(c.Machine().Open(file))
		}},
		{words: "config show|dump", prints: "the credentials of rclone's remotes"},
		{words: "reveal", prints: "a password of rclone's"},
	}},
	{names: "restic rustic", flags: "-r|--repo|--repository-file|-p|--password-file|--password-command|-o|--option|--cache-dir|--cacert|-H|--host|--tag|--path= -n|--dry-run -t|--target= -i|--include= " + keepFlags, dryRun: "-n", verbs: []verb{
		{words: "forget|prune", kind: effect.DestroyData, harm: backupHarm},
		{words: "rewrite", when: "--forget", kind: effect.DestroyData, harm: "rewrites backups and deletes the originals"},
		{words: "key remove", kind: effect.DestroyData, harm: "removes a key to the backups"},
		{words: "restore", when: "--delete", unless: "-n", run: func(c *call) { c.remove(c.values("-t"), true) }},
		{words: "dump *", run: func(c *call) { c.printMembers(c.operands) }},
		{words: "cat masterkey", prints: "the backups' master key"},
	}},
	{names: "borg", flags: "-r|--repo|--remote-path|--rsh|--lock-wait|-a|--glob-archives|-P|--prefix= -n|--dry-run " + keepFlags, dryRun: "-n", verbs: []verb{
		{words: "delete|prune|repo-delete|rdelete", unless: "--cache-only", kind: effect.DestroyData, harm: backupHarm},
		{words: "recreate", unless: "--target", kind: effect.DestroyData, harm: "rewrites the backups %s"},
		{words: "key export * *"},
		{words: "key export", prints: "the backups' key"},
	}},
	{names: "borgmatic", flags: "-c|--config= -n|--dry-run", dryRun: "-n", verbs: []verb{{words: "delete|prune|repo-delete|rdelete", kind: effect.DestroyData, harm: backupHarm}}},
	{names: "kopia", flags: "--config-file|-p|--password=", verbs: []verb{
		{words: "snapshot|snap delete|remove|rm|expire", when: "--delete --unsafe-ignore-source", kind: effect.DestroyData, harm: backupHarm},
		{words: "blob|content|manifest delete|remove|rm", kind: effect.DestroyData, harm: backupHarm},
	}},
	{names: "duplicity", dryRun: "--dry-run", verbs: []verb{{words: "remove-*", when: "--force", kind: effect.DestroyData, harm: backupHarm}}},
	{names: "tmutil", verbs: []verb{{words: "delete|deletelocalsnapshots|thinlocalsnapshots", kind: effect.DestroyData, harm: backupHarm}}},
	{names: "tarsnap", flags: "-f|--keyfile|--cachedir=", dryRun: "--dry-run", verbs: []verb{{when: "-d --nuke", kind: effect.DestroyData, harm: backupHarm}}},
}

const keepFlags = "--keep-last|--keep-hourly|--keep-daily|--keep-weekly|--keep-monthly|--keep-yearly|--keep-within|--keep-tag="

// filters reads the include and exclude flags in the order given.
func (c *call) filters() (s sieve) {
	for _, o := range c.given {
		switch rule, pattern, _ := strings.Cut(o.value.Text, " "); {
		case o.is("--exclude --include"):
			s.add(o.is("--include"), o.value)
		case o.is("--exclude-from --include-from"):
			s.add(o.is("--include-from"), linesOf(c.Read(o.value).Value())...)
		case o.is("--filter") && pattern == ".gitignore":
			s.skipIgnored = true
		case o.is("--filter") && wordlist.Has("+ - P include exclude protect", rule):
			s.add(rule == "+" || rule == "include", effect.Text(pattern))
		}
	}
	if c.has("--files-from") {
		for _, line := range linesOf(c.Read(c.value("--files-from")).Value()) {
			s.add(true, line.With("/"+strings.TrimPrefix(line.Text, "./")))
		}
		s.only()
	}
	return s
}

// only leaves out every file that has not been included.
func (s *sieve) only() {
	s.add(true, effect.Text("*/"))
	s.add(false, effect.Text("*"))
}

func rsync(c *call) {
	t := transfer{
		recursive: c.has("-r --files-from"), slashes: true, sieve: c.filters(),
		keep: c.has("--ignore-existing -b"), move: c.has("--remove-source-files"),
		prune: c.has("--delete --delete-excluded") && !c.has("-b") && c.value("--max-delete").Text != "0", pruneAll: c.has("--delete-excluded"),
	}
	remoteShell := *c
	remoteShell.options = parseOptions(words(c.value("-e").Text), sshFlags, 0)
	if t.contact = remoteShell.login; !c.has("-n") {
		c.transferOperands(t)
		return
	}
	for _, operand := range c.operands {
		_, host := c.end(operand)
		t.contact(host, nil)
	}
}

// rcloneContact names a remote by its label, since its host is in rclone's own config.
func (c *call) rcloneContact(remote string, sends effect.Origin) {
	c.Do(effect.Contact{Host: remote, Channel: effect.Login, Sends: sends})
}

func (c *call) rcloneTransfer(t transfer) {
	if len(c.operands) < 2 || c.has("-n") {
		return
	}
	t.recursive, t.slashes, t.sieve, t.keep, t.contact = true, true, c.filters(), c.has("--ignore-existing --backup-dir"), c.rcloneContact
	if c.has("--include") {
		t.sieve.only()
	}
	source, target := c.operands[0], c.operands[len(c.operands)-1]
	if _, remote := remoteHost(target.Text); remote && t.prune {
		t.prune = false
		c.harm(effect.DestroyData, "deletes whatever "+target.Text+" holds that "+source.Text+" lacks")
	}
	if from, _ := c.end(source); c.isFolder(from) { // rclone always copies what is in a folder
		source.Text += "/"
	}
	c.operands = []effect.Value{source, target}
	c.transferOperands(t)
}

func rcloneDelete(c *call) {
	if _, remote := remoteHost(c.operand(0).Text); c.has("-n") {
		return
	} else if remote || !c.operand(0).Known() {
		c.harm(effect.DestroyData, "deletes the files in "+c.operand(0).Text)
	} else {
		c.remove(c.operands, true)
	}
}
