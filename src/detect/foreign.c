// Naming the formats that users mistake for an HLO proto.
#include "detect/candidates.h"
#include "messages/error.h"

typedef struct signature {
  hlopb_str magic;
  size_t offset;
  const char *message;
} signature;

#define MAGIC(literal) {literal, sizeof(literal) - 1}

static const signature compressions[] = {
    {MAGIC("\x1f\x8b"), 0, "gzip"},
    {MAGIC("\xfd\x37zXZ"), 0, "xz"},
    {MAGIC("\x28\xb5\x2f\xfd"), 0, "zstd"},
};

static const char utf16[] = "this is UTF-16 or UTF-32 text; save it as UTF-8";

static const signature binary_formats[] = {
    {MAGIC("\x83\xaf\x70\xd1\x0d\x88\x4a\x3f"), 0,
     "this is a riegeli file, which hlopb does not read; dump the module as a plain proto"},
    {MAGIC("ML\xefR"), 0, "this is MLIR bytecode (StableHLO or the like), not an HLO proto"},
    {MAGIC("PK\x03\x04"), 0, "this is a zip archive; unpack it first"},
    {MAGIC("ustar\0"), 257, "this is a tar archive; unpack it first"},
    {MAGIC("ustar  \0"), 257, "this is a tar archive; unpack it first"},
    {MAGIC("1AY&SY"), 4, "this is compressed with bzip2; decompress it first"},
    {MAGIC("\x04\x22\x4d\x18"), 0, "this is compressed with lz4; decompress it first"},
    {MAGIC("\x1b["), 0, "this is text with terminal colour codes in it; save it without them"},
    {MAGIC("\xff\xfe"), 0, utf16},
    {MAGIC("\xfe\xff"), 0, utf16},
};

static const char hlo_text[] =
    "this is HLO text, not a proto; have XLA dump one with --xla_dump_hlo_as_proto";
static const char mlir[] = "this is MLIR text (StableHLO or the like), not an HLO proto";
static const char json[] = "this is JSON, which hlopb does not read; use binary or text format";

// These are matched at the first token.
static const signature text_formats[] = {
    {MAGIC("HloModule"), 0, hlo_text},
    {MAGIC("ENTRY "), 0, hlo_text},
    {MAGIC("%"), 0, hlo_text},
    {MAGIC("module @"), 0, mlir},
    {MAGIC("module {"), 0, mlir},
    {MAGIC("module attributes"), 0, mlir},
    {MAGIC("func.func "), 0, mlir},
    {MAGIC("\"builtin.module\""), 0, mlir},
    {MAGIC("{"), 0, json},
    {MAGIC("[{"), 0, json},
    {MAGIC("[ "), 0, json},
    {MAGIC("[\n"), 0, json},
    {MAGIC("[\r"), 0, json},
    {MAGIC("<"), 0, "this is HTML or XML, perhaps a web page saved in place of the file"},
    {MAGIC("version https://git-lfs"), 0,
     "this is a Git LFS pointer, not the file itself; fetch that with 'git lfs pull'"},
    {MAGIC("Failed to serialize"), 0,
     "XLA wrote \"Failed to serialize\" here in place of the module, which was probably over 2 "
     "GiB"},
};

static const char *match(hlopb_str input, const signature *table, size_t table_bytes) {
  for (const signature *s = table; s != table + table_bytes / sizeof *table; s++) {
    if (input.size >= s->offset + s->magic.size &&
        memcmp(input.data + s->offset, s->magic.data, s->magic.size) == 0) {
      return s->message;
    }
  }
  return NULL;
}

// The input may end inside the signature.
static const char *match_compression(hlopb_str input) {
  for (size_t i = 0; input.size && i < sizeof compressions / sizeof *compressions; i++) {
    const hlopb_str magic = compressions[i].magic;
    if (memcmp(input.data, magic.data, input.size < magic.size ? input.size : magic.size) == 0) {
      return compressions[i].message;
    }
  }
  return NULL;
}

// HLO text and MLIR may open with comments of a kind that text format does not have.
static hlopb_str skip_slash_comments(hlopb_str text) {
  while (text.size >= 2 && memcmp(text.data, "//", 2) == 0) {
    const char *end = text.data + text.size;
    const char *rest = hlopb_skip_line(text.data, end);
    text = hlopb_skip_text_preamble((hlopb_str){rest, (size_t)(end - rest)});
  }
  return text;
}

bool hlopb_name_foreign_format(hlopb_str input, hlopb_error *error) {
  const char *compression = match_compression(input);
  if (compression) {
    hlopb_error_set(error, HLOPB_ERROR_COMPRESSED,
                    "this is compressed with %s, and must be whole and decompressed", compression);
    return true;
  }
  const char *message = match(input, binary_formats, sizeof binary_formats);
  if (!message && hlopb_is_textual(input)) {
    const hlopb_str text = skip_slash_comments(hlopb_skip_text_preamble(input));
    message = match(text, text_formats, sizeof text_formats);
  }
  if (message) hlopb_error_set(error, HLOPB_ERROR_OTHER_FORMAT, "%s", message);
  return message != NULL;
}

bool hlopb_name_headless_hlo_text(hlopb_str input, hlopb_error *error) {
  static const signature hints[] = {{MAGIC(" parameter("), 0, hlo_text},
                                    {MAGIC("ROOT "), 0, hlo_text}};
  for (size_t at = 0; at < input.size && at < HLOPB_BYTES_TO_SNIFF; at++) {
    if (match((hlopb_str){input.data + at, input.size - at}, hints, sizeof hints)) {
      hlopb_error_set(error, HLOPB_ERROR_OTHER_FORMAT, "%s", hlo_text);
      return true;
    }
  }
  return false;
}
