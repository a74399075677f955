// The steps that generated decoders are made of.
//
// Writers put fields in order of number, so a generated decoder tries its fields in that order,
// with one step for each. A step takes its field only if the tag is spelled the usual way and the
// value is sound. Fields that no step takes go to the table-driven decoder, at the next
// hlopb_fast_catch_up, after which the steps carry on, or else at the end:
//
//   hlopb_fast f;
//   if (!hlopb_fast_begin(&f, ...)) return f.result;
//   hlopb_fast_text(&f, name_step);
//   if (!hlopb_fast_catch_up(&f, id_step)) return 0;
//   hlopb_fast_number(&f, id_step);
//   return hlopb_fast_end(&f, ...);
//
// The tables read only fields whose steps are past, so no step finds its field already set.
// The input has slack (see wire/input.h), so a step compares with the message's end only once,
// when it knows where its field stops. That also turns away a tag that it saw past the end.
// All of this is inlined, with constant arguments.
#ifndef HLOPB_MESSAGES_FAST_STEPS_H
#define HLOPB_MESSAGES_FAST_STEPS_H

#include "messages/decode/decoder.h"
#include "messages/decode/share.h"
#include "messages/decode/step.h"

// Its address never escapes, so its members live in registers.
typedef struct hlopb_fast {
  hlopb_decoder *d;
  const hlopb_descriptor *type;
  hlopb_cursor in;
  hlopb_body body;  // Of the length-delimited field being read.
  hlopb_frame frame;
  uint32_t rare_slots;
  uint32_t depth;
  hlopb_word result;
} hlopb_fast;

// Returns false if there is nothing for the steps to do, with the outcome in `result`.
HLOPB_INLINE bool hlopb_fast_begin(hlopb_fast *f, hlopb_decoder *d, const hlopb_descriptor *type,
                                   hlopb_cursor in, uint32_t depth, uint32_t hot_slots,
                                   uint32_t rare_slots, hlopb_word *storage) {
  assert(in.end - in.p <= HLOPB_MAX_FAST_SIZE);
  f->d = d;
  f->type = type;
  f->in = in;
  f->body = (hlopb_body){0};
  f->rare_slots = rare_slots;
  f->depth = depth;
  f->result = (hlopb_word)hlopb_empty_message;
  if (HLOPB_UNLIKELY(in.p == in.end)) return false;
  // With a level to spare, no step needs to check the depth.
  const size_t size = (1 + hot_slots) * sizeof(hlopb_word);
  if (HLOPB_UNLIKELY(depth == 0 || !hlopb_arena_has_low_room(d->arena, size))) {
    f->result = hlopb_decode_by_table(d, type, in.p, in.end, depth);
    return false;
  }
  f->frame = hlopb_frame_at(hlopb_arena_bump(d->arena, size), hot_slots, rare_slots, storage);
  return true;
}

HLOPB_INLINE bool hlopb_fast_done(const hlopb_fast *f) { return f->in.p == f->in.end; }

// Has the tables read the fields numbered below `number`. Returns where they stopped, or NULL.
HLOPB_FOR_GENERATED const uint8_t *hlopb_fast_fields_before(hlopb_decoder *d,
                                                            const hlopb_descriptor *type,
                                                            hlopb_word *message, hlopb_word *side,
                                                            hlopb_cursor in, uint32_t depth,
                                                            uint32_t number);

HLOPB_INLINE hlopb_word hlopb_fast_end(hlopb_fast *f, bool has_maps) {
  if (HLOPB_LIKELY(hlopb_fast_done(f) && !has_maps)) {
    if (HLOPB_USUALLY(!hlopb_frame_has_rare(f->frame, f->rare_slots)))
      return (hlopb_word)f->frame.message;
    hlopb_arena *arena = f->d->arena;
    const size_t most = hlopb_full_side_words(f->rare_slots) * sizeof(hlopb_word);
    if (HLOPB_LIKELY(hlopb_arena_has_low_room(arena, most))) {
      hlopb_word *block = hlopb_arena_bump(arena, most);
      hlopb_arena_trim_to(arena, hlopb_frame_write_side(f->frame, f->rare_slots, block));
      return (hlopb_word)f->frame.message;
    }
  }
  return hlopb_decode_rest(f->d, f->type, f->frame.message, f->frame.side, f->in, f->depth);
}

// Has the tables read any fields that come before the step's. Returns false on failure.
HLOPB_INLINE bool hlopb_fast_catch_up(hlopb_fast *f, hlopb_step step) {
  if (hlopb_step_is_at(step, f->in.p) || hlopb_fast_done(f)) return true;
  f->in.p = hlopb_fast_fields_before(f->d, f->type, f->frame.message, f->frame.side, f->in,
                                     f->depth, step.number);
  return f->in.p != NULL;
}

