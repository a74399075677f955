// The state of one decode, and the entry points that the table-driven and generated decoders share.
//
// A function that decodes a message returns it as a word, or 0 after hlopb_decoder_fail. `depth` is
// how many levels may still nest below that message. Only the table-driven decoder judges input to
// be wrong, so both give the same error.
#ifndef HLOPB_MESSAGES_DECODER_H
#define HLOPB_MESSAGES_DECODER_H

#include <hlopb/decode.h>

#include "arena/stack.h"
#include "messages/draft.h"
#include "messages/span.h"
#include "wire/input.h"
#include "wire/kernels.h"
#include "wire/stencil.h"

enum {
  // Keys of up to this size are looked up inline in the cache; longer ones, by a call.
  HLOPB_SHORT_KEY = HLOPB_MAX_PREFIX_MASK,
  HLOPB_SHARE_SLOT_BITS = 12,
  HLOPB_SHARE_SLOTS = 1 << HLOPB_SHARE_SLOT_BITS,
  HLOPB_SHARE_MISS_BITS = 11,
  HLOPB_SHARE_POOL_WORDS = 5120,
  HLOPB_INITIAL_SCRATCH_WORDS = 512,
};

enum {
  HLOPB_STENCILS = 64,
  HLOPB_STENCIL_RINGS = 256,
};

// The stencils that the quick loop of one type has made (quick_stencils.h).
typedef struct hlopb_stencils {
  const hlopb_descriptor *type;  // If NULL, the rest is not set.
  size_t count;
  size_t patience;  // Misses until the next is made.
  hlopb_stencil *rings[HLOPB_STENCIL_RINGS];
  hlopb_stencil at[HLOPB_STENCILS];
} hlopb_stencils;

// About 75 KiB, nearly all untouched by a small input.
typedef struct hlopb_decoder {
  hlopb_arena *arena;
  hlopb_stack scratch;  // Elements of the repeated fields being read, until their count is known.
  // The cache of shared messages (share.h). The multiplier is a constant, too long for an operand.
  uint64_t share_multiplier;
  size_t share_mask;  // Of a slot's index.
  size_t share_used;  // Words of the pool.
  // For the quick loop that is running (quick_loop.h), which has no registers to spare for them.
  uintptr_t quick_last_room;  // The last cursor that leaves room.
  uint32_t quick_depth;       // The least that a submessage in it has.
  hlopb_word unshared_side;   // The last side block that it made, unless that was cached.
  bool is_wide;               // The input is worth quick loops, and the processor can run them.
  bool is_in_loop;            // One has called out.
  bool share_is_choosy;
  // Whether a string is simply an inline span of where the decoder sees it.
  bool direct_views;
  bool copy_strings;
  bool table_only;
  // A message that ends at or before this address has slack.
  uintptr_t slack_end;
  // What turns an address that the decoder sees into one in the input: 0, except in the patch.
  uintptr_t to_input;
  // Counts the drafts and growable boxes made. The decoder changes these in place, so a message
  // with one inside is never shared.
  size_t changeable;
  struct hlopb_unsorted_maps *unsorted;
  // If not NULL, what enters the cache is made here, with its own strings. The cache then stays
  // valid when the input is overwritten or `arena` is reset.
  hlopb_arena *share_arena;
  const hlopb_kernels *kernels;  // NULL until first needed.
  size_t harder_elements;        // Those of a type with a quick loop that the loop did not take.
  size_t table_fields;           // Those that the tables have read.
  hlopb_status status;
  const uint8_t *fault;  // In the input: the tag of the field at fault.

  hlopb_stencils stencils;
  hlopb_patch patch;
  uint64_t initial_scratch[HLOPB_INITIAL_SCRATCH_WORDS];
  uint16_t share_slots[HLOPB_SHARE_SLOTS];
  uint8_t share_misses[1 << HLOPB_SHARE_MISS_BITS];  // A part of the hash of each recent one.
  uint64_t share_pool[HLOPB_SHARE_POOL_WORDS];
} hlopb_decoder;

// ---- Setting up (decode.c)

// Checks options, which may be NULL, and gives the depth limit. On failure it sets `error`.
bool hlopb_decode_depth(const hlopb_decode_options *options, uint32_t *depth, hlopb_error *error);

// `expected_size` of the input sizes the cache of shared messages.
void hlopb_decoder_init(hlopb_decoder *d, hlopb_arena *arena, size_t expected_size);

// Says which bytes may be read from now on, and whether strings must be copied out of them.
void hlopb_decoder_set_input(hlopb_decoder *d, const uint8_t *data, size_t size, bool copy_strings);

// Empties the cache of shared messages, as is needed when the arena is reset.
void hlopb_decoder_forget_shared(hlopb_decoder *d);

static inline void hlopb_decoder_release(hlopb_decoder *d) { hlopb_stack_release(&d->scratch); }

static inline const hlopb_kernels *hlopb_decoder_kernels(hlopb_decoder *d) {
  if (!d->kernels) d->kernels = hlopb_best_kernels();
  return d->kernels;
}

// The limit has room for all that the cache can point to, in most modules several times over.
static inline bool hlopb_decoder_shares_too_much(const hlopb_decoder *d) {
  return HLOPB_UNLIKELY(d->share_arena) && hlopb_arena_used(d->share_arena) > (96 << 10);
}

