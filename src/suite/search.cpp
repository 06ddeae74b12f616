#include "suite/search.h"

#include <algorithm>
#include <deque>
#include <queue>
#include <unordered_map>

#include "base/parallel.h"
#include "suite/tiling_search.h"

namespace ascsim::sweeps {
namespace {

// The launches of a round are chosen before any of them has run, however many run at a time.
constexpr size_t kRound = 8;
constexpr size_t kMostWishes = 16;  // From one neighbour of a call.

// A call to launch, for what it is expected to show.
struct Wish {
  Point point;
  uint64_t elements = 0;
  Traits traits;
  const Trial* neighbour = nullptr;  // If this one is only to show how the comparisons of that one move,
  size_t variable = 0;               // with this variable.
};

// Gives the wish with the most worth for its cost. That can only fall, so few need a second look.
class Wishes {
 public:
  void Add(Wish wish, const SeenTraits& seen) {
    wishes_.push_back(std::move(wish));
    Queue(wishes_.size() - 1, seen);
  }

  std::optional<Wish> Take(const SeenTraits& seen) {
    while (!queue_.empty()) {
      const auto [score, negated] = queue_.top();
      queue_.pop();
      if (ScoreOf(wishes_[-negated], seen) >= score) return std::move(wishes_[-negated]);
      Queue(-negated, seen);
    }
    return std::nullopt;
  }

 private:
  static double ScoreOf(const Wish& wish, const SeenTraits& seen) {
    return static_cast<double>(seen.WorthOfNew(wish.traits)) / CostOf(wish.elements);
  }

  void Queue(size_t index, const SeenTraits& seen) {
    if (const double score = ScoreOf(wishes_[index], seen); score > 0)
      queue_.emplace(score, -static_cast<int64_t>(index));
  }

  std::deque<Wish> wishes_;
  std::priority_queue<std::pair<double, int64_t>> queue_;
};

class LaunchSearch {
 public:
  LaunchSearch(const Bench& bench, uint64_t seed, const SweepOptions& options)
      : bench_(bench), soc_(FindSoc(bench.op().info().soc)), options_(options), seed_(seed), dice_(seed) {}

  SearchResult Run(const std::vector<Trial>& listed) {
    std::vector<Point> starts;
    starts.reserve(listed.size());
    for (const Trial& trial : listed) starts.push_back(trial.point);
    for (const Trial& trial : listed) {
      launched_.insert(trial.point.Name());
      seen_.Add(TraitsOfTiling(trial.point, trial.probe, soc_));
      Learn(trial);
    }
    const size_t most_tilings = options_.search_budget * SweepOptions::kTilingsPerLaunch;
    AskHostCode({starts, {}, seed_, most_tilings - most_tilings / 4});
    LaunchUpTo(options_.search_budget / 2);
    // By now the kernels have shown the lengths of their tiles.
    TilingTask task{{}, {}, seed_, most_tilings - tilings_};
    for (const auto& [kernel, trial] : with_longest_copy_) {
      task.starts.push_back(trial->point);
      task.tiles[kernel] = TileOf(*trial);
    }
    if (!task.tiles.empty()) AskHostCode(std::move(task));
    LaunchUpTo(options_.search_budget);
    for (Trial& trial : trials_) trial.outcome.record.comparisons.clear();
    return {{std::make_move_iterator(trials_.begin()), std::make_move_iterator(trials_.end())}, tilings_};
  }

 private:
  struct Launch {
    Wish wish;
    Probe probe;
  };

  static int64_t TileOf(const Trial& trial) {
    return static_cast<int64_t>(trial.outcome.record.longest_copy * 8 / std::max(trial.probe.element_bits, 1U));
  }

  void Show(std::string_view step, size_t done, size_t total) const {
    if (options_.progress) options_.progress(step, std::min(done, total), total);
  }

  void AskHostCode(TilingTask task) {
    task.max_elements = options_.max_elements;
    task.progress = [&](size_t done) { Show("tilings", done, task.budget); };
    TilingFinds finds = SearchTilings(bench_, task);
    tilings_ += finds.tilings;
    for (Candidate& found : finds.candidates) {
      bases_.push_back(found.point);
      of_host_.Add({found.point, found.elements, std::move(found.traits)}, seen_);
    }
  }

