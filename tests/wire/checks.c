// The checks of the vector code. Inputs and outputs touch unreadable pages where they can.
#include "checks.h"

#include <stdio.h>

#include "support/bytes.h"
#include "support/guard.h"
#include "wire/input.h"
#include "wire/kernels.h"
#include "wire/wide.h"

static bool fault(const char *who, const char *what, const void *data, size_t size) {
  fprintf(stderr, "%s: %s is wrong on these %zu bytes:", who, what, size);
  for (size_t i = 0; i < size; i++) fprintf(stderr, " %02x", ((const uint8_t *)data)[i]);
  fputc('\n', stderr);
  return false;
}

// By code point, as RFC 3629 words it. The kernels go by ranges of bytes.
static bool is_utf8(const uint8_t *p, size_t size) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  for (size_t i = 0; i < size;) {
    size_t ones = 0;
    while (ones < 8 && p[i] & (0x80 >> ones)) ones++;
    if (ones == 1 || ones > 4 || ones > size - i) return false;
    uint32_t code = p[i++] & (0x7f >> ones);
    for (size_t k = 1; k < ones; k++, i++) {
      if (p[i] >> 6 != 2) return false;
      code = code << 6 | (p[i] & 0x3f);
    }
    if (code < least[ones] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return false;
  }
  return true;
}

static bool utf8_agrees(const uint8_t *data, size_t size) {
  const bool expected = is_utf8(data, size);
  const hlopb_kernels *kernels;
  for (size_t k = 0; (kernels = hlopb_kernels_at(k)); k++) {
    if (kernels->is_utf8(data, size) != expected) return fault(kernels->name, "UTF-8", data, size);
  }
  return true;
}

// Every pair of bytes with telling third and fourth ones, across each seam between vectors.
bool check_utf8_sequences(void) {
  static const uint8_t tails[][2] = {{'a', 'a'},   {0x80, 'a'},  {0xbf, 0x80},
                                     {0x80, 0xbf}, {0xc2, 0x80}, {0x80, 0xc0}};
  static const size_t places[] = {0, 13, 14, 15, 29, 30, 31, 61, 62, 63, 96};
  uint8_t text[100];
  bool ok = true;
  for (unsigned pair = 0x8000; ok && pair <= 0xffff; pair++) {
    for (size_t t = 0; ok && t < sizeof tails / sizeof *tails; t++) {
      const size_t at = places[(pair + t) % (sizeof places / sizeof *places)];
      memset(text, 'a', sizeof text);
      memcpy(text + at, (uint8_t[]){pair >> 8, pair & 0xff, tails[t][0], tails[t][1]}, 4);
      ok = utf8_agrees(text, sizeof text) && utf8_agrees(text, at + 1 + pair % 4);
    }
  }
  return ok;
}

bool check_utf8_random(void) {
  static const char *const characters[] = {"\u00a0", "\u07ff",     "\u0800",    "\ud7ff",
                                           "\ue000", "\U00010000", "\U0010ffff"};
  test_guard guard = test_guard_new(4096);
  test_rng rng = {1};
  test_bytes text = test_hex("");
  bool ok = true;
  for (size_t round = 0; ok && round < 30000; round++) {
    const uint64_t rarity = 1 + test_random_below(&rng, round % 2 ? 3 : 100);
    for (text.size = 0; text.size < round % 300;) {
      const char *next = test_one_in(&rng, rarity) ? characters[test_random_below(&rng, 7)] : "a";
      test_put(&text, next, strlen(next));
    }
    if (test_one_in(&rng, 2)) test_mutate(&text, &rng);
    if (test_one_in(&rng, 8)) text.size = test_random_below(&rng, text.size + 1);
    ok = utf8_agrees(memcpy(guard.end - text.size, text.data, text.size), text.size) &&
         utf8_agrees(memcpy(guard.begin, text.data, text.size), text.size);
  }
  test_bytes_free(&text);
  test_guard_free(&guard);
  return ok;
}

