// Comparing every call of a visit with the module that flat decoding gives.
#include "chunks.h"

typedef struct checker {
  hlopb_str input;
  const hlopb_HloModuleProto *module;  // NULL if the input has a fault.
  size_t begun;
  size_t computations;
  size_t instructions;  // In the current computation.
  size_t modules;
  uint64_t reached;  // The end of the last field that was handed over.
} checker;

// Criterion's assertions are too slow to make for each instruction.
static void require(bool holds, const char *what) {
  if (!holds) test_die("wrong in a visit: %s", what);
}

static const void *module_in(const hlopb_descriptor *type, const void *message) {
  return type == hlopb_HloUnoptimizedSnapshot_descriptor()
             ? hlopb_HloUnoptimizedSnapshot_hlo_module(message)
             : test_module_in(type, message);
}

static void check_place(checker *self, const hlopb_visit_place *place) {
  const hlopb_str wire = {self->input.data + place->offset, place->size};
  require(place->offset >= self->reached, "the order");
  require(hlopb_str_equal(place->wire, wire), "the wire bytes");
  require(place->payload.data > place->wire.data &&
              place->payload.data + place->payload.size == place->wire.data + place->wire.size,
          "the payload");
  require(place->computation == self->computations, "the computation's index");
  self->reached = place->offset + place->size;
}

static void check_rest(const hlopb_descriptor *type, const void *rest, const void *whole,
                       const char *left_out) {
  const hlopb_field *field = hlopb_descriptor_find_name(type, hlopb_str_from(left_out));
  require(hlopb_get_size(rest, field) == 0, left_out);
  const char *difference = test_difference_except(type, rest, whole, field);
  require(!difference, difference);
}

static hlopb_visit_action on_begin(void *context, hlopb_str name, const hlopb_visit_place *place) {
  checker *self = context;
  (void)name;
  require(self->begun++ == self->computations, "a second beginning");
  require(place->computation == self->computations && place->instruction == 0, "the indices");
  return HLOPB_VISIT_CONTINUE;
}

static hlopb_visit_action on_instruction(void *context,
                                         const hlopb_HloInstructionProto *instruction,
                                         const hlopb_visit_place *place) {
  checker *self = context;
  check_place(self, place);
  require(place->parent == hlopb_HloComputationProto_descriptor() && place->number == 2 &&
              hlopb_field_number(place->field) == 2,
          "the field");
  require(self->begun == self->computations + 1, "no beginning");
  require(place->instruction == self->instructions++, "the instruction's index");
  if (!self->module) return HLOPB_VISIT_CONTINUE;
  const hlopb_HloInstructionProto *expected = hlopb_HloComputationProto_instructions(
      hlopb_HloModuleProto_computations(self->module, place->computation), place->instruction);
  const char *difference =
      test_difference(hlopb_HloInstructionProto_descriptor(), expected, instruction);
  require(!difference, difference);
  return HLOPB_VISIT_CONTINUE;
}

static hlopb_visit_action on_computation(void *context, const hlopb_HloComputationProto *rest,
                                         const hlopb_visit_place *place) {
  checker *self = context;
  require(place->computation == self->computations++, "the computation's index");
  require(place->instruction == self->instructions, "the count of instructions");
  self->instructions = 0;
  if (!self->module) return HLOPB_VISIT_CONTINUE;
  const hlopb_HloComputationProto *whole =
      hlopb_HloModuleProto_computations(self->module, place->computation);
  require(place->instruction == hlopb_HloComputationProto_instructions_size(whole), "too few");
  check_rest(hlopb_HloComputationProto_descriptor(), rest, whole, "instructions");
  return HLOPB_VISIT_CONTINUE;
}

static void on_module(void *context, const hlopb_HloModuleProto *rest,
                      const hlopb_visit_place *place) {
  checker *self = context;
  require(self->module && self->modules++ == 0, "the module's call");
  require(place->computation == hlopb_HloModuleProto_computations_size(self->module) &&
              place->computation == self->computations,
          "the count of computations");
  check_rest(hlopb_HloModuleProto_descriptor(), rest, self->module, "computations");
}

static bool wants_all(void *context, const hlopb_visit_place *place) {
  (void)context;
  require(place->wire.size == 0, "bytes before they are asked for");
  return true;
}

static hlopb_visit_action on_field(void *context, const hlopb_visit_place *place) {
  check_place(context, place);
  return HLOPB_VISIT_CONTINUE;
}

static void check_visit(const test_flat *flat, test_chunks chunks, bool each_field) {
  checker self = {.input = flat->input,
                  .module = flat->message ? module_in(flat->type, flat->message) : NULL};
  const hlopb_visitor visitor = {&self,
                                 on_begin,
                                 on_instruction,
                                 on_computation,
                                 on_module,
                                 each_field ? wants_all : NULL,
                                 each_field ? on_field : NULL};
  const hlopb_visit_options options = {.max_depth = flat->max_depth};
  hlopb_stream *stream = test_chunks_open(&chunks, flat->input);
  hlopb_error error;
  const bool ok = hlopb_visit(flat->type, stream, &visitor, &options, &error);
  if (flat->lengths_fit || ok || chunks.ended) test_same_error(&error, &flat->error);
  require(ok == (flat->message != NULL) && self.modules == ok, "the verdict");
  require(!ok || hlopb_stream_offset(stream) == flat->input.size, "the offset at the end");
  test_chunks_close(&chunks, stream);
}

// Only without calls for each field does a computation take the short cut.
void test_visit_equals_flat(const test_flat *flat, test_chunks chunks) {
  check_visit(flat, chunks, true);
  check_visit(flat, chunks, false);
}
