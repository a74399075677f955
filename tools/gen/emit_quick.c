// Writing the quick loops, as quick_plan.c has planned them.
#include "emit.h"
#include "wire/stencil.h"

static bool has_step(const gen_field *field) { return field->step != GEN_STEP_NONE; }

static bool is_required(const gen_field *field) {
  return field->always && !field->seldom && !field->repeated;
}

// Each file that inlines a body has its own, so the name includes the file's.
static const char *body_name(gen_scope scope, const gen_message *message) {
  return gen_format("quick_%s_in_%s", message->short_name, scope.file->stem);
}

// ---- One message's steps

static const char *step_code(gen_scope scope) {
  const gen_field *field = scope.field;
  if (field->step == GEN_STEP_INLINED) {
    return gen_format(
        "if (HLOPB_UNLIKELY(!hlopb_quick_body(&q, step_$f))) return false;\n"
        "if (HLOPB_UNLIKELY(!%s(loop, q.body, &q.message[$s]))) return false;\n"
        "q.in.p = q.body.end;",
        body_name(scope, field->message));
  }
  static const char *const names[] = {
      [GEN_STEP_NUMBER] = "number",
      [GEN_STEP_PACKED] = "packed",
      [GEN_STEP_TEXT] = "text",
      [GEN_STEP_TEXTS] = "texts",
      [GEN_STEP_SHARED] = "shared",
      [GEN_STEP_SHARED_RUN] = "shared_run",
      [GEN_STEP_INNER_LOOP] = "inner_loop",
  };
  return gen_format("if (!hlopb_quick_%s(&q, step_$f%s)) return false;", names[field->step],
                    field->message ? gen_format(", %s", gen_table_address(scope)) : "");
}

static bool is_short_name(const gen_field *field) {
  return field->kind == HLOPB_KIND_STRING && is_required(field) && field->number < 16;
}

static void emit_optional(gen_scope scope, const char *indent) {
  gen_emit_indented(scope, indent,
                    gen_format("if (HLOPB_%s(hlopb_step_is_at(step_$f, q.in.p))) {",
                               scope.field->seldom ? "SELDOM" : "USUALLY"));
  gen_emit_indented(scope, gen_format("%s  ", indent), step_code(scope));
  gen_emit_indented(scope, indent, "}");
}

// Sets aside the rare fields before the step at `first`, if there can be any, and returns whether.
// Those up to the next on the straight path are seldom there, and come with no such fields.
static bool emit_early_rare(gen_scope scope, const gen_list *steps, size_t first) {
  const size_t next = gen_next_straight_step(steps, first);
  if (next == steps->size || !scope.message->takes_rare ||
      !gen_has_gap(scope.message, steps, first, next)) {
    return false;
  }
  const char *is_none = "HLOPB_USUALLY(hlopb_step_is_at(step_$f, q.in.p))";
  for (size_t i = first; i < next; i++) {
    is_none = gen_format("%s || hlopb_step_is_at(step_%s, q.in.p)", is_none,
                         ((const gen_field *)steps->items[i])->name);
  }
  gen_emit(gen_in_field(scope, steps->items[next]),
           gen_format("  if (!hlopb_quick_pass_rare(&q, step_$f, %s)) return false;", is_none));
  return true;
}

// Writes the step at `index`, and the next if they go together. Returns how many.
static size_t emit_step(gen_scope scope, const gen_list *steps, size_t index, const char *indent) {
  const gen_field *field = steps->items[index];
  const gen_field *next = index + 1 < steps->size ? steps->items[index + 1] : NULL;
  scope = gen_in_field(scope, field);
  if (!is_required(field)) {
    emit_optional(scope, indent);
    return 1;
  }
  gen_emit_indented(scope, indent,
                    "if (HLOPB_UNLIKELY(!hlopb_step_is_at(step_$f, q.in.p))) return false;");
  const bool together =
      next && is_short_name(field) && is_short_name(next) && next->slot == field->slot + 1;
  gen_emit_indented(
      scope, indent,
      together ? gen_format("if (!hlopb_quick_two_texts(&q, step_$f, step_%s)) return false;",
                            next->name)
               : step_code(scope));
  return together ? 2 : 1;
}

// ---- Stencils

// The last four steps, for when no stencil fits.
static void emit_stencil(gen_scope scope, const gen_list *steps) {
  const size_t first = steps->size - HLOPB_STENCIL_WORDS;
  bool has_elements = false;
  for (size_t i = first; i < steps->size; i++) {
    const gen_field *field = steps->items[i];
    has_elements |= field->repeated || field->message;
  }
  gen_emit(gen_in_field(scope, steps->items[first]),
           gen_format("  if (!hlopb_quick_stamp(&q, $s, /*has_elements=*/%s)) {\n"
                      "    const uint8_t *start = q.in.p;",
                      has_elements ? "true" : "false"));
  for (size_t i = first; i < steps->size; i++) emit_step(scope, steps, i, "    ");
  gen_emit(scope, "    if (!hlopb_quick_learn(&q, start)) return false;\n  }");
}

