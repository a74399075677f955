// The module visitor: what it hands over, in which order, and in how much memory.
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "chunks.h"

enum { MIB = 1024 * 1024 };

// ---- Against flat decoding

static void check_corpus(test_corpus file) {
  size_t checked = 0;
  while (test_corpus_next(&file)) {
    if (!file.type || !file.has_module) continue;
    test_bytes bytes = test_read_file(file.path);
    test_flat flat = test_flat_decode(file.type, test_view(bytes), 0);
    test_visit_equals_flat(&flat, (test_chunks){.size = 65536});
    test_visit_equals_flat(&flat, test_random_chunks(++checked));
    test_flat_free(&flat);
    test_bytes_free(&bytes);
  }
  cr_assert_gt(checked, 10);
}

Test(visit, bundled_files) { check_corpus(test_corpus_bundled()); }
Test(shared_visit, corpus) { check_corpus(test_corpus_shared()); }

static void check(const hlopb_descriptor *type, hlopb_str input, uint32_t depth, uint64_t seed) {
  test_flat flat = test_flat_decode(type, input, depth);
  test_visit_equals_flat(&flat, test_random_chunks(seed));
  test_visit_equals_flat(&flat, (test_chunks){0});
  test_flat_free(&flat);
}

Test(visit, every_wrapper_in_odd_spellings) {
  const hlopb_descriptor *types[] = {hlopb_HloModuleProto_descriptor(), hlopb_HloProto_descriptor(),
                                     hlopb_HloSnapshot_descriptor(),
                                     hlopb_HloUnoptimizedSnapshot_descriptor()};
  for (uint64_t seed = 0; seed < 200; seed++) {
    const hlopb_descriptor *type = types[seed % 4];
    reference_message *message = reference_random(type, seed, seed < 40 ? 0 : REFERENCE_SPARSE);
    test_bytes plain = reference_serialize(message);
    test_bytes bytes = test_respell(type, test_view(plain), seed, true);
    check(type, test_view(bytes), 0, seed);
    test_bytes_free(&bytes);
    test_bytes_free(&plain);
    reference_free(message);
  }
}

Test(visit, faults_and_truncations) {
  const hlopb_descriptor *type = hlopb_HloModuleProto_descriptor();
  test_bytes plain = test_read_bundled("mlp.jax0.4.module.pb.zst");
  for (uint64_t seed = 0; seed < 3000; seed++) {
    test_rng rng = {seed};
    test_bytes bytes = test_respell(type, test_view(plain), seed % 16, true);
    test_mutate(&bytes, &rng);
    check(type, test_view(bytes), 0, seed);
    test_bytes_free(&bytes);
  }
  for (uint32_t depth = 1; depth < 6; depth++) check(type, test_view(plain), depth, depth);
  test_wrap(&plain, 1);
  for (size_t at = 0; at <= plain.size; at++) {
    check(hlopb_HloProto_descriptor(), (hlopb_str){plain.data, at}, 0, at);
  }
  test_bytes_free(&plain);
}

// A quick loop allows for less depth than there is. What it gave up on is no fault of the input.
Test(visit, a_shape_just_inside_the_depth_limit) {
  for (size_t levels = 92; levels < 100; levels++) {
    test_bytes op = test_hex("10 01");
    for (size_t i = 0; i < levels; i++) test_wrap(&op, 4);
    test_wrap(&op, 3);
    test_bytes deep = test_hex("0a 00 12 00");
    test_put(&deep, op.data, op.size);
    test_put_hex(&deep, "3a 00 98 02 01");
    static const char plain[] = "12 0b 0a 00 12 00 1a 00 3a 00 98 02 01";
    test_bytes module = {0};
    for (size_t i = 0; i < 5; i++) {
      test_bytes computation = test_hex("0a 01 'c'");
      test_put_hex(&computation, plain);
      test_put_hex(&computation, "28 01");
      if (i >= 3) {
        test_put_hex(&computation, plain);
        test_put_bytes_field(&computation, 2, deep.data, deep.size);
      }
      test_put_bytes_field(&module, 3, computation.data, computation.size);
      test_bytes_free(&computation);
    }
    test_put_bytes_field(&module, 1, (char[200]){0}, 200);
    check(hlopb_HloModuleProto_descriptor(), test_view(module), 0, levels);
    test_bytes_free(&module);
    test_bytes_free(&deep);
    test_bytes_free(&op);
  }
}

