// Runs one block of a kernel as fibers on the calling thread.
//
// A fiber runs until it waits or returns, and a warp until all its lanes wait
// for the block. So threads get as far apart as their barriers allow. The order
// of lanes and of warps keeps changing, so that a missing barrier gives a wrong
// result whichever way the data flows.
#include "runtime.h"

#include <stdio.h>
#include <ucontext.h>

emulator::Index threadIdx, blockIdx, blockDim, gridDim;

// Shared memory lies between guard zones, all of which the host poisons and checks.
#define TEXT(x) #x
#define NUMBER(x) TEXT(x)
asm(".pushsection .bss\n.balign 256\n"
    ".zero " NUMBER(GUARD_BYTES) "\n"
    ".globl shared_memory\nshared_memory:\n"
    ".zero " NUMBER(SHARED_BYTES) " + " NUMBER(GUARD_BYTES) "\n"
    ".popsection");

namespace emulator {
namespace {

enum State { ready, at_syncthreads, at_syncwarp, at_shuffle, returned };
const char *const state_names[] = {"", "__syncthreads", "__syncwarp", "a shuffle"};

struct Fiber {
  void *resume[5];  // for __builtin_setjmp, which unlike swapcontext makes no system call
  State state;
  long long clock;
  unsigned long long shuffles;
  // A lane may be one shuffle ahead of those that have yet to read its last offer.
  struct {
    unsigned long long shuffle, bits;
    double a, b;  // to a product of matrices
  } offers[2];
};

constexpr int max_threads = 1024;
Fiber fibers[max_threads], host, *current;
void (*kernel)();
char failure[200];

// The schedule.
int threads, warps;
int warps_done;  // in this round, which ends at a __syncthreads
int first_lane, lanes, lanes_done;
bool warps_reversed, lanes_reversed, mirrored;
unsigned rounds, sweeps;

[[noreturn]] __attribute__((noinline)) void jump(Fiber *to) {
  current = to;
  __builtin_longjmp(to->resume, 1);
}

template <class... Arguments>
[[noreturn]] void fail(const char *format, Arguments... arguments) {
  snprintf(failure, sizeof failure, format, arguments...);
  jump(&host);
}

// The Thue-Morse sequence alternates without a period, so that no loop meets the
// same order at each pass.
bool next_order(unsigned &counter) { return __builtin_parity(counter++) != mirrored; }

void start_sweep() {
  lanes_done = 0;
  lanes_reversed = next_order(sweeps);
}

void start_warp() {
  first_lane = warp_size * (warps_reversed ? warps - 1 - warps_done : warps_done);
  lanes = threads - first_lane < warp_size ? threads - first_lane : warp_size;
  start_sweep();
}

void start_round() {
  warps_done = 0;
  warps_reversed = next_order(rounds);
  start_warp();
}

// Releases the fibers in [first, first + count) that wait in the given state.
bool release(int first, int count, State state) {
  bool any = false;
  for (Fiber *f = fibers + first; f < fibers + first + count; f++) {
    if (f->state == state) f->state = ready, any = true;
  }
  return any;
}

// Returns where the current warp's lanes wait, which must be one kind of place.
State warp_state() {
  int waiter = -1;
  for (int i = first_lane; i < first_lane + lanes; i++) {
    if (fibers[i].state == returned) continue;
    if (waiter < 0) waiter = i;
    if (fibers[i].state != fibers[waiter].state) {
      fail("deadlock: thread %d waits at %s and thread %d at %s", waiter, state_names[fibers[waiter].state], i,
           state_names[fibers[i].state]);
    }
  }
  return waiter < 0 ? returned : fibers[waiter].state;
}

// Returns the fiber to run next, or the host when all have returned.
Fiber *next_fiber() {
  for (;;) {
    while (lanes_done < lanes) {
      int thread = first_lane + (lanes_reversed ? lanes - 1 - lanes_done : lanes_done);
      lanes_done++;
      if (fibers[thread].state == ready) {
        threadIdx.x = thread;
        return &fibers[thread];
      }
    }
    if (State state = warp_state(); state == at_syncwarp || state == at_shuffle) {
      release(first_lane, lanes, state);
      start_sweep();
    } else if (++warps_done < warps) {
      start_warp();
    } else if (release(0, threads, at_syncthreads)) {
      start_round();
    } else {
      return &host;
    }
  }
}

__attribute__((noinline)) void wait(State state) {
  current->state = state;
  if (!__builtin_setjmp(current->resume)) jump(next_fiber());
}

void wait_for_warp(State state, unsigned mask) {
  if (mask != ~0u) fail("thread %u: the mask %#x is not a full warp, which alone is emulated", threadIdx.x, mask);
  wait(state);
}

void fiber_main() {
  if (!__builtin_setjmp(current->resume)) jump(&host);
  kernel();
  wait(returned);
}

// Enters fiber_main on the given stack, and leaves the fiber ready to call the kernel.
__attribute__((noinline)) void create(Fiber *fiber, char *stack, size_t bytes) {
  static ucontext_t context;
  *fiber = Fiber{};
  getcontext(&context);
  context.uc_stack.ss_sp = stack;
  context.uc_stack.ss_size = bytes;
  makecontext(&context, fiber_main, 0);
  current = fiber;
  if (!__builtin_setjmp(host.resume)) setcontext(&context);
}

}  // namespace

void sync_block() { wait(at_syncthreads); }

void sync_warp(unsigned mask) { wait_for_warp(at_syncwarp, mask); }

unsigned long long shuffle(unsigned mask, unsigned long long bits, int source) {
  unsigned long long number = ++current->shuffles;
  current->offers[number % 2] = {number, bits, 0, 0};
  wait_for_warp(at_shuffle, mask);
  auto offer = fibers[first_lane + source].offers[number % 2];
  // What a lane that takes no part gives is undefined.
  return source < lanes && offer.shuffle == number ? offer.bits : POISON;
}

void add_product(double (&c)[2], double a, double b) {
  unsigned long long number = ++current->shuffles;
  current->offers[number % 2] = {number, 0, a, b};
  wait_for_warp(at_shuffle, ~0u);
  int lane = threadIdx.x % warp_size;
  for (int half = 0; half < 2; half++) {
    for (int k = 0; k < 4; k++) {
      auto &left = fibers[first_lane + lane / 4 * 4 + k].offers[number % 2];
      auto &right = fibers[first_lane + (lane % 4 * 2 + half) * 4 + k].offers[number % 2];
      c[half] += left.shuffle == number && right.shuffle == number ? left.a * right.b : __builtin_nan("");
    }
  }
}

long long clock() { return current->clock += 100000; }

// Runs a block on the given stacks, and returns what went wrong or "".
extern "C" const char *emulator_run_block(void (*function)(), unsigned block, unsigned blocks, int block_threads,
                                          bool mirror, char *stacks, size_t stack_bytes) {
  kernel = function;
  blockIdx = {block, 0, 0};
  gridDim = {blocks, 1, 1};
  blockDim = {unsigned(block_threads), 1, 1};
  threads = block_threads;
  warps = (threads + warp_size - 1) / warp_size;
  mirrored = mirror;
  rounds = sweeps = 0;
  failure[0] = 0;
  for (int i = 0; i < threads; i++) {
    // Staggered tops keep the stacks out of each other's cache sets.
    create(&fibers[i], stacks + i * stack_bytes, stack_bytes - i % 64 * 320);
  }
  start_round();
  current = &host;
  wait(ready);
  fflush(stdout);
  return failure;
}

}  // namespace emulator
