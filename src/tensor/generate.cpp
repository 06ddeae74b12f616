// Every bit here is a stored format: a change alters the inputs that users' seeds stand for. Only integer arithmetic
// and IEEE 754's basic operations decide a value.
#include "ascsim/generate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "numerics/interval.h"
#include "tensor/input.h"
#include "tensor/number_text.h"
#include "tensor/parts.h"

namespace ascsim {
namespace {

// SplitMix64, started from the seed and the FNV-1a hash of the tensor's name.
class RandomStream {
 public:
  RandomStream(uint64_t seed, std::string_view name) : state_(seed) {
    uint64_t hash = 0xCBF29CE484222325;
    for (const unsigned char c : name) hash = (hash ^ c) * 0x100000001B3;
    state_ = Next() ^ hash;
  }

  uint64_t Next() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  // In [0, 1).
  double Fraction() { return static_cast<double>(static_cast<int64_t>(Next() >> 11)) * 0x1p-53; }

  // In [0, most], without bias.
  uint64_t UpTo(uint64_t most) {
    if (most == UINT64_MAX) return Next();
    __extension__ using Product = unsigned __int128;
    const uint64_t count = most + 1;
    for (;;) {
      const Product product = Product{Next()} * count;
      const auto low = static_cast<uint64_t>(product);
      if (low >= count || low >= (0 - count) % count) return static_cast<uint64_t>(product >> 64);
    }
  }

 private:
  uint64_t state_;
};

struct Job {
  std::vector<std::string_view> parameters;
  Tensor tensor;
  RandomStream random;

  DType dtype() const { return tensor.dtype(); }
  std::string_view Text(size_t index, std::string_view fallback) const {
    return index < parameters.size() ? parameters[index] : fallback;
  }
  double Real(size_t index, std::string_view fallback) const {
    const double value = ParseReal(Text(index, fallback));
    if (!std::isfinite(value)) Fail("its parameters must be finite");
    return value;
  }

  // `next` gives the bits of each element in turn.
  template <class Next>
  void Fill(Next next) {
    uint8_t* const bytes = tensor.data();
    const uint64_t count = tensor.size();
    const uint32_t width = BitWidth(dtype());
    for (uint64_t i = 0; i < count; ++i) {
      const uint64_t bits = next();
      switch (width) {
        case 4: bytes[i / 2] |= (bits & 0xF) << (i % 2 * 4); break;
        case 8: bytes[i] = static_cast<uint8_t>(bits); break;
        case 16: std::memcpy(bytes + i * 2, &bits, 2); break;
        case 32: std::memcpy(bytes + i * 4, &bits, 4); break;
        default: std::memcpy(bytes + i * 8, &bits, 8); break;
      }
    }
  }

