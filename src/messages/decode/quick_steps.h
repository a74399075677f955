// The steps of a *quick loop*: the innermost decoder, for a run of ordinary elements.
//
// Like a fast decoder (fast_steps.h) it tries fields in order, but it is all or nothing, and
// records no error. A step returns false at the first thing out of the ordinary. The loop then
// drops that element, and hlopb_decode_elements gives it to a fuller decoder.
//
// Only hot fields have steps. The rare ones are passed over, and their bytes are then the key to a
// side block in the cache (share.h). So any set of attributes that was seen before costs one
// lookup, no branch on which they are, and no memory. A miss calls out of the loop, and comes back.
//
// The input has slack (see wire/input.h).
#ifndef HLOPB_MESSAGES_QUICK_STEPS_H
#define HLOPB_MESSAGES_QUICK_STEPS_H

#include "messages/decode/quick_loop.h"
#include "messages/decode/share.h"
#include "messages/decode/step.h"

// One message in the loop.
typedef struct hlopb_quick {
  hlopb_quick_loop *loop;
  hlopb_cursor in;
  hlopb_body body;  // Of the length-delimited field being read.
  hlopb_word *message;
  hlopb_word side;
  hlopb_cursor early;  // The rare fields that came before a hot one.
} hlopb_quick;

HLOPB_QUICK bool hlopb_quick_empty(hlopb_word *result) {
  *result = (hlopb_word)hlopb_empty_message;
  return true;
}

// Bit n of `written` says that slot n needs no clearing.
HLOPB_QUICK hlopb_quick hlopb_quick_begin(hlopb_quick_loop *loop, hlopb_body in, size_t hot_slots,
                                          uint32_t written) {
  hlopb_word *message = hlopb_quick_fixed(loop, 1 + hot_slots);
#pragma GCC unroll 32
  for (size_t slot = 0; slot <= HLOPB_MAX_HOT_SLOTS; slot++) {
    if (slot <= hot_slots && !(written >> slot & 1)) message[slot] = 0;
  }
  return (hlopb_quick){loop, {in.p, in.end}, in, message, 0, {NULL, NULL}};
}

HLOPB_QUICK bool hlopb_quick_done(const hlopb_quick *q) { return q->in.p == q->in.end; }

// Stores the field, and moves to where it stops.
HLOPB_QUICK bool hlopb_quick_take(hlopb_quick *q, hlopb_step step, hlopb_word word,
                                  const uint8_t *next) {
  q->message[step.slot] = word;
  q->in.p = next;
  return true;
}

// Until the rare fields, each function that is given a step is for when its tag is next. Bytes past
// the end may look like the tag, which only stops the loop.

HLOPB_QUICK bool hlopb_quick_body(hlopb_quick *q, hlopb_step step) {
  return HLOPB_LIKELY(hlopb_peek_medium(q->in.p + hlopb_step_tag_size(step), q->in.end, &q->body));
}

HLOPB_QUICK bool hlopb_quick_short_body(hlopb_quick *q, hlopb_step step) {
  return HLOPB_LIKELY(hlopb_peek_short(q->in.p + hlopb_step_tag_size(step), q->in.end, &q->body));
}

// ---- Numbers

HLOPB_QUICK bool hlopb_quick_number(hlopb_quick *q, hlopb_step step) {
  const uint8_t *p = q->in.p + hlopb_step_tag_size(step);
  const hlopb_kind_traits kind = hlopb_kinds[step.kind];
  uint64_t raw;
  if (kind.wire_type != HLOPB_WIRE_VARINT) {
    raw = hlopb_load64(p);
    p += kind.width;
  } else if (HLOPB_UNLIKELY(kind.width < 8 ? !hlopb_peek_small(&p, &raw)
                                           : !hlopb_wide_varint(&p, &raw))) {
    return false;
  }
  if (HLOPB_UNLIKELY(p > q->in.end)) return false;
  return hlopb_quick_take(q, step, hlopb_word_from_wire(step.kind, raw), p);
}

// A run of 64-bit varints.
HLOPB_QUICK bool hlopb_quick_packed(hlopb_quick *q, hlopb_step step) {
  if (HLOPB_UNLIKELY(!hlopb_quick_short_body(q, step) || !hlopb_quick_has_room(q->loop)))
    return false;
  hlopb_word *elements = q->loop->cursor;
  const uint8_t *p = q->body.p;
  size_t count = 0;
  for (; p < q->body.end && count < HLOPB_QUICK_ROOM_WORDS; count++) {
    if (HLOPB_UNLIKELY(!hlopb_wide_varint(&p, &elements[count]))) return false;
  }
  if (HLOPB_UNLIKELY(p != q->body.end)) return false;
  return hlopb_quick_take(q, step, hlopb_quick_keep_run(q->loop, count), p);
}

// ---- Strings and bytes

