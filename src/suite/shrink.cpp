// A fault is seldom in every call above some size. More often it is in those with some remainder, or with some number
// in the tiling. So most moves here make a call smaller while they keep such a thing.
#include "suite/shrink.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace ascsim::sweeps {
namespace {

constexpr size_t kMostUnits = 12;

std::vector<int64_t> PrimeFactorsOf(int64_t number) {
  std::vector<int64_t> primes;
  for (int64_t prime = 2; prime * prime <= number; ++prime) {
    if (number % prime == 0) primes.push_back(prime);
    while (number % prime == 0) number /= prime;
  }
  if (number > 1) primes.push_back(number);
  return primes;
}

class Shrinker {
 public:
  Shrinker(const Bench& bench, const std::vector<Point>& known, const Cause& cause, size_t budget)
      : bench_(bench),
        known_(known),
        cause_(cause),
        launches_(static_cast<int64_t>(budget)),
        tilings_(static_cast<int64_t>(budget * SweepOptions::kTilingsPerLaunch)),
        best_(*std::ranges::min_element(known, &Point::IsSmallerThan)) {}

  Shrunk Run() {
    // A later move costs more, so it waits until the earlier ones find nothing.
    using Move = bool (Shrinker::*)();
    constexpr Move kMoves[] = {&Shrinker::Reset,         &Shrinker::Gather, &Shrinker::Divide,
                               &Shrinker::CutToUnits,    &Shrinker::Bisect, &Shrinker::KeepTilingWords,
                               &Shrinker::StepByUnits,   &Shrinker::Trade,  &Shrinker::OverfillTiles,
                               &Shrinker::ScanForSameKey};
    const auto improves = [&](Move move) { return HasBudget() && (this->*move)(); };
    while (std::ranges::any_of(kMoves, improves)) {
    }
    const bool is_proven = TryAllSmaller();
    DropLeadingAxes();
    return {best_, is_proven, causes_};
  }

 private:
  // Variables that move together.
  using Axis = std::vector<size_t>;

  bool HasBudget() const { return launches_ > 0 && tilings_ > 0; }

  const Probe& Tile(const Point& point) {
    static const Probe unfit;
    if (!point.is_valid()) return unfit;
    const auto [entry, is_new] = probes_.try_emplace({point.values(), point.attributes()});
    if (is_new) {
      entry->second = bench_.Tile(point);
      tilings_ -= static_cast<int64_t>(entry->second.cost());
      entry->second.record = {};
    }
    return entry->second;
  }

  // Takes the call if it is smaller and fails alike.
  bool Try(const Point& point) {
    if (!point.is_valid() || !point.IsSmallerThan(best_) || !HasBudget()) return false;
    const Probe& probe = Tile(point);
    if (!probe.may_run() || (cause_.key && probe.kind == Probe::Kind::kTaken && probe.key != cause_.key)) return false;
    if (!tried_.emplace(point.values(), point.attributes()).second) return false;
    const Outcome outcome = bench_.Run(point, probe, Bench::Purpose::kVerdict);
    launches_ -= static_cast<int64_t>(outcome.cost);
    if (outcome.result.refused || std::ranges::count(outcome.causes, cause_) == 0) return false;
    best_ = point;
    causes_ = outcome.causes;
    return true;
  }

  bool TryInOrder(std::vector<Point> points) {
    std::erase_if(points, [](const Point& point) { return !point.is_valid(); });
    std::ranges::stable_sort(points, &Point::IsSmallerThan);
    return std::ranges::any_of(points, [&](const Point& point) { return Try(point); });
  }

  // Each size alone, and those that are equal together, as the operator may refuse them apart.
  std::vector<Axis> Axes() const {
    std::vector<Axis> axes;
    std::map<int64_t, Axis> by_value;
    for (size_t i = 0; i < best_.values().size(); ++i) {
      const Variable::Kind kind = best_.space().variables[i].kind;
      if (kind == Variable::Kind::kUnused || kind == Variable::Kind::kAttribute || best_.values()[i] < 1) continue;
      axes.push_back({i});
      if (best_.values()[i] > 1) by_value[best_.values()[i]].push_back(i);
    }
    for (const auto& [value, equal] : by_value) {
      if (equal.size() > 1) axes.push_back(equal);
    }
    return axes;
  }

