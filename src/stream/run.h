// The short cut through a run of a repeated field. The elements that lie whole in the window are
// decoded in one tight loop, and the level learns of them only afterwards.
#ifndef HLOPB_STREAM_RUN_H
#define HLOPB_STREAM_RUN_H

#include "stream/scan.h"

// Its address never escapes, so its members live in registers.
typedef struct hlopb_run {
  const uint8_t *tag;  // Of the current element.
  hlopb_body body;
  const uint8_t *end;
} hlopb_run;

// Whether the elements of the current field, which has been consumed, suit the short cut.
static inline bool hlopb_run_is_possible(const hlopb_scan *scan, const hlopb_level *level) {
  return !scan->spill && hlopb_tag(level->head.number, HLOPB_WIRE_BYTES) < 0x80;
}

// Starts before the next field, and covers at most `most` bytes, up to HLOPB_MAX_FAST_SIZE.
HLOPB_INLINE hlopb_run hlopb_run_begin(const hlopb_scan *scan, const hlopb_level *level,
                                       hlopb_decoder *d, size_t most) {
  const uint8_t *p = scan->stream->p;
  const uint64_t left = level->end - hlopb_window_offset(scan->stream);
  if (most > left) most = left;
  if (most > hlopb_window_size(scan->stream)) most = hlopb_window_size(scan->stream);
  hlopb_scan_show(scan, d, p);
  return (hlopb_run){.body = {p, 0, p}, .end = p + most};
}

// Moves on to the next field if it is an element, spelled the usual way, and all there.
HLOPB_INLINE bool hlopb_run_next(hlopb_run *run, uint32_t number) {
  const uint8_t *tag = run->body.end;
  hlopb_body body;
  if (HLOPB_UNLIKELY(*tag != hlopb_tag(number, HLOPB_WIRE_BYTES) ||
                     !hlopb_peek_delimited(tag + 1, run->end, &body))) {
    return false;
  }
  run->tag = tag;
  run->body = body;
  return true;
}

// Whether a type's generated decoder may be called for an element, in place of
// hlopb_decode_message.
static inline bool hlopb_run_is_direct(const hlopb_descriptor *type) {
  return type->fast && !(type->flags & HLOPB_TYPE_SHARED);
}

// Lets the type's quick loop push the current element and those after it. Returns how many it did.
HLOPB_INLINE size_t hlopb_run_ahead(const hlopb_run *run, hlopb_decoder *d,
                                    const hlopb_descriptor *type, uint32_t depth) {
  const size_t before = d->scratch.size;
  if (hlopb_may_be_quick(d, type, depth)) type->quick(d, run->tag, run->end, *run->tag, depth);
  return d->scratch.size - before;
}

// Consumes the run of `count` elements, and makes the last the current field.
HLOPB_INLINE void hlopb_run_end(const hlopb_scan *scan, hlopb_level *level, hlopb_run run,
                                size_t count) {
  if (count == 0) return;
  level->counts[level->field - level->type->fields] += count;
  level->head_size = (size_t)(run.body.p - run.tag);
  level->size = (size_t)(run.body.end - run.tag);
  scan->stream->p = run.body.end;
  level->offset = hlopb_window_offset(scan->stream) - level->size;
}

#endif  // HLOPB_STREAM_RUN_H
