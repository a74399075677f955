// The fast decoders: one step of messages/decode/fast_steps.h for each fast field.
#include "emit.h"
#include "messages/field.h"

static const char signature[] =
    "hlopb_word $Pfast_decode_$S(hlopb_decoder *d, const uint8_t *p, const uint8_t *end, "
    "uint32_t depth)";

static bool has_step(const gen_field *field) { return field->fast; }

static const char *step_code(gen_scope scope) {
  const gen_field *field = scope.field;
  if (hlopb_kind_is_text(field->kind)) {
    return field->repeated ? "if (!hlopb_fast_texts(&f, step_$f)) return 0;"
                           : "hlopb_fast_text(&f, step_$f);";
  }
  if (!field->message) {
    return field->repeated ? "hlopb_fast_packed(&f, step_$f);" : "hlopb_fast_number(&f, step_$f);";
  }
  if (!field->repeated && field->message->usually_empty) return "hlopb_fast_empty(&f, step_$f);";
  return gen_format("if (!hlopb_fast_%s(&f, step_$f, %s)) return 0;",
                    field->repeated          ? "messages"
                    : field->message->shared ? "shared"
                                             : "message",
                    gen_table_address(scope));
}

static void emit_step(gen_scope scope, const gen_field *field, const char *indent) {
  const gen_scope in_field = gen_in_field(scope, field);
  gen_emit_indented(in_field, indent, step_code(in_field));
}

static void emit_steps(gen_scope scope, const gen_list *steps) {
  for (size_t first = 0; first < steps->size;) {
    const size_t next = gen_next_straight_step(steps, first);
    const gen_field *goal = next < steps->size ? steps->items[next] : NULL;
    const bool gap = goal && gen_has_gap(scope.message, steps, first, next);
    // One test passes over a stretch of rare fields, when the hot one after them or the end is
    // next.
    if (next > first || gap) {
      const gen_scope at_goal = gen_in_field(scope, goal);
      gen_emit(at_goal, goal ? "  if (HLOPB_SELDOM(!hlopb_step_is_at(step_$f, f.in.p))) {"
                             : "  if (HLOPB_SELDOM(!hlopb_fast_done(&f))) {");
      for (size_t i = first; i < next; i++) emit_step(scope, steps->items[i], "    ");
      if (gap) gen_emit(at_goal, "    if (!hlopb_fast_catch_up(&f, step_$f)) return 0;");
      gen_emit(scope, "  }");
    }
    if (goal) emit_step(scope, goal, "  ");
    first = next + 1;
  }
}

void gen_emit_fast_decoder(gen_scope scope) {
  gen_name(scope, "$Pfast_decode_$S");
  gen_emit(scope, gen_format("\nstatic %s {", signature));
  const gen_list steps = gen_emit_step_constants(scope, has_step);
  gen_emit(
      scope,
      gen_format("  enum { HOT_SLOTS = %u, RARE_SLOTS = %u };\n"
                 "  hlopb_word side[(RARE_SLOTS + 63) / 64 + RARE_SLOTS];\n"
                 "  hlopb_fast f;\n"
                 "  if (!hlopb_fast_begin(&f, d, &$D, (hlopb_cursor){p, end}, depth, HOT_SLOTS, "
                 "RARE_SLOTS, side)) return f.result;",
                 scope.message->hot_slots, scope.message->rare_slots));
  emit_steps(scope, &steps);
  gen_emit(scope, gen_format("  return hlopb_fast_end(&f, /*has_maps=*/%s);\n}",
                             gen_has_maps(scope.message) ? "true" : "false"));
}
