#include "suite/tiling_search.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>
#include <unordered_map>

#include "host/op/types.h"

namespace ascsim::sweeps {
namespace {

constexpr size_t kMostAims = 24;  // For one variable of one call.
constexpr size_t kLongestChase = 16;
constexpr size_t kMostAttempts = 3;  // At one gap of one comparison.

class TilingSearch {
 public:
  TilingSearch(const Bench& bench, const TilingTask& task)
      : bench_(bench), task_(task), soc_(FindSoc(bench.op().info().soc)), dice_(task.seed) {}

  TilingFinds Run() {
    std::vector<Point> starts = task_.starts;
    std::ranges::stable_sort(starts, &Point::IsSmallerThan);
    // The rest of the budget is for going on from them.
    for (size_t i = 0; i < starts.size() && finds_.tilings < task_.budget / 4; ++i) Try(starts[i], Need::kAnything);
    if (corpus_.empty() && !starts.empty()) Try(Least(starts[0]), Need::kAnything);
    if (!starts.empty() && task_.tiles.empty()) AddOtherTypes(starts.back());
    for (size_t turn = 0; !corpus_.empty() && HasBudget() && turn < task_.budget; ++turn) {
      TakeTurn();
      for (int i = 0; i < 4; ++i) Try(Shaken(corpus_[dice_.Below(corpus_.size())], task_.max_elements, dice_));
    }
    return std::move(finds_);
  }

 private:
  // A call that the sweep does not describe may be one that the operator was never meant for. So it has to show that
  // the host code has a branch for it.
  enum class Need : uint8_t { kAnything, kBranch };

  // One way to go on from the calls that brought something new.
  struct Method {
    void (TilingSearch::*go_on)(const Point&);
    size_t price;  // Of a tiling, so that the cheap ways that open branches come first.
    size_t spent = 0;
    std::priority_queue<std::pair<uint64_t, int64_t>> waiting;  // By worth, and then the earliest.
  };

  // A gap that one comparison is to have.
  struct Quarry {
    uint64_t place;
    int gap;
  };

  bool HasBudget() const { return finds_.tilings < task_.budget; }

  Point Least(const Point& point) const {
    std::vector<int64_t> values = point.values();
    for (size_t i = 0; i < values.size(); ++i) values[i] = point.space().variables[i].is_size() ? 1 : values[i];
    return point.With(values);
  }

  Probe Tile(const Point& point) {
    if (!HasBudget() || !point.is_valid() || point.largest_tensor() > task_.max_elements) return {};
    Probe probe = bench_.Tile(point, task_.max_elements);
    finds_.tilings = std::min(finds_.tilings + probe.cost(), task_.budget);
    task_.progress(finds_.tilings);
    return probe;
  }

  void Try(const Point& point, Need need = Need::kAnything) {
    if (point.is_valid() && !tried_.contains(NameOfCall(point))) Look(point, need);
  }

  // For a value that the host code compares with.
  void TryIfItMatters(const Point& point, const Probe& before) {
    const Probe after = Tile(point);
    if (after.kind == Probe::Kind::kTaken && !after.LaunchesAs(before)) Try(point);
  }

  static uint64_t NameOfCall(const Point& point) {
    uint64_t name = NameOf(point.space().Name());
    for (const int64_t value : point.values()) name = Mix(name, value);
    for (const auto& [attribute, value] : point.attributes()) name = Mix(name, NameOf(attribute), NameOf(value));
    return name;
  }

