// The arena, through its public functions.
#include <stdlib.h>

#include "arena/arena.h"
#include "exercise.h"

Test(arena, the_system_source_serves_an_arena_across_resets) {
  hlopb_arena *arena = hlopb_arena_new(NULL);
  for (uint64_t seed = 0; seed < 4; seed++) {
    cr_assert(exercise(arena, seed));
    hlopb_arena_reset(arena);
    cr_assert_eq(hlopb_arena_used(arena), 0);
  }
  hlopb_arena_free(arena);
  hlopb_arena_free(NULL);
}

#ifdef __linux__
Test(arena, large_system_blocks_start_on_a_huge_page) {
  const hlopb_block_source *source = hlopb_system_blocks();
  const size_t size = (5 << 20) + 8;
  char *block = source->allocate(source->context, size);
  cr_assert_not_null(block);
  cr_assert_eq((uintptr_t)block % (2 << 20), 0);
  memset(block, 1, size);
  source->release(source->context, block, size);
}
#endif

Test(arena, zero_bytes_is_not_a_failure) {
  hlopb_arena *arena = hlopb_arena_new(&(hlopb_arena_options){0});
  cr_assert_not_null(hlopb_arena_alloc(arena, 0));
  hlopb_arena_free(arena);
}

Test(arena, absurd_sizes_fail_and_leave_it_usable) {
  test_blocks blocks = {0};
  hlopb_arena *arena = test_blocks_arena(&blocks);
  for (size_t less = 0; less < 64; less++) {
    cr_assert_null(hlopb_arena_alloc(arena, SIZE_MAX - less));
    cr_assert_null(hlopb_arena_alloc(arena, SIZE_MAX / 2 - less));
  }
  cr_assert(exercise(arena, 1));
  hlopb_arena_free(arena);
  cr_assert_eq(blocks.live_blocks, 0);
}

Test(arena, reset_keeps_its_memory) {
  test_blocks blocks = {0};
  hlopb_arena *arena = test_blocks_arena(&blocks);
  cr_assert(exercise(arena, 1));
  const size_t calls = blocks.calls;
  const size_t reserved = hlopb_arena_reserved(arena);
  cr_assert_eq(reserved, blocks.live_bytes);
  for (int round = 0; round < 5; round++) {
    hlopb_arena_reset(arena);
    cr_assert_eq(hlopb_arena_reserved(arena), reserved);
    cr_assert(exercise(arena, 1));
    cr_assert_eq(blocks.calls, calls);
  }
  hlopb_arena_free(arena);
  cr_assert_eq(blocks.live_blocks, 0);
}

Test(arena, ever_larger_requests_between_resets_do_not_pile_up) {
  test_blocks blocks = {0};
  hlopb_arena *arena = test_blocks_arena(&blocks);
  for (size_t size = 1000; size <= 200000; size += 1000) {
    cr_assert_not_null(hlopb_arena_alloc(arena, size));
    hlopb_arena_reset(arena);
  }
  cr_assert_lt(blocks.peak_bytes, 4 * 200000);
  hlopb_arena_free(arena);
}

Test(arena, blocks_grow_geometrically) {
  test_blocks blocks = {0};
  hlopb_arena *arena = test_blocks_arena(&blocks);
  bool all_made = true;
  for (int i = 0; i < 1 << 18; i++) all_made &= hlopb_arena_alloc(arena, 64) != NULL;
  cr_assert(all_made);
  cr_assert_lt(blocks.calls, 24);
  cr_assert_lt(blocks.live_bytes, 3 * hlopb_arena_used(arena));
  hlopb_arena_free(arena);
}

