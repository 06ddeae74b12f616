#include <fmt/format.h>

#include "ascsim/dtype.h"
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the cases name every call.

// Both axes end in a short group.
constexpr uint32_t kPolicyRows = 67;
constexpr uint32_t kPolicyColumns = 192;
constexpr uint32_t kPolicyCount = kPolicyRows * kPolicyColumns;
constexpr uint32_t GroupAlong(int axis) { return axis == 1 ? 128 : 32; }

template <typename Dst, typename Src, typename Scale, typename Body>
void AddPolicyCase(Cases& cases, std::string_view call, int policy, int axis, int variant, const Body& body) {
  const auto form = fmt::format("to {} by {}, policy {}, axis {}, variant {}:", Name(kDTypeOf<Dst>),
                                Name(kDTypeOf<Scale>), policy, axis, variant);
  cases.push_back({call, kDTypeOf<Src>, form, [=](Trial& trial) {
                     const auto dst =
                         trial.Result<uint8_t>(ByteSize(kDTypeOf<Dst>, kPolicyCount)).template ReinterpretCast<Dst>();
                     const auto source = [&]<typename T>(T, size_t count) {
                       if constexpr (sizeof(T) > 1) {
                         return trial.Source<T>(count);
                       } else {
                         return trial.Source<uint8_t>(count).template ReinterpretCast<T>();
                       }
                     };
                     const auto x = source(Src{}, kPolicyCount);
                     const auto scales = source(Scale{}, 1024);
                     body(dst, x, scales, source(Scale{}, 1024));
                   }});
}

template <typename Dst, typename Src, typename Scale, int kPolicy, int kAxis, RoundMode kMode>
void AddQuantizes(Cases& cases) {
  [[maybe_unused]] static constexpr QuantizeConfig kConfig = {static_cast<QuantizePolicy>(kPolicy), true, kMode, kAxis};
  [[maybe_unused]] static constexpr AscendQuantConfig kOlder = {true, kAxis, kMode};
  [[maybe_unused]] static constexpr auto kOlderPolicy = static_cast<AscendQuantPolicy>(kPolicy);
  for (const bool has_offsets : {false, true}) {
    AddPolicyCase<Dst, Src, Scale>(
        cases, "Quantize", kPolicy, kAxis, has_offsets, [=](auto dst, auto x, auto s, auto o) {
          const QuantizeParams params = {kPolicyRows, kPolicyColumns, GroupAlong(kAxis)};
          if constexpr (kPolicy == 0) {
            Quantize<kConfig>(dst, x, Scale(1.7F), Scale(-0.3F), params);
          } else {
            has_offsets ? Quantize<kConfig>(dst, x, s, o, params) : Quantize<kConfig>(dst, x, s, Scale(0.3F), params);
          }
        });
    if constexpr (kPolicy >= 2) {
      AddPolicyCase<Dst, Src, Scale>(
          cases, "AscendQuant", kPolicy, kAxis, has_offsets, [=](auto dst, auto x, auto s, auto o) {
            const AscendQuantParam params = {kPolicyRows, kPolicyColumns, kPolicyCount, GroupAlong(kAxis)};
            if (has_offsets) return AscendQuant<Dst, Src, Scale, false, kOlder, kOlderPolicy>(dst, x, s, o, params);
            AscendQuant<Dst, Src, Scale, false, kOlder, kOlderPolicy>(dst, x, s, Scale(0.3F), params);
          });
    }
  }
}

template <typename Dst, typename Src, typename Scale, int kPolicy, int kAxis>
void AddDequantizes(Cases& cases) {
  [[maybe_unused]] static constexpr DequantizeConfig kConfig = {static_cast<DequantizePolicy>(kPolicy), false, kAxis};
  AddPolicyCase<Dst, Src, Scale>(cases, "Dequantize", kPolicy, kAxis, 0, [](auto dst, auto x, auto s, auto o) {
    const DequantizeParams params = {kPolicyRows, kPolicyColumns, GroupAlong(kAxis)};
    if constexpr (kPolicy == 0) {
      Dequantize<kConfig>(dst, x, Scale(1.7F), Scale(0.0F), params);
    } else {
      Dequantize<kConfig>(dst, x, s, o, params);
    }
  });
  if constexpr (kPolicy >= 2) {
    [[maybe_unused]] static constexpr AscendDeQuantConfig kOlder = {true, kAxis};
    [[maybe_unused]] static constexpr auto kOlderPolicy = static_cast<AscendDeQuantPolicy>(kPolicy - 2);
    AddPolicyCase<Dst, Src, Scale>(cases, "AscendDequant", kPolicy, kAxis, 0, [](auto dst, auto x, auto s, auto o) {
      AscendDequant<Dst, Src, Scale, kOlder, kOlderPolicy>(
          dst, x, s, o, {kPolicyRows, kPolicyColumns, kPolicyCount, GroupAlong(kAxis)});
    });
  }
}