// If the step's field is next and its length fits in the message, sets `body`. One of 16 KiB or
// more is left to the tables, unless it is a message: steps may be waiting after it.
HLOPB_INLINE bool hlopb_fast_delimited(hlopb_fast *f, hlopb_step step) {
  if (HLOPB_STEP_IS_ABSENT(step, f->in.p)) return false;
  const uint8_t *p = f->in.p + hlopb_step_tag_size(step);
  if (HLOPB_LIKELY(hlopb_peek_medium(p, f->in.end, &f->body))) return true;
  return step.kind == HLOPB_KIND_MESSAGE && hlopb_peek_any_length(p, f->in.end, &f->body);
}

// Stores the field, and moves to where it stops.
HLOPB_INLINE void hlopb_fast_take(hlopb_fast *f, hlopb_step step, hlopb_word word,
                                  const uint8_t *next) {
  hlopb_frame_put(f->frame, step.slot, word);
  if (step.flags & HLOPB_FIELD_HAS_CASE) hlopb_frame_put(f->frame, step.slot + 1, step.number);
  f->in.p = next;
}

// ---- Numbers

HLOPB_INLINE void hlopb_fast_number(hlopb_fast *f, hlopb_step step) {
  if (HLOPB_STEP_IS_ABSENT(step, f->in.p)) return;
  const uint8_t *p = f->in.p + hlopb_step_tag_size(step);
  uint64_t raw = *p;
  if (hlopb_kinds[step.kind].wire_type != HLOPB_WIRE_VARINT) {
    raw = hlopb_load64(p);
    p += hlopb_kinds[step.kind].width;
  } else if (step.kind == HLOPB_KIND_BOOL || step.kind == HLOPB_KIND_ENUM) {
    if (HLOPB_UNLIKELY(*p++ >= 0x80)) return;
  } else if (!hlopb_peek_small(&p, &raw)) {
    const hlopb_varint varint = hlopb_peek_varint(p, f->in.end);
    if (HLOPB_UNLIKELY(varint.size == 0)) return;
    raw = varint.value;
    p += varint.size;
  }
  if (HLOPB_LIKELY(p <= f->in.end))
    hlopb_fast_take(f, step, hlopb_word_from_wire(step.kind, raw), p);
}

// These unpack a short run, and return it as a span; 0 leaves it to the tables and their kernels.
HLOPB_FOR_GENERATED hlopb_word hlopb_fast_short_run64(hlopb_arena *arena, const uint8_t *p,
                                                      size_t size);
HLOPB_FOR_GENERATED hlopb_word hlopb_fast_short_run32(hlopb_arena *arena, const uint8_t *p,
                                                      size_t size);
HLOPB_FOR_GENERATED hlopb_word hlopb_fast_short_bools(hlopb_arena *arena, const uint8_t *p,
                                                      size_t size);

HLOPB_INLINE void hlopb_fast_packed(hlopb_fast *f, hlopb_step step) {
  const size_t width = hlopb_kinds[step.kind].width;
  if (step.kind == HLOPB_KIND_SINT32 || step.kind == HLOPB_KIND_SINT64 ||
      !hlopb_fast_delimited(f, step)) {
    return;
  }
  if (hlopb_kinds[step.kind].wire_type != HLOPB_WIRE_VARINT) {
    const hlopb_body run = f->body;
    if (HLOPB_LIKELY(f->d->direct_views && run.size && run.size % width == 0))
      hlopb_fast_take(f, step, hlopb_span_inline((uintptr_t)run.p, run.size / width), run.end);
    return;
  }
  const hlopb_word span =
      (width == 8   ? hlopb_fast_short_run64
       : width == 4 ? hlopb_fast_short_run32
                    : hlopb_fast_short_bools)(f->d->arena, f->body.p, f->body.size);
  if (HLOPB_LIKELY(span)) hlopb_fast_take(f, step, span, f->body.end);
}

// ---- Strings and bytes

// Makes a span of text that is long, is not ASCII or cannot simply be viewed. Returns 0, which no
// span from here is, to leave the field to the tables.
HLOPB_FOR_GENERATED hlopb_word hlopb_fast_unusual_text(hlopb_decoder *d, const uint8_t *p,
                                                       size_t size, bool validate);

HLOPB_INLINE void hlopb_fast_text(hlopb_fast *f, hlopb_step step) {
  if (!hlopb_fast_delimited(f, step)) return;
  const hlopb_body text = f->body;
  const bool valid = step.kind == HLOPB_KIND_BYTES || hlopb_peek_is_short_ascii(text.p, text.size);
  hlopb_word span = hlopb_span_inline((uintptr_t)text.p, text.size);
  if (HLOPB_SELDOM(!valid || !f->d->direct_views)) {
    span = hlopb_fast_unusual_text(f->d, text.p, text.size, !valid);
    if (HLOPB_UNLIKELY(!span)) return;
  }
  hlopb_fast_take(f, step, span, text.end);
}

