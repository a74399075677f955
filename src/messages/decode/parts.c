// Finding the parts of a message, decoding one, and assembling them all.
#include "messages/decode/parts.h"

#include "messages/field.h"
#include "wire/reader.h"

enum {
  MAX_OPENED_LEVELS = 8,
  // A guess looks this far for the start of so many elements in a row.
  GUESS_BYTES = 4096,
  GUESS_ELEMENTS = 8,
};

static bool has_elements(const hlopb_field *field) {
  return (field->flags & HLOPB_FIELD_REPEATED) &&
         hlopb_kinds[field->kind].wire_type == HLOPB_WIRE_BYTES;
}

// ---- Cutting

// Instructions and computations start with a name, which few other elements do.
static bool starts_with_name(const hlopb_descriptor *type) {
  return type->field_count && type->fields->number == 1 && type->fields->kind == HLOPB_KIND_STRING;
}

// Whether a cut in this run is better guessed than found by walking it, which waits for memory at
// each element. A guess may overshoot the run, so no other that looks like it must follow.
static bool is_worth_guessing(const hlopb_descriptor *type, const hlopb_field *field) {
  const hlopb_descriptor *element = field->type;
  if (field->kind != HLOPB_KIND_MESSAGE || !element->quick) return false;
  for (const hlopb_field *other = field + 1; other < type->fields + type->field_count; other++) {
    if (has_elements(other)) return starts_with_name(element);
  }
  return true;
}

// Where an element with this tag seems to start, soon after `p`; or NULL. A false start would have
// to be followed by several more, unless it ends where a true element does.
static const uint8_t *guess_element(const uint8_t *p, const uint8_t *end, uint8_t tag, bool named) {
  if (end - p < GUESS_BYTES + HLOPB_SLACK) return NULL;
  const uint8_t *last = p + GUESS_BYTES;
  for (; (p = memchr(p, tag, (size_t)(last - p))); p++) {
    hlopb_body body = {.end = p};
    for (size_t count = 0; *body.end == tag; count++) {
      if (count == GUESS_ELEMENTS) return body.end;
      if (!hlopb_peek_mixed(body.end + 1, end - HLOPB_SLACK, &body) ||
          (named && *body.p != hlopb_tag(1, HLOPB_WIRE_BYTES))) {
        break;
      }
    }
  }
  return NULL;
}

static bool is_too_large(const hlopb_parts *parts, uint64_t size) { return size > 2 * parts->size; }

// Moves the end of a part past more of its elements.
static void lengthen(const hlopb_parts *parts, hlopb_input_part *part, const uint8_t *end) {
  const uint8_t *first = part->in.p;
  if ((size_t)(end - first) > parts->size && is_worth_guessing(part->parent, part->field)) {
    const uint8_t *guess =
        guess_element(first + parts->size, end, *first, starts_with_name(part->field->type));
    if (guess && guess > part->in.end) part->in.end = guess;
  }
  // A tag of any size is compared as it is spelled. The last bytes are left for the next part.
  size_t tag_size = 1;
  while (first[tag_size - 1] >= 0x80) tag_size++;
  const uint8_t *p = part->in.end;
  for (hlopb_body body; (size_t)(p - first) < parts->size && end - p > HLOPB_MAX_HEAD_BYTES;
       p = body.end) {
    if (*p != *first || (tag_size > 1 && memcmp(p, first, tag_size) != 0) ||
        !hlopb_peek_element(p + tag_size, end, &body) || is_too_large(parts, body.size)) {
      break;
    }
  }
  part->in.end = p;
}

static HLOPB_NOINLINE void cut(hlopb_parts *parts, const hlopb_descriptor *type, hlopb_cursor in,
                               uint32_t depth, uint32_t levels) {
  while (in.p < in.end && parts->count < parts->capacity) {
    hlopb_input_part part = {.parent = type, .in = {in.p, in.p}, .depth = depth};
    hlopb_field_head head;
    if (hlopb_skip_field(&part.in.end, in.end, depth, &head)) return;
    in.p = part.in.end;
    part.field = hlopb_find_field(type, head.number);
    if (!part.field || head.wire_type != HLOPB_WIRE_BYTES ||
        !hlopb_field_accepts(part.field, head.wire_type)) {
      continue;
    }
    if (part.field->kind == HLOPB_KIND_MESSAGE && is_too_large(parts, head.value) && depth &&
        levels) {
      part.opened = in.p - head.value;
    } else if (has_elements(part.field)) {
      lengthen(parts, &part, in.end);
      in.p = part.in.end;
    } else if (head.value < parts->size / 64) {
      continue;
    }
    parts->at[parts->count] = part;
    parts->count++;
    if (part.opened)
      cut(parts, part.field->type, (hlopb_cursor){part.opened, in.p}, depth - 1, levels - 1);
  }
}

