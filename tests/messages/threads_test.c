// Decoding on several threads gives what one thread gives, whatever goes wrong.
#include <sys/resource.h>

#include "fixture.h"
#include "messages/decode/decoder.h"

TestSuite(threads, .init = open_arena, .fini = close_arena);
TestSuite(shared_threads, .init = open_arena, .fini = close_arena);

// Brings threads to inputs of a few kilobytes.
enum { EAGERLY = 256 };

static hlopb_str llama(void) { return keep(test_read_bundled("llama4.jax0.10.module.pb.zst")); }

// Returns what the threads did.
static hlopb_decode_setup check(const hlopb_descriptor *type, hlopb_str input,
                                hlopb_decode_options options, size_t bytes_per_thread) {
  hlopb_arena *own = hlopb_arena_new(NULL);
  hlopb_error error;
  hlopb_decode_setup setup = {.bytes_per_thread = bytes_per_thread};
  const void *message =
      hlopb_decode_with(type, input.data, input.size, own, &options, &setup, &error);
  options.threads = 1;
  hlopb_error alone;
  const void *expected = hlopb_decode(type, input.data, input.size, own, &options, &alone);
  cr_assert(error.code == alone.code && error.offset == alone.offset);
  cr_assert_str_eq(error.message, alone.message);
  const char *difference = expected ? test_difference(type, message, expected) : NULL;
  cr_assert_null(difference, "%s", difference);
  hlopb_arena_free(own);
  return setup;
}

Test(threads, any_number_gives_protobufs_message) {
  const hlopb_str input = llama();
  const hlopb_descriptor *type = hlopb_HloModuleProto_descriptor();
  static const uint32_t counts[] = {2, 3, 16, UINT32_MAX};
  for (size_t i = 0; i < COUNT(counts); i++) {
    const hlopb_decode_options options = {.threads = counts[i], .copy_strings = i % 2};
    hlopb_decode_setup setup = {.bytes_per_thread = EAGERLY};
    const void *module =
        hlopb_decode_with(type, input.data, input.size, arena, &options, &setup, NULL);
    cr_assert_null(reference_check(type, input.data, input.size, module));
    cr_expect_gt(setup.threads_started, 0);
    cr_expect_gt(setup.parts_assembled, 30, "%u threads", counts[i]);
  }
}

Test(threads, a_small_input_starts_none) {
  const hlopb_decode_options options = {.threads = 8};
  cr_expect_eq(check(hlopb_HloModuleProto_descriptor(), llama(), options, 0).threads_started, 0);
}

Test(shared_threads, decode_every_large_file) {
  size_t checked = 0;
  for (test_corpus file = test_corpus_shared(); test_corpus_next(&file);) {
    if (!file.type || file.size < 2 << 20 || file.size > 8 << 20) continue;
    const hlopb_decode_options options = {.threads = 2 + (uint32_t)checked++ % 3};
    const hlopb_decode_setup setup = check(file.type, keep(test_read_file(file.path)), options, 0);
    cr_expect_gt(setup.parts_assembled, 0, "%s", file.name);
    hlopb_arena_reset(arena);
  }
  cr_assert_gt(checked, 4);
}

Test(threads, odd_and_broken_input_gives_the_same_message_or_error) {
  size_t assembled = 0;
  size_t given_up = 0;
  for (test_corpus file = test_corpus_bundled(); test_corpus_next(&file);) {
    if (!file.type || file.size < 2000 || file.size > 70000) continue;
    const hlopb_str input = keep(test_read_file(file.path));
    for (uint64_t seed = 0; seed < 16; seed++) {
      test_bytes bytes = {0};
      if (seed % 4 == 0) bytes = test_respell(file.type, input, seed, true);
      if (seed % 4 != 0) test_put(&bytes, input.data, input.size);
      if (seed == 1) test_put(&bytes, input.data, input.size);  // Everything is merged.
      if (seed > 4) test_mutate(&bytes, &(test_rng){seed});
      const hlopb_decode_options options = {.threads = 3, .max_depth = seed == 2 ? 4 : 0};
      const bool made = check(file.type, test_view(bytes), options, EAGERLY).parts_assembled;
      assembled += made;
      given_up += !made;
      test_bytes_free(&bytes);
    }
  }
  cr_expect(assembled > 10 && given_up > 10, "%zu and %zu", assembled, given_up);
}

Test(threads, random_messages_of_every_type) {
  for (size_t i = 0; i < hlopb_schema_types_size(hlopb_schema_all()); i++) {
    const hlopb_descriptor *type = hlopb_schema_types(hlopb_schema_all(), i);
    reference_message *random = reference_random(type, i, 0);
    check(type, keep(reference_serialize(random)), (hlopb_decode_options){.threads = 2}, 1);
    reference_free(random);
  }
}

Test(threads, bytes_that_only_look_like_instructions_mislead_no_one) {
  test_bytes config = {0};
  for (int i = 0; i < 1000; i++) test_put_hex(&config, "12 03 0a 01 'x'");
  test_bytes op = test_hex("0a 01 'a'");
  test_put_bytes_field(&op, 43, config.data, config.size);
  test_bytes computation = {0};
  for (int i = 0; i < 100; i++) test_put_bytes_field(&computation, 2, op.data, op.size);
  const hlopb_decode_setup setup = check(hlopb_HloComputationProto_descriptor(), keep(computation),
                                         (hlopb_decode_options){.threads = 2}, EAGERLY);
  cr_expect(setup.threads_started == 1 && setup.parts_assembled == 0);
  test_bytes_free(&op);
  test_bytes_free(&config);
}

