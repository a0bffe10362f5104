package programs

import (
	"path"
	"slices"
	"strings"

	"frisk/policy/effect"
	"frisk/policy/machine"
	"frisk/policy/programs/lexer"
	"frisk/policy/shell"
)

// snippetCall is a function that matters. A name fits whole or as the last part of a longer one,
// so "rmSync" fits fs.rmSync. ".name" is a method of a value, which is then the first argument.
type snippetCall struct {
	languages lexer.Language
	names     string
	does      func(s *snippet, args term) term
}

const anyLanguage = python | javaScript | perl | ruby | php

func (s *snippet) findCall(name string) *snippetCall {
	last := name[strings.LastIndexByte(name, '.')+1:]
	for i := range s.calls {
		if row := &s.calls[i]; s.is(row.languages) && (among(name, row.names) || !strings.HasPrefix(name, ".") && among(last, row.names)) {
			return row
		}
	}
	return nil
}

var snippetCalls = []snippetCall{
	{anyLanguage, "print pprint puts printf say echo print_r var_dump sys.stdout.write sys.stderr.write sys.stdout.buffer.write process.stdout.write process.stderr.write " +
		"console.log console.error console.info console.warn console.dir console.table logging.info logging.warning logging.error", printTerms},
	{ruby, "p pp", printTerms},

	{python, "os.remove os.unlink .unlink", func(s *snippet, args term) term { return s.delete(args.at(0), false) }},
	{python | perl | ruby, "rmtree remove_tree .rmtree rm_rf rm_r remove_dir remove_entry", deleteTree},
	{javaScript, "rimraf rimrafSync rimraf.sync fs-extra.remove fs-extra.removeSync emptyDir emptyDirSync", deleteTree},
	{javaScript, "rm rmSync rmdir rmdirSync unlink unlinkSync Deno.remove Deno.removeSync", func(s *snippet, args term) term {
		recursive, _ := args.get("recursive")
		return s.delete(args.at(0), recursive.Text == "true")
	}},
	{perl | ruby | php, "unlink File.delete FileUtils.rm FileUtils.rm_f", func(s *snippet, args term) term { return s.delete(args, false) }},
	{anyLanguage, "shutil.move os.replace rename renameSync .rename FileUtils.mv", func(s *snippet, args term) term { return s.copy(args, true) }},
	{anyLanguage, "shutil.copy copy2 copyfile copytree copyFile copyFileSync cpSync FileUtils.cp", func(s *snippet, args term) term { return s.copy(args, false) }},
	{anyLanguage, "chdir", func(s *snippet, args term) term { s.Chdir(args.at(0).Value); return args }},

	{python | ruby | php, "open .open fopen", func(s *snippet, args term) term {
		mode, named := args.get("mode")
		return s.open(args.at(0), either(named, mode, args.at(1)).Text)
	}},
	{perl, "open", openInPerl},
	{anyLanguage, ".read_text .read_bytes readFile readFileSync createReadStream readTextFile readTextFileSync Bun.file " +
		"File.read File.readlines File.foreach IO.read YAML.load_file read_file file_get_contents parse_ini_file", readTerm},
	{python, "dotenv_values", func(s *snippet, args term) term { return s.open(envFileIn(args), "r") }},
	{python | javaScript, "load_dotenv dotenv.config loadEnvFile", loadEnvFile},
	{python, "input", func(s *snippet, _ term) term { return s.resolve("STDIN") }},
	{anyLanguage, ".write_text .write_bytes writeFile writeFileSync writeTextFile writeTextFileSync Bun.write File.write file_put_contents", func(s *snippet, args term) term {
		return s.put(s.open(args.at(0), either(args.at(2).name == "FILE_APPEND", "a", "w")), args.at(1).Value)
	}},
	{javaScript, "appendFile appendFileSync", func(s *snippet, args term) term { return s.put(s.open(args.at(0), "a"), args.at(1).Value) }},
	{anyLanguage, "truncateSync os.truncate", func(s *snippet, args term) term { return s.put(s.open(args.at(0), "w"), effect.Text("")) }},
	{anyLanguage, ".write .writelines .puts fwrite", func(s *snippet, args term) term { return s.put(args.at(0), args.at(1).Value) }},
	{python, "json.dump yaml.dump yaml.safe_dump", func(s *snippet, args term) term {
		s.put(args.at(1), effect.Unknown(args.at(0).Flow()))
		return carry(s, args)
	}},

	{anyLanguage, "os.system subprocess.run subprocess.call check_call Popen spawn spawnSync", runCommand},
	{perl | ruby | php, "system exec passthru", runCommand},
	{anyLanguage, "check_output getoutput getstatusoutput popen shell_exec execSync execFile execFileSync child_process.exec execa execaSync", captureCommand},
	{anyLanguage, "eval runInThisContext", evaluateTerm},
	{python, "exec", evaluateTerm},

	{anyLanguage, "fetch urlopen Request requests.get httpx.get axios axios.get http.get https.get https.request http.request HTTP.get URI.open Net.HTTP.get", func(s *snippet, args term) term { return s.request("", args) }},
	{anyLanguage, "requests.post requests.put requests.patch httpx.post httpx.put httpx.patch axios.post axios.put axios.patch", func(s *snippet, args term) term { return s.request("POST", args) }},
	{anyLanguage, "requests.delete httpx.delete axios.delete", func(s *snippet, args term) term { return s.request("DELETE", args) }},
	{python, "urlretrieve", func(s *snippet, args term) term {
		return s.put(s.open(args.at(1), "w"), s.request("GET", listTerm([]term{args.at(0)})).Value)
	}},
	{python, "HTTPConnection HTTPSConnection create_connection", func(s *snippet, args term) term { return s.request("GET", listTerm(args.at(0).each()[:1])) }},

	{anyLanguage, "Path PurePath Pathname.new path.join posixpath.join path.resolve File.join .joinpath", joinPaths},
	{anyLanguage, "expanduser .expanduser expand_path expandvars glob", func(s *snippet, args term) term {
		name := args.at(0)
		for _, home := range [...]string{"~", "$HOME"} {
			if rest, found := strings.CutPrefix(name.Text, home); found && (rest == "" || rest[0] == '/') {
				name.Text = s.Machine().Home() + rest
			}
		}
		return name
	}},
	{anyLanguage, "Path.home pathlib.Path.home homedir Dir.home", func(s *snippet, _ term) term { return term{Value: effect.Text(s.Machine().Home())} }},
	{anyLanguage, "getcwd cwd Dir.pwd", func(s *snippet, _ term) term { return term{Value: effect.Text(s.Dir().Name)} }},
	{anyLanguage, "mkdtemp mkdtempSync TemporaryDirectory mktmpdir", func(*snippet, term) term { return term{Value: effect.Text("/tmp/" + effect.Gap)} }},
	{anyLanguage, "dirname", func(_ *snippet, args term) term { return term{Value: args.at(0).With(dirname(args.at(0).Text))} }},
	{anyLanguage, "str String URI abspath realpath .resolve .absolute .as_posix .toString .to_s .strip .trim .encode .decode .copy .toObject .to_h dict", firstTerm},
	{javaScript | python, "require import __import__", requireModule},

	{anyLanguage, "getenv", func(s *snippet, args term) term {
		return either(len(args.items) == 0, s.resolve("ENV"), s.elements(s.resolve("ENV"), args.at(0)))
	}},
	{anyLanguage, ".get .fetch", func(s *snippet, args term) term { return s.elements(args.at(0), args.at(1)) }},
	{anyLanguage, ".split .partition", splitTerm},
	{anyLanguage, ".slice .substring .substr", func(s *snippet, args term) term {
		return either(args.at(1).Text == "0" && len(args.at(2).Text) == 1 && len(args.at(0).items) == 0 && args.at(0).Filled, unknownTerm(nil), carry(s, args))
	}},
	{anyLanguage, ".map .flatMap", func(_ *snippet, args term) term { return unknownTerm(args.at(1).Flow()) }},
	{anyLanguage, ".keys keys .startswith .endswith .startsWith .endsWith .includes .test .count .find .indexOf .some .every .exists .close .key .include .empty", dropTerm},
	{python, "list sorted set tuple", func(s *snippet, args term) term { return either(args.at(0).environ, unknownTerm(nil), args.at(0)) }},
	{anyLanguage, "repr format .format .join .replace join sprintf enumerate load loads safe_load dumps JSON.parse JSON.stringify JSON.generate json_encode json_decode Dumper inspect " +
		"Object.entries Object.values fromEntries dotenv.parse Buffer.from b64encode b64decode btoa atob base64_encode urlencode quote encodeURIComponent findall re.search re.match fread fgets", carry},
}

