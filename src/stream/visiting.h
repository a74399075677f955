// The state of a visit, and the steps that modules (visit.c) and computations share.
#ifndef HLOPB_STREAM_VISITING_H
#define HLOPB_STREAM_VISITING_H

#include <hlopb/visit.h>

#include "stream/lane.h"
#include "stream/scan.h"

// Field numbers.
enum { COMPUTATION_NAME = 1, COMPUTATION_INSTRUCTIONS = 2 };

// The visitor's functions return false when the visit is over, be it by failure or by
// HLOPB_VISIT_STOP.
typedef struct hlopb_visiting {
  hlopb_lane instructions;  // Their strings are views of the window.
  hlopb_lane computation;
  hlopb_lane module;
  hlopb_visitor visitor;
  hlopb_scan scan;
  hlopb_visit_action action;  // What the last call returned.
  size_t computation_index;
  size_t instruction_index;
  size_t rest_size;  // Wire bytes of computations that the instructions' lane may still hold.
  hlopb_frame module_frame;
  hlopb_visit_place module_place;
} hlopb_visiting;

static inline bool hlopb_visit_is_at(const hlopb_level *level, uint32_t number) {
  return level->field && level->head.number == number;
}

// The place of the current field, which is held at `tag` unless that is NULL.
HLOPB_INLINE hlopb_visit_place hlopb_visit_place_of(const hlopb_visiting *v,
                                                    const hlopb_level *level, const uint8_t *tag) {
  const char *wire = (const char *)tag;
  const hlopb_str none = {"", 0};
  return (hlopb_visit_place){
      .parent = level->type,
      .field = level->parent ? level->field : NULL,
      .number = level->head.number,
      .offset = level->offset,
      .size = level->size,
      .wire = tag ? (hlopb_str){wire, level->size} : none,
      .payload = tag ? (hlopb_str){wire + level->head_size, level->size - level->head_size} : none,
      .computation = v->computation_index,
      .instruction = v->instruction_index,
  };
}

static inline bool hlopb_visit_obey(hlopb_visiting *v, hlopb_visit_action action) {
  v->action = action;
  return action != HLOPB_VISIT_STOP;
}

// ---- The rest of a message, which gathers in a frame

static inline bool hlopb_visit_open_rest(hlopb_visiting *v, const hlopb_level *level,
                                         const hlopb_descriptor *type, hlopb_lane *lane,
                                         hlopb_word *storage, hlopb_frame *frame) {
  hlopb_arena *arena = lane->decoder.arena;
  *frame = hlopb_frame_open(arena, type->hot_slots, type->rare_slots, storage);
  return frame->message || hlopb_scan_fail(&v->scan, level, arena->failure);
}

static inline bool hlopb_visit_close_rest(hlopb_visiting *v, const hlopb_level *level,
                                          const hlopb_descriptor *type, hlopb_lane *lane,
                                          hlopb_frame frame) {
  const hlopb_status status = hlopb_decoder_close(&lane->decoder, type, frame);
  return hlopb_scan_check(&v->scan, level, status ? status : hlopb_decoder_settle(&lane->decoder));
}

// A field that does not lead to instructions. A wrapper's has no lane, and is not decoded.
bool hlopb_visit_other_field(hlopb_visiting *v, hlopb_level *level, hlopb_lane *lane,
                             hlopb_frame frame, bool wanted);

// The current field, which is a computation, and perhaps some that follow (visit_computation.c).
bool hlopb_visit_computations(hlopb_visiting *v, hlopb_level *level);

// Hands over the instructions that follow each other from `p` on, in the window and before `end`,
// until a call says otherwise in `v->action`. Returns where it stopped, which may be at one that it
// could not decode. `depth` is theirs (visit_instructions.c).
const uint8_t *hlopb_visit_instructions(hlopb_visiting *v, hlopb_visit_place *place,
                                        const uint8_t *p, const uint8_t *end, uint32_t depth);

// hlopb_lane_attempt in the instructions' lane, for the fields of a computation that follow them.
// `depth` is the computation's.
hlopb_word hlopb_visit_after_instructions(hlopb_visiting *v, const uint8_t *p, const uint8_t *end,
                                          uint32_t depth);

#endif  // HLOPB_STREAM_VISITING_H
