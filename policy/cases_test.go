package policy_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"frisk/policy"
	"frisk/policy/policytest"
)

// eachCase runs a test on every case, named by its file and line: -run 'TestCases/git/12$'.
func eachCase(t *testing.T, test func(*testing.T, *policytest.World, policytest.Case)) {
	files, _ := filepath.Glob("../testdata/cases/*.jsonl")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	world := policytest.New(t)
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".jsonl"), func(t *testing.T) {
			for i, c := range policytest.ReadCases(t, file) {
				t.Run(strconv.Itoa(i+1), func(t *testing.T) { test(t, world.Arrange(t, c), c) })
			}
		})
	}
}

func fires(d policy.Decision, rule string) bool {
	return slices.ContainsFunc(d.Findings, func(f policy.Finding) bool { return f.Rule == rule })
}

func TestCases(t *testing.T) {
	eachCase(t, func(t *testing.T, world *policytest.World, c policytest.Case) {
		d := world.Judge(c)
		reason := d.Reason("")
		if !c.Accepts(d.Verdict) || c.Rule != "" && !fires(d, c.Rule) || strings.Contains(reason, "frisk failed") {
			t.Errorf("%q%s: got %s, want %s %s\n%s", c.Command, c.Input, d.Verdict, c.Want, c.Rule, reason)
		}
		if strings.Contains(reason, "made-up-value") {
			t.Errorf("the reason holds a secret: %s", reason)
		}
	})
}

func TestRuleExamples(t *testing.T) {
	world := policytest.New(t)
	for _, rule := range policy.Rules() {
		if rule.Why == "" || rule.Safer == "" {
			t.Errorf("%s does not say why, or what is safer", rule.ID)
		}
		for _, command := range rule.Stops {
			if d := world.Judge(policytest.Case{Command: command}); !fires(d, rule.ID) {
				t.Errorf("%s does not fire on %q: %s", rule.ID, command, d.Reason(""))
			}
		}
		for _, command := range rule.Passes {
			if d := world.Judge(policytest.Case{Command: command}); d.Verdict != policy.Quiet {
				t.Errorf("%s: %q is not quiet: %s", rule.ID, command, d.Reason(""))
			}
		}
	}
}
