// Writing C from templates.
//
// In a template, these stand for the thing that the scope is about:
//   $P prefix            $T C type         $S C type less the prefix     $D its table's name
//   $f field name        $n field number   $s slot                       $F the field's table entry
//   $V value's C type    $w the field's word in `m`                      $$ a dollar sign
#ifndef HLOPB_GEN_EMIT_H
#define HLOPB_GEN_EMIT_H

#include "model.h"
#include "output.h"

typedef struct gen_scope {
  gen_schema *schema;
  gen_output *out;
  const gen_file *file;
  const gen_message *message;
  const gen_enum *enumeration;
  const gen_field *field;
} gen_scope;

static inline gen_scope gen_in_message(gen_scope scope, const gen_message *message) {
  scope.message = message;
  scope.field = NULL;
  return scope;
}

static inline gen_scope gen_in_field(gen_scope scope, const gen_field *field) {
  scope.field = field;
  return scope;
}

// The scope of a map's key (0) or value (1).
static inline gen_scope gen_in_entry(gen_scope map, size_t part) {
  return gen_in_field(gen_in_message(map, map.field->message),
                      map.field->message->fields.items[part]);
}

// ---- emit.c

const char *gen_expand(gen_scope scope, const char *pattern);

// Writes the template, which may have several lines, and a newline.
void gen_emit(gen_scope scope, const char *pattern);
void gen_emit_indented(gen_scope scope, const char *indent, const char *pattern);

// Declares the name that the template gives, and returns it.
const char *gen_name(gen_scope scope, const char *pattern);

// Writes an inline function and declares its name. All four are templates; `body` is one
// statement, or several lines of them.
void gen_function(gen_scope scope, const char *result, const char *name, const char *parameters,
                  const char *body);

// "HLOPB_KIND_INT64" and so on; the member of hlopb_value; and a word converted to $V.
const char *gen_kind_name(const gen_field *field);
const char *gen_value_member(const gen_field *field);
const char *gen_from_word(gen_scope scope, const char *word);

// A type, and then the space that a declaration needs after it, if any.
const char *gen_spaced(gen_scope scope, const char *type);

// The address of the table of the field's message or enum, or "NULL".
const char *gen_table_address(gen_scope scope);

void gen_emit_notice(gen_scope scope);
void gen_emit_include(gen_scope scope, const char *stem);

// ---- emit_steps.c

// Declares a constant for each field that has a step, and returns those fields.
gen_list gen_emit_step_constants(gen_scope scope, bool (*has_step)(const gen_field *field));

// The index of the first step from `first` on that is on the straight path, or else the count.
size_t gen_next_straight_step(const gen_list *steps, size_t first);

// Whether a field with no step lies among steps `first` to `next`, or just before them.
bool gen_has_gap(const gen_message *message, const gen_list *steps, size_t first, size_t next);

// ---- emit_quick.c

void gen_emit_quick_loop(gen_scope scope);

// What those loops do for one element is in a header of its own, so that others can inline it too.
bool gen_has_quick_header(const gen_file *file);
void gen_emit_quick_header(gen_scope scope);

// ---- emit_tables.c: the second source file, for messages that the settings put apart

bool gen_has_source_apart(const gen_file *file);
void gen_emit_source_apart(gen_scope scope);

// ---- One file each

void gen_emit_header(gen_scope scope);         // emit_header.c: types and whole-message functions
void gen_emit_getters(gen_scope scope);        // emit_getters.c
void gen_emit_setters(gen_scope scope);        // emit_setters.c
void gen_emit_source(gen_scope scope);         // emit_tables.c
void gen_emit_fast_decoder(gen_scope scope);   // emit_fast.c
void gen_emit_schema_header(gen_scope scope);  // emit_schema.c
void gen_emit_schema_source(gen_scope scope);  // emit_schema.c

#endif  // HLOPB_GEN_EMIT_H
