// The reads with slack that are too rare to inline.
#include "wire/input.h"

#include "wire/reader.h"

hlopb_length hlopb_peek_long_length(const uint8_t *p) {
  uint64_t size;
  if (hlopb_read_varint(&p, p + HLOPB_MAX_PREFIX_BYTES, HLOPB_MAX_PREFIX_BYTES, &size)) {
    size = UINT64_C(1) << (7 * HLOPB_MAX_PREFIX_BYTES);
  }
  return (hlopb_length){size, p};
}

hlopb_varint hlopb_peek_varint(const uint8_t *p, const uint8_t *end) {
  const uint8_t *next = p;
  uint64_t value;
  if (HLOPB_USUALLY(hlopb_peek_long(&next, end, &value)))
    return (hlopb_varint){value, (size_t)(next - p)};
  const size_t size = p[8] < 0x80 ? 9 : HLOPB_MAX_VARINT_BYTES;
  if (p[size - 1] >= 0x80) return (hlopb_varint){0, 0};
  const uint64_t low = hlopb_chunk_join(hlopb_peek(p, end), &hlopb_varint_bits.payload[8]);
  const uint64_t top = size == 9 ? p[8] : (p[8] & 0x7fU) | (uint64_t)p[9] << 7;
  return (hlopb_varint){low | top << 56, size};
}
