#include "observers/trace/chain.h"

#include <algorithm>
#include <bit>

#include "base/align.h"
#include "isa/threads.h"

namespace ascsim::trace {
namespace {

constexpr size_t kReadsShown = 4;
constexpr uint64_t kWidestValue = 64;

// Goes from the last instruction to the first, with the set of values whose writer is still to be found.
class BackwardWalk final : private isa::LaneVisitor {
 public:
  BackwardWalk(Recording& recording, const ExplainOptions& options) : recording_(recording), options_(options) {}

  Chain Run(Position element, DType type) {
    Want(element, type, BitWidth(type));
    for (size_t left = recording_.entries().size(); left > 0 && !IsFull(); --left) {
      if (wanted_.empty() && awaiting_reads_.empty()) break;
      entry_ = left - 1;
      const Recording::Entry& entry = recording_.entries()[entry_];
      core_ = entry.core;
      if (entry.writes.size() == 0) {
        NoteRead();
      } else if (IsWanted(entry.writes.begin, entry.writes.end)) {
        Follow();
      }
    }
    SettleTheRest();
    return std::move(chain_);
  }

 private:
  using Kind = ChainStep::Kind;

  // All of a node, or its bits from `at` on.
  struct Demand {
    uint32_t node;
    uint8_t width;
    uint8_t at = 0;
    bool is_part = false;
  };

  using Demands = std::vector<std::pair<Position, Demand>>;

  bool IsFull() const { return chain_.nodes.size() > options_.most_steps; }
  Position Locate(Space space, uint64_t bit) const { return PositionOf(*plan_, core_, space, bit); }

  // Compare results are single bits, whatever the type of the tensor that holds them.
  static DType TypeAtWidth(DType type, uint32_t width) {
    return width == 1 ? DType::kBool : width == BitWidth(type) ? type : DType::kOpaque;
  }

  uint32_t NewNode(Position position, DType type, uint32_t width) {
    chain_.nodes.push_back({position, TypeAtWidth(type, width), static_cast<uint8_t>(width)});
    return chain_.nodes.size() - 1;
  }

  uint32_t NewProbe(uint32_t node, bool after = false) {
    chain_.probes.push_back({entry_, node, after});
    return chain_.probes.size() - 1;
  }

  void Settle(uint32_t node, Kind kind, uint32_t entry) {
    chain_.nodes[node].kind = kind;
    chain_.nodes[node].entry = entry;
    chain_.order.push_back(node);
  }

  uint32_t Want(Position position, DType type, uint32_t width) {
    const auto [first, last] = wanted_.equal_range(position);
    for (auto known = first; known != last; ++known) {
      const Demand& demand = known->second;
      if (!demand.is_part && demand.width == width && chain_.nodes[demand.node].type == TypeAtWidth(type, width))
        return demand.node;
    }
    const uint32_t node = NewNode(position, type, width);
    wanted_.emplace_hint(last, position, Demand{node, static_cast<uint8_t>(width)});
    return node;
  }

  void AddOperand(uint32_t node, Position position, DType type, uint32_t width) {
    const uint32_t operand = Want(position, type, width);
    chain_.nodes[node].operands.push_back({operand, NewProbe(operand)});
  }

  std::multimap<Position, Demand>::iterator FirstWanted(Position begin) {
    auto demand = wanted_.lower_bound(begin - std::min(begin, kWidestValue - 1));
    while (demand != wanted_.end() && demand->first + demand->second.width <= begin) ++demand;
    return demand;
  }

  bool IsWanted(Position begin, Position end) {
    const auto demand = FirstWanted(begin);
    return demand != wanted_.end() && demand->first < end;
  }

  void Split(Demand& demand, uint32_t entry) {
    if (!demand.is_part) Settle(demand.node, Kind::kReinterpreted, entry);
    demand.is_part = true;
  }

  // Removes the demands for these bits. What a demand asks for beyond them stays wanted.
  Demands Take(Position begin, Position end) {
    Demands taken;
    for (auto demand = FirstWanted(begin); demand != wanted_.end() && demand->first < end;) {
      if (demand->first + demand->second.width <= begin) {
        ++demand;
      } else {
        taken.emplace_back(*demand);
        demand = wanted_.erase(demand);
      }
    }
    for (auto& [position, demand] : taken) {
      const Position first = position;
      const Position last = position + demand.width;
      if (first >= begin && last <= end) continue;
      Split(demand, entry_);
      const Demand whole = demand;
      const auto part = [&](Position from, Position to) {
        return Demand{whole.node, static_cast<uint8_t>(to - from), static_cast<uint8_t>(whole.at + (from - first)),
                      true};
      };
      if (first < begin) wanted_.emplace(first, part(first, begin));
      if (last > end) wanted_.emplace(end, part(end, last));
      position = std::max(first, begin);
      demand = part(position, std::min(last, end));
    }
    return taken;
  }

