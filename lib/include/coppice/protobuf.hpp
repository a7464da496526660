// Makes every protobuf message describable, by reflection: gen::any, printing and storage by field name
// follow. Include it in each file that names a message in a generator or a check. The test links protobuf;
// Coppice does not.
#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "coppice/coppice.hpp"

namespace coppice::detail {

// A message's tree has a part for each field, and one for all the fields of a oneof.
class MessageType {
 public:
  using Message = google::protobuf::Message;
  using Descriptor = google::protobuf::Descriptor;
  using Field = google::protobuf::FieldDescriptor;

  // It is handed out before it is defined, which ties the knot of a recursive message.
  static const MessageType& of(const Descriptor& descriptor) {
    static auto& types = *new std::map<const Descriptor*, MessageType>;
    const auto [known, is_new] = types.try_emplace(&descriptor);
    if (is_new) known->second.define(descriptor);
    return known->second;
  }

  const Spec& spec() const { return *spec_; }

  void read(const Node& node, Message& message) const {
    const Node* item = node.items;
    for (const Field* field : fields_) {
      const Node& part = *item++;
      if (const auto* oneof = field->real_containing_oneof()) {
        if (part.count > 0) read_value(*part.items, message, *oneof->field(static_cast<int>(part.count) - 1));
      } else if (field->is_repeated()) {
        read_values(part, message, *field);
      } else if (!is_optional(*field)) {
        read_value(part, message, *field);
      } else if (part.count > 0) {
        read_value(*part.items, message, *field);
      }
    }
  }

  Node write(const Message& message) const {
    Node* const items = new_items(fields_.size());
    Node* item = items;
    for (const Field* field : fields_) *item++ = write_field(message, *field);
    return list_node(items, fields_.size());
  }

 private:
  static constexpr int singular = -1;

  static bool is_optional(const Field& field) { return field.has_presence() && !field.is_required(); }

  void list_fields(const Descriptor& descriptor) {
    descriptor.file()->pool()->FindAllExtensions(&descriptor, &fields_);
    for (int i = 0; i < descriptor.field_count(); ++i) {
      const Field* field = descriptor.field(i);
      const auto* oneof = field->real_containing_oneof();
      if (oneof == nullptr || oneof->field(0) == field) fields_.push_back(field);
    }
    std::sort(fields_.begin(), fields_.end(),
              [](const Field* a, const Field* b) { return a->number() < b->number(); });
  }

  void define(const Descriptor& descriptor) {
    list_fields(descriptor);
    define_record(*spec_, Style::message);
    set_names(*spec_, descriptor.name(), "");
    for (const Field* field : fields_) {
      if (const auto* oneof = field->real_containing_oneof()) {
        add_field(*spec_, oneof->name(), oneof_spec(*oneof), false);
      } else {
        add_field(*spec_,
                  field->is_extension() ? field->PrintableNameForExtension() : std::string(field->name()),
                  field_spec(*field), field->is_required());
      }
    }
  }

  static const Spec& oneof_spec(const google::protobuf::OneofDescriptor& oneof) {
    Spec& spec = *new_type_spec();
    define_choice(spec, Style::oneof);
    add_field(spec, "", type_spec<std::monostate>(), false);
    for (int i = 0; i < oneof.field_count(); ++i)
      add_field(spec, oneof.field(i)->name(), value_spec(*oneof.field(i)), false);
    return spec;
  }

  static const Spec& field_spec(const Field& field) {
    if (!field.is_repeated() && !is_optional(field)) return value_spec(field);
    Spec& spec = *new_type_spec();
    if (field.is_map()) {
      Spec& entry = *new_type_spec();
      define_record(entry, Style::tuple);
      for (const int part : {0, 1}) add_part(entry, value_spec(*field.message_type()->field(part)));
      define_sequence(spec, Style::map, entry, 0, unbounded_length);
    } else if (field.is_repeated()) {
      define_sequence(spec, Style::plain, value_spec(field), 0, unbounded_length);
    } else {
      define_optional(spec, value_spec(field));
    }
    return spec;
  }

