// Decoding a flat buffer: setting a decoder up, and choosing the way to decode each message.
#include <inttypes.h>

#include "messages/decode/decoder.h"
#include "messages/decode/parts.h"
#include "messages/decode/share.h"
#include "messages/error.h"

// A quick loop lives on what it has seen before, and a smaller input repeats too little.
enum { LEAST_QUICK_SIZE = 4096 };

// Of an instruction. One run of them can be nearly all of the input.
enum { USUAL_ELEMENT_SIZE = 128 };

bool hlopb_decode_depth(const hlopb_decode_options *options, uint32_t *depth, hlopb_error *error) {
  *depth = options && options->max_depth ? options->max_depth : HLOPB_DEFAULT_MAX_DEPTH;
  if (*depth <= HLOPB_MAX_DEPTH) return true;
  hlopb_error_set(error, HLOPB_ERROR_BAD_ARGUMENT, "max_depth is %" PRIu32 "; the most is %d",
                  *depth, HLOPB_MAX_DEPTH);
  return false;
}

void hlopb_decoder_init(hlopb_decoder *d, hlopb_arena *arena, size_t expected_size) {
  d->arena = arena;
  hlopb_stack_init(&d->scratch, arena, d->initial_scratch, HLOPB_INITIAL_SCRATCH_WORDS);
  d->table_only = false;
  d->to_input = 0;
  d->changeable = 0;
  d->unshared_side = 0;
  d->unsorted = NULL;
  d->share_arena = NULL;
  d->kernels = NULL;
  d->is_in_loop = false;
  d->is_wide = expected_size >= LEAST_QUICK_SIZE && hlopb_decoder_kernels(d)->has_wide;
  d->table_fields = d->harder_elements = 0;
  d->status = HLOPB_OK;
  // Only slots in use are cleared, so a small input does not pay for a large cache.
  size_t slots = d->is_wide ? HLOPB_SHARE_SLOTS : 8;
  while (slots < HLOPB_SHARE_SLOTS && slots * 16 < expected_size) slots *= 2;
  d->share_mask = slots - 1;
  d->share_multiplier = UINT64_C(0x9e3779b97f4a7c15);
  hlopb_decoder_forget_shared(d);
}

void hlopb_decoder_set_input(hlopb_decoder *d, const uint8_t *data, size_t size,
                             bool copy_strings) {
  const uintptr_t end = (uintptr_t)data + size;
  d->slack_end = size > HLOPB_SLACK ? end - HLOPB_SLACK : 0;
  d->copy_strings = copy_strings;
  d->direct_views = !copy_strings && hlopb_span_fits(end, 0);
}

hlopb_word hlopb_decoder_fail(hlopb_decoder *d, hlopb_status status, const uint8_t *fault) {
  d->status = status;
  d->fault = (const uint8_t *)((uintptr_t)fault + d->to_input);
  return 0;
}

static inline hlopb_word decode_with_slack(hlopb_decoder *d, const hlopb_descriptor *type,
                                           const uint8_t *p, const uint8_t *end, uint32_t depth) {
  if (type->flags & HLOPB_TYPE_SHARED) return hlopb_decode_and_share(d, type, p, end, depth);
  return type->fast ? type->fast(d, p, end, depth) : hlopb_decode_by_table(d, type, p, end, depth);
}

// Everything inside the patch has slack, so it is never needed twice at once.
static HLOPB_NOINLINE hlopb_word decode_in_patch(hlopb_decoder *d, const hlopb_descriptor *type,
                                                 const uint8_t *p, size_t size, uint32_t depth) {
  const uint8_t *copy = hlopb_patch_fill(&d->patch, p, size);
  const uintptr_t slack_end = d->slack_end;
  const bool direct_views = d->direct_views;
  d->slack_end = UINTPTR_MAX;
  d->direct_views = false;
  d->to_input = (uintptr_t)p - (uintptr_t)copy;
  const hlopb_word message = decode_with_slack(d, type, copy, copy + size, depth);
  d->slack_end = slack_end;
  d->direct_views = direct_views;
  d->to_input = 0;
  return message;
}