  // The node that stands for just the bits of this demand.
  uint32_t NodeFor(Position position, const Demand& demand, DType type) {
    if (!demand.is_part) return demand.node;
    const uint32_t node = NewNode(position, type, demand.width);
    chain_.nodes[demand.node].operands.push_back({node, kNone, 0, demand.at, demand.width});
    return node;
  }

  // The node of a value that is computed as a whole, or kNone if none of it is wanted.
  uint32_t TakeResult(Position position, DType type, uint32_t width) {
    Demands taken = Take(position, position + width);
    if (taken.empty()) return kNone;
    const auto same = std::ranges::find_if(taken, [&](const auto& one) {
      return !one.second.is_part && one.second.width == width &&
             chain_.nodes[one.second.node].type == TypeAtWidth(type, width);
    });
    const uint32_t node = same != taken.end() ? same->second.node : NewNode(position, type, width);
    for (auto& [at, demand] : taken) {
      if (demand.node == node) continue;
      Split(demand, entry_);
      chain_.nodes[demand.node].operands.push_back(
          {node, kNone, static_cast<uint8_t>(at - position), demand.at, demand.width});
    }
    Settle(node, Kind::kComputed, entry_);
    return node;
  }

  // Whose C++ has made the present instruction: a core's, or that of a thread in one of its calls.
  std::array<uint32_t, 3> Reader() const {
    const isa::ThreadInstruction* access = isa::ThreadBehind(*plan_);
    return {core_, access != nullptr ? access->call : 0, access != nullptr ? access->thread : 0};
  }

  void NoteScalar() {
    if (chain_.reads.try_emplace(entry_).second) awaiting_reads_[Reader()].push_back(entry_);
  }

  void NoteRead() {
    const auto of_core = awaiting_reads_.lower_bound({core_, 0, 0});
    if (of_core == awaiting_reads_.end() || of_core->first[0] != core_) return;
    plan_ = &recording_.Decode(entry_);
    const auto awaiting = awaiting_reads_.find(Reader());
    if (awaiting == awaiting_reads_.end()) return;
    const isa::Access& read = plan_->accesses[0];
    const Position position = Locate(read.space, read.region.address * 8);
    const uint64_t width = std::min(read.region.bytes * 8, kWidestValue);
    const DType type = read.operand->type;
    const uint32_t node = options_.follow_reads ? Want(position, type, width) : NewNode(position, type, width);
    if (!options_.follow_reads) Settle(node, Kind::kNotFollowed, kNone);
    const uint32_t probe = NewProbe(node);
    for (const uint32_t entry : awaiting->second) chain_.reads[entry].push_back(probe);
    std::erase_if(awaiting->second, [&](uint32_t entry) { return chain_.reads[entry].size() == kReadsShown; });
    if (awaiting->second.empty()) awaiting_reads_.erase(awaiting);
  }

  // In the reverse of the order in which the units work.
  void Follow() {
    plan_ = &recording_.Decode(entry_);
    if (plan_->definition->lanes != nullptr) FollowLanes();
    for (auto transfer = plan_->transfers.rbegin(); transfer != plan_->transfers.rend(); ++transfer)
      FollowTransfer(*transfer);
    if (plan_->definition->lanes == nullptr && plan_->transfers.empty()) FollowScalarStore();
  }

  void FollowScalarStore() {
    for (const isa::Access& access : plan_->accesses) {
      if (access.kind == isa::AccessKind::kRead) continue;
      const Position begin = Locate(access.space, access.extent.begin * 8);
      for (const auto& [position, demand] : Take(begin, begin + access.extent.size() * 8)) {
        const uint32_t node = NodeFor(position, demand, access.operand->type);
        Settle(node, Kind::kScalar, entry_);
        NewProbe(node, true);
        NoteScalar();
      }
    }
  }

  void FollowTransfer(const isa::Transfer& transfer) {
    const isa::Access& dst = plan_->accesses[transfer.dst];
    const isa::Access& src = plan_->accesses[transfer.src];
    std::vector<std::pair<Position, Position>> runs;
    dst.region.ForEachRunWith(src.region, [&](uintptr_t target, uintptr_t source) {
      runs.emplace_back(Locate(dst.space, target * 8), Locate(src.space, source * 8));
    });
    const uint64_t bits = dst.region.bytes * 8;
    for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
      if (transfer.kind == isa::Transfer::Kind::kMove && dst.kind == isa::AccessKind::kAtomic) {
        FollowAtomicRun(run->first, run->second, bits);
        continue;
      }
      for (const auto& [position, demand] : Take(run->first, run->first + bits)) {
        const uint32_t node = NodeFor(position, demand, dst.operand->type);
        const uint64_t offset = position - run->first;
        if (transfer.kind == isa::Transfer::Kind::kMove) {
          Settle(node, Kind::kCopied, entry_);
          AddOperand(node, run->second + offset, chain_.nodes[node].type, demand.width);
        } else {
          const bool is_fill = transfer.kind == isa::Transfer::Kind::kFill;
          Settle(node, is_fill ? Kind::kScalar : Kind::kUndefined, entry_);
          chain_.nodes[node].bits = std::rotr(transfer.pattern, static_cast<int>(offset % 64)) & LowBits(demand.width);
          if (is_fill) NoteScalar();
        }
      }
    }
  }