  // Keeps the call if it has a new trait, or an old one at half the size.
  Probe Look(const Point& point, Need need = Need::kAnything) {
    Probe probe = Tile(point);
    if (!tried_.insert(NameOfCall(point)).second || probe.kind == Probe::Kind::kUnfit) return probe;
    const auto is_new_block = [&](uint64_t block) { return !blocks_.contains(block); };
    const bool has_branch = std::ranges::any_of(probe.record.blocks, is_new_block);
    const bool is_taken = probe.kind == Probe::Kind::kTaken;
    if (need == Need::kBranch && !(is_taken && (has_branch || !keys_.contains(probe.key)))) {
      tried_.erase(NameOfCall(point));  // It may have a better reason later.
      return probe;
    }
    blocks_.insert(probe.record.blocks.begin(), probe.record.blocks.end());
    if (is_taken) keys_.insert(probe.key);

    Traits traits = task_.tiles.empty() ? TraitsOfTiling(point, probe, soc_) : TraitsOfTile(point, probe, task_.tiles);
    if (!probe.error.empty()) traits.push_back({NameOf(probe.error.substr(0, probe.error.find('\n'))), Trait::kKernel});
    uint64_t worth = 0;
    bool is_smaller = false;
    bool is_major = has_branch;
    for (const Trait& trait : traits) {
      // What a refused call shows is still new in one that runs.
      const auto [least, is_new] = least_.try_emplace(Mix(trait.name, probe.may_run()), probe.elements);
      seen_.insert(trait.name);
      worth += is_new ? trait.worth : 0;
      is_major |= is_new && trait.worth == Trait::kKernel;
      if (probe.elements >= least->second / 2 || trait.worth < Trait::kBoundary) continue;
      least->second = probe.elements;
      is_smaller = true;
      worth += trait.worth == Trait::kKernel ? Trait::kBranch : 0;
    }
    if (worth > 0 && !probe.is_endless()) {
      for (Method& method : methods_) {
        if (&method == &methods_.back() || (is_major && task_.tiles.empty()))
          method.waiting.emplace(worth, -std::ssize(corpus_));
      }
      corpus_.push_back(point);
    }
    if (probe.may_run() && (worth > 0 || is_smaller)) Keep(point, probe, std::move(traits));
    return probe;
  }

  void Keep(const Point& point, const Probe& probe, Traits traits) {
    const auto is_same_space = [&](const Point& other) { return other.space().Name() == point.space().Name(); };
    if (types_.insert(probe.types).second && std::ranges::none_of(by_types_, is_same_space)) by_types_.push_back(point);
    if (finds_.candidates.empty()) {
      common_.Add(traits);
    } else {
      std::erase_if(traits, [&](const Trait& trait) { return common_.Has(trait.name); });
      traits.shrink_to_fit();
    }
    finds_.candidates.push_back({point, probe.elements, std::move(traits)});
  }

  void AddOtherTypes(const Point& start) {
    const operators::Signature& signature = bench_.host().signature;
    const std::vector<bool> all(signature.parameters.size(), true);
    const std::vector<Point> bases = by_types_.empty() ? std::vector{start} : by_types_;
    for (const operators::Combination& combination : signature.combinations) {
      Values inputs;
      Values outputs;
      for (size_t i = 0; i < all.size(); ++i) {
        if (const std::optional<DType> type = op::ToDType(combination.types[i]))
          (i < signature.input_count ? inputs : outputs)[signature.parameters[i].name] = Name(*type);
      }
      if (inputs.size() + outputs.size() < all.size()) continue;
      const std::string wanted = signature.Describe({combination}, all)[0];
      // Outputs are named only where the inputs do not decide them.
      for (const std::vector<OperatorParameter>& named : {{}, bench_.op().info().outputs}) {
        for (const Point& base : bases) {
          const std::optional<Point> point =
              types_.contains(wanted) ? std::nullopt : base.WithTypes(inputs, outputs, named);
          if (point) Try(*point);
        }
      }
    }
  }

  void TakeTurn() {
    Method& method = *std::ranges::min_element(
        methods_, {}, [](const Method& one) { return one.waiting.empty() ? SIZE_MAX : one.spent; });
    if (method.waiting.empty()) return;
    const Point point = corpus_[-method.waiting.top().second];
    method.waiting.pop();
    const size_t before = finds_.tilings;
    (this->*method.go_on)(point);
    method.spent += (finds_.tilings - before) * method.price;
  }