// Appends a varint of exactly `size` bytes, perhaps padded or with excess bits, and returns it.
static uint64_t put_varint_of_size(test_bytes *run, test_rng *rng, size_t size) {
  uint64_t value = test_one_in(rng, 8) ? test_random_magnitude(rng) : test_random(rng);
  if (size < 10) value &= (UINT64_C(1) << 7 * size) - 1;
  test_put_padded_varint(run, value, size);
  if (size == 10) ((uint8_t *)run->data)[run->size - 1] |= test_random(rng) & 0x7e;
  return value;
}

enum { MAX_COUNT = 400 };

// Each seed has its own range of sizes, and some have rare outliers.
static void put_run(test_bytes *run, uint64_t seed, uint64_t *values, size_t count) {
  test_rng rng = {seed};
  const size_t shortest = test_one_in(&rng, 2) ? 1 : 1 + test_random_below(&rng, 10);
  const size_t spread = test_one_in(&rng, 3) ? 1 : 1 + test_random_below(&rng, 11 - shortest);
  const bool outliers = test_one_in(&rng, 2);
  run->size = 0;
  for (size_t i = 0; i < count; i++) {
    const size_t size = outliers && test_one_in(&rng, 60)
                            ? 1 + test_random_below(&rng, 10)
                            : shortest + test_random_below(&rng, spread);
    values[i] = put_varint_of_size(run, &rng, size);
  }
}

static bool run_agrees(const uint8_t *data, size_t size, const uint64_t *values, size_t count,
                       const test_guard *output) {
  uint32_t *out32 = (uint32_t *)output->end - count;
  uint64_t *out64 = (uint64_t *)output->end - count;
  const hlopb_kernels *kernels;
  for (size_t k = 0; (kernels = hlopb_kernels_at(k)); k++) {
    if (kernels->count_varints(data, size) != count)
      return fault(kernels->name, "count", data, size);
    memset(out64, 0xa5, count * sizeof *out64);
    kernels->unpack32(data, size, out32, count);
    for (size_t i = 0; i < count; i++) {
      if (out32[i] != (uint32_t)values[i]) return fault(kernels->name, "unpack32", data, size);
    }
    kernels->unpack64(data, size, out64, count);
    if (memcmp(out64, values, count * sizeof *out64) != 0) {
      return fault(kernels->name, "unpack64", data, size);
    }
  }
  return true;
}

bool check_packed_runs(void) {
  test_guard input = test_guard_new(MAX_COUNT * 10);
  test_guard output = test_guard_new(MAX_COUNT * 8);
  test_bytes run = test_hex("");
  uint64_t values[MAX_COUNT];
  bool ok = true;
  for (uint64_t seed = 0; ok && seed < 12000; seed++) {
    const size_t count = seed % MAX_COUNT;
    put_run(&run, seed, values, count);
    void *at = test_one_in(&(test_rng){~seed}, 4) ? input.begin : input.end - run.size;
    ok = run_agrees(memcpy(at, run.data, run.size), run.size, values, count, &output);
  }
  test_bytes_free(&run);
  test_guard_free(&input);
  test_guard_free(&output);
  return ok;
}

// One varint of 9 to 12 bytes at every place in a run of every size. It may be cut off.
bool check_bad_runs(void) {
  uint8_t run[200];
  for (size_t size = 1; size <= sizeof run; size++) {
    for (size_t at = 0; at < size; at++) {
      for (size_t continued = 8; continued <= 11; continued++) {
        const bool cut_off = at + continued >= size;
        memset(run, 1, size);
        memset(run + at, 0x81, cut_off ? size - at : continued);
        const size_t expected = cut_off || continued >= 10 ? HLOPB_BAD_RUN : size - continued;
        const hlopb_kernels *kernels;
        for (size_t k = 0; (kernels = hlopb_kernels_at(k)); k++) {
          if (kernels->count_varints(run, size) != expected) {
            return fault(kernels->name, "count", run, size);
          }
        }
      }
    }
  }
  return true;
}

