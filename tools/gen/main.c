// hlopb-gen: a descriptor set in, C out.
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "emit.h"

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "usage: hlopb-gen DESCRIPTOR_SET --prefix PREFIX --out DIR [OPTION...]\n"
    "\n"
    "Writes C tables, accessors and decoders for proto3 messages: a .h and a .c for each\n"
    ".proto file, and a pair for the whole schema. Make the descriptor set with\n"
    "protoc --include_imports -o DESCRIPTOR_SET.\n"
    "\n"
    "  --prefix PREFIX       what every C name starts with, such as myxla_\n"
    "  -o, --out DIR         where the files go\n"
    "  --header-out DIR      where the headers go instead\n"
    "  --include-prefix P    what goes before a header's name in an #include\n"
    "  --name NAME           of the pair for the whole schema (default: schema)\n"
    "  --unity               make NAME.c include the other .c files; compile it alone\n"
    "  --settings FILE       hot fields, fast and shared messages, old names\n"
    "                        (default: a fast decoder for every message)\n"
    "  --check               write nothing, and fail if a file is out of date\n"
    "  -h, --help\n"
    "  --version\n";

typedef struct arguments {
  const char *descriptor_set;
  const char *settings;
  const char *source_folder;
  const char *header_folder;
  bool check;
} arguments;

_Noreturn static void wrong_usage(const char *problem) {
  if (problem) (void)fprintf(stderr, "hlopb-gen: %s\n", problem);
  (void)fputs("Try 'hlopb-gen --help'.\n", stderr);
  exit(EXIT_USAGE);
}

static arguments parse_arguments(int argc, char **argv, gen_schema *schema) {
  static const struct option options[] = {
      {"prefix", required_argument, NULL, 'p'},
      {"out", required_argument, NULL, 'o'},
      {"header-out", required_argument, NULL, 'H'},
      {"include-prefix", required_argument, NULL, 'I'},
      {"name", required_argument, NULL, 'n'},
      {"unity", no_argument, NULL, 'u'},
      {"settings", required_argument, NULL, 's'},
      {"check", no_argument, NULL, 'c'},
      {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'V'},
      {NULL, 0, NULL, 0},
  };
  arguments given = {0};
  for (int option; (option = getopt_long(argc, argv, "o:h", options, NULL)) != -1;) {
    if (option == '?') wrong_usage(NULL);
    if (option == 'h' || option == 'V') {
      (void)fputs(option == 'h' ? usage : "hlopb-gen " HLOPB_VERSION "\n", stdout);
      exit(EXIT_SUCCESS);
    }
    if (option == 'p') schema->prefix = optarg;
    if (option == 'o') given.source_folder = optarg;
    if (option == 'H') given.header_folder = optarg;
    if (option == 'I') schema->include_prefix = optarg;
    if (option == 'n') schema->name = optarg;
    if (option == 'u') schema->unity = true;
    if (option == 's') given.settings = optarg;
    if (option == 'c') given.check = true;
  }
  if (optind + 1 != argc) wrong_usage("give one descriptor set");
  if (!given.source_folder || !*given.source_folder) wrong_usage("--out is required");
  if (!schema->prefix) wrong_usage("--prefix is required");
  if (!gen_is_identifier(schema->prefix)) wrong_usage("--prefix must be a C name");
  if (!gen_is_identifier(schema->name)) wrong_usage("--name must be a C name");
  if (strpbrk(schema->include_prefix, "\"\r\n")) wrong_usage("--include-prefix must be a path");
  if (schema->prefix[strlen(schema->prefix) - 1] != '_') {
    schema->prefix = gen_format("%s_", schema->prefix);
  }
  if (!given.header_folder) given.header_folder = given.source_folder;
  given.descriptor_set = argv[optind];
  return given;
}

static gen_output *generate(gen_scope scope, const char *folder, const char *extension,
                            void (*emit)(gen_scope scope)) {
  const char *name =
      gen_format("%s.%s", scope.file ? scope.file->stem : scope.schema->name, extension);
  gen_declare(scope.schema, name, scope.file ? scope.file->name : "--name");
  scope.out = gen_alloc(sizeof *scope.out);
  scope.out->path = gen_format("%s/%s", folder, name);
  emit(scope);
  return scope.out;
}

int main(int argc, char **argv) {
  gen_schema schema = {.name = "schema", .include_prefix = ""};
  const arguments given = parse_arguments(argc, argv, &schema);
  gen_read_descriptor_set(&schema, given.descriptor_set);
  gen_resolve(&schema);
  gen_apply_settings(&schema, given.settings);
  gen_assign_slots(&schema);
  gen_plan_quick_loops(&schema);
  gen_assign_names(&schema);

  gen_list outputs = {0};
  const gen_scope all = {.schema = &schema};
  for (size_t i = 0; i < schema.files.size; i++) {
    const gen_scope file = {.schema = &schema, .file = schema.files.items[i]};
    gen_append(&outputs, generate(file, given.header_folder, "h", gen_emit_header));
    gen_append(&outputs, generate(file, given.source_folder, "c", gen_emit_source));
    if (gen_has_source_apart(file.file))
      gen_append(&outputs, generate(file, given.source_folder, "apart.c", gen_emit_source_apart));
    if (gen_has_quick_header(file.file))
      gen_append(&outputs, generate(file, given.source_folder, "quick.h", gen_emit_quick_header));
  }
  gen_append(&outputs, generate(all, given.header_folder, "h", gen_emit_schema_header));
  gen_append(&outputs, generate(all, given.source_folder, "c", gen_emit_schema_source));
  gen_check_collisions(&schema);

  for (size_t i = 0; i < outputs.size; i++) {
    const gen_output *out = outputs.items[i];
    if (gen_is_up_to_date(out)) continue;
    if (given.check) gen_fail("%s is out of date", out->path);
    gen_write(out);
  }
  return EXIT_SUCCESS;
}