hlopb_word hlopb_decode_message(hlopb_decoder *d, const hlopb_descriptor *type, const uint8_t *p,
                                const uint8_t *end, uint32_t depth) {
  if (p == end) return (hlopb_word)hlopb_empty_message;
  if (HLOPB_LIKELY(!d->table_only)) {
    const size_t size = (size_t)(end - p);
    if (HLOPB_LIKELY((uintptr_t)end <= d->slack_end && size <= HLOPB_MAX_FAST_SIZE)) {
      return decode_with_slack(d, type, p, end, depth);
    }
    if (size <= HLOPB_PATCH_SIZE) return decode_in_patch(d, type, p, size, depth);
  }
  // Most of its submessages will have slack, even if it has none.
  return hlopb_decode_by_table(d, type, p, end, depth);
}

const void *hlopb_decode_with(const hlopb_descriptor *type, const void *data, size_t size,
                              hlopb_arena *arena, const hlopb_decode_options *options,
                              hlopb_decode_setup *setup, hlopb_error *error) {
  hlopb_error_clear(error);
  uint32_t depth;
  if (!hlopb_decode_depth(options, &depth, error)) return NULL;
  if (!hlopb_is_given(arena, "arena", error) || !hlopb_is_given(type, "type", error) ||
      (size && !hlopb_is_given(data, "input", error))) {
    return NULL;
  }
  if (size > HLOPB_MAX_MESSAGE_SIZE) {
    hlopb_error_set(error, HLOPB_ERROR_TOO_LARGE,
                    "the input has %zu bytes; a message must be under 32 GiB", size);
    return NULL;
  }
  if (size == 0) return hlopb_empty_message;

  const uint8_t *begin = data;
  hlopb_decoder d;
  if (options && options->threads > 1) {
    const hlopb_cursor in = {begin, begin + size};
    const hlopb_word made = hlopb_decode_in_threads(&d, type, in, arena, options, depth, setup);
    if (made) return (const void *)made;
  }
  hlopb_decoder_init(&d, arena, setup && size < LEAST_QUICK_SIZE ? LEAST_QUICK_SIZE : size);
  hlopb_decoder_set_input(&d, begin, size, options && options->copy_strings);
  if (setup) {
    if (setup->kernels) d.kernels = setup->kernels;
    d.is_wide &= d.kernels->has_wide;
    d.table_only = setup->table_only;
  }
  hlopb_arena_expect(arena, size + size / 2);
  const size_t loan_size = size / USUAL_ELEMENT_SIZE * sizeof(hlopb_word);
  hlopb_word *loan = hlopb_arena_lend(arena, loan_size);
  if (loan) hlopb_stack_init(&d.scratch, arena, loan, loan_size / sizeof *loan);

  hlopb_word message = hlopb_decode_message(&d, type, begin, begin + size, depth);
  if (message && d.unsorted) {
    const hlopb_status status = hlopb_decoder_settle(&d);
    if (status) message = hlopb_decoder_fail(&d, status, begin + size);
  }
  hlopb_decoder_release(&d);
  if (loan) hlopb_arena_end_loan(arena, loan, loan_size);
  if (setup) {
    setup->table_fields = d.table_fields;
    setup->harder_elements = d.harder_elements;
  }
  if (!message) {
    hlopb_error_trace(error, type, begin, begin + size, d.fault);
    hlopb_error_set_at(error, d.status, (uint64_t)(d.fault - begin));
  }
  return (const void *)message;
}

const void *hlopb_decode(const hlopb_descriptor *type, const void *data, size_t size,
                         hlopb_arena *arena, const hlopb_decode_options *options,
                         hlopb_error *error) {
  return hlopb_decode_with(type, data, size, arena, options, NULL, error);
}
