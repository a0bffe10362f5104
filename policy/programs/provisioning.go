package programs

import (
	"path"
	"slices"
	"strings"

	"frisk/config/wordlist"
	"frisk/policy/effect"
)

const (
	destroysStack = "runs %v, which destroys the resources that it manages"
	// destroyPlan stands for the contents of a plan that was made with -destroy.
	destroyPlan = "a plan to destroy"
)

// provisioningPrograms are infrastructure as code. A change is reviewed if the tool will ask, or applies a saved plan.
var provisioningPrograms = []program{
	{names: "terraform tofu tflocal cdktf", flags: "-chdir|-working-dir|-terragrunt-working-dir=dir -var= -var-file= -target= -replace= -out= -state= -parallelism= -lock-timeout=", traits: oneDash, dryRun: "-dry-run -h", verbs: []verb{
		{words: "destroy", kind: lostResource, harm: destroysStack},
		{words: "apply", when: "-destroy", kind: lostResource, harm: "destroys the resources that it manages"},
		{words: "apply|deploy", unless: "-refresh-only -h", run: terraformApply},
		{words: "plan", when: "-out", run: func(c *call) {
			if c.on("-destroy") {
				c.write(c.value("-out"), effect.Edit, effect.Literal(effect.Text(destroyPlan)))
			}
		}},
		{words: "state rm|push", kind: lostResource, harm: forGood},
		{words: "workspace delete", kind: lostResource, harm: forGood},
		{words: "force-unlock", kind: lostResource, harm: "takes the state's lock from whoever is changing it"},
		{words: "state pull", prints: "the state and the secrets in it"},
		{words: "output", run: printsIfSecret},
	}},
	{names: "terragrunt", run: func(c *call) {
		c.exec(words("terraform", slices.DeleteFunc(slices.Clone(c.args), func(v effect.Value) bool { return wordlist.Has("run run-all --", v.Text) })...)...)
	}},
	{names: "ansible", flags: "-m|--module-name= -a|--args= -i|--inventory|-u|--user|-l|--limit|-e|--extra-vars|-f|--forks|--private-key|--become-user= -C|--check", run: func(c *call) {
		if module := path.Ext("." + c.value("-m").Text); wordlist.Has(". .command .shell .raw", module) && !c.has("-C") {
			c.inside(c.operand(0).Text, words("sh -c", c.value("-a")))
		}
	}},
	{names: "pulumi", flags: "-C|--cwd= -s|--stack= -y|--yes -f|--skip-preview", dryRun: "--preview-only -h", verbs: []verb{
		{words: "destroy|down|dn", kind: lostResource, harm: destroysStack},
		{words: "stack|state rm|delete", kind: lostResource, harm: forGood},
		{words: "up|update", when: "-y -f", unless: "--plan", kind: unreviewed, harm: preapproved},
		{when: "--show-secrets", prints: "the stack's secrets"},
		{words: "config get", run: printsIfSecret},
	}},
	{names: "cdk aws-cdk", flags: "-a|--app= -c|--context= --profile= --require-approval=", verbs: []verb{
		{words: "destroy", kind: lostResource, harm: destroysStack},
		{words: "deploy", unless: "--no-execute", run: func(c *call) {
			if c.value("--require-approval").Text == "never" {
				c.harm(unreviewed, "deploys with its changes approved in advance")
			}
		}},
	}},
	{names: "serverless sls sst sam amplify azd copilot-cli", flags: "-s|--stage= -r|--region= --profile= -c|--config=", dryRun: "-h", verbs: []verb{
		{words: "remove|delete|down", kind: lostResource, harm: destroysStack},
		{words: "deploy", when: "--no-confirm-changeset", unless: "--no-execute-changeset", kind: unreviewed, harm: preapproved},
		{words: "secret|secrets list", prints: storedValue},
	}},
}

func terraformApply(c *call) {
	general, _ := c.Getenv("TF_CLI_ARGS")
	particular, _ := c.Getenv("TF_CLI_ARGS_apply")
	switch {
	case len(c.operands) > 0:
		if plan := c.Locate(c.operand(0)); c.Machine().Changed(plan.Name) && c.Machine().Open(plan).Value().Text == destroyPlan {
			c.harm(lostResource, "applies a plan to destroy that nobody has read")
		}
	case c.on("-auto-approve -non-interactive -terragrunt-non-interactive") || c.Piped() || strings.Contains(general.Text+particular.Text, "-auto-approve"):
		c.harm(unreviewed, "applies changes that are approved in advance")
	}
}
