#include "support/samples.h"

#include <algorithm>
#include <map>
#include <random>

#include "ascsim/dtype.h"
#include "ascsim/profile.h"
#include "numerics/elements.h"

namespace ascsim::num {
namespace {

// Random high bits, then a run of zeros or ones, give or take one: a tie or its neighbour at every position.
uint64_t NearATie(std::mt19937_64& random, int bits) {
  const uint64_t high = random() % 4 == 0 ? 0 - random() % 2 : random();
  return (high << random() % bits) + random() % 3 - 1;
}

uint64_t FloatSample(std::mt19937_64& random) {
  constexpr uint64_t kEdgeExponents[] = {0,   0,   1,   2,   102, 103, 112, 113, 126,
                                         127, 133, 142, 143, 158, 190, 253, 254, 255};
  const uint64_t kind = random() % 4;
  const uint64_t exponent = kind == 0   ? random() % 256
                            : kind == 1 ? kEdgeExponents[random() % std::size(kEdgeExponents)]
                                        : 100 + random() % 60;
  return (random() & 0x80000000) | exponent << 23 | (NearATie(random, 24) & 0x7FFFFF);
}

// Most lie near the limits of float and of the integers.
uint64_t DoubleSample(std::mt19937_64& random) {
  constexpr uint64_t kEdgeExponents[] = {0, 895, 896, 897, 1022, 1023, 1053, 1054, 1085, 1086, 1150, 1151, 2047};
  const uint64_t exponent =
      random() % 2 == 0 ? kEdgeExponents[random() % std::size(kEdgeExponents)] : 880 + random() % 290;
  return (random() & kDoubleFormat.sign()) | exponent << 52 | (NearATie(random, 53) & (kDoubleFormat.hidden_bit() - 1));
}

uint64_t IntegerSample(std::mt19937_64& random, int bits) {
  const int length = 1 + static_cast<int>(random() % bits);
  const uint64_t magnitude = (NearATie(random, length) & ~uint64_t{0} >> (64 - length)) + random() % 2;
  return random() % 2 == 0 ? magnitude : 0 - magnitude;
}

std::vector<uint64_t> SpecialValues(DType type) {
  const uint64_t sign = AllBits(type) / 2 + 1;
  std::vector<uint64_t> values = {0, 1, sign - 1};
  if (IsFloat(type) && !IsTinyFloat(type)) {
    const FloatFormat format = FloatFormatOf(type);
    values.insert(values.end(), {format.smallest_normal(), format.largest(), format.infinity(), format.infinity() + 1});
  }
  for (size_t i = values.size(); i-- > 0;) values.push_back(values[i] | sign);
  return values;
}

}  // namespace

std::vector<uint64_t> Samples(DType type, uint32_t seed) {
  static std::map<std::pair<DType, uint32_t>, std::vector<uint64_t>> made;
  std::vector<uint64_t>& values = made[{type, seed}];
  if (!values.empty()) return values;
  std::mt19937_64 random(seed);
  const int bits = static_cast<int>(BitWidth(type));
  if (bits > 16) values = SpecialValues(type);
  while (values.size() < kSampleCount) {
    const uint64_t value = bits <= 16                ? values.size()
                           : type == DType::kFloat64 ? DoubleSample(random)
                           : IsFloat(type)           ? FloatSample(random)
                                                     : IntegerSample(random, bits);
    values.push_back(value & AllBits(type));
  }
  std::shuffle(values.begin(), values.end(), random);
  return values;
}

std::vector<uint64_t> Partners(DType type, const std::vector<uint64_t>& x) {
  const std::vector<uint64_t> special = SpecialValues(type);
  const uint64_t sign = AllBits(type) / 2 + 1;
  std::vector<uint64_t> y = Samples(type, 2);
  for (size_t i = 0; i < x.size(); ++i) {
    if (i % 7 < 2) y[i] = ((x[i] + i % 3 - 1) ^ (i % 7 * sign)) & AllBits(type);
    if (i % 7 == 2) y[i] = special[i / 7 % special.size()];
  }
  return y;
}

std::vector<uint8_t> Packed(DType type, const std::vector<uint64_t>& values) {
  std::vector<uint8_t> bytes(ByteSize(type, values.size()));
  for (size_t i = 0; i < values.size(); ++i) StoreElement(type, bytes.data(), i, values[i]);
  return bytes;
}

std::vector<Conversion> DeviceCasts() {
  using enum DType;
  using enum Rounding;
  constexpr std::pair<DType, DType> kOneMode[] = {
      {kInt4, kFloat16},     {kInt8, kFloat16}, {kUint8, kFloat16}, {kInt16, kFloat32}, {kFloat16, kFloat32},
      {kBfloat16, kFloat32}, {kInt32, kInt16},  {kInt32, kInt64},   {kInt32, kFloat16}, {kInt64, kInt32}};
  constexpr std::pair<DType, DType> kFiveModes[] = {
      {kInt16, kFloat16}, {kFloat16, kInt4},   {kFloat16, kInt8},  {kFloat16, kUint8},   {kFloat16, kInt16},
      {kFloat16, kInt32}, {kBfloat16, kInt32}, {kInt32, kFloat32}, {kFloat32, kFloat16}, {kFloat32, kBfloat16},
      {kFloat32, kInt16}, {kFloat32, kInt32},  {kFloat32, kInt64}, {kFloat32, kFloat32}, {kInt64, kFloat32}};
  std::vector<Conversion> casts = {{kFloat32, kFloat16, kOdd}, {kFloat32, kFloat16, kNone}, {kInt32, kFloat32, kNone},
                                   {kInt16, kFloat16, kNone},  {kFloat16, kInt8, kNone},    {kFloat16, kUint8, kNone},
                                   {kFloat16, kInt4, kNone}};
  for (const auto& [from, to] : kOneMode) casts.push_back({from, to, kNone});
  for (const auto& [from, to] : kFiveModes) {
    for (const Rounding mode : {kNearestEven, kFloor, kCeil, kNearestAway, kTrunc}) casts.push_back({from, to, mode});
  }
  return casts;
}

std::string Describe(Conversion conversion) {
  constexpr const char* kModes[] = {"none", "rint", "floor", "ceil", "round", "trunc", "odd"};
  return std::string(Name(conversion.from)) + "_to_" + std::string(Name(conversion.to)) + "_" +
         kModes[static_cast<int>(conversion.rounding)];
}

Rules DefaultRules() {
  static const NumericModel model;
  return {&model};
}

Rules IeeeRules() {
  static const NumericModel model = IeeeProfile().numerics;
  return {&model};
}

}  // namespace ascsim::num
