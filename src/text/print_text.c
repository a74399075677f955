// Printing text format, byte for byte as protobuf C++ does.
#include "text/printer.h"
#include "wire/reader.h"

// As in protobuf C++, unknown bytes are shown as a message if they parse as one, to this depth.
enum { GUESSED_LEVELS = 10 };

// ---- Lines

static inline void start_line(hlopb_printer *printer) {
  if (HLOPB_UNLIKELY(hlopb_writer_position(&printer->writer) == 0)) return;
  if (printer->job.compact) {
    hlopb_write_char(&printer->writer, ' ');
  } else {
    hlopb_print_newline(printer);
  }
}

static inline void open_braces(hlopb_printer *printer) {
  hlopb_write(&printer->writer, " {", 2);
  printer->indent += 2;
}

static inline void close_braces(hlopb_printer *printer) {
  printer->indent -= 2;
  start_line(printer);
  hlopb_write_char(&printer->writer, '}');
}

// ---- Strings

static inline char *escape_byte(char *out, uint8_t byte) {
  static const char letters[256] = {
      ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't', ['"'] = '"', ['\''] = '\'', ['\\'] = '\\'};
  if (letters[byte]) {
    out[0] = '\\';
    out[1] = letters[byte];
    return out + 2;
  }
  if (HLOPB_LIKELY(byte >= ' ' && byte <= '~')) {
    *out = (char)byte;
    return out + 1;
  }
  out[0] = '\\';
  out[1] = (char)('0' + (byte >> 6));
  out[2] = (char)('0' + (byte >> 3 & 7));
  out[3] = (char)('0' + (byte & 7));
  return out + 4;
}

static void print_quoted(hlopb_writer *writer, hlopb_str text) {
  hlopb_write_char(writer, '"');
  const uint8_t *p = (const uint8_t *)text.data;
  for (size_t left = text.size; left && !writer->status;) {
    const size_t piece = left < HLOPB_STRING_PIECE ? left : HLOPB_STRING_PIECE;
    char *out = hlopb_writer_reserve(writer, 4 * piece);
    for (size_t i = 0; i < piece; i++) out = escape_byte(out, p[i]);
    hlopb_writer_commit(writer, out);
    p += piece;
    left -= piece;
  }
  hlopb_write_char(writer, '"');
}

// ---- Unknown fields

static bool parses_as_fields(const uint8_t *p, const uint8_t *end, uint32_t depth) {
  hlopb_field_head head;
  while (p != end) {
    if (hlopb_skip_field(&p, end, depth, &head)) return false;
  }
  return true;
}

// The fields are sound. Returns where they end: at `end`, or past the tag that ends their group.
static const uint8_t *print_unknown(hlopb_printer *printer, const uint8_t *p, const uint8_t *end,
                                    uint32_t guesses) {
  hlopb_writer *writer = &printer->writer;
  const uint32_t guesses_below = guesses ? guesses - 1 : 0;
  hlopb_field_head head;
  while (p != end && !writer->status && !hlopb_read_head(&p, end, &head) &&
         head.wire_type != HLOPB_WIRE_END_GROUP) {
    start_line(printer);
    hlopb_print_number(writer, HLOPB_KIND_UINT32, head.number);
    const bool is_group = head.wire_type == HLOPB_WIRE_START_GROUP;
    const uint8_t *next = head.wire_type == HLOPB_WIRE_BYTES ? p + head.value : p;
    if (is_group || (next != p && guesses && parses_as_fields(p, next, guesses))) {
      open_braces(printer);
      p = print_unknown(printer, p, is_group ? end : next, guesses_below);
      close_braces(printer);
      continue;
    }
    hlopb_write(writer, ": ", 2);
    if (head.wire_type == HLOPB_WIRE_BYTES) {
      print_quoted(writer, (hlopb_str){(const char *)p, head.value});
    } else if (head.wire_type == HLOPB_WIRE_VARINT) {
      hlopb_print_number(writer, HLOPB_KIND_UINT64, head.value);
    } else {
      hlopb_write(writer, "0x", 2);
      const size_t digits = head.wire_type == HLOPB_WIRE_FIXED32 ? 8 : 16;
      char *out = hlopb_writer_reserve(writer, digits);
      hlopb_writer_commit(writer, hlopb_format_hex(out, head.value, digits));
    }
    p = next;
  }
  return p;
}

// ---- Messages

static void print_message(hlopb_printer *printer, const hlopb_descriptor *type, const void *message,
                          const hlopb_place *place);

// Other URLs stay in quotes: older parsers refuse them in brackets, and they may hold any text.
static bool has_usual_host(hlopb_str url, hlopb_str name) {
  const hlopb_str host = {url.data, url.size - name.size};
  return hlopb_str_equal(host, hlopb_str_from("type.googleapis.com/")) ||
         hlopb_str_equal(host, hlopb_str_from("type.googleprod.com/"));
}

