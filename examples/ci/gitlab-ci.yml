# Set FIX_UNTIL_GREEN_PACKAGE to the address of a tarball from `npm pack`.
# Scope ANTHROPIC_API_KEY to the environment "repair", and GITLAB_TOKEN (api, write_repository) to "publish".
stages: [test, repair, publish]

default:
  image: node:22

test:
  stage: test
  script:
    - npm ci
    - set -o pipefail; npm test 2>&1 | tee failed.log
  artifacts:
    when: on_failure
    paths: [failed.log]

.after-a-failure:
  rules:
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH !~ /^fix-until-green\//
      when: on_failure
  before_script:
    - (cd / && npm install --global --ignore-scripts "$FIX_UNTIL_GREEN_PACKAGE")

repair:
  extends: .after-a-failure
  stage: repair
  environment: { name: repair, action: prepare }
  script:
    - apt-get update && apt-get install -y bubblewrap socat ripgrep
    - npm ci
    # The checkout's address holds the job's token.
    - git remote set-url origin "$CI_PROJECT_URL.git"
    - fix-until-green ci --log failed.log
  artifacts:
    when: always
    paths: [fix-until-green-result/]

publish:
  extends: .after-a-failure
  stage: publish
  environment: { name: publish, action: prepare }
  dependencies: [repair]
  script:
    - fix-until-green ci publish
