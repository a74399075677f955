// Making a stencil (wire/stencil.h) from fields that a quick loop has just read, and found sound.
#include "messages/decode/quick_stencils.h"

enum { PATIENCE = 2 };

void hlopb_decoder_forget_stencils(hlopb_decoder *d, const hlopb_descriptor *type) {
  hlopb_stencils *stencils = &d->stencils;
  stencils->type = type;
  stencils->count = 1;
  stencils->patience = PATIENCE;
  // Vacant rings are the first, which nothing fits.
  hlopb_stencil *none = stencils->at;
  memset(none->fixed, 0, HLOPB_STENCIL_BYTES);
  memset(none->expected, 1, HLOPB_STENCIL_BYTES);
  none->next = none;
  for (size_t i = 0; i < HLOPB_STENCIL_RINGS; i++) stencils->rings[i] = none;
}

// The stencil being made, and the bytes that it is made from.
typedef struct maker {
  hlopb_stencil *stencil;
  const uint8_t *bytes;
  size_t count;
  const uint8_t *elements[HLOPB_STENCIL_WORDS];  // The varint of each, or NULL for a zero.
} maker;

static const uint8_t *after_varint(const uint8_t *p) {
  while (*p++ >= 0x80) continue;
  return p;
}

static void pick(const maker *m, size_t value, const uint8_t *varint) {
  size_t group = 8 * value;
  size_t at = (size_t)(varint - m->bytes);
  do {
    m->stencil->picks[at / 16][group++] = at % 16;
    m->stencil->fixed[at] = 0x80;
  } while (m->bytes[at++] >= 0x80);
}

// Moves past a tag. NULL unless it is a hot field's.
static const hlopb_field *hot_field(const hlopb_descriptor *type, const uint8_t **p) {
  uint64_t tag = 0;
  hlopb_peek_small(p, &tag);
  const hlopb_field *field = hlopb_find_field(type, (uint32_t)tag >> 3);
  return field && field->slot < HLOPB_RARE && hlopb_field_accepts(field, tag & 7) ? field : NULL;
}

// Whether the field is a varint whose bits need no cutting to 32.
static bool is_plain(const hlopb_field *field, const uint8_t *varint) {
  return after_varint(varint) - varint <= hlopb_kinds[field->kind].width;
}

// These two add a field's elements. They return false if it has too many, or is out of the
// ordinary.

static bool add_array(maker *m, hlopb_cursor in) {
  for (; in.p < in.end; in.p = after_varint(in.p)) {
    if (m->count == HLOPB_STENCIL_WORDS) return false;
    m->elements[m->count++] = in.p;
  }
  return true;
}

static bool add_message(maker *m, const hlopb_descriptor *type, hlopb_cursor in) {
  const size_t first = m->count;
  m->count += 1U + type->hot_slots;
  if (m->count > HLOPB_STENCIL_WORDS) return false;
  for (; in.p < in.end; in.p = after_varint(in.p)) {
    const hlopb_field *field = hot_field(type, &in.p);
    if (!field || !is_plain(field, in.p)) return false;
    m->elements[first + field->slot] = in.p;
  }
  return true;
}

// Gives each element a value that no slot keeps. A value that is not picked is zero.
static bool pick_elements(const maker *m) {
  hlopb_stencil *stencil = m->stencil;
  uint32_t value = 0;
  for (size_t i = 0; i < m->count; i++, value++) {
    while (value < HLOPB_STENCIL_WORDS && stencil->keep[value]) value++;
    if (value == HLOPB_STENCIL_WORDS) return false;
    stencil->order[2 * i] = 2 * value;
    stencil->order[2 * i + 1] = 2 * value + 1;
    if (m->elements[i]) pick(m, value, m->elements[i]);
  }
  stencil->element_bytes = m->count * sizeof(hlopb_word);
  return true;
}

