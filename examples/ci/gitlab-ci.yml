# Copy to .gitlab-ci.yml, and add a pipeline schedule for the default branch. It expects Coppice as a
# submodule in third_party/coppice.
.coppice:
  image: debian:bookworm
  before_script:
    - third_party/coppice/scripts/setup
    - cmake -S third_party/coppice -B /tmp/coppice -G Ninja -DBUILD_TESTING=OFF
    - cmake --build /tmp/coppice
    - cmake --install /tmp/coppice
    - git config --global --add safe.directory "$CI_PROJECT_DIR"
  cache:
    key: coppice
    paths: [coppice-cache]
    unprotect: true  # Lets a merge request read what the protected default branch saved.
    when: always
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
  cache:
    policy: pull
  script:
    - base="$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git fetch --depth=50 origin "+refs/heads/$base:refs/remotes/origin/$base"
    - if [ -f coppice-cache/corpus.db ]; then coppice merge coppice-cache/corpus.db; fi
    - cmake -B build -G Ninja
    - cmake --build build
    - ctest --test-dir build -j"$(nproc)" --output-on-failure --output-junit junit.xml
  after_script:
    - coppice report coppice-results
    - coppice export coppice-results/corpus.db

nightly:
  extends: .coppice
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  timeout: 90m
  variables:
    GIT_DEPTH: 0
    GIT_SUBMODULE_STRATEGY: normal
    COPPICE_BUDGET: 1h
    COPPICE_TOTAL_BUDGET: 1h
    COPPICE_KEEP_GOING: "1"
  script:
    - if [ -f coppice-cache/corpus.db ]; then coppice merge coppice-cache/corpus.db; fi
    - cmake -B build -G Ninja
    - cmake --build build
    - ctest --test-dir build -j"$(nproc)" --output-on-failure --output-junit junit.xml -L property
  after_script:
    - coppice gc
    - coppice export coppice-cache/corpus.db
    - coppice report coppice-results
