// A scratch repository around gate_props.
#pragma once

#include "base/text.hpp"
#include "corpus/store.hpp"
#include "tests/runner/project.hpp"

namespace coppice::test {

struct Gate : GitProject {
  RunResult gate(const std::string& property, const std::string& runs = "3000",
                 const Words& flags = {}) const {
    return check(property, Words{"--runs", runs, "--seed", "1"} + flags);
  }

  // Commits an edit of the code, or takes one back.
  void edit(const std::string& name) const {
    dir.exists(name) ? dir.remove(name) : void(dir.write(name, ""));
    repo.commit(name);
  }

  Json failure(std::size_t index = 0) const { return said().at("failures").items().at(index); }
  std::string failed_on() const {
    return failure().at("kind").text() + ' ' + failure().at("input").compact();
  }

  // Finds the property's bug, and checks it in as known.
  void accept(const std::string& property) const {
    expect(gate(property), 1);
    expect(coppice({"promote", failure().at("id").text(), "--known", "ticket 1"}), 0);
    repo.commit("Accept it");
  }

  detail::Store store() const { return detail::Store(dir.path(".git/coppice/corpus.db")); }

  // As a run of code that had these names would have.
  std::string store_failure(const detail::PropertyKey& key, const std::string& input) const {
    detail::Failure failure;
    failure.key = key;
    failure.kind = "check";
    failure.input = Json::parse(input);
    const detail::Revision here{repo.git({"rev-parse", "HEAD"}), "", repo.git({"branch", "--show-current"})};
    return store().failures().save(failure, here).substr(0, 10);
  }
};

}  // namespace coppice::test