  int64_t ValueOf(const Axis& axis) const { return best_.values()[axis[0]]; }

  static Point Set(const Point& point, const Axis& axis, int64_t value) {
    std::vector<int64_t> values = point.values();
    for (const size_t i : axis) values[i] = std::max<int64_t>(value, 1);
    return point.With(std::move(values));
  }

  // Lengths of which the fault may want a multiple: the tiling's numbers, and what the known failures share.
  std::vector<int64_t> UnitsOf(const Axis& axis) {
    const int64_t value = ValueOf(axis);
    std::set<int64_t> units;
    for (const int64_t word : Tile(best_).words) {
      if (word > 1 && word < value && units.size() < kMostUnits) units.insert(word);
    }
    int64_t shared = 0;
    for (const Point& other : known_) shared = std::gcd(shared, other.values()[axis[0]] - value);
    if (shared > 1 && shared < value) units.insert(shared);
    for (int64_t power = 2; power < value; power *= 2) units.insert(power);
    return {units.begin(), units.end()};
  }

  bool Reset() {
    std::vector<Point> points;
    Point least = best_;
    for (const Axis& axis : Axes()) {
      least = Set(least, axis, 1);
      for (const int64_t value : {1, 2, 3}) points.push_back(Set(best_, axis, value));
    }
    points.push_back(least);
    for (size_t i = 0; i < best_.values().size(); ++i) {
      const Variable& variable = best_.space().variables[i];
      if (variable.kind == Variable::Kind::kAttribute) points.push_back(best_.With(i, variable.usual));
    }
    for (const auto& [name, value] : best_.attributes()) {
      Values fewer = best_.attributes();
      fewer.erase(name);
      points.push_back(best_.WithAttributes(fewer));
    }
    return TryInOrder(std::move(points));
  }

  // Many operators see only the product of some axes, and one axis can step through every product.
  bool Gather() {
    std::vector<Point> points;
    for (const Axis& from : Axes()) {
      for (const Axis& to : Axes()) {
        if (from[0] != to[0] && ValueOf(from) > 1 && ValueOf(from) < INT32_MAX && ValueOf(to) < INT32_MAX)
          points.push_back(Set(Set(best_, to, ValueOf(from) * ValueOf(to)), from, 1));
      }
    }
    return TryInOrder(std::move(points));
  }

  // For one more than a multiple, and the like, of a length that nothing tells.
  bool Divide() {
    std::vector<Point> points;
    for (const Axis& axis : Axes()) {
      for (const int64_t rest : {0, 1, -1}) {
        const int64_t multiple = ValueOf(axis) - rest;
        for (const int64_t prime : PrimeFactorsOf(multiple))
          points.push_back(Set(best_, axis, multiple / prime + rest));
      }
    }
    return TryInOrder(std::move(points));
  }

  bool CutToUnits() {
    std::vector<Point> points;
    for (const Axis& axis : Axes()) {
      for (const int64_t unit : UnitsOf(axis)) {
        const int64_t rest = ValueOf(axis) % unit;
        for (const int64_t value : {rest, unit + rest, unit + 1}) points.push_back(Set(best_, axis, value));
      }
    }
    return TryInOrder(std::move(points));
  }

  // Finds where the failures end among the values that are multiples of `stride` less, if the next one fails.
  bool Descend(const Axis& axis, int64_t stride) {
    if (ValueOf(axis) <= stride || !Try(Set(best_, axis, ValueOf(axis) - stride))) return false;
    for (int64_t steps = (ValueOf(axis) - 1) / stride; steps > 0;) {
      const int64_t half = (steps + 1) / 2;
      steps = Try(Set(best_, axis, ValueOf(axis) - half * stride)) ? steps - half : half - 1;
    }
    return true;
  }

  bool Bisect() {
    return std::ranges::any_of(Axes(), [&](const Axis& axis) { return Descend(axis, 1); });
  }

