// Each file is named by the hash of its bytes, so that dumps can share a folder.
#include "runner/execute/raw_corpus.hpp"

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

std::string raw_bytes_of(const Json& input) {
  if (input.members().size() == 1) {
    const Json& value = input.members().front().second;
    if (value.is_string()) return value.text();
    if (const Json* hex = value.find("hex"); hex != nullptr && hex->is_string()) {
      if (const auto bytes = from_hex(hex->text())) return *bytes;
    }
  }
  throw Error(
      "--dump-corpus needs a property whose one argument is bytes or a string; choose one with --property");
}

}  // namespace

void require_raw_input(Session& session) {
  for (const Json& input : session.sample(1, 0)) raw_bytes_of(input);
}

void dump_corpus(RunContext& context, const std::string& folder) {
  std::vector<std::string> trees;
  for (const CorpusEntry& entry : context.run.search.corpus) trees.push_back(entry.tree);
  if (trees.empty()) trees = stored_corpus(context);
  make_parent_folders(folder + "/.");
  for (const std::string& tree : trees) {
    const std::string bytes = raw_bytes_of(context.session.input_of(tree));
    write_plain_file(concat(folder, '/', content_hash(bytes)), bytes);
  }
}

}  // namespace coppice::detail