  void LaunchUpTo(size_t launches) {
    while (spent_ < launches && RunRound(std::min(kRound, launches - spent_)))
      Show("search", spent_, options_.search_budget);
  }

  bool RunRound(size_t size) {
    std::vector<Launch> round;
    for (size_t slot = 0; slot < size; ++slot) {
      const bool is_hosts_turn = slot % 2 == 0;
      const bool is_chosen = (slot + 1 == kRound && TakeByChance(round)) ||
                             Take(is_hosts_turn ? of_host_ : of_kernel_, round) ||
                             Take(is_hosts_turn ? of_kernel_ : of_host_, round) || TakeByChance(round);
      if (!is_chosen) break;
    }
    std::vector<Outcome> outcomes(round.size());
    ForEachInParallel(round.size(), JobCount(options_.jobs, round.size()), [&](size_t i) {
      outcomes[i] = bench_.Run(round[i].wish.point, round[i].probe, Bench::Purpose::kRecord);
    });
    for (size_t i = 0; i < round.size(); ++i) {
      spent_ += outcomes[i].cost;
      const Wish& wish = round[i].wish;
      Trial& trial = trials_.emplace_back(Trial{wish.point, std::move(round[i].probe), std::move(outcomes[i])});
      if (wish.neighbour != nullptr) AimFrom(*wish.neighbour, trial, wish.variable);
      if (!Learn(trial)) trial.outcome.record.comparisons.clear();
    }
    return !round.empty();
  }

  bool Take(Wishes& wishes, std::vector<Launch>& round) {
    while (std::optional<Wish> wish = wishes.Take(&wishes == &of_host_ ? seen_ : wished_)) {
      if (Admit(std::move(*wish), round)) return true;
    }
    return false;
  }

  bool TakeByChance(std::vector<Launch>& round) {
    for (int attempt = 0; attempt < 8 && !bases_.empty(); ++attempt) {
      // A smaller limit, as chance alone does not earn the largest launches.
      const uint64_t limit = std::max<uint64_t>(options_.max_elements / 8, 1);
      if (Admit({Shaken(bases_[dice_.Below(bases_.size())], limit, dice_)}, round)) return true;
    }
    return false;
  }

  bool Admit(Wish wish, std::vector<Launch>& round) {
    if (!wish.point.is_valid()) return false;
    const std::string name = wish.point.Name();
    // Its comparisons are gone, and a neighbour needs them.
    if (launched_.contains(name) && wish.neighbour == nullptr) return false;
    Probe probe = bench_.Tile(wish.point, options_.max_elements);
    if (!probe.may_run() || (wish.neighbour != nullptr && KernelOf(probe) != KernelOf(wish.neighbour->probe)))
      return false;
    launched_.insert(name);
    seen_.Add(TraitsOfTiling(wish.point, probe, soc_));
    seen_.Add(wish.traits);
    wished_.Add(wish.traits);
    probe.record = {};
    round.push_back({std::move(wish), std::move(probe)});
    return true;
  }

  // Returns whether the trial is worth going on from.
  bool Learn(const Trial& trial) {
    if (trial.probe.kind != Probe::Kind::kTaken) return false;
    AimAtCopies(trial);
    const Traits traits = TraitsOfRun(trial.probe, trial.outcome.record);
    const bool is_new = !ran_.Has(SettingOf(trial.probe, trial.outcome.record));
    const uint64_t worth = ran_.WorthOfNew(traits);
    ran_.Add(traits);
    wished_.Add(traits);
    if (!is_new && worth < 4 * Trait::kBoundary) return false;
    const Point& point = trial.point;
    if (is_new) bases_.push_back(point);
    for (size_t i = 0; i < point.values().size(); ++i) {
      const Variable& variable = point.space().variables[i];
      if (variable.kind == Variable::Kind::kUnused || (!variable.is_size() && !is_new)) continue;
      // The first of these that keeps the kernel will do.
      const Traits once = {{Mix(++neighbours_, 0), worth >= Trait::kBranch ? Trait::kScale : Trait::kBoundary}};
      for (const int64_t step : {1, -1, 16, 64}) {
        if (variable.is_size() || step == 1)
          of_kernel_.Add({point.With(i, point.values()[i] + step), trial.probe.elements, once, &trial, i}, wished_);
      }
    }
    return true;
  }