  void AimEachVariable(const Point& point, bool implied) {
    const Probe probe = Tile(point);
    for (size_t i = 0; i < point.values().size(); ++i) {
      if (point.space().variables[i].kind != Variable::Kind::kUnused) AimFrom(point, probe, i, implied);
      if (point.space().variables[i].is_size() && !implied) AimByPeriod(point, probe, i);
    }
  }
  void AimAtBranches(const Point& point) { AimEachVariable(point, false); }
  void AimAtAll(const Point& point) { AimEachVariable(point, true); }

  void Survey(const Point& point) {
    const Probe probe = Tile(point);
    // Types multiply the kernels, but they seldom change the branches that a walk along an axis can find.
    if (walked_.insert(Mix(probe.key, probe.kind, probe.record.blocks.size(), point.values().size())).second) {
      for (size_t i = 0; i < point.values().size(); ++i) Walk(point, i);
      VaryAttributes(point, probe);
      VaryRank(point);
      Try(Least(point));
    }
    for (const Point& other : std::vector(by_types_)) {
      if (other.values().size() == point.values().size())
        Try(other.With(point.values()).WithAttributes(point.attributes()));
    }
  }

  Comparisons ComparisonsOf(const Point& point, const Probe& probe, bool implied) const {
    if (!task_.tiles.empty()) return implied ? ComparisonsWithTile(point, probe, task_.tiles) : Comparisons();
    Comparisons all = implied ? ImpliedComparisons(point, probe, soc_) : Comparisons();
    all.insert(probe.record.comparisons.begin(), probe.record.comparisons.end());
    return all;
  }

  void AimFrom(const Point& point, const Probe& probe, size_t variable, bool implied) {
    const bool is_size = point.space().variables[variable].is_size();
    const int64_t value = point.values()[variable];
    const Comparisons here = ComparisonsOf(point, probe, is_size && implied);
    std::map<int64_t, Traits> aims;
    std::set<int64_t> equalities;
    std::map<int64_t, Quarry> quarries;
    // A neighbour may be refused or take another branch, as when a size has to be a multiple.
    for (const int64_t step : {1, -1, 2, 16, 64}) {
      const Point next = point.With(variable, value + step);
      const Probe there = Look(next, is_size ? Need::kAnything : Need::kBranch);
      AimAtGaps(here, ComparisonsOf(next, there, is_size && implied), value, step,
                [&](int64_t aimed, uint64_t place, int gap) {
                  const bool is_real = probe.record.comparisons.contains(place);
                  if (gap == 0) equalities.insert(aimed);
                  for (const Trait& trait : TraitsOfGap(place, gap, task_.tiles.empty() ? KernelOf(probe) : 0,
                                                        is_real ? Trait::kBranch : WorthOfImplied(gap))) {
                    if (seen_.contains(trait.name) || attempts_[trait.name] >= kMostAttempts) continue;
                    aims[aimed].push_back(trait);
                    if (gap == 1 || (gap == 0 && is_real)) quarries.try_emplace(aimed, Quarry{place, gap});
                  }
                });
      if (!is_size ? step < 0 : there.kind == probe.kind && there.key == probe.key) break;
    }
    std::vector<std::pair<int64_t, int64_t>> order;
    for (const auto& [aimed, traits] : aims) {
      const Point next = point.With(variable, aimed);
      if (next.is_valid() && next.largest_tensor() <= task_.max_elements) {
        order.emplace_back(-static_cast<int64_t>(SeenTraits().WorthOfNew(traits)), aimed);
      } else if (is_size && aimed > value) {
        Try(Least(point).With(variable, aimed));  // The other sizes leave it no room.
      }
    }
    std::ranges::sort(order);
    order.resize(std::min(order.size(), kMostAims));
    for (const auto& [worth, aimed] : order) {
      for (const Trait& trait : aims[aimed]) ++attempts_[trait.name];
      if (is_size && quarries.contains(aimed)) {
        const Quarry& quarry = quarries.at(aimed);
        Chase(point, variable, aimed, here.at(quarry.place).gaps[Comparison::kLast] - quarry.gap, quarry);
      } else if (is_size) {
        Try(point.With(variable, aimed));
      } else if (equalities.contains(aimed)) {
        TryIfItMatters(point.With(variable, aimed), probe);
      } else {
        Try(point.With(variable, aimed), Need::kBranch);
      }
    }
  }

