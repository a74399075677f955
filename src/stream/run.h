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

// Whether the elements of the current field suit the short cut.
static inline bool hlopb_run_is_possible(const hlopb_scan *scan, const hlopb_level *level) {
  return !scan->spill && hlopb_tag(level->head.number, HLOPB_WIRE_BYTES) < 0x80;
}

// A run that is just before `p`.
HLOPB_INLINE hlopb_run hlopb_run_at(const uint8_t *p, const uint8_t *end) {
  return (hlopb_run){.tag = p, .body = {p, 0, p}, .end = end};
}

// Starts at the first byte not consumed, and covers at most HLOPB_MAX_FAST_SIZE.
HLOPB_INLINE hlopb_run hlopb_run_begin(const hlopb_scan *scan, const hlopb_level *level,
                                       hlopb_decoder *d) {
  const uint8_t *p = scan->stream->p;
  const uint64_t left = level->end - hlopb_window_offset(scan->stream);
  size_t most = HLOPB_MAX_FAST_SIZE;
  if (most > left) most = left;
  if (most > hlopb_window_size(scan->stream)) most = hlopb_window_size(scan->stream);
  hlopb_scan_show(scan, d, p);
  return hlopb_run_at(p, p + most);
}

// Moves on to the next field if it is an element, spelled the usual way, and all there.
HLOPB_INLINE bool hlopb_run_next(hlopb_run *run, uint32_t number) {
  const uint8_t *tag = run->body.end;
  hlopb_body body;
  if (HLOPB_UNLIKELY(*tag != hlopb_tag(number, HLOPB_WIRE_BYTES))) return false;
  if (!hlopb_peek_element(tag + 1, run->end, &body)) return false;
  run->tag = tag;
  run->body = body;
  return true;
}

// Consumes the bytes before `p`, which hold `count` elements that the level has not counted.
HLOPB_INLINE void hlopb_run_consume(const hlopb_scan *scan, hlopb_level *level, const uint8_t *p,
                                    size_t count) {
  level->counts[level->field - level->type->fields] += count;
  scan->stream->p = p;
}

// Makes the current element, which is counted and not yet consumed, the level's current field.
HLOPB_INLINE void hlopb_run_point_at(const hlopb_scan *scan, hlopb_level *level, hlopb_run run) {
  scan->stream->p = run.tag;
  level->offset = hlopb_window_offset(scan->stream);
  level->head.value = run.body.size;
  level->head_size = (size_t)(run.body.p - run.tag);
  level->size = (size_t)(run.body.end - run.tag);
}

#endif  // HLOPB_STREAM_RUN_H