// A computation as XLA writes it, but for one thing in a few, which the short cut must hand on.
static void put_ordinary_computation(test_bytes *module, test_rng *rng) {
  static const char *const oddities[] = {"0a 01 'b'", "0a 00",       "28 01", "12 00",
                                         "92 00 00",  "12 80 80 00", "7b 7c"};
  test_bytes computation = test_hex(test_one_in(rng, 20) ? "0a 02 c3 a9" : "0a 01 'a'");
  const size_t count = test_random_below(rng, 20);
  const size_t odd = test_random_below(rng, 60);
  for (size_t i = 0; i <= count + 1; i++) {
    test_bytes instruction = {0};
    test_put_ordinary(&instruction, hlopb_HloInstructionProto_descriptor(), rng);
    if (i < count) test_put_bytes_field(&computation, 2, instruction.data, instruction.size);
    if (i == count) test_put_hex(&computation, "22 07 12 02 10 0b 1a 01 'p' 28 05");
    if (i == odd) test_put_hex(&computation, oddities[test_random_below(rng, 7)]);
    test_bytes_free(&instruction);
  }
  test_put_bytes_field(module, 3, computation.data, computation.size);
  test_bytes_free(&computation);
}

Test(visit, nearly_ordinary_computations) {
  for (uint64_t seed = 0; seed < 600; seed++) {
    test_rng rng = {seed};
    test_bytes module = {0};
    for (int i = 0; i < 8; i++) put_ordinary_computation(&module, &rng);
    if (seed % 2) test_mutate(&module, &rng);
    check(hlopb_HloModuleProto_descriptor(), test_view(module), 0, seed);
    test_bytes_free(&module);
  }
}

// Shared messages outlive the window and the instructions' memory, and are themselves recycled.
Test(visit, shared_messages_keep_their_strings) {
  test_bytes bytes = {0};
  for (unsigned i = 0; i < 40000; i++) {
    char value[16];
    (void)snprintf(value, sizeof value, "%u", i % 2 ? i % 50 : i);
    test_bytes instruction = test_hex("0a 03 'key'");
    test_put_string_field(&instruction, 2, value);
    test_wrap(&instruction, 1);
    test_wrap(&instruction, 68);  // frontend_attributes
    test_put_bytes_field(&bytes, 2, instruction.data, instruction.size);
    test_bytes_free(&instruction);
  }
  test_wrap(&bytes, 3);
  check(hlopb_HloModuleProto_descriptor(), test_view(bytes), 0, 1);
  test_bytes_free(&bytes);
}

// ---- A log of the calls

typedef struct call_log {
  test_bytes text;
  const char *trigger;  // The call that returns `action`.
  hlopb_visit_action action;
} call_log;

static hlopb_visit_action note(call_log *log, const char *kind, hlopb_str name,
                               const hlopb_visit_place *place) {
  char call[64];
  (void)snprintf(call, sizeof call, "%s%.*s", kind, (int)name.size, name.data);
  char line[128];
  const int size =
      snprintf(line, sizeof line, "%s@%" PRIu64 "+%" PRIu64 " ", call, place->offset, place->size);
  test_put(&log->text, line, (size_t)size);
  return log->trigger && strcmp(call, log->trigger) == 0 ? log->action : HLOPB_VISIT_CONTINUE;
}

static hlopb_visit_action log_begin(void *log, hlopb_str name, const hlopb_visit_place *place) {
  return note(log, "begin:", name, place);
}

static hlopb_visit_action log_instruction(void *log, const hlopb_HloInstructionProto *instruction,
                                          const hlopb_visit_place *place) {
  return note(log, "", hlopb_HloInstructionProto_name(instruction), place);
}

static hlopb_visit_action log_computation(void *log, const hlopb_HloComputationProto *rest,
                                          const hlopb_visit_place *place) {
  return note(log, "end:", hlopb_HloComputationProto_name(rest), place);
}

static void log_module(void *log, const hlopb_HloModuleProto *rest,
                       const hlopb_visit_place *place) {
  note(log, "module:", hlopb_HloModuleProto_name(rest), place);
}

