name: Eidos
description: Check what is new in a pull request, and review what it does to agents' rules and rights.
inputs:
  independent-acceptance:
    description: Whether a risky change must be accepted by someone other than the author.
    default: "false"
  fail-on:
    description: Further kinds of change that fail the review, with spaces between them.
    default: ""
  token:
    description: Reads the discussion and writes one comment.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      id: python
      with:
        python-version: "3.12"
        update-environment: false
    # With -I, Python imports nothing from the checkout, which a stranger may have written.
    - name: Install Eidos
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/eidos"
        "$RUNNER_TEMP/eidos/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
    - name: Check and review
      shell: bash
      env:
        INDEPENDENT_ACCEPTANCE: ${{ inputs.independent-acceptance }}
        FAIL_ON: ${{ inputs.fail-on }}
        TOKEN: ${{ inputs.token }}
      run: |
        "$RUNNER_TEMP/eidos/bin/python" -I "$GITHUB_ACTION_PATH/action/pull_request.py"
