// A run of message elements: a loop that takes the easy ones for as long as it lasts, a fuller
// decoder for the element that stopped it, and so on.
#include "messages/decode/quick_steps.h"

// While the loop gets nowhere, it is tried less and less, down to once in this many.
enum { MAX_WAIT = 16 };

// The loop for a shared type takes what the cache has.
static HLOPB_WIDE const uint8_t *take_cached(hlopb_decoder *d, const hlopb_descriptor *type,
                                             uint8_t tag, hlopb_cursor in) {
  hlopb_word *top = d->scratch.words + d->scratch.size;
  const hlopb_word *most = d->scratch.words + d->scratch.capacity;
  for (hlopb_body body; *in.p == tag && top != most && hlopb_peek_short(in.p + 1, in.end, &body) &&
                        body.size <= HLOPB_SHORT_KEY &&
                        hlopb_quick_find(d, hlopb_message_kind(type), 0, body.p, body.size, top);
       in.p = body.end) {
    top++;
  }
  d->scratch.size = (size_t)(top - d->scratch.words);
  return in.p;
}

HLOPB_INLINE const uint8_t *take_easy(hlopb_decoder *d, const hlopb_descriptor *type, uint8_t tag,
                                      hlopb_cursor in, uint32_t depth) {
  if (type->flags & HLOPB_TYPE_SHARED) return take_cached(d, type, tag, in);
  hlopb_quick_prepare(d, depth);
  return type->quick(d, in.p, in.end, tag);
}

const uint8_t *hlopb_decode_elements(hlopb_decoder *d, const hlopb_descriptor *type, uint8_t tag,
                                     const uint8_t *p, const uint8_t *end, uint32_t depth) {
  const bool shared = type->flags & HLOPB_TYPE_SHARED;
  const bool has_loop = shared
                            ? d->is_wide && hlopb_share_cannot_be_too_deep(HLOPB_SHORT_KEY, depth)
                            : hlopb_may_be_quick(d, type, depth);
  if (has_loop) p = take_easy(d, type, tag, (hlopb_cursor){p, end}, depth);
  uint32_t setbacks = 0;
  uint32_t wait = 0;
  for (hlopb_body body; *p == tag && hlopb_peek_element(p + 1, end, &body);) {
    const hlopb_word element = shared ? hlopb_decode_shared(d, type, body, depth)
                               : type->fast
                                   ? type->fast(d, body.p, body.end, depth)
                                   : hlopb_decode_message(d, type, body.p, body.end, depth);
    if (!element) return NULL;
    if (!hlopb_stack_push(&d->scratch, element)) {
      hlopb_decoder_fail(d, d->arena->failure, p);
      return NULL;
    }
    p = body.end;
    d->harder_elements += type->quick != NULL;
    if (has_loop && wait-- == 0) {
      p = take_easy(d, type, tag, (hlopb_cursor){p, end}, depth);
      setbacks = p != body.end ? 0 : setbacks + (setbacks < 2 * MAX_WAIT);
      wait = setbacks / 2;
    }
  }
  return p;
}