bool check_single_varints(void) {
  test_rng rng = {1};
  test_bytes bytes = test_hex("");
  bool ok = true;
  for (size_t round = 0; ok && round < 20000; round++) {
    const size_t size = 1 + round % 20;
    uint64_t expected = 0;
    bytes.size = 0;
    if (size <= 10) expected = put_varint_of_size(&bytes, &rng, size);
    if (size > 10) test_put_padded_varint(&bytes, test_random(&rng), size);
    for (size_t i = 0; i < HLOPB_SLACK / 8; i++)
      test_put(&bytes, &(uint64_t){test_random(&rng)}, 8);
    const uint8_t *p = (const uint8_t *)bytes.data;
    const hlopb_varint read = hlopb_peek_varint(p, p + size);
    const uint8_t *next = p;
    uint64_t value;
    const bool short_is_right = hlopb_peek_number(&next, p + size, &value)
                                    ? next == p + size && value == expected
                                    : size > 8;
    const uint8_t *after_small = p;
    const bool small_is_right = hlopb_peek_small(&after_small, &value)
                                    ? after_small == p + size && value == expected
                                    : size > 2;
    hlopb_body body;
    const uint8_t *far = (const uint8_t *)((uintptr_t)p + HLOPB_MAX_FAST_SIZE);
    bool length_is_right = true;
    for (int branches = 0; branches < 2; branches++) {
      const bool fits = branches ? hlopb_peek_even(p, far, &body) : hlopb_peek_mixed(p, far, &body);
      length_is_right &= fits ? body.p == p + size && body.size == expected : size > 2;
    }
    ok = (short_is_right && small_is_right && length_is_right &&
          (size > 10 ? read.size == 0 : read.size == size && read.value == expected)) ||
         fault("inline", "varint", p, size);
  }
  test_bytes_free(&bytes);
  return ok;
}

static HLOPB_WIDE bool is_wide_varint_right(const uint8_t *p, size_t size, uint64_t expected) {
  const uint8_t *next = p;
  uint64_t value;
  return hlopb_wide_varint(&next, &value) ? next == p + size && value == expected : size > 8;
}

// A varint of every size, as the quick loops read it.
bool check_wide_varints(void) {
  test_rng rng = {2};
  test_bytes bytes = test_hex("");
  bool ok = true;
  for (size_t round = 0; ok && hlopb_best_kernels()->has_wide && round < 20000; round++) {
    const size_t size = 1 + round % 10;
    bytes.size = 0;
    const uint64_t expected = put_varint_of_size(&bytes, &rng, size);
    for (size_t i = 0; i < HLOPB_SLACK / 8; i++)
      test_put(&bytes, &(uint64_t){test_random(&rng)}, 8);
    const uint8_t *p = (const uint8_t *)bytes.data;
    ok = is_wide_varint_right(p, size, expected) || fault("wide", "varint", p, size);
  }
  test_bytes_free(&bytes);
  return ok;
}

static HLOPB_WIDE bool is_wide_ascii(const uint8_t *p, size_t size) {
  return hlopb_wide_is_ascii(p, size);
}

// One high byte at every place, in the string or in the slack after it.
bool check_ascii(void) {
  uint8_t text[240 + HLOPB_SLACK];
  for (size_t size = 0; size <= 240; size++) {
    for (size_t at = 0; at < size + HLOPB_SLACK; at++) {
      memset(text, 0x7f, sizeof text);
      text[at] = 0x80;
      if (hlopb_peek_is_ascii(text, size) != (at >= size) ||
          (hlopb_best_kernels()->has_wide && is_wide_ascii(text, size) != (at >= size)))
        return fault("inline", "ASCII", text, size);
    }
  }
  return true;
}
