// Operations on 32 bytes, made of words and chunks, for any processor. See wide.h.
#ifndef HLOPB_WIRE_WIDE_PORTABLE_H
#define HLOPB_WIRE_WIDE_PORTABLE_H

#include "wire/input.h"
#include "wire/stencil.h"

#define HLOPB_WIDE

typedef hlopb_words hlopb_wide;

HLOPB_INLINE hlopb_wide hlopb_wide_load(const void *p) {
  hlopb_wide wide;
  memcpy(&wide, p, sizeof wide);
  return wide;
}

HLOPB_INLINE void hlopb_wide_store(void *p, hlopb_wide wide) { memcpy(p, &wide, sizeof wide); }

HLOPB_INLINE hlopb_wide hlopb_wide_add(hlopb_wide a, hlopb_wide b) {
#pragma GCC unroll 4
  for (size_t i = 0; i < HLOPB_WORDS; i++) a.at[i] += b.at[i];
  return a;
}

HLOPB_INLINE hlopb_wide hlopb_wide_prefix(const uint8_t *p, size_t size) {
  return hlopb_peek_words(p, size);
}

HLOPB_INLINE uint64_t hlopb_wide_word(const uint8_t *p, size_t size) {
  return hlopb_load64(p) & hlopb_load64(hlopb_prefix_mask(size));
}

HLOPB_INLINE uint64_t hlopb_wide_fold(hlopb_wide wide) { return hlopb_words_fold(wide); }

HLOPB_INLINE bool hlopb_wide_equals(hlopb_wide wide, const void *bytes) {
  return hlopb_words_equal(wide, hlopb_wide_load(bytes).at);
}

HLOPB_INLINE size_t hlopb_wide_find(const uint8_t *p, uint8_t byte) {
  const uint64_t ones = UINT64_C(0x0101010101010101);
  for (size_t at = 0; at < 32; at += 8) {
    const uint64_t differs = hlopb_load64(p + at) ^ (ones * byte);
    const uint64_t zeros = (differs - ones) & ~differs & ones << 7;  // The lowest is exact.
    if (zeros) return at + hlopb_lowest_bit(zeros) / 8;
  }
  return 32;
}

HLOPB_INLINE bool hlopb_wide_is_ascii(const uint8_t *p, size_t size) {
  return hlopb_peek_is_ascii(p, size);
}

HLOPB_INLINE bool hlopb_wide_varint(const uint8_t **p, uint64_t *value) {
  return hlopb_peek_long(p, *p, value);
}

HLOPB_INLINE bool hlopb_wide_fits(const hlopb_stencil *stencil, const uint8_t *p) {
  uint64_t differs = 0;
#pragma GCC unroll 4
  for (size_t at = 0; at < HLOPB_STENCIL_BYTES; at += 8) {
    differs |= (hlopb_load64(p + at) & hlopb_load64(stencil->fixed + at)) ^
               hlopb_load64(stencil->expected + at);
  }
  return !differs;
}

HLOPB_INLINE void hlopb_wide_stamp(const hlopb_stencil *stencil, const uint8_t *p, uint64_t *slots,
                                   uint64_t *elements, bool has_elements) {
  uint64_t values[HLOPB_STENCIL_WORDS];
  hlopb_chunk_store(values, hlopb_chunk_pick(p, stencil->picks[0], stencil->picks[1]));
  hlopb_chunk_store(values + 2,
                    hlopb_chunk_pick(p, stencil->picks[0] + 16, stencil->picks[1] + 16));
#pragma GCC unroll 4
  for (size_t i = 0; i < HLOPB_STENCIL_WORDS; i++) {
    if (has_elements) elements[i] = values[stencil->order[2 * i] / 2];
    const uint64_t shift = stencil->shift[i];
    const uint64_t address = shift < HLOPB_STENCIL_NO_ADDRESS ? (uintptr_t)elements << shift : 0;
    slots[i] =
        has_elements ? (values[i] & stencil->keep[i]) | (address + stencil->offset[i]) : values[i];
  }
}

#endif  // HLOPB_WIRE_WIDE_PORTABLE_H
