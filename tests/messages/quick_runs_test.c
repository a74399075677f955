// Runs inside a quick loop: a computation's instructions, and its parameters' shapes and names.
#include "fixture.h"
#include "messages/decode/decoder.h"

TestSuite(quick_runs, .init = open_arena, .fini = close_arena);

enum { COMPUTATIONS = 200 };

// Around the most that a run has room for.
static size_t some_count(test_rng *rng) {
  static const size_t counts[] = {0, 1, 2, 3, 4, 5, 9, 63, 64, 65, 130};
  return counts[test_random_below(rng, COUNT(counts))];
}

// Empty, short, long, too long for one byte of length, and too long for the cache.
static void put_shape(test_bytes *out, uint32_t number, test_rng *rng) {
  static const size_t ranks[] = {1, 1, 2, 2, 40, 150, 300};
  test_bytes shape = test_hex("");
  if (!test_one_in(rng, 50)) {
    char dimensions[300];
    memset(dimensions, 1 + (int)test_random_below(rng, 3), sizeof dimensions);
    test_put_hex(&shape, "10 0b");
    test_put_bytes_field(&shape, 3, dimensions,
                         ranks[test_random_below(rng, test_one_in(rng, 30) ? COUNT(ranks) : 4)]);
  }
  test_put_bytes_field(out, number, shape.data, shape.size);
  test_bytes_free(&shape);
}

// Returns how many are not for the loop.
static size_t put_instructions(test_bytes *out, test_rng *rng) {
  size_t odd = 0;
  for (size_t i = some_count(rng); i > 0; i--) {
    const bool is_odd = test_one_in(rng, 100);
    test_bytes op = test_hex(is_odd ? "0a 02 c3 a9 12 03 'add'" : "0a 01 'a' 12 03 'add'");
    put_shape(&op, 3, rng);
    test_put_hex(&op, "3a 00 98 02");
    test_put_varint(&op, i);
    test_put_bytes_field(out, 2, op.data, op.size);
    test_bytes_free(&op);
    odd += is_odd;
  }
  return odd;
}

static void put_program_shape(test_bytes *out, test_rng *rng) {
  test_bytes program = test_hex("");
  const size_t parameters = some_count(rng);
  for (size_t i = 0; i < parameters; i++) put_shape(&program, 1, rng);
  put_shape(&program, 2, rng);
  for (size_t i = 0; i < parameters; i++) {
    test_put_hex(&program, test_one_in(rng, 200) ? "1a 02 c3 a9"
                           : i % 2               ? "1a 00"
                                                 : "1a 0c 'parameter.17'");
  }
  test_put_bytes_field(out, 4, program.data, program.size);
  test_bytes_free(&program);
}

// `spoil` edits some of the computations.
static hlopb_str make_module(uint64_t seed, void (*spoil)(test_bytes *, test_rng *), size_t *odd) {
  test_rng rng = {seed};
  test_bytes module = {0};
  for (size_t i = 0; i < COMPUTATIONS; i++) {
    test_bytes computation = test_hex("0a 04 'main'");
    *odd += put_instructions(&computation, &rng);
    put_program_shape(&computation, &rng);
    test_put_hex(&computation,
                 i % 2 ? "28 01 30 85 01 38 01" : "28 02 30 05 42 04 'host' f8 06 01");
    if (spoil && i % 70 == 30) spoil(&computation, &rng);
    test_put_bytes_field(&module, 3, computation.data, computation.size);
    test_bytes_free(&computation);
  }
  test_put_bytes_field(&module, 1000, (char[HLOPB_PATCH_SIZE]){0}, HLOPB_PATCH_SIZE);
  return keep(module);
}

Test(quick_runs, an_odd_run_does_not_drop_its_computation) {
  const hlopb_descriptor *type = hlopb_HloModuleProto_descriptor();
  for (uint64_t seed = 0; seed < 4; seed++) {
    size_t odd = 0;
    const hlopb_str input = make_module(seed, NULL, &odd);
    cr_assert(test_decode_checked(type, input, arena, NULL, "module"));
    for (int copy = 0; copy < 2 && hlopb_best_kernels()->has_wide; copy++) {
      hlopb_decode_setup setup = {0};
      const hlopb_decode_options options = {.copy_strings = copy};
      cr_assert(hlopb_decode_with(type, input.data, input.size, arena, &options, &setup, NULL));
      cr_expect(setup.harder_elements >= odd && setup.harder_elements < odd + COMPUTATIONS / 4,
                "%zu, with %zu odd", setup.harder_elements, odd);
    }
    hlopb_arena_reset(arena);
  }
}

static void put_more_instructions(test_bytes *out, test_rng *rng) { put_instructions(out, rng); }

static void put_long_parameter_name(test_bytes *out, test_rng *rng) {
  test_bytes program = test_hex("1a 01 'p'");
  test_put_bytes_field(&program, 3, (char[200]){0}, 128 + test_random_below(rng, 70));
  out->size = strlen("..main");
  test_put_bytes_field(out, 4, program.data, program.size);
  test_bytes_free(&program);
}

Test(quick_runs, a_dropped_or_damaged_computation_agrees_with_protobuf) {
  void (*const spoilers[])(test_bytes *, test_rng *) = {put_more_instructions, put_program_shape,
                                                        put_long_parameter_name};
  size_t refused = 0;
  for (uint64_t seed = 0; seed < 24; seed++) {
    size_t odd = 0;
    const hlopb_str input = make_module(seed, seed < 6 ? spoilers[seed / 2] : test_mutate, &odd);
    hlopb_error error;
    const bool sound =
        test_decode_checked(hlopb_HloModuleProto_descriptor(), input, arena, &error, "module");
    cr_expect(sound || seed >= 6);
    refused += !sound;
    hlopb_arena_reset(arena);
  }
  cr_expect_gt(refused, 0);
}
