// Sharing one decoded value among all that have the same wire bytes: a submessage, or the side
// block of a message's rare fields.
//
// A module with 15,000 instructions has about 60 distinct shapes, and a few hundred sets of
// attributes. A small cache finds them again, within one decode. A hash picks a *slot*, which names
// an *entry* in a pool:
//
//   entry: [kind and size] [value] [the wire bytes, and zeros up to 32]
//
// A hit is a full compare, so the worst that colliding input can cause is a miss. Slots are small,
// so there can be enough of them that two keys seldom want the same. A full pool is emptied.
#ifndef HLOPB_MESSAGES_SHARE_H
#define HLOPB_MESSAGES_SHARE_H

#include "messages/decode/decoder.h"

enum {
  HLOPB_ENTRY_IDENTITY,
  HLOPB_ENTRY_VALUE,
  HLOPB_ENTRY_KEY,
};

enum { HLOPB_LONGEST_KEY = 6 * HLOPB_SHORT_KEY };

// What a key's bytes are decoded as: four times the address of an object of two words or more. So
// kinds are no closer than short keys are long, and the sum of a kind and a size tells both.
typedef uint64_t hlopb_share_kind;
_Static_assert(sizeof(hlopb_descriptor) >= 4 * sizeof(hlopb_word), "a type stands for two kinds");

HLOPB_INLINE hlopb_share_kind hlopb_message_kind(const hlopb_descriptor *type) {
  return 4 * (uintptr_t)type;
}

// For a side block that also has the fields of `base`, unless that is 0. The object is that block,
// whose mask lies before `base`, or else the second half of the descriptor.
HLOPB_INLINE hlopb_share_kind hlopb_side_kind(const hlopb_descriptor *type, hlopb_word base) {
  return 4 * (base ? base - sizeof(hlopb_word) : (uintptr_t)type + 2 * sizeof(hlopb_word));
}

HLOPB_INLINE uint64_t hlopb_share_identity(hlopb_share_kind kind, size_t size) {
  return size <= HLOPB_SHORT_KEY ? kind + size : kind ^ (uint64_t)size << 56;
}

// A hit skips the depth checks inside the value. Each level takes two bytes or more, so they
// cannot fail if this holds.
static inline bool hlopb_share_cannot_be_too_deep(size_t size, uint32_t depth) {
  return size / 2 <= depth;
}

static inline bool hlopb_may_share(size_t size, uint32_t depth) {
  return size <= HLOPB_LONGEST_KEY && hlopb_share_cannot_be_too_deep(size, depth);
}

// ---- Any key (share.c)

typedef struct hlopb_share_key {
  const uint8_t *p;
  size_t size;
  uint64_t identity;
  uint64_t folded;
} hlopb_share_key;

// For 1 to HLOPB_LONGEST_KEY bytes, which have slack. `seed` is added to what they fold to.
HLOPB_INLINE hlopb_share_key hlopb_share_key_of(hlopb_share_kind kind, uint64_t seed,
                                                const uint8_t *p, size_t size) {
  if (HLOPB_USUALLY(size <= HLOPB_SHORT_KEY)) {
    seed += hlopb_words_fold(hlopb_peek_words(p, size));
  } else {
    // The last piece may overlap the one before.
    const size_t last = size - HLOPB_SHORT_KEY;
    for (size_t at = 0; at < last; at += HLOPB_SHORT_KEY)
      seed += hlopb_words_fold(hlopb_peek_words(p + at, HLOPB_SHORT_KEY));
    seed += hlopb_words_fold(hlopb_peek_words(p + last, HLOPB_SHORT_KEY));
  }
  return (hlopb_share_key){p, size, hlopb_share_identity(kind, size), seed};
}

// For when all slots are in use, as they are whenever a quick loop runs.
HLOPB_INLINE size_t hlopb_share_any_slot(const hlopb_decoder *d, uint64_t folded) {
  return folded * d->share_multiplier >> (64 - HLOPB_SHARE_SLOT_BITS);
}

HLOPB_INLINE size_t hlopb_share_slot(const hlopb_decoder *d, uint64_t folded) {
  return hlopb_share_any_slot(d, folded) & d->share_mask;
}

