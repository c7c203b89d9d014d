/* Everything that a file of tests needs. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include <bobbin/bobbin.h>

#include "support/expect.h"
#include "support/fixture.h"
#include "support/notifier.h"
#include "support/platform.h"
#include "support/probe.h"
#include "support/process.h"
#include "support/random.h"
#include "support/scene.h"
#include "support/seed.h"
#include "support/sync.h"
#include "support/test.h"

#endif
