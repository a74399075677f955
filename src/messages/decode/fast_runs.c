// Runs of strings or submessages, for the fast decoders.
//
// Most are a few elements that allocate nothing, so their array can grow at the arena's cursor.
// Any other run gathers on the scratch stack.
#include "messages/decode/fast_steps.h"

enum { FEW = 16 };

static hlopb_word *room_for_few(const hlopb_decoder *d) {
  if (HLOPB_UNLIKELY(!hlopb_arena_has_low_room(d->arena, FEW * sizeof(hlopb_word)))) return NULL;
  return hlopb_arena_bump(d->arena, FEW * sizeof(hlopb_word));
}

static hlopb_word keep_few(const hlopb_decoder *d, hlopb_word *elements, size_t count) {
  hlopb_arena_trim_to(d->arena, elements + count);
  return hlopb_span_inline((uintptr_t)elements, count);
}

hlopb_word hlopb_fast_pop_run(hlopb_decoder *d, size_t first, const uint8_t *next) {
  const size_t count = d->scratch.size - first;
  const hlopb_word *run = d->scratch.words + first;
  hlopb_word *elements =
      count <= FEW && first + FEW <= d->scratch.capacity ? room_for_few(d) : NULL;
  if (elements) {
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
    return keep_few(d, elements, count);
  }
  hlopb_word span = 0;
  const hlopb_status status = hlopb_decoder_pop_run(d, &span, first);
  return status ? hlopb_decoder_fail(d, status, next - 1) : span;
}

static HLOPB_COLD hlopb_decoded_run out_of_memory(hlopb_decoder *d, const uint8_t *tag) {
  return (hlopb_decoded_run){hlopb_decoder_fail(d, d->arena->failure, tag), NULL};
}

// ---- Strings. Their tags and short lengths are ASCII, so a run is validated and copied as one.

static HLOPB_NOINLINE hlopb_decoded_run any_texts(hlopb_decoder *d, const uint8_t *begin,
                                                  const uint8_t *end, uint8_t tag, bool validate) {
  const hlopb_decoded_run left_to_the_tables = {0, begin};
  const uint8_t *p = begin;
  size_t count = 0;
  for (hlopb_body body; *p == tag && p != end; p = body.end, count++) {
    if (!hlopb_peek_short(p + 1, end, &body)) return left_to_the_tables;
  }
  const size_t size = (size_t)(p - begin);
  if (count == 0 || (validate && !hlopb_decoder_kernels(d)->is_utf8(begin, size)))
    return left_to_the_tables;

  hlopb_word stretch = 0;
  if (hlopb_decoder_keep_bytes(d, &stretch, begin, size)) return out_of_memory(d, begin);
  const uint8_t *kept = hlopb_span_data(stretch);
  if (!hlopb_span_fits((uintptr_t)kept + size, 0)) return left_to_the_tables;
  hlopb_word span = 0;
  hlopb_word *elements = hlopb_decoder_extend(d, &span, sizeof *elements, count);
  if (!elements) return out_of_memory(d, begin);
  for (size_t i = 0; i < count; i++, kept += 2 + kept[1]) {
    elements[i] = hlopb_span_inline((uintptr_t)kept + 2, kept[1]);
  }
  return (hlopb_decoded_run){span, p};
}

hlopb_decoded_run hlopb_fast_read_texts(hlopb_decoder *d, const uint8_t *p, const uint8_t *end,
                                        uint8_t tag, bool validate) {
  hlopb_word *elements = d->direct_views ? room_for_few(d) : NULL;
  if (HLOPB_LIKELY(elements)) {
    hlopb_body body = {.end = p};
    for (size_t count = 1; count <= FEW && hlopb_peek_short(body.end + 1, end, &body); count++) {
      elements[count - 1] = hlopb_span_inline((uintptr_t)body.p, body.size);
      if (*body.end == tag && body.end != end) continue;
      if (!hlopb_peek_is_ascii(p, (size_t)(body.end - p))) break;
      return (hlopb_decoded_run){keep_few(d, elements, count), body.end};
    }
    hlopb_arena_trim_to(d->arena, elements);
  }
  return any_texts(d, p, end, tag, validate);
}
