// The variables that name the branch being built and its base, the most trusted first.
#pragma once

#include <array>

namespace coppice::detail {

// For GitHub Actions, GitLab, Jenkins, Buildkite, Bitbucket, Azure Pipelines and CircleCI.
constexpr std::array base_variables{"COPPICE_BASE",
                                    "GITHUB_BASE_REF",
                                    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
                                    "CHANGE_TARGET",
                                    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
                                    "BITBUCKET_PR_DESTINATION_BRANCH",
                                    "SYSTEM_PULLREQUEST_TARGETBRANCH",
                                    "CI_DEFAULT_BRANCH"};
constexpr std::array branch_variables{"GITHUB_HEAD_REF",    "GITHUB_REF_NAME",  "CI_COMMIT_REF_NAME",
                                      "BRANCH_NAME",        "BUILDKITE_BRANCH", "BITBUCKET_BRANCH",
                                      "BUILD_SOURCEBRANCH", "CIRCLE_BRANCH"};

}  // namespace coppice::detail