  // Behind a test such as `n % 24 == 12`, only steps of 24 reach the comparisons that follow. After a step s, the gap
  // of that test is s less a multiple of 24, so a few steps give the period away. Returns 0 if there seems to be none.
  int64_t PeriodOf(const Point& point, const Probe& probe, size_t variable) {
    const auto after = [&](int64_t step) { return Tile(point.With(variable, point.values()[variable] + step)); };
    const auto keeps_path = [&](const Probe& other) {
      return std::ranges::includes(other.record.blocks, probe.record.blocks);
    };
    if (keeps_path(after(1)) || keeps_path(after(-1))) return 0;
    std::map<std::pair<uint64_t, int>, int64_t> periods;  // By a place, and the order of its operands.
    for (const int64_t step : {37, 101, 331, 1031, 2053, 8209}) {
      const Probe there = after(step);
      for (const auto& [place, comparison] : probe.record.comparisons) {
        const auto other = there.record.comparisons.find(place);
        if (comparison.gaps[Comparison::kLast] != 0 || other == there.record.comparisons.end()) continue;
        const int64_t gap = other->second.gaps[Comparison::kLast];
        for (const int sign : {1, -1}) {
          if (gap != 0) periods[{place, sign}] = std::gcd(periods[{place, sign}], step - sign * gap);
        }
      }
    }
    std::set<int64_t> likely;
    for (const auto& [place, period] : periods) {
      if (period > 1 && likely.size() < 6) likely.insert(period);
    }
    const auto found = std::ranges::find_if(likely, [&](int64_t period) { return keeps_path(after(period)); });
    if (found != likely.end()) return *found;
    // One period may already be enough to change a later branch.
    for (const int64_t period : likely) {
      for (const int64_t step : {period, -period}) Try(point.With(variable, point.values()[variable] + step));
    }
    return 0;
  }

  void AimByPeriod(const Point& point, const Probe& probe, size_t variable) {
    const int64_t period = PeriodOf(point, probe, variable);
    if (period == 0) return;
    const int64_t value = point.values()[variable];
    const Probe there = Look(point.With(variable, value + period));
    std::set<int64_t> sizes;
    AimAtGaps(probe.record.comparisons, there.record.comparisons, value, period, [&](int64_t aimed, uint64_t, int gap) {
      if (std::abs(gap) != Comparison::kFar || sizes.size() >= kMostAims) return;
      const int64_t periods = (std::abs(aimed - value) + period - 1) / period;
      sizes.insert(value + (aimed > value ? periods : -periods) * period);
    });
    for (const int64_t size : sizes) Try(point.With(variable, size));
  }

  // A share of one core rises with the size, and falls back whenever all cores get more. So this takes turns at a step
  // by the slope close by, which gave `aimed`, and at one by the slope across the last step.
  void Chase(const Point& point, size_t variable, int64_t aimed, int64_t miss, const Quarry& quarry) {
    int64_t value = point.values()[variable];
    if (miss == 0) return;
    const double close_by = static_cast<double>(aimed - value) / static_cast<double>(miss);
    bool is_across = false;
    for (size_t step = 0, setbacks = 0; step < kLongestChase && aimed != value && setbacks < 4; ++step) {
      const Point next = point.With(variable, aimed);
      const Comparisons there = ComparisonsOf(next, Look(next), true);
      if (!there.contains(quarry.place)) {  // Too far.
        aimed = value + (aimed - value) * 3 / 4;
        ++setbacks;
        continue;
      }
      const int64_t now = there.at(quarry.place).gaps[Comparison::kLast] - quarry.gap;
      if (now == 0) return;
      setbacks += std::abs(now) >= std::abs(miss) ? 1 : 0;
      is_across = !is_across && now != miss;
      const double slope = is_across ? static_cast<double>(aimed - value) / static_cast<double>(miss - now) : close_by;
      value = aimed;
      miss = now;
      aimed += std::llround(std::clamp(slope * static_cast<double>(now), -0x1p40, 0x1p40));
    }
  }