// Returns false, having printed nothing, if the Any must be printed as its two fields.
static HLOPB_NOINLINE bool print_expanded_any(hlopb_printer *printer, const hlopb_descriptor *any,
                                              const void *message, const hlopb_place *place) {
  const hlopb_str url = hlopb_string_at(any, message, HLOPB_ANY_TYPE_URL);
  const hlopb_str name = hlopb_type_url_name(url);
  const hlopb_descriptor *type = hlopb_schema_find(printer->job.limits.schema, name);
  const hlopb_place inside = hlopb_place_in(place, &any->fields[HLOPB_ANY_VALUE]);
  if (!type || !has_usual_host(url, name) || inside.depth >= printer->job.limits.max_depth ||
      printer->any_depth == HLOPB_MAX_EXPANDED_ANY_DEPTH) {
    return false;
  }
  hlopb_error failure;
  const void *contents = hlopb_printer_enter_any(
      printer, type, hlopb_string_at(any, message, HLOPB_ANY_VALUE), place, &failure);
  if (!contents) return false;
  start_line(printer);
  hlopb_write_char(&printer->writer, '[');
  hlopb_write_str(&printer->writer, url);
  hlopb_write_char(&printer->writer, ']');
  open_braces(printer);
  print_message(printer, type, contents, &inside);
  close_braces(printer);
  hlopb_printer_leave_any(printer);
  return true;
}

static inline void print_value(hlopb_printer *printer, const hlopb_place *place, hlopb_str name,
                               hlopb_word word) {
  hlopb_writer *writer = &printer->writer;
  const hlopb_field *field = place->field;
  start_line(printer);
  hlopb_write_str(writer, name);
  if (field->kind == HLOPB_KIND_MESSAGE) {
    open_braces(printer);
    print_message(printer, field->type, hlopb_word_message(word), place);
    close_braces(printer);
    return;
  }
  hlopb_write(writer, ": ", 2);
  const char *value_name =
      field->kind == HLOPB_KIND_ENUM ? hlopb_enum_name_of(field->type, (int32_t)word) : NULL;
  if (value_name) {
    hlopb_write_cstr(writer, value_name);
  } else if (hlopb_kind_is_text(field->kind)) {
    print_quoted(writer, hlopb_word_str(word));
  } else {
    hlopb_print_number(writer, field->kind, word);
  }
}

static inline void print_fields(hlopb_printer *printer, const hlopb_descriptor *type,
                                const void *message, const hlopb_place *parent) {
  uint16_t list[hlopb_list_capacity(type)];
  const size_t count = hlopb_list_fields(type, message, list);
  for (size_t i = 0; i < count; i++) {
    const hlopb_field *field = &type->fields[list[i]];
    const hlopb_word word = hlopb_slot(message, field->slot);
    if (hlopb_listed_is_absent(type, field, word)) continue;
    const hlopb_str name = hlopb_str_from(hlopb_name_of(field));
    const bool repeated = field->flags & HLOPB_FIELD_REPEATED;
    const size_t values = repeated ? hlopb_span_size(word) : 1;
    for (hlopb_place place = hlopb_place_in(parent, field);
         place.index < values && !printer->writer.status; place.index++) {
      print_value(printer, &place, name, repeated ? hlopb_element_at(&place, word) : word);
    }
  }
}

static void print_message(hlopb_printer *printer, const hlopb_descriptor *type, const void *message,
                          const hlopb_place *place) {
  if (!hlopb_printer_may_enter(printer, place)) return;
  if (!hlopb_type_is_any(type) || printer->job.raw_any ||
      !print_expanded_any(printer, type, message, place)) {
    print_fields(printer, type, message, place);
  }
  const hlopb_str unknown = hlopb_word_str(hlopb_slot(message, HLOPB_SLOT_UNKNOWN));
  printer->unknown_bytes += unknown.size;
  if (unknown.size && !printer->job.hide_unknown_fields) {
    const uint8_t *bytes = (const uint8_t *)unknown.data;
    print_unknown(printer, bytes, bytes + unknown.size, GUESSED_LEVELS);
  }
}

static hlopb_print_job job_for(const hlopb_text_print_options *options) {
  const hlopb_text_print_options given = options ? *options : (hlopb_text_print_options){0};
  return (hlopb_print_job){
      .print = print_message,
      .limits = {given.max_depth, given.max_size, given.schema},
      .compact = given.compact,
      .hide_unknown_fields = given.hide_unknown_fields,
      .raw_any = given.raw_any,
      .unknown_bytes = given.unknown_bytes,
  };
}

bool hlopb_text_print(const hlopb_descriptor *type, const void *message, hlopb_arena *arena,
                      hlopb_str *text, const hlopb_text_print_options *options,
                      hlopb_error *error) {
  return hlopb_print_to_arena(job_for(options), type, message, arena, text, error);
}

bool hlopb_text_write(const hlopb_descriptor *type, const void *message, hlopb_sink sink,
                      const hlopb_text_print_options *options, hlopb_error *error) {
  return hlopb_print_to_sink(job_for(options), type, message, sink, error);
}