// invoke reads a call's arguments and carries it out. An unknown method yields something of its receiver.
func (s *snippet) invoke(name string, known *snippetCall, receiver term, tokens []lexer.Token) term {
	if s.nesting++; s.nesting > lexer.MaxDepth {
		return unknownTerm(nil)
	}
	defer func() { s.nesting-- }()
	if s.is(perl) && name == "open" {
		tokens = perlHandle(tokens)
	}
	outer, method := s.subject, strings.HasPrefix(name, ".")
	s.subject = unknownTerm(receiver.Flow())
	if method && len(receiver.items) > 0 && len(receiver.Origin) == 0 {
		s.subject = receiver
	}
	args := s.arguments(tokens)
	s.subject = outer
	switch {
	case known == nil && method:
		return unknownTerm(receiver.Flow())
	case known == nil && among(name, "requests.Session httpx.Client"):
		return namedTerm("requests")
	case known == nil:
		return unknownTerm(nil)
	case method:
		receiver.key = ""
		args = append([]term{receiver}, args...)
	}
	return known.does(s, listTerm(args))
}

func carry(_ *snippet, args term) term     { return unknownTerm(args.Origin) }
func firstTerm(_ *snippet, args term) term { return args.at(0) }

// dropTerm is a call whose result tells little of its arguments. A file that is closed at once is left empty.
func dropTerm(s *snippet, args term) term {
	if file := args.at(0).output; file != nil && file.parts == nil && !s.holds(file) {
		file.parts = []effect.Value{{}}
	}
	return unknownTerm(nil)
}

