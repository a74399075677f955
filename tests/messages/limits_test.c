// The limits on depth and size, and that hostile shapes of input stay linear.
#include "fixture.h"

TestSuite(limits, .init = open_arena, .fini = close_arena);

// A ShapeProto with `innermost` under that many levels of tuple_shapes.
static test_bytes nested_shapes(const char *innermost, size_t levels) {
  test_bytes bytes = test_hex(innermost);
  for (size_t i = 0; i < levels; i++) test_wrap(&bytes, 4);
  return bytes;
}

static test_bytes nested_groups(size_t levels) {
  test_bytes bytes = {0};
  for (size_t i = 0; i < 2 * levels; i++) test_put_hex(&bytes, i < levels ? "7b" : "7c");
  return bytes;
}

static hlopb_status status_of(const char *type, hlopb_str input, uint32_t max_depth) {
  hlopb_error error;
  if (max_depth == 0) {
    test_decode_checked(type_named(type), input, arena, &error, "nested");
  } else {
    const hlopb_decode_options options = {.max_depth = max_depth};
    test_decode_all_ways(type_named(type), input, arena, &options, &error);
  }
  return error.code;
}

Test(limits, depth_is_100_by_default_as_in_protobuf) {
  const char *shape = "xla.ShapeProto";
  cr_expect_eq(status_of(shape, keep(nested_shapes("", 100)), 0), HLOPB_OK);
  cr_expect_eq(status_of(shape, keep(nested_shapes("", 101)), 0), HLOPB_ERROR_TOO_DEEP);
  cr_expect_eq(status_of(shape, keep(nested_groups(100)), 0), HLOPB_OK);
  cr_expect_eq(status_of(shape, keep(nested_groups(101)), 0), HLOPB_ERROR_TOO_DEEP);
  cr_expect_eq(status_of(shape, keep(nested_groups(500000)), 0), HLOPB_ERROR_TOO_DEEP);
  cr_expect_eq(status_of(shape, keep(nested_shapes("7b 7b 7c 7c", 98)), 0), HLOPB_OK);
  cr_expect_eq(status_of(shape, keep(nested_shapes("7b 7b 7c 7c", 99)), 0), HLOPB_ERROR_TOO_DEEP);
}

Test(limits, depth_can_be_raised_to_the_maximum) {
  const char *shape = "xla.ShapeProto";
  const uint32_t most = HLOPB_MAX_DEPTH;
  cr_expect_eq(status_of(shape, keep(nested_shapes("10 0b", most)), most), HLOPB_OK);
  cr_expect_eq(status_of(shape, keep(nested_shapes("", most + 1)), most), HLOPB_ERROR_TOO_DEEP);
  cr_expect_eq(status_of(shape, keep(nested_shapes("", 1)), most + 1), HLOPB_ERROR_BAD_ARGUMENT);
}

// The computation has `depth` levels below it, and is tried near the input's end and far from it.
static void expect_depth(const char *computation_hex, uint32_t depth) {
  for (int far = 0; far < 2; far++) {
    test_bytes bytes = test_hex(computation_hex);
    if (far) put_long_name(&bytes);
    const hlopb_str input = keep(bytes);
    const char *type = "xla.HloComputationProto";
    cr_expect_eq(status_of(type, input, depth), HLOPB_OK, "%s", computation_hex);
    cr_expect_eq(status_of(type, input, depth - 1), HLOPB_ERROR_TOO_DEEP, "%s", computation_hex);
  }
}

Test(limits, empty_messages_groups_and_map_entries_each_take_a_level) {
  expect_depth("12 02 1a 00", 2);
  expect_depth("12 03 a2 04 00", 2);
  expect_depth("12 02 23 24", 2);
  expect_depth("12 05 a2 04 02 0a 00", 3);
  expect_depth("12 07 a2 04 04 0a 02 23 24", 4);
}

Test(limits, a_shared_submessage_counts_at_its_new_depth) {
  // The same shape, with two levels below it, as an instruction's and then as its literal's.
  expect_depth("12 08 1a 06 10 0d 22 02 2a 00   12 0a 42 08 0a 06 10 0d 22 02 2a 00", 5);
  expect_depth("12 08 1a 06 10 0d 22 02 2a 00   12 0a 1a 08 22 06 10 0d 22 02 2a 00", 5);
  expect_depth("12 06 1a 04 7b 7b 7c 7c   12 08 1a 06 22 04 7b 7b 7c 7c", 5);
}

