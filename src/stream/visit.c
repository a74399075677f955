// The module visitor. It opens the wrappers and the module, whatever their size, and holds only one
// of their other fields at a time.
#include <inttypes.h>

#include "messages/error.h"
#include "stream/visiting.h"

// Field numbers.
enum {
  WRAPPER_CONTENT = 1,  // Each wrapper has the module, or the next wrapper, first.
  MODULE_COMPUTATIONS = 3,
};

bool hlopb_visit_other_field(hlopb_visiting *v, hlopb_level *level, hlopb_lane *lane,
                             hlopb_frame frame, bool wanted) {
  const hlopb_visitor *visitor = &v->visitor;
  if (visitor->wants_field) {
    const hlopb_visit_place place = hlopb_visit_place_of(v, level, NULL);
    wanted = visitor->wants_field(visitor->context, &place);
  }
  const uint8_t *tag = wanted ? hlopb_scan_hold(&v->scan, level) : NULL;
  if (wanted ? !tag : !hlopb_scan_skip(&v->scan, level)) return false;
  if (tag && lane && !hlopb_scan_decode_field(&v->scan, level, &lane->decoder, frame, tag)) {
    return false;
  }
  if (!visitor->field) return true;
  const hlopb_visit_place place = hlopb_visit_place_of(v, level, tag);
  return hlopb_visit_obey(v, visitor->field(visitor->context, &place));
}

// The module, or a wrapper.
static bool visit_message(hlopb_visiting *v, const hlopb_level *level) {
  const hlopb_descriptor *type = level->field->type;
  const bool is_module = type == hlopb_HloModuleProto_descriptor();
  size_t counts[type->field_count];
  hlopb_level inner;
  if (!hlopb_scan_enter(&v->scan, level, &inner, counts)) return false;
  hlopb_scan_step step;
  while ((step = hlopb_scan_next(&v->scan, &inner)) == HLOPB_SCAN_FIELD) {
    bool more;
    if (hlopb_visit_is_at(&inner, is_module ? MODULE_COMPUTATIONS : WRAPPER_CONTENT)) {
      more = is_module ? hlopb_visit_computations(v, &inner) : visit_message(v, &inner);
    } else {
      more = hlopb_visit_other_field(v, &inner, is_module ? &v->module : NULL, v->module_frame,
                                     is_module && v->visitor.module);
    }
    if (!more) return false;
  }
  if (is_module) {
    const uint64_t earlier = v->module_place.size;
    if (!earlier) v->module_place = hlopb_visit_place_of(v, level, NULL);
    v->module_place.size = earlier + inner.offset - level->offset;
  }
  return step == HLOPB_SCAN_END;
}

// A wrapper may have its module in several parts, which merge, so the module's call comes last.
static bool visit_all(hlopb_visiting *v) {
  const hlopb_descriptor *type = hlopb_HloModuleProto_descriptor();
  const hlopb_level *outside = &v->scan.outside;
  hlopb_word storage[hlopb_full_side_words(type->rare_slots)];
  v->module_place = (hlopb_visit_place){.wire = {"", 0}, .payload = {"", 0}};
  if (!hlopb_visit_open_rest(v, outside, type, &v->module, storage, &v->module_frame) ||
      !visit_message(v, outside) ||
      !hlopb_visit_close_rest(v, outside, type, &v->module, v->module_frame)) {
    return false;
  }
  v->module_place.computation = v->computation_index;
  if (v->visitor.module) {
    v->visitor.module(v->visitor.context, (const void *)v->module_frame.message, &v->module_place);
  }
  return true;
}

static bool run(hlopb_visiting *v, const hlopb_descriptor *type, uint32_t depth, bool delimited,
                hlopb_block_source source) {
  hlopb_lane_open(&v->instructions, source, false);
  hlopb_lane_open(&v->computation, source, true);
  hlopb_lane_open(&v->module, source, true);
  v->scan.arena = v->module.decoder.arena;
  v->action = HLOPB_VISIT_CONTINUE;
  v->computation_index = v->instruction_index = v->rest_size = 0;
  const bool finished = hlopb_scan_start(&v->scan, type, depth, delimited) && visit_all(v);
  v->scan.stream->abandoned = !finished;
  hlopb_scan_drop_spill(&v->scan);
  hlopb_lane_close(&v->instructions);
  hlopb_lane_close(&v->computation);
  hlopb_lane_close(&v->module);
  return finished || v->action == HLOPB_VISIT_STOP;
}

static bool holds_module(const hlopb_descriptor *type) {
  return type == hlopb_HloModuleProto_descriptor() || type == hlopb_HloProto_descriptor() ||
         type == hlopb_HloSnapshot_descriptor() ||
         type == hlopb_HloUnoptimizedSnapshot_descriptor();
}

bool hlopb_visit(const hlopb_descriptor *type, hlopb_stream *stream, const hlopb_visitor *visitor,
                 const hlopb_visit_options *options, hlopb_error *error) {
  static const hlopb_visit_options defaults;
  if (!options) options = &defaults;
  const hlopb_decode_options decode_options = {.max_depth = options->max_depth};
  uint32_t depth;
  if (!hlopb_stream_begin(stream, error) || !hlopb_decode_depth(&decode_options, &depth, error)) {
    return false;
  }
  if (!hlopb_is_given(type, "type", error) || !hlopb_is_given(visitor, "visitor", error))
    return false;
  if (!holds_module(type)) {
    hlopb_error_set(error, HLOPB_ERROR_BAD_ARGUMENT,
                    "%s is not a module, an HloProto or a snapshot, so it cannot be visited",
                    type->full_name);
    return false;
  }

  hlopb_budget budget = {.blocks = options->blocks ? *options->blocks : *hlopb_system_blocks(),
                         .left = options->memory_limit ? options->memory_limit : SIZE_MAX};
  const hlopb_block_source source = hlopb_budget_source(&budget);
  const size_t size = sizeof(hlopb_visiting) + _Alignof(hlopb_visiting);
  void *memory = source.allocate(source.context, size);
  bool ok = memory != NULL;
  if (ok) {
    hlopb_visiting *v =
        (hlopb_visiting *)hlopb_round_up((uintptr_t)memory, _Alignof(hlopb_visiting));
    v->visitor = *visitor;
    v->scan = (hlopb_scan){.stream = stream, .error = error};
    ok = run(v, type, depth, options->delimited, source);
    source.release(source.context, memory, size);
  } else {
    hlopb_stream_fail(stream, HLOPB_ERROR_OUT_OF_MEMORY, hlopb_window_offset(stream), error);
  }
  if (ok) return true;
  if (error && error->code == HLOPB_ERROR_OUT_OF_MEMORY && budget.exceeded) {
    hlopb_error_set(error, HLOPB_ERROR_MEMORY_LIMIT,
                    "the memory limit of %zu bytes is reached, at byte %" PRIu64 "%s%s",
                    options->memory_limit, error->offset, *error->path ? " in " : "", error->path);
  }
  hlopb_stream_restore_errno(stream);
  return false;
}
