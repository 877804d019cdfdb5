name: logpleat
description: Say why a job failed, annotate the cause in the source, and attach the log as a page that opens offline.
branding:
  icon: align-left
  color: blue

inputs:
  log:
    description: The log to read. Several files, folders, globs or archives go on separate lines, and are merged by time.
    required: true
  base:
    description: The address of a hosted logpleat. With it, the job's page links to the lines around each finding.
    default: ""
  secrets:
    description: >-
      The job's secrets, to be masked: the expression toJSON(secrets), or one on each line, or both. The runner cannot
      mask inside the compressed page and link, so they are made only with this or allow-unmasked.
    default: ""
  allow-unmasked:
    description: Set to true to make the page and the link without the job's secrets, if the log can hold none.
    default: "false"
  fail-on:
    description: Fail this step if a finding is at least this serious. Either problem or notice.
    default: ""
  artifact:
    description: The name of the attached page, or empty to attach nothing. If another job has taken it, a suffix is added.
    default: logpleat
  version:
    description: The release to install, such as v0.2.0, or latest. By default, the logpleat on the PATH or this action's release.
    default: ""

outputs:
  page:
    description: The path of the HTML page, if one could be made.
    value: ${{ steps.report.outputs.page }}

runs:
  using: composite
  # Inputs reach the scripts as variables, so that none is ever read as shell code.
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
      env:
        LOGPLEAT_REPOSITORY: ${{ github.action_repository || github.repository }}
        LOGPLEAT_VERSION: ${{ inputs.version }}
    - id: report
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/report.sh"
      env:
        INPUT_LOG: ${{ inputs.log }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SECRETS: ${{ inputs.secrets }}
        INPUT_ALLOW_UNMASKED: ${{ inputs.allow-unmasked }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
    - id: upload
      if: ${{ !cancelled() && inputs.artifact != '' && steps.report.outputs.page != '' }}
      uses: actions/upload-artifact@v6
      continue-on-error: true
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.report.outputs.page }}
    # A run can have only one artifact of a name, and several of its jobs may fail.
    - if: ${{ !cancelled() && steps.upload.outcome == 'failure' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}-${{ github.job }}-${{ steps.report.outputs.suffix }}
        path: ${{ steps.report.outputs.page }}
