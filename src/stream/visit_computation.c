// Visiting one computation: by a short cut if the window holds all of it, and otherwise, or from
// wherever the short cut meets something unusual, a field at a time.
#include "stream/run.h"
#include "stream/visiting.h"

// In wire bytes: the most that the short cut takes after the instructions, and how much of that the
// instructions' lane gathers before it is recycled. So it seldom fills its home.
enum { MAX_REST = 4096, RECYCLE_AFTER = 1024 };

// How far the short cut came.
typedef struct head_start {
  const uint8_t *p;  // The next field, or NULL if no call has been made.
  hlopb_str name;
} head_start;

// ---- A field at a time

// The current instruction, and those that follow it in the window.
static bool visit_instructions(hlopb_visiting *v, hlopb_level *level) {
  hlopb_scan *scan = &v->scan;
  hlopb_decoder *d = &v->instructions.decoder;
  if (!v->visitor.instruction) {
    v->instruction_index++;
    return hlopb_scan_skip(scan, level);
  }
  const uint8_t *tag = hlopb_scan_hold(scan, level);
  const hlopb_word instruction = tag ? hlopb_scan_decode_message(scan, level, d, tag) : 0;
  if (!instruction || !hlopb_scan_check(scan, level, hlopb_decoder_settle(d))) return false;
  hlopb_visit_place place = hlopb_visit_place_of(v, level, tag);
  v->action = v->visitor.instruction(v->visitor.context, (const void *)instruction, &place);
  hlopb_lane_recycle(&v->instructions);
  place.instruction = ++v->instruction_index;
  if (v->action == HLOPB_VISIT_CONTINUE && hlopb_run_is_possible(scan, level)) {
    const hlopb_run run = hlopb_run_begin(scan, level, d);
    const uint8_t *p = hlopb_visit_instructions(v, &place, run.tag, run.end, level->depth - 1);
    hlopb_run_consume(scan, level, p, place.instruction - v->instruction_index);
    v->instruction_index = place.instruction;
  }
  return v->action != HLOPB_VISIT_STOP;
}

static bool begin_computation(hlopb_visiting *v, const hlopb_level *level, hlopb_frame frame) {
  if (!v->visitor.begin_computation) return true;
  const hlopb_field *field = hlopb_find_field(level->field->type, COMPUTATION_NAME);
  const hlopb_str name = hlopb_word_str(*hlopb_frame_slot(frame, field->slot));
  const hlopb_visit_place place = hlopb_visit_place_of(v, level, NULL);
  return hlopb_visit_obey(v, v->visitor.begin_computation(v->visitor.context, name, &place));
}

// Reads up to the end of the computation, or until a call says to skip it.
static bool visit_computation_fields(hlopb_visiting *v, hlopb_level *inner, hlopb_frame frame,
                                     bool begun) {
  const bool wanted = v->visitor.begin_computation || v->visitor.computation;
  v->action = HLOPB_VISIT_CONTINUE;
  while (v->action != HLOPB_VISIT_SKIP) {
    const hlopb_scan_step step = hlopb_scan_next(&v->scan, inner);
    if (step == HLOPB_SCAN_FAILED) return false;
    // An attempt at this field may have run out of memory.
    if (!hlopb_scan_check(&v->scan, inner, v->instructions.decoder.status)) return false;
    if (step == HLOPB_SCAN_FIELD && !hlopb_visit_is_at(inner, COMPUTATION_INSTRUCTIONS)) {
      if (!hlopb_visit_other_field(v, inner, &v->computation, frame, wanted)) return false;
      continue;
    }
    if (!begun && !begin_computation(v, inner->parent, frame)) return false;
    begun = true;
    if (step == HLOPB_SCAN_END || v->action == HLOPB_VISIT_SKIP) break;
    if (!visit_instructions(v, inner)) return false;
  }
  return true;
}

// Brings a computation that has just been opened to where the short cut stopped.
static bool catch_up(hlopb_visiting *v, hlopb_level *inner, hlopb_frame frame, head_start start) {
  const hlopb_field *name = hlopb_find_field(inner->type, COMPUTATION_NAME);
  const hlopb_field *instructions = hlopb_find_field(inner->type, COMPUTATION_INSTRUCTIONS);
  inner->counts[instructions - inner->type->fields] = v->instruction_index;
  v->scan.stream->p = start.p;
  hlopb_arena *arena = v->computation.decoder.arena;
  return hlopb_span_copy_bytes(arena, hlopb_frame_slot(frame, name->slot), start.name.data,
                               start.name.size) ||
         hlopb_scan_fail(&v->scan, inner->parent, arena->failure);
}

static HLOPB_NOINLINE bool visit_opened(hlopb_visiting *v, const hlopb_level *level,
                                        head_start start) {
  hlopb_scan *scan = &v->scan;
  const hlopb_descriptor *type = level->field->type;
  size_t counts[type->field_count];
  hlopb_word storage[hlopb_full_side_words(type->rare_slots)];
  hlopb_level inner;
  hlopb_frame frame;
  if (!hlopb_scan_enter(scan, level, &inner, counts) ||
      !hlopb_visit_open_rest(v, level, type, &v->computation, storage, &frame) ||
      (start.p && !catch_up(v, &inner, frame, start)) ||
      !visit_computation_fields(v, &inner, frame, start.p != NULL)) {
    return false;
  }
  if (v->action == HLOPB_VISIT_SKIP) {
    const uint64_t left = inner.end - hlopb_window_offset(scan->stream);
    if (!hlopb_scan_check(scan, level, hlopb_window_take(scan->stream, NULL, left))) return false;
  } else if (v->visitor.computation) {
    if (!hlopb_visit_close_rest(v, level, type, &v->computation, frame)) return false;
    const hlopb_visit_place place = hlopb_visit_place_of(v, level, NULL);
    if (!hlopb_visit_obey(
            v, v->visitor.computation(v->visitor.context, (const void *)frame.message, &place))) {
      return false;
    }
  }
  hlopb_lane_recycle(&v->computation);
  return true;
}

