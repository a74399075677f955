// The frame of a quick loop (see quick_steps.h): moving from element to element, and its memory.
//
// The loop takes memory at its own copy of the arena's cursor, in two ways. *Fixed* amounts, such
// as a message's hot slots, need no check: every check leaves HLOPB_QUICK_FIXED_WORDS over, and
// hlopb-gen sees that no element takes more. Any other amount comes out of the *room* that a check
// finds. What a dropped element took stays taken, as the cache may point into it.
#ifndef HLOPB_MESSAGES_QUICK_LOOP_H
#define HLOPB_MESSAGES_QUICK_LOOP_H

#include "messages/decode/decoder.h"
#include "messages/decode/step.h"
#include "wire/wide.h"

#define HLOPB_QUICK HLOPB_INLINE HLOPB_WIDE

enum { HLOPB_QUICK_ROOM = 512, HLOPB_QUICK_ROOM_WORDS = HLOPB_QUICK_ROOM / sizeof(hlopb_word) };

typedef struct hlopb_quick_loop {
  hlopb_decoder *d;
  hlopb_word *cursor;
  // The run that an inner loop took last (quick_runs.h).
  hlopb_cursor inner_run;
  uint32_t inner_slot;
} hlopb_quick_loop;

// Due whenever the arena may have moved to another block.
HLOPB_INLINE void hlopb_quick_measure(hlopb_decoder *d) {
  // With no room the loop stops, and so lets the owner of a share arena empty it.
  const uintptr_t end = hlopb_decoder_shares_too_much(d) ? 0 : d->arena->low_end;
  d->quick_last_room =
      end ? end - HLOPB_QUICK_ROOM - HLOPB_QUICK_FIXED_WORDS * sizeof(hlopb_word) : 0;
}

// Due before any loop but an inner one. `depth` is that of its elements.
HLOPB_INLINE void hlopb_quick_prepare(hlopb_decoder *d, uint32_t depth) {
  d->quick_depth = depth - HLOPB_MAX_QUICK_NESTING;
  hlopb_quick_measure(d);
}

HLOPB_QUICK hlopb_quick_loop hlopb_quick_start(hlopb_decoder *d) {
  return (hlopb_quick_loop){.d = d, .cursor = (hlopb_word *)d->arena->cursor};
}

HLOPB_QUICK bool hlopb_quick_is_roomy(const hlopb_quick_loop *loop) {
  return HLOPB_LIKELY((uintptr_t)loop->cursor <= loop->d->quick_last_room);
}

// The arena gets its cursor back at the end, and around a call that may use it.
HLOPB_QUICK void hlopb_quick_pause(const hlopb_quick_loop *loop) {
  loop->d->arena->cursor = (uint8_t *)loop->cursor;
}

HLOPB_QUICK bool hlopb_quick_resume(hlopb_quick_loop *loop) {
  loop->cursor = (hlopb_word *)loop->d->arena->cursor;
  return hlopb_quick_is_roomy(loop);
}

// Whether the field at `p` is another element, with a one-byte tag. If so, sets `body`.
HLOPB_QUICK bool hlopb_quick_next(const hlopb_quick_loop *loop, const uint8_t *p,
                                  const uint8_t *end, uint8_t tag, hlopb_body *body) {
  return HLOPB_LIKELY(*p == tag) &&
         HLOPB_LIKELY(loop->d->scratch.size != loop->d->scratch.capacity) &&
         hlopb_quick_is_roomy(loop) && HLOPB_LIKELY(hlopb_peek_even(p + 1, end, body));
}

HLOPB_QUICK void hlopb_quick_keep(const hlopb_quick_loop *loop, hlopb_word element) {
  hlopb_stack *scratch = &loop->d->scratch;
  scratch->words[scratch->size++] = element;
}

// Takes a fixed amount.
HLOPB_QUICK hlopb_word *hlopb_quick_fixed(hlopb_quick_loop *loop, size_t words) {
  hlopb_word *memory = loop->cursor;
  loop->cursor += words;
  assert((uint8_t *)loop->cursor <= loop->d->arena->end);
  hlopb_unpoison(memory, words * sizeof *memory);
  return memory;
}

// Whether HLOPB_QUICK_ROOM bytes may be written at the cursor.
HLOPB_QUICK bool hlopb_quick_has_room(const hlopb_quick_loop *loop) {
  if (!hlopb_quick_is_roomy(loop)) return false;
  hlopb_unpoison(loop->cursor, HLOPB_QUICK_ROOM);
  return true;
}

// Keeps the first `words` of that room.
HLOPB_QUICK void hlopb_quick_use(hlopb_quick_loop *loop, size_t words) {
  loop->cursor += words;
  hlopb_poison(loop->cursor, HLOPB_QUICK_ROOM - words * sizeof(hlopb_word));
}

// The same for the elements of an array. Returns their span.
HLOPB_QUICK hlopb_word hlopb_quick_keep_run(hlopb_quick_loop *loop, size_t count) {
  const hlopb_word span = hlopb_span_inline((uintptr_t)loop->cursor, count);
  hlopb_quick_use(loop, count);
  return span;
}

// ---- Calls out of the loop, which lie between these two. No loop runs inside one.

typedef struct hlopb_quick_call {
  size_t elements;
  size_t changeable;
} hlopb_quick_call;

HLOPB_INLINE hlopb_quick_call hlopb_quick_call_begin(hlopb_decoder *d) {
  d->is_in_loop = true;
  return (hlopb_quick_call){d->scratch.size, d->changeable};
}

// Returns `value`, or 0 to drop the element. A fault is left for the fuller decoder to find again,
// and so is anything that needs settling.
HLOPB_INLINE hlopb_word hlopb_quick_call_end(hlopb_decoder *d, hlopb_quick_call call,
                                             hlopb_word value) {
  d->is_in_loop = false;
  hlopb_quick_measure(d);
  if (HLOPB_LIKELY(value && d->changeable == call.changeable)) return value;
  d->scratch.size = call.elements;
  // The fault may be the loop's own, as it allows for less depth than there is.
  if (d->status != HLOPB_ERROR_OUT_OF_MEMORY) d->status = HLOPB_OK;
  return 0;
}

// ---- What the cache lacks (decode_for_quick.c)

// A submessage.
HLOPB_FOR_GENERATED hlopb_word hlopb_quick_decode(hlopb_decoder *d, const hlopb_descriptor *type,
                                                  const uint8_t *p, size_t size);

// A side block with the rare fields in [p, end), and those of `base`, unless that is 0.
HLOPB_FOR_GENERATED hlopb_word hlopb_quick_decode_side(hlopb_decoder *d,
                                                       const hlopb_descriptor *type,
                                                       hlopb_word base, const uint8_t *p,
                                                       const uint8_t *end);

#endif  // HLOPB_MESSAGES_QUICK_LOOP_H
