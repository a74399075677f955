// Runs of strings or submessages, for the fast decoders. They gather on the scratch stack.
#include "messages/decode/fast_steps.h"

enum { FEW = 16 };

hlopb_word hlopb_fast_pop_run(hlopb_decoder *d, size_t first, const uint8_t *next) {
  const size_t count = d->scratch.size - first;
  const hlopb_word *run = d->scratch.words + first;
  if (count <= FEW && first + FEW <= d->scratch.capacity &&
      hlopb_arena_has_low_room(d->arena, FEW * sizeof *run)) {
    hlopb_word *elements = hlopb_arena_bump(d->arena, FEW * sizeof *run);
    // A word at a time, as they were just stored: a wider load would have to wait for the cache.
    // It copies 2, 10 or all 16, so that there are few branches to guess.
#pragma GCC unroll 16
    for (size_t i = 0; i < FEW; i++) {
      if (i % 8 == 2 && i >= count) break;
      hlopb_word word = run[i];
      HLOPB_OPAQUE(word);
      elements[i] = word;
    }
    d->scratch.size = first;
    hlopb_arena_trim_to(d->arena, elements + count);
    return hlopb_span_inline((uintptr_t)elements, count);
  }
  hlopb_word span = 0;
  const hlopb_status status = hlopb_decoder_pop_run(d, &span, first);
  return status ? hlopb_decoder_fail(d, status, next - 1) : span;
}

static HLOPB_COLD hlopb_decoded_run out_of_memory(hlopb_decoder *d, const uint8_t *tag) {
  return (hlopb_decoded_run){hlopb_decoder_fail(d, d->arena->failure, tag), NULL};
}

// Their tags and short lengths are ASCII, so a run of strings is validated and copied as one.
hlopb_decoded_run hlopb_fast_read_texts(hlopb_decoder *d, const uint8_t *begin, const uint8_t *end,
                                        uint8_t tag, bool validate) {
  const hlopb_decoded_run left_to_the_tables = {0, begin};
  hlopb_stack *scratch = &d->scratch;
  const size_t first = scratch->size;
  // These spans count from `begin`.
  hlopb_body body = {.end = begin};
  bool is_short;
  while ((is_short = hlopb_peek_short(body.end + 1, end, &body))) {
    if (!hlopb_stack_push(scratch, hlopb_span_inline((uintptr_t)(body.p - begin), body.size))) {
      scratch->size = first;
      return out_of_memory(d, begin);
    }
    if (*body.end != tag || body.end == end) break;
  }
  const size_t top = scratch->size;
  scratch->size = first;
  if (!is_short) return left_to_the_tables;

  const size_t size = (size_t)(body.end - begin);
  if (validate && !hlopb_peek_is_ascii(begin, size) &&
      !hlopb_decoder_kernels(d)->is_utf8(begin, size))
    return left_to_the_tables;
  hlopb_word stretch = 0;
  if (hlopb_decoder_keep_bytes(d, &stretch, begin, size)) return out_of_memory(d, begin);
  const uintptr_t kept = (uintptr_t)hlopb_span_data(stretch);
  if (!hlopb_span_fits(kept + size, 0)) return left_to_the_tables;
  hlopb_word span = 0;
  hlopb_word *elements = hlopb_decoder_extend(d, &span, sizeof *elements, top - first);
  if (!elements) return out_of_memory(d, begin);
  for (size_t i = first; i < top; i++) *elements++ = scratch->words[i] + hlopb_span_inline(kept, 0);
  return (hlopb_decoded_run){span, body.end};
}