// The quick loop finds the shape in the cache, where a shallower use has left it.
Test(limits, a_long_shared_submessage_counts_at_its_new_depth) {
  enum { LEVELS = 40 };
  const hlopb_str shape = keep(nested_shapes("10 0b", LEVELS));
  test_bytes op = test_hex("0a 01 'a' 12 03 'add'");
  test_put_bytes_field(&op, 3, shape.data, shape.size);
  test_put_hex(&op, "3a 00 98 02 01");
  test_wrap(&op, 2);
  test_bytes bytes = {0};
  test_put_bytes_field(&bytes, 2, shape.data, shape.size);
  test_wrap(&bytes, 4);  // host_program_shape
  test_put_bytes_field(&bytes, 3, op.data, op.size);
  test_bytes_free(&op);
  put_long_name(&bytes);
  const hlopb_str input = keep(bytes);
  cr_expect_eq(status_of("xla.HloModuleProto", input, LEVELS + 3), HLOPB_OK);
  cr_expect_eq(status_of("xla.HloModuleProto", input, LEVELS + 2), HLOPB_ERROR_TOO_DEEP);
}

Test(limits, input_past_the_size_limit_is_refused_unread) {
  test_guard guard = test_guard_new(0);
  hlopb_error error;
  cr_expect_null(
      hlopb_HloModuleProto_decode(guard.end, HLOPB_MAX_MESSAGE_SIZE + 1, arena, NULL, &error));
  cr_expect_eq(error.code, HLOPB_ERROR_TOO_LARGE);
  test_guard_free(&guard);
}

// Quadratic copying would need gigabytes here, so the arena's limit is the test.
static const hlopb_HloInstructionProto *decode_in_linear_memory(test_bytes op) {
  test_wrap(&op, 2);
  put_long_name(&op);
  const hlopb_str input = keep(op);
  const hlopb_descriptor *type = hlopb_HloComputationProto_descriptor();
  hlopb_arena *small = hlopb_arena_new(&(hlopb_arena_options){.limit = 100 * input.size});
  hlopb_error error;
  cr_assert(hlopb_decode(type, input.data, input.size, small, NULL, &error), "%s", error.message);
  hlopb_arena_free(small);
  return hlopb_HloComputationProto_instructions(test_decode_checked(type, input, arena, NULL, ""),
                                                0);
}

enum { TIMES = 50000 };

static const hlopb_HloInstructionProto *decode_repeated(const char *hex) {
  const hlopb_str piece = keep(test_hex(hex));
  test_bytes bytes = {0};
  for (size_t i = 0; i < TIMES; i++) test_put(&bytes, piece.data, piece.size);
  return decode_in_linear_memory(bytes);
}

Test(limits, merging_50000_times_stays_linear) {
  const hlopb_ShapeProto *shape =
      hlopb_HloInstructionProto_shape(decode_repeated("1a 0b 1a 01 07 22 00 2a 02 08 01 78 01"));
  cr_expect_eq(hlopb_ShapeProto_dimensions_size(shape), TIMES);
  cr_expect_eq(hlopb_ShapeProto_tuple_shapes_size(shape), TIMES);
  cr_expect_eq(hlopb_LayoutProto_minor_to_major_size(hlopb_ShapeProto_layout(shape)), TIMES);
  cr_expect_eq(hlopb_unknown_fields(shape).size, 2 * TIMES);
}

Test(limits, interleaved_runs_and_oneof_members_stay_linear) {
  const hlopb_HloInstructionProto *op =
      decode_repeated("a2 02 01 01  70 02  8a 01 00  20 01  e2 05 03 1a 01 04");
  cr_expect_eq(hlopb_HloInstructionProto_operand_ids_size(op), TIMES);
  cr_expect_eq(hlopb_HloInstructionProto_slice_dimensions_size(op), TIMES);
}

Test(limits, a_map_merged_50000_times_in_falling_order_stays_linear) {
  test_bytes op = {0};
  for (int i = TIMES; i > 0; i--) {
    char key[16];
    snprintf(key, sizeof key, "%06d", i);
    test_put_hex(&op, "a2 04 0a 0a 08");
    test_put_string_field(&op, 1, key);
  }
  const hlopb_FrontendAttributes *attributes =
      hlopb_HloInstructionProto_frontend_attributes(decode_in_linear_memory(op));
  cr_expect_eq(hlopb_FrontendAttributes_map_size(attributes), TIMES);
}
