#include "compile/image_random.h"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace ascsim::compile {
namespace {

struct RandomState {
  RandomState() { initstate_r(1, table.data(), table.size(), &additive); }

  alignas(int32_t) std::array<char, 128> table{};  // The size that rand() has.
  random_data additive{};
  drand48_data congruential{};
};

// A library that is opened at run time has little static TLS.
thread_local std::unique_ptr<RandomState> random_state;

RandomState& ThisThreadsRandomState() {
  if (!random_state) random_state = std::make_unique<RandomState>();
  return *random_state;
}

template <class State, class Number>
Number Draw(int (*next)(State*, Number*), State RandomState::*state) {
  Number number{};
  next(&(ThisThreadsRandomState().*state), &number);
  return number;
}

}  // namespace

void RestartRandomNumbers() { random_state.reset(); }

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker gives the names.
extern "C" {

int __wrap_rand() { return Draw(random_r, &RandomState::additive); }
long __wrap_random() { return __wrap_rand(); }
void __wrap_srand(unsigned seed) { srandom_r(seed, &ThisThreadsRandomState().additive); }
void __wrap_srandom(unsigned seed) { __wrap_srand(seed); }

double __wrap_drand48() { return Draw(drand48_r, &RandomState::congruential); }
long __wrap_lrand48() { return Draw(lrand48_r, &RandomState::congruential); }
long __wrap_mrand48() { return Draw(mrand48_r, &RandomState::congruential); }
void __wrap_srand48(long seed) { srand48_r(seed, &ThisThreadsRandomState().congruential); }

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace ascsim::compile
