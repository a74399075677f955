// The quick loops, which only long runs of nearly ordinary elements reach.
#include "fixture.h"
#include "messages/decode/decoder.h"

TestSuite(quick, .init = open_arena, .fini = close_arena);

enum { ELEMENTS = 60, ROUNDS = 150 };

// Returns how many elements the loop took.
static size_t check_run(const hlopb_descriptor *parent, const hlopb_field *field, uint64_t seed) {
  test_rng rng = {seed};
  const size_t damaged = seed % 2 ? test_random_below(&rng, ELEMENTS / 2) : ELEMENTS;
  test_bytes bytes = {0};
  for (size_t i = 0; i < ELEMENTS; i++) {
    test_bytes element = test_hex("");
    test_put_ordinary(&element, field->type, &rng);
    if (i == damaged) test_mutate(&element, &rng);
    test_put_bytes_field(&bytes, field->number, element.data, element.size);
    test_bytes_free(&element);
  }
  // An unknown field, to keep the run out of the patch.
  test_put_bytes_field(&bytes, 1000, (char[HLOPB_PATCH_SIZE]){0}, HLOPB_PATCH_SIZE);
  const hlopb_str input = keep(bytes);
  hlopb_error error;
  if (!test_decode_checked(parent, input, arena, &error, hlopb_field_name(field))) return 0;
  hlopb_decode_setup setup = {0};
  cr_assert(hlopb_decode_with(parent, input.data, input.size, arena, NULL, &setup, NULL));
  return setup.harder_elements < ELEMENTS ? ELEMENTS - setup.harder_elements : 0;
}

static bool has_inner_loop(const hlopb_descriptor *type) {
  for (size_t f = 0; f < type->field_count; f++) {
    const hlopb_descriptor *child = hlopb_field_message_type(&type->fields[f]);
    if (child && child->quick && hlopb_field_is_repeated(&type->fields[f])) return true;
  }
  return false;
}

Test(quick, loops_agree_with_protobuf_and_with_the_tables) {
  const hlopb_schema *schema = hlopb_schema_all();
  size_t loops = 0;
  for (size_t t = 0; t < schema->type_count; t++) {
    const hlopb_descriptor *parent = schema->types[t];
    for (size_t f = 0; f < parent->field_count; f++) {
      const hlopb_field *field = &parent->fields[f];
      const hlopb_descriptor *type = hlopb_field_message_type(field);
      if (!type || !type->quick || !hlopb_field_is_repeated(field) || field->number > 15) continue;
      size_t taken = 0;
      for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        taken += check_run(parent, field, seed);
        hlopb_arena_reset(arena);
      }
      // An inner loop's odd elements count against the outer one; quick_runs_test.c has those.
      cr_expect(has_inner_loop(type) || taken > ELEMENTS * ROUNDS / 50, "%s: the loop took %zu",
                type->full_name, taken);
      loops++;
    }
  }
  cr_assert_gt(loops, 5);
}

// Strings that are rare fields have no step, and older writers set these two.
Test(quick, a_string_with_no_step_is_copied_when_the_options_say_so) {
  enum { BUFFERS = 10 };
  for (int far = 0; far < 2; far++) {
    test_bytes bytes = {0};
    for (int i = 0; i < BUFFERS; i++) test_put_hex(&bytes, "0a 0d 1a 0b 0a 04 'main' 12 03 'add'");
    if (far) test_put_bytes_field(&bytes, 1000, (char[HLOPB_PATCH_SIZE]){0}, HLOPB_PATCH_SIZE);
    const hlopb_decode_options options = {.copy_strings = true};
    const hlopb_BufferAssignmentProto *assignment =
        hlopb_BufferAssignmentProto_decode(bytes.data, bytes.size, arena, &options, NULL);
    cr_assert_not_null(assignment);
    // Spoils both the input and, by decoding again, the patch on the stack.
    memset(bytes.data, 0, bytes.size);
    hlopb_BufferAssignmentProto_decode(bytes.data, bytes.size, arena, &options, NULL);
    for (size_t i = 0; i < BUFFERS; i++) {
      const hlopb_LogicalBufferProto_Location *location = hlopb_LogicalBufferProto_defined_at(
          hlopb_BufferAssignmentProto_logical_buffers(assignment, i));
      cr_expect(is(hlopb_LogicalBufferProto_Location_computation_name(location), "main"));
      cr_expect(is(hlopb_LogicalBufferProto_Location_instruction_name(location), "add"));
    }
    test_bytes_free(&bytes);
  }
}