  // Rounds each value to nearest even; an integer type saturates.
  template <class Next>
  void FillReals(Next next) {
    // The usual formats are constants, for speed.
    if (dtype() == DType::kFloat16) return Fill([&] { return RoundTo(num::kHalfFormat, next()); });
    if (dtype() == DType::kBfloat16) return Fill([&] { return RoundTo(num::kBfloat16Format, next()); });
    if (dtype() == DType::kFloat32) return Fill([&] { return RoundTo(num::kFloatFormat, next()); });
    if (dtype() == DType::kFloat64) return Fill([&] { return BitsOf(next()); });
    if (IsFloat(dtype())) return Fill([&, format = FloatFormatOf(dtype())] { return RoundTo(format, next()); });
    Fill([&, lowest = LowestOf(dtype()), highest = HighestOf(dtype())] {
      const auto whole = static_cast<WideInt>(std::nearbyint(std::clamp(next(), -0x1p65, 0x1p65)));
      return static_cast<uint64_t>(std::clamp(whole, lowest, highest));
    });
  }
};

bool HasOnlyPositives(DType dtype) { return IsFloat(dtype) && !FloatFormatOf(dtype).has_sign; }

void GenerateIntegers(Job& job) {
  const bool is_float = IsFloat(job.dtype());
  const DType whole = is_float ? DType::kInt64 : job.dtype();
  WideInt low = HasOnlyPositives(job.dtype()) ? 1 : is_float ? -100 : LowestOf(whole);
  WideInt high = is_float ? 100 : HighestOf(whole);
  if (!job.parameters.empty()) {
    low = ParseWhole(job.parameters[0], whole);
    high = ParseWhole(job.parameters[1], whole);
  }
  if (low > high) Fail("the lower bound comes first");
  const auto draw = [&] { return low + job.random.UpTo(static_cast<uint64_t>(high - low)); };
  if (!is_float) return job.Fill([&] { return static_cast<uint64_t>(draw()); });
  for (const std::string_view bound : job.parameters) ParseElement(bound, job.dtype());
  job.FillReals([&] { return static_cast<double>(static_cast<int64_t>(draw())); });
}

void GenerateUniform(Job& job) {
  if (!IsFloat(job.dtype())) return GenerateIntegers(job);
  const double low = job.Real(0, HasOnlyPositives(job.dtype()) ? "0" : "-1");
  const double high = job.Real(1, "1");
  if (low > high) Fail("the lower bound comes first");
  if (!std::isfinite(high - low)) Fail("the range is too wide; 'bits' covers a whole type");
  for (const std::string_view bound : job.parameters) ParseElement(bound, job.dtype());
  job.FillReals([&] { return low + (high - low) * job.random.Fraction(); });
}

// For a normal x > 0, to about 1e-15: ln(m) = 2 atanh((m - 1) / (m + 1)), with m near 1.
double PortableLog(double x) {
  constexpr uint64_t kSqrtHalf = 0x3FE6A09E667F3BCD;
  const int64_t exponent = static_cast<int64_t>(BitsOf(x) - kSqrtHalf) >> 52;
  const auto m = FromBits<double>(BitsOf(x) - (static_cast<uint64_t>(exponent) << 52));
  const double t = (m - 1) / (m + 1);
  double sum = 0;
  for (const double term : {1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1.}) {
    sum = sum * (t * t) + term;
  }
  return static_cast<double>(exponent) * 0x1.62E42FEFA39EFp-1 + 2 * t * sum;
}

// Marsaglia's polar method, which gives two values at a time.
void GenerateNormal(Job& job) {
  const double mean = job.Real(0, "0");
  const double deviation = job.Real(1, "1");
  if (deviation < 0) Fail("the standard deviation cannot be negative");
  double spare = 0;
  bool has_spare = false;
  job.FillReals([&] {
    has_spare = !has_spare;
    if (!has_spare) return mean + deviation * spare;
    for (;;) {
      const double u = 2 * job.random.Fraction() - 1;
      const double v = 2 * job.random.Fraction() - 1;
      const double square = u * u + v * v;
      if (square >= 1 || square == 0) continue;
      const double scale = std::sqrt(-2 * PortableLog(square) / square);
      spare = v * scale;
      return mean + deviation * (u * scale);
    }
  });
}

// Such a format may lack a sign, zero, infinity or NaN.
std::vector<uint64_t> SpecialTinyFloats(DType dtype) {
  const num::FloatFormat& format = FloatFormatOf(dtype);
  const auto beside = [&](uint64_t bits, int steps) {
    return num::BitsAtPlace(dtype, num::PlaceOf(dtype, bits) + steps);
  };
  const uint64_t one = RoundTo(format, 1);
  std::vector<uint64_t> magnitudes = {
      0, format.largest(), 1, format.smallest_normal(), one, beside(one, -1), beside(one, 1)};
  if (format.has_zero) magnitudes.push_back(beside(format.smallest_normal(), -1));
  if (format.has_infinity()) magnitudes.insert(magnitudes.begin() + 1, format.infinity());
  if (format.has_nan()) magnitudes.insert(magnitudes.begin() + 1, format.nan());
  std::vector<uint64_t> values;
  for (const uint64_t magnitude : magnitudes) {
    for (const uint64_t bits : {magnitude, magnitude | format.sign()}) {
      if (std::ranges::count(values, bits) == 0) values.push_back(bits);
    }
  }
  return values;
}

std::vector<uint64_t> SpecialValues(DType dtype) {
  if (num::IsTinyFloat(dtype)) return SpecialTinyFloats(dtype);
  std::vector<uint64_t> values;
  if (IsFloat(dtype)) {
    const num::FloatFormat format = FloatFormatOf(dtype);
    const uint64_t least_normal = format.smallest_normal();
    const uint64_t sign = format.sign();
    const uint64_t infinity = format.infinity();
    const uint64_t one = RoundTo(FloatFormatOf(dtype), 1);
    for (const uint64_t magnitude : {uint64_t{0}, infinity + least_normal / 2, infinity, infinity - 1, uint64_t{1},
                                     least_normal - 1, least_normal, one, one - 1, one + 1, infinity + 1}) {
      values.insert(values.end(), {magnitude, magnitude | sign});
    }
    return values;
  }
  const WideInt lowest = LowestOf(dtype);
  const WideInt highest = HighestOf(dtype);
  std::vector<WideInt> candidates = {0, highest, lowest, 1, -1, highest - 1, lowest + 1};
  // The limits of the narrower types, where a cast saturates or wraps.
  for (const int bits : {3, 7, 8, 15, 16, 31, 32}) {
    const WideInt limit = WideInt{1} << bits;
    candidates.insert(candidates.end(), {limit - 1, limit, -limit, -limit - 1});
  }
  for (const WideInt value : candidates) {
    const auto bits = static_cast<uint64_t>(value);
    if (value >= lowest && value <= highest && std::ranges::count(values, bits) == 0) values.push_back(bits);
  }
  return values;
}

void GenerateSpecial(Job& job) {
  const double share = job.Real(0, "1");
  if (share < 0 || share > 1) Fail("the share must be between 0 and 1");
  const std::vector<uint64_t> values = SpecialValues(job.dtype());
  const DType dtype = job.dtype();
  const auto span = IsFloat(dtype) ? 0 : static_cast<uint64_t>(HighestOf(dtype) - LowestOf(dtype));
  size_t placed = 0;
  job.Fill([&] {
    // Each value comes once before any comes twice, so that a small tensor has as many as it can.
    if (job.random.Fraction() < share) return values[placed < values.size() ? placed++ : job.random.UpTo(placed - 1)];
    if (!IsFloat(dtype)) return job.random.UpTo(span);
    const double fraction = job.random.Fraction();
    return RoundTo(FloatFormatOf(dtype), HasOnlyPositives(dtype) ? fraction : 2 * fraction - 1);
  });
}

// The bits that a magnitude may have.
int PrecisionOf(DType dtype) {
  if (!IsFloat(dtype)) return std::bit_width(static_cast<uint64_t>(HighestOf(dtype)));
  return FloatFormatOf(dtype).fraction_bits + 1;
}

bool HasTies(DType from, DType to) { return IsFloat(to) ? PrecisionOf(to) < PrecisionOf(from) : IsFloat(from); }

// A value of type `from` that lies midway between two neighbours of type `to`.
uint64_t DrawTie(RandomStream& random, DType from, DType to) {
  if (!IsFloat(to)) {
    // As many small values as large ones.
    const auto bits = static_cast<int>(random.UpTo(std::min(PrecisionOf(from) - 1, PrecisionOf(to))));
    const double tie = static_cast<double>(random.UpTo((uint64_t{1} << bits) - 1)) + 0.5;
    return RoundTo(FloatFormatOf(from), random.UpTo(1) == 1 ? -tie : tie);
  }
  if (!IsFloat(from)) {
    const int bits = PrecisionOf(to) + 1;
    const uint64_t odd = (uint64_t{1} << (bits - 1)) | random.UpTo((uint64_t{1} << (bits - 1)) - 1) | 1;
    const int room = to == DType::kFloat16 ? std::min(PrecisionOf(from), 16) : PrecisionOf(from);
    const uint64_t tie = odd << random.UpTo(room - bits);
    return IsSignedInteger(from) && random.UpTo(1) == 1 ? 0 - tie : tie;
  }
  for (;;) {
    const uint64_t inner = random.Next() >> (64 - BitWidth(to));
    num::Unpacked tie = num::Unpack(FloatFormatOf(to), inner);
    if (tie.kind != num::Unpacked::kFinite || tie.significand == 0) continue;
    tie.significand = 2 * tie.significand + 1;
    --tie.exponent;
    const uint64_t bits = num::Pack(FloatFormatOf(from), tie, Rounding::kFloor);
    if (bits == num::Pack(FloatFormatOf(from), tie, Rounding::kCeil)) return bits;
  }
}

void GenerateTies(Job& job) {
  std::vector<DType> targets = {DType::kInt32, DType::kFloat16, DType::kBfloat16, DType::kFloat32};
  if (!job.parameters.empty()) targets = {PartOf(ParseDType(job.parameters[0]))};
  if (num::IsTinyFloat(job.dtype()) || (num::IsTinyFloat(targets[0]) && !IsFloat(job.dtype()))) {
    Fail("for a float of 8 or 4 bits, it makes only the ties of a wider float; 'patterns' gives every value");
  }
  std::erase_if(targets, [&](DType to) { return !HasTies(job.dtype(), to); });
  if (targets.empty()) Fail("no {} is a tie on its way to {}", Name(job.dtype()), job.Text(0, "another type"));
  job.Fill([&] { return DrawTie(job.random, job.dtype(), targets[job.random.UpTo(targets.size() - 1)]); });
}

void GeneratePatterns(Job& job) {
  if (BitWidth(job.dtype()) > 16) Fail("it needs a type of at most 16 bits; 'bits' samples a wider one");
  const uint64_t count = job.dtype() == DType::kBool ? 2 : uint64_t{1} << BitWidth(job.dtype());
  if (job.tensor.size() < count) Fail("it needs at least {} elements, and the shape has {}", count, job.tensor.size());
  job.Fill([count, next = uint64_t{0}]() mutable { return next++ % count; });
}

void GenerateBits(Job& job) {
  const uint64_t mask = job.dtype() == DType::kBool ? 1 : UINT64_MAX;
  job.Fill([&] { return job.random.Next() & mask; });
}

void GenerateValues(Job& job) {
  std::vector<uint64_t> values;
  values.reserve(job.parameters.size());
  for (const std::string_view text : job.parameters) values.push_back(ParseElement(text, job.dtype()));
  job.Fill([&, next = size_t{0}]() mutable { return values[next++ % values.size()]; });
}

void GenerateIota(Job& job) {
  if (IsFloat(job.dtype())) {
    return job.FillReals(
        [start = job.Real(0, "0"), step = job.Real(1, "1"), i = 0.]() mutable { return start + step * i++; });
  }
  const auto start = static_cast<uint64_t>(ParseWhole(job.Text(0, "0"), job.dtype()));
  const auto step = static_cast<uint64_t>(ParseWhole(job.Text(1, "1"), DType::kInt64));
  const uint64_t mask = job.dtype() == DType::kBool ? 1 : UINT64_MAX;
  job.Fill([=, i = uint64_t{0}]() mutable { return (start + step * i++) & mask; });
}

struct Generator {
  std::string_view usage;  // The name, and its parameters; optional ones are in brackets.
  void (*fill)(Job&);

