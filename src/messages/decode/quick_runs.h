// The steps of a quick loop (see quick_steps.h) for runs of strings or submessages, whose tag has
// one byte. They let a loop take a small computation whole.
//
// An element whose *inner loop* has run is not dropped, but finished by the tables. So no bytes are
// decoded more than twice, which the bound on the arena (docs/security.md) rests on.
#ifndef HLOPB_MESSAGES_QUICK_RUNS_H
#define HLOPB_MESSAGES_QUICK_RUNS_H

#include "messages/decode/quick_steps.h"

// ---- Calls out of the loop (decode_quick_runs.c). A word or a span of 0 drops the element.

// The run at `in.p`: of shared messages, or of strings if `type` is NULL.
HLOPB_FOR_GENERATED hlopb_decoded_run hlopb_quick_decode_run(hlopb_decoder *d,
                                                             const hlopb_descriptor *type,
                                                             hlopb_cursor in);

// A run that an inner loop has left: its elements on the scratch stack from index `first` up, and
// any at the start of `rest`.
HLOPB_FOR_GENERATED hlopb_decoded_run hlopb_quick_finish_run(hlopb_decoder *d,
                                                             const hlopb_descriptor *type,
                                                             uint8_t tag, hlopb_cursor rest,
                                                             size_t first);

// Decodes all of `in` into `message` afresh, but for the `run` that is in `slot`.
HLOPB_FOR_GENERATED hlopb_word hlopb_quick_decode_around(hlopb_decoder *d,
                                                         const hlopb_descriptor *type,
                                                         hlopb_word *message, hlopb_cursor in,
                                                         hlopb_cursor run, uint32_t slot);

// ---- Short runs, whose elements are written straight into the room at the cursor

HLOPB_QUICK bool hlopb_quick_run_goes_on(const hlopb_quick *q, hlopb_step step, const uint8_t *p) {
  return hlopb_step_is_at(step, p) && HLOPB_LIKELY(p != q->in.end);
}

// Moves `q->body` on to the element at this index, unless that is too long or too far.
HLOPB_QUICK bool hlopb_quick_element(hlopb_quick *q, size_t index) {
  return HLOPB_LIKELY(index < HLOPB_QUICK_ROOM_WORDS &&
                      hlopb_peek_short(q->body.end + 1, q->in.end, &q->body));
}

// For any run that the next two do not take.
HLOPB_QUICK bool hlopb_quick_odd_run(hlopb_quick *q, hlopb_step step,
                                     const hlopb_descriptor *type) {
  hlopb_quick_pause(q->loop);
  const hlopb_decoded_run run = hlopb_quick_decode_run(q->loop->d, type, q->in);
  return hlopb_quick_resume(q->loop) && HLOPB_LIKELY(run.span) &&
         hlopb_quick_take(q, step, run.span, run.next);
}

// Tags and short lengths are ASCII, so the strings are validated and copied as one.
HLOPB_QUICK bool hlopb_quick_texts(hlopb_quick *q, hlopb_step step) {
  if (!hlopb_quick_has_room(q->loop)) return false;
  hlopb_word *spans = q->loop->cursor;
  q->body.end = q->in.p;
  for (size_t i = 0; hlopb_quick_element(q, i); i++) {
    spans[i] = hlopb_span_inline((uintptr_t)q->body.p, q->body.size);
    if (hlopb_quick_run_goes_on(q, step, q->body.end)) continue;
    const hlopb_word run = hlopb_quick_keep_run(q->loop, i + 1);
    const size_t size = (size_t)(q->body.end - q->in.p);
    if (HLOPB_UNLIKELY(!hlopb_quick_keep_texts(q->loop, step, spans, i + 1, q->in.p, size))) break;
    return hlopb_quick_take(q, step, run, q->body.end);
  }
  return hlopb_quick_odd_run(q, step, NULL);
}

HLOPB_QUICK bool hlopb_quick_shared_run(hlopb_quick *q, hlopb_step step,
                                        const hlopb_descriptor *type) {
  hlopb_quick_loop *loop = q->loop;
  if (!hlopb_quick_has_room(loop)) return false;
  const hlopb_share_kind kind = hlopb_message_kind(type);
  q->body.end = q->in.p;
  for (size_t i = 0; hlopb_quick_element(q, i); i++) {
    if (!hlopb_quick_find(loop->d, kind, 0, q->body.p, q->body.size, &loop->cursor[i])) break;
    if (hlopb_step_is_at(step, q->body.end)) continue;
    return hlopb_quick_take(q, step, hlopb_quick_keep_run(loop, i + 1), q->body.end);
  }
  return hlopb_quick_odd_run(q, step, type);
}

// ---- A run of a type that has a loop of its own

enum { HLOPB_QUICK_PIECE = 2 * HLOPB_WORDS };

// Copies whole pieces, at least one.
HLOPB_QUICK void hlopb_quick_copy_words(hlopb_word *to, const hlopb_word *from, size_t count) {
  size_t i = 0;
  do {
    hlopb_wide_store(to + i, hlopb_wide_load(from + i));
    hlopb_wide_store(to + i + HLOPB_WORDS, hlopb_wide_load(from + i + HLOPB_WORDS));
    HLOPB_OPAQUE(i);
  } while ((i += HLOPB_QUICK_PIECE) < count);
}

HLOPB_QUICK bool hlopb_quick_inner_loop(hlopb_quick *q, hlopb_step step,
                                        const hlopb_descriptor *type) {
  hlopb_quick_loop *loop = q->loop;
  hlopb_decoder *d = loop->d;
  const uint8_t tag = (uint8_t)hlopb_step_tag(step);
  const size_t first = d->scratch.size;
  hlopb_quick_pause(loop);
  hlopb_decoded_run run = {0, type->quick(d, q->in.p, q->in.end, tag)};
  const size_t count = d->scratch.size - first;
  // Whole pieces are copied, so the stack needs words to spare too.
  if (HLOPB_LIKELY(!hlopb_quick_run_goes_on(q, step, run.next) && count <= HLOPB_QUICK_ROOM_WORDS &&
                   d->scratch.capacity - d->scratch.size >= HLOPB_QUICK_PIECE &&
                   hlopb_quick_resume(loop) && hlopb_quick_has_room(loop))) {
    d->scratch.size = first;
    hlopb_quick_copy_words(loop->cursor, d->scratch.words + first, count);
    run.span = hlopb_quick_keep_run(loop, count);
  } else {
    run = hlopb_quick_finish_run(d, type, tag, (hlopb_cursor){run.next, q->in.end}, first);
    hlopb_quick_resume(loop);
    if (HLOPB_UNLIKELY(!run.span)) return false;
  }
  loop->inner_run = (hlopb_cursor){q->in.p, run.next};
  loop->inner_slot = step.slot;
  return hlopb_quick_take(q, step, run.span, run.next) && hlopb_quick_is_roomy(loop);
}

// For an element whose steps have stopped. Returns whether it is whole now.
HLOPB_QUICK bool hlopb_quick_finish(hlopb_quick_loop *loop, const hlopb_descriptor *type,
                                    hlopb_body in, hlopb_word element) {
  if ((uintptr_t)loop->inner_run.p < (uintptr_t)in.p) return false;
  hlopb_quick_pause(loop);
  element =
      hlopb_quick_decode_around(loop->d, type, (hlopb_word *)element, (hlopb_cursor){in.p, in.end},
                                loop->inner_run, loop->inner_slot);
  hlopb_quick_resume(loop);
  return element != 0;
}

#endif  // HLOPB_MESSAGES_QUICK_RUNS_H
