// hlopb text, from a shell.
#include "cli/shell.h"

#define CASES "'" HERE "/cases'"
#define LOADER CASES "/loader.pb"

TestSuite(command, .init = shell_begin, .fini = shell_end);

Test(command, prints_what_xla_does_under_each_flag) {
  shell_run(0, "hlopb text " CASES "/calls.pb | cmp - " CASES "/calls.txt");
  shell_run(0, "hlopb text - --no-metadata < " CASES "/frames.pb | cmp - " CASES
               "/frames.no_metadata.txt");
  shell_run(0, "hlopb text --no-backend-config " CASES "/annotations.pb | cmp - " CASES
               "/annotations.no_backend_config.txt");
  shell_run(0, "hlopb text --large-constants " CASES "/literals.pb -o out && cmp out " CASES
               "/literals.large_constants.txt");
}

Test(command, reads_text_format) {
  shell_run(0, "hlopb text " CASES "/tilings.pbtxt | cmp - " CASES "/tilings.txt");
}

Test(command, picks_a_computation) {
  const char *expected = "%same (s: f32[4]) -> f32[4] {\n  ROOT %s = f32[4]{0} parameter(0)\n}\n";
  cr_expect_str_eq(shell_run(0, "hlopb text " CASES "/calls.pb --computation same").out, expected);
  cr_expect_str_eq(shell_run(0, "hlopb text " CASES "/calls.pb -c %%same").out, expected);
  cr_expect_eq(
      strncmp(shell_run(0, "hlopb text " CASES "/calls.pb -c ENTRY").out, "ENTRY %main (", 13), 0);
  const shell_result result = shell_run(1, "hlopb text " CASES "/calls.pb -c other");
  shell_expect(result.err, "no computation is named 'other'");
  cr_expect_str_empty(result.out);
}

// On the left, XLA's names in loader.txt; on the right, those in loader.pbtxt.
Test(command, names_copied_from_the_text_are_found) {
  static const char *const names[][2] = {{"caf___au_lait", "café au:lait"},
                                         {"%caf___au_lait", "café au:lait"},
                                         {"%a_reserved", "__reserved"},
                                         {"token_", "token"},
                                         {"%__xla_kept", "__xla_kept"}};
  for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
    const char *printed = names[i][0];
    const char *in_file = names[i][1];
    shell_run(0, "test \"$(hlopb find " LOADER " -x '%s' | cut -f1)\" = '%s'", printed, in_file);
    shell_run(0,
              "hlopb dot " LOADER " --around '%s' -o a && hlopb dot " LOADER
              " --around '%s' | cmp - a",
              printed, in_file);
  }
  cr_expect_str_eq(shell_run(0, "hlopb find " LOADER " -c --in name au_lait").out, "1\n");
  cr_expect_str_eq(shell_run(0, "hlopb find " LOADER " -c --in opcode au_lait").out, "0\n");

  shell_run(0, "sed -n '/^%%f32_ /,/^}/p' " CASES "/loader.txt >expected && test -s expected");
  shell_run(0, "for name in f32 f32_ %%f32_; do hlopb text " LOADER
               " -c $name | cmp - expected || exit; done");
  shell_run(0, "hlopb dot " LOADER " -c %%f32_ -o a && hlopb dot " LOADER " -c f32 | cmp - a");
}

Test(command, prints_a_broken_module_with_a_warning) {
  shell_write_message("m.pb", hlopb_HloModuleProto_descriptor(),
                      "name: 'm' computations { name: 'c' instructions { name: 'a' opcode: 'abs'"
                      " operand_ids: 7 shape { element_type: F32 } } }");
  const shell_result result = shell_run(0, "hlopb text m.pb");
  shell_expect(result.out, "abs(%<missing 7>)");
  shell_expect(result.err, "hlopb check");
}

Test(command, a_failure_leaves_no_file) {
  shell_expect(shell_run(1, "hlopb text " CASES "/calls.pb --max-output 100 -o out").err,
               "past the limit of 100 bytes");
  cr_expect_str_empty(shell_run(0, "ls").out);
  shell_run(2, "hlopb text " CASES "/calls.pb --max-output 0");
}

Test(command, the_limit_takes_a_unit) {
  const char *line = "hlopb text \"$DATA/zoo.jax0.10.module.pb\" -o out --max-output";
  shell_expect(shell_run(1, "%s 2K", line).err, "past the limit of 2048 bytes");
  shell_run(0, "%s 1M", line);
  shell_expect(shell_run(2, "%s 17179869184G", line).err, "--max-output takes a size");
}

Test(command, reports_a_full_disk) {
  shell_expect(shell_run(1, "hlopb text \"$DATA/zoo.jax0.10.module.pb\" > /dev/full").err,
               "No space left");
}