template <typename Dst, typename Src, typename Scale, int kPolicy, int kAxis, bool kIsTransposed = false>
void AddAntiQuantizes(Cases& cases) {
  constexpr bool kHasOffset = sizeof(Scale) > 1;
  [[maybe_unused]] static constexpr AntiQuantizeConfig kConfig = {static_cast<AntiQuantizePolicy>(kPolicy), kHasOffset,
                                                                  kAxis};
  AddPolicyCase<Dst, Src, Scale>(cases, "AntiQuantize", kPolicy, kAxis, kIsTransposed,
                                 [](auto dst, auto x, auto s, auto o) {
                                   const AntiQuantizeParams params = {kPolicyRows, kPolicyColumns, GroupAlong(kAxis)};
                                   if constexpr (kPolicy == 0) {
                                     AntiQuantize<kConfig>(dst, x, Scale(1.7F), Scale(-0.3F), params);
                                   } else {
                                     AntiQuantize<kConfig>(dst, x, s, o, params);
                                   }
                                 });
  if constexpr (kPolicy >= 2) {
    [[maybe_unused]] static constexpr AscendAntiQuantConfig kOlder = {kHasOffset, kIsTransposed, kAxis};
    [[maybe_unused]] static constexpr auto kOlderPolicy = static_cast<AscendAntiQuantPolicy>(kPolicy);
    AddPolicyCase<Dst, Src, Scale>(cases, "AscendAntiQuant", kPolicy, kAxis, kIsTransposed,
                                   [](auto dst, auto x, auto s, auto o) {
                                     AscendAntiQuant<Dst, Src, Scale, kOlder, kOlderPolicy>(
                                         dst, x, s, o, {kPolicyRows, kPolicyColumns, kPolicyCount, GroupAlong(kAxis)});
                                   });
  }
}

}  // namespace

void AddPolicyCases(Cases& cases) {
  ForEachType<int8_t, fp8_e4m3fn_t, fp8_e5m2_t, hifloat8_t>([&]<typename Byte>(Byte) {
    AddQuantizes<Byte, half, half, 0, 1, RoundMode::CAST_ROUND>(cases);
    AddQuantizes<Byte, float, float, 1, 1, RoundMode::CAST_ODD>(cases);
    AddQuantizes<Byte, half, half, 2, 1, RoundMode::CAST_FLOOR>(cases);
    AddQuantizes<Byte, bfloat16_t, bfloat16_t, 3, 1, RoundMode::CAST_CEIL>(cases);
    AddQuantizes<Byte, half, float, 3, 0, RoundMode::CAST_RINT>(cases);
    AddAntiQuantizes<half, Byte, half, 0, 1>(cases);
    AddAntiQuantizes<bfloat16_t, Byte, bfloat16_t, 1, 1>(cases);
    AddAntiQuantizes<half, Byte, half, 2, 1>(cases);
    AddAntiQuantizes<float, Byte, float, 2, 1, true>(cases);
    AddAntiQuantizes<bfloat16_t, Byte, bfloat16_t, 3, 1>(cases);
    AddAntiQuantizes<half, Byte, float, 3, 0>(cases);
    AddAntiQuantizes<half, Byte, half, 3, 1, true>(cases);
  });
  ForEachType<fp4x2_e2m1_t, fp4x2_e1m2_t>([&]<typename Nibbles>(Nibbles) {
    AddQuantizes<Nibbles, half, half, 3, 1, RoundMode::CAST_TRUNC>(cases);
    AddQuantizes<Nibbles, bfloat16_t, float, 3, 0, RoundMode::CAST_RINT>(cases);
    AddAntiQuantizes<half, Nibbles, fp8_e8m0_t, 3, 1>(cases);
    AddAntiQuantizes<bfloat16_t, Nibbles, fp8_e8m0_t, 3, 0>(cases);
  });
  AddDequantizes<bfloat16_t, int32_t, bfloat16_t, 0, 1>(cases);
  AddDequantizes<half, int32_t, uint64_t, 1, 1>(cases);
  ForEachType<int32_t, float>([&]<typename Src>(Src) {
    AddDequantizes<half, Src, half, 2, 1>(cases);
    AddDequantizes<bfloat16_t, Src, bfloat16_t, 3, 1>(cases);
    AddDequantizes<float, Src, float, 3, 0>(cases);
  });
}

}  // namespace ascsim::test
