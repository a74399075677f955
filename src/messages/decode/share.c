// The cache of shared values, where it is not inline.
#include "messages/decode/share.h"

// The first word of the pool is the identity of no entry, for vacant slots to name.
enum { FIRST_ENTRY = 1, LONGEST_ENTRY = HLOPB_ENTRY_KEY + HLOPB_LONGEST_KEY / 8 };

static void empty_pool(hlopb_decoder *d) {
  memset(d->share_slots, 0, (d->share_mask + 1) * sizeof *d->share_slots);
  d->share_pool[0] = 0;
  d->share_used = FIRST_ENTRY;
  d->share_is_choosy = false;
}

void hlopb_decoder_forget_shared(hlopb_decoder *d) {
  empty_pool(d);
  d->stencils.type = NULL;
}

// For a pool that is over half full.
static HLOPB_NOINLINE void make_room(hlopb_decoder *d) {
  if (!d->share_is_choosy) {
    d->share_is_choosy = true;
    memset(d->share_misses, 0, sizeof d->share_misses);
  } else if (d->share_used > HLOPB_SHARE_POOL_WORDS - LONGEST_ENTRY) {
    empty_pool(d);
  }
}

void hlopb_share_add(hlopb_decoder *d, const hlopb_share_key *key, hlopb_word value) {
  if (HLOPB_UNLIKELY(d->share_used > HLOPB_SHARE_POOL_WORDS / 2)) make_room(d);
  uint16_t *slots = d->share_slots;
  const size_t slot = hlopb_share_slot(d, key->folded);
  if (HLOPB_SELDOM(slots[slot])) slots[slot ^ 1] = slots[slot];
  slots[slot] = (uint16_t)d->share_used;
  uint64_t *entry = &d->share_pool[d->share_used];
  entry[HLOPB_ENTRY_IDENTITY] = key->identity;
  entry[HLOPB_ENTRY_VALUE] = value;
  uint64_t *words = entry + HLOPB_ENTRY_KEY;
  if (HLOPB_USUALLY(key->size <= HLOPB_SHORT_KEY)) {
    const hlopb_words bytes = hlopb_peek_words(key->p, key->size);
    memcpy(words, &bytes, sizeof bytes);
    d->share_used += HLOPB_ENTRY_KEY + HLOPB_WORDS;
  } else {
    hlopb_copy_with_slack(words, key->p, key->size);
    d->share_used += HLOPB_ENTRY_KEY + (key->size + 7) / 8;
  }
}

static hlopb_word decode_afresh(hlopb_decoder *d, const hlopb_descriptor *type, const uint8_t *p,
                                const uint8_t *end, uint32_t depth) {
  return type->fast ? type->fast(d, p, end, depth) : hlopb_decode_by_table(d, type, p, end, depth);
}

hlopb_word hlopb_decode_and_share(hlopb_decoder *d, const hlopb_descriptor *type, const uint8_t *p,
                                  const uint8_t *end, uint32_t depth) {
  const size_t size = (size_t)(end - p);
  if (size == 0) return (hlopb_word)hlopb_empty_message;
  if (!hlopb_may_share(size, depth)) return decode_afresh(d, type, p, end, depth);
  const hlopb_share_key key = hlopb_share_key_of(hlopb_message_kind(type), 0, p, size);
  const hlopb_word cached = hlopb_share_look_up(d, key);
  if (cached) return cached;
  if (!hlopb_share_admits(d, key.folded)) return decode_afresh(d, type, p, end, depth);
  const hlopb_share_ticket ticket = hlopb_share_begin(d);
  return hlopb_share_end(d, ticket, &key, decode_afresh(d, type, p, end, depth));
}
