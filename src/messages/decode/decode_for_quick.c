// What a quick loop calls for when the cache lacks it: a submessage, or a side block.
#include "messages/decode/fast_steps.h"
#include "messages/decode/quick_steps.h"

hlopb_word hlopb_quick_decode(hlopb_decoder *d, const hlopb_descriptor *type, const uint8_t *p,
                              size_t size) {
  const hlopb_quick_call call = hlopb_quick_call_begin(d);
  return hlopb_quick_call_end(d, call,
                              hlopb_decode_and_share(d, type, p, p + size, d->quick_depth));
}

// ---- Rare fields

// The next three read the value of a field of a common sort. They return its word, or 0 to leave it
// to the tables. They set `*next` to where it stops, or to NULL if it is no use going on.

HLOPB_QUICK hlopb_word read_delimited(hlopb_decoder *d, const hlopb_field *field, hlopb_body in,
                                      const uint8_t **next) {
  if (field->flags & HLOPB_FIELD_REPEATED) {
    return field->kind == HLOPB_KIND_INT64 ? hlopb_fast_short_run64(d->arena, in.p, in.size) : 0;
  }
  if (field->kind == HLOPB_KIND_MESSAGE) {
    const hlopb_word message =
        hlopb_decode_message(d, field->type, in.p, in.end, d->quick_depth - 1);
    if (HLOPB_UNLIKELY(!message)) *next = NULL;
    return message;
  }
  if (!hlopb_kind_is_text(field->kind)) return 0;
  return hlopb_fast_unusual_text(d, in.p, in.size, field->kind == HLOPB_KIND_STRING);
}

HLOPB_QUICK hlopb_word read_known(hlopb_decoder *d, const hlopb_field *field, uint64_t tag,
                                  hlopb_cursor in, const uint8_t **next) {
  hlopb_body body;
  if (field->flags & HLOPB_FIELD_HAS_CASE) return 0;
  if ((tag & 7) == HLOPB_WIRE_BYTES && hlopb_peek_medium(in.p, in.end, &body)) {
    *next = body.end;
    return read_delimited(d, field, body, next);
  }
  uint64_t raw;
  *next = in.p;
  if ((tag & 7) != HLOPB_WIRE_VARINT || hlopb_kinds[field->kind].wire_type != HLOPB_WIRE_VARINT ||
      (field->flags & HLOPB_FIELD_REPEATED) || !hlopb_peek_number(next, in.end, &raw)) {
    return 0;
  }
  return hlopb_word_from_wire(field->kind, raw);
}

HLOPB_QUICK hlopb_word read_unknown(const hlopb_decoder *d, const uint8_t *start, uint64_t tag,
                                    hlopb_cursor in, const uint8_t **next) {
  *next = hlopb_quick_skip_value(tag, in.p, in.end);
  if (!*next || tag < 8 || !d->direct_views) return 0;
  return hlopb_span_inline((uintptr_t)start, (size_t)(*next - start));
}

// Returns where the next field starts, or NULL if this one is hot or wrong.
HLOPB_QUICK const uint8_t *read_field(hlopb_decoder *d, const hlopb_descriptor *type,
                                      hlopb_frame frame, const uint8_t *start, const uint8_t *end) {
  hlopb_cursor in = {start, end};
  uint64_t tag;
  const bool is_short = hlopb_peek_small(&in.p, &tag);
  if (HLOPB_UNLIKELY(!is_short && !hlopb_peek_long(&in.p, end, &tag))) return NULL;
  const hlopb_field *field = hlopb_find_field(type, (uint32_t)tag >> 3);
  const uint32_t slot = field ? field->slot : HLOPB_SLOT_UNKNOWN;
  if (HLOPB_UNLIKELY(slot < HLOPB_RARE)) return NULL;
  if (HLOPB_LIKELY(is_short && hlopb_frame_is_vacant(frame, slot))) {
    const uint8_t *next = start;
    const hlopb_word word =
        field ? read_known(d, field, tag, in, &next) : read_unknown(d, start, tag, in, &next);
    if (HLOPB_USUALLY(word && next <= end)) {
      hlopb_frame_put(frame, slot, word);
      return next;
    }
    if (HLOPB_UNLIKELY(!next)) return NULL;
  }
  return hlopb_decode_fields(d, type, frame, (hlopb_cursor){start, end}, start + 1, d->quick_depth);
}

