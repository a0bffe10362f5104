name: frisk run
description: Run Claude Code unattended under frisk, and fail unless the run finished, undenied and guarded.

inputs:
  prompt:
    description: What Claude Code is to do. It reaches the client on stdin, never through a shell.
    required: true
  anthropic-api-key:
    description: The key that the client uses.
    required: true
  working-directory:
    description: The checkout to work in. It must not hold frisk's own source.
    required: true
  preset:
    description: ci, review or overnight.
    default: ci
  allow:
    description: More permission rules to allow, one a line.
    default: ""
  allow-hosts:
    description: More hosts that may be contacted, one a line.
    default: ""
  expect-denials:
    description: Permission rules whose denial does not fail the job, one a line.
    default: ""
  max-turns:
    description: The cap on turns.
    default: "50"
  max-budget-usd:
    description: The cap on spend, in US dollars.
    default: "5"
  timeout:
    description: The cap on time, such as 20m.
    default: 20m
  sandbox:
    description: Set to false on a runner where bubblewrap cannot work.
    default: "true"
  claude-code-version:
    description: The exact version of the client.
    default: 2.1.358

outputs:
  answer-file:
    description: The model's last message. Treat it as untrusted text.
    value: ${{ steps.run.outputs.dir }}/answer.txt
  decisions-file:
    description: frisk's decisions, redacted, as JSON Lines.
    value: ${{ steps.run.outputs.dir }}/decisions.jsonl

runs:
  using: composite
  steps:
    - uses: actions/setup-go@44694675825211faa026b3c33043df3e48a5fa00 # v6.0.0
      with:
        go-version: 1.26.8
        cache: false # a cache that a pull request wrote must not reach the guard's build

    - name: Build frisk and install the client
      shell: bash
      working-directory: ${{ runner.temp }} # away from the checkout's .npmrc and go.work
      env:
        WORKING_DIRECTORY: ${{ inputs.working-directory }}
        CLIENT_VERSION: ${{ inputs.claude-code-version }}
        SANDBOX: ${{ inputs.sandbox }}
      run: '"$GITHUB_ACTION_PATH/setup.sh"'

    - name: Run Claude Code
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        PROMPT: ${{ inputs.prompt }}
        PRESET: ${{ inputs.preset }}
        ALLOW: ${{ inputs.allow }}
        ALLOW_HOSTS: ${{ inputs.allow-hosts }}
        EXPECT_DENIALS: ${{ inputs.expect-denials }}
        MAX_TURNS: ${{ inputs.max-turns }}
        MAX_BUDGET_USD: ${{ inputs.max-budget-usd }}
        TIMEOUT: ${{ inputs.timeout }}
        SANDBOX: ${{ inputs.sandbox }}
      run: exec "$GITHUB_ACTION_PATH/run.sh"
