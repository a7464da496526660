// A share is one file, in pieces, in a commit without parents. Each push replaces that commit, provided that
// nobody else has meanwhile, so the remote keeps no history and loses no push.
#include "corpus/remote.hpp"

#include <fstream>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace coppice::detail {
namespace {

constexpr const char* share_file = "corpus.db";

// A remote keeps a push of 100 objects or more as a pack, and collects its garbage by itself after 50 packs.
// Were the file one object, it would keep the replaced ones for years.
constexpr std::size_t piece_count = 128;

// An attempt is repeated only when another push has got through.
constexpr int max_attempts = 100;

std::string ref_of(Share share) {
  return share == Share::corpus ? "refs/coppice/corpus" : "refs/coppice/failures";
}

std::string complaint_of(const ProgramResult& git) {
  return '\n' + indent(excerpt(trimmed(git.errors), 2000), "  ");
}

}  // namespace

Remote::Remote(Repository repository, std::string name)
    : repository_(std::move(repository)), name_(std::move(name)) {
  if (repository_.is_open()) return;
  throw Error(
      repository_.problem().empty()
          ? "a corpus is shared through git; run this in a clone, or use `coppice export` and `coppice merge`"
          : repository_.problem());
}

std::string Remote::ask(const std::vector<std::string>& words, std::string_view input) const {
  const ProgramResult result = repository_.git(words, input);
  if (result.status != 0) throw Error("git failed:" + complaint_of(result));
  return std::string(trimmed(result.output));
}

std::string Remote::tip_of(const std::string& ref) const {
  const ProgramResult listing = repository_.git({"ls-remote", "--", name_, ref});
  if (listing.status != 0) {
    throw Error(
        concat("cannot reach the remote \"", excerpt(name_, 200),
               "\"; check its name with `git remote -v`, and your access to it:", complaint_of(listing)));
  }
  for (const std::string_view line : lines_of(listing.output)) {
    if (line.ends_with('\t' + ref)) return std::string(line.substr(0, line.find('\t')));
  }
  return {};
}

void Remote::refuse(const std::string& ref, std::string_view reason) const {
  throw Error(concat(ref, " of \"", excerpt(name_, 200), "\" cannot be used: ", reason,
                     "\nIf it is damaged, delete it and push again: git push ",
                     printable(shell_quoted(name_)), " :", ref));
}

// Gives the commit that it read into `theirs`, or nothing when there is none.
std::string Remote::download(Share share, Store& theirs) const {
  const std::string ref = ref_of(share);
  const TransferFolder folder;
  // The objects stay out of the clone, and no file of them may outgrow the limit.
  write_file_atomically(folder / "objects/info/alternates", repository_.common_dir() + "/objects\n");
  const std::string apart = concat("export GIT_OBJECT_DIRECTORY=", shell_quoted(folder / "objects"),
                                   "; ulimit -f ", max_share_bytes / 500, ';');
  std::string tip = tip_of(ref);
  for (int attempt = 0; !tip.empty(); ++attempt) {
    // A dry run fetches the objects and writes no ref. The other flags overrule settings that would do more.
    const ProgramResult fetch = repository_.git(
        {"-c", "fetch.unpackLimit=1", "-c", "fetch.negotiationAlgorithm=noop", "-c",
         "fetch.bundleURI=", "fetch", "--dry-run", "--quiet", "--no-tags", "--no-prune", "--no-filter",
         "--no-recurse-submodules", "--no-auto-gc", "--no-write-commit-graph", "--refmap=", "--", name_, ref},
        {}, apart);
    if (const ProgramResult names = repository_.git({"ls-tree", "--name-only", tip}, {}, apart);
        names.status == 0) {
      std::vector<std::string> show{"show"};
      for (const std::string_view name : lines_of(names.output)) {
        if (name.starts_with(share_file)) show.push_back(concat(tip, ':', name));
      }
      if (show.size() == 1) refuse(ref, concat("it has no ", share_file));
      const std::string bytes = repository_.git(show, {}, apart).output;
      if (bytes.size() > max_share_bytes)
        refuse(ref, concat("it is larger than ", format_size(max_share_bytes), ", which is the limit"));
      write_file_atomically(folder / share_file, bytes);
      break;
    }
    if (const std::string earlier = std::exchange(tip, tip_of(ref)); tip != earlier && attempt < max_attempts)
      continue;
    refuse(ref, fetch.status == 0 ? "it is no commit"
                                  : concat("git did not fetch it within ", format_size(max_share_bytes), ':',
                                           complaint_of(fetch)));
  }
  try {
    if (!tip.empty()) theirs.take_share(share, folder / share_file);
  } catch (const Error& error) {
    refuse(ref, error.what());
  }
  return tip;
}

// Gives the tree.
std::string Remote::store_in_pieces(const std::string& path) const {
  const std::string bytes = read_file(path, max_share_bytes);
  std::string paths;
  for (std::size_t piece = 0; piece < piece_count; ++piece) {
    const std::size_t begin = bytes.size() * piece / piece_count;
    const std::size_t end = bytes.size() * (piece + 1) / piece_count;
    std::ofstream file(concat(path, piece), std::ios::binary);
    if (!(file << bytes.substr(begin, end - begin) << std::flush))
      throw Error(concat("cannot write beside ", printable(path), "; free some space, or set TMPDIR"));
    paths += concat(path, piece, '\n');
  }
  const std::string blobs = ask({"hash-object", "-w", "--no-filters", "--stdin-paths"}, paths);
  std::string entries;
  for (int number = 100; const std::string_view blob : lines_of(blobs))  // Their names sort in order.
    entries += concat("100644 blob ", blob, '\t', share_file, '.', number++, '\n');
  return ask({"mktree"}, entries);
}

bool Remote::pull(Share share, Store& store) const {
  const TransferFolder folder;
  Store theirs(folder / "theirs.db");
  if (download(share, theirs).empty()) return false;
  store.add_share(theirs);
  return true;
}

bool Remote::push(Share share, const Store& store) const {
  const std::string ref = ref_of(share);
  for (int attempt = 0;; ++attempt) {
    const TransferFolder folder;
    Store theirs(folder / "theirs.db");
    const std::string tip = download(share, theirs);
    if (!store.write_share(share, theirs, folder / share_file)) return false;

    const std::string tree = store_in_pieces(folder / share_file);
    const std::string commit =
        ask({"-c", "user.name=Coppice", "-c", "user.email=coppice@localhost", "commit-tree", "--no-gpg-sign",
             "-m", "What Coppice's searches have found", tree});
    // A pre-push hook is meant for code, and may well be what runs this.
    const ProgramResult sent = repository_.git(
        {"push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
         concat("--force-with-lease=", ref, ':', tip), "--", name_, concat(commit, ':', ref)});
    if (sent.status == 0) return true;
    // The push that won may hold its lock on the ref a moment longer, so the first refusal proves nothing.
    if (attempt == 0 || (tip_of(ref) != tip && attempt < max_attempts)) continue;
    throw Error(concat('"', excerpt(name_, 200), "\" did not accept ", ref,
                       "; check that you may push refs other than branches there:", complaint_of(sent)));
  }
}

}  // namespace coppice::detail
