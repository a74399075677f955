// Deciding which messages get a quick loop, and how it reads each field.
#include "messages/decode/step.h"
#include "model.h"
#include "wire/stencil.h"

static bool is_wide(const gen_field *field) {
  return field->kind == HLOPB_KIND_INT64 || field->kind == HLOPB_KIND_UINT64;
}

bool gen_has_rare_fields(const gen_message *message) {
  return HLOPB_RARE + message->rare_slots > HLOPB_SLOT_FIRST_RARE_FIELD;
}

// ---- Steps

static bool may_have_step(const gen_field *field) {
  const bool is_run = field->repeated && (field->message || hlopb_kind_is_text(field->kind));
  return field->quick && field->hot && !field->has_case && !gen_is_map(field) &&
         field->number <= (is_run ? 15 : GEN_MAX_STEP_NUMBER);
}

// Any but an inner loop.
static gen_quick_step step_for(const gen_field *field) {
  const gen_message *child = field->message;
  if (!may_have_step(field)) return GEN_STEP_NONE;
  if (child && child->shared) return field->repeated ? GEN_STEP_SHARED_RUN : GEN_STEP_SHARED;
  if (child) return child->quick && !field->repeated ? GEN_STEP_INLINED : GEN_STEP_NONE;
  if (!field->repeated) return hlopb_kind_is_text(field->kind) ? GEN_STEP_TEXT : GEN_STEP_NUMBER;
  if (field->kind == HLOPB_KIND_STRING) return GEN_STEP_TEXTS;
  return is_wide(field) ? GEN_STEP_PACKED : GEN_STEP_NONE;
}

// ---- Loops

// A message with those that are inlined into it.
typedef struct extent {
  size_t levels;
  size_t words;
} extent;

static extent measure(const gen_message *message, size_t nesting) {
  if (nesting == HLOPB_MAX_QUICK_NESTING || message->rare_slots > HLOPB_QUICK_RARE_SLOTS) {
    gen_fail("%s has too many fields, or is nested too deeply, to be quick", message->full_name);
  }
  extent all = {1, 1 + message->hot_slots};
  for (size_t i = 0; i < message->fields.size; i++) {
    const gen_field *field = message->fields.items[i];
    if (field->step != GEN_STEP_INLINED) continue;
    const extent inside = measure(field->message, nesting + 1);
    if (inside.levels >= all.levels) all.levels = 1 + inside.levels;
    all.words += inside.words;
  }
  return all;
}

static bool can_have_loop(const gen_message *message) {
  return message->quick && message->is_element && !message->is_quick_child &&
         measure(message, 0).words + HLOPB_STENCIL_WORDS <= HLOPB_QUICK_FIXED_WORDS;
}

static bool is_run_with_loop(const gen_field *field) {
  return may_have_step(field) && field->repeated && field->message && field->message->has_loop &&
         !field->message->shared;
}

// An inner loop has none of its own, so no type's loop runs inside itself.
static bool can_be_inner_loop(const gen_field *field) {
  if (!is_run_with_loop(field)) return false;
  const gen_message *child = field->message;
  for (size_t i = 0; i < child->fields.size; i++) {
    if (is_run_with_loop(child->fields.items[i])) return false;
  }
  return measure(child, 0).levels < HLOPB_MAX_QUICK_NESTING;
}

// ---- Stencils

static const gen_field *field_in_slot(const gen_message *message, uint32_t slot) {
  for (size_t i = 0; i < message->fields.size; i++) {
    const gen_field *field = message->fields.items[i];
    if (field->slot == slot) return field;
  }
  return NULL;
}

static bool is_plain_varint(const gen_field *field) {
  return field && field->step == GEN_STEP_NUMBER &&
         (is_wide(field) || field->kind == HLOPB_KIND_INT32 || field->kind == HLOPB_KIND_UINT32 ||
          field->kind == HLOPB_KIND_ENUM);
}

static bool suits_a_stencil(const gen_field *field) {
  if (!field) return false;
  if (field->step != GEN_STEP_INLINED)
    return field->step == GEN_STEP_PACKED || is_plain_varint(field);
  for (uint32_t slot = 1; slot <= field->message->hot_slots; slot++) {
    if (!is_plain_varint(field_in_slot(field->message, slot))) return false;
  }
  return true;
}

// A stencil takes the last four hot fields. Narrow ones alone are no slower in steps. The decoder
// keeps the stencils of one type at a time, and an inner loop comes first.
static bool can_have_stencils(const gen_message *message) {
  if (message->hot_slots < HLOPB_STENCIL_WORDS || message->has_inner_loop) return false;
  bool wide = false;
  for (uint32_t i = 0; i < HLOPB_STENCIL_WORDS; i++) {
    const gen_field *field = field_in_slot(message, message->hot_slots - i);
    if (!suits_a_stencil(field)) return false;
    wide |= is_wide(field);
  }
  return wide;
}

// ---- The plan, in passes, as each needs the one before for other messages too

static void plan_steps(gen_message *message) {
  for (size_t i = 0; i < message->fields.size; i++) {
    gen_field *field = message->fields.items[i];
    field->step = step_for(field);
  }
}

static void plan_loop(gen_message *message) { message->has_loop = can_have_loop(message); }

static void plan_inside(gen_message *message) {
  for (size_t i = 0; message->has_loop && i < message->fields.size; i++) {
    gen_field *field = message->fields.items[i];
    if (!can_be_inner_loop(field)) continue;
    field->step = GEN_STEP_INNER_LOOP;
    message->has_inner_loop = true;
  }
  message->has_stencils = message->has_loop && can_have_stencils(message);
  // An element with an inner loop is slow to finish for an unknown field. A map must be sorted,
  // which is for the fuller decoders.
  message->takes_rare =
      (gen_has_rare_fields(message) || message->has_inner_loop) && !gen_has_maps(message);
}

void gen_plan_quick_loops(const gen_schema *schema) {
  static void (*const passes[])(gen_message *message) = {plan_steps, plan_loop, plan_inside};
  for (size_t pass = 0; pass < sizeof passes / sizeof passes[0]; pass++) {
    for (size_t i = 0; i < schema->messages.size; i++) passes[pass](schema->messages.items[i]);
  }
}