void hlopb_parts_cut(hlopb_parts *parts, const hlopb_descriptor *type, hlopb_cursor in,
                     uint32_t depth) {
  cut(parts, type, in, depth, MAX_OPENED_LEVELS);
}

// ---- Decoding one

bool hlopb_part_decode(hlopb_decoder *d, hlopb_input_part *part) {
  if (part->opened) return true;
  const hlopb_descriptor *type = part->parent;
  hlopb_word message[1 + HLOPB_MAX_HOT_SLOTS];
  hlopb_word storage[hlopb_full_side_words(type->rare_slots)];
  const hlopb_frame frame = hlopb_frame_at(message, type->hot_slots, type->rare_slots, storage);
  const uint8_t *end = hlopb_decode_fields(d, type, frame, part->in, part->in.p + 1, part->depth);
  part->word = *hlopb_frame_slot(frame, part->field->slot);
  return end == part->in.end && !hlopb_decoder_settle(d);
}

// ---- Assembling

typedef struct assembly {
  hlopb_decoder *d;
  hlopb_input_part *next;
  const hlopb_input_part *end;
} assembly;

static hlopb_word assemble(assembly *a, const hlopb_descriptor *type, hlopb_cursor in,
                           uint32_t depth);

// Takes the next part, and any that are inside it. Returns NULL on failure.
static const hlopb_input_part *take(assembly *a) {
  hlopb_input_part *part = a->next++;
  if (!part->opened) return part;
  const hlopb_cursor body = {part->opened, part->in.end};
  part->word = assemble(a, part->field->type, body, part->depth - 1);
  return part->word ? part : NULL;
}

// Takes the parts of one run, and adds their elements to `span`. Returns where they end, or NULL.
static const uint8_t *join_run(assembly *a, hlopb_word *span, const uint8_t *limit) {
  const hlopb_input_part *first = a->next;
  const uint8_t *end = first->in.p;
  size_t count = 0;
  while (a->next != a->end && end < limit && a->next->in.p == end &&
         a->next->field == first->field) {
    const hlopb_input_part *part = take(a);
    if (!part) return NULL;
    count += part->opened ? 1 : hlopb_span_size(part->word);
    end = part->in.end;
  }
  hlopb_word *elements = hlopb_decoder_extend(a->d, span, sizeof *elements, count);
  if (!elements) return NULL;
  for (const hlopb_input_part *part = first; part != a->next; part++) {
    if (part->depth != first->depth) continue;
    const size_t size = part->opened ? 1 : hlopb_span_size(part->word);
    memcpy(elements, part->opened ? &part->word : hlopb_span_data(part->word),
           size * sizeof *elements);
    elements += size;
  }
  return end;
}

// Takes any other part. A second occurrence would need merging, which is left to the plain way.
static const uint8_t *put_field(assembly *a, hlopb_frame frame) {
  const hlopb_input_part *part = take(a);
  hlopb_word *slot = part ? hlopb_frame_singular_slot(frame, part->field) : NULL;
  if (!slot || *slot) return NULL;
  *slot = part->word;
  return part->in.end;
}

static HLOPB_COLD hlopb_word assemble(assembly *a, const hlopb_descriptor *type, hlopb_cursor in,
                                      uint32_t depth) {
  hlopb_decoder *d = a->d;
  hlopb_word storage[hlopb_full_side_words(type->rare_slots)];
  const hlopb_frame frame = hlopb_frame_open(d->arena, type->hot_slots, type->rare_slots, storage);
  if (!frame.message) return 0;
  while (a->next != a->end && a->next->in.p < in.end) {
    const hlopb_field *field = a->next->field;
    const hlopb_cursor before = {in.p, a->next->in.p};
    if (!hlopb_decode_fields(d, type, frame, before, before.end, depth)) return 0;
    in.p = has_elements(field) ? join_run(a, hlopb_frame_slot(frame, field->slot), in.end)
                               : put_field(a, frame);
    if (!in.p) return 0;
  }
  return hlopb_decode_rest(d, type, frame.message, frame.side, in, depth);
}

hlopb_word hlopb_parts_assemble(hlopb_decoder *d, hlopb_parts *parts, const hlopb_descriptor *type,
                                hlopb_cursor in, uint32_t depth) {
  assembly a = {d, parts->at, parts->at + parts->count};
  const hlopb_word message = assemble(&a, type, in, depth);
  return message && !hlopb_decoder_settle(d) ? message : 0;
}
