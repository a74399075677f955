// The arena's life, and how it chooses, reuses and sizes its blocks.
#include "arena/arena.h"

enum {
  // Small enough for malloc's per-thread cache, and enough for a small message.
  HOME_SIZE = 1024,
  FIRST_BLOCK_SIZE = 4096,
  // From here on, one huge page costs less to fault in than the small pages that it replaces.
  WORTH_A_HUGE_PAGE = 512 << 10,
  MAX_GROWTH = 64 << 20,
  ROOM_PER_LENT_BYTE = 16,
};

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

static void set_end(hlopb_arena *arena, uint8_t *end) {
  arena->end = end;
  arena->low_end = (uintptr_t)end >> 48 ? 0 : (uintptr_t)end;
}

static void use_region(hlopb_arena *arena, void *start, size_t size) {
  arena->start = arena->cursor = start;
  set_end(arena, arena->start + size);
}

static void use_home(hlopb_arena *arena) {
  use_region(arena, arena + 1, arena->home_size - sizeof *arena);
  hlopb_poison(arena->start, hlopb_arena_room(arena));
}

hlopb_arena *hlopb_arena_new(const hlopb_arena_options *options) {
  static const hlopb_arena_options defaults;
  if (!options) options = &defaults;
  const hlopb_block_source *source = options->source ? options->source : hlopb_system_blocks();
  const size_t limit = options->limit ? options->limit : SIZE_MAX;

  const size_t misalignment = -(uintptr_t)options->buffer & 7;
  size_t reserved = options->buffer ? smaller(options->buffer_size, limit) : 0;
  const bool owns_home = !options->buffer || reserved < misalignment + sizeof(hlopb_arena);
  if (owns_home && options->buffer && limit <= options->buffer_size) return NULL;
  hlopb_arena *arena;
  if (owns_home) {
    reserved = smaller(HOME_SIZE, limit) & ~(size_t)7;
    arena = reserved < sizeof *arena ? NULL : source->allocate(source->context, reserved);
    if (!arena) return NULL;
  } else {
    arena = (hlopb_arena *)((uint8_t *)options->buffer + misalignment);
  }
  // Member by member, because GCC clears a struct of this size with a slow `rep stos`.
  arena->used_elsewhere = arena->last_loan = 0;
  arena->in_use = arena->spare = arena->scratch = NULL;
  arena->home_size = owns_home ? reserved : (reserved - misalignment) & ~(size_t)7;
  arena->next_block_size = FIRST_BLOCK_SIZE;
  arena->max_growth = MAX_GROWTH;
  arena->reserved = reserved;
  arena->limit = limit;
  arena->source = *source;
  arena->owns_home = owns_home;
  arena->failure = arena->edit_failure = HLOPB_OK;
  use_home(arena);
  return arena;
}

hlopb_block *hlopb_arena_take_block(hlopb_arena *arena, size_t size) {
  if (size > arena->limit - arena->reserved) {
    arena->failure = HLOPB_ERROR_MEMORY_LIMIT;
    return NULL;
  }
  hlopb_block *block = arena->source.allocate(arena->source.context, size);
  if (!block) {
    arena->failure = HLOPB_ERROR_OUT_OF_MEMORY;
    return NULL;
  }
  arena->reserved += size;
  *block = (hlopb_block){.size = size};
  return block;
}

void hlopb_arena_release_block(hlopb_arena *arena, hlopb_block *block) {
  arena->reserved -= block->size;
  hlopb_unpoison(block, block->size);
  arena->source.release(arena->source.context, block, block->size);
}

static void release_all(hlopb_arena *arena, hlopb_block **list) {
  while (*list) {
    hlopb_block *block = *list;
    *list = block->next;
    hlopb_arena_release_block(arena, block);
  }
}

void hlopb_arena_free(hlopb_arena *arena) {
  if (!arena) return;
  release_all(arena, &arena->in_use);
  release_all(arena, &arena->spare);
  release_all(arena, &arena->scratch);
  hlopb_unpoison(arena, arena->home_size);
  if (arena->owns_home) arena->source.release(arena->source.context, arena, arena->home_size);
}

void hlopb_arena_reset(hlopb_arena *arena) {
  // Moving them reverses the list, so blocks are reused in the order that they were first used.
  while (arena->in_use) {
    hlopb_block *block = arena->in_use;
    arena->in_use = block->next;
    block->next = arena->spare;
    arena->spare = block;
    hlopb_poison(block + 1, block->size - sizeof *block);
  }
  arena->used_elsewhere = 0;
  use_home(arena);
}

