// Small vocabulary types shared by compiled kernels and the runtime.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/kernel/element_types.h"

namespace ascsim {

// In the order of the vendor's RoundMode. kHybrid is for hifloat8: the source's low bits set its threshold.
enum class Rounding : uint8_t { kNone, kNearestEven, kFloor, kCeil, kNearestAway, kTrunc, kOdd, kHybrid };

// In the order of the vendor's CMPMODE.
enum class Comparison : uint8_t { kLess, kGreater, kEqual, kLessEqual, kGreaterEqual, kNotEqual };

// kResults holds the registers that vector instructions write, such as the compare mask. As memory, they are checked
// and traced like any other operand. kScratch holds the intermediate values of the high-level library. It serves
// wherever UB does, and kernels cannot reach it. So does kRegisters, which holds the vector registers and their masks.
// The last two lie beside L0A and L0B, for the scales of MX products.
enum class Space : uint8_t {
  kGm,
  kUb,
  kL1,
  kL0A,
  kL0B,
  kL0C,
  kBiasTable,
  kFixBuffer,
  kResults,
  kScratch,
  kRegisters,
  kScalesA,
  kScalesB
};
inline constexpr size_t kSpaceCount = 13;

// Whether only the vector unit reaches this memory, so that no pipe can race there.
constexpr bool IsPrivate(Space space) { return space == Space::kScratch || space == Space::kRegisters; }

enum class Pipe : uint8_t { kScalar, kVector, kMatrix, kMte1, kMte2, kMte3, kFixpipe, kAll };
inline constexpr size_t kPipeCount = 7;  // kAll is no pipe of its own.

enum class CoreKind : uint8_t { kCube, kVector };

// Which cores make up one block: a vector core, a cube core, or a cube core with one or two vector cores.
enum class KernelType : uint8_t { kVector, kCube, kMix1To1, kMix1To2 };

// What a kernel's declared type promises of the unit that carries signals between cores.
enum class SyncUnit : uint8_t {
  kOn,           // The types with MIX in their name, or no declared type.
  kForBarriers,  // __vector__ and __cube__, with which the vendor's own examples call SyncAll.
  kOff,          // KERNEL_TYPE_AIV_ONLY and KERNEL_TYPE_AIC_ONLY.
};

// A line of the user's source. Calls take one as a defaulted last argument, and pass it on to the calls they make.
class Site {
 public:
  // Explicit, so that the braces of a parameter struct never match a Site.
  constexpr explicit Site(const char* file = "", uint32_t line = 0) : file_(file), line_(line) {}

  static constexpr Site Here(const char* file = __builtin_FILE(), uint32_t line = __builtin_LINE()) {
    return Site(file, line);
  }

  constexpr const char* file() const { return file_; }
  constexpr uint32_t line() const { return line_; }

 private:
  const char* file_;
  uint32_t line_;
};

}  // namespace ascsim
