name: Fix Until Green
description: Repairs a failed build with a model, and offers the fix as a draft pull request.
branding:
  icon: check-circle
  color: green

inputs:
  step:
    description: '"repair" writes a patch and a report. "publish", in another job, opens the draft.'
    required: true
  folder:
    description: The folder that "repair" writes and "publish" reads.
    default: fix-until-green-result
  log:
    description: For "repair", a file with the log of the failed job.
    default: ''
  backend:
    description: For "repair", where the checks run.
    default: sandbox
  working-directory:
    description: The project's folder in the checkout.
    default: .

runs:
  using: composite
  steps:
    - name: Build Fix Until Green
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        unset ANTHROPIC_API_KEY OPENAI_API_KEY GITHUB_TOKEN "${!FIX_UNTIL_GREEN_@}"
        npm ci --ignore-scripts
        npm run build
    - name: Run it
      shell: bash
      env:
        STEP: ${{ inputs.step }}
        FOLDER: ${{ inputs.folder }}
        LOG: ${{ inputs.log }}
        BACKEND: ${{ inputs.backend }}
        PROJECT: ${{ inputs.working-directory }}
      run: |
        cli="$GITHUB_ACTION_PATH/dist/cli.js"
        case "$STEP" in
          repair) node "$cli" ci --cwd "$PROJECT" --out "$FOLDER" --backend "$BACKEND" ${LOG:+--log "$LOG"} ;;
          publish) node "$cli" ci publish --cwd "$PROJECT" --from "$FOLDER" ;;
          *) echo 'The input "step" must be repair or publish.' >&2; exit 2 ;;
        esac