  void AimFrom(const Trial& from, const Trial& next, size_t variable) {
    const int64_t value = from.point.values()[variable];
    const uint64_t kernel = KernelOf(from.probe);
    const uint64_t setting = SettingOf(from.probe, from.outcome.record);
    const bool is_size = from.point.space().variables[variable].is_size();
    std::map<int64_t, Traits> aims;
    const auto aim = [&](int64_t aimed, uint64_t place, int gap) {
      // Equality is the likeliest to guard a branch, and the only sign that the kernel knows a mode.
      if (!is_size && gap != 0) return;
      for (const Trait& trait :
           TraitsOfGap(Mix(kernel, place), gap, setting, gap == 0 ? Trait::kScale : Trait::kBoundary)) {
        if (!wished_.Has(trait.name)) aims[aimed].push_back(trait);
      }
    };
    AimAtGaps(from.outcome.record.comparisons, next.outcome.record.comparisons, value,
              next.point.values()[variable] - value, aim);
    std::vector<Wish> wishes;
    for (auto& [aimed, traits] : aims) AddIfItFits(from, from.point.With(variable, aimed), std::move(traits), wishes);
    std::ranges::stable_sort(wishes, std::greater(), [&](const Wish& wish) { return wished_.WorthOfNew(wish.traits); });
    for (size_t i = 0; i < std::min(wishes.size(), kMostWishes); ++i) of_kernel_.Add(std::move(wishes[i]), wished_);
  }

  void AddIfItFits(const Trial& from, const Point& point, Traits traits, std::vector<Wish>& wishes) const {
    if (!point.is_valid() || point.largest_tensor() > options_.max_elements) return;
    const uint64_t elements = from.probe.elements * (point.elements() + 1) / (from.point.elements() + 1);
    wishes.push_back({point, elements, std::move(traits)});
  }

  // A copy whose size stays while a variable changes is a tile, even if only the kernel knows its length.
  void AimAtCopies(const Trial& trial) {
    const Point& point = trial.point;
    const uint64_t kernel = KernelOf(trial.probe);
    const int64_t tile = TileOf(trial);
    if (tile < 2) return;
    const Trial*& longest = with_longest_copy_[kernel];
    if (longest == nullptr || tile > TileOf(*longest)) longest = &trial;
    const auto [first, is_first] = first_with_copy_.try_emplace(Mix(kernel, tile), point.values());
    if (is_first || first->second.size() != point.values().size()) return;
    std::vector<Wish> wishes;
    for (size_t i = 0; i < point.values().size(); ++i) {
      if (!point.space().variables[i].is_size() || first->second[i] == point.values()[i]) continue;
      if (std::min(first->second[i], point.values()[i]) <= tile) continue;
      for (const int64_t size : {tile + 1, tile, tile - 1, 2 * tile + 1, 2 * tile, 2 * tile - 1, 3 * tile + 1,
                                 soc_.vector_cores * tile + 1}) {
        const Trait trait = {Mix(kernel, i, tile, size), size == tile + 1 ? Trait::kScale : Trait::kBoundary};
        AddIfItFits(trial, point.With(i, size), {trait}, wishes);
      }
    }
    for (Wish& wish : wishes) of_kernel_.Add(std::move(wish), wished_);
  }

  const Bench& bench_;
  const Soc& soc_;
  const SweepOptions& options_;
  const uint64_t seed_;
  Dice dice_;

  std::deque<Trial> trials_;
  size_t spent_ = 0;
  size_t tilings_ = 0;
  size_t neighbours_ = 0;
  std::vector<Point> bases_;  // For chance to start from.
  Wishes of_host_;
  Wishes of_kernel_;
  SeenTraits seen_;    // Of the tilings of the launches so far.
  SeenTraits ran_;     // Of their kernels.
  SeenTraits wished_;  // Those, and what a launch was expected to show.
  std::set<std::string> launched_;
  std::map<uint64_t, const Trial*> with_longest_copy_;  // By kernel.
  std::unordered_map<uint64_t, std::vector<int64_t>> first_with_copy_;
};

}  // namespace

SearchResult Search(const Bench& bench, const std::vector<Trial>& listed, uint64_t seed, const SweepOptions& options) {
  return LaunchSearch(bench, seed, options).Run(listed);
}

}  // namespace ascsim::sweeps
