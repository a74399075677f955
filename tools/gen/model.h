// The generator's picture of a schema. Everything lives in one arena, until the process ends.
#ifndef HLOPB_GEN_MODEL_H
#define HLOPB_GEN_MODEL_H

#include <hlopb/internal/tables.h>

#include "support.h"

typedef struct gen_file gen_file;
typedef struct gen_message gen_message;

typedef struct gen_enum_value {
  const char *name;
  int32_t number;
} gen_enum_value;

typedef struct gen_enum {
  const gen_file *file;
  const char *full_name;
  const char *short_name;  // The C name, less the prefix.
  gen_list values;         // Of gen_enum_value.
} gen_enum;

// A step of a generated decoder compares at most two bytes of tag.
enum { GEN_MAX_STEP_NUMBER = 2047 };

// How a quick loop reads a field (see messages/decode/quick_steps.h and quick_runs.h).
typedef enum gen_quick_step {
  GEN_STEP_NONE,
  GEN_STEP_NUMBER,
  GEN_STEP_PACKED,
  GEN_STEP_TEXT,
  GEN_STEP_TEXTS,
  GEN_STEP_SHARED,
  GEN_STEP_SHARED_RUN,
  GEN_STEP_INLINED,
  GEN_STEP_INNER_LOOP,
} gen_quick_step;

typedef struct gen_field {
  const char *name;
  const char *json_name;   // "" for the default.
  const char *old_name;    // Or "".
  const char *oneof_name;  // "" if it is in none, or only in that of an optional field.
  const char *type_name;
  gen_message *message;
  const gen_enum *enumeration;
  uint32_t number;
  uint32_t kind;
  uint32_t slot;
  bool repeated;
  bool packed;
  bool has_case;
  bool hot;     // Has a slot in every message.
  bool fast;    // Has a step in the fast decoder.
  bool seldom;  // Most elements lack it.
  bool always;  // The quick loop takes no element without it.
  bool quick;   // Has one in the quick loop, if its kind allows.
  gen_quick_step step;
} gen_field;

struct gen_message {
  const gen_file *file;
  const char *full_name;
  const char *short_name;
  gen_list fields;  // Of gen_field, in order of number.
  gen_list oneofs;  // Of their names.
  gen_list reserved_names;
  uint32_t hot_slots;
  uint32_t rare_slots;
  bool map_entry;
  bool hot_chosen;  // By the settings.
  bool fast;
  bool shared;
  bool quick;
  bool is_quick_child;  // A singular quick field has this type, so runs of it are an exception.
  bool is_element;      // Of some repeated field.
  bool has_loop;
  bool has_inner_loop;
  bool has_stencils;
  bool takes_rare;  // A quick loop takes its rare and unknown fields.
  bool usually_empty;
  bool apart;  // Its table and decoders are in a second source file.
};

struct gen_file {
  const char *name;
  const char *stem;  // Of its generated files.
  const char *package;
  const char *package_prefix;
  hlopb_str descriptor;
  gen_list imports;   // Of file names.
  gen_list messages;  // Nested ones too.
  gen_list enums;
};

typedef struct gen_old_name {
  const char *full_name;
  const gen_message *message;
} gen_old_name;

typedef struct gen_schema {
  const char *prefix;          // Of every C name, with its underscore.
  const char *name;            // Of the header and the source file for the whole schema.
  const char *include_prefix;  // What goes before a generated header's name in an #include.
  bool unity;
  gen_list files;
  gen_list messages;  // In order of full name.
  gen_list enums;     // Likewise.
  gen_list old_names;
  gen_list c_names;
} gen_schema;

static inline bool gen_is_map(const gen_field *field) {
  return field->repeated && field->message && field->message->map_entry;
}

// descriptor_set.c: reads a FileDescriptorSet, and refuses what we do not support.
void gen_read_descriptor_set(gen_schema *schema, const char *path);

// resolve.c: links fields to their types. The searches return NULL if there is no such name.
void gen_resolve(gen_schema *schema);
gen_message *gen_find_message(const gen_schema *schema, const char *full_name);
const gen_file *gen_find_file(const gen_schema *schema, const char *name);
bool gen_has_maps(const gen_message *message);

// settings.c: applies a settings file, or the defaults if `path` is NULL.
void gen_apply_settings(gen_schema *schema, const char *path);

// slots.c: lays each message out.
void gen_assign_slots(const gen_schema *schema);

// quick_plan.c: sets each field's `step`, and what follows for each message. It needs the slots.
void gen_plan_quick_loops(const gen_schema *schema);
bool gen_has_rare_fields(const gen_message *message);

// names.c: C names. Every public one is declared, so that a collision is refused by name.
void gen_assign_names(const gen_schema *schema);
void gen_declare(gen_schema *schema, const char *c_name, const char *origin);
void gen_check_collisions(gen_schema *schema);

#endif  // HLOPB_GEN_MODEL_H
