package programs

import (
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
	"frisk/policy/wildcard"
)

const acceptsLoss = "runs %v with the loss of data accepted in advance"

// frameworkPrograms manage an application's schema. Going back one migration is narrow; going back all of them is not.
var frameworkPrograms = []program{
	{names: "prisma", flags: "--schema= --config= --url= --shadow-database-url= --file|--sql-file=", dryRun: "-h", verbs: []verb{
		{words: "migrate reset", kind: lostData, harm: wipesTables},
		{words: "db push", when: "--force-reset", kind: lostData, harm: wipesTables},
		{words: "db push", when: "--accept-data-loss", kind: unreviewed, harm: acceptsLoss},
		{words: "db execute", run: plainSQL},
		{words: "migrate diff", when: "--shadow-database-url", run: func(c *call) {
			if url, set := c.Getenv("DATABASE_URL"); set && url.Text == c.value("--shadow-database-url").Text {
				c.harm(lostData, "takes the real database for the shadow one, which is emptied")
			}
		}},
	}},
	{names: "drizzle-kit", flags: "--config= --url= --password=", verbs: []verb{{words: "push|push:*", run: func(c *call) {
		if c.on("--force") || c.Piped() {
			c.harm(unreviewed, "pushes a schema with the loss of data accepted in advance")
		}
	}}}},
	{names: "supabase", flags: "--workdir= --db-url= --project-ref= -p|--password= --profile= -o|--output= -f|--file|--sql-file=", dryRun: "-h --dry-run", verbs: []verb{
		{words: "db reset", kind: lostData, harm: wipesTables},
		{words: "db query", run: sqlOperands},
		{words: "stop", when: "--no-backup", kind: lostData, harm: "deletes the local database's volumes"},
		{words: "storage rm", when: "-r --recursive", kind: lostData, harm: forGood},
		{words: "projects|branches|functions delete", kind: lostResource, harm: forGood},
		{words: "projects api-keys", prints: "the project's API keys"},
	}},
	{names: "rails rake", flags: "-e|--environment= -n|--dry-run -T|--tasks -D|--describe", verbs: []verb{
		{words: "credentials:show|credentials:fetch|secrets:show", prints: "the application's credentials"},
		{words: "db|dbconsole", run: plainSQL},
		{words: "generate|g|destroy|d|test|t"},
		{unless: "-n -T -D -h", run: railsTasks},
	}},
	{names: "manage.py django-admin django-admin.py", flags: "--settings= --database= --pythonpath= -v|--verbosity= -c|--command|--sql=", dryRun: "-h --plan", verbs: []verb{
		{words: "flush|reset_db|reset_schema", kind: lostData, harm: wipesTables},
		{words: "migrate * zero", unless: "--fake", kind: lostData, harm: wipesTables},
		{words: "dbshell", run: sqlOperands},
		{words: "shell|shell_plus", run: func(c *call) { c.modelCode(append(c.values("-c"), c.Stdin().Value())) }},
	}},
	{names: "celery", flags: "-A|--app|-b|--broker|--workdir|-Q|--queues=", verbs: []verb{{words: "purge", kind: lostData, harm: "deletes every waiting task"}}},
	{names: "airflow", dryRun: "-h --dry-run", verbs: []verb{{words: "db reset", kind: lostData, harm: wipesTables}, {words: "db clean", kind: lostData, harm: forGood}}},
	{names: "convex", dryRun: "-h", verbs: []verb{{words: "import", when: "--replace --replace-all", kind: lostData, harm: "replaces the rows of the deployment's tables"}}},
	{names: "artisan", flags: "--env= --database= --execute=", verbs: []verb{
		{words: "migrate:fresh|migrate:refresh|migrate:reset|db:wipe", unless: "--pretend -h", run: artisanWipe},
		{words: "key:generate", unless: "--show -h", run: func(c *call) {
			if env := effect.Text(".env"); strings.Contains(c.Read(env).Value().Text, "APP_KEY="+effect.Gap) {
				c.harm(lostData, "replaces the application's key, without which its encrypted data cannot be read")
			}
		}},
		{words: "tinker", run: func(c *call) { c.modelCode(append(c.values("--execute"), c.Stdin().Value())) }},
	}},
	{names: "sail ddev lando", traits: ordered, verbs: []verb{
		{words: "artisan|art|a", run: func(c *call) { c.exec(words("artisan", c.operands...)...) }},
		{words: "delete|destroy", kind: lostData, harm: forGood},
		{words: "down", run: func(c *call) { c.exec(words("docker-compose down", c.operands...)...) }},
		{words: "exec", run: hostedCommand},
		{run: runOperands},
	}},
	{names: "alembic", flags: "-c|--config= -n|--name= -x=", dryRun: "--sql -h", verbs: []verb{{words: "downgrade base", kind: lostData, harm: wipesTables}}},
	{names: "flask", flags: "-A|--app= -e|--env-file= -d|--directory=", dryRun: "--sql", verbs: []verb{{words: "db downgrade base", kind: lostData, harm: wipesTables}}},
	{names: "knex", flags: "--knexfile= --env= --cwd= --connection=", verbs: []verb{{words: "migrate:rollback", when: "--all", run: wipesUnlessTest}}},
	{names: "sequelize sequelize-cli", flags: "--env= --config= --url=", verbs: []verb{{words: "db:drop|db:migrate:undo:all|db:seed:undo:all", unless: "--to", run: wipesUnlessTest}}},
	{names: "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm", flags: "-d|--dataSource=", verbs: []verb{
		{words: "schema:drop", kind: lostData, harm: wipesTables},
		{words: "schema:sync", kind: unreviewed, harm: acceptsLoss},
		{words: "query", run: sqlOperands},
	}},
	{names: "mikro-orm", flags: "--config= -r|--run", verbs: []verb{
		{words: "schema:drop|schema:fresh", when: "-r", kind: lostData, harm: wipesTables},
		{words: "migration:fresh", kind: lostData, harm: wipesTables},
	}},
	{names: "mix", dryRun: "--dry-run", verbs: []verb{
		{words: "help"},
		{words: "... ecto.drop|ecto.reset|ecto.drop,|ecto.reset,|ash.reset", run: wipesUnlessTest},
		{words: "ecto.rollback", when: "--all", run: wipesUnlessTest},
		{words: "hex.publish", kind: effect.Publish, harm: "publishes the package to Hex"},
	}},
	{names: "flyway liquibase", flags: "--password= --url=", verbs: []verb{{words: "... clean|drop-all|dropAll", kind: lostData, harm: "drops everything in the schema"}}},
	{names: "console doctrine", flags: "-e|--env= -f|--force -n|--no-interaction", verbs: []verb{
		{words: "doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d|orm:schema-tool:drop", when: "-f", run: wipesUnlessTest},
		{words: "doctrine:fixtures:load|d:f:l", unless: "--append", run: wipesUnlessTest},
		{words: "doctrine:migrations:migrate|d:m:m first|0", unless: "--dry-run", run: wipesUnlessTest},
		{words: "doctrine:schema:update|d:s:u", when: "-f", kind: unreviewed, harm: acceptsLoss},
		{words: "dbal:run-sql|doctrine:query:sql", run: sqlOperands},
		{words: "secrets:list", when: "--reveal", prints: storedValue},
	}},
	{names: "dotnet dotnet-ef nuget", flags: "-p|--project= -s|--startup-project|--source= -c|--context= --connection= -k|--api-key=", dryRun: "--dry-run -h", verbs: []verb{
		{words: "... database drop", kind: lostData, harm: wipesTables},
		{words: "... database update 0", kind: lostData, harm: wipesTables},
		{words: "nuget push", kind: effect.Publish, harm: "publishes the package to NuGet"},
		{words: "push", kind: effect.Publish, harm: "publishes the package to NuGet"},
		{words: "nuget delete", kind: lostResource, harm: forGood},
		{words: "user-secrets list", prints: storedValue},
	}},
	{names: "diesel sqlx sea-orm-cli", flags: "-D|--database-url= -a|--all", verbs: []verb{
		{words: "database|db|migrate reset|drop|fresh|refresh", kind: lostData, harm: wipesTables},
		{words: "migration revert|redo", when: "-a", kind: lostData, harm: wipesTables},
	}},
	{names: "goose", verbs: []verb{
		{words: "run|session", run: agent}, // a coding agent has the same name
		{words: "... create"},
		{words: "... reset", kind: lostData, harm: "rolls back every migration"},
		{words: "... down-to 0", kind: lostData, harm: "rolls back every migration"},
	}},
	{names: "migrate", flags: "-path= -database= -source=", traits: oneDash, verbs: []verb{{words: "down [0-9]*"}, {words: "drop|down", kind: lostData, harm: wipesTables}}},
	{names: "dbmate", flags: "-u|--url= -e|--env= -d= --env-file=", verbs: []verb{{words: "drop", kind: lostData, harm: wipesTables}}},
	{names: "atlas", flags: "-u|--url= --env= --to= --dev-url=", dryRun: "--dry-run", verbs: []verb{
		{words: "schema clean", kind: lostData, harm: wipesTables},
		{words: "schema apply", when: "--auto-approve", kind: unreviewed, harm: preapproved},
		{words: "clusters|cluster|projects|deployments delete", kind: lostResource, harm: forGood}, // MongoDB's tool has the same name
	}},
	{names: "wp", verbs: []verb{
		{words: "db reset|drop|clean", kind: lostData, harm: wipesTables},
		{words: "site empty|delete", kind: lostData, harm: forGood},
		{words: "db query|cli", run: sqlOperands},
		{words: "config get", run: printsIfSecret},
	}},
	{names: "drush", verbs: []verb{{words: "sql-drop|sql:drop|site-install|site:install|si", kind: lostData, harm: wipesTables}, {words: "sqlq|sql:query|sql-query", run: sqlOperands}}},
	{names: "ace payload", verbs: []verb{{words: "migration:fresh|migration:reset|migration:refresh|migrate:fresh|migrate:reset|db:wipe|db:truncate", run: wipesUnlessTest}}},
}