void hlopb_arena_expect(hlopb_arena *arena, size_t size) {
  if (size <= hlopb_arena_room(arena)) return;
  arena->next_block_size = larger(arena->next_block_size, smaller(size, arena->max_growth));
}

static hlopb_block *take_spare_block(hlopb_arena *arena, size_t size) {
  for (hlopb_block **link = &arena->spare; *link; link = &(*link)->next) {
    hlopb_block *block = *link;
    if (block->size >= size) {
      *link = block->next;
      return block;
    }
  }
  return NULL;
}

static hlopb_block *take_new_block(hlopb_arena *arena, size_t needed) {
  // Every spare block is too small. Keeping them would let ever larger requests pile up memory.
  release_all(arena, &arena->spare);
  if (needed > arena->limit - arena->reserved) release_all(arena, &arena->scratch);

  size_t size = larger(needed, arena->next_block_size);
  size = hlopb_round_up(size, size >= WORTH_A_HUGE_PAGE ? HLOPB_HUGE_PAGE : 8);
  size = larger(needed, smaller(size, (arena->limit - arena->reserved) & ~(size_t)7));
  hlopb_block *block = hlopb_arena_take_block(arena, size);
  if (!block) return NULL;
  hlopb_poison(block + 1, size - sizeof *block);
  // Growth follows what is in use, so that an arena that is often reset stays small.
  arena->next_block_size = smaller(larger(hlopb_arena_used(arena), size), arena->max_growth);
  return block;
}

static hlopb_block *add_block(hlopb_arena *arena, size_t needed) {
  hlopb_block *block = take_spare_block(arena, needed);
  if (!block) block = take_new_block(arena, needed);
  if (!block) return NULL;
  block->next = arena->in_use;
  return arena->in_use = block;
}

static void use_block(hlopb_arena *arena, hlopb_block *block) {
  arena->used_elsewhere = hlopb_arena_used(arena);
  use_region(arena, block + 1, block->size - sizeof *block);
}

void *hlopb_arena_alloc_from_new_block(hlopb_arena *arena, size_t size) {
  if (size > SIZE_MAX / 2) {
    arena->failure = HLOPB_ERROR_OUT_OF_MEMORY;
    return NULL;
  }
  const size_t rounded = hlopb_round_up(size, 8);
  const size_t needed = sizeof(hlopb_block) + rounded;
  hlopb_block *block = add_block(arena, needed);
  if (!block) return NULL;

  // Carry on in whichever region has more room left.
  if (block->size - needed < hlopb_arena_room(arena)) {
    arena->used_elsewhere += rounded;
    hlopb_unpoison(block + 1, size);
    return block + 1;
  }
  use_block(arena, block);
  return hlopb_arena_bump(arena, size);
}

void *hlopb_arena_lend(hlopb_arena *arena, size_t size) {
  assert(size % 8 == 0);
  const size_t least_room = ROOM_PER_LENT_BYTE * size;
  // Under a limit, memory is too dear to set aside.
  if (least_room < WORTH_A_HUGE_PAGE || arena->limit != SIZE_MAX) return NULL;
  const size_t reserved = arena->reserved;
  if (arena->owns_home && !arena->in_use) {
    hlopb_block *block = add_block(arena, smaller(least_room, arena->max_growth));
    if (block) use_block(arena, block);
  }
  if (hlopb_arena_room(arena) < least_room) return NULL;
  arena->last_loan = size;
  if (arena->reserved != reserved) {
    // The end of a new block is on a huge page that nothing else may ever touch. So this loan is
    // from its start, and comes back only at a reset.
    void *loan = hlopb_arena_bump(arena, size);
    arena->start = arena->cursor;
    return loan;
  }
  set_end(arena, arena->end - size);
  hlopb_unpoison(arena->end, size);
  return arena->end;
}

void hlopb_arena_end_loan(hlopb_arena *arena, void *loan, size_t size) {
  hlopb_poison(loan, size);
  if (arena->end == loan) set_end(arena, arena->end + size);
}

void *hlopb_arena_alloc(hlopb_arena *arena, size_t size) {
  return arena ? hlopb_alloc(arena, size) : NULL;
}

size_t hlopb_arena_used(const hlopb_arena *arena) {
  return arena->used_elsewhere + (size_t)(arena->cursor - arena->start);
}

size_t hlopb_arena_reserved(const hlopb_arena *arena) { return arena->reserved; }
