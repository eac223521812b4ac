name: handlegen
description: Reviews a handle layer in a pull request, or updates it to the newest CUDA Toolkit.
inputs:
  job:
    description: Either review or update.
    default: review
  folder:
    description: The folder that holds spec/ and out/.
    default: .
  base:
    description: The revision that a review compares with.
    default: ${{ github.event.pull_request.base.sha }}
runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none

    - name: Install handlegen and the CUDA headers
      shell: bash
      working-directory: ${{ inputs.folder }}
      env:
        JOB: ${{ inputs.job }}
      run: |
        "$GITHUB_ACTION_PATH/action/install"

    - name: Review the layer
      if: inputs.job == 'review'
      shell: bash
      working-directory: ${{ inputs.folder }}
      env:
        BASE: ${{ inputs.base }}
      run: |
        "$GITHUB_ACTION_PATH/action/review"

    - name: Update the layer
      if: inputs.job == 'update'
      shell: bash
      working-directory: ${{ inputs.folder }}
      env:
        GH_TOKEN: ${{ github.token }}
      run: |
        "$GITHUB_ACTION_PATH/action/update"