Test(arena, a_callers_buffer_is_used_first_at_any_alignment) {
  static char buffer[4096 + 8];
  for (size_t shift = 0; shift < 8; shift++) {
    test_blocks blocks = {0};
    const hlopb_block_source source = test_block_source(&blocks);
    hlopb_arena *arena = hlopb_arena_new(
        &(hlopb_arena_options){.source = &source, .buffer = buffer + shift, .buffer_size = 4096});
    for (int round = 0; round < 2; round++) {
      const char *first = hlopb_arena_alloc(arena, 3800);
      cr_assert(first >= buffer + shift && first + 3800 <= buffer + shift + 4096);
      cr_assert(round > 0 || blocks.calls == 0);
      cr_assert(exercise(arena, shift));
      hlopb_arena_reset(arena);
    }
    hlopb_arena_free(arena);
    cr_assert_eq(blocks.live_blocks, 0);
    memset(buffer, 0, sizeof buffer);  // It is the caller's again, and not poisoned.
  }
}

Test(arena, a_buffer_of_any_size_is_never_overrun) {
  test_guard guard = test_guard_new(512);
  for (size_t size = 0; size <= 512; size++) {
    hlopb_arena *arena =
        hlopb_arena_new(&(hlopb_arena_options){.buffer = guard.end - size, .buffer_size = size});
    cr_assert_not_null(arena);
    for (int i = 0; i < 80; i++) memset(hlopb_arena_alloc(arena, 7), 1, 7);
    hlopb_arena_free(arena);
  }
  test_guard_free(&guard);
}

Test(arena, a_limit_equal_to_the_buffer_never_calls_the_source) {
  static char buffer[50000];
  const size_t sizes[] = {1, 100, 150, 1000, sizeof buffer - 1};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    test_blocks blocks = {0};
    const hlopb_block_source source = test_block_source(&blocks);
    hlopb_arena *arena = hlopb_arena_new(&(hlopb_arena_options){
        .source = &source, .buffer = buffer + 1, .buffer_size = sizes[i], .limit = sizes[i]});
    cr_assert(arena || sizes[i] < 1000);
    cr_assert(!arena || !exercise(arena, 1));
    hlopb_arena_free(arena);
    cr_assert_eq(blocks.calls, 0);
  }
}

Test(arena, the_limit_is_never_passed_and_nearly_all_usable) {
  for (size_t limit = 1000; limit < 8 << 20; limit = limit * 3 + 1) {
    test_blocks blocks = {0};
    const hlopb_block_source source = test_block_source(&blocks);
    hlopb_arena *arena = hlopb_arena_new(&(hlopb_arena_options){.source = &source, .limit = limit});
    while (hlopb_arena_alloc(arena, 24)) continue;
    cr_assert_leq(blocks.peak_bytes, limit);
    cr_assert_gt(hlopb_arena_used(arena), limit * 3 / 4);
    hlopb_arena_reset(arena);  // Spare blocks make way for one that is larger than any of them.
    cr_assert(limit < 10000 || hlopb_arena_alloc(arena, limit * 3 / 4));
    cr_assert_leq(blocks.peak_bytes, limit);
    hlopb_arena_free(arena);
    cr_assert_eq(blocks.live_blocks, 0);
  }
  cr_assert_null(hlopb_arena_new(&(hlopb_arena_options){.limit = 16}));
}

Test(arena, each_allocation_may_fail) {
  for (size_t n = 1;; n++) {
    test_blocks blocks = {.fail_at = n};
    hlopb_arena *arena = test_blocks_arena(&blocks);
    const bool ok = arena && exercise(arena, 1);
    cr_assert_eq(ok, blocks.calls < n);
    blocks.fail_at = 0;
    cr_assert(!arena || exercise(arena, 2), "unusable after allocation %zu failed", n);
    hlopb_arena_free(arena);
    cr_assert_eq(blocks.live_blocks, 0);
    cr_assert(!ok || n > 4);
    if (ok) break;
  }
}