// splitTerm knows that what stands before "=" is a key.
func splitTerm(s *snippet, args term) term {
	whole := carry(s, args)
	if among(args.at(1).Text, "= :") {
		whole.items = []term{unknownTerm(nil), whole, whole}
	} else if text := args.at(0); text.Known() && (len(args.items) == 1 || args.at(1).Text == " ") {
		for word := range strings.FieldsSeq(text.Text) {
			whole.items = append(whole.items, term{Value: effect.Text(word)})
		}
	}
	return whole
}

func joinPaths(_ *snippet, args term) term {
	parts := []effect.Value{effect.Text(".")}
	for i, part := range args.items {
		if i == 0 || len(part.Text) > maxJoined {
			parts = nil
		}
		parts = append(parts, part.Value)
	}
	return term{Value: effect.Join(parts, "/")}
}

func requireModule(s *snippet, args term) term {
	name := args.at(0)
	if name.Text == "dotenv/config" {
		s.loadDotenv()
	} else if strings.HasSuffix(name.Text, ".json") {
		return s.open(name, "r")
	}
	return moduleTerm(name.Text)
}

func printTerms(s *snippet, args term) term {
	target, _ := args.get("file")
	switch {
	case len(args.items) == 0 && s.is(perl|ruby):
		args = either(len(s.variables["$_"].Origin) > 0, s.variables["$_"], s.resolve("$_"))
	case target.output != nil:
		return s.put(target, args.Value)
	}
	// What a committed file prints could reach the transcript after frisk has left that file.
	tells := slices.ContainsFunc(args.Origin, func(source effect.Source) bool { return !source.Harmless })
	if len(args.Origin) > 0 && (s.file.Name == "" || tells && !s.Machine().Committed(s.file.Name)) {
		s.print(effect.Opaque(args.Origin))
	}
	return unknownTerm(nil)
}