  static const Spec& value_spec(const Field& field) {
    switch (field.cpp_type()) {
      case Field::CPPTYPE_INT32: return type_spec<std::int32_t>();
      case Field::CPPTYPE_INT64: return type_spec<std::int64_t>();
      case Field::CPPTYPE_UINT32: return type_spec<std::uint32_t>();
      case Field::CPPTYPE_UINT64: return type_spec<std::uint64_t>();
      case Field::CPPTYPE_FLOAT: return type_spec<float>();
      case Field::CPPTYPE_DOUBLE: return type_spec<double>();
      case Field::CPPTYPE_BOOL: return type_spec<bool>();
      case Field::CPPTYPE_MESSAGE: return of(*field.message_type()).spec();
      default: break;
    }
    Spec& spec = *new_type_spec();
    if (const auto* values = field.enum_type()) {
      define_enumeration(spec, 32, true, Style::plain);
      for (int i = 0; i < values->value_count(); ++i) {
        if (values->FindValueByNumber(values->value(i)->number()) != values->value(i)) continue;  // An alias.
        add_enumerator(spec, static_cast<std::uint64_t>(values->value(i)->number()));
        add_name(spec, values->value(i)->name());
      }
    } else {
      define_bytes(spec, field.type() == Field::TYPE_BYTES ? Style::plain : Style::utf8, 0, unbounded_length);
    }
    return spec;
  }

  // Of a map's entries with one key, the first stands.
  static void read_values(const Node& list, Message& message, const Field& field) {
    std::vector<const Node*> entries;
    for (std::uint32_t i = 0; i < list.count; ++i)
      field.is_map() ? entries.push_back(&list.items[i]) : read_value(list.items[i], message, field);
    std::stable_sort(entries.begin(), entries.end(),
                     [](const Node* a, const Node* b) { return is_before(*a->items, *b->items); });
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (i > 0 && !is_before(*entries[i - 1]->items, *entries[i]->items)) continue;
      Message& entry = *message.GetReflection()->AddMessage(&message, &field);
      for (const int part : {0, 1})
        read_value(entries[i]->items[part], entry, *field.message_type()->field(part));
    }
  }

  static bool is_before(const Node& a, const Node& b) {
    const auto text = [](const Node& key) {
      return std::string_view(reinterpret_cast<const char*>(key.bytes), key.count);
    };
    return a.form == Form::scalar ? a.bits < b.bits : text(a) < text(b);
  }

  // Sets the field, or adds to it.
  static void read_value(const Node& node, Message& message, const Field& field) {
    const auto& reflection = *message.GetReflection();
#define COPPICE_DETAIL_PUT(kind, type)                                                        \
  return field.is_repeated() ? reflection.Add##kind(&message, &field, Type<type>::read(node)) \
                             : reflection.Set##kind(&message, &field, Type<type>::read(node))
    switch (field.cpp_type()) {
      case Field::CPPTYPE_INT32: COPPICE_DETAIL_PUT(Int32, std::int32_t);
      case Field::CPPTYPE_INT64: COPPICE_DETAIL_PUT(Int64, std::int64_t);
      case Field::CPPTYPE_UINT32: COPPICE_DETAIL_PUT(UInt32, std::uint32_t);
      case Field::CPPTYPE_UINT64: COPPICE_DETAIL_PUT(UInt64, std::uint64_t);
      case Field::CPPTYPE_FLOAT: COPPICE_DETAIL_PUT(Float, float);
      case Field::CPPTYPE_DOUBLE: COPPICE_DETAIL_PUT(Double, double);
      case Field::CPPTYPE_BOOL: COPPICE_DETAIL_PUT(Bool, bool);
      case Field::CPPTYPE_ENUM: COPPICE_DETAIL_PUT(EnumValue, int);
      case Field::CPPTYPE_STRING: COPPICE_DETAIL_PUT(String, std::string);
      case Field::CPPTYPE_MESSAGE:
        of(*field.message_type())
            .read(node, field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                            : *reflection.MutableMessage(&message, &field));
    }
#undef COPPICE_DETAIL_PUT
  }

