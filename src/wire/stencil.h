// A stencil decodes up to 32 bytes of varint fields at once, given an earlier stretch that had the
// same tags and lengths, and varints of the same sizes. hlopb_wide_stamp (wide.h) applies one.
//
// It picks up to four values out of the bytes, and writes four slots. A number is picked at the
// index of its slot. The indices that are left are for *elements*: the words of arrays and
// submessages.
#ifndef HLOPB_WIRE_STENCIL_H
#define HLOPB_WIRE_STENCIL_H

#include <hlopb/base.h>

enum {
  HLOPB_STENCIL_BYTES = 32,
  HLOPB_STENCIL_WORDS = 4,
  HLOPB_STENCIL_NO_BYTE = 0x80,
  HLOPB_STENCIL_NO_ADDRESS = 64,
};

typedef struct hlopb_stencil {
  // It fits bytes that equal `expected` in the bits of `fixed`: all but those of the values.
  _Alignas(32) uint8_t fixed[HLOPB_STENCIL_BYTES];
  uint8_t expected[HLOPB_STENCIL_BYTES];
  // Which bytes are the 7-bit groups of each value: of the first 16, and of the rest.
  uint8_t picks[2][HLOPB_STENCIL_BYTES];
  uint32_t order[2 * HLOPB_STENCIL_WORDS];  // Which halves of the values each element is.
  // A slot is its value where that is kept, plus the elements' address shifted up, plus an offset.
  uint64_t keep[HLOPB_STENCIL_WORDS];
  uint64_t shift[HLOPB_STENCIL_WORDS];
  uint64_t offset[HLOPB_STENCIL_WORDS];
  size_t size;
  size_t element_bytes;
  uint64_t side;  // For the rare fields among its bytes, or 0.
  struct hlopb_stencil *next;
} hlopb_stencil;

#endif  // HLOPB_WIRE_STENCIL_H
