#include "library/simt_math/operands.h"

#include <random>

#include "ascsim/kernel/simt.h"
#include "isa/vector/flagged_cast.h"
#include "machine/core.h"

namespace ascsim::test {
namespace {

// With both signs. They include the places where a formula changes.
constexpr uint32_t kSpecialFloats[] = {
    0,          1,          0x00400000, 0x007FFFFF, 0x00800000, 0x31000000, 0x33000000, 0x33800000,
    0x387FFFFF, 0x3DCCCCCD, 0x3F000000, 0x3F333333, 0x3F3504F3, 0x3F7FFFFF, 0x3F800000, 0x3F800001,
    0x3FC00000, 0x3FC90FDB, 0x40000000, 0x40200000, 0x40400000, 0x40490FDB, 0x41000000, 0x41100000,
    0x4120E148, 0x42040000, 0x42AEAC50, 0x42B17218, 0x477FE000, 0x477FF000, 0x47800000, 0x4AFFFFFF,
    0x4B000001, 0x4F000000, 0x4F800000, 0x5F000000, 0x5F800000, 0x7F7FFFFF, 0x7F800000, 0x7FC00000};

std::vector<uint64_t> SpecialOperands(char kind) {
  std::vector<uint64_t> values;
  if (std::string_view("fFhHbB").find(kind) != std::string_view::npos) {
    for (const uint32_t magnitude : kSpecialFloats) {
      for (const uint64_t bits : {magnitude, magnitude | 0x80000000}) {
        const uint64_t narrow = kind == 'b' || kind == 'B' ? bits >> 16 : Half(FromBits<float>(bits)).bits();
        values.push_back(kind == 'f' || kind == 'F' ? bits * 0x100000001 : narrow * 0x10001);
      }
    }
    return values;
  }
  if (kind == 'n') return {~uint64_t{0}, 0, 1, 2, 3, 4, 5, 9, 40};
  for (const uint64_t magnitude :
       {0U, 1U, 30U, 127U, 128U, 281U, 2049U, 65505U, 65520U, 65536U, 0x7FFFFFFFU, 0x80000000U})
    values.insert(values.end(), {magnitude, 0 - magnitude});
  if (kind != 'e') values.push_back(~uint64_t{0} >> 1);
  return values;
}

// From the engine's raw numbers, which are the same in every C++ library.
uint32_t SeededFloat(std::mt19937_64& engine) {
  const uint64_t choice = engine();
  const auto bits = static_cast<uint32_t>(choice >> 32);
  const float unit = static_cast<float>(static_cast<int32_t>(bits)) * 0x1p-31F;
  switch (choice % 8) {
    case 0:
    case 1: return bits;
    case 2: return BitsOf(unit * 2);
    case 3: return BitsOf(unit * 12);
    case 4: return BitsOf(unit * 130);
    case 5: return BitsOf(static_cast<float>(static_cast<int32_t>(bits) >> 24) / 4);
    default: {
      const uint32_t moderate = (bits & 0x807FFFFF) | static_cast<uint32_t>(100 + choice / 8 % 50) << 23;
      return choice % 8 == 6 ? moderate : moderate & 0xFFFFF000;  // Many of the second kind are ties of half.
    }
  }
}

uint64_t SeededOperand(char kind, std::mt19937_64& engine) {
  const uint64_t first = engine();
  switch (kind) {
    case 'f': return SeededFloat(engine);
    case 'F': return first << 32 | SeededFloat(engine);
    case 'e': return first % 640 - 320;
    case 'n': return first % (first >> 63 == 0 ? 8 : 70);
    case 'i':
    case 'u': return static_cast<int32_t>(first) >> engine() % 32;
    case 'l':
    case 'm': return static_cast<int64_t>(first) >> engine() % 64;
    default: return first;
  }
}

}  // namespace

std::vector<Operands> SimtOperands(std::string_view kinds, size_t seeded) {
  std::vector<Operands> all;
  if (kinds == "h" || kinds == "b") {
    for (uint64_t bits = 0; bits <= 0xFFFF; ++bits) all.push_back({bits});
    return all;
  }
  std::mt19937_64 engine(kinds.size());
  const auto add = [&]() -> Operands& {
    Operands& operands = all.emplace_back();
    for (size_t at = 0; at < kinds.size(); ++at) operands.bits[at] = SeededOperand(kinds[at], engine);
    return operands;
  };
  for (const uint64_t first : SpecialOperands(kinds[0])) {
    add().bits[0] = first;
    for (const uint64_t second : kinds.size() > 1 ? SpecialOperands(kinds[1]) : std::vector<uint64_t>()) {
      Operands& operands = add();
      operands.bits[0] = first;
      operands.bits[1] = second;
    }
  }
  for (size_t i = 0; i < seeded; ++i) add();
  return all;
}

LaunchResult RunAsThread(std::function<void()> body, Saturation saturation) {
  return Launch({.soc = FindSoc("Ascend950"), .run = {}}, [&] {
    Core::Current().registers().ctrl = (saturation.keeps_infinities ? isa::kCtrlKeepInfNan : 0) |
                                       (saturation.ignores_suffix ? isa::FlaggedCast::kIgnoresSatMode : 0);
    const auto call = [](void* function) { (*static_cast<std::function<void()>*>(function))(); };
    simt::RunThreads({1, 1, 1}, call, &body, false, Site::Here());
  });
}

}  // namespace ascsim::test
