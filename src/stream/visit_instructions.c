// The visitor's innermost loop. It is a quick loop (see messages/decode/quick_steps.h) that hands
// each instruction over at once, and then decodes the next into the same memory. The rest of a
// small computation takes the quick steps too.
#include "messages/generated/xla_service_hlo.quick.h"
#include "stream/run.h"
#include "stream/visiting.h"

// Returns whether to go on.
HLOPB_INLINE bool hand_over(hlopb_visiting *v, hlopb_word instruction, hlopb_visit_place *place) {
  const hlopb_visit_action action =
      v->visitor.instruction(v->visitor.context, (const void *)instruction, place);
  place->instruction++;
  if (HLOPB_LIKELY(action == HLOPB_VISIT_CONTINUE)) return true;
  v->action = action;
  return false;
}

// `to_offset` turns an address in the window into an offset.
HLOPB_INLINE void move_place(hlopb_visit_place *place, const uint8_t *tag, hlopb_body body,
                             uintptr_t to_offset) {
  place->offset = (uintptr_t)tag + to_offset;
  place->size = (size_t)(body.end - tag);
  place->wire = (hlopb_str){(const char *)tag, place->size};
  place->payload = (hlopb_str){(const char *)body.p, body.size};
}

static HLOPB_WIDE const uint8_t *visit_quickly(hlopb_visiting *v, hlopb_visit_place *place,
                                               const uint8_t *p, const uint8_t *end, uint32_t depth,
                                               uintptr_t to_offset) {
  hlopb_decoder *d = &v->instructions.decoder;
  hlopb_quick_use_stencils(d, hlopb_HloInstructionProto_descriptor());
  hlopb_quick_prepare(d, depth);
  hlopb_quick_loop loop = hlopb_quick_start(d);
  if (!hlopb_quick_is_roomy(&loop)) return p;
  hlopb_word *const start = loop.cursor;
  const size_t reserved = d->arena->reserved;
  hlopb_body body;
  while (HLOPB_LIKELY(*p == hlopb_tag(COMPUTATION_INSTRUCTIONS, HLOPB_WIRE_BYTES)) &&
         HLOPB_LIKELY(hlopb_peek_even(p + 1, end, &body))) {
    // This comes first, so that nothing more stays in registers.
    move_place(place, p, body, to_offset);
    hlopb_word instruction;
    // One that took another block is left to the way that gives it back.
    if (HLOPB_UNLIKELY(!quick_HloInstructionProto_in_xla_service_hlo(&loop, body, &instruction) ||
                       d->arena->reserved != reserved)) {
      hlopb_quick_pause(&loop);
      hlopb_lane_start_over(&v->instructions);
      return (const uint8_t *)place->wire.data;
    }
    p = body.end;
    const bool more = hand_over(v, instruction, place);
    hlopb_poison(start, (size_t)(loop.cursor - start) * sizeof *start);
    loop.cursor = start;
    if (!more) break;
  }
  hlopb_quick_pause(&loop);
  return p;
}

static HLOPB_WIDE hlopb_word decode_quickly(hlopb_decoder *d, hlopb_body rest, uint32_t depth) {
  hlopb_quick_prepare(d, depth);
  hlopb_quick_loop loop = hlopb_quick_start(d);
  hlopb_word message;
  const bool taken = hlopb_quick_is_roomy(&loop) &&
                     quick_HloComputationProto_in_xla_service_hlo(&loop, rest, &message);
  hlopb_quick_pause(&loop);
  return taken ? message : 0;
}

hlopb_word hlopb_visit_after_instructions(hlopb_visiting *v, const uint8_t *p, const uint8_t *end,
                                          uint32_t depth) {
  const hlopb_descriptor *type = hlopb_HloComputationProto_descriptor();
  hlopb_lane *lane = &v->instructions;
  if (hlopb_may_be_quick(&lane->decoder, type, depth)) {
    const hlopb_word rest =
        decode_quickly(&lane->decoder, (hlopb_body){p, (size_t)(end - p), end}, depth);
    if (HLOPB_LIKELY(rest && !lane->decoder.unsorted)) return rest;
    hlopb_lane_start_over(lane);
    if (lane->decoder.status) return 0;
  }
  return hlopb_lane_attempt(lane, type, p, end, depth);
}

const uint8_t *hlopb_visit_instructions(hlopb_visiting *v, hlopb_visit_place *place,
                                        const uint8_t *p, const uint8_t *end, uint32_t depth) {
  const hlopb_descriptor *type = hlopb_HloInstructionProto_descriptor();
  const hlopb_stream *stream = v->scan.stream;
  const uintptr_t to_offset = stream->end_offset - (uintptr_t)stream->end;
  for (;;) {
    if (hlopb_may_be_quick(&v->instructions.decoder, type, depth))
      p = visit_quickly(v, place, p, end, depth, to_offset);
    hlopb_run run = hlopb_run_at(p, end);
    if (v->action != HLOPB_VISIT_CONTINUE || v->instructions.decoder.status ||
        !hlopb_run_next(&run, COMPUTATION_INSTRUCTIONS))
      return p;
    const hlopb_word harder =
        hlopb_lane_attempt(&v->instructions, type, run.body.p, run.body.end, depth);
    if (!harder) return p;
    move_place(place, p, run.body, to_offset);
    p = run.body.end;
    const bool more = hand_over(v, harder, place);
    hlopb_lane_recycle(&v->instructions);
    if (!more) return p;
  }
}