// ---- One message

static void emit_steps(gen_scope scope, const gen_list *steps) {
  const bool stencils = scope.message->has_stencils;
  // One stretch of rare fields can be set aside.
  bool has_early = false;
  for (size_t i = 0; i < steps->size; i += emit_step(scope, steps, i, "  ")) {
    if (!has_early && (i == 0 || !((const gen_field *)steps->items[i - 1])->seldom))
      has_early = emit_early_rare(scope, steps, i);
    if (stencils && i == steps->size - HLOPB_STENCIL_WORDS) {
      emit_stencil(scope, steps);
      return;
    }
  }
}

static void emit_function(gen_scope scope) {
  const gen_message *message = scope.message;
  gen_emit(scope, gen_format("\nHLOPB_QUICK bool %s(hlopb_quick_loop *loop, hlopb_body in, "
                             "hlopb_word *result) {",
                             body_name(scope, message)));
  const gen_list steps = gen_emit_step_constants(scope, has_step);
  uint32_t written = 0;
  for (size_t i = 0; i < steps.size; i++) {
    const gen_field *field = steps.items[i];
    if (is_required(field)) written |= 1U << field->slot;
  }
  if (!written) {
    gen_emit(scope, "  if (HLOPB_SELDOM(in.size == 0)) return hlopb_quick_empty(result);");
  }
  const bool rare = message->takes_rare;
  for (uint32_t i = 0; message->has_stencils && i < HLOPB_STENCIL_WORDS; i++)
    written |= 1U << (message->hot_slots - i);
  gen_emit(scope, gen_format("  hlopb_quick q = hlopb_quick_begin(loop, in, /*hot_slots=*/%u, "
                             "/*written=*/%#x);",
                             message->hot_slots, written | rare));
  gen_emit(scope, "  *result = (hlopb_word)q.message;");
  emit_steps(scope, &steps);
  gen_emit(
      scope,
      rare ? gen_format("  return hlopb_quick_end_rare(&q, &$D, /*is_usual=*/%s);\n}",
                        gen_has_rare_fields(message) && !message->has_stencils ? "true" : "false")
           : "  return HLOPB_LIKELY(hlopb_quick_done(&q));\n}");
}

// ---- The loop

// Writes the functions for the message and those inside it.
static void emit_functions(gen_scope scope, gen_list *written) {
  const gen_message *message = scope.message;
  if (gen_contains(written, message)) return;
  for (size_t i = 0; i < message->fields.size; i++) {
    const gen_field *field = message->fields.items[i];
    if (field->step == GEN_STEP_INLINED)
      emit_functions(gen_in_message(scope, field->message), written);
  }
  emit_function(scope);
  gen_append(written, message);
}

bool gen_has_quick_header(const gen_file *file) {
  for (size_t i = 0; i < file->messages.size; i++) {
    if (((const gen_message *)file->messages.items[i])->has_loop) return true;
  }
  return false;
}

void gen_emit_quick_header(gen_scope scope) {
  const char *guard =
      gen_upper(gen_format("%sgenerated_%s_h_quick", scope.schema->prefix, scope.file->stem));
  gen_emit_notice(scope);
  gen_emit(scope,
           gen_format("// PRIVATE: one element of each quick loop.\n#ifndef %s\n#define %s\n",
                      guard, guard));
  gen_emit_include(scope, scope.file->stem);
  gen_emit(
      scope,
      "\n#include \"messages/decode/quick_runs.h\"\n#include \"messages/decode/quick_stencils.h\"");
  gen_list written = {0};
  for (size_t i = 0; i < scope.file->messages.size; i++) {
    const gen_scope message = gen_in_message(scope, scope.file->messages.items[i]);
    if (message.message->has_loop) emit_functions(message, &written);
  }
  gen_emit(scope, gen_format("\n#endif  // %s", guard));
}

void gen_emit_quick_loop(gen_scope scope) {
  gen_emit(scope,
           gen_format("\nstatic HLOPB_WIDE const uint8_t *%s(hlopb_decoder *d, const uint8_t *p, "
                      "const uint8_t *end, uint8_t tag) {",
                      gen_name(scope, "$Pquick_loop_$S")));
  if (scope.message->has_stencils) gen_emit(scope, "  hlopb_quick_use_stencils(d, &$D);");
  gen_emit(
      scope,
      gen_format(
          "  hlopb_quick_loop loop = hlopb_quick_start(d);\n"
          "  hlopb_word element = 0;\n"
          "  for (hlopb_body in; hlopb_quick_next(&loop, p, end, tag, &in); p = in.end) {\n"
          "    if (!%s(&loop, in, &element)%s) break;\n"
          "    hlopb_quick_keep(&loop, element);\n"
          "  }\n"
          "  hlopb_quick_pause(&loop);\n"
          "  return p;\n}",
          body_name(scope, scope.message),
          scope.message->has_inner_loop ? " && !hlopb_quick_finish(&loop, &$D, in, element)" : ""));
}