// Writes the frame's values, and those of `base`, as one block. Which of two for the same slot came
// first is not known, so that returns 0.
HLOPB_QUICK hlopb_word write_side(hlopb_decoder *d, hlopb_frame frame, size_t masks,
                                  const hlopb_word *base) {
  const hlopb_word own[HLOPB_QUICK_MASKS] = {frame.side[-1], frame.side[-2]};
  const hlopb_word others[HLOPB_QUICK_MASKS] = {base ? base[-1] : 0,
                                                base && masks > 1 ? base[-2] : 0};
  if (HLOPB_UNLIKELY((own[0] & others[0]) | (own[1] & others[1]))) return 0;
  const size_t count = hlopb_count_bits(own[0] | others[0]) + hlopb_count_bits(own[1] | others[1]);
  hlopb_word *side = hlopb_alloc(d->arena, (masks + count) * sizeof *side);
  if (HLOPB_UNLIKELY(!side)) {
    d->status = d->arena->failure;
    return 0;
  }
  side[0] = own[1] | others[1];
  hlopb_word *next = side += masks;
  side[-1] = own[0] | others[0];
#pragma GCC unroll 2
  for (size_t i = 0; i < HLOPB_QUICK_MASKS; i++) {
    for (hlopb_word mask = own[i] | others[i]; mask; mask &= mask - 1) {
      const size_t bit = hlopb_lowest_bit(mask);
      *next++ = base && others[i] >> bit & 1 ? *base++ : frame.side[64 * i + bit];
    }
  }
  return (hlopb_word)side;
}

HLOPB_QUICK hlopb_word make_side(hlopb_decoder *d, const hlopb_descriptor *type, hlopb_word base,
                                 const uint8_t *p, const uint8_t *end) {
  hlopb_word storage[HLOPB_QUICK_MASKS + HLOPB_QUICK_RARE_SLOTS];
  memset(storage, 0, HLOPB_QUICK_MASKS * sizeof *storage);
  const hlopb_frame frame = {NULL, storage + HLOPB_QUICK_MASKS};
  while (p != end) {
    p = read_field(d, type, frame, p, end);
    if (HLOPB_UNLIKELY(!p)) return 0;
  }
  return write_side(d, frame, hlopb_mask_words(type->rare_slots), (const hlopb_word *)base);
}

static HLOPB_NOINLINE HLOPB_WIDE hlopb_word find_or_make_side(hlopb_decoder *d,
                                                              const hlopb_descriptor *type,
                                                              hlopb_word base, const uint8_t *p,
                                                              const uint8_t *end) {
  const size_t size = (size_t)(end - p);
  hlopb_share_key key;
  bool admitted = false;
  // A block for the cache may point only to what is in the cache.
  if (hlopb_may_share(size, d->quick_depth) && !(base && base == d->unshared_side)) {
    key = hlopb_share_key_of(hlopb_side_kind(type, base), base, p, size);
    const hlopb_word cached = hlopb_share_look_up(d, key);
    if (cached) return cached;
    admitted = hlopb_share_admits(d, key.folded);
  }
  const hlopb_quick_call call = hlopb_quick_call_begin(d);
  hlopb_share_ticket ticket;
  if (admitted) ticket = hlopb_share_begin(d);
  const hlopb_word side = make_side(d, type, base, p, end);
  if (admitted) hlopb_share_end(d, ticket, &key, side);
  d->unshared_side = admitted ? 0 : side;
  return hlopb_quick_call_end(d, call, side);
}

// A newer writer may number every element, in a field that the schema lacks. Its block is that of
// `base` with one value in front. Returns 0 for anything else.
HLOPB_QUICK hlopb_word add_unknown_number(hlopb_decoder *d, const hlopb_descriptor *type,
                                          const hlopb_word *base, hlopb_cursor in) {
  const size_t size = (size_t)(in.end - in.p);
  const uint8_t *value = in.p;
  uint64_t tag;
  if (!base || (base[-1] & 1) || size > sizeof(uint64_t) || !d->direct_views ||
      !hlopb_peek_small(&value, &tag) || tag < 8 || (tag & 7) != HLOPB_WIRE_VARINT ||
      hlopb_find_field(type, (uint32_t)tag >> 3) ||
      hlopb_quick_skip_value(tag, value, in.end) != in.end ||
      !hlopb_arena_has_low_room(d->arena,
                                (1 + HLOPB_QUICK_MASKS + HLOPB_QUICK_RARE_SLOTS) * sizeof *base) ||
      hlopb_share_admits(d, hlopb_wide_word(in.p, size) + (uintptr_t)base)) {
    return 0;
  }
  const size_t masks = hlopb_mask_words(type->rare_slots);
  const size_t count = hlopb_count_bits(base[-1]) + (masks > 1 ? hlopb_count_bits(base[-2]) : 0);
  hlopb_word *side = hlopb_arena_bump(d->arena, (masks + 1 + count) * sizeof *side);
  side[0] = *(base - masks);
  side += masks;
  side[-1] = base[-1] | 1;
  side[0] = hlopb_span_inline((uintptr_t)in.p, size);
  for (size_t i = 0; i < count; i++) {
    side[1 + i] = base[i];
    HLOPB_KEEP_LOOP();
  }
  return d->unshared_side = (hlopb_word)side;
}

HLOPB_WIDE hlopb_word hlopb_quick_decode_side(hlopb_decoder *d, const hlopb_descriptor *type,
                                              hlopb_word base, const uint8_t *p,
                                              const uint8_t *end) {
  const hlopb_word side =
      add_unknown_number(d, type, (const hlopb_word *)base, (hlopb_cursor){p, end});
  return side ? side : find_or_make_side(d, type, base, p, end);
}
