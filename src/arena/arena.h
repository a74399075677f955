// The arena's state, and allocation inlined for the rest of the library.
#ifndef HLOPB_ARENA_ARENA_H
#define HLOPB_ARENA_ARENA_H

#include <assert.h>
#include <hlopb/arena.h>
#include <hlopb/error.h>

#include "base/compiler.h"

#ifdef HLOPB_ASAN
#include <sanitizer/asan_interface.h>
#endif

enum { HLOPB_HUGE_PAGE = 2 << 20 };

// The head of a piece of memory from the source.
typedef struct hlopb_block {
  struct hlopb_block *next;
  size_t size;  // With this header.
} hlopb_block;

// The arena lies at the start of its *home*: its first block, or the caller's buffer.
struct hlopb_arena {
  // The region being handed out. Its addresses are multiples of 8.
  uint8_t *cursor;
  uintptr_t low_end;  // `end` if that is below 2^48, and otherwise 0.
  uint8_t *end;
  uint8_t *start;
  size_t used_elsewhere;
  hlopb_block *in_use;
  hlopb_block *spare;    // Left by a reset.
  hlopb_block *scratch;  // Left by a hlopb_stack.
  size_t last_loan;
  size_t home_size;
  size_t next_block_size;
  size_t max_growth;  // Blocks stop doubling here, which bounds what the last one can waste.
  size_t reserved;
  size_t limit;
  hlopb_block_source source;
  bool owns_home;
  hlopb_status failure;       // Why the last allocation that failed did so.
  hlopb_status edit_failure;  // What hlopb_edit_failure reports.
};

static inline void hlopb_poison(const void *memory, size_t size) {
#ifdef HLOPB_ASAN
  __asan_poison_memory_region(memory, size);
#endif
  (void)memory, (void)size;
}

static inline void hlopb_unpoison(const void *memory, size_t size) {
#ifdef HLOPB_ASAN
  __asan_unpoison_memory_region(memory, size);
#endif
  (void)memory, (void)size;
}

static inline size_t hlopb_round_up(size_t size, size_t power_of_two) {
  return (size + power_of_two - 1) & ~(power_of_two - 1);
}

static inline size_t hlopb_arena_room(const hlopb_arena *arena) {
  return (size_t)(arena->end - arena->cursor);
}

// Whether a few bytes fit at an address of 48 bits, which is all that an inline span has room for.
static inline bool hlopb_arena_has_low_room(const hlopb_arena *arena, size_t size) {
  return (uintptr_t)arena->cursor + size <= arena->low_end;
}

// Hands out `size` bytes for which there is room.
static inline void *hlopb_arena_bump(hlopb_arena *arena, size_t size) {
  assert(size <= hlopb_arena_room(arena));
  uint8_t *memory = arena->cursor;
  arena->cursor = memory + hlopb_round_up(size, 8);
  hlopb_unpoison(memory, size);
  return memory;
}

// Takes back all but `size` bytes of the last hlopb_arena_bump, which returned `memory`.
static inline void hlopb_arena_trim(hlopb_arena *arena, void *memory, size_t size) {
  uint8_t *kept_end = (uint8_t *)memory + size;
  hlopb_poison(kept_end, (size_t)(arena->cursor - kept_end));
  arena->cursor = (uint8_t *)memory + hlopb_round_up(size, 8);
}

// The same, given where the words to keep end.
static inline void hlopb_arena_trim_to(hlopb_arena *arena, uint64_t *end) {
  hlopb_poison(end, (size_t)(arena->cursor - (uint8_t *)end));
  arena->cursor = (uint8_t *)end;
}

HLOPB_FOR_GENERATED void *hlopb_arena_alloc_from_new_block(hlopb_arena *arena, size_t size);

// hlopb_arena_alloc, inline. After NULL, `arena->failure` is the status to report.
static inline void *hlopb_alloc(hlopb_arena *arena, size_t size) {
  if (HLOPB_UNLIKELY(size > hlopb_arena_room(arena))) {
    return hlopb_arena_alloc_from_new_block(arena, size);
  }
  return hlopb_arena_bump(arena, size);
}

// Says that about `size` bytes are coming, so that they arrive in few blocks. Allocates nothing.
void hlopb_arena_expect(hlopb_arena *arena, size_t size);

// Lends a part of the region as scratch memory, if `size` is a small share of its room.
// On huge pages that spares a fault for every 4 KiB. NULL is no failure.
void *hlopb_arena_lend(hlopb_arena *arena, size_t size);
void hlopb_arena_end_loan(hlopb_arena *arena, void *loan, size_t size);

// A block of exactly `size` bytes that counts toward the limit until the caller gives it back.
hlopb_block *hlopb_arena_take_block(hlopb_arena *arena, size_t size);
void hlopb_arena_release_block(hlopb_arena *arena, hlopb_block *block);

// The most scratch memory that one stack has needed since the arena was made, and the last loan.
static inline size_t hlopb_arena_scratch_size(const hlopb_arena *arena) {
  return (arena->scratch ? arena->scratch->size : 0) + arena->last_loan;
}

#endif  // HLOPB_ARENA_ARENA_H
