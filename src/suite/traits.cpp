#include "suite/traits.h"

#include <algorithm>
#include <bit>

#include "base/hash.h"

namespace ascsim::sweeps {
namespace {

enum class Aspect : uint8_t {
  kKey,
  kTypes,
  kBlock,
  kCores,
  kScale,
  kAxis,
  kAttribute,
  kLimit,
  kMultiple,
  kWord,
  kShare,
  kStatement
};

constexpr size_t kMostNumbers = 12;
constexpr int64_t kLargestNumber = 1 << 26;  // A larger word is more likely a float.

// From the nearest multiple, which is told apart only up to the third.
void AddRemainder(uint64_t place, int64_t number, int64_t unit, Comparisons& comparisons) {
  const int64_t multiple = (number + unit / 2) / unit;
  const int64_t aimed = std::max<int64_t>(multiple, 1);
  comparisons[Mix(place, std::min<int64_t>(aimed, 3))].Add(number - aimed * unit);
}

void AddGaps(const Comparisons& comparisons, uint64_t setting, Trait::Worth (*worth_of)(int), Traits& traits) {
  for (const auto& [place, comparison] : comparisons) {
    for (int gap = -Comparison::kFar; gap <= Comparison::kFar; ++gap) {
      if (comparison.Saw(gap))
        std::ranges::copy(TraitsOfGap(place, gap, setting, worth_of(gap)), std::back_inserter(traits));
    }
  }
}

Trait::Worth WorthOfReal(int /*gap*/) { return Trait::kBoundary; }

// A tail is one thing after a full tile, and another without. So each word is taken with the state of its neighbours.
void AddWords(const Probe& probe, Comparisons& implied) {
  constexpr size_t kMostWords = 64;
  const size_t count = std::min(probe.words.size(), kMostWords);
  for (size_t i = 0; i < count; ++i) {
    if (probe.words[i] < 0 || probe.words[i] >= kLargestNumber) continue;
    uint64_t place = Mix(Aspect::kWord, probe.key, i, probe.blocks > 1);
    for (size_t k = i < 2 ? 0 : i - 2; k < std::min(i + 3, count); ++k)
      place = Mix(place, k == i ? 0 : std::clamp<int64_t>(probe.words[k], 0, 2));
    implied[place].Add(probe.words[i]);
  }
}

struct Length {
  uint64_t name;
  int64_t value;
  bool is_word = false;
};

// The sizes, the first numbers of the tiling, and what such a number would leave of a size for the last core.
std::vector<Length> LengthsOf(const Point& point, const Probe& probe) {
  std::vector<Length> lengths;
  const auto add = [&](Length length) {
    const bool is_new = std::ranges::count(lengths, length.value, &Length::value) == 0;
    if (is_new && length.value > 2 && length.value < kLargestNumber && lengths.size() < kMostNumbers)
      lengths.push_back(length);
  };
  for (size_t i = 0; i < point.values().size(); ++i) {
    if (point.space().variables[i].is_size()) add({Mix(Aspect::kAxis, i), point.values()[i]});
  }
  add({Mix(Aspect::kScale), static_cast<int64_t>(point.largest_tensor())});
  const size_t sizes = lengths.size();
  for (size_t i = 0; i < probe.words.size(); ++i) add({Mix(probe.key, i), probe.words[i], true});
  const size_t words_end = lengths.size();
  for (size_t i = 0; i < sizes && probe.blocks > 1; ++i) {
    for (size_t k = sizes; k < words_end; ++k) {
      const int64_t share = lengths[i].value - (probe.blocks - int64_t{1}) * lengths[k].value;
      if (share > 0 && share <= 2 * lengths[k].value)
        lengths.push_back({Mix(Aspect::kShare, lengths[i].name, lengths[k].name), share});
    }
  }
  return lengths;
}

int64_t FloorOf(int64_t a, int64_t b) { return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0); }

}  // namespace

