// A field as generated decoders see it: a few constants, which fold into the code for it.
#ifndef HLOPB_MESSAGES_STEP_H
#define HLOPB_MESSAGES_STEP_H

#include "messages/field.h"

// Beside a field's flags: the quick loop takes no element that lacks this field.
enum { HLOPB_STEP_ALWAYS = 1 << 8 };

// What a message in a quick loop has room for. hlopb-gen writes no loop that needs more.
enum {
  HLOPB_QUICK_FIXED_WORDS = 2 * (1 + HLOPB_MAX_HOT_SLOTS),  // With those inside it.
  HLOPB_QUICK_MASKS = 2,
  HLOPB_QUICK_RARE_SLOTS = 64 * HLOPB_QUICK_MASKS,
};

typedef struct hlopb_step {
  uint32_t number;  // Below 2048, so that its tag has one byte or two.
  uint32_t kind;
  uint32_t slot;
  uint32_t flags;
} hlopb_step;

HLOPB_INLINE bool hlopb_step_is_hot(hlopb_step step) { return step.slot < HLOPB_RARE; }

HLOPB_INLINE size_t hlopb_step_tag_size(hlopb_step step) { return step.number < 16 ? 1 : 2; }

// The tag as writers spell it, read as a little-endian number.
HLOPB_INLINE uint32_t hlopb_step_tag(hlopb_step step) {
  const hlopb_wire_type wire_type = step.flags & HLOPB_FIELD_REPEATED
                                        ? HLOPB_WIRE_BYTES
                                        : (hlopb_wire_type)hlopb_kinds[step.kind].wire_type;
  const uint32_t tag = hlopb_tag(step.number, wire_type);
  return tag < 0x80 ? tag : (tag & 0x7f) | 0x80 | tag >> 7 << 8;
}

// Whether the field's tag is at `p`, which has slack and may be the end of the message.
HLOPB_INLINE bool hlopb_step_is_at(hlopb_step step, const uint8_t *p) {
  return (step.number < 16 ? *p : hlopb_load16(p)) == hlopb_step_tag(step);
}

// The opposite, with a hint of how often. A macro, as compilers lose a hint that a function
// returns.
#define HLOPB_STEP_IS_ABSENT(step, p)                                            \
  ((step).flags & HLOPB_STEP_ALWAYS ? HLOPB_UNLIKELY(!hlopb_step_is_at(step, p)) \
   : hlopb_step_is_hot(step)        ? HLOPB_SELDOM(!hlopb_step_is_at(step, p))   \
                                    : HLOPB_USUALLY(!hlopb_step_is_at(step, p)))

// Whether the field is at `p`, with a length of 0.
HLOPB_INLINE bool hlopb_step_is_empty_at(hlopb_step step, const uint8_t *p) {
  return (step.number < 16 ? hlopb_load16(p) : hlopb_load32(p) & 0xffffff) == hlopb_step_tag(step);
}

#endif  // HLOPB_MESSAGES_STEP_H