// Both are runs of field 3.
Test(threads, names_of_parameters_are_not_taken_for_computations) {
  test_bytes computation = test_hex("");
  for (int i = 0; i < 100; i++) test_put_hex(&computation, "1a 02 'p0'");
  test_wrap(&computation, 4);
  test_bytes module = {0};
  for (int i = 0; i < 500; i++) {
    test_bytes named = test_hex("0a 01 'c'");
    test_put(&named, computation.data, computation.size);
    test_put_bytes_field(&module, 3, named.data, named.size);
    test_bytes_free(&named);
  }
  const hlopb_decode_setup setup = check(hlopb_HloModuleProto_descriptor(), keep(module),
                                         (hlopb_decode_options){.threads = 2}, EAGERLY);
  cr_expect_gt(setup.parts_assembled, 10);
  test_bytes_free(&computation);
}

static const void *decode_eagerly(hlopb_str input, hlopb_arena *into, hlopb_decode_setup *setup,
                                  hlopb_error *error) {
  *setup = (hlopb_decode_setup){.bytes_per_thread = EAGERLY};
  return hlopb_decode_with(hlopb_HloModuleProto_descriptor(), input.data, input.size, into,
                           &(hlopb_decode_options){.threads = 4}, setup, error);
}

static void expect_module(const void *module, hlopb_str input) {
  const void *expected = hlopb_HloModuleProto_decode(input.data, input.size, arena, NULL, NULL);
  cr_assert_not_null(module);
  cr_assert_null(test_difference(hlopb_HloModuleProto_descriptor(), module, expected));
}

Test(threads, each_block_may_fail) {
  const hlopb_str input = llama();
  for (size_t n = 2; n < 8; n++) {
    test_blocks blocks = {.fail_at = n};
    hlopb_arena *failing = test_blocks_arena(&blocks);
    hlopb_decode_setup setup;
    hlopb_error error;
    const void *module = decode_eagerly(input, failing, &setup, &error);
    if (module) expect_module(module, input);
    cr_assert(module || error.code == HLOPB_ERROR_OUT_OF_MEMORY);
    hlopb_arena_free(failing);
    cr_assert_eq(blocks.live_blocks, 0);
  }
}

Test(threads, stay_within_the_limit_and_need_no_more_than_one_thread_does) {
  const hlopb_str input = llama();
  size_t assembled = 0;
  size_t refused = 0;
  for (size_t limit = 2000; limit < 8 * input.size; limit += limit / 8) {
    test_blocks blocks = {0};
    const hlopb_block_source source = test_block_source(&blocks);
    const hlopb_arena_options options = {.source = &source, .limit = limit};
    hlopb_arena *small = hlopb_arena_new(&options);
    const bool fits = hlopb_HloModuleProto_decode(input.data, input.size, small, NULL, NULL);
    hlopb_arena_free(small);
    small = hlopb_arena_new(&options);
    hlopb_decode_setup setup;
    hlopb_error error;
    const void *module = decode_eagerly(input, small, &setup, &error);
    if (module || fits) expect_module(module, input);
    cr_assert(module || error.code == HLOPB_ERROR_MEMORY_LIMIT);
    assembled += setup.parts_assembled != 0;
    refused += !module;
    hlopb_arena_free(small);
    cr_assert(blocks.peak_bytes <= limit && blocks.live_blocks == 0);
  }
  cr_expect(assembled > 0 && refused > 0);
}

Test(threads, leave_what_the_arena_held_and_count_only_what_they_use) {
  const hlopb_str input = llama();
  hlopb_arena *own = hlopb_arena_new(NULL);
  hlopb_decode_setup setup;
  const void *first = decode_eagerly(input, own, &setup, NULL);
  cr_expect_lt(hlopb_arena_used(own), 2 * input.size);
  cr_assert_null(decode_eagerly((hlopb_str){input.data, input.size - 1}, own, &setup, NULL));
  expect_module(decode_eagerly(input, own, &setup, NULL), input);
  expect_module(first, input);
  hlopb_arena_free(own);
}

// The sanitisers cannot work with so little address space.
#if !defined(HLOPB_ASAN) && !defined(HLOPB_TSAN)
Test(threads, one_that_cannot_start_is_no_failure) {
  const hlopb_str input = llama();
  hlopb_arena *warm = hlopb_arena_new(NULL);
  cr_assert(hlopb_arena_alloc(warm, 32 << 20));
  hlopb_arena_reset(warm);
  struct rlimit before;
  cr_assert_eq(getrlimit(RLIMIT_AS, &before), 0);
  cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){0, before.rlim_max}), 0);
  hlopb_decode_setup setup;
  const void *module = decode_eagerly(input, warm, &setup, NULL);
  cr_assert_eq(setrlimit(RLIMIT_AS, &before), 0);
  cr_expect(setup.threads_started == 0 && setup.parts_assembled > 0);
  expect_module(module, input);
  hlopb_arena_free(warm);
}
#endif
