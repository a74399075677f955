// What the quick loops do with 32 bytes at a time. On x86-64 that takes AVX2 and BMI2, so code that
// uses it is marked HLOPB_WIDE and runs only if hlopb_kernels.has_wide says so. Input has slack.
//
//   hlopb_wide_load(p), hlopb_wide_store(p, wide)
//   hlopb_wide_prefix(p, size)       up to 32 bytes, and then zeros
//   hlopb_wide_word(p, size)         the same for up to 8, as a word
//   hlopb_wide_add(a, b)             word by word
//   hlopb_wide_fold(wide)            as hlopb_words_fold
//   hlopb_wide_equals(wide, bytes)
//   hlopb_wide_find(p, byte)         its first index in 32 bytes, or else 32 or more
//   hlopb_wide_is_ascii(p, size)
//   hlopb_wide_varint(&p, &value)    one of up to 8 bytes, with no branch on how many; or false
//   hlopb_wide_fits(stencil, p)
//   hlopb_wide_stamp(stencil, p, slots, elements, has_elements)
//                                    writes four slots, and with `has_elements` four elements
#ifndef HLOPB_WIRE_WIDE_H
#define HLOPB_WIRE_WIDE_H

#if defined(__x86_64__) && !defined(HLOPB_SCALAR_CHUNKS)
#include "wire/wide_avx2.h"
#else
#include "wire/wide_portable.h"
#endif

#endif  // HLOPB_WIRE_WIDE_H