Test(quick, a_bad_byte_is_found_in_each_string_of_metadata) {
  static const size_t sizes[] = {1, 30, 70, 127, 128, 300};
  for (size_t round = 0; round < COUNT(sizes) * COUNT(sizes) * 7; round++) {
    const size_t spoiled = round % 7;  // The first or last byte of one string, or none.
    test_bytes metadata = {0};
    for (uint32_t i = 0; i < 3; i++) {
      char text[300];
      const size_t size = sizes[round / 7 / (i == 1 ? COUNT(sizes) : 1) % COUNT(sizes)];
      memset(text, 't', size);
      if (spoiled / 2 == i) text[spoiled % 2 ? size - 1 : 0] = (char)0x80;
      test_put_bytes_field(&metadata, i + 1, text, size);
    }
    test_bytes op = test_hex("0a 01 'a' 12 03 'add' 1a 00");
    test_put_bytes_field(&op, 7, metadata.data, metadata.size);
    test_bytes_free(&metadata);
    test_put_hex(&op, "98 02 01");
    test_wrap(&op, 2);
    put_long_name(&op);
    test_wrap(&op, 3);
    put_long_name(&op);
    hlopb_error error;
    test_decode_checked(hlopb_HloModuleProto_descriptor(), keep(op), arena, &error, "metadata");
    cr_assert_eq(error.code, spoiled == 6 ? HLOPB_OK : HLOPB_ERROR_BAD_UTF8, "round %zu", round);
  }
}

static void put_ids(test_bytes *op, uint32_t number, size_t count, unsigned bits, test_rng *rng) {
  test_bytes ids = {0};
  for (size_t i = 0; i < count; i++) test_put_varint(&ids, test_random(rng) >> (64 - bits));
  if (count) test_put_bytes_field(op, number, ids.data, ids.size);
  test_bytes_free(&ids);
}

// Enough to fill the cache and the stencils several times, with one byte spoiled in some rounds.
Test(quick, ids_attributes_and_unknown_fields_in_any_mix_stay_in_the_loop) {
  enum { OPS = 6000 };
  static const char *const early[] = {"", "", "48 05", "72 01 03", "72 02 00 01", "68 07 72 01 03"};
  static const char *const late[] = {"", "a2 04 00", "a2 04 00 92 05 00", "fa 03 02 'LT' a2 04 00"};
  for (uint64_t seed = 0; seed < 12; seed++) {
    test_rng rng = {seed};
    test_bytes bytes = {0};
    for (size_t i = 0; i < OPS; i++) {
      const unsigned bits = 7 + 7 * (unsigned)(i * 7 / OPS);
      test_bytes op = test_hex("0a 01 'a' 12 03 'add' 1a 02 10 0b 3a 05 12 01 'n' 78 01");
      test_put_hex(&op, early[test_random_below(&rng, COUNT(early))]);
      test_put_hex(&op, "98 02");
      test_put_varint(&op, test_random(&rng) >> (64 - bits));
      put_ids(&op, 36, test_random_below(&rng, 5), bits, &rng);
      put_ids(&op, 38, test_random_below(&rng, 4) / 3, 7, &rng);
      test_put_hex(&op, late[test_random_below(&rng, COUNT(late))]);
      if (seed % 2) {
        test_put_hex(&op, "c0 3e");
        test_put_varint(&op, i);
      }
      if (seed >= 4 && i == OPS / 2)
        op.data[op.size - 1 - test_random_below(&rng, 4)] ^= (char)0x80;
      test_put_bytes_field(&bytes, 2, op.data, op.size);
      test_bytes_free(&op);
    }
    const hlopb_descriptor *type = hlopb_HloComputationProto_descriptor();
    const hlopb_str input = keep(bytes);
    hlopb_error error;
    const bool sound = test_decode_checked(type, input, arena, &error, "instructions");
    if (seed < 4 && hlopb_best_kernels()->has_wide) {
      hlopb_decode_setup setup = {0};
      cr_assert(sound &&
                hlopb_decode_with(type, input.data, input.size, arena, NULL, &setup, NULL));
      cr_expect_lt(setup.harder_elements, OPS / 20);
    }
    hlopb_arena_reset(arena);
  }
}

