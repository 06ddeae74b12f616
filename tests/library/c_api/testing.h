// Running calls of the Ascend950's C API on rows of UB, each as long as a register.
#pragma once

#include "isa/registers/testing.h"

// After the header that chooses the chip.
#include "c_api/asc_simd.h"

namespace ascsim::test {

template <typename T>
using Vector = Reg::RegTensor<T>;

// A call reads rows 0 and 1, finds row 2 in its destination, and has the mask of the last row.
template <typename T>
struct Operands {
  explicit Operands(uint8_t* piece)
      : ub(piece), x(Loaded<T>(ub, 0)), y(Loaded<T>(ub, 1)), d(Loaded<T>(ub, 2)), m(LoadedMask(ub)) {}

  uint8_t* ub;
  Vector<T> x;
  Vector<T> y;
  Vector<T> d;
  vector_bool m;
};

// The same, as the expectation of lane `i` sees them.
template <typename T>
struct Lane {
  T At(size_t row, size_t lane) const { return start->Get<T>(row * kLanes<T> + lane); }
  T x() const { return At(0, i); }
  T y() const { return At(1, i); }
  T d() const { return At(2, i); }
  bool IsOn(size_t lane) const { return MaskBit(*start, lane * sizeof(T)); }
  bool m() const { return IsOn(i); }

  const Memory* start;
  size_t i;
};

// Floats are multiples of 1/8 below 16, so that the host's arithmetic on them is exact. Integers have any bits.
template <typename T>
Memory RandomRows() {
  Dice dice(40);
  Memory start = dice.Bytes(kPieceBytes);
  for (size_t i = 0; i < kMaskRow * kLanes<T> && !std::is_integral_v<T>; ++i)
    start.Set(i, static_cast<T>(static_cast<float>(dice.Below(120) + 1) / (dice.Below(2) == 0 ? 8.0F : -8.0F)));
  return start;
}

template <typename T>
struct LaneCase {
  const char* text;
  void (*call)(Operands<T>&);
  T (*expected)(const Lane<T>&);
};

// The call leaves its result in `o.d`, and the value is what lane `l.i` of that must be.
#define LANES(T, call, value)                                                                                       \
  LaneCase<T> {                                                                                                     \
#call, [](Operands <T> & o) { call; }, []([[maybe_unused]] const Lane <T>& l) { return static_cast<T>(value); } \
  }

template <typename T>
void ExpectCases(std::initializer_list<LaneCase<T>> cases, const Memory& start = RandomRows<T>()) {
  for (const LaneCase<T>& one : cases) {
    SCOPED_TRACE(one.text);
    Memory expected = start;
    for (size_t i = 0; i < kLanes<T>; ++i) expected.Set(3 * kLanes<T> + i, one.expected({&start, i}));
    ExpectOnEveryPath(start, expected, [&](uint8_t* ub) {
      Operands<T> operands(ub);
      one.call(operands);
      StoreRow(ub, 3, operands.d);
    });
  }
}

// A register as one of another type.
template <typename To, typename From>
Vector<To>& As(Vector<From>& vector) {
  return reinterpret_cast<Vector<To>&>(vector);
}

// Makes the bytes 1 where the mask has a bit, and 0 elsewhere.
template <typename T>
void Show(Operands<T>& operands, const vector_bool& mask) {
  Reg::Duplicate(As<uint8_t>(operands.d), 1, mask);
}

// The findings of a kernel that gets a piece of UB.
inline std::vector<Diagnostic> FindingsOf(const VectorFunction& kernel) {
  const Gm<uint8_t> x(Dice(41).Bytes(kPieceBytes).bytes());
  return Launch(On950(), [&] { kernel(reinterpret_cast<uint8_t*>(Load(x).GetPhyAddr())); }).diagnostics;
}

inline void ExpectFatal(Code code, const char* text, const VectorFunction& kernel) {
  EXPECT_THAT(FindingsOf(kernel), testing::ElementsAre(IsFatal(code, text)));
}

}  // namespace ascsim::test
