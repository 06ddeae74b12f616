// Reductions of whole tensors: rounds of per-repeat reductions through the caller's scratch. Most end with the scalar
// unit storing the result between events, as on the device, so their callers need no events of their own.
#include "basic/reduce.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/align.h"
#include "library/register_loops.h"
#include "library/steps.h"

namespace ascsim::facade {
namespace {

using AscendC::ReduceType;

constexpr uint64_t kEvenLanes = 0x5555555555555555;

// The steps of one call.
class ReduceSteps {
 public:
  ReduceSteps(ReduceType type, DType element, Site site)
      : opcode_(ReduceOpcode(Opcode::kWholeReduceSum, type)),
        size_(std::max<uint32_t>(ByteSize(element, 1), 2)),
        slot_bytes_(type == ReduceType::SUM ? size_ : 2 * size_),
        site_(site) {}

  Site site() const { return site_; }
  uint32_t size() const { return size_; }
  uint32_t width() const { return kRepeatBytes / size_; }

  // One sum, or one value and index, for each repeat.
  void EachRepeat(const Operand& dst, const Operand& src, Lanes lanes, int32_t stride = kBlocksPerRepeat) const {
    const int64_t repeats = lanes.kind == Lanes::Kind::kCount ? 1 : static_cast<int32_t>(lanes.repeats);
    int64_t done = 0;
    do {
      lanes.repeats = std::min<int64_t>(repeats - done, kMostRepeats);
      IssueReduce(opcode_, site_, lanes, dst + done * slot_bytes_, src + done * stride * kBlockBytes, 1, 1, stride);
      done += kMostRepeats;
    } while (done < repeats);
  }

  // Reduces the values of `pairs` values and indices to fewer pairs, and returns how many.
  uint32_t EachRepeatOfPairs(const Operand& dst, const Operand& src, uint32_t pairs) const {
    const uint32_t repeats = 2 * pairs / width();
    const uint32_t rest = 2 * pairs % width();
    const auto values = [](uint32_t lanes, uint32_t times) {
      return Lanes{Lanes::Kind::kBits, times, kEvenLanes & LowBits(lanes),
                   lanes > 64 ? kEvenLanes & LowBits(lanes - 64) : 0};
    };
    Barrier();
    if (repeats > 0) EachRepeat(dst, src, values(width(), repeats));
    if (repeats > 0 && rest > 0) Barrier();
    if (rest > 0)
      EachRepeat(dst + int64_t{repeats} * slot_bytes_, src + int64_t{repeats} * kRepeatBytes, values(rest, 1));
    return repeats + (rest > 0 ? 1 : 0);
  }

  void Barrier() const { VectorBarrier(site_); }
  void AwaitVector() const { Synchronize({Pipe::kVector, Pipe::kScalar}, site_); }
  void Publish() const {
    Synchronize({Pipe::kScalar, Pipe::kVector}, site_);
    Synchronize({Pipe::kScalar, Pipe::kMte3}, site_);
  }

  void MoveValue(const Operand& dst, const Operand& src) const {
    IssueMove(Opcode::kScalarMove, site_, dst, src, size_);
  }

  // The index that follows the value of a pair.
  uint32_t LoadIndex(const Operand& pairs, uint32_t pair = 0) const {
    return size_ == 2 ? LoadScalar<uint16_t>(pairs.As(DType::kUint16), 2 * pair + 1, site_)
                      : LoadScalar<uint32_t>(pairs.As(DType::kUint32), 2 * pair + 1, site_);
  }
  void StoreIndex(const Operand& pair, uint32_t index) const { ScalarStore(pair + size_, &index, size_, site_); }

  struct Extreme {
    Operand value;
    uint32_t index;
  };

  // Leaves the scalar unit able to read the result. Rounds work in place, unless the index is needed afterwards.
  Extreme FindExtreme(const Operand& src, const Operand& work, const Lanes& lanes, uint32_t repeats, int32_t stride,
                      bool with_index) const {
    std::array<Operand, 8> rounds = {work};
    size_t last = 0;
    EachRepeat(work, src, lanes, stride);
    for (uint32_t pairs = repeats; pairs > 1; ++last) {
      const uint64_t used = with_index ? RoundUp(uint64_t{pairs} * slot_bytes_, kBlockBytes) : 0;
      rounds[last + 1] = rounds[last] + static_cast<int64_t>(used);
      pairs = EachRepeatOfPairs(rounds[last + 1], rounds[last], pairs);
    }
    // Without an index the device makes at least three rounds, and the last one's mask stays in the register.
    if (!with_index && last == 1) EachRepeatOfPairs(work, work, 1);
    AwaitVector();
    if (!with_index) return {rounds[last], 0};
    uint32_t pair = 0;
    for (size_t round = last; round > 0; --round) pair = (pair * width() + LoadIndex(rounds[round], pair)) / 2;
    return {rounds[last], pair * stride * (kBlockBytes / size_) + LoadIndex(work, pair)};
  }