static bool pick_fields(hlopb_stencil *stencil, const hlopb_descriptor *type, hlopb_cursor in) {
  maker m = {.stencil = stencil, .bytes = in.p};
  memset(stencil->picks, HLOPB_STENCIL_NO_BYTE, sizeof stencil->picks);
  for (size_t i = 0; i < HLOPB_STENCIL_WORDS; i++) stencil->shift[i] = HLOPB_STENCIL_NO_ADDRESS;
  while (in.p < in.end) {
    const hlopb_field *field = hot_field(type, &in.p);
    const size_t slot = field->slot + HLOPB_STENCIL_WORDS - 1U - type->hot_slots;
    const bool is_array = field->flags & HLOPB_FIELD_REPEATED;
    if (!is_array && field->kind != HLOPB_KIND_MESSAGE) {
      if (!is_plain(field, in.p)) return false;
      pick(&m, slot, in.p);
      stencil->keep[slot] = UINT64_MAX;
      in.p = after_varint(in.p);
      continue;
    }
    const size_t first = m.count;
    const hlopb_cursor body = {in.p + 1, in.p + 1 + *in.p};
    if (*in.p >= 0x80 || !(is_array ? add_array(&m, body) : add_message(&m, field->type, body)))
      return false;
    const size_t start = first * sizeof(hlopb_word);
    stencil->shift[slot] = is_array ? 16 : 0;
    stencil->offset[slot] = is_array ? hlopb_span_inline(start, m.count - first) : start;
    in.p = body.end;
  }
  return pick_elements(&m);
}

// Passes over empty messages that end by `end`, such as writers leave on every element alike.
static const uint8_t *after_empty_messages(const hlopb_descriptor *type, const uint8_t *p,
                                           const uint8_t *end) {
  for (const uint8_t *value = p;; p = ++value) {
    uint64_t tag = 0;
    if (!hlopb_peek_small(&value, &tag) || value >= end || *value) return p;
    const hlopb_field *field = hlopb_find_field(type, (uint32_t)tag >> 3);
    if (!field || field->kind != HLOPB_KIND_MESSAGE || (field->flags & HLOPB_FIELD_REPEATED))
      return p;
  }
}

HLOPB_COLD void hlopb_quick_make_stencil(hlopb_decoder *d, const uint8_t *p, hlopb_cursor rest) {
  hlopb_stencils *stencils = &d->stencils;
  const hlopb_descriptor *type = stencils->type;
  if (stencils->count == HLOPB_STENCILS) hlopb_decoder_forget_stencils(d, type);
  // The wait is longer if this one fails, as its like will keep coming.
  stencils->patience = PATIENCE + stencils->count;
  hlopb_stencil *stencil = &stencils->at[stencils->count];
  *stencil = (hlopb_stencil){.size = (size_t)(rest.p - p)};
  const uint8_t *most = rest.end - p > HLOPB_STENCIL_BYTES ? p + HLOPB_STENCIL_BYTES : rest.end;
  const uint8_t *end =
      type->flags & HLOPB_TYPE_HAS_MAPS ? rest.p : after_empty_messages(type, rest.p, most);
  if (end != rest.p) {
    stencil->size = (size_t)(end - p);
    stencil->side = hlopb_quick_decode_side(d, type, 0, rest.p, end);
    if (!stencil->side || stencil->side == d->unshared_side) return;
  }
  // With the next tag fixed too, it fits nothing whose hot fields go on.
  const size_t fixed = stencil->size + (end != rest.p || end == rest.end ? 0 : *end < 0x80 ? 1 : 2);
  if (fixed > HLOPB_STENCIL_BYTES) return;
  memcpy(stencil->fixed, hlopb_prefix_mask(fixed), HLOPB_STENCIL_BYTES);
  const size_t ring = hlopb_stencil_ring((hlopb_cursor){p, rest.end});
  if (stencil->size > ring || !pick_fields(stencil, type, (hlopb_cursor){p, rest.p})) return;
  for (size_t i = 0; i < HLOPB_STENCIL_BYTES; i += 8) {
    const uint64_t expected = hlopb_load64(p + i) & hlopb_load64(stencil->fixed + i);
    memcpy(stencil->expected + i, &expected, sizeof expected);
  }
  hlopb_stencil *last = stencils->rings[ring] == stencils->at ? stencil : stencils->rings[ring];
  stencil->next = last->next;
  last->next = stencils->rings[ring] = stencil;
  stencils->patience = PATIENCE + stencils->count++ / 4;
}
