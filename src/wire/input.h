// Bounded input in the style of protobuf's EpsCopyInputStream.
//
// Fast code runs only on bytes that have HLOPB_SLACK readable bytes after them. It may then load a
// tag, a length or a whole vector with no check, and compare with the message's end once a field.
// The caller pads nothing: bytes too near the end of its buffer are read from a padded patch copy.
#ifndef HLOPB_WIRE_INPUT_H
#define HLOPB_WIRE_INPUT_H

#include <assert.h>

#include "base/compiler.h"
#include "wire/chunk.h"
#include "wire/format.h"
#include "wire/tables.h"

enum {
  HLOPB_SLACK = 64,
  HLOPB_PATCH_SIZE = 1024,
  HLOPB_MAX_FAST_SIZE = INT32_MAX,  // Of a message: see hlopb_peek_short.
};

// A place in one message, whose end has slack.
typedef struct hlopb_cursor {
  const uint8_t *p;
  const uint8_t *end;
} hlopb_cursor;

// The bytes that a length prefix covers. All three are kept, so that none is computed twice.
typedef struct hlopb_body {
  const uint8_t *p;
  size_t size;
  const uint8_t *end;
} hlopb_body;

// Debug builds check here that no step uses more slack than there is, wherever its message lies.
HLOPB_INLINE hlopb_chunk hlopb_peek(const uint8_t *p, const uint8_t *end) {
  assert(p + sizeof(hlopb_chunk) <= end + HLOPB_SLACK);
  (void)end;
  return hlopb_chunk_load(p);
}

HLOPB_INLINE uint64_t hlopb_peek_word(const uint8_t *p, const uint8_t *end) {
  assert(p + sizeof(uint64_t) <= end + HLOPB_SLACK);
  (void)end;
  return hlopb_load64(p);
}

typedef struct hlopb_varint {
  uint64_t value;
  size_t size;  // 0 if it is over 10 bytes.
} hlopb_varint;

// A varint of any size, by a call.
HLOPB_FOR_GENERATED hlopb_varint hlopb_peek_varint(const uint8_t *p, const uint8_t *end);

// A byte, negative if its varint goes on.
HLOPB_INLINE intptr_t hlopb_load_signed(const uint8_t *p) {
  intptr_t byte = (intptr_t)(int8_t)*p;  // NOLINT(bugprone-signed-char-misuse)
  HLOPB_OPAQUE(byte);
  return byte;
}

// The next three read a varint with no call, or return false.

// Up to 8 bytes, with no branch on how many.
HLOPB_INLINE bool hlopb_peek_long(const uint8_t **cursor, const uint8_t *end, uint64_t *value) {
  const hlopb_chunk bytes = hlopb_peek(*cursor, end);
  const uint64_t stops = ~hlopb_peek_word(*cursor, end) & hlopb_varint_bits.high[8];
  if (HLOPB_UNLIKELY(stops == 0)) return false;
  const size_t last = hlopb_lowest_bit(stops) / 8;
  *value = hlopb_chunk_join(bytes, &hlopb_varint_bits.payload[last + 1]);
  *cursor += last + 1;
  return true;
}

// One byte, or less often two.
HLOPB_INLINE bool hlopb_peek_small(const uint8_t **cursor, uint64_t *value) {
  const uint8_t *p = *cursor;
  if (HLOPB_USUALLY(p[0] < 0x80)) {
    *value = p[0];
    *cursor = p + 1;
    return true;
  }
  if (HLOPB_SELDOM(p[1] >= 0x80)) return false;
  *value = p[0] - 0x80U + ((uint64_t)p[1] << 7);
  *cursor = p + 2;
  return true;
}

// Up to 8 bytes, and most often one.
HLOPB_INLINE bool hlopb_peek_number(const uint8_t **cursor, const uint8_t *end, uint64_t *value) {
  return hlopb_peek_small(cursor, value) || hlopb_peek_long(cursor, end, value);
}

typedef struct hlopb_length {
  uint64_t size;
  const uint8_t *body;
} hlopb_length;

// A length prefix of any size. One of over five bytes gives a size that fits in no message.
HLOPB_FOR_GENERATED hlopb_length hlopb_peek_long_length(const uint8_t *p);

// Addresses are compared as integers, because a length from the input may point anywhere.
HLOPB_INLINE bool hlopb_fit_body(const uint8_t *p, size_t size, const uint8_t *end,
                                 hlopb_body *body) {
  const uintptr_t next = (uintptr_t)p + size;
  *body = (hlopb_body){p, size, (const uint8_t *)next};
  return next <= (uintptr_t)end;
}

// Given a length prefix at `p`, the next six find the bytes that it covers, unless they pass
// `end`.

// For a prefix of one byte. Sign extension turns the first byte of a longer one into nearly 2^32,
// so one comparison turns away both that and a length that does not fit.
HLOPB_INLINE bool hlopb_peek_short(const uint8_t *p, const uint8_t *end, hlopb_body *body) {
  const uint32_t extended = (uint32_t)(int8_t)*p;
  return hlopb_fit_body(p + 1, extended, end, body);
}

// For a prefix of one byte or two.
HLOPB_INLINE bool hlopb_peek_medium(const uint8_t *p, const uint8_t *end, hlopb_body *body) {
  if (HLOPB_USUALLY(hlopb_peek_short(p, end, body))) return true;
  HLOPB_OPAQUE(body->size);
  if (HLOPB_UNLIKELY(body->size < 0x80 || p[1] >= 0x80)) return false;
  return hlopb_fit_body(p + 2, (body->size & 0x7f) + ((size_t)p[1] << 7), end, body);
}