#ifdef HLOPB_ASAN
Test(arena, only_live_bytes_are_unpoisoned) {
  hlopb_arena *arena = hlopb_arena_new(NULL);
  const size_t sizes[] = {1, 13, 500, 3001, 100001, (3 << 20) + 1};
  enum { COUNT = sizeof sizes / sizeof *sizes };
  char *memory[COUNT];
  for (int round = 0; round < 2; round++) {
    for (size_t i = 0; i < COUNT; i++) {
      memory[i] = hlopb_arena_alloc(arena, sizes[i]);
      cr_assert_null(__asan_region_is_poisoned(memory[i], sizes[i]));
      cr_assert(__asan_address_is_poisoned(memory[i] + sizes[i]));
    }
    hlopb_arena_reset(arena);
    for (size_t i = 0; i < COUNT; i++) cr_assert(__asan_address_is_poisoned(memory[i]));
  }
  hlopb_arena_free(arena);
}
#endif

enum { LOAN = 64 << 10, EXPECTED = 4 << 20 };

Test(arena, a_loan_from_a_new_block_lies_just_before_what_is_allocated) {
  hlopb_arena *arena = hlopb_arena_new(NULL);
  hlopb_arena_expect(arena, EXPECTED);
  char *loan = hlopb_arena_lend(arena, LOAN);
  cr_assert_not_null(loan);
  memset(loan, 1, LOAN);
  cr_expect_eq(hlopb_arena_alloc(arena, 8), loan + LOAN);
  hlopb_arena_end_loan(arena, loan, LOAN);
  cr_expect_eq(hlopb_arena_used(arena), 8);
  hlopb_arena_reset(arena);
  cr_expect_eq(hlopb_arena_alloc(arena, LOAN), loan);
  hlopb_arena_free(arena);
}

static hlopb_arena *arena_with_a_spare_block(void) {
  hlopb_arena *arena = hlopb_arena_new(NULL);
  hlopb_arena_expect(arena, EXPECTED);
  cr_assert(hlopb_arena_alloc(arena, EXPECTED));
  hlopb_arena_reset(arena);
  return arena;
}

Test(arena, a_loan_is_apart_from_allocations_and_comes_back) {
  hlopb_arena *arena = arena_with_a_spare_block();
  char *loan = hlopb_arena_lend(arena, LOAN);
  cr_assert_not_null(loan);
  cr_expect_eq(hlopb_arena_used(arena), 0);
  cr_expect_eq(hlopb_arena_scratch_size(arena), LOAN);
  memset(loan, 1, LOAN);
  const size_t room = hlopb_arena_room(arena);
  memset(hlopb_arena_alloc(arena, room), 2, room);
  cr_expect_null(memchr(loan, 2, LOAN));
  hlopb_arena_end_loan(arena, loan, LOAN);
  cr_expect_eq(hlopb_arena_alloc(arena, LOAN), loan);
  hlopb_arena_free(arena);
}

Test(arena, a_loan_from_an_earlier_block_does_not_lengthen_the_next) {
  hlopb_arena *arena = arena_with_a_spare_block();
  char *loan = hlopb_arena_lend(arena, LOAN);
  cr_assert_not_null(loan);
  cr_assert_not_null(hlopb_arena_alloc(arena, hlopb_arena_room(arena)));
  cr_assert_not_null(hlopb_arena_alloc(arena, 8));
  const size_t room = hlopb_arena_room(arena);
  hlopb_arena_end_loan(arena, loan, LOAN);
  cr_expect_eq(hlopb_arena_room(arena), room);
  hlopb_arena_free(arena);
}

Test(arena, a_loan_takes_no_block_under_a_limit_or_beside_a_buffer) {
  static uint64_t buffer[512];
  const hlopb_arena_options cases[] = {{.limit = 4 * EXPECTED},
                                       {.buffer = buffer, .buffer_size = sizeof buffer}};
  for (size_t i = 0; i < 2; i++) {
    hlopb_arena *arena = hlopb_arena_new(&cases[i]);
    const size_t reserved = hlopb_arena_reserved(arena);
    hlopb_arena_expect(arena, EXPECTED);
    cr_expect_null(hlopb_arena_lend(arena, LOAN));
    cr_expect_eq(hlopb_arena_reserved(arena), reserved);
    hlopb_arena_free(arena);
  }
}
