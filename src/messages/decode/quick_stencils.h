// The step of a quick loop that reads a message's last four hot fields at once, where they are
// varints, runs of them or submessages of them. It uses a stencil (wire/stencil.h) made from an
// earlier element. If none fits, the steps for each field run instead, and may make one.
//
// How many bytes are left of the message nearly tells which stencil fits. Those for one size form a
// ring, which is entered at the last that did. A hash of the bytes would be surer, but all of the
// step would wait for it.
#ifndef HLOPB_MESSAGES_QUICK_STENCILS_H
#define HLOPB_MESSAGES_QUICK_STENCILS_H

#include "messages/decode/quick_steps.h"

HLOPB_FOR_GENERATED void hlopb_decoder_forget_stencils(hlopb_decoder *d,
                                                       const hlopb_descriptor *type);

// For the hot fields from `p` up to the `rest`.
HLOPB_FOR_GENERATED void hlopb_quick_make_stencil(hlopb_decoder *d, const uint8_t *p,
                                                  hlopb_cursor rest);

// Due before a loop that uses them.
HLOPB_QUICK void hlopb_quick_use_stencils(hlopb_decoder *d, const hlopb_descriptor *type) {
  if (HLOPB_UNLIKELY(d->stencils.type != type)) hlopb_decoder_forget_stencils(d, type);
}

// No stencil in a ring is longer than the ring's index, so none passes the end of a message.
HLOPB_INLINE size_t hlopb_stencil_ring(hlopb_cursor in) {
  return (size_t)(in.end - in.p) % HLOPB_STENCIL_RINGS;
}

// Reads those four fields, from `slot` on, if a stencil fits. Otherwise it clears them.
HLOPB_QUICK bool hlopb_quick_stamp(hlopb_quick *q, uint32_t slot, bool has_elements) {
  hlopb_decoder *d = q->loop->d;
  size_t index = hlopb_stencil_ring(q->in);
  hlopb_stencil *stencil = d->stencils.rings[index];
  if (HLOPB_CHANCE(!hlopb_wide_fits(stencil, q->in.p), 0.05)) {
    HLOPB_OPAQUE(index);
    hlopb_stencil **ring = &d->stencils.rings[index];
    do {
      stencil = stencil->next;
      if (stencil == *ring) {
        memset(&q->message[slot], 0, HLOPB_STENCIL_WORDS * sizeof *q->message);
        return false;
      }
    } while (!hlopb_wide_fits(stencil, q->in.p));
    *ring = stencil;
  }
  hlopb_unpoison(q->loop->cursor, HLOPB_STENCIL_WORDS * sizeof *q->message);
  hlopb_wide_stamp(stencil, q->in.p, &q->message[slot], q->loop->cursor, has_elements);
  if (has_elements)
    q->loop->cursor = (hlopb_word *)((uint8_t *)q->loop->cursor + stencil->element_bytes);
  q->in.p += stencil->size;
  q->side = stencil->side;
  return true;
}

// For when the steps have read them instead, from `start` on. Few of the misses make a stencil, so
// the common ones come first, and making them never costs more than the steps.
HLOPB_QUICK bool hlopb_quick_learn(const hlopb_quick *q, const uint8_t *start) {
  hlopb_decoder *d = q->loop->d;
  if (q->in.p - start > HLOPB_STENCIL_BYTES || HLOPB_LIKELY(--d->stencils.patience)) return true;
  hlopb_quick_pause(q->loop);
  hlopb_quick_make_stencil(d, start, q->in);
  return hlopb_quick_resume(q->loop);
}

#endif  // HLOPB_MESSAGES_QUICK_STENCILS_H
