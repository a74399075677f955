// PRIVATE: the tables that hlopb-gen writes for each type. They may change in any release.
//
// They are kept small, in bytes and in pointers to relocate, as every program links them.
#ifndef HLOPB_INTERNAL_TABLES_H
#define HLOPB_INTERNAL_TABLES_H

#include <hlopb/internal/layout.h>
#include <hlopb/reflect.h>

HLOPB_API_BEGIN

enum {
  HLOPB_FIELD_REPEATED = 1 << 0,
  HLOPB_FIELD_MAP = 1 << 1,         // Also repeated.
  HLOPB_FIELD_HAS_CASE = 1 << 2,    // In a oneof, or optional: see hlopb_oneof_slot.
  HLOPB_FIELD_PACKED = 1 << 3,      // Written packed. Either form is read.
  HLOPB_FIELD_MORE_NAMES = 1 << 4,  // See `name_offset`.
};

struct hlopb_field {
  const void *type;  // A hlopb_descriptor or a hlopb_enum, by `kind`; otherwise NULL.
  uint32_t number;
  uint16_t slot;
  uint8_t kind;  // A hlopb_field_kind.
  uint8_t flags;
  // From this struct to the name, which as a pointer would cost 24 bytes to relocate. With
  // HLOPB_FIELD_MORE_NAMES, three more strings follow its terminator, each perhaps empty: the
  // oneof's name, a json_name other than the default, and a name that the field used to have.
  uint32_t name_offset;
};

// For a name at `offset` bytes past an array of fields, `fields` from its end.
#define HLOPB_NAME_AT(fields, offset) ((fields) * sizeof(hlopb_field) + (offset))

enum {
  HLOPB_TYPE_MAP_ENTRY = 1 << 0,
  HLOPB_TYPE_HAS_MAPS = 1 << 1,
  HLOPB_TYPE_SHARED = 1 << 2,  // Equal wire bytes may decode to one message.
  // Reserved field names follow the terminator of `full_name`, and an empty one ends them.
  HLOPB_TYPE_RESERVES_NAMES = 1 << 3,
  HLOPB_TYPE_HOT_ONEOF = 1 << 4,  // Some hot slots are those of a oneof.
};

// In place of a field's index, the two slots of a oneof, which belong to no one field.
enum { HLOPB_ONEOF_VALUE = 0xfffe, HLOPB_ONEOF_CASE = 0xffff };

struct hlopb_decoder;

// Levels of messages inside a quick loop, its elements included.
enum { HLOPB_MAX_QUICK_NESTING = 4 };

// Hot slots, and likewise rare slots, are numbered in the order of their fields' numbers.
struct hlopb_descriptor {
  const char *full_name;
  // In order of number. After them come the index of each slot's field, and then their names.
  const hlopb_field *fields;
  // The generated decoder (see messages/decode/fast_steps.h), or NULL.
  hlopb_word (*fast)(struct hlopb_decoder *decoder, const uint8_t *p, const uint8_t *end,
                     uint32_t depth);
  // The loop for a run of these (see messages/decode/quick_steps.h), or NULL.
  const uint8_t *(*quick)(struct hlopb_decoder *decoder, const uint8_t *p, const uint8_t *end,
                          uint8_t tag);
  uint16_t field_count;
  uint16_t rare_slots;  // With those that every type has.
  uint8_t hot_slots;
  uint8_t flags;
  // For n from 1 to this, the byte n before `fields` is 1 + the index of field number n, or 0.
  uint8_t indexed;
};

typedef struct hlopb_enum_value {
  int32_t number;
  uint32_t name_offset;
} hlopb_enum_value;

struct hlopb_enum {
  const char *names;  // The enum's full name and then each value's, each with its terminator.
  const hlopb_enum_value *values;
  size_t value_count;
};

typedef struct hlopb_named_type {
  const char *full_name;
  const hlopb_descriptor *type;
} hlopb_named_type;

typedef struct hlopb_schema_file {
  const char *name;
  const char *descriptor;
  size_t descriptor_size;
} hlopb_schema_file;

struct hlopb_schema {
  const hlopb_descriptor *const *types;  // In order of full name.
  size_t type_count;
  const hlopb_enum *const *enums;
  size_t enum_count;
  const hlopb_named_type *old_names;
  size_t old_name_count;
  const hlopb_schema_file *files;
  size_t file_count;
};

HLOPB_API_END

#endif  // HLOPB_INTERNAL_TABLES_H