  void Walk(const Point& point, size_t variable) {
    const Variable& walked = point.space().variables[variable];
    if (walked.kind == Variable::Kind::kUnused) return;
    if (!walked.is_size()) {
      for (const int64_t value : {0, 1, 2, 3, 4, -1, -2}) Try(point.With(variable, value), Need::kBranch);
      return;
    }
    const int64_t room = RoomFor(point, variable, task_.max_elements);
    // Powers of two pass any test of alignment.
    Point low = point.With(variable, 1);
    Probe at_low = Look(low);
    for (int64_t value = 4; low.values()[variable] < room; value *= 4) {
      const Point high = point.With(variable, std::min(value, room));
      Probe at_high = Look(high);
      Try(point.With(variable, value / 2 + 1 + 2 * static_cast<int64_t>(dice_.Below(value / 4))));
      if (const Side side = SideThatDiffers(at_low, at_high, variable)) Bisect(low, high, variable, side);
      low = high;
      at_low = std::move(at_high);
    }
  }

  // True for a call like the lower one. Null if the two differ in nothing that is still to be bisected.
  using Side = std::function<bool(const Probe&)>;
  Side SideThatDiffers(const Probe& low, const Probe& high, size_t variable) {
    if (high.kind == Probe::Kind::kUnfit) return nullptr;
    if ((low.key != high.key || low.kind != high.kind) &&
        bisected_.insert(Mix(KernelOf(low), KernelOf(high), low.kind, high.kind, variable)).second) {
      return [key = low.key, kind = low.kind](const Probe& probe) { return probe.key == key && probe.kind == kind; };
    }
    for (const auto& [place, comparison] : low.record.comparisons) {
      const auto other = high.record.comparisons.find(place);
      const int64_t gap = comparison.gaps[Comparison::kLast];
      if (other == high.record.comparisons.end() || gap == 0) continue;
      const int64_t other_gap = other->second.gaps[Comparison::kLast];
      if (other_gap == 0 || (gap < 0) == (other_gap < 0) || !bisected_.insert(Mix(place, low.key, variable)).second)
        continue;
      return [place = place, gap](const Probe& probe) {
        const auto found = probe.record.comparisons.find(place);
        const int64_t now = found != probe.record.comparisons.end() ? found->second.gaps[Comparison::kLast] : 0;
        return now != 0 && (now < 0) == (gap < 0);
      };
    }
    return nullptr;
  }

  void Bisect(const Point& low, const Point& high, size_t variable, const Side& is_low) {
    int64_t below = low.values()[variable];
    for (int64_t above = high.values()[variable]; above - below > 1 && HasBudget();) {
      const int64_t middle = below + (above - below) / 2;
      (is_low(Look(low.With(variable, middle))) ? below : above) = middle;
    }
  }

