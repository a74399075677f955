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

// Makes the varint at index `*at` a value, and moves past it. Returns its size.
static size_t pick(hlopb_stencil *stencil, size_t value, const uint8_t *p, size_t *at) {
  size_t size = 0;
  do {
    stencil->picks[*at / 16][8 * value + size++] = *at % 16;
    stencil->fixed[*at] = 0x80;
  } while (p[(*at)++] >= 0x80);
  return size;
}

// Returns false if there are too many values, or a number may need cutting to 32 bits.
static bool pick_fields(hlopb_stencil *stencil, const hlopb_descriptor *type, const uint8_t *p,
                        size_t size) {
  size_t starts[HLOPB_STENCIL_BYTES];
  for (size_t at = 0; at < size;) {
    const uint8_t *value = p + at;
    uint64_t tag = 0;
    hlopb_peek_small(&value, &tag);
    at = (size_t)(value - p);
    const hlopb_field *field = hlopb_find_field(type, (uint32_t)tag >> 3);
    const size_t slot = field->slot + HLOPB_STENCIL_WORDS - 1U - type->hot_slots;
    if (!(field->flags & HLOPB_FIELD_REPEATED)) {
      if (pick(stencil, slot, p, &at) > hlopb_kinds[field->kind].width) return false;
      stencil->is_number[slot] = UINT64_MAX;
      continue;
    }
    const size_t first = stencil->element_count;
    for (const size_t end = ++at + *value; at < end;) {
      starts[stencil->element_count++] = at;
      while (p[at++] >= 0x80) continue;
    }
    stencil->spans[slot] = hlopb_span_inline(8 * first, stencil->element_count - first);
    stencil->is_span[slot] = UINT64_MAX;
  }
  size_t placed = 0;
  for (uint32_t value = 0; value < HLOPB_STENCIL_WORDS; value++) {
    if (stencil->is_number[value] || placed == stencil->element_count) continue;
    stencil->order[2 * placed] = 2 * value;
    stencil->order[2 * placed + 1] = 2 * value + 1;
    pick(stencil, value, p, &starts[placed++]);
  }
  return placed == stencil->element_count;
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
  stencils->patience = PATIENCE + stencils->count / 4;
  hlopb_stencil *stencil = &stencils->at[stencils->count];
  *stencil = (hlopb_stencil){.size = (size_t)(rest.p - p)};
  const size_t hot_size = stencil->size;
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
  memset(stencil->picks, HLOPB_STENCIL_NO_BYTE, sizeof stencil->picks);
  const size_t ring = hlopb_stencil_ring((hlopb_cursor){p, rest.end});
  if (stencil->size > ring || !pick_fields(stencil, type, p, hot_size)) return;
  for (size_t i = 0; i < HLOPB_STENCIL_BYTES; i += 8) {
    const uint64_t expected = hlopb_load64(p + i) & hlopb_load64(stencil->fixed + i);
    memcpy(stencil->expected + i, &expected, sizeof expected);
  }
  hlopb_stencil *last = stencils->rings[ring] == stencils->at ? stencil : stencils->rings[ring];
  stencil->next = last->next;
  last->next = stencils->rings[ring] = stencil;
  stencils->count++;
}