func deleteTree(s *snippet, args term) term { return s.delete(args.at(0), true) }

func (s *snippet) delete(targets term, recursive bool) term {
	s.flush()
	for _, target := range targets.each() {
		if target.Known() && target.key == "" {
			s.remove([]effect.Value{target.Value}, recursive)
		}
	}
	return unknownTerm(nil)
}

func (s *snippet) copy(args term, move bool) term {
	if from, to := args.at(0), args.at(1); from.Known() && to.Known() {
		s.flush()
		target := s.Locate(to.Value)
		if s.Machine().Stat(target).Kind == machine.Folder {
			target = target.Child(path.Base(from.Text))
		}
		s.Do(effect.Copy{From: s.Locate(from.Value), To: target, Move: move})
	}
	return unknownTerm(nil)
}

// openFile is a file that is being written. What it will hold is known only later.
type openFile struct {
	write effect.Write
	parts []effect.Value
}

func readTerm(s *snippet, args term) term { return s.open(args.at(0), "r") }

func (s *snippet) open(name term, mode string) term {
	switch {
	case among(name.Text, "0 php://stdin"):
		return s.resolve("STDIN")
	case strings.Contains(name.Text, "://"):
		return s.request("", listTerm([]term{name}))
	case len(name.items) > 0 && !strings.ContainsAny(mode, "wa"):
		return unknownTerm(s.contentsOf(knownValues(name.items)))
	case !name.Known() || name.Text == "":
		return unknownTerm(nil)
	case !strings.ContainsAny(mode, "wa"):
		s.flush()
		s.read = append(s.read, s.Locate(name.Value).Name)
		return unknownTerm(s.Read(name.Value).Origin)
	}
	file := &openFile{write: effect.Write{Path: s.Locate(name.Value)}}
	if strings.Contains(mode, "a") {
		file.write.Mode = effect.Append
	} else if slices.Contains(s.read, file.write.Path.Name) {
		file.write.Mode = effect.Edit
	}
	s.opened = append(s.opened, file)
	return term{Value: effect.Unknown(nil), output: file}
}

func knownValues(terms []term) (values []effect.Value) {
	for _, t := range terms {
		if t.Known() {
			values = append(values, t.Value)
		}
	}
	return values
}

func (s *snippet) holds(file *openFile) bool {
	for _, value := range s.variables {
		if value.output == file {
			return true
		}
	}
	return false
}

func (s *snippet) put(handle term, data effect.Value) term {
	if file := handle.output; file != nil {
		if !slices.Contains(s.opened, file) {
			file.write.Mode, file.parts, s.opened = effect.Append, nil, append(s.opened, file)
		}
		file.parts = append(file.parts, data)
		s.Spend(len(data.Text) + len(s.opened))
	}
	return unknownTerm(nil)
}

// flush records the writes so far, before something that may depend on them.
func (s *snippet) flush() {
	for _, file := range s.opened {
		if file.write.Content = effect.Opaque(nil); file.parts != nil {
			file.write.Content = effect.Literal(effect.Join(file.parts, ""))
		}
		s.Do(file.write)
	}
	s.opened = nil
}

