name: opconform
description: Run the operator conformance suite, and fail unless the run matches a baseline.

inputs:
  backends:
    description: The backends to run, separated by spaces.
    required: true
  packages:
    description: The runtimes to install with pip, separated by spaces.
    default: ""
  baseline:
    description: The baseline file. Without one, any failure fails the job.
    default: ""
  arguments:
    description: More arguments for `opconform run`, separated by spaces, such as `--profile quick`, which suits each commit.
    default: ""
  out:
    description: The folder for results and reports.
    default: opconform-report
  artifact:
    description: The name of the uploaded report, which must differ between the jobs of a matrix. Empty uploads nothing.
    default: opconform-report
  python-version:
    description: The Python to set up. Empty uses the one on the PATH.
    default: "3.11"

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      if: inputs.python-version != ''
      with:
        python-version: ${{ inputs.python-version }}

    - name: Install
      shell: bash
      env:
        PACKAGES: ${{ inputs.packages }}
      run: |
        set -f
        # shellcheck disable=SC2086
        python -m pip install "$GITHUB_ACTION_PATH" $PACKAGES

    - name: Run
      id: run
      shell: bash
      # Inputs travel as variables, so that they stay text.
      env:
        BACKENDS: ${{ inputs.backends }}
        BASELINE: ${{ inputs.baseline }}
        ARGUMENTS: ${{ inputs.arguments }}
        OUT: ${{ inputs.out }}
      run: |
        set -f
        command=(python -m opconform run --out "$OUT")
        for backend in $BACKENDS; do command+=(-b "$backend"); done
        if [ -n "$BASELINE" ]; then command+=(--baseline "$BASELINE"); fi
        began=$(mktemp)
        status=0
        # shellcheck disable=SC2086
        "${command[@]}" $ARGUMENTS || status=$?
        # The folder may hold an earlier run's files, which must not pass for this one's.
        if [ "$status" != 2 ] && [ "$OUT/summary.md" -nt "$began" ]; then
          cat "$OUT/summary.md" >> "$GITHUB_STEP_SUMMARY"
        else
          echo "# ❌ opconform ended with status $status and wrote no report. The log says why." >> "$GITHUB_STEP_SUMMARY"
        fi
        if [ "$status" != 2 ] && [ "$OUT/results.jsonl" -nt "$began" ]; then echo wrote=true >> "${GITHUB_OUTPUT:-/dev/null}"; fi
        rm "$began"
        exit "$status"

    - uses: actions/upload-artifact@v4
      if: ${{ !cancelled() && inputs.artifact != '' && steps.run.outputs.wrote == 'true' }}
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
