// Random messages that the quick loops mostly take, which those of reference.h are too odd for.
#ifndef TESTS_SUPPORT_ORDINARY_H
#define TESTS_SUPPORT_ORDINARY_H

#include <hlopb/reflect.h>

#include "support/bytes.h"
#include "support/random.h"

// Appends the fields of one.
void test_put_ordinary(test_bytes *out, const hlopb_descriptor *type, test_rng *rng);

#endif  // TESTS_SUPPORT_ORDINARY_H
