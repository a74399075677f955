// Code generated from schema/sample, with the default settings (sample_) and with others (lean_).
#include <math.h>

#include "../messages/fixture.h"
#include "lean/schema.h"
#include "messages/decode/decoder.h"
#include "sample/schema.h"

static void set_up(void) {
  open_arena();
  reference_add_schema(HLOPB_SAMPLE_DESCRIPTORS);
}

TestSuite(sample, .init = set_up, .fini = close_arena);

static void check_schema(const hlopb_schema *schema) {
  cr_assert_eq(hlopb_schema_types_size(schema), 17 + 13);  // With the map entries.
  for (size_t i = 0; i < hlopb_schema_types_size(schema); i++) {
    const hlopb_descriptor *type = hlopb_schema_types(schema, i);
    const char *difference = reference_type_difference(type);
    cr_assert_null(difference, "%s", difference);
    test_random_messages(type, 100);
    test_mutated_random_messages(type, 60);
  }
}

Test(sample, agrees_with_protobuf_with_the_default_settings) { check_schema(sample_schema_all()); }
Test(sample, agrees_with_protobuf_with_other_settings) { check_schema(lean_schema_all()); }

// Some of these lack a field that the settings call `always`, and none may show stale memory.
Test(sample, a_quick_loop_agrees_with_protobuf_whatever_its_settings) {
  enum { STEPS = 2000, DIRT = 4 << 20 };
  test_rng rng = {1};
  test_bytes bytes = {0};
  for (size_t i = 0; i < STEPS; i++) {
    test_bytes step = test_hex("");
    test_put_ordinary(&step, lean_Step_descriptor(), &rng);
    test_put_bytes_field(&bytes, 1, step.data, step.size);
    test_bytes_free(&step);
  }
  memset(hlopb_arena_alloc(arena, DIRT), 0x42, DIRT);
  hlopb_arena_reset(arena);
  const hlopb_str input = keep(bytes);
  const hlopb_descriptor *type = lean_Steps_descriptor();
  cr_assert(test_decode_checked(type, input, arena, NULL, "steps"));
  hlopb_decode_setup setup = {0};
  cr_assert(hlopb_decode_with(type, input.data, input.size, arena, NULL, &setup, NULL));
  cr_expect(setup.harder_elements > 0 && setup.harder_elements < STEPS * 19 / 20, "%zu",
            setup.harder_elements);
}

Test(sample, a_loop_inside_a_loop_agrees_with_protobuf) {
  test_rng rng = {1};
  test_bytes bytes = {0};
  for (size_t i = 0; i < 1000; i++) {
    test_bytes route = test_hex("");
    for (size_t hops = test_random_below(&rng, 4); hops > 0; hops--) {
      // The first has the size of a route's numbers.
      static const char *const kinds[] = {"0a 08 08 01 1a 02 02 03 20 04",
                                          "0a 08 08 01 12 02 08 02 20 03",
                                          "0a 07 08 01 12 03 08 ff 7f"};
      test_put_hex(&route, kinds[test_random_below(&rng, COUNT(kinds))]);
    }
    test_put_hex(&route, "12 01 's' 18 01 20 02 28 03 30 04");
    test_put_bytes_field(&bytes, 1, route.data, route.size);
    test_bytes_free(&route);
  }
  const hlopb_str input = keep(bytes);
  const hlopb_descriptor *type = lean_Network_descriptor();
  cr_assert(test_decode_checked(type, input, arena, NULL, "routes"));
  hlopb_decode_setup setup = {0};
  cr_assert(hlopb_decode_with(type, input.data, input.size, arena, NULL, &setup, NULL));
  if (hlopb_best_kernels()->has_wide) cr_expect_lt(setup.harder_elements, 100);
}

Test(sample, has_fast_decoders_by_default) {
  hlopb_decode_setup setup = {0};
  const hlopb_str bytes = keep(test_hex("18 01  38 02  72 01 'a'  8a 01 02 08 01"));
  cr_assert(hlopb_decode_with(sample_Singular_descriptor(), bytes.data, bytes.size, arena, NULL,
                              &setup, NULL));
  cr_expect_eq(setup.table_fields, 0);
}

static const char every_type[] =
    "a_double: -1.5 a_float: 2.5 a_int32: -3 a_int64: -4000000000000 a_uint32: 4294967295 "
    "a_uint64: 18446744073709551615 a_sint32: -2147483648 a_sint64: -8 a_fixed32: 4000000009 "
    "a_fixed64: 10 a_sfixed32: -11 a_sfixed64: -12 a_bool: true a_string: 'text' "
    "a_bytes: '\\377' a_colour: LOWEST a_leaf { value: 17 }";

