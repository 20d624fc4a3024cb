# A pass of the bot as a GitHub Actions workflow. Copy it to .github/workflows/ in the repository
# that holds the issues and ojbisect.yaml.
name: Bisect test failures

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  issues: write

concurrency: ojbisect-triage

jobs:
  triage:
    # One machine that has ojbisect, because its state folder is the bot's memory.
    runs-on: [self-hosted, linux]
    # The job's token lasts 24 hours at most, and the jobs under way at the budget's end must finish.
    timeout-minutes: 720
    env:
      OJBISECT_STATE: /var/lib/ojbisect
    steps:
      - uses: actions/checkout@v4
        with:
          # Builds and tests could read a token that is left in .git/config.
          persist-credentials: false
      - name: Hunt and comment
        run: ojbisect triage --post --budget 8h
        env:
          GITHUB_TOKEN: ${{ github.token }}
          JENKINS_USER: ${{ secrets.JENKINS_USER }}
          JENKINS_TOKEN: ${{ secrets.JENKINS_TOKEN }}
      - name: Show the digest
        if: ${{ !cancelled() }}
        run: cat "$OJBISECT_STATE/digest.md" >>"$GITHUB_STEP_SUMMARY"