  static Node write_field(const Message& message, const Field& field) {
    const auto& reflection = *message.GetReflection();
    if (const auto* oneof = field.real_containing_oneof()) {
      const Field* set = reflection.GetOneofFieldDescriptor(message, oneof);
      return set == nullptr ? choice_node(0, write_all())
                            : choice_node(static_cast<std::size_t>(set->index_in_oneof()) + 1,
                                          write_one(message, *set, singular));
    }
    if (field.is_repeated()) return write_values(message, field);
    if (!is_optional(field)) return write_one(message, field, singular);
    return reflection.HasField(message, &field) ? choice_node(1, write_one(message, field, singular))
                                                : choice_node(0, write_all());
  }

  // The order of a map is an accident, and must not change a failure's ID.
  static Node write_values(const Message& message, const Field& field) {
    const int size = message.GetReflection()->FieldSize(message, &field);
    const auto count = static_cast<std::size_t>(size);
    Node* const items = new_items(count);
    for (int i = 0; i < size; ++i) {
      if (!field.is_map()) {
        items[i] = write_one(message, field, i);
        continue;
      }
      const Message& entry = message.GetReflection()->GetRepeatedMessage(message, &field, i);
      Node* const parts = new_items(2);
      for (const int part : {0, 1})
        parts[part] = write_one(entry, *field.message_type()->field(part), singular);
      items[i] = list_node(parts, 2);
    }
    return field.is_map() ? sorted_list_node(items, count) : list_node(items, count);
  }

  static Node write_one(const Message& message, const Field& field, int index) {
    const auto& reflection = *message.GetReflection();
#define COPPICE_DETAIL_GET(kind)                             \
  (index == singular ? reflection.Get##kind(message, &field) \
                     : reflection.GetRepeated##kind(message, &field, index))
    switch (field.cpp_type()) {
      case Field::CPPTYPE_INT32: return write_value(COPPICE_DETAIL_GET(Int32));
      case Field::CPPTYPE_INT64: return write_value(COPPICE_DETAIL_GET(Int64));
      case Field::CPPTYPE_UINT32: return write_value(COPPICE_DETAIL_GET(UInt32));
      case Field::CPPTYPE_UINT64: return write_value(COPPICE_DETAIL_GET(UInt64));
      case Field::CPPTYPE_FLOAT: return write_value(COPPICE_DETAIL_GET(Float));
      case Field::CPPTYPE_DOUBLE: return write_value(COPPICE_DETAIL_GET(Double));
      case Field::CPPTYPE_BOOL: return write_value(COPPICE_DETAIL_GET(Bool));
      case Field::CPPTYPE_ENUM: return write_value(COPPICE_DETAIL_GET(EnumValue));
      case Field::CPPTYPE_STRING: return write_value(COPPICE_DETAIL_GET(String));
      default: return of(*field.message_type()).write(COPPICE_DETAIL_GET(Message));
    }
#undef COPPICE_DETAIL_GET
  }

  Spec* spec_ = new_type_spec();
  std::vector<const Field*> fields_;  // By number. The first of a oneof stands for all.
};

template <class T>
concept GeneratedMessage = requires {
  T::descriptor();
  requires std::is_base_of_v<google::protobuf::Message, T> && !Derived<T>;
};

template <GeneratedMessage T>
struct Type<T> {
  using Parts = TypeList<>;
  static const Spec& spec() { return type().spec(); }
  static T read(const Node& node) {
    T message;
    type().read(node, message);
    return message;
  }
  static Node write(const T& value) { return type().write(value); }

 private:
  static const MessageType& type() { return MessageType::of(*T::descriptor()); }
};

}  // namespace coppice::detail