static hlopb_visit_action log_field(void *log, const hlopb_visit_place *place) {
  const char *name = place->field ? hlopb_field_name(place->field) : "?";
  return note(log, place->wire.size ? "read:" : "skipped:", hlopb_str_from(name), place);
}

static const hlopb_visitor logger = {NULL, log_begin, log_instruction, log_computation, log_module,
                                     NULL, NULL};

static const char small_proto[] =
    "0a 1e  0a 01 'm'"
    "       1a 0d  0a 01 'f'  12 03 0a 01 'a'  12 03 0a 01 'b'"
    "       1a 08  0a 01 'g'  12 03 0a 01 'c'"
    "       1a 00 "
    "1a 02 ff ff";  // The buffer assignment is not sound, which only decoding it would show.

static void expect_calls_for(const char *hex, hlopb_visitor visitor, call_log log,
                             const char *expected) {
  test_bytes bytes = test_hex(hex);
  for (size_t size = 0; size < 3; size++) {
    test_chunks chunks = {.size = size};
    hlopb_stream *stream = test_chunks_open(&chunks, test_view(bytes));
    visitor.context = &log;
    hlopb_error error;
    cr_assert(hlopb_visit(hlopb_HloProto_descriptor(), stream, &visitor, NULL, &error));
    cr_assert_eq(error.code, HLOPB_OK);
    cr_assert_str_eq(test_view(log.text).data, expected);
    if (size && log.action == HLOPB_VISIT_STOP)
      cr_assert_lt(chunks.given, hex == small_proto ? 21 : bytes.size);
    test_bytes_free(&log.text);
    test_chunks_close(&chunks, stream);
  }
  test_bytes_free(&bytes);
}

static void expect_calls(hlopb_visitor visitor, call_log log, const char *expected) {
  expect_calls_for(small_proto, visitor, log, expected);
}

#define AFTER_F "begin:g@20+10 c@25+5 end:g@20+10 begin:@30+2 end:@30+2 module:m@0+32 "

Test(visit, calls_come_in_order) {
  expect_calls(logger, (call_log){0}, "begin:f@5+15 a@10+5 b@15+5 end:f@5+15 " AFTER_F);
}

Test(visit, a_computation_can_be_skipped) {
  const hlopb_visit_action skip = HLOPB_VISIT_SKIP;
  expect_calls(logger, (call_log){{0}, "begin:f", skip}, "begin:f@5+15 " AFTER_F);
  expect_calls(logger, (call_log){{0}, "a", skip}, "begin:f@5+15 a@10+5 " AFTER_F);
  expect_calls(logger, (call_log){{0}, "end:f", skip},
               "begin:f@5+15 a@10+5 b@15+5 end:f@5+15 " AFTER_F);
}

Test(visit, it_can_stop_early) {
  const hlopb_visit_action stop = HLOPB_VISIT_STOP;
  expect_calls(logger, (call_log){{0}, "begin:f", stop}, "begin:f@5+15 ");
  expect_calls(logger, (call_log){{0}, "a", stop}, "begin:f@5+15 a@10+5 ");
  expect_calls(logger, (call_log){{0}, "end:f", stop}, "begin:f@5+15 a@10+5 b@15+5 end:f@5+15 ");
  expect_calls((hlopb_visitor){.field = log_field}, (call_log){{0}, "skipped:name", stop},
               "skipped:name@2+3 ");
}

// These have all that the innermost loop asks of an instruction, and each computation has an id.
#define OP(name) "12 0d  0a 01 '" name "'  12 01 'o'  1a 00  3a 00  98 02 01 "
#define AFTER_FULL_F "begin:g@39+22 c@44+15 end:g@39+22 module:@0+61 "

Test(visit, full_instructions_can_skip_and_stop_too) {
  static const char hex[] =
      "0a 3b  1a 23 0a 01 'f'" OP("a") OP("b") "28 01  1a 14 0a 01 'g'" OP("c") "28 02";
  expect_calls_for(hex, logger, (call_log){0},
                   "begin:f@2+37 a@7+15 b@22+15 end:f@2+37 " AFTER_FULL_F);
  expect_calls_for(hex, logger, (call_log){{0}, "a", HLOPB_VISIT_SKIP},
                   "begin:f@2+37 a@7+15 " AFTER_FULL_F);
  expect_calls_for(hex, logger, (call_log){{0}, "end:f", HLOPB_VISIT_SKIP},
                   "begin:f@2+37 a@7+15 b@22+15 end:f@2+37 " AFTER_FULL_F);
  expect_calls_for(hex, logger, (call_log){{0}, "a", HLOPB_VISIT_STOP}, "begin:f@2+37 a@7+15 ");
  expect_calls_for(hex, logger, (call_log){{0}, "end:f", HLOPB_VISIT_STOP},
                   "begin:f@2+37 a@7+15 b@22+15 end:f@2+37 ");
}

