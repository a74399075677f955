// The steps of a quick loop (see quick_steps.h) for runs of strings or submessages, whose tag has
// one byte. They let a loop take a small computation whole.
//
// Much may have been decoded by the time that a run turns out to be odd. So these steps call out of
// the loop for it, where the others would drop the element.
#ifndef HLOPB_MESSAGES_QUICK_RUNS_H
#define HLOPB_MESSAGES_QUICK_RUNS_H

#include "messages/decode/quick_steps.h"

enum { HLOPB_QUICK_ROOM_WORDS = HLOPB_QUICK_ROOM / sizeof(hlopb_word) };

HLOPB_QUICK bool hlopb_quick_run_goes_on(const hlopb_quick *q, hlopb_step step, const uint8_t *p) {
  return hlopb_step_is_at(step, p) && HLOPB_LIKELY(p != q->in.end);
}

// For a run whose elements have been written at the cursor.
HLOPB_QUICK bool hlopb_quick_take_run(hlopb_quick *q, hlopb_step step, size_t count,
                                      const uint8_t *next) {
  const hlopb_word *elements = q->loop->cursor;
  hlopb_quick_use(q->loop, count);
  return hlopb_quick_take(q, step, hlopb_span_inline((uintptr_t)elements, count), next);
}

HLOPB_QUICK bool hlopb_quick_take_by_call(hlopb_quick *q, hlopb_step step, hlopb_decoded_run run) {
  return hlopb_quick_resume(q->loop) && HLOPB_LIKELY(run.span) &&
         hlopb_quick_take(q, step, run.span, run.next);
}

HLOPB_QUICK bool hlopb_quick_odd_run(hlopb_quick *q, hlopb_step step,
                                     const hlopb_descriptor *type) {
  hlopb_quick_pause(q->loop);
  return hlopb_quick_take_by_call(q, step, hlopb_quick_decode_run(q->loop->d, type, q->in));
}

// Tags and short lengths are ASCII, so the strings are validated and copied as one.
HLOPB_QUICK bool hlopb_quick_texts(hlopb_quick *q, hlopb_step step) {
  const uint8_t *start = q->in.p;
  if (hlopb_quick_has_room(q->loop)) {
    hlopb_word *spans = q->loop->cursor;
    hlopb_body body = {.end = start};
    for (size_t count = 1; HLOPB_LIKELY(count <= HLOPB_QUICK_ROOM_WORDS &&
                                        hlopb_peek_short(body.end + 1, q->in.end, &body));
         count++) {
      spans[count - 1] = hlopb_span_inline((uintptr_t)body.p, body.size);
      if (hlopb_quick_run_goes_on(q, step, body.end)) continue;
      hlopb_quick_take_run(q, step, count, body.end);
      if (HLOPB_LIKELY(hlopb_quick_keep_texts(q->loop, step, spans, count, start,
                                              (size_t)(body.end - start))))
        return true;
      break;
    }
  }
  q->in.p = start;
  return hlopb_quick_odd_run(q, step, NULL);
}

HLOPB_QUICK bool hlopb_quick_shared_run(hlopb_quick *q, hlopb_step step,
                                        const hlopb_descriptor *type) {
  if (hlopb_quick_has_room(q->loop)) {
    hlopb_body body = {.end = q->in.p};
    for (size_t count = 1; HLOPB_LIKELY(count <= HLOPB_QUICK_ROOM_WORDS &&
                                        hlopb_peek_short(body.end + 1, q->in.end, &body)) &&
                           hlopb_quick_find(q->loop->d, hlopb_message_kind(type), 0, body.p,
                                            body.size, &q->loop->cursor[count - 1]);
         count++) {
      if (!hlopb_step_is_at(step, body.end)) return hlopb_quick_take_run(q, step, count, body.end);
    }
  }
  return hlopb_quick_odd_run(q, step, type);
}

// For a type that has a loop of its own, which is then run inside this one.
HLOPB_QUICK bool hlopb_quick_inner_loop(hlopb_quick *q, hlopb_step step,
                                        const hlopb_descriptor *type) {
  hlopb_quick_loop *loop = q->loop;
  hlopb_decoder *d = loop->d;
  hlopb_quick_pause(loop);
  const size_t first = d->scratch.size;
  const uint8_t *next = type->quick(d, q->in.p, q->in.end, (uint8_t)hlopb_step_tag(step));
  const size_t count = d->scratch.size - first;
  // Whole vectors are copied, so the stack needs words to spare too.
  if (HLOPB_UNLIKELY(hlopb_quick_run_goes_on(q, step, next) || count > HLOPB_QUICK_ROOM_WORDS ||
                     d->scratch.capacity - d->scratch.size < HLOPB_WORDS ||
                     !hlopb_quick_resume(loop) || !hlopb_quick_has_room(loop))) {
    const hlopb_cursor rest = {next, q->in.end};
    return hlopb_quick_take_by_call(
        q, step, hlopb_quick_finish_run(d, type, (uint8_t)hlopb_step_tag(step), rest, first));
  }
  d->scratch.size = first;
  for (size_t i = 0; i < count; i += HLOPB_WORDS) {
    hlopb_wide_store(loop->cursor + i, hlopb_wide_load(d->scratch.words + first + i));
    HLOPB_KEEP_LOOP();
  }
  return hlopb_quick_take_run(q, step, count, next);
}

#endif  // HLOPB_MESSAGES_QUICK_RUNS_H
