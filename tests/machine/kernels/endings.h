// Each way in which C++ can end before its time. The tests look for the line that is marked with its number.
#include <pthread.h>
#include <unistd.h>

#include <cassert>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

// clang-format off
__attribute__((noinline)) inline void Overrun(int count) { float b[4]; for (int i = 0; i < count; ++i) ((volatile float*)b)[i] = 1.5F; }  // 9 10 11
__attribute__((noinline)) inline void Flood(int count) { char b[64]; std::memset(b, 1, count); asm volatile("" : : "r"(b) : "memory"); }  // 12
// clang-format on

inline void End(int way) {
  if (way == 0) exit(0);                                  // 0
  if (way == 1) _exit(0);                                 // 1
  if (way == 2) _Exit(0);                                 // 2
  if (way == 3) quick_exit(0);                            // 3
  if (way == 4) abort();                                  // 4
  if (way == 5) std::terminate();                         // 5
  if (way == 6) throw std::runtime_error("no such row");  // 6
  if (way == 7) pthread_exit(nullptr);                    // 7
  assert(way != 8);                                       // 8
  if (way >= 9 && way <= 11) Overrun(way == 9 ? 8 : way == 10 ? 300 : 1 << 22);
  if (way == 12) Flood(way << 12);
}