// The cached value, or 0. A key has two slots, side by side, and the one used last is first.
HLOPB_INLINE hlopb_word hlopb_share_look_up(hlopb_decoder *d, hlopb_share_key key) {
  const size_t slot = hlopb_share_slot(d, key.folded);
  uint16_t *slots = d->share_slots;
#pragma GCC unroll 2
  for (size_t way = 0; way < 2; way++) {
    const uint16_t index = slots[slot ^ way];
    const uint64_t *entry = &d->share_pool[index];
    if (HLOPB_SELDOM(entry[HLOPB_ENTRY_IDENTITY] == key.identity) &&
        memcmp(entry + HLOPB_ENTRY_KEY, key.p, key.size) == 0) {
      slots[slot ^ way] = slots[slot];
      slots[slot] = index;
      return entry[HLOPB_ENTRY_VALUE];
    }
  }
  return 0;
}

// Whether a key that missed should be cached. Some never come again, such as those that hold an id.
// So that they do not fill the pool, its second half takes only a key that has missed before.
HLOPB_INLINE bool hlopb_share_admits(hlopb_decoder *d, uint64_t folded) {
  if (!d->share_is_choosy) return true;
  const uint64_t hash = folded * d->share_multiplier;
  uint8_t *missed = &d->share_misses[hash >> (64 - HLOPB_SHARE_MISS_BITS)];
  const uint8_t mark = (uint8_t)(hash >> (56 - HLOPB_SHARE_MISS_BITS));
  const bool again = *missed == mark;
  *missed = mark;
  return again;
}

// A value for the cache is decoded between these two. The second caches and returns it, if not 0.
typedef struct hlopb_share_ticket {
  hlopb_arena *arena;
  size_t changeable;
  bool direct_views;
  bool copy_strings;
} hlopb_share_ticket;

HLOPB_INLINE hlopb_share_ticket hlopb_share_begin(hlopb_decoder *d) {
  const hlopb_share_ticket ticket = {d->arena, d->changeable, d->direct_views, d->copy_strings};
  if (d->share_arena) {
    d->arena = d->share_arena;
    d->direct_views = false;
    d->copy_strings = true;
  }
  return ticket;
}

HLOPB_FOR_GENERATED void hlopb_share_add(hlopb_decoder *d, const hlopb_share_key *key,
                                         hlopb_word value);

HLOPB_INLINE hlopb_word hlopb_share_end(hlopb_decoder *d, hlopb_share_ticket ticket,
                                        const hlopb_share_key *key, hlopb_word value) {
  if (d->share_arena) {
    d->arena = ticket.arena;
    d->direct_views = ticket.direct_views;
    d->copy_strings = ticket.copy_strings;
  }
  if (HLOPB_LIKELY(value && d->changeable == ticket.changeable)) hlopb_share_add(d, key, value);
  return value;
}

// The message in [p, end), which has slack: from the cache, or decoded and perhaps cached.
HLOPB_FOR_GENERATED hlopb_word hlopb_decode_and_share(hlopb_decoder *d,
                                                      const hlopb_descriptor *type,
                                                      const uint8_t *p, const uint8_t *end,
                                                      uint32_t depth);

// ---- The common case, inline: a short key, in the first slot that it may have

HLOPB_INLINE const uint64_t *hlopb_share_entry(const hlopb_decoder *d, size_t slot) {
  size_t index = d->share_slots[slot];
  HLOPB_OPAQUE(index);
  const uint64_t *entry = &d->share_pool[index];
  HLOPB_OPAQUE(entry);
  return entry;
}

HLOPB_INLINE bool hlopb_share_find(const hlopb_decoder *d, const hlopb_descriptor *type,
                                   hlopb_body in, hlopb_word *message) {
  if (HLOPB_CHANCE(in.size > HLOPB_SHORT_KEY, 0.05)) return false;
  const hlopb_words key = hlopb_peek_words(in.p, in.size);
  const uint64_t *entry = hlopb_share_entry(d, hlopb_share_slot(d, hlopb_words_fold(key)));
  if (HLOPB_UNLIKELY(entry[HLOPB_ENTRY_IDENTITY] != hlopb_message_kind(type) + in.size) ||
      !hlopb_words_equal(key, entry + HLOPB_ENTRY_KEY)) {
    return false;
  }
  *message = entry[HLOPB_ENTRY_VALUE];
  return true;
}

// hlopb_decode_and_share, with that case inline.
HLOPB_INLINE hlopb_word hlopb_decode_shared(hlopb_decoder *d, const hlopb_descriptor *type,
                                            hlopb_body in, uint32_t depth) {
  hlopb_word message;
  if (HLOPB_LIKELY(hlopb_share_cannot_be_too_deep(HLOPB_SHORT_KEY, depth)) &&
      hlopb_share_find(d, type, in, &message)) {
    return message;
  }
  return hlopb_decode_and_share(d, type, in.p, in.end, depth);
}

#endif  // HLOPB_MESSAGES_SHARE_H