static bool wants_wrappers(void *log, const hlopb_visit_place *place) {
  (void)log;
  return place->parent == hlopb_HloProto_descriptor();
}

Test(visit, only_what_is_asked_for_is_read) {
  expect_calls((hlopb_visitor){0}, (call_log){0}, "");
  hlopb_visitor visitor = {.module = log_module, .field = log_field};
  expect_calls(visitor, (call_log){0},
               "read:name@2+3 skipped:name@7+3 skipped:name@22+3 "
               "skipped:buffer_assignment@32+4 module:m@0+32 ");
  visitor.wants_field = wants_wrappers;
  expect_calls(visitor, (call_log){0},
               "skipped:name@2+3 skipped:name@7+3 skipped:name@22+3 "
               "read:buffer_assignment@32+4 module:@0+32 ");
}

// ---- Wrappers, memory and failures

static hlopb_visit_action count(void *total, const hlopb_HloInstructionProto *instruction,
                                const hlopb_visit_place *place) {
  (void)instruction, (void)place;
  ++*(size_t *)total;
  return HLOPB_VISIT_CONTINUE;
}

Test(visit, a_snapshot_behind_its_length_and_before_raw_literals) {
  test_bytes proto = test_hex(small_proto);
  test_bytes bytes = test_hex("20");
  test_put(&bytes, proto.data, 32);
  test_put_hex(&bytes, "'raw'");
  test_chunks chunks = {.no_read_ahead = true};
  hlopb_stream *stream = test_chunks_open(&chunks, test_view(bytes));
  hlopb_str next;
  cr_assert(hlopb_stream_peek(stream, 2, &next, NULL));
  size_t total = 0;
  const hlopb_visitor visitor = {.context = &total, .instruction = count};
  cr_assert(hlopb_visit(hlopb_HloUnoptimizedSnapshot_descriptor(), stream, &visitor,
                        &(hlopb_visit_options){.delimited = true}, NULL));
  cr_assert(total == 3 && chunks.given == 33);
  cr_assert(hlopb_stream_peek(stream, 10, &next, NULL));
  cr_assert(hlopb_str_equal(next, hlopb_str_from("raw")));
  test_chunks_close(&chunks, stream);
  test_bytes_free(&bytes);
  test_bytes_free(&proto);
}

static hlopb_error visit_with(const hlopb_descriptor *type, test_bytes bytes, test_chunks chunks,
                              size_t limit, test_blocks *blocks) {
  const hlopb_block_source source = test_block_source(blocks);
  const hlopb_visit_options options = {.memory_limit = limit, .blocks = &source};
  hlopb_stream *stream = test_chunks_open(&chunks, test_view(bytes));
  call_log log = {0};
  hlopb_visitor visitor = logger;
  visitor.context = &log;
  hlopb_error error;
  const bool ok = hlopb_visit(type, stream, &visitor, &options, &error);
  cr_assert_eq(ok, error.code == HLOPB_OK);
  cr_assert_eq(blocks->live_blocks, 0);
  if (limit) cr_assert_leq(blocks->peak_bytes, limit);
  test_bytes_free(&log.text);
  test_chunks_close(&chunks, stream);
  return error;
}

static void put_zeros_field(test_bytes *out, uint32_t number, size_t size) {
  void *zeros = calloc(size, 1);
  test_put_bytes_field(out, number, zeros, size);
  free(zeros);
}

