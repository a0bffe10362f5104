# Reviews each pull request, read-only, and posts the review as a comment.
# Copy to .github/workflows/. It needs the secret ANTHROPIC_API_KEY and two
# repository variables: FRISK_REPOSITORY (owner/name of your copy of frisk) and
# FRISK_COMMIT (the full hash of a commit there that you have reviewed).
name: Review

on:
  pull_request: # never pull_request_target, which would hand secrets to a fork's code

permissions: {}

concurrency:
  group: review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    # Forks and Dependabot get no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository && github.event.pull_request.user.login != 'dependabot[bot]'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      # Left empty, the two variables would make the next step check out this repository instead.
      - name: Require a pinned frisk
        env:
          PIN: ${{ vars.FRISK_REPOSITORY }}@${{ vars.FRISK_COMMIT }}
        run: |
          [[ $PIN =~ ^.+/.+@[0-9a-f]{40}$ ]] || { echo "::error::Set FRISK_REPOSITORY and FRISK_COMMIT."; exit 1; }
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          repository: ${{ vars.FRISK_REPOSITORY }}
          ref: ${{ vars.FRISK_COMMIT }}
          path: frisk
          persist-credentials: false
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          path: project
          fetch-depth: 2
          persist-credentials: false
      - id: claude
        uses: ./frisk/.github/actions/frisk
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          working-directory: project
          preset: review
          prompt: |
            HEAD merges a pull request. Read its changes with `git diff HEAD^1 HEAD`.
            Report bugs and risks, each with its file and line. Change nothing.
      - if: ${{ !cancelled() && steps.claude.outputs.answer-file }}
        uses: actions/upload-artifact@330a01c490aca151604b8cf639adc76d48f6c5d4 # v5.0.0
        with:
          name: frisk
          path: |
            ${{ steps.claude.outputs.answer-file }}
            ${{ steps.claude.outputs.decisions-file }}
          retention-days: 7

  # The token that can write is in a job that runs neither the model nor the project's code.
  post:
    needs: review
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@634f93cb2916e3fdff6788551b99b062d0335ce0 # v5.0.0
        with:
          name: frisk
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file answer.txt
