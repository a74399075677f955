// What a quick loop calls for when a run is odd, or when its steps stop after an inner loop.
#include "messages/decode/fast_steps.h"
#include "messages/decode/quick_runs.h"

hlopb_decoded_run hlopb_quick_decode_run(hlopb_decoder *d, const hlopb_descriptor *type,
                                         hlopb_cursor in) {
  const hlopb_quick_call call = hlopb_quick_call_begin(d);
  hlopb_decoded_run run = type ? hlopb_fast_read_messages(d, in, *in.p, type, d->quick_depth)
                               : hlopb_fast_read_texts(d, in.p, in.end, *in.p, true);
  run.span = hlopb_quick_call_end(d, call, run.span);
  return run;
}

// The rest must drop no sound element. So they go by its true depth, and keep what needs settling.

static uint32_t outer_depth(const hlopb_decoder *d) {
  return d->quick_depth + HLOPB_MAX_QUICK_NESTING;
}

static hlopb_word end_keeping(hlopb_decoder *d, hlopb_quick_call call, hlopb_word value) {
  call.changeable = d->changeable;
  return hlopb_quick_call_end(d, call, value);
}

hlopb_decoded_run hlopb_quick_finish_run(hlopb_decoder *d, const hlopb_descriptor *type,
                                         uint8_t tag, hlopb_cursor rest, size_t first) {
  const hlopb_quick_call call = {.elements = first};
  for (hlopb_body body; *rest.p == tag && hlopb_peek_medium(rest.p + 1, rest.end, &body);) {
    hlopb_quick_call_begin(d);
    hlopb_word element = hlopb_decode_message(d, type, body.p, body.end, outer_depth(d) - 1);
    if (element && !hlopb_stack_push(&d->scratch, element)) element = 0;
    if (!end_keeping(d, call, element)) return (hlopb_decoded_run){0, NULL};
    d->harder_elements++;
    rest.p = type->quick(d, body.end, rest.end, tag);
  }
  return (hlopb_decoded_run){end_keeping(d, call, hlopb_fast_end_run(d, first, rest.p).span),
                             rest.p};
}

HLOPB_COLD hlopb_word hlopb_quick_decode_around(hlopb_decoder *d, const hlopb_descriptor *type,
                                                hlopb_word *message, hlopb_cursor in,
                                                hlopb_cursor run, uint32_t slot) {
  const hlopb_quick_call call = hlopb_quick_call_begin(d);
  const uint32_t depth = outer_depth(d);
  const hlopb_word span = message[slot];
  hlopb_word storage[HLOPB_QUICK_MASKS + HLOPB_QUICK_RARE_SLOTS];
  const hlopb_frame frame = hlopb_frame_at(message, type->hot_slots, type->rare_slots, storage);
  if (!hlopb_decode_fields(d, type, frame, (hlopb_cursor){in.p, run.p}, run.p, depth) ||
      message[slot])
    return end_keeping(d, call, 0);
  message[slot] = span;
  d->harder_elements++;
  return end_keeping(
      d, call,
      hlopb_decode_rest(d, type, message, frame.side, (hlopb_cursor){run.end, in.end}, depth));
}