Test(visit, memory_does_not_grow_with_the_module_or_what_is_skipped) {
  test_bytes module = test_read_bundled("llama4.jax0.10.module.pb.zst");
  test_bytes computation = {0};
  for (unsigned i = 0; i < 100000; i++) {
    test_bytes instruction = {0};
    test_put_varint_field(&instruction, 3, i);
    test_wrap(&instruction, 3);  // A shape of its own.
    test_put_bytes_field(&computation, 2, instruction.data, instruction.size);
    test_bytes_free(&instruction);
  }
  test_put_bytes_field(&module, 3, computation.data, computation.size);
  test_wrap(&module, 1);
  put_zeros_field(&module, 3, 8 * MIB);  // The buffer assignment.
  test_wrap(&module, 1);
  put_zeros_field(&module, 2, 8 * MIB);  // An argument.
  const hlopb_error error =
      visit_with(hlopb_HloSnapshot_descriptor(), module, (test_chunks){0}, MIB, &(test_blocks){0});
  cr_assert_eq(error.code, HLOPB_OK, "%s", error.message);
  test_bytes_free(&computation);
  test_bytes_free(&module);
}

Test(visit, the_limit_bounds_the_largest_record) {
  const hlopb_descriptor *type = hlopb_HloModuleProto_descriptor();
  test_bytes large = {0};
  put_zeros_field(&large, 43, 4 * MIB);  // backend_config
  test_bytes bytes = test_hex("12 00");
  for (int i = 0; i < 4; i++) test_put_bytes_field(&bytes, 2, large.data, large.size);
  test_wrap(&bytes, 3);
  cr_assert_eq(visit_with(type, bytes, (test_chunks){0}, 6 * MIB, &(test_blocks){0}).code,
               HLOPB_OK);
  const hlopb_error error = visit_with(type, bytes, (test_chunks){0}, 4 * MIB, &(test_blocks){0});
  cr_assert_eq(error.code, HLOPB_ERROR_MEMORY_LIMIT);
  cr_assert_str_eq(error.message,
                   "the memory limit of 4194304 bytes is reached, at byte 7 in "
                   "computations[0].instructions[1]");
  cr_assert_eq(visit_with(type, bytes, (test_chunks){0}, 1, &(test_blocks){0}).code,
               HLOPB_ERROR_MEMORY_LIMIT);
  test_bytes_free(&bytes);
  test_bytes_free(&large);
}

// What follows the first instructions is tried in one piece, which here would not fit.
Test(visit, the_limit_does_not_depend_on_the_chunks) {
  test_bytes bytes = test_hex("0a 01 'a'  12 00  28 01");
  for (int i = 0; i < 1020; i++) test_put_hex(&bytes, "12 02 18 01");
  test_wrap(&bytes, 3);
  const hlopb_descriptor *type = hlopb_HloModuleProto_descriptor();
  test_blocks least = {0};
  cr_assert_eq(visit_with(type, bytes, (test_chunks){.size = 1}, 0, &least).code, HLOPB_OK);
  cr_assert_eq(visit_with(type, bytes, (test_chunks){0}, least.peak_bytes, &(test_blocks){0}).code,
               HLOPB_OK);
  test_bytes_free(&bytes);
}

Test(visit, any_allocation_may_fail) {
  test_bytes bytes = test_read_bundled("zoo.jax0.10.module.pb");
  size_t failures = 0;
  for (bool failed = true; failed; failures += failed) {
    test_blocks blocks = {.fail_at = failures + 1};
    const hlopb_error error = visit_with(hlopb_HloModuleProto_descriptor(), bytes,
                                         (test_chunks){.window = 200}, 0, &blocks);
    failed = blocks.calls >= blocks.fail_at;
    cr_assert_eq(error.code, failed ? HLOPB_ERROR_OUT_OF_MEMORY : HLOPB_OK);
  }
  cr_assert_gt(failures, 5);
  test_bytes_free(&bytes);
}

Test(visit, read_errors_and_other_types) {
  test_bytes bytes = test_hex(small_proto);
  const test_chunks failing = {.failure = EIO};
  for (size_t at = 0; at <= bytes.size; at++) {
    const test_bytes cut = {.data = bytes.data, .size = at};
    const hlopb_error error =
        visit_with(hlopb_HloProto_descriptor(), cut, failing, 0, &(test_blocks){0});
    cr_assert(error.code == HLOPB_ERROR_READ && error.offset == at, "%s", error.message);
  }
  const hlopb_error error =
      visit_with(hlopb_ShapeProto_descriptor(), bytes, failing, 0, &(test_blocks){0});
  cr_assert(error.code == HLOPB_ERROR_BAD_ARGUMENT && strstr(error.message, "xla.ShapeProto"));
  test_bytes_free(&bytes);
}
