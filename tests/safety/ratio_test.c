// How much arena a byte of input can take, as docs/security.md states it.
#include "safety/ratio.h"
#include "messages/draft.h"
#include "support/support.h"

static size_t head_size(const hlopb_field *field) { return field->number < 16 ? 2 : 3; }

// Every allocation can be charged to the tag and length of one field, or to its own bytes:
//   - A message takes its hot slots, masks and a slot in its parent. An array that grows takes a
//     box, and at most four times its final size in all.
//   - A singular message that comes twice is also copied into a draft, which has every slot.
// Numbers and strings cost less than an element of an array of messages does.
static size_t bound_for(const hlopb_field *field) {
  const hlopb_descriptor *type = hlopb_field_message_type(field);
  if (!type) return 0;
  const size_t message = 8 * (1 + type->hot_slots + hlopb_mask_words(type->rare_slots));
  if (hlopb_field_is_repeated(field)) return (message + 8 + 4 * 8 + sizeof(hlopb_box)) / 2;
  const size_t draft =
      message + 8 * type->rare_slots + (type->flags & HLOPB_TYPE_HAS_MAPS ? 24 : 0);
  return (message + 2 * 8 + draft) / (2 * head_size(field));
}

Test(ratio, no_field_of_the_schema_can_pass_the_bound) {
  const hlopb_schema *schema = hlopb_schema_all();
  for (size_t t = 0; t < hlopb_schema_types_size(schema); t++) {
    const hlopb_descriptor *type = hlopb_schema_types(schema, t);
    for (size_t f = 0; f < hlopb_descriptor_fields_size(type); f++) {
      const hlopb_field *field = hlopb_descriptor_fields(type, f);
      if (bound_for(field) > TEST_ARENA_RATIO_BOUND) {
        test_die("%s.%s: %zu", hlopb_descriptor_full_name(type), hlopb_field_name(field),
                 bound_for(field));
      }
    }
  }
}

// The fields of a computation, each repeated many times over.
static const struct {
  const char *what;
  const char *hex;
} patterns[] = {
    {"empty instructions", "12 00"},
    {"tiny instructions", "12 02 48 01"},
    {"tiny instructions that lie apart", "12 02 48 01  28 01"},
    {"a reopened literal", "12 06 42 00 42 02 12 00"},
    {"a reopened literal with an element", "12 06 42 00 42 02 52 00"},
    {"a reopened literal, reopened inside", "12 0e 42 00 42 0a 0a 00 0a 06 2a 00 2a 02 08 01"},
    {"reopened metadata", "12 06 3a 00 3a 02 20 01"},
    {"boxes", "12 0c 70 01 22 00 70 01 22 00 70 01 22 00"},
    {"packed bytes as 64-bit numbers", "12 12 72 10 01010101 01010101 01010101 01010101"},
    {"unknown fields that lie apart", "78 00 28 01"},
};

Test(ratio, the_worst_known_inputs) {
  size_t worst = 0;
  for (size_t i = 0; i < 2 * sizeof patterns / sizeof *patterns; i++) {
    test_bytes piece = test_hex(patterns[i / 2].hex);
    test_bytes bytes = {0};
    // One past a power of two, where an array that doubles has wasted most.
    for (size_t n = 0; n <= 1 << 15; n++) test_put(&bytes, piece.data, piece.size);
    test_blocks blocks = {0};
    hlopb_arena *arena = test_blocks_arena(&blocks);
    const hlopb_decode_options options = {.copy_strings = i % 2};
    cr_assert(hlopb_HloComputationProto_decode(bytes.data, bytes.size, arena, &options, NULL));
    const size_t ratio = hlopb_arena_used(arena) / bytes.size;
    cr_log_info("%s: %zu used, %zu held", patterns[i / 2].what, ratio,
                blocks.peak_bytes / bytes.size);
    cr_expect_leq(blocks.peak_bytes, 2 * TEST_ARENA_RATIO_BOUND * bytes.size, "%s",
                  patterns[i / 2].what);
    if (ratio > worst) worst = ratio;
    hlopb_arena_free(arena);
    test_bytes_free(&bytes);
    test_bytes_free(&piece);
  }
  cr_expect(worst >= 50 && worst < 60, "the worst ratio is now %zu", worst);
}

// A loop tries an instruction inside the loop that tries its computation, and either may give up.
Test(ratio, a_computation_is_not_decoded_again_for_what_it_holds) {
  // Instructions: a head, and then a field that holds many copies of a piece.
  static const struct {
    const char *head;
    uint32_t number;
    const char *piece;
    size_t copies;
  } instructions[] = {
      {"42 00", 8, "12 00", 1},
      {"0a 00 12 00", 3, "22 06 2a 00 2a 02 38 01", 200},
      {"0a 00 12 00 1a 00 3a 00 98 02 01 42 00", 8, "52 06 0a 00 0a 02 10 01", 200},
      {"", 4, "", 0},
  };
  static const char *const ends[] = {"", "0a 00", "22 00 22 02 1a 00"};
  for (size_t i = 0; i < 3 * sizeof instructions / sizeof *instructions; i++) {
    test_bytes field = test_hex("");
    for (size_t n = 0; n < instructions[i / 3].copies; n++)
      test_put_hex(&field, instructions[i / 3].piece);
    test_bytes op = test_hex(instructions[i / 3].head);
    test_put_bytes_field(&op, instructions[i / 3].number, field.data, field.size);
    test_bytes computation = {0};
    while (computation.size < 4000) test_put_bytes_field(&computation, 2, op.data, op.size);
    test_put_hex(&computation, ends[i % 3]);
    test_wrap(&computation, 3);
    // An empty one keeps the loop from giving up on the run.
    test_put_hex(&computation, "1a 00");
    test_bytes module = {0};
    for (size_t n = 0; n < 50; n++) test_put(&module, computation.data, computation.size);
    hlopb_arena *arena = hlopb_arena_new(NULL);
    cr_assert(hlopb_HloModuleProto_decode(module.data, module.size, arena, NULL, NULL));
    const size_t ratio = hlopb_arena_used(arena) / module.size;
    cr_expect_lt(ratio, 65, "case %zu: %zu", i, ratio);
    hlopb_arena_free(arena);
    test_bytes_free(&module);
    test_bytes_free(&computation);
    test_bytes_free(&op);
    test_bytes_free(&field);
  }
}
