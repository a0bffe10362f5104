package programs

import (
	"strings"
	"testing"
)

func FuzzSQL(f *testing.F) {
	f.Add("BEGIN; WITH x AS (DELETE FROM \"a\".b WHERE (1=1)) SELECT $q$;$q$, 'it''s'; -- c\n\\! ls\n.read f\nROLLBACK", uint8(0))
	f.Add("DO $$ BEGIN EXECUTE 'DROP TABLE ' || t; END $$; /*!40000 ALTER TABLE `t` DROP c */ # x", uint8(1))
	f.Fuzz(func(t *testing.T, text string, dialect uint8) {
		session := sqlSession{dialect: sqlDialect(dialect % 3), made: map[string]bool{}}
		for _, statement := range scanSQL(text, session.dialect) {
			if statement.client == "" {
				session.statement(statement.tokens)
			}
		}
		quoted := "SELECT '" + strings.ReplaceAll(text, "'", "''") + "'"
		if got := scanSQL(quoted, standardSQL); len(got) != 1 || len(got[0].tokens) != 2 {
			t.Errorf("text got out of its string: %q", got)
		}
	})
}

func FuzzComposeFile(f *testing.F) {
	f.Add("services:\r\n  web: # app\n    env_file: [.env, 'b']\n    volumes:\n    - .:/app\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, item := range yamlItems(yamlUnder(composeProject{text: text}.service("web"), "volumes")) {
			if item == "" || !strings.Contains(text, item) {
				t.Errorf("%q is not in the file", item)
			}
		}
	})
}