  bool StepByUnits() {
    for (const Axis& axis : Axes()) {
      std::vector<int64_t> units = UnitsOf(axis);
      for (const int64_t small : {3, 5, 7}) units.push_back(small);
      if (std::ranges::any_of(units, [&](int64_t unit) { return Descend(axis, unit); })) return true;
    }
    return false;
  }

  // The last core's share is what remains of a length that shrinks with the call, so a smaller call has to be aimed.
  bool KeepTilingWords() {
    const std::vector<int64_t> words = Tile(best_).words;
    std::vector<Point> points;
    for (const Axis& axis : Axes()) {
      const int64_t value = ValueOf(axis);
      std::map<std::pair<size_t, int64_t>, std::set<int64_t>> aimed;  // By a word, and what is kept of it.
      std::set<size_t> moving;
      const auto word_at = [&](int64_t size, size_t i) {
        const Probe& probe = Tile(Set(best_, axis, size));
        return i < probe.words.size() ? probe.words[i] : -1;
      };
      for (const int64_t start : StartsBelow(value)) {
        for (size_t i = 0; i < words.size() && tilings_ > 0; ++i) {
          const int64_t word = word_at(start, i);
          if (word == words[i] || word < 0 || words[i] < 0 || words[i] >= value) continue;
          if (moving.size() < kMostUnits) moving.insert(i);
          if (!moving.contains(i)) continue;
          if (const int64_t size = start + words[i] - word; size > 0 && size < value && word_at(size, i) == words[i])
            aimed[{i, -1}].insert(size);
          for (const int64_t rest : RemaindersOf(value, words[i], words)) {
            if (rest >= word) continue;
            for (const int64_t size : {start / word * word + rest, (start / word - 1) * word + rest}) {
              if (size > 0 && size < value && word_at(size, i) == word) aimed[{i, rest}].insert(size);
            }
          }
        }
      }
      for (const auto& [kept, sizes] : aimed) {
        for (const int64_t size : {*sizes.begin(), *std::next(sizes.begin(), std::ssize(sizes) / 2), *sizes.rbegin()})
          points.push_back(Set(best_, axis, size));
      }
    }
    return TryInOrder(std::move(points));
  }

  // Spread evenly, and then ever closer to the value.
  static std::set<int64_t> StartsBelow(int64_t value) {
    std::set<int64_t> starts;
    for (int64_t part = 1; part < 16; ++part) starts.insert(value * part / 16);
    for (int64_t gap = value / 32; gap >= std::max<int64_t>(value >> 14, 1); gap /= 2) starts.insert(value - gap);
    starts.erase(0);
    return starts;
  }

  // What remains of the value after whole units, and the same with all but one of the whole tiles taken out of that.
  static std::set<int64_t> RemaindersOf(int64_t value, int64_t unit, const std::vector<int64_t>& tiles) {
    if (unit < 2) return {};
    std::set<int64_t> rests = {value % unit};
    for (const int64_t tile : tiles) {
      if (tile > 64 && 2 * tile < value % unit && rests.size() < 3) rests.insert(tile + value % unit % tile);
    }
    return rests;
  }

  // One size grows, so that another can lose more.
  bool Trade() {
    std::vector<Point> points;
    for (const Axis& grown : Axes()) {
      for (const Axis& cut : Axes()) {
        if (grown[0] == cut[0] || ValueOf(cut) < 2 || ValueOf(cut) > INT32_MAX || ValueOf(grown) > INT32_MAX) continue;
        for (const int64_t value : {ValueOf(grown) + 1, 2 * ValueOf(grown)})
          points.push_back(Set(Set(best_, grown, value), cut, (ValueOf(grown) * ValueOf(cut) - 1) / value));
        // More of the shorter rows fit a tile.
        for (const int64_t times : {2, 3, 4, 8}) {
          const Point more = Set(best_, grown, (ValueOf(grown) - 1) * times + 1);
          for (const int64_t value : {int64_t{1}, int64_t{2}, ValueOf(cut) / times})
            points.push_back(Set(more, cut, value));
        }
      }
    }
    return TryInOrder(std::move(points));
  }