// Validates the stretch that holds the text of some spans. If the options say so, it also moves
// them to a copy.
HLOPB_QUICK bool hlopb_quick_keep_texts(hlopb_quick_loop *loop, hlopb_step step, hlopb_word *spans,
                                        size_t count, const uint8_t *p, size_t size) {
  if (step.kind == HLOPB_KIND_STRING && HLOPB_UNLIKELY(!hlopb_wide_is_ascii(p, size))) return false;
  if (HLOPB_USUALLY(!loop->d->copy_strings)) return true;
  if (HLOPB_UNLIKELY(size > HLOPB_QUICK_ROOM || !hlopb_quick_has_room(loop))) return false;
  const void *copy = hlopb_copy_with_slack(loop->cursor, p, size);
  hlopb_quick_use(loop, (size + 7) / 8);
  for (size_t i = 0; i < count; i++)
    spans[i] += hlopb_span_inline((uintptr_t)copy - (uintptr_t)p, 0);
  return true;
}

HLOPB_QUICK bool hlopb_quick_view(hlopb_quick *q, hlopb_step step) {
  return hlopb_quick_take(q, step, hlopb_span_inline((uintptr_t)q->body.p, q->body.size),
                          q->body.end);
}

HLOPB_QUICK bool hlopb_quick_text(hlopb_quick *q, hlopb_step step) {
  return hlopb_quick_body(q, step) && hlopb_quick_view(q, step) &&
         hlopb_quick_keep_texts(q->loop, step, &q->message[step.slot], 1, q->body.p, q->body.size);
}

// Two strings side by side that are always there, such as a name and an opcode, are tested and
// copied as one stretch. The tag and the short length between them are ASCII too.
HLOPB_QUICK bool hlopb_quick_two_texts(hlopb_quick *q, hlopb_step first, hlopb_step second) {
  const uint8_t *start = q->in.p;
  return hlopb_quick_short_body(q, first) && hlopb_quick_view(q, first) &&
         HLOPB_LIKELY(hlopb_step_is_at(second, q->in.p)) && hlopb_quick_short_body(q, second) &&
         hlopb_quick_view(q, second) &&
         hlopb_quick_keep_texts(q->loop, first, &q->message[first.slot], 2, start,
                                (size_t)(q->in.p - start));
}

// ---- Submessages

HLOPB_QUICK hlopb_word hlopb_quick_find_long(const hlopb_decoder *d, hlopb_share_kind kind,
                                             uint64_t seed, const uint8_t *p, size_t size) {
  if (!hlopb_may_share(size, d->quick_depth)) return 0;
  const size_t last = size - HLOPB_SHORT_KEY;
  const hlopb_wide head = hlopb_wide_load(p);
  const hlopb_wide tail = hlopb_wide_load(p + last);
  hlopb_wide sum = hlopb_wide_add(head, tail);
  for (size_t at = HLOPB_SHORT_KEY; at < last; at += HLOPB_SHORT_KEY)
    sum = hlopb_wide_add(sum, hlopb_wide_load(p + at));
  const uint64_t *entry =
      hlopb_share_entry(d, hlopb_share_any_slot(d, hlopb_wide_fold(sum) + seed));
  const uint8_t *key = (const uint8_t *)(entry + HLOPB_ENTRY_KEY);
  if (entry[HLOPB_ENTRY_IDENTITY] != hlopb_share_identity(kind, size) ||
      !hlopb_wide_equals(head, key) || !hlopb_wide_equals(tail, key + last)) {
    return 0;
  }
  for (size_t at = HLOPB_SHORT_KEY; at < last; at += HLOPB_SHORT_KEY) {
    if (!hlopb_wide_equals(hlopb_wide_load(p + at), key + at)) return 0;
  }
  return entry[HLOPB_ENTRY_VALUE];
}

// Whether the cache has a key in the first slot that it may have.
HLOPB_QUICK bool hlopb_quick_find(const hlopb_decoder *d, hlopb_share_kind kind, uint64_t seed,
                                  const uint8_t *p, size_t size, hlopb_word *value) {
  if (HLOPB_CHANCE(size > HLOPB_SHORT_KEY, 0.01)) {
    const hlopb_word found = hlopb_quick_find_long(d, kind, seed, p, size);
    if (HLOPB_LIKELY(found)) *value = found;
    return found != 0;
  }
  const hlopb_wide key = hlopb_wide_prefix(p, size);
  const uint64_t *entry =
      hlopb_share_entry(d, hlopb_share_any_slot(d, hlopb_wide_fold(key) + seed));
  if (HLOPB_UNLIKELY(entry[HLOPB_ENTRY_IDENTITY] != kind + size) ||
      HLOPB_UNLIKELY(!hlopb_wide_equals(key, entry + HLOPB_ENTRY_KEY))) {
    return false;
  }
  *value = entry[HLOPB_ENTRY_VALUE];
  return true;
}