  void VaryAttributes(const Point& point, const Probe& probe) {
    for (const OperatorAttribute& attribute : bench_.op().info().attributes) {
      const auto is_given = [&](const std::string& text) { return text.starts_with(attribute.name + "="); };
      if (!attribute.default_value || std::ranges::any_of(point.space().call.attributes, is_given)) continue;
      const auto with = [&](const std::string& value) {
        Values attributes = point.attributes();
        attributes[attribute.name] = value;
        if (value == *attribute.default_value) attributes.erase(attribute.name);
        return point.WithAttributes(attributes);
      };
      const auto now = point.attributes().find(attribute.name);
      const std::string value = now != point.attributes().end() ? now->second : *attribute.default_value;
      if (attribute.type == "bool") Try(with(value == "true" ? "false" : "true"));
      if (attribute.type == "float") {
        for (const char* plain : {"0", "1"}) Try(with(plain));
        for (const char* other : {"-1", "0.5", "1000"}) Try(with(other), Need::kBranch);
      }
      // A text that matches nothing is compared with all that the host code knows.
      const bool is_text = attribute.type == "string";
      const std::string asked = is_text ? "?" : value;
      for (const auto& [watched, rival] : is_text ? Tile(with(asked)).record.rivals : probe.record.rivals) {
        if (watched == asked && (is_text || attribute.type == "float")) TryIfItMatters(with(rival), probe);
      }
    }
  }

  void VaryRank(const Point& point) {
    Point longer = point;
    for (int more = 0; more < 4; ++more) {
      longer = longer.WithLeadingAxis();
      for (const int64_t size : {1, 2}) Try(longer.With(longer.values().size() - 1, size), Need::kBranch);
    }
    for (size_t i = 0; i < point.values().size(); ++i) {
      if (point.space().variables[i].kind != Variable::Kind::kAxis) continue;
      if (const std::optional<Point> shorter = point.With(i, 1).WithoutLeadingAxis()) Try(*shorter, Need::kBranch);
    }
  }

  const Bench& bench_;
  const TilingTask& task_;
  const Soc& soc_;
  Dice dice_;

  TilingFinds finds_;
  std::vector<Point> corpus_;
  // Only the last is also for a call that brought no branch and no kernel.
  std::array<Method, 3> methods_ = {
      {{&TilingSearch::AimAtBranches, 1}, {&TilingSearch::Survey, 3}, {&TilingSearch::AimAtAll, 2}}};
  std::vector<Point> by_types_;  // One for each combination.
  std::set<std::string> types_;
  SeenTraits common_;
  std::unordered_map<uint64_t, uint64_t> least_;  // The elements of the smallest call with each trait.
  std::unordered_map<uint64_t, size_t> attempts_;
  std::unordered_set<uint64_t> seen_, tried_, blocks_, keys_, walked_, bisected_;
};

}  // namespace

int64_t RoomFor(const Point& point, size_t variable, uint64_t max_elements) {
  int64_t fits = 1;
  for (auto too_large = static_cast<int64_t>(max_elements) + 1; too_large - fits > 1;) {
    const int64_t middle = fits + (too_large - fits) / 2;
    const Point larger = point.With(variable, middle);
    (larger.is_valid() && larger.largest_tensor() <= max_elements ? fits : too_large) = middle;
  }
  return fits;
}

Point Shaken(const Point& point, uint64_t max_elements, Dice& dice) {
  std::vector<size_t> sizes;
  for (size_t i = 0; i < point.values().size(); ++i) {
    if (point.space().variables[i].is_size()) sizes.push_back(i);
  }
  Point shaken = point;
  for (uint64_t left = sizes.empty() ? 0 : 1 + dice.Below(2); left > 0; --left) {
    const size_t variable = sizes[dice.Below(sizes.size())];
    int64_t value = dice.SizeUpTo(RoomFor(shaken, variable, max_elements));
    switch (dice.Below(4)) {
      case 0: {
        const int64_t unit = int64_t{8} << dice.Below(8);
        value = std::max(value / unit, int64_t{1}) * unit;
        value += dice.Below(2) == 0 ? 0 : static_cast<int64_t>(dice.Below(3)) - 1;
        break;
      }
      case 1: value = dice.Below(3) == 0 ? shaken.values()[sizes[dice.Below(sizes.size())]] : dice.SizeUpTo(128); break;
      default: break;
    }
    shaken = shaken.With(variable, value);
  }
  return shaken;
}

TilingFinds SearchTilings(const Bench& bench, const TilingTask& task) { return TilingSearch(bench, task).Run(); }

}  // namespace ascsim::sweeps