// Records the failure of the field whose tag is at `fault`, and returns 0.
HLOPB_COLD hlopb_word hlopb_decoder_fail(hlopb_decoder *d, hlopb_status status,
                                         const uint8_t *fault);

// hlopb_decode with choices that only tests and benchmarks need. Given these, it runs quick loops
// however small the input.
typedef struct hlopb_decode_setup {
  const hlopb_kernels *kernels;  // NULL for the best.
  bool table_only;               // No generated decoders and no sharing.
  size_t table_fields;           // Out: fields, or runs of one, that were left to the tables.
  size_t harder_elements;        // Out: see hlopb_decoder.
  size_t bytes_per_thread;       // The least that is worth a thread; 0 for the default.
  size_t threads_started;        // Out.
  size_t parts_assembled;        // Out: 0 unless threads made the result.
} hlopb_decode_setup;

const void *hlopb_decode_with(const hlopb_descriptor *type, const void *data, size_t size,
                              hlopb_arena *arena, const hlopb_decode_options *options,
                              hlopb_decode_setup *setup, hlopb_error *error);

// ---- Decoding

// The message in [p, end), by the fastest way that suits it.
HLOPB_FOR_GENERATED hlopb_word hlopb_decode_message(hlopb_decoder *d, const hlopb_descriptor *type,
                                                    const uint8_t *p, const uint8_t *end,
                                                    uint32_t depth);

// The same with the table-driven decoder (decode_table.c), which needs no slack.
HLOPB_FOR_GENERATED hlopb_word hlopb_decode_by_table(hlopb_decoder *d, const hlopb_descriptor *type,
                                                     const uint8_t *p, const uint8_t *end,
                                                     uint32_t depth);

// Decodes the fields that start before `stop` into a frame or draft, with any elements of the last
// that follow directly. Returns where the next field starts, or NULL.
const uint8_t *hlopb_decode_fields(hlopb_decoder *d, const hlopb_descriptor *type,
                                   hlopb_frame frame, hlopb_cursor in, const uint8_t *stop,
                                   uint32_t depth);

// Decodes all that is left of a message into its frame, and finishes it.
HLOPB_FOR_GENERATED hlopb_word hlopb_decode_rest(hlopb_decoder *d, const hlopb_descriptor *type,
                                                 hlopb_word *message, hlopb_word *side,
                                                 hlopb_cursor in, uint32_t depth);

// A run of strings or submessages.
typedef struct hlopb_decoded_run {
  hlopb_word span;      // 0 if it took no element.
  const uint8_t *next;  // NULL after recording a failure.
} hlopb_decoded_run;

static inline bool hlopb_may_be_quick(const hlopb_decoder *d, const hlopb_descriptor *type,
                                      uint32_t depth) {
  // A quick loop checks no depth: it nests less than this, with the messages that it finds inline.
  return type->quick && d->is_wide && !d->is_in_loop &&
         depth >= HLOPB_MAX_QUICK_NESTING + HLOPB_SHORT_KEY / 2 &&
         (d->direct_views || d->copy_strings);
}

// Decodes elements with this one-byte tag onto the scratch stack, for as long as they follow each
// other in [p, end), which has slack. `depth` is theirs. Returns where it stopped, or NULL.
HLOPB_FOR_GENERATED const uint8_t *hlopb_decode_elements(hlopb_decoder *d,
                                                         const hlopb_descriptor *type, uint8_t tag,
                                                         const uint8_t *p, const uint8_t *end,
                                                         uint32_t depth);

// ---- Storing values (decode_values.c). These return a status, for the caller to record.

// Makes `*span` a view of the bytes, or a copy if the options say so.
hlopb_status hlopb_decoder_keep_bytes(hlopb_decoder *d, hlopb_word *span, const uint8_t *p,
                                      size_t size);

// Adds `count` elements to a repeated field, for the caller to fill. NULL if memory ran out.
void *hlopb_decoder_extend(hlopb_decoder *d, hlopb_word *span, size_t width, size_t count);

// Moves the words on the scratch stack from index `first` up to the end of a repeated field.
hlopb_status hlopb_decoder_pop_run(hlopb_decoder *d, hlopb_word *span, size_t first);

hlopb_status hlopb_decoder_add_packed(hlopb_decoder *d, hlopb_word *span, uint32_t kind,
                                      const uint8_t *p, size_t size);

hlopb_status hlopb_decoder_add_unknown(hlopb_decoder *d, hlopb_word *span, const uint8_t *p,
                                       size_t size);

// Makes `*message` a draft, if it is not one yet, to merge a second occurrence into.
hlopb_status hlopb_decoder_reopen(hlopb_decoder *d, const hlopb_descriptor *type,
                                  hlopb_word *message);

// Turns a frame into a finished message.
hlopb_status hlopb_decoder_close(hlopb_decoder *d, const hlopb_descriptor *type, hlopb_frame frame);

// Sorts the maps of reopened messages. It is due once, before messages are handed over: sorting
// after each merge would take quadratic time.
hlopb_status hlopb_decoder_settle(hlopb_decoder *d);

#endif  // HLOPB_MESSAGES_DECODER_H