void SeenTraits::Add(const Traits& traits) {
  for (const Trait& trait : traits) names_.insert(trait.name);
}

uint64_t SeenTraits::WorthOfNew(const Traits& traits) const {
  uint64_t worth = 0;
  for (const Trait& trait : traits) worth += Has(trait.name) ? 0 : trait.worth;
  return worth;
}

uint64_t NameOf(std::string_view text) { return std::stoull(Hash(text).substr(0, 16), nullptr, 16); }

uint64_t KernelOf(const Probe& probe) { return Mix(NameOf(probe.types), probe.key); }

Comparisons ImpliedComparisons(const Point& point, const Probe& probe, const Soc& soc) {
  Comparisons implied;
  if (probe.kind != Probe::Kind::kTaken) return implied;
  // A block, a repeat, the most repeats, and the widths of the fields that count runs and bytes.
  const int64_t block = std::max<int64_t>(256 / std::max(probe.element_bits, 1U), 1);
  const int64_t limits[] = {block, 8 * block, 8 * block * 255, 255, 4095, 65535 * block / 32, 65535, soc.vector_cores};
  for (size_t i = 0; i < point.values().size(); ++i) {
    for (size_t k = 0; point.space().variables[i].is_size() && k < std::size(limits); ++k)
      implied[Mix(Aspect::kLimit, i, k)].Add(point.values()[i] - limits[k]);
  }
  AddWords(probe, implied);
  const std::vector<Length> lengths = LengthsOf(point, probe);
  for (const Length& length : lengths) {
    for (const Length& unit : lengths) {
      if (unit.is_word && unit.value >= block && unit.value != length.value)
        AddRemainder(Mix(Aspect::kMultiple, length.name, unit.name), length.value, unit.value, implied);
    }
  }
  return implied;
}

Comparisons ComparisonsWithTile(const Point& point, const Probe& probe, const Tiles& tiles) {
  Comparisons implied;
  const auto tile = tiles.find(KernelOf(probe));
  if (probe.kind != Probe::Kind::kTaken || tile == tiles.end()) return implied;
  for (const Length& length : LengthsOf(point, probe))
    AddRemainder(Mix(Aspect::kMultiple, length.name, tile->first), length.value, tile->second, implied);
  return implied;
}

Traits TraitsOfTile(const Point& point, const Probe& probe, const Tiles& tiles) {
  Traits traits;
  const auto worth_of = [](int gap) {
    return gap == 1 ? Trait::kBranch : gap == 0 ? Trait::kBoundary : Trait::kDetail;
  };
  AddGaps(ComparisonsWithTile(point, probe, tiles), 0, worth_of, traits);
  return traits;
}

Traits TraitsOfGap(uint64_t place, int gap, uint64_t setting, Trait::Worth worth) {
  return {{Mix(place, gap), worth}, {Mix(place, gap, setting), static_cast<uint16_t>((worth + 3) / 4)}};
}

Traits TraitsOfTiling(const Point& point, const Probe& probe, const Soc& soc) {
  Traits traits;
  for (const uint64_t block : probe.record.blocks) traits.push_back({Mix(Aspect::kBlock, block), Trait::kBranch});
  const uint64_t kernel = KernelOf(probe);
  AddGaps(probe.record.comparisons, kernel, WorthOfReal, traits);
  if (probe.kind != Probe::Kind::kTaken) return traits;
  AddGaps(ImpliedComparisons(point, probe, soc), kernel, WorthOfImplied, traits);
  traits.push_back({Mix(Aspect::kKey, probe.key), Trait::kKernel});
  traits.push_back({Mix(Aspect::kTypes, NameOf(probe.types)), Trait::kKernel});
  traits.push_back({kernel, Trait::kKernel});
  traits.push_back({Mix(Aspect::kCores, kernel, std::min(probe.blocks, 3U), probe.blocks >= soc.cube_cores,
                        probe.blocks >= soc.vector_cores),
                    Trait::kScale});
  const int scale = std::bit_width(probe.elements) / 2;
  traits.push_back({Mix(Aspect::kScale, probe.key, scale), Trait::kBranch});
  traits.push_back({Mix(Aspect::kScale, kernel, scale), Trait::kScale});
  // Only a call that gives each core several tiles shows how long a tile is.
  for (const int bits : {20, 22}) {
    if (probe.elements >> bits != 0) traits.push_back({Mix(Aspect::kScale, kernel, -bits), 2 * Trait::kBranch});
  }
  for (size_t i = 0; i < point.values().size(); ++i) {
    const int64_t value = point.values()[i];
    if (point.space().variables[i].is_size())
      traits.push_back({Mix(Aspect::kAxis, probe.key, i, (std::bit_width<uint64_t>(value) + 1) / 3), Trait::kScale});
  }
  for (const auto& [name, value] : point.attributes())
    traits.push_back({Mix(Aspect::kAttribute, probe.key, NameOf(name), NameOf(value)), Trait::kBranch});
  return traits;
}

