#include "html.hpp"

namespace html {
namespace {

struct Entity {
  char character;
  std::string_view name;
};

constexpr Entity entities[] = {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}};

const Entity* entity_for(char character) {
  for (const Entity& entity : entities) {
    if (entity.character == character) return &entity;
  }
  return nullptr;
}

const Entity* entity_at(std::string_view text, std::size_t position) {
  for (const Entity& entity : entities) {
    if (text.substr(position).starts_with(entity.name)) return &entity;
  }
  return nullptr;
}

}  // namespace

std::string escape(std::string_view text) {
  std::string markup;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const Entity* entity = entity_for(text[i]);
    if (entity_at(text, i) != nullptr) entity = nullptr;  // Do not escape twice.
    markup += entity != nullptr ? entity->name : text.substr(i, 1);
  }
  return markup;
}

std::string unescape(std::string_view markup) {
  std::string text;
  for (std::size_t i = 0; i < markup.size();) {
    const Entity* entity = entity_at(markup, i);
    text += entity != nullptr ? entity->character : markup[i];
    i += entity != nullptr ? entity->name.size() : 1;
  }
  return text;
}

}  // namespace html
