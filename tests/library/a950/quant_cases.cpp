#include <fmt/format.h>

#include "ascsim/dtype.h"
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the cases name every call.

constexpr AscendQuantConfig kFixedCounts = {64, 32, 32, 0};

template <typename Byte, typename T>
void AddQuants(Cases& cases) {
  const auto add = [&](const char* form, const auto& call) {
    cases.push_back(
        {"AscendQuant", kDTypeOf<T>, fmt::format("to {}, {}", Name(kDTypeOf<Byte>), form), [=](Trial& trial) {
           const auto dst = trial.Result<Byte>(480);
           const auto x = trial.Source<T>(480);
           call(dst, x, trial.Source<T>(320));
         }});
  };
  add("numbers", [](const auto& dst, const auto& x, const auto&) { AscendQuant(dst, x, 1.7F, -0.3F, 471); });
  add("scales", [](const auto& dst, const auto& x, const auto& c) { AscendQuant(dst, x, c, T(0.3F), 160, 480); });
  add("tensors", [](const auto& dst, const auto& x, const auto& c) { AscendQuant(dst, x, c, c[160], 160, 160, 480); });
  if constexpr (std::is_same_v<Byte, int8_t>) {
    add("a config", [](const auto& dst, const auto& x, const auto& c) {
      AscendQuant<T, false, kFixedCounts>(dst, x, c, c[160], 160, 160, 480);
    });
  }
}

template <typename T, typename Scale>
void AddDequants(Cases& cases) {
  const auto add = [&](const char* form, const auto& call) {
    cases.push_back({"AscendDequant", DType::kInt32,
                     fmt::format("to {} by {}, {}", Name(kDTypeOf<T>), Name(kDTypeOf<Scale>), form), [=](Trial& trial) {
                       const auto dst = trial.Result<T>(336);
                       const auto x = trial.Source<int32_t>(320);
                       call(dst, x, trial.Source<Scale>(160));
                     }});
  };
  add("rows", [](const auto& dst, const auto& x, const auto& scales) { AscendDequant(dst, x, scales, {3, 104, 99}); });
  add("one row", [](const auto& dst, const auto& x, const auto& scales) {
    AscendDequant(dst, x, scales, {1, 96, 32});
  });
  add("a count", [](const auto& dst, const auto& x, const auto& scales) { AscendDequant(dst, x, scales, 200U); });
  if constexpr (!std::is_same_v<T, half>)
    add("a number", [](const auto& dst, const auto& x, const auto&) {
      AscendDequant(dst, x, Scale(0.37F), {3, 104, 99});
    });
}

template <typename Byte, typename T>
void AddAntiQuants(Cases& cases) {
  const auto add = [&](const char* form, const auto& call) {
    cases.push_back(
        {"AscendAntiQuant", kDTypeOf<Byte>, fmt::format("to {}, {}", Name(kDTypeOf<T>), form), [=](Trial& trial) {
           const auto dst = trial.Result<T>(480);
           const auto x = trial.Source<uint8_t>(480).ReinterpretCast<Byte>();
           call(dst, x, trial.Source<T>(320));
         }});
  };
  add("numbers", [](const auto& dst, const auto& x, const auto&) {
    AscendAntiQuant<Byte, T, false>(dst, x, T(0.3F), T(1.7F), 3);
  });
  add("columns", [](const auto& dst, const auto& x, const auto& c) {
    AscendAntiQuant<Byte, T, false>(dst, x, c, c[160], 3, {1, 160, 1, 160});
  });
  add("16 columns", [](const auto& dst, const auto& x, const auto& c) {
    AscendAntiQuant<Byte, T, false>(dst, x, c, c[160], 30, {1, 16, 1, 16});
  });
  add("rows", [](const auto& dst, const auto& x, const auto& c) {
    AscendAntiQuant<Byte, T, true>(dst, x, c, c[160], 160, {1, 3, 1, 3});
  });
}

template <typename T>
void AddPads(Cases& cases) {
  for (const uint32_t width : {5, 16, 128, 141, 144}) {
    cases.push_back({"Pad", kDTypeOf<T>, fmt::format(": {}", width), [=](Trial& trial) {
                       const bool is_aligned = width % 16 == 0;
                       PadTiling tiling = {3, width, is_aligned ? width - 11 : width};
                       PadParams params = {1, static_cast<uint16_t>(is_aligned ? 9 : 15 - width % 16), 77};
                       const auto dst = trial.Result<T>(3 * ((width + 15) / 16 * 16));
                       Pad(dst, trial.Source<T>(3 * width), params, tiling);
                     }});
    if (width % 16 != 0) continue;
    cases.push_back({"UnPad", kDTypeOf<T>, fmt::format(": {}", width), [=](Trial& trial) {
                       UnPadTiling tiling = {3, width};
                       UnPadParams params = {0, 5};
                       const auto dst = trial.Result<T>(3 * (width - 5));
                       UnPad(dst, trial.Source<T>(3 * width), params, tiling);
                     }});
  }
}

}  // namespace

void AddQuantAndPadCases(Cases& cases) {
  ForEachType<int8_t, fp8_e4m3fn_t, fp8_e5m2_t, hifloat8_t>([&]<typename Byte>(Byte) {
    ForEachType<half, bfloat16_t, float>([&]<typename T>(T) { AddQuants<Byte, T>(cases); });
    ForEachType<half, bfloat16_t>([&]<typename T>(T) { AddAntiQuants<Byte, T>(cases); });
  });
  AddDequants<half, uint64_t>(cases);
  ForEachType<bfloat16_t, float>([&]<typename T>(T) {
    AddDequants<T, float>(cases);
    AddDequants<T, bfloat16_t>(cases);
  });
  ForEachType<int16_t, uint16_t, half, int32_t, uint32_t, float>([&]<typename T>(T) { AddPads<T>(cases); });
}

}  // namespace ascsim::test
