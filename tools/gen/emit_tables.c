// The source file for one .proto file: its decoders, and then its tables.
#include "emit.h"

// A multiple of 8, so that fields follow their index with no padding.
enum { MAX_INDEXED = 248 };

typedef struct flag {
  bool set;
  const char *name;
} flag;

static const char *joined_flags(const flag *flags, size_t count) {
  const char *joined = NULL;
  for (size_t i = 0; i < count; i++) {
    if (!flags[i].set) continue;
    joined = joined ? gen_format("%s | %s", joined, flags[i].name) : flags[i].name;
  }
  return joined ? joined : "0";
}

static bool has_more_names(const gen_field *field) {
  return *field->oneof_name || *field->json_name || *field->old_name;
}

// Each with its terminator.
static hlopb_str field_names(const gen_field *field) {
  if (!has_more_names(field)) return (hlopb_str){field->name, strlen(field->name) + 1};
  const char *const parts[] = {field->name, field->oneof_name, field->json_name, field->old_name};
  return (hlopb_str){gen_format("%s%c%s%c%s%c%s", parts[0], 0, parts[1], 0, parts[2], 0, parts[3]),
                     strlen(parts[0]) + strlen(parts[1]) + strlen(parts[2]) + strlen(parts[3]) + 4};
}

static void emit_field(gen_scope scope, size_t fields_left, size_t name_offset) {
  const gen_field *field = scope.field;
  const flag flags[] = {
      {field->repeated, "HLOPB_FIELD_REPEATED"},         {gen_is_map(field), "HLOPB_FIELD_MAP"},
      {field->has_case, "HLOPB_FIELD_HAS_CASE"},         {field->packed, "HLOPB_FIELD_PACKED"},
      {has_more_names(field), "HLOPB_FIELD_MORE_NAMES"},
  };
  gen_emit(scope, gen_format("    // $f\n    {%s, $n, $s, %s, %s, HLOPB_NAME_AT(%zu, %zu)},",
                             gen_table_address(scope), gen_kind_name(field),
                             joined_flags(flags, sizeof flags / sizeof flags[0]), fields_left,
                             name_offset));
}

static const char *slot_field(const gen_message *message, uint32_t slot) {
  for (size_t i = 0; i < message->fields.size; i++) {
    const gen_field *field = message->fields.items[i];
    if (field->slot == slot) return field->has_case ? "HLOPB_ONEOF_VALUE" : gen_format("%zu", i);
  }
  return "HLOPB_ONEOF_CASE";
}

static const char *slot_fields(const gen_message *message) {
  const char *list = "";
  for (uint32_t slot = 1; slot <= message->hot_slots; slot++) {
    list = gen_format("%s, %s", list, slot_field(message, slot));
  }
  for (uint32_t slot = HLOPB_SLOT_FIRST_RARE_FIELD; slot < HLOPB_RARE + message->rare_slots;
       slot++) {
    list = gen_format("%s, %s", list, slot_field(message, slot));
  }
  return list + strlen(", ");
}

// How many numbers get a byte in the index: none if they have no gaps, which makes a search as
// fast.
static size_t indexed_numbers(const gen_message *message) {
  size_t highest = 0;
  for (size_t i = 0; i < message->fields.size; i++) {
    const gen_field *field = message->fields.items[i];
    if (field->number > MAX_INDEXED) break;
    if (field->number != i + 1) highest = field->number;
  }
  return (highest + 7) / 8 * 8;
}

static const char *index_by_number(const gen_message *message) {
  const char *list = "";
  for (size_t number = indexed_numbers(message); number; number--) {
    size_t place = message->fields.size;
    while (place && ((const gen_field *)message->fields.items[place - 1])->number != number)
      place--;
    list = gen_format("%s, %zu", list, place);
  }
  return list + strlen(", ");
}

static void emit_fields(gen_scope scope) {
  const gen_list *fields = &scope.message->fields;
  const size_t slots = scope.message->hot_slots + scope.message->rare_slots -
                       (HLOPB_SLOT_FIRST_RARE_FIELD - HLOPB_RARE);
  size_t size = 0;
  for (size_t i = 0; i < fields->size; i++) size += field_names(fields->items[i]).size;
  const size_t indexed = indexed_numbers(scope.message);
  gen_emit(scope, "static const struct {");
  if (indexed) gen_emit(scope, gen_format("  uint8_t index[%zu];", indexed));
  gen_emit(scope, gen_format("  hlopb_field fields[%zu];\n  uint16_t slots[%zu];\n"
                             "  char names[%zu];\n} fields_$S = {",
                             fields->size, slots, size + 1));
  if (indexed) gen_emit(scope, gen_format("  {%s},", index_by_number(scope.message)));
  gen_emit(scope, "  {");
  for (size_t i = 0, offset = slots * sizeof(uint16_t); i < fields->size;
       offset += field_names(fields->items[i++]).size) {
    emit_field(gen_in_field(scope, fields->items[i]), fields->size - i, offset);
  }
  gen_emit(scope, gen_format("  },\n  {%s},", slot_fields(scope.message)));
  // Not templates, as a json_name may hold any character.
  for (size_t i = 0; i < fields->size; i++)
    gen_line(scope.out, gen_format("  %s", gen_quote(field_names(fields->items[i]))));
  gen_emit(scope, "};");
}