uint64_t SettingOf(const Probe& probe, const KernelRecord& record) {
  uint64_t setting = KernelOf(probe);
  uint64_t most = 0;
  for (const auto& [statement, count] : record.statements) {
    setting = Mix(setting, statement.line, statement.ordinal);
    most = std::max(most, count);
  }
  const uint32_t blocks = std::max(probe.blocks, 1U);
  return Mix(setting, blocks > 1, std::min<int>(std::bit_width(most / blocks), 5));
}

Traits TraitsOfRun(const Probe& probe, const KernelRecord& record) {
  Traits traits;
  const uint64_t kernel = KernelOf(probe);
  const uint64_t setting = SettingOf(probe, record);
  traits.push_back({setting, Trait::kScale});
  for (const auto& [statement, count] : record.statements)
    traits.push_back({Mix(Aspect::kStatement, kernel, statement.line, statement.ordinal), Trait::kBranch});
  // A place is an offset in one kernel's code.
  Comparisons own;
  for (const auto& [place, comparison] : record.comparisons) own[Mix(kernel, place)] = comparison;
  AddGaps(own, setting, WorthOfReal, traits);
  return traits;
}

void AimAtGaps(const Comparisons& here, const Comparisons& there, int64_t value, int64_t step,
               const std::function<void(int64_t value, uint64_t place, int gap)>& aim) {
  for (const auto& [place, from] : here) {
    const auto to = there.find(place);
    if (to == there.end()) continue;
    std::set<std::pair<int64_t, int>> aims;
    for (int which = 0; which < Comparison::kGaps; ++which) {
      const int64_t rise = to->second.gaps[which] - from.gaps[which];
      if (rise == 0 || !from.Has(which) || !to->second.Has(which)) continue;
      for (int gap = -Comparison::kFar; gap <= Comparison::kFar; ++gap) {
        const int64_t way = (gap - from.gaps[which]) * step;
        // Where the gap moves in larger steps, the nearest value on the wanted side stands in.
        const bool rounds_up = (gap > 0) == ((rise > 0) == (step > 0));
        if (way % rise == 0 || std::abs(gap) == Comparison::kFar)
          aims.emplace(value + (rounds_up ? -FloorOf(-way, rise) : FloorOf(way, rise)), gap);
      }
    }
    for (const auto& [aimed, gap] : aims) aim(aimed, place, gap);
  }
}

double CostOf(uint64_t elements) {
  // The small term prefers the smaller of two that are otherwise alike.
  return 1 + std::bit_width(elements >> 15) + static_cast<double>(elements) / (1 << 21);
}

int64_t Dice::SizeUpTo(uint64_t limit) {
  const uint64_t least = uint64_t{1} << Below(std::max<int>(std::bit_width(limit), 1));
  return static_cast<int64_t>(std::min(least + Below(least), std::max<uint64_t>(limit, 1)));
}

}  // namespace ascsim::sweeps