// The same, where one is as likely as the other.
HLOPB_INLINE bool hlopb_peek_even(const uint8_t *p, const uint8_t *end, hlopb_body *body) {
  size_t size = *p++;
  if (HLOPB_CHANCE(size >= 0x80, 0.4)) {
    size = (uint32_t)size - 0x80 + ((uint32_t)(int8_t)*p++ << 7);
    HLOPB_KEEP_BRANCH();
  }
  return hlopb_fit_body(p, size, end, body);
}

// The same with no branch between the two. In both, a second byte that is not the last makes the
// size nearly 2^32.
HLOPB_INLINE bool hlopb_peek_mixed(const uint8_t *p, const uint8_t *end, hlopb_body *body) {
  const intptr_t first = hlopb_load_signed(p);
  const intptr_t more = first >> 7;
  const uint32_t size = ((uint32_t)first & 0x7f) + (((uint32_t)(int8_t)p[1] << 7) & (uint32_t)more);
  uintptr_t start = (uintptr_t)p + 1;
  HLOPB_OPAQUE(start);
  return hlopb_fit_body((const uint8_t *)(start - (uintptr_t)more), size, end, body);
}

// For any prefix, by a call.
HLOPB_INLINE bool hlopb_peek_any_length(const uint8_t *p, const uint8_t *end, hlopb_body *body) {
  const hlopb_length length = hlopb_peek_long_length(p);
  return hlopb_fit_body(length.body, length.size, end, body);
}

// For that of an element, which is any size but seldom 16 KiB.
HLOPB_INLINE bool hlopb_peek_element(const uint8_t *p, const uint8_t *end, hlopb_body *body) {
  return HLOPB_LIKELY(hlopb_peek_mixed(p, end, body)) || hlopb_peek_any_length(p, end, body);
}

HLOPB_INLINE uint64_t hlopb_peek_high_bits32(const uint8_t *p, const uint8_t *end) {
  return hlopb_chunk_high_bits(hlopb_peek(p, end)) | hlopb_chunk_high_bits(hlopb_peek(p + 16, end))
                                                         << 16;
}

HLOPB_INLINE hlopb_chunk hlopb_or32(const uint8_t *p) {
  return hlopb_chunk_or(hlopb_chunk_load(p), hlopb_chunk_load(p + 16));
}

// False too if there are more than 32 bytes.
HLOPB_INLINE bool hlopb_peek_is_short_ascii(const uint8_t *p, size_t size) {
  return hlopb_lowest_bit(hlopb_peek_high_bits32(p, p + size) | UINT64_C(1) << 32) >= size;
}

HLOPB_INLINE bool hlopb_peek_is_ascii(const uint8_t *p, size_t size) {
  if (HLOPB_USUALLY(hlopb_peek_is_short_ascii(p, size))) return true;
  if (HLOPB_UNLIKELY(size < 32)) return false;
  hlopb_chunk seen = hlopb_or32(p + size - 32);
  for (size_t at = 0; at < size - 32; at += 32) seen = hlopb_chunk_or(seen, hlopb_or32(p + at));
  if (HLOPB_UNLIKELY(!hlopb_chunk_is_ascii(seen))) return false;
  HLOPB_KEEP_BRANCH();
  return true;
}

// A few bytes as a key, with zeros past them.
enum { HLOPB_WORDS = HLOPB_MAX_PREFIX_MASK / 8 };
typedef struct hlopb_words {
  uint64_t at[HLOPB_WORDS];
} hlopb_words;

HLOPB_INLINE hlopb_words hlopb_peek_words(const uint8_t *p, size_t size) {
  const uint8_t *mask = hlopb_prefix_mask(size);
  HLOPB_OPAQUE(mask);
  hlopb_words words;
#pragma GCC unroll 4
  for (size_t i = 0; i < HLOPB_WORDS; i++) {
    words.at[i] = hlopb_peek_word(p + 8 * i, p + size) & hlopb_load64(mask + 8 * i);
  }
  return words;
}

// For a hash. The factor keeps a change in a shape's dimensions from cancelling one in its layout.
HLOPB_INLINE uint64_t hlopb_words_fold(hlopb_words words) {
  return words.at[0] + words.at[2] + 9 * (words.at[1] + words.at[3]);
}

HLOPB_INLINE bool hlopb_words_equal(hlopb_words words, const uint64_t *other) {
#pragma GCC unroll 4
  for (size_t i = 0; i < HLOPB_WORDS; i++) {
    if (HLOPB_UNLIKELY(words.at[i] != other[i])) return false;
  }
  return true;
}

// Copies in whole pieces of 32 bytes, at least one, for which `out` must have room. Returns `out`.
HLOPB_INLINE void *hlopb_copy_with_slack(void *out, const uint8_t *p, size_t size) {
  size_t done = 0;
  do {
    hlopb_chunk_store((uint8_t *)out + done, hlopb_peek(p + done, p + size));
    hlopb_chunk_store((uint8_t *)out + done + 16, hlopb_peek(p + done + 16, p + size));
    HLOPB_KEEP_LOOP();
  } while ((done += 32) < size);
  return out;
}

typedef struct hlopb_patch {
  uint8_t bytes[HLOPB_PATCH_SIZE + HLOPB_SLACK];
} hlopb_patch;

// Returns a copy of at most HLOPB_PATCH_SIZE bytes that has slack.
static inline const uint8_t *hlopb_patch_fill(hlopb_patch *patch, const uint8_t *p, size_t size) {
  memset(patch->bytes + size, 0, HLOPB_SLACK);
  return memcpy(patch->bytes, p, size);
}

#endif  // HLOPB_WIRE_INPUT_H