static bool has_hot_oneof(const gen_message *message) {
  for (size_t i = 0; i < message->fields.size; i++) {
    const gen_field *field = message->fields.items[i];
    if (field->hot && field->has_case) return true;
  }
  return false;
}

// The full name, and any reserved names after it, as one string literal.
static const char *type_names(const gen_message *message) {
  const gen_list *reserved = &message->reserved_names;
  const char *names = gen_format(reserved->size ? "\"%s\\0\"" : "\"%s\"", message->full_name);
  for (size_t i = 0; i < reserved->size; i++) {
    names = gen_format("%s\n        \"%s\\0\"", names, (const char *)reserved->items[i]);
  }
  return names;
}

static void emit_message(gen_scope scope) {
  const gen_message *message = scope.message;
  gen_emit(scope, "");
  if (message->fields.size) emit_fields(scope);
  const flag flags[] = {
      {message->map_entry, "HLOPB_TYPE_MAP_ENTRY"},
      {gen_has_maps(message), "HLOPB_TYPE_HAS_MAPS"},
      {message->shared, "HLOPB_TYPE_SHARED"},
      {has_hot_oneof(message), "HLOPB_TYPE_HOT_ONEOF"},
      {message->reserved_names.size != 0, "HLOPB_TYPE_RESERVES_NAMES"},
  };
  gen_emit(scope,
           gen_format("const hlopb_descriptor $D = {\n    .full_name = %s,", type_names(message)));
  if (message->fields.size) gen_emit(scope, "    .fields = fields_$S.fields,");
  if (message->fast) gen_emit(scope, "    .fast = $Pfast_decode_$S,");
  if (message->has_loop) gen_emit(scope, "    .quick = $Pquick_loop_$S,");
  gen_emit(scope, gen_format("    .field_count = %zu,\n    .rare_slots = %u,\n"
                             "    .hot_slots = %u,\n    .flags = %s,\n    .indexed = %zu,\n};",
                             message->fields.size, message->rare_slots, message->hot_slots,
                             joined_flags(flags, sizeof flags / sizeof flags[0]),
                             indexed_numbers(message)));
}

static void emit_enum(gen_scope scope) {
  const gen_enum *enumeration = scope.enumeration;
  const gen_enum_value *const *values = (const gen_enum_value *const *)enumeration->values.items;
  gen_emit(scope, "\nstatic const hlopb_enum_value values_$S[] = {");
  size_t offset = strlen(enumeration->full_name) + 1;
  for (size_t i = 0; i < enumeration->values.size; i++) {
    gen_emit(scope,
             gen_format("    {%d, %zu},  // %s", values[i]->number, offset, values[i]->name));
    offset += strlen(values[i]->name) + 1;
  }
  gen_emit(scope, gen_format("};\nconst hlopb_enum $D = {\n    \"%s\\0\"", enumeration->full_name));
  for (size_t i = 0; i < enumeration->values.size; i++) {
    const bool last = i + 1 == enumeration->values.size;
    gen_emit(scope, gen_format(last ? "    \"%s\"," : "    \"%s\\0\"", values[i]->name));
  }
  gen_emit(scope, gen_format("    values_$S,\n    %zu,\n};", enumeration->values.size));
}

static gen_list messages_in(const gen_file *file, bool apart) {
  gen_list messages = {0};
  for (size_t i = 0; i < file->messages.size; i++) {
    const gen_message *message = file->messages.items[i];
    if (message->apart == apart) gen_append(&messages, message);
  }
  return messages;
}

static void emit_decoders(gen_scope scope, const gen_list *messages) {
  bool has_fast = false;
  for (size_t i = 0; i < messages->size; i++)
    has_fast |= ((const gen_message *)messages->items[i])->fast;
  if (has_fast) gen_emit(scope, "#include \"messages/decode/fast_steps.h\"");
  if (gen_has_quick_header(scope.file))
    gen_emit(scope, gen_format("#include \"%s.quick.h\"", scope.file->stem));
  for (size_t i = 0; i < messages->size; i++) {
    const gen_message *message = messages->items[i];
    if (message->has_loop) gen_emit_quick_loop(gen_in_message(scope, message));
    if (message->fast) gen_emit_fast_decoder(gen_in_message(scope, message));
  }
}

static void emit_source(gen_scope scope, bool apart) {
  const gen_file *file = scope.file;
  const gen_list messages = messages_in(file, apart);
  gen_emit_notice(scope);
  gen_emit_include(scope, file->stem);
  emit_decoders(scope, &messages);
  for (size_t i = 0; !apart && i < file->enums.size; i++) {
    gen_scope in_enum = scope;
    in_enum.enumeration = file->enums.items[i];
    emit_enum(in_enum);
  }
  for (size_t i = 0; i < messages.size; i++) emit_message(gen_in_message(scope, messages.items[i]));
}

void gen_emit_source(gen_scope scope) { emit_source(scope, false); }

bool gen_has_source_apart(const gen_file *file) { return messages_in(file, true).size != 0; }

void gen_emit_source_apart(gen_scope scope) { emit_source(scope, true); }