// ---- Submessages. From here on, a step that returns false has recorded a failure.

// Takes the field if it is next and empty. Otherwise it is left to the tables.
HLOPB_INLINE void hlopb_fast_empty(hlopb_fast *f, hlopb_step step) {
  const uint8_t *next = f->in.p + hlopb_step_tag_size(step) + 1;
  if (HLOPB_LIKELY(hlopb_step_is_empty_at(step, f->in.p) && next <= f->in.end)) {
    hlopb_fast_take(f, step, (hlopb_word)hlopb_empty_message, next);
  }
}

HLOPB_INLINE bool hlopb_fast_message(hlopb_fast *f, hlopb_step step, const hlopb_descriptor *type) {
  if (!hlopb_fast_delimited(f, step)) return true;
  const hlopb_word message =
      type->fast ? type->fast(f->d, f->body.p, f->body.end, f->depth - 1)
                 : hlopb_decode_message(f->d, type, f->body.p, f->body.end, f->depth - 1);
  hlopb_fast_take(f, step, message, f->body.end);
  return HLOPB_LIKELY(message != 0);
}

// The cache is looked up inline only for a hot field.
HLOPB_INLINE bool hlopb_fast_shared(hlopb_fast *f, hlopb_step step, const hlopb_descriptor *type) {
  if (!hlopb_fast_delimited(f, step)) return true;
  const hlopb_word message =
      hlopb_step_is_hot(step)
          ? hlopb_decode_shared(f->d, type, f->body, f->depth - 1)
          : hlopb_decode_and_share(f->d, type, f->body.p, f->body.end, f->depth - 1);
  hlopb_fast_take(f, step, message, f->body.end);
  return HLOPB_LIKELY(message != 0);
}

// ---- Runs of strings or submessages (fast_runs.c), whose tag has one byte

// `tag` is at `begin`.
HLOPB_FOR_GENERATED hlopb_decoded_run hlopb_fast_read_texts(hlopb_decoder *d, const uint8_t *begin,
                                                            const uint8_t *end, uint8_t tag,
                                                            bool validate);

// Moves the words on the scratch stack from index `first` up to the arena. Returns them as a span,
// or 0 after recording a failure before `next`.
HLOPB_FOR_GENERATED hlopb_word hlopb_fast_pop_run(hlopb_decoder *d, size_t first,
                                                  const uint8_t *next);

// The same for a run that stops at `next`, and may have no element.
HLOPB_INLINE hlopb_decoded_run hlopb_fast_end_run(hlopb_decoder *d, size_t first,
                                                  const uint8_t *next) {
  if (HLOPB_UNLIKELY(d->scratch.size == first)) return (hlopb_decoded_run){0, next};
  const hlopb_word span = hlopb_fast_pop_run(d, first, next);
  return (hlopb_decoded_run){span, span ? next : NULL};
}

HLOPB_INLINE hlopb_decoded_run hlopb_fast_read_messages(hlopb_decoder *d, hlopb_cursor in,
                                                        uint8_t tag, const hlopb_descriptor *type,
                                                        uint32_t depth) {
  const size_t first = d->scratch.size;
  const uint8_t *next = hlopb_decode_elements(d, type, tag, in.p, in.end, depth);
  return HLOPB_LIKELY(next) ? hlopb_fast_end_run(d, first, next) : (hlopb_decoded_run){0, NULL};
}

HLOPB_INLINE bool hlopb_fast_is_at_run(const hlopb_fast *f, hlopb_step step) {
  return hlopb_step_tag_size(step) == 1 && hlopb_step_is_at(step, f->in.p);
}

HLOPB_INLINE bool hlopb_fast_take_run(hlopb_fast *f, hlopb_step step, hlopb_decoded_run run) {
  if (HLOPB_LIKELY(run.span)) hlopb_fast_take(f, step, run.span, run.next);
  return HLOPB_LIKELY(run.next != NULL);
}

HLOPB_INLINE bool hlopb_fast_texts(hlopb_fast *f, hlopb_step step) {
  return !hlopb_fast_is_at_run(f, step) ||
         hlopb_fast_take_run(
             f, step,
             hlopb_fast_read_texts(f->d, f->in.p, f->in.end, (uint8_t)hlopb_step_tag(step),
                                   step.kind == HLOPB_KIND_STRING));
}

HLOPB_INLINE bool hlopb_fast_messages(hlopb_fast *f, hlopb_step step,
                                      const hlopb_descriptor *type) {
  return !hlopb_fast_is_at_run(f, step) ||
         hlopb_fast_take_run(f, step,
                             hlopb_fast_read_messages(f->d, f->in, (uint8_t)hlopb_step_tag(step),
                                                      type, f->depth - 1));
}

#endif  // HLOPB_MESSAGES_FAST_STEPS_H