HLOPB_QUICK bool hlopb_quick_shared(hlopb_quick *q, hlopb_step step, const hlopb_descriptor *type) {
  if (HLOPB_UNLIKELY(!hlopb_quick_body(q, step))) return false;
  hlopb_decoder *d = q->loop->d;
  const hlopb_body in = q->body;
  hlopb_word message;
  if (!hlopb_quick_find(d, hlopb_message_kind(type), 0, in.p, in.size, &message)) {
    hlopb_quick_pause(q->loop);
    message = hlopb_quick_decode(d, type, in.p, in.size);
    if (HLOPB_UNLIKELY(!hlopb_quick_resume(q->loop) || !message)) return false;
  }
  return hlopb_quick_take(q, step, message, in.end);
}

// ---- Rare fields

// Where the value at `p` stops, which may be past `end`. NULL for a group, or if it is wrong.
HLOPB_QUICK const uint8_t *hlopb_quick_skip_value(uint64_t tag, const uint8_t *p,
                                                  const uint8_t *end) {
  hlopb_body body;
  if ((tag & 7) == HLOPB_WIRE_BYTES) return hlopb_peek_medium(p, end, &body) ? body.end : NULL;
  if ((tag & 7) == HLOPB_WIRE_VARINT) {
    const size_t last = hlopb_lowest_bit(~hlopb_chunk_high_bits(hlopb_peek(p, end)));
    return last < HLOPB_MAX_VARINT_BYTES ? p + last + 1 : NULL;
  }
  return (tag & 7) == HLOPB_WIRE_FIXED32 ? p + 4 : (tag & 7) == HLOPB_WIRE_FIXED64 ? p + 8 : NULL;
}

// Moves past the fields that are numbered below `number`.
HLOPB_QUICK bool hlopb_quick_skip(hlopb_cursor *in, uint32_t number) {
  while (in->p < in->end) {
    const uint8_t *p = in->p;
    uint64_t tag;
    if (!hlopb_peek_small(&p, &tag) || tag >> 3 >= number) return true;
    in->p = hlopb_quick_skip_value(tag, p, in->end);
    if (HLOPB_UNLIKELY(!in->p)) return false;
  }
  return in->p == in->end;
}

// Sets aside any fields before the step's, unless `is_none` says so. Where they end need only be a
// guess: the cache has no key but whole fields, and bytes that are anything else do not decode.
HLOPB_QUICK bool hlopb_quick_pass_rare(hlopb_quick *q, hlopb_step step, bool is_none) {
  const uint8_t *early = q->in.p;
  if (HLOPB_SELDOM(!is_none)) {
    // A value seldom looks like a tag of two bytes.
    const uint8_t *guess = early + hlopb_wide_find(early, (uint8_t)hlopb_step_tag(step));
    if (hlopb_step_tag_size(step) == 2 &&
        HLOPB_CHANCE(guess < q->in.end && hlopb_step_is_at(step, guess), 0.95)) {
      q->in.p = guess;
    } else if (HLOPB_UNLIKELY(!hlopb_quick_skip(&q->in, step.number))) {
      return false;
    }
  }
  q->early = (hlopb_cursor){early, q->in.p};
  return true;
}

// Replaces `*side`, which may be 0, with a block that has the fields in `in` too.
HLOPB_QUICK bool hlopb_quick_add_rare(hlopb_quick_loop *loop, const hlopb_descriptor *type,
                                      hlopb_cursor in, hlopb_word *side) {
  hlopb_decoder *d = loop->d;
  const hlopb_share_kind kind = hlopb_side_kind(type, *side);
  const size_t size = (size_t)(in.end - in.p);
  if (HLOPB_USUALLY(size - 1 < sizeof(uint64_t))) {
    const uint64_t key = hlopb_wide_word(in.p, size);
    const uint64_t *entry = hlopb_share_entry(d, hlopb_share_any_slot(d, key + *side));
    if (HLOPB_LIKELY(entry[HLOPB_ENTRY_IDENTITY] == kind + size) &&
        HLOPB_LIKELY(entry[HLOPB_ENTRY_KEY] == key)) {
      *side = entry[HLOPB_ENTRY_VALUE];
      return true;
    }
  } else if (size == 0 || hlopb_quick_find(d, kind, *side, in.p, size, side)) {
    return true;
  }
  hlopb_quick_pause(loop);
  *side = hlopb_quick_decode_side(d, type, *side, in.p, in.end);
  return hlopb_quick_resume(loop) && HLOPB_LIKELY(*side);
}

// The end of a message whose type has rare fields: those that were set aside, and all that are
// left. `is_usual` is whether most have some left.
HLOPB_QUICK bool hlopb_quick_end_rare(hlopb_quick *q, const hlopb_descriptor *type, bool is_usual) {
  if (HLOPB_SELDOM(q->early.p != q->early.end) &&
      !hlopb_quick_add_rare(q->loop, type, q->early, &q->side))
    return false;
  if ((is_usual || HLOPB_SELDOM(!hlopb_quick_done(q))) &&
      !hlopb_quick_add_rare(q->loop, type, q->in, &q->side)) {
    return false;
  }
  q->message[0] = q->side;
  return true;
}

#endif  // HLOPB_MESSAGES_QUICK_STEPS_H
