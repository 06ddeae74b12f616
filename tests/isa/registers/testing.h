// Running register calls on one piece of UB: directly and as instructions, with the checks on and off.
#pragma once

#define ASCSIM_ARCH 3510

#include "observers/check/outputs.h"
#include "support/both_paths.h"

namespace ascsim::test {

namespace Reg = AscendC::Reg;  // NOLINT(readability-identifier-naming): the vendor's name.

// The piece has room for this many registers.
inline constexpr size_t kRows = 8;
inline constexpr size_t kPieceBytes = kRows * reg::kBytes;

template <typename T>
inline constexpr uint32_t kLanes = reg::kBytes / sizeof(T);

template <typename T>
T* Row(uint8_t* ub, size_t row) {
  return reinterpret_cast<T*>(ub + row * reg::kBytes);
}

using VectorFunction = std::function<void(uint8_t* ub)>;

inline LaunchConfig On950(bool fast_paths = true, bool check = true) {
  LaunchConfig config = Blocks(1);
  config.soc = FindSoc("Ascend950");
  config.run.fast_paths = fast_paths;
  config.run.check = check;
  return config;
}

template <typename T>
std::vector<ByteRange> UndefinedIn(const Gm<T>& array) {
  return check::UndefinedBytes(array.buffer(), {0, array.buffer().size()});
}

// The function runs twice on a fresh copy, since the first call of each kind is always an instruction.
inline void ExpectOnEveryPath(const Memory& start, const Memory& expected, const VectorFunction& function) {
  for (const auto& [fast_paths, check] : {std::pair(true, true), {true, false}, {false, true}}) {
    const Gm<uint8_t> x(start.bytes());
    const Gm<uint8_t> y[] = {Gm<uint8_t>(x.size()), Gm<uint8_t>(x.size())};
    const LaunchResult result = Launch(On950(fast_paths, check), [&] {
      for (const Gm<uint8_t>& output : y) {
        const AscendC::LocalTensor<uint8_t> local = Load(x);
        auto* ub = reinterpret_cast<uint8_t*>(local.GetPhyAddr());
        __VEC_SCOPE__ { function(ub); }
        Store(output, local);
      }
    });
    SCOPED_TRACE(testing::Message() << "fast paths " << fast_paths << ", checks " << check);
    ASSERT_THAT(result.diagnostics, testing::IsEmpty());
    for (const Gm<uint8_t>& output : y) {
      const std::vector<uint8_t> found = output.values();
      const auto at = std::ranges::mismatch(found, expected.bytes()).in1 - found.begin();
      ASSERT_EQ(static_cast<size_t>(at), found.size()) << "row " << at / reg::kBytes << ", byte " << at % reg::kBytes;
      EXPECT_THAT(UndefinedIn(output), testing::IsEmpty());
    }
  }
}

template <typename T, const Reg::RegTrait& kTrait = Reg::RegTraitNumOne>
Reg::RegTensor<T, kTrait> Loaded(uint8_t* ub, size_t row) {
  Reg::RegTensor<T, kTrait> tensor;
  Reg::LoadAlign(tensor, Row<T>(ub, row));
  return tensor;
}

template <typename T, const Reg::RegTrait& kTrait>
void StoreRow(uint8_t* ub, size_t row, const Reg::RegTensor<T, kTrait>& tensor) {
  Reg::StoreAlign(Row<T>(ub, row), tensor, Reg::CreateMask<T, Reg::MaskPattern::ALL, kTrait>());
}

// The tests keep a mask of random bits at the start of the last row.
inline constexpr size_t kMaskRow = kRows - 1;

inline Reg::MaskReg LoadedMask(uint8_t* ub, size_t number = 0) {
  Reg::MaskReg mask;
  Reg::LoadAlign(mask, Row<uint8_t>(ub, kMaskRow) + number * kBlockBytes);
  return mask;
}

inline bool MaskBit(const Memory& memory, size_t bit, size_t number = 0) {
  return memory.Bit(8 * (kMaskRow * reg::kBytes + number * kBlockBytes) + bit);
}

}  // namespace ascsim::test