// perlHandle quotes the handle that Perl's open sets, so that it arrives as a name.
func perlHandle(tokens []lexer.Token) []lexer.Token {
	if startsWith(tokens, "my") {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 {
		return nil
	}
	return append([]lexer.Token{{Kind: lexer.Text, Inner: []lexer.Token{{Kind: lexer.Plain, Text: tokens[0].Text}}}}, tokens[1:]...)
}

func openInPerl(s *snippet, args term) term {
	mode, name := args.at(1).Text, args.at(2)
	if len(args.items) == 2 {
		name.Value = args.at(1).With(strings.TrimLeft(mode, "<>+ "))
	}
	s.variables[args.at(0).Text] = s.open(name, either(strings.HasPrefix(mode, ">>"), "a", either(strings.HasPrefix(mode, ">"), "w", "r")))
	return unknownTerm(nil)
}

func envFileIn(args term) term {
	if file, named := args.get("path dotenv_path"); named {
		return file
	}
	return either(args.at(0).Known(), args.at(0), term{Value: effect.Text(".env")})
}

func loadEnvFile(s *snippet, args term) term {
	file := envFileIn(args)
	if !s.Machine().Stat(s.Locate(file.Value)).Exists() {
		return unknownTerm(nil)
	}
	content := s.Read(file.Value)
	s.LoadEnv(content)
	return unknownTerm(either(s.is(javaScript), content.Origin, nil))
}

func runCommand(s *snippet, args term) term {
	_, captured := args.get("capture_output stdout")
	if _, inherits := args.get("stdio"); captured || s.is(javaScript) && !inherits {
		return captureCommand(s, args)
	}
	s.Scoped(func() { s.start(args) })
	return unknownTerm(nil)
}

func captureCommand(s *snippet, args term) term {
	if stdio, _ := args.get("stdio"); stdio.Text == "inherit" {
		return runCommand(s, args)
	}
	return unknownTerm(s.Capture(func() { s.start(args) }).Origin)
}

// start runs a line of shell, a list of words, or a program with such a list.
func (s *snippet) start(args term) {
	s.flush()
	if dir, named := args.get("cwd chdir"); named {
		s.Chdir(dir.Value)
	}
	command := args.at(0).items
	if second := args.at(1); command == nil && len(second.items) > 0 && second.items[0].key == "" {
		command = append([]term{args.at(0)}, second.items...)
	} else if command == nil && s.is(perl|ruby) && len(args.items) > 1 {
		command = args.items
	}
	var argv []effect.Value
	for _, word := range command {
		argv = append(argv, word.Value)
	}
	if line := args.at(0).Value; argv != nil {
		s.Exec(argv...)
	} else if _, err := shell.Parse(line.Text); err == nil || line.Known() {
		s.Sh(line)
	}
}

func evaluateTerm(s *snippet, args term) term {
	if code := args.at(0); !code.Known() {
		s.Do(effect.Execute{Origin: code.Origin})
	} else {
		s.run(code.Text, nil)
	}
	return unknownTerm(nil)
}

// request sends what the usual clients take: an address, then a body or options.
func (s *snippet) request(method string, args term) term {
	address, named := args.get("url hostname host")
	if !named {
		address = args.at(0)
	}
	if address.Text == effect.Gap { // not literal, or a request that has been counted
		return unknownTerm(slices.DeleteFunc(slices.Clone(address.Origin), func(source effect.Source) bool { return source.Kind != effect.Network }))
	}
	r := request{method: method, url: address.Value}
	if given, named := args.get("method"); named {
		r.method = given.Text
	}
	if body, named := args.get("body data json files content"); named {
		r.body = effect.Literal(body.Value)
	} else if len(args.items) > 1 && args.items[1].key == "" && (method == "POST" || s.is(python)) {
		r.body = effect.Literal(args.at(1).Value)
	}
	fields, _ := args.get("headers")
	query, _ := args.get("params")
	for _, field := range slices.Concat(fields.items, query.items) {
		r.headers = append(r.headers, effect.Join([]effect.Value{effect.Text(field.key), field.Value}, ": "))
	}
	credentials, _ := args.get("auth")
	r.proves = credentials.Flow()
	return unknownTerm(s.send(r).Origin)
}
