# Copy to .gitlab-ci.yml, add a pipeline schedule for the default branch, and let its job token push to the
# repository (in the CI/CD settings). It expects Coppice as a submodule in third_party/coppice.
.coppice:
  image: debian:bookworm
  before_script:
    - third_party/coppice/scripts/setup
    - cmake -S third_party/coppice -B /tmp/coppice -G Ninja -DBUILD_TESTING=OFF
    - cmake --build /tmp/coppice
    - cmake --install /tmp/coppice
    - git config --global --add safe.directory "$CI_PROJECT_DIR"
  artifacts:
    when: always
    paths: [coppice-results]
    reports:
      junit: build/junit.xml

merge-request:
  extends: .coppice
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 50
    GIT_SUBMODULE_STRATEGY: normal
    COPPICE_TOTAL_BUDGET: 5m
  script:
    - base="$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git fetch --depth=50 origin "+refs/heads/$base:refs/remotes/origin/$base"
    # For a fork, the corpus is in the project that the request goes to.
    - git config remote.team.url "${CI_REPOSITORY_URL%"$CI_PROJECT_PATH".git}$CI_MERGE_REQUEST_PROJECT_PATH.git"
    - coppice pull team || echo "Going on without the team's corpus."
    - cmake -B build -G Ninja
    - cmake --build build
    - ctest --test-dir build -j"$(nproc)" --output-on-failure --output-junit junit.xml
  after_script:
    - coppice report coppice-results
    - coppice export coppice-results/corpus.db

# Minutes after each merge, and an hour each night.
default-branch:
  extends: .coppice
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      variables:
        COPPICE_BUDGET: 1h
        COPPICE_TOTAL_BUDGET: 1h
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  timeout: 90m
  variables:
    GIT_DEPTH: 0
    GIT_SUBMODULE_STRATEGY: normal
    COPPICE_TOTAL_BUDGET: 5m
    COPPICE_KEEP_GOING: "1"
  script:
    - coppice pull || echo "Going on without the team's corpus."
    - cmake -B build -G Ninja
    - cmake --build build
    - ctest --test-dir build -j"$(nproc)" --output-on-failure --output-junit junit.xml -L property
  after_script:
    - coppice report coppice-results
    - coppice export coppice-results/corpus.db
    - coppice push  # Add --failures if all who can read the repository may see them.
