name: goalify verify
description: Checks that the original tests pass on a pull request's code, and that some check fails without it.

inputs:
  brief:
    description: A brief, which is read from the base if it is there.
    default: ""
  check:
    description: Commands that must pass, one on each line. With no brief and no check, the project's own are used.
    default: ""
  base:
    description: The branch or commit to compare with.
    default: ${{ github.base_ref || github.event.merge_group.base_sha || github.event.before }}
  accept:
    description: Kinds of doubt that are shown but do not fail the job, with commas between them.
    default: never-red
  label:
    description: The label with which a maintainer signs off all doubts about the current commit.
    default: goalify-accepted
  working-directory:
    description: Where to run.
    default: .

outputs:
  verdict:
    description: met, review or not_met.
    value: ${{ steps.verify.outputs.verdict }}

runs:
  using: composite
  steps:
    - id: find
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh" find
    - id: restore
      if: steps.find.outputs.key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/goalify
        key: ${{ steps.find.outputs.key }}
    - if: steps.find.outputs.key != '' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh" build
    # Saved before the pull request's checks run, since they could replace the program.
    - if: steps.find.outputs.key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/goalify
        key: ${{ steps.find.outputs.key }}
    - id: verify
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BRIEF: ${{ inputs.brief }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ACCEPT: ${{ inputs.accept }}
        INPUT_LABEL: ${{ inputs.label }}
        # A label stays on after a push, so it counts only for the commit at which it is added.
        IS_SIGNED_OFF: ${{ github.event.action == 'labeled' && github.event.label.name == inputs.label }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/verify.sh"
