// All the helpers, and Criterion. A helper that cannot do its job ends the test with a message.
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include <criterion/criterion.h>
#include <hlopb/hlopb.h>

#include "support/blocks.h"
#include "support/bytes.h"
#include "support/compare.h"
#include "support/corpus.h"
#include "support/decoders.h"
#include "support/differential.h"
#include "support/files.h"
#include "support/guard.h"
#include "support/ordinary.h"
#include "support/random.h"
#include "support/reference.h"
#include "support/respell.h"

#endif  // TESTS_SUPPORT_SUPPORT_H