  void FollowAtomicRun(Position target, Position source, uint64_t bits) {
    const DType type = plan_->registers.atomic_type;
    const uint32_t width = BitWidth(type);
    if (!IsWanted(target, target + bits)) return;
    for (uint64_t offset = 0; offset + width <= bits; offset += width) {
      const uint32_t node = TakeResult(target + offset, type, width);
      if (node == kNone) continue;
      AddOperand(node, target + offset, type, width);
      AddOperand(node, source + offset, type, width);
    }
  }

  void Visit(const isa::Lane& lane) override {
    const Position position = Locate(lane.result.space, lane.result.position);
    if (!lanes_feed_lanes_ && !IsWanted(position, position + lane.result.width)) return;
    lanes_.push_back({lane.result, static_cast<uint32_t>(sources_.size()), static_cast<uint32_t>(lane.sources.size()),
                      lane.group, lane.index});
    sources_.insert(sources_.end(), lane.sources.begin(), lane.sources.end());
  }

  bool WritesWhatItReads() const {
    return std::ranges::any_of(plan_->accesses, [&](const isa::Access& write) {
      return write.kind != isa::AccessKind::kRead && std::ranges::any_of(plan_->accesses, [&](const isa::Access& read) {
               return read.kind == isa::AccessKind::kRead && isa::Overlap(read.extent, write.extent);
             });
    });
  }

  void FollowLanes() {
    lanes_.clear();
    sources_.clear();
    lanes_feed_lanes_ = WritesWhatItReads();
    plan_->definition->lanes(*plan_, *this);
    // A group reads before it writes, so its sources are wanted only once all its results are taken.
    std::vector<std::pair<uint32_t, const Chain::Lane*>> group;
    for (size_t left = lanes_.size(); left > 0; --left) {
      const Chain::Lane& lane = lanes_[left - 1];
      if (const uint32_t node = TakeLane(lane.result); node != kNone) group.emplace_back(node, &lane);
      if (left > 1 && lanes_[left - 2].group == lane.group) continue;
      for (const auto& [node, member] : group) AddSources(node, *member);
      group.clear();
    }
  }

  uint32_t TakeLane(const isa::Elements& result) {
    const Position position = Locate(result.space, result.position);
    const uint32_t node = TakeResult(position, result.type, result.width);
    if (node == kNone || result.space != Space::kGm || plan_->registers.atomic_op == AtomicOp::kNone) return node;
    AddOperand(node, position, result.type, result.width);
    const uint32_t term = NewNode(position, result.type, result.width);
    Settle(term, Kind::kComputed, entry_);
    chain_.nodes[node].operands.push_back({term});
    return term;
  }

  void AddSources(uint32_t node, Chain::Lane lane) {
    const std::span<const isa::Elements> sources(sources_.data() + lane.first_source, lane.sources);
    for (const isa::Elements& source : sources) {
      for (uint32_t i = 0; i < source.count; ++i) {
        AddOperand(node, Locate(source.space, source.position + i * static_cast<uint64_t>(source.stride)), source.type,
                   source.width);
      }
    }
    lane.first_source = chain_.sources.size();
    chain_.sources.insert(chain_.sources.end(), sources.begin(), sources.end());
    chain_.nodes[node].lane = chain_.lanes.size();
    chain_.lanes.push_back(lane);
    if (plan_->scalar.type != DType::kOpaque) NoteScalar();
  }

  void SettleTheRest() {
    const bool was_cut = IsFull();
    for (const auto& [position, demand] : wanted_) {
      if (was_cut && demand.is_part) {
        chain_.nodes[demand.node].kind = Kind::kNotFollowed;
        chain_.nodes[demand.node].operands.clear();
      } else {
        const Kind unwritten = SpaceAt(position) == Space::kGm ? Kind::kInput : Kind::kUndefined;
        Settle(NodeFor(position, demand, DType::kOpaque), was_cut ? Kind::kNotFollowed : unwritten, kNone);
      }
    }
  }

  Recording& recording_;
  const ExplainOptions& options_;
  Chain chain_;
  std::multimap<Position, Demand> wanted_;
  std::map<std::array<uint32_t, 3>, std::vector<uint32_t>>
      awaiting_reads_;  // By reader: entries that still lack reads.

  uint32_t entry_ = 0;
  uint32_t core_ = 0;
  const isa::Plan* plan_ = nullptr;
  bool lanes_feed_lanes_ = false;
  std::vector<Chain::Lane> lanes_;
  std::vector<isa::Elements> sources_;
};

}  // namespace

Chain FindChain(Recording& recording, Position element, DType type, const ExplainOptions& options) {
  return BackwardWalk(recording, options).Run(element, type);
}

}  // namespace ascsim::trace
