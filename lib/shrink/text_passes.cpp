// Passes that edit a sentence as text and parse it again, which reaches derivations that are unlike its own.
#include "shrink/passes.hpp"
#include "tree/scalars.hpp"
#include "tree/sentence.hpp"

namespace coppice::detail::shrinking {
namespace {

// Guesses: every edit of a text that a person would read, and few enough for a long one.
constexpr std::size_t longest_text_for_all_edits = 48;
constexpr std::size_t longest_text_to_edit = 1024;
constexpr std::size_t longest_token = 4;
constexpr std::size_t most_lower_bytes = 3;  // That are run for one place.

std::optional<Node> edited_sentence(const Place& place, std::string_view text) {
  return with_text(place.node, *place.shape, text, longest_text_for_all_edits);
}

std::string editable_text(const Place& place) {
  if (place.shape->style != Style::sentence || text_length(place.node, *place.shape) > longest_text_to_edit)
    return {};
  return text_of(place.node, *place.shape);
}

bool becomes(Shrinking& state, std::size_t at, std::string_view text) {
  const ScratchScope scratch;
  const std::optional<Node> sentence = edited_sentence(state.outline()[at], text);
  return sentence && state.improves(at, *sentence);
}

// Deletes the run, or only its two ends, as one would brackets. The second may also keep only what is within.
bool delete_around(Shrinking& state, std::size_t at, const std::string& text, std::size_t start,
                   std::size_t length) {
  if (becomes(state, at, std::string(text).erase(start, length))) return true;
  if (text.size() > longest_text_for_all_edits) return false;
  return becomes(state, at, text.substr(start, length)) ||
         (length > 2 && becomes(state, at, std::string(text).erase(start + length - 1, 1).erase(start, 1)));
}

}  // namespace

void delete_text(Shrinking& state, std::size_t at) {
  const std::string text = editable_text(state.outline()[at]);
  for (std::size_t length = text.size() <= longest_text_for_all_edits ? text.size() : longest_token;
       length > 0; --length) {
    for (std::size_t start = 0; start + length <= text.size(); ++start) {
      if (delete_around(state, at, text, start, length)) return;
    }
  }
}

void lower_text(Shrinking& state, std::size_t at) {
  const std::string text = editable_text(state.outline()[at]);
  if (text.size() > longest_text_for_all_edits) return;
  const std::string_view order = byte_order(any_text());
  for (std::size_t place = 0; place < text.size(); ++place) {
    std::string changed = text;
    std::size_t tried = 0;
    for (std::size_t rank = 0; order[rank] != text[place] && tried < most_lower_bytes; ++rank) {
      const ScratchScope scratch;
      changed[place] = order[rank];
      const std::optional<Node> sentence = edited_sentence(state.outline()[at], changed);
      if (sentence && state.improves(at, *sentence)) return;
      tried += sentence ? 1 : 0;
    }
  }
}

}  // namespace coppice::detail::shrinking