  std::string_view name() const { return usage.substr(0, usage.find_first_of("[:")); }
  bool Takes(size_t count) const {
    if (count == 0) return !usage.substr(name().size()).starts_with(':');
    return usage.ends_with("...") || (usage != name() && std::cmp_equal(count, 1 + std::ranges::count(usage, ',')));
  }
};

constexpr Generator kGenerators[] = {{"uniform[:LOW,HIGH]", GenerateUniform},
                                     {"normal[:MEAN,DEVIATION]", GenerateNormal},
                                     {"integers[:LOW,HIGH]", GenerateIntegers},
                                     {"special[:SHARE]", GenerateSpecial},
                                     {"ties[:DTYPE]", GenerateTies},
                                     {"patterns", GeneratePatterns},
                                     {"bits", GenerateBits},
                                     {"iota[:START,STEP]", GenerateIota},
                                     {"constant:VALUE", GenerateValues},
                                     {"values:A,B,...", GenerateValues},
                                     {"zeros", [](Job&) {}}};

std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace

std::string_view DefaultGenerator(DType dtype) {
  return HasOnlyPositives(dtype) ? "uniform:0,1" : IsFloat(PartOf(dtype)) ? "uniform:-1,1" : "integers";
}

Tensor Generate(std::string_view generator, DType dtype, const Shape& shape, uint64_t seed, std::string_view name) {
  size_t end = generator.find(':');
  const std::string_view kind = Trimmed(generator.substr(0, end));
  std::vector<std::string_view> parameters;
  while (end != std::string_view::npos) {
    const size_t begin = end + 1;
    end = generator.find(',', begin);
    parameters.push_back(Trimmed(generator.substr(begin, end - begin)));
  }
  std::vector<std::string_view> usages;
  for (const Generator& known : kGenerators) {
    usages.push_back(known.usage);
    if (known.name() != kind) continue;
    if (!known.Takes(parameters.size())) Fail("the generator '{}' should be spelled {}", generator, known.usage);
    const Tensor tensor = ZerosForInput(dtype, shape);
    // The parts of complex numbers are drawn one by one.
    Job job{parameters, known.fill == GenerateValues ? tensor : PartsOf(tensor), RandomStream(seed, name)};
    try {
      known.fill(job);
    } catch (const Error& error) {
      Fail("cannot generate {} with '{:.60}': {}", name, generator, error.what());
    }
    return tensor;
  }
  Fail("unknown generator '{}'; the generators are {}", generator, fmt::join(usages, ", "));
}

}  // namespace ascsim
