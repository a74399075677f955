// hlopb extract at the size where protobuf C++ stops reading. This writes 2 GiB to disk.
#include <unistd.h>

#include "cli/shell.h"

TestSuite(big_extract, .init = shell_begin, .fini = shell_end);

Test(big_extract, a_module_that_xla_cannot_read_gets_a_warning) {
  // Sparse files: a name, and an unknown field of zeros whose length takes five bytes.
  for (uint64_t past = 0; past < 2; past++) {
    const uint64_t size = INT32_MAX + past;  // Protobuf C++ counts a message's bytes in an int.
    test_bytes head = test_hex("0a 03 'big' c2 3e");
    test_put_varint(&head, size - head.size - 5);
    shell_write("large.pb", head);
    cr_assert_eq(truncate("large.pb", (off_t)size), 0);
    const shell_result result = shell_run(0, "hlopb extract large.pb --type HloModuleProto -o d");
    cr_expect_str_eq(result.out, "d/big.pb\n");
    cr_expect_eq(strstr(result.err, "2 GiB or more") != NULL, past, "%s", result.err);
    shell_run(0, "cmp large.pb d/big.pb && rm -r d");
  }
}
