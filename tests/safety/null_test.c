// A call that makes an arena, a graph or a printer may return NULL, and users pass that on.
#include "safety/operations.h"
#include "support/support.h"

#define MODULE hlopb_HloModuleProto_descriptor()

static test_subject subject;
static hlopb_error error;

static void load(void) {
  subject = test_subject_new(test_read_file(HLOPB_TEST_CASES "/loader.pb"), 0);
}

static void unload(void) { test_subject_free(&subject); }

TestSuite(null, .init = load, .fini = unload);

static void expect_refusal(bool succeeded, const char *message) {
  cr_expect(!succeeded && error.code == HLOPB_ERROR_BAD_ARGUMENT, "%s", message);
  cr_expect_str_eq(error.message, message);
  error = (hlopb_error){0};
}

static bool takes_no_arena(const char *name) {
  return strcmp(name, "visit") == 0 || strcmp(name, "encode_to_sink") == 0 ||
         strcmp(name, "compare") == 0;
}

Test(null, every_operation_refuses_a_null_arena) {
  for (const test_operation *operation = test_operations; operation->name; operation++) {
    if (takes_no_arena(operation->name)) continue;
    test_call call = {.subject = &subject};
    cr_expect_not(operation->run(&call), "%s", operation->name);
    cr_expect_eq(call.error.code, HLOPB_ERROR_BAD_ARGUMENT, "%s", operation->name);
  }
}

Test(null, a_draft_is_not_copied_into_a_null_arena) {
  cr_expect_null(hlopb_shallow_copy(MODULE, hlopb_new(MODULE, subject.arena), NULL));
  cr_expect_null(hlopb_shallow_copy(MODULE, NULL, NULL));
  expect_refusal(hlopb_deep_clone(MODULE, NULL, NULL, &error), "the arena is NULL");
}

Test(null, output_for_a_null_arena_is_empty) {
  const void *module = subject.module;
  hlopb_str out[4] = {{"x", 1}, {"x", 1}, {"x", 1}, {"x", 1}};
  const char *cause = "the arena is NULL";
  expect_refusal(hlopb_encode(MODULE, module, NULL, &out[0], NULL, &error), cause);
  expect_refusal(hlopb_text_print(MODULE, module, NULL, &out[1], NULL, &error), cause);
  expect_refusal(hlopb_json_print(MODULE, module, NULL, &out[2], NULL, &error), cause);
  expect_refusal(hlopb_hlo_text_print(subject.graph, NULL, &out[3], NULL, &error), cause);
  for (size_t i = 0; i < 4; i++) cr_expect_eq(out[i].size, 0);
}

Test(null, hlo_text_refuses_a_null_graph_or_printer) {
  hlopb_str text;
  const char *cause = "the graph is NULL";
  expect_refusal(hlopb_hlo_text_print(NULL, subject.arena, &text, NULL, &error), cause);
  expect_refusal(hlopb_hlo_printer_new(NULL, subject.arena, NULL, &error), cause);

  const hlopb_sink sink = hlopb_file_sink(stdout);
  const hlopb_computation *entry = hlopb_graph_entry(subject.graph);
  cause = "the printer is NULL";
  expect_refusal(hlopb_hlo_write_module(NULL, sink, &error), cause);
  expect_refusal(hlopb_hlo_write_computation(NULL, entry, sink, &error), cause);
  expect_refusal(hlopb_hlo_write_node(NULL, hlopb_computation_root(entry), sink, &error), cause);
}