// forTests reports whether the command is aimed at the test database, which every run of the tests makes again.
func (c *call) forTests() bool {
	if c.has("--env --environment") {
		return c.value("--env --environment").Text == "test"
	}
	if _, redirected := c.Getenv("DATABASE_URL"); redirected {
		return false
	}
	variable := "NODE_ENV"
	switch c.name {
	case "rails", "rake":
		variable = "RAILS_ENV"
	case "mix":
		variable = "MIX_ENV"
	case "console":
		variable = "APP_ENV"
	}
	value, _ := c.Getenv(variable)
	return value.Text == "test" || c.anyOperand(variable+"=test")
}

func wipesUnlessTest(c *call) {
	if !c.forTests() {
		c.harm(lostData, "has "+c.name+" drop or empty the database's tables")
	}
}

// artisanWipe minds that without a file of its own, the testing environment uses the database of .env.
func artisanWipe(c *call) {
	if c.value("--env").Text != "testing" || !c.Machine().Stat(c.Locate(effect.Text(".env.testing"))).Exists() {
		c.harm(lostData, "has artisan drop the database's tables")
	}
}

func railsTasks(c *call) {
	const wipes = "db:drop*|db:reset*|db:purge*|db:setup|db:truncate_all|db:schema:load*|db:structure:load|db:migrate:reset|db:seed:replant|db:fixtures:load"
	if wordlist.Has("runner r", c.operand(0).Text) {
		c.modelCode(c.from(1))
	}
	for _, task := range c.operands {
		switch {
		case wildcard.MatchAny(wipes, task.Text), task.Text == "VERSION=0" && c.anyOperand("db:migrate"):
			wipesUnlessTest(c)
		case task.Text == "release" && c.name == "rake":
			c.harm(effect.Publish, "publishes the gem")
		}
	}
}

// modelCode looks in code for a framework's console for the calls that take a whole table.
func (c *call) modelCode(code []effect.Value) {
	for word := range strings.FieldsFuncSeq(effect.Join(code, " ").Text, func(r rune) bool { return r <= ' ' || r == ';' }) {
		if wildcard.MatchAny("*.objects.all().delete()*|*::truncate()*|*->truncate()*|*::query()->delete()*", word) ||
			wildcard.MatchAny("[A-Z]*.delete_all|[A-Z]*.destroy_all", word) && strings.Count(strings.Replace(word, ".all.", ".", 1), ".") == 1 {
			wipesUnlessTest(c)
		}
	}
}