  // With the shortest rows, one more of them than fit the tile of one core or of all.
  bool OverfillTiles() {
    const Probe& probe = Tile(best_);
    const int64_t block = 256 / std::max<int64_t>(probe.element_bits, 8);
    std::set<int64_t> counts;
    for (const int64_t word : probe.words) {
      if (word < 8 * block || word % block != 0 || counts.size() >= kMostUnits) continue;
      for (const int64_t rows : {word, word / block}) counts.insert({rows + 1, probe.blocks * rows + 1});
    }
    std::vector<Point> points;
    for (const Axis& grown : Axes()) {
      for (const Axis& cut : Axes()) {
        if (grown[0] == cut[0]) continue;
        for (const int64_t count : counts) {
          for (const int64_t length : {1, 2}) points.push_back(Set(Set(best_, grown, count), cut, length));
        }
      }
    }
    return TryInOrder(std::move(points));
  }

  // If the key is rare, the host code alone finds the few calls that are worth a launch.
  bool ScanForSameKey() {
    const uint64_t key = Tile(best_).key;
    for (const Axis& axis : Axes()) {
      int launched = 0;
      for (int64_t value = 1; value < std::min<int64_t>(ValueOf(axis), 1024) && launched < 8 && HasBudget(); ++value) {
        const Point point = Set(best_, axis, value);
        if (!Tile(point).may_run() || Tile(point).key != key) continue;
        if (Try(point)) return true;
        ++launched;
      }
    }
    return false;
  }

  // From the least call upwards, so the first that fails is the smallest. Returns whether it came to an end.
  bool TryAllSmaller() {
    std::vector<size_t> sizes;
    Point least = best_;
    for (const Axis& axis : Axes()) {
      if (axis.size() > 1 || best_.space().variables[axis[0]].kind != Variable::Kind::kAxis) continue;
      sizes.push_back(axis[0]);
      least = Set(least, axis, 1);
    }
    // Each call is reached once, by raising the variables in their order.
    using Entry = std::pair<Point, size_t>;
    const auto is_later = [](const Entry& a, const Entry& b) { return b.first.IsSmallerThan(a.first); };
    std::priority_queue<Entry, std::vector<Entry>, decltype(is_later)> waiting(is_later);
    waiting.emplace(least, 0);
    for (int64_t invalid = 0; !waiting.empty();) {
      const auto [point, first] = waiting.top();
      waiting.pop();
      if (point.is_valid() && !point.IsSmallerThan(best_)) break;
      if (!HasBudget() || (!point.is_valid() && ++invalid > tilings_)) return false;
      if (Try(point)) break;
      for (size_t i = first; i < sizes.size(); ++i)
        waiting.emplace(point.With(sizes[i], point.values()[sizes[i]] + 1), i);
    }
    return !sizes.empty() && best_.GrowsWithItsVariables();
  }

  // Only where that changes nothing for the kernel.
  void DropLeadingAxes() {
    const Probe before = Tile(best_);
    while (best_.space().has_open_rank) {
      const std::optional<Point> shorter = best_.WithoutLeadingAxis();
      if (!shorter) return;
      const Probe probe = bench_.Tile(*shorter);
      if (!probe.may_run() || !probe.LaunchesAs(before)) return;
      if (std::ranges::count(bench_.Run(*shorter, probe, Bench::Purpose::kVerdict).causes, cause_) == 0) return;
      best_ = *shorter;
    }
  }

  using Numbers = std::pair<std::vector<int64_t>, Values>;

  const Bench& bench_;
  const std::vector<Point>& known_;
  const Cause& cause_;
  int64_t launches_;  // These two are what is left.
  int64_t tilings_;
  Point best_;
  std::vector<Cause> causes_;
  std::map<Numbers, Probe> probes_;
  std::set<Numbers> tried_;
};

}  // namespace

Shrunk Shrink(const Bench& bench, const std::vector<Point>& known, const Cause& cause, size_t budget) {
  return Shrinker(bench, known, cause, budget).Run();
}

}  // namespace ascsim::sweeps
