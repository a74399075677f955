// Operations on 32 bytes, for x86-64 with AVX2. See wide.h.
//
// PEXT would join a varint in one instruction, but it takes hundreds of cycles before Zen 3.
#ifndef HLOPB_WIRE_WIDE_AVX2_H
#define HLOPB_WIRE_WIDE_AVX2_H

#include <immintrin.h>

#include "wire/input.h"
#include "wire/stencil.h"

#define HLOPB_WIDE __attribute__((target("avx2,bmi,bmi2,popcnt")))

typedef __m256i hlopb_wide;

HLOPB_INLINE HLOPB_WIDE hlopb_wide hlopb_wide_load(const void *p) {
  return _mm256_loadu_si256((const __m256i *)p);
}

HLOPB_INLINE HLOPB_WIDE void hlopb_wide_store(void *p, hlopb_wide wide) {
  _mm256_storeu_si256((__m256i *)p, wide);
}

HLOPB_INLINE HLOPB_WIDE uint32_t hlopb_wide_high_bits(hlopb_wide wide) {
  return (uint32_t)_mm256_movemask_epi8(wide);
}

HLOPB_INLINE HLOPB_WIDE hlopb_wide hlopb_wide_mask(size_t size) {
  size_t back = -size;
  HLOPB_OPAQUE(back);
  return hlopb_wide_load((const void *)((uintptr_t)hlopb_prefix_mask(0) + back));
}

HLOPB_INLINE HLOPB_WIDE hlopb_wide hlopb_wide_prefix(const uint8_t *p, size_t size) {
  hlopb_wide mask = hlopb_wide_mask(size);
  __asm__("" : "+x"(mask));  // Or GCC takes one of the two loads by way of the stack.
  return hlopb_wide_load(p) & mask;
}

HLOPB_INLINE HLOPB_WIDE uint64_t hlopb_wide_word(const uint8_t *p, size_t size) {
  return _bzhi_u64(hlopb_load64(p), 8 * size);
}

HLOPB_INLINE HLOPB_WIDE hlopb_wide hlopb_wide_add(hlopb_wide a, hlopb_wide b) {
  return _mm256_add_epi64(a, b);
}

HLOPB_INLINE HLOPB_WIDE uint64_t hlopb_wide_fold(hlopb_wide wide) {
  const __m128i sums =
      _mm_add_epi64(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1));
  return (uint64_t)sums[0] + 9 * (uint64_t)sums[1];
}

HLOPB_INLINE HLOPB_WIDE bool hlopb_wide_equals(hlopb_wide wide, const void *bytes) {
  return hlopb_wide_high_bits(_mm256_cmpeq_epi8(wide, hlopb_wide_load(bytes))) == UINT32_MAX;
}

HLOPB_INLINE HLOPB_WIDE size_t hlopb_wide_find(const uint8_t *p, uint8_t byte) {
  const hlopb_wide same = _mm256_cmpeq_epi8(hlopb_wide_load(p), _mm256_set1_epi8((char)byte));
  return _tzcnt_u64(hlopb_wide_high_bits(same));
}

HLOPB_INLINE HLOPB_WIDE bool hlopb_wide_is_ascii(const uint8_t *p, size_t size) {
  hlopb_wide seen = hlopb_wide_load(p);
  if (HLOPB_CHANCE(size <= 32, 0.5)) return !_bzhi_u32(hlopb_wide_high_bits(seen), (uint32_t)size);
  // Three pieces, which may overlap, cover up to 96 bytes with no branch.
  seen |= hlopb_wide_load(p + size - 32);
  seen |= hlopb_wide_load(p + size / 2 - 16);
  if (HLOPB_CHANCE(size > 96, 0.1)) {
    HLOPB_OPAQUE(size);
    for (size_t at = 32; at < size - 32; at += 32) seen |= hlopb_wide_load(p + at);
  }
  return !hlopb_wide_high_bits(seen);
}

// Joins the 7-bit groups in each word.
HLOPB_INLINE HLOPB_WIDE hlopb_wide hlopb_wide_join(hlopb_wide bytes) {
  const hlopb_wide *constant = (const hlopb_wide *)&hlopb_join_constants;
  const hlopb_wide pairs =
      _mm256_maddubs_epi16(constant[HLOPB_JOIN_BYTES], bytes & constant[HLOPB_JOIN_PAYLOAD]);
  const hlopb_wide halves = _mm256_madd_epi16(pairs, constant[HLOPB_JOIN_PAIRS]);
  // The low half moves up to meet the high one, and then both move down.
  return _mm256_srli_epi64(_mm256_sllv_epi32(halves, constant[HLOPB_JOIN_HALVES]), 4);
}

HLOPB_INLINE HLOPB_WIDE bool hlopb_wide_varint(const uint8_t **p, uint64_t *value) {
  const uint64_t bytes = hlopb_load64(*p);
  const uint64_t stops = ~bytes & hlopb_varint_bits.high[8];
  if (HLOPB_UNLIKELY(!stops)) return false;
  const uint64_t last_bit = _tzcnt_u64(stops);
  const __m128i own = _mm_cvtsi64_si128((int64_t)_bzhi_u64(bytes, last_bit));
  *value = (uint64_t)hlopb_wide_join(_mm256_castsi128_si256(own))[0];
  *p += last_bit / 8 + 1;
  return true;
}

HLOPB_INLINE HLOPB_WIDE bool hlopb_wide_fits(const hlopb_stencil *stencil, const uint8_t *p) {
  return hlopb_wide_equals(hlopb_wide_load(p) & hlopb_wide_load(stencil->fixed), stencil->expected);
}

HLOPB_INLINE HLOPB_WIDE void hlopb_wide_stamp(const hlopb_stencil *stencil, const uint8_t *p,
                                              uint64_t *slots, uint64_t *elements,
                                              bool has_elements) {
  // Shuffles stay inside a 128-bit half, so each half needs the bytes.
  const hlopb_wide low = _mm256_broadcastsi128_si256(hlopb_chunk_load(p));
  const hlopb_wide high = _mm256_broadcastsi128_si256(hlopb_chunk_load(p + 16));
  hlopb_wide values =
      hlopb_wide_join(_mm256_shuffle_epi8(low, hlopb_wide_load(stencil->picks[0])) |
                      _mm256_shuffle_epi8(high, hlopb_wide_load(stencil->picks[1])));
  if (has_elements) {
    const hlopb_wide address =
        _mm256_sllv_epi64(_mm256_set1_epi64x((intptr_t)elements), hlopb_wide_load(stencil->shift));
    hlopb_wide_store(elements,
                     _mm256_permutevar8x32_epi32(values, hlopb_wide_load(stencil->order)));
    values =
        (values & hlopb_wide_load(stencil->keep)) | (address + hlopb_wide_load(stencil->offset));
  }
  hlopb_wide_store(slots, values);
}

#endif  // HLOPB_WIRE_WIDE_AVX2_H
