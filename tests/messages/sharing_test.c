// Equal submessages may be shared, and nothing but memory may show it.
#include "fixture.h"

TestSuite(sharing, .init = open_arena, .fini = close_arena);

static const hlopb_HloComputationProto *decode_computation(test_bytes instructions) {
  put_long_name(&instructions);
  return decode(hlopb_HloComputationProto_descriptor(), instructions);
}

static const hlopb_ShapeProto *shape_at(const hlopb_HloComputationProto *computation, size_t i) {
  return hlopb_HloInstructionProto_shape(hlopb_HloComputationProto_instructions(computation, i));
}

Test(sharing, equal_shapes_in_a_real_module_are_one_object) {
  const hlopb_HloModuleProto *module =
      decode(hlopb_HloModuleProto_descriptor(), test_read_bundled("llama4.jax0.10.module.pb.zst"));
  size_t repeats = 0;
  for (size_t c = 0; c < hlopb_HloModuleProto_computations_size(module); c++) {
    const hlopb_HloComputationProto *computation = hlopb_HloModuleProto_computations(module, c);
    for (size_t i = 1; i < hlopb_HloComputationProto_instructions_size(computation); i++) {
      repeats += shape_at(computation, i) == shape_at(computation, i - 1);
    }
  }
  cr_assert_gt(repeats, 100);
}

Test(sharing, a_merge_changes_only_its_own_message) {
  const hlopb_HloComputationProto *computation =
      decode_computation(test_hex("12 09 1a 07 1a 01 02 2a 02 08 00"
                                  "12 12 1a 07 1a 01 02 2a 02 08 00  1a 07 1a 01 03 2a 02 08 01"
                                  "12 09 1a 07 1a 01 02 2a 02 08 00"
                                  "12 09 1a 07 1a 01 03 2a 02 08 01"));
  for (size_t i = 0; i < 4; i++) {
    const hlopb_ShapeProto *shape = shape_at(computation, i);
    cr_expect_eq(hlopb_ShapeProto_dimensions_size(shape), i == 1 ? 2 : 1);
    cr_expect_eq(hlopb_LayoutProto_minor_to_major_size(hlopb_ShapeProto_layout(shape)),
                 i == 1 ? 2 : 1);
  }
}

Test(sharing, a_merge_into_the_first_of_its_kind_does_not_reach_later_ones) {
  const hlopb_HloComputationProto *computation =
      decode_computation(test_hex("12 0a 1a 03 1a 01 02 1a 03 1a 01 03   12 05 1a 03 1a 01 02"
                                  "12 06 1a 00 1a 02 10 0b               12 02 1a 00"));
  cr_expect_eq(hlopb_ShapeProto_dimensions_size(shape_at(computation, 1)), 1);
  cr_expect_eq(hlopb_ShapeProto_element_type(shape_at(computation, 3)), 0);
}

Test(sharing, equal_bytes_of_different_types_stay_apart) {
  // As a shape, metadata, a literal and a sharding.
  const hlopb_HloComputationProto *computation = decode_computation(
      test_hex("12 15 1a 03 1a 01 07  3a 03 1a 01 07  42 03 1a 01 07  c2 02 03 1a 01 07"));
  const hlopb_HloInstructionProto *op = hlopb_HloComputationProto_instructions(computation, 0);
  cr_expect_eq(hlopb_ShapeProto_dimensions(hlopb_HloInstructionProto_shape(op), 0), 7);
  cr_expect(is(hlopb_OpMetadata_source_file(hlopb_HloInstructionProto_metadata(op)), "\a"));
}

// Whatever a cache hashes, it must compare every byte.
Test(sharing, submessages_that_differ_in_one_byte_stay_apart) {
  char dimensions[140];
  for (size_t size = 1; size <= sizeof dimensions; size++) {
    test_bytes bytes = {0};
    for (size_t i = 0; i < 2 * size; i++) {
      memset(dimensions, 0, size);
      dimensions[i / 2] = (char)(i % 2);
      test_bytes op = {0};
      test_put_bytes_field(&op, 3, dimensions, size);
      test_wrap(&op, 3);
      test_put_bytes_field(&bytes, 2, op.data, op.size);
      test_bytes_free(&op);
    }
    const hlopb_HloComputationProto *computation = decode_computation(bytes);
    cr_assert_eq(hlopb_ShapeProto_dimensions(shape_at(computation, 2 * size - 1), size - 1), 1);
    hlopb_arena_reset(arena);
  }
}

static void put_op_of_shape(test_bytes *out, size_t rank, uint64_t last_dimension) {
  test_bytes op = {0};
  for (size_t i = 1; i < rank; i++) test_put_hex(&op, "01");
  test_put_varint(&op, last_dimension);
  test_wrap(&op, 3);
  test_wrap(&op, 3);
  test_put_bytes_field(out, 2, op.data, op.size);
  test_bytes_free(&op);
}

// Among so many keys, several pairs want the same slot, and perhaps three keys do.
Test(sharing, a_few_hundred_shapes_short_or_long_are_seldom_decoded_again) {
  enum { SHAPES = 200, ROUNDS = 40 };
  test_bytes bytes = {0};
  for (size_t i = 0; i < (size_t)SHAPES * ROUNDS; i++)
    put_op_of_shape(&bytes, 1 + i % SHAPES / 2, i % SHAPES);
  const hlopb_HloComputationProto *computation = decode_computation(bytes);
  size_t again = 0;
  for (size_t i = SHAPES; i < (size_t)SHAPES * ROUNDS; i++) {
    again += shape_at(computation, i) != shape_at(computation, i - SHAPES);
  }
  cr_assert_lt(again, SHAPES * ROUNDS / 30);
}

Test(sharing, more_shapes_than_the_cache_holds_stay_apart) {
  test_rng rng = {1};
  test_bytes bytes = {0};
  for (size_t i = 0; i < 20000; i++) {
    const uint64_t shape = test_random_below(&rng, 1500);
    put_op_of_shape(&bytes, shape % 3 ? 2 : 1 + shape % 130, shape);
  }
  decode_computation(bytes);
}

Test(sharing, nothing_is_remembered_from_an_earlier_decode) {
  test_bytes bytes = test_read_bundled("zoo.jax0.10.module.pb");
  hlopb_arena *reused = hlopb_arena_new(NULL);
  cr_assert(hlopb_HloModuleProto_decode(bytes.data, bytes.size, reused, NULL, NULL));
  const size_t used = hlopb_arena_used(reused);
  hlopb_arena_reset(reused);
  memset(hlopb_arena_alloc(reused, used / 2), 0xff, used / 2);
  const void *module = hlopb_HloModuleProto_decode(bytes.data, bytes.size, reused, NULL, NULL);
  cr_expect_null(
      reference_check(hlopb_HloModuleProto_descriptor(), bytes.data, bytes.size, module));
  hlopb_arena_free(reused);
  test_bytes_free(&bytes);
}