// ---- The short cut. An optimised module has thousands of computations, of a few instructions
// each.

// What stays the same from one computation to the next.
typedef struct short_cut {
  uint32_t depth;  // Of a computation.
  uint32_t name_slot;
  hlopb_visit_place computation;
  hlopb_visit_place instruction;
} short_cut;

// The computation without its instructions, from the fields after them. NULL if these are unusual.
static hlopb_word *decode_rest(hlopb_visiting *v, const short_cut *cut, head_start start,
                               const uint8_t *end) {
  const size_t size = (size_t)(end - start.p);
  if (size == 0 || size > MAX_REST) return NULL;
  hlopb_word *rest = (hlopb_word *)hlopb_visit_after_instructions(v, start.p, end, cut->depth);
  v->rest_size += size;
  if (!rest || rest[cut->name_slot] || rest[cut->instruction.field->slot]) return NULL;
  rest[cut->name_slot] = hlopb_span_inline((uintptr_t)start.name.data, start.name.size);
  return rest;
}

// Returns whether that was all of the computation's calls. If not, `start` says how far it came.
static bool take_short_cut(hlopb_visiting *v, short_cut *cut, hlopb_body body, head_start *start) {
  const hlopb_visitor *visitor = &v->visitor;
  hlopb_body name;
  start->p = NULL;
  if (*body.p != hlopb_tag(COMPUTATION_NAME, HLOPB_WIRE_BYTES) ||
      !hlopb_peek_medium(body.p + 1, body.end, &name) || !hlopb_peek_is_ascii(name.p, name.size) ||
      name.end == body.end || *name.end != hlopb_tag(COMPUTATION_INSTRUCTIONS, HLOPB_WIRE_BYTES)) {
    return false;
  }
  start->name = (hlopb_str){(const char *)name.p, name.size};
  cut->computation.computation = cut->instruction.computation = v->computation_index;
  cut->computation.instruction = cut->instruction.instruction = 0;
  v->action = visitor->begin_computation
                  ? visitor->begin_computation(visitor->context, start->name, &cut->computation)
                  : HLOPB_VISIT_CONTINUE;
  if (v->action != HLOPB_VISIT_CONTINUE) return true;

  start->p = hlopb_visit_instructions(v, &cut->instruction, name.end, body.end, cut->depth - 1);
  if (v->action != HLOPB_VISIT_CONTINUE) return true;
  const hlopb_word *rest = decode_rest(v, cut, *start, body.end);
  if (!rest) {
    v->instruction_index = cut->instruction.instruction;
    return false;
  }
  cut->computation.instruction = cut->instruction.instruction;
  if (visitor->computation)
    v->action = visitor->computation(visitor->context, (const void *)rest, &cut->computation);
  if (v->rest_size > RECYCLE_AFTER) {
    hlopb_lane_recycle(&v->instructions);
    v->rest_size = 0;
  }
  return true;
}

static bool may_take_short_cut(const hlopb_visiting *v, const hlopb_level *level,
                               const short_cut *cut) {
  const hlopb_visitor *visitor = &v->visitor;
  return visitor->instruction && !visitor->wants_field && !visitor->field && level->depth > 1 &&
         v->instructions.decoder.direct_views && cut->name_slot < HLOPB_RARE &&
         cut->instruction.field->slot < HLOPB_RARE;
}

bool hlopb_visit_computations(hlopb_visiting *v, hlopb_level *level) {
  const hlopb_descriptor *type = level->field->type;
  const hlopb_field *field = hlopb_find_field(type, COMPUTATION_INSTRUCTIONS);
  short_cut cut = {.depth = level->depth - 1,
                   .name_slot = hlopb_find_field(type, COMPUTATION_NAME)->slot,
                   .computation = hlopb_visit_place_of(v, level, NULL),
                   .instruction = {.parent = type, .field = field, .number = field->number}};
  hlopb_run run = hlopb_run_begin(&v->scan, level, &v->instructions.decoder);
  head_start start = {.p = NULL};
  if (may_take_short_cut(v, level, &cut) && hlopb_run_next(&run, level->head.number)) {
    for (;;) {
      cut.computation.offset = hlopb_window_offset(v->scan.stream);
      cut.computation.size = (size_t)(run.body.end - run.tag);
      if (!take_short_cut(v, &cut, run.body, &start)) break;
      v->computation_index++;
      const bool more = v->action != HLOPB_VISIT_STOP;
      v->scan.stream->p = run.body.end;
      if (!more || !hlopb_run_next(&run, level->head.number)) return more;
      hlopb_run_consume(&v->scan, level, run.tag, 1);
    }
    hlopb_run_point_at(&v->scan, level, run);
    hlopb_lane_recycle(&v->instructions);
  }
  const bool more = visit_opened(v, level, start);
  v->computation_index++;
  v->instruction_index = 0;
  return more;
}