 private:
  Opcode opcode_;
  uint32_t size_;
  uint32_t slot_bytes_;
  Site site_;
};

void SumRepeats(const ReduceSteps& steps, const Lanes& lanes, const Operand& dst, const Operand& src,
                const Operand& work, int32_t repeat_stride) {
  steps.EachRepeat(work, src, lanes, repeat_stride);
  if (lanes.repeats > 1) {
    steps.Barrier();
    steps.EachRepeat(work, work, Lanes::Count(lanes.repeats));
    SetMaskRegister({lanes.repeats}, steps.site());  // The device leaves the count there.
    steps.Barrier();
  }
  if (lanes.repeats > steps.width()) {
    return steps.EachRepeat(dst, work, Lanes::Masked(DivideUp(lanes.repeats, steps.width()), 1));
  }
  steps.AwaitVector();
  steps.MoveValue(dst, work);
  steps.Publish();
}

}  // namespace

void IssueReduce(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& src,
                 int32_t dst_stride, int32_t block_stride, int32_t repeat_stride, AscendC::ReduceOrder order) {
  const bool sets_register =
      (opcode == Opcode::kWholeReduceMax || opcode == Opcode::kWholeReduceMin) && !LoopsOverRegisters();
  Issue(VectorInstruction{{opcode, site},
                          lanes,
                          dst.Strided(1, dst_stride),
                          src.Strided(block_stride, repeat_stride),
                          {},
                          sets_register ? OperandOf(ResultRegister::kExtreme, src.type) : Operand{},
                          0,
                          static_cast<uint8_t>(order)});
}

void ReduceRepeats(ReduceType type, Site site, const Lanes& lanes, const Operand& dst, const Operand& src,
                   const Operand& work, int32_t repeat_stride, bool with_index) {
  if (LoopsOverRegisters()) return ReduceOverRegisters(type, site, lanes, dst, src, work, repeat_stride, with_index);
  if (lanes.low == 0 && lanes.high == 0) return;
  const ReduceSteps steps(type, src.type, site);
  if (lanes.repeats == 0) {
    // A maximum or a minimum is still copied out of the scratch, which nothing has written.
    if (type != ReduceType::SUM) ClobberBytes(dst, uint64_t{steps.size()} * (with_index ? 2 : 1), site);
    return SetMaskRegister({}, site);
  }
  if (const uint32_t most = steps.width() * steps.width() / 4; with_index && lanes.repeats > most) {
    ReportQuirk(
        site,
        fmt::format("{} with an index has {} repeats, and above {} the vendor's code reduces scratch that it has "
                    "not written",
                    type == ReduceType::MAX ? "ReduceMax" : "ReduceMin", lanes.repeats, most),
        "reduce the data in parts");
  }
  if (type == ReduceType::SUM) return SumRepeats(steps, lanes, dst, src, work, repeat_stride);
  if (with_index && lanes.repeats == 1) return steps.EachRepeat(dst, src, lanes);
  const ReduceSteps::Extreme found = steps.FindExtreme(src, work, lanes, lanes.repeats, repeat_stride, with_index);
  steps.MoveValue(dst, found.value);
  if (with_index) steps.StoreIndex(dst, found.index);
  steps.Publish();
}

void ReduceToExtreme(ReduceType type, Site site, int32_t count, const Operand& dst, const Operand& src,
                     const Operand& work, bool with_index) {
  if (LoopsOverRegisters())
    return ReduceOverRegisters(type, site, Lanes::Count(count), dst, src, work, kBlocksPerRepeat, with_index);
  if (count < 0) FailBadArgument("the count of a reduction is negative", site);
  if (count == 0) return;
  const ReduceSteps steps(type, src.type, site);
  const uint32_t repeats = count / steps.width();
  const uint32_t tail = count % steps.width();
  if (repeats == 0 || tail == 0) {
    const Lanes lanes = repeats == 0 ? Lanes::Masked(tail, 1) : Lanes::Masked(steps.width(), repeats);
    return ReduceRepeats(type, site, lanes, dst, src, work, kBlocksPerRepeat, with_index);
  }

  // The scratch is sized for the whole repeats only, so the tail gets its turn after them.
  const ReduceSteps::Extreme body =
      steps.FindExtreme(src, work, Lanes::Masked(steps.width(), repeats), repeats, kBlocksPerRepeat, with_index);
  const Operand kept = OperandOf(ResultRegister::kKept, src.type);
  steps.MoveValue(kept, body.value);
  const ReduceSteps::Extreme rest = steps.FindExtreme(src + int64_t{repeats} * kRepeatBytes, work,
                                                      Lanes::Masked(tail, 1), 1, kBlocksPerRepeat, with_index);
  steps.MoveValue(work + steps.size(), rest.value);
  steps.MoveValue(work, kept);
  Synchronize({Pipe::kScalar, Pipe::kVector}, site);
  const ReduceSteps::Extreme both = steps.FindExtreme(work, work, Lanes::Masked(2, 1), 1, kBlocksPerRepeat, with_index);
  steps.MoveValue(dst, both.value);
  if (with_index) steps.StoreIndex(dst, both.index == 0 ? body.index : repeats * steps.width() + rest.index);
  steps.Publish();
}

void ReduceToRunningSum(Site site, const Lanes& lanes, const Operand& dst, const Operand& src) {
  const ReduceSteps steps(ReduceType::SUM, src.type, site);
  const Operand sum = OperandOf(ResultRegister::kSum, src.type);
  IssueUnary(Opcode::kReduceSum, site, lanes, sum, src);
  steps.AwaitVector();
  steps.MoveValue(dst, sum);
  steps.Publish();
}

}  // namespace ascsim::facade
