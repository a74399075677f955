// Decoding on several threads, and the library's only calls to start them.
//
// The calling thread cuts the input into parts (parts.h) while the others start. Then each takes
// the next part until there is none, and the calling thread assembles them.
#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <signal.h>

#include "arena/fork.h"
#include "messages/decode/parts.h"

enum {
  MAX_THREADS = 64,
  // With less, a thread saves no more time than it takes to start it and to fill its cache.
  LEAST_BYTES_PER_THREAD = 1 << 20,
  // Enough that threads finish together.
  PARTS_PER_THREAD = 32,
  // The list also has the opened messages, and the short ends of runs.
  ROOM_PER_PART = 8,
  // For HLOPB_MAX_DEPTH, in any build. Pages that are not touched cost nothing.
  STACK_SIZE = 16 << 20,
};

typedef struct team {
  hlopb_cursor in;
  bool copy_strings;
  hlopb_fork fork;
  hlopb_parts parts;
  atomic_size_t taken;
  atomic_size_t decoded;
  atomic_bool is_cut;
  atomic_bool has_failed;
} team;

static bool open_decoder(team *t, hlopb_decoder *d) {
  hlopb_arena *branch = hlopb_fork_branch(&t->fork);
  if (!branch) return false;
  hlopb_decoder_init(d, branch, SIZE_MAX);
  hlopb_decoder_set_input(d, t->in.p, (size_t)(t->in.end - t->in.p), t->copy_strings);
  return true;
}

static void decode_parts(team *t, hlopb_decoder *d) {
  while (!t->has_failed) {
    const size_t index = t->taken++;
    // Waits are short: cutting is several times faster than decoding.
    while (!t->is_cut && index >= t->parts.count) sched_yield();
    if (index >= t->parts.count) return;
    if (!hlopb_part_decode(d, &t->parts.at[index])) t->has_failed = true;
    t->decoded++;
  }
}

static void *help(void *context) {
  team *t = context;
  hlopb_decoder d;
  if (!open_decoder(t, &d)) return NULL;
  decode_parts(t, &d);
  hlopb_fork_join(&t->fork, d.arena);
  return NULL;
}

// Returns how many started. They take no signals, which are the program's business.
static size_t start_helpers(team *t, pthread_t *helpers, size_t wanted) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return 0;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  // One that a thread causes itself, as by reading a mapped file that has shrunk, must get through.
  sigdelset(&all, SIGBUS);
  sigdelset(&all, SIGSEGV);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  size_t started = 0;
  if (pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0) {
    while (started < wanted && pthread_create(&helpers[started], &attributes, help, t) == 0)
      started++;
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}

// Sleeping until a helper has ended would take longer than its ending does.
static void join(pthread_t helper) {
#ifdef __GLIBC__
  while (pthread_tryjoin_np(helper, NULL) == EBUSY) sched_yield();
#else
  pthread_join(helper, NULL);
#endif
}

static hlopb_word lead(team *t, hlopb_decoder *d, const hlopb_descriptor *type, uint32_t depth,
                       size_t threads, hlopb_decode_setup *setup) {
  pthread_t helpers[MAX_THREADS];
  const size_t started = start_helpers(t, helpers, threads - 1);
  hlopb_parts_cut(&t->parts, type, t->in, depth);
  t->is_cut = true;
  decode_parts(t, d);
  while (!t->has_failed && t->decoded != t->parts.count) sched_yield();
  const hlopb_word message =
      t->has_failed ? 0 : hlopb_parts_assemble(d, &t->parts, type, t->in, depth);
  for (size_t i = 0; i < started; i++) join(helpers[i]);
  hlopb_fork_join(&t->fork, d->arena);
  if (setup) {
    setup->threads_started = started;
    setup->parts_assembled = message ? t->parts.count : 0;
  }
  return message;
}

hlopb_word hlopb_decode_in_threads(hlopb_decoder *d, const hlopb_descriptor *type, hlopb_cursor in,
                                   hlopb_arena *arena, const hlopb_decode_options *options,
                                   uint32_t depth, hlopb_decode_setup *setup) {
  const size_t size = (size_t)(in.end - in.p);
  size_t threads =
      size / (setup && setup->bytes_per_thread ? setup->bytes_per_thread : LEAST_BYTES_PER_THREAD);
  if (threads > options->threads) threads = options->threads;
  if (threads > MAX_THREADS) threads = MAX_THREADS;
  team t = {.in = in, .copy_strings = options->copy_strings};
  if (threads < 2 || !hlopb_fork_begin(&t.fork, arena, size, threads)) return 0;
  t.parts.size = 1 + size / (threads * PARTS_PER_THREAD);
  t.parts.capacity = threads * PARTS_PER_THREAD * ROOM_PER_PART;
  hlopb_word message = 0;
  if (open_decoder(&t, d)) {
    t.parts.at = hlopb_arena_alloc(arena, t.parts.capacity * sizeof *t.parts.at);
    if (t.parts.at) message = lead(&t, d, type, depth, threads, setup);
  }
  hlopb_fork_end(&t.fork, message != 0);
  return message;
}