// `...` is the arguments of the getters.
#define EXPECT_EVERY_TYPE(T, ...)                                  \
  do {                                                             \
    cr_expect_eq(T##_a_double(__VA_ARGS__), -1.5);                 \
    cr_expect_eq(T##_a_float(__VA_ARGS__), 2.5F);                  \
    cr_expect_eq(T##_a_int32(__VA_ARGS__), -3);                    \
    cr_expect_eq(T##_a_int64(__VA_ARGS__), -4000000000000);        \
    cr_expect_eq(T##_a_uint32(__VA_ARGS__), INT64_C(4294967295));  \
    cr_expect_eq(T##_a_uint64(__VA_ARGS__), UINT64_MAX);           \
    cr_expect_eq(T##_a_sint32(__VA_ARGS__), INT32_MIN);            \
    cr_expect_eq(T##_a_sint64(__VA_ARGS__), -8);                   \
    cr_expect_eq(T##_a_fixed32(__VA_ARGS__), 4000000009);          \
    cr_expect_eq(T##_a_fixed64(__VA_ARGS__), 10);                  \
    cr_expect_eq(T##_a_sfixed32(__VA_ARGS__), INT64_C(-11));       \
    cr_expect_lt(T##_a_sfixed64(__VA_ARGS__), -11);                \
    cr_expect(T##_a_bool(__VA_ARGS__));                            \
    cr_expect(is(T##_a_string(__VA_ARGS__), "text"));              \
    cr_expect(is(T##_a_bytes(__VA_ARGS__), "\377"));               \
    cr_expect_eq(T##_a_colour(__VA_ARGS__), sample_Colour_LOWEST); \
    cr_expect_eq(sample_Leaf_value(T##_a_leaf(__VA_ARGS__)), 17);  \
  } while (0)

Test(sample, singular_getters) {
  const sample_Singular *m = decode_text(sample_Singular_descriptor(), every_type);
  EXPECT_EVERY_TYPE(sample_Singular, m);
  cr_expect(sample_Singular_has_a_leaf(m));
}

Test(sample, repeated_getters) {
  const sample_Repeated *m = decode_text(sample_Repeated_descriptor(), every_type);
  EXPECT_EVERY_TYPE(sample_Repeated, m, 0);
  cr_expect_eq(sample_Repeated_a_bool_size(m), 1);
  cr_expect_eq(sample_Repeated_unpacked_size(m), 0);
}

Test(sample, optional_getters) {
  const sample_Optional *m = decode_text(sample_Optional_descriptor(), every_type);
  EXPECT_EVERY_TYPE(sample_Optional, m);
  m = decode_text(sample_Optional_descriptor(), "a_double: -0.0 a_string: '' a_bool: false");
  cr_expect(sample_Optional_has_a_string(m) && sample_Optional_has_a_bool(m));
  cr_expect(signbit(sample_Optional_a_double(m)));
  cr_expect_not(sample_Optional_has_a_int32(m) || sample_Optional_has_a_leaf(m));
}

Test(sample, sint32_truncates_before_zigzag) {
  const sample_Singular *one = decode(sample_Singular_descriptor(), test_hex("38 83 80 80 80 10"));
  cr_expect_eq(sample_Singular_a_sint32(one), -2);
  const sample_Repeated *many =
      decode(sample_Repeated_descriptor(), test_hex("3a 05 83 80 80 80 10  38 84 80 80 80 10"));
  cr_expect_eq(sample_Repeated_a_sint32(many, 0), -2);
  cr_expect_eq(sample_Repeated_a_sint32(many, 1), 2);
}

Test(sample, oneofs_are_independent) {
  const sample_Oneofs *m = decode_text(sample_Oneofs_descriptor(), "a_string: 'x' child {}");
  cr_expect_eq(sample_Oneofs_any_case(m), sample_Oneofs_kAString);
  cr_expect_eq(sample_Oneofs_other_case(m), sample_Oneofs_kChild);
  cr_expect_eq(sample_Oneofs_interleaved_case(m), sample_Oneofs_INTERLEAVED_NOT_SET);
  cr_expect_eq(sample_Oneofs_a_int64(m), 0);
  cr_expect_eq(sample_Leaf_value(sample_Oneofs_a_leaf(m)), 0);
}

Test(sample, maps_are_ordered_by_their_keys_type) {
  const sample_Maps *m = decode_text(
      sample_Maps_descriptor(),
      "by_int32 { key: 1 value: 1.5 } by_int32 { key: -1 value: 2.5 } "
      "by_uint64 { key: 18446744073709551615 value: -7 } by_uint64 { key: 1 } "
      "by_bool { key: true value: 'y' } by_sfixed32 { key: -5 value { value: 9 } } "
      "by_string { key: '\\303\\251' } by_string { key: 'ab' } by_string { key: 'a' value: 'v' }");
  cr_expect_eq(sample_Maps_by_int32_key(m, 0), -1);
  cr_expect_eq(sample_Maps_by_int32_value(m, 0), 2.5);
  cr_expect_eq(sample_Maps_by_uint64_key(m, 0), 1);
  cr_expect(is(sample_Maps_by_string_key(m, 0), "a") && is(sample_Maps_by_string_key(m, 1), "ab"));

  int64_t number = 0;
  const sample_Leaf *leaf = NULL;
  cr_expect(sample_Maps_by_uint64_find(m, UINT64_MAX, &number) && number == -7);
  cr_expect(sample_Maps_by_sfixed32_find(m, -5, &leaf) && sample_Leaf_value(leaf) == 9);
  cr_expect(sample_Maps_by_int32_find(m, -1, NULL) && !sample_Maps_by_int32_find(m, 0, NULL));
  cr_expect(sample_Maps_by_bool_find(m, true, NULL) && !sample_Maps_by_bool_find(m, false, NULL));
  cr_expect(sample_Maps_by_string_find(m, hlopb_str_from("\303\251"), NULL));
}

Test(sample, awkward_names_and_numbers) {
  const sample_Awkward *m =
      decode_text(sample_Awkward_descriptor(), "largest: 1 size: 's' class: 3 inner { mode: ON }");
  cr_expect_eq(sample_Awkward_largest(m), 1);
  cr_expect(is(sample_Awkward_size(m), "s"));
  cr_expect_eq(sample_Awkward_class(m), 3);
  cr_expect_eq(sample_Awkward_Inner_mode(sample_Awkward_inner(m)), sample_Awkward_Inner_Mode_ON);
  cr_expect_str_eq(sample_Colour_name(sample_Colour_CRIMSON), "RED");
}