static size_t count_harder(const hlopb_descriptor *type, test_bytes bytes) {
  test_put_bytes_field(&bytes, 1000, (char[HLOPB_PATCH_SIZE]){0}, HLOPB_PATCH_SIZE);
  const hlopb_str input = keep(bytes);
  cr_assert(test_decode_checked(type, input, arena, NULL, type->full_name));
  hlopb_decode_setup setup = {0};
  cr_assert(hlopb_decode_with(type, input.data, input.size, arena, NULL, &setup, NULL));
  return hlopb_best_kernels()->has_wide ? setup.harder_elements : 0;
}

// Stencils are found by how many bytes are left, modulo 256.
Test(quick, a_stencil_takes_no_other_layout_of_its_size) {
  static const char *const tails[] = {
      "da 02 04 'json'",       "a2 02 04 01 02 03 04", "a2 02 04 81 01 82 01",
      "a2 02 01 07 a2 04 00",  "b2 02 01 07 a2 04 00", "a2 02 04 01 82 83 04",
      "da 02 01 'j' a2 04 00",
  };
  test_rng rng = {1};
  test_bytes bytes = {0};
  for (size_t i = 0; i < 3000; i++) {
    test_bytes op = test_hex("0a 01 'a' 12 03 'add' 1a 02 10 0b 3a 00 98 02 85 01");
    // The first is alone for long enough to be learned first.
    test_put_hex(&op, tails[i < 100 ? 0 : test_random_below(&rng, COUNT(tails))]);
    if (i % 5 == 4) test_put_bytes_field(&op, 200, (char[260]){0}, 240 + i % 17);
    test_put_bytes_field(&bytes, 2, op.data, op.size);
    test_bytes_free(&op);
  }
  cr_expect_lt(count_harder(hlopb_HloComputationProto_descriptor(), bytes), 50);
}

Test(quick, a_stencil_reads_a_submessage_of_numbers) {
  static const char *const places[] = {
      "1a 02 20 05",          "1a 04 20 85 86 07", "1a 00",          "",
      "1a 05 1a 01 00 20 05", "1a 04 20 05 28 01", "1a 03 20 85 00", "1a 05 12 01 'a' 20 05",
  };
  test_rng rng = {1};
  test_bytes bytes = {0};
  for (size_t i = 0; i < 4000; i++) {
    test_bytes buffer = test_hex("08");
    test_put_varint(&buffer, i);
    test_put_hex(&buffer, "10");
    test_put_varint(&buffer, test_random(&rng) >> (64 - 7 * (1 + i % 3)));
    test_put_hex(&buffer, places[test_random_below(&rng, COUNT(places))]);
    if (test_one_in(&rng, 4)) test_put_hex(&buffer, "20 03");
    test_put_bytes_field(&bytes, 1, buffer.data, buffer.size);
    test_bytes_free(&buffer);
  }
  const size_t harder = count_harder(hlopb_BufferAssignmentProto_descriptor(), bytes);
  cr_expect_lt(harder, 100, "%zu", harder);
}

Test(quick, loops_take_most_of_real_modules) {
  size_t checked = 0;
  for (test_corpus file = test_corpus_bundled(); test_corpus_next(&file);) {
    if (!file.has_module || file.size < 250000) continue;
    const hlopb_str input = keep(test_read_file(file.path));
    hlopb_decode_setup setup = {0};
    cr_assert(hlopb_decode_with(file.type, input.data, input.size, arena, NULL, &setup, NULL));
    cr_expect_lt(setup.harder_elements, file.counts.instructions / 5, "%s: %zu", file.name,
                 setup.harder_elements);
    checked++;
  }
  cr_assert_gt(checked, 0);
}
