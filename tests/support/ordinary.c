// Random messages in the form that XLA writes, or nearly.
#include "support/ordinary.h"

#include "messages/field.h"

static void put_message(test_bytes *out, const hlopb_descriptor *type, test_rng *rng, int depth);

static uint64_t some_number(test_rng *rng) {
  if (test_one_in(rng, 30)) return UINT64_MAX;
  return test_one_in(rng, 2) ? test_random_below(rng, 300) : test_random_magnitude(rng);
}

static void put_text(test_bytes *out, test_rng *rng) {
  const size_t size = test_random_below(rng, test_one_in(rng, 8) ? 700 : 40);
  const size_t accent = test_random_below(rng, 4000);
  for (size_t i = 0; i < size; i++) test_put_hex(out, i == accent ? "c3 a9" : "'t'");
}

static void put_field(test_bytes *out, const hlopb_field *field, test_rng *rng, int depth) {
  const unsigned wire_type = hlopb_kinds[field->kind].wire_type;
  const bool packed = hlopb_field_is_repeated(field) && wire_type != WIRE_LENGTH;
  test_bytes body = test_hex("");
  if (field->kind == HLOPB_KIND_MESSAGE) {
    // Few distinct submessages, so that the cache has them.
    test_rng few = {test_random_below(rng, 3)};
    const hlopb_descriptor *type = field->type;
    if (depth < 2)
      put_message(&body, type, type->flags & HLOPB_TYPE_SHARED ? &few : rng, depth + 1);
  } else if (wire_type == WIRE_LENGTH) {
    put_text(&body, rng);
  } else {
    for (size_t count = packed ? test_random_below(rng, 5) : 1; count > 0; count--) {
      const uint64_t number = some_number(rng);
      if (wire_type == WIRE_VARINT) test_put_varint(&body, number);
      if (wire_type != WIRE_VARINT) test_put(&body, &number, wire_type == WIRE_FIXED32 ? 4 : 8);
    }
  }
  test_put_tag(out, field->number, packed ? WIRE_LENGTH : wire_type);
  if (packed || wire_type == WIRE_LENGTH) test_put_varint(out, body.size);
  test_put(out, body.data, body.size);
  test_bytes_free(&body);
}

// Most hot fields and a few rare ones, in order but for the odd stray.
static void put_message(test_bytes *out, const hlopb_descriptor *type, test_rng *rng, int depth) {
  for (size_t i = 0; i < type->field_count; i++) {
    const hlopb_field *field = &type->fields[test_one_in(rng, 300) ? i / 2 : i];
    const bool hot = field->slot < HLOPB_RARE && !(type->flags & HLOPB_TYPE_SHARED);
    if (hot ? test_one_in(rng, 20) : !test_one_in(rng, 1 + type->field_count / 2)) continue;
    const hlopb_descriptor *child = hlopb_field_message_type(field);
    // What XLA leaves empty has a step for that form alone.
    const bool empty = child && field->number > 60 && !test_one_in(rng, 10);
    do {
      put_field(out, field, rng, empty ? 2 : depth);
    } while (hlopb_field_is_repeated(field) && child && test_one_in(rng, 2));
  }
}

void test_put_ordinary(test_bytes *out, const hlopb_descriptor *type, test_rng *rng) {
  put_message(out, type, rng, 0);
}
