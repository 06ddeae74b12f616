#include "isa/registers/lanes.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "ascsim/kernel/vector_registers.h"
#include "isa/instruction_set.h"
#include "numerics/comparison.h"
#include "numerics/elements.h"

namespace ascsim::isa {
namespace {

uint8_t* DataOf(const Operand& operand) { return reinterpret_cast<uint8_t*>(operand.address); }

uint32_t CountOf(const VectorInstruction& call) { return static_cast<uint32_t>(call.lanes.low); }

Elements LaneOf(const Operand& operand, uint32_t lane, uint32_t count = 1) {
  return Elements::At(operand, uint64_t{lane} * BitWidth(operand.type), count);
}

Elements MaskBitsOf(const Operand& mask, uint32_t lane, uint32_t count = 1) {
  const int64_t step = 8 * mask.block_stride;
  return {mask.space, mask.type, 1, 8 * mask.address + lane * step, count, step};
}

bool IsLaneOn(const Operand& mask, uint32_t lane) { return (DataOf(mask)[lane * mask.block_stride] & 1) != 0; }

void AddWhole(Plan& plan, AccessKind kind, const Operand& operand) {
  plan.pipe = Pipe::kVector;
  if (operand.address != 0) plan.Add(kind, operand, 0, ByteSize(operand.type, CountOf(plan.As<VectorInstruction>())));
}

void ReadMask(Plan& plan, const Operand& mask, uint32_t lanes) {
  plan.ReadNow(mask, uint64_t{lanes - 1} * mask.block_stride + 1);
  plan.DemandAlignment(mask, 1);
}

// NOLINTBEGIN(modernize-use-using): g++ drops the attribute from an alias of a dependent type.
template <typename T>
void SelectEach(const Selection& given) {
  typedef T Chunk __attribute__((vector_size(16)));
  const Selection select = given;
  const size_t bytes = select.lanes * sizeof(T);
  const auto select_by = [&]<typename Part>(Part other, auto&& is_on) {
    for (size_t at = 0; at < bytes; at += sizeof(Part)) {
      Part first;
      std::memcpy(&first, select.first + at, sizeof(Part));
      if (select.second != nullptr) std::memcpy(&other, select.second + at, sizeof(Part));
      const Part on = is_on(at);
      const Part result = other ^ ((first ^ other) & -on);
      std::memcpy(select.dst + at, &result, sizeof(Part));
    }
  };
  const auto scalar = static_cast<T>(select.scalar);
  if (select.mask_step != sizeof(T) || bytes % sizeof(Chunk) != 0)
    return select_by(scalar,
                     [&](size_t at) { return static_cast<T>(select.mask[at / sizeof(T) * select.mask_step] & 1); });
  select_by(Chunk{} + scalar, [&](size_t at) {
    Chunk mask;
    std::memcpy(&mask, select.mask + at, sizeof(mask));
    return mask & 1;
  });
}

// Gives each bit a lane of its own.
template <typename T>
void SpreadBits(uint8_t* lanes, const uint8_t* bits, size_t count) {
  constexpr size_t kAtOnce = 8;
  typedef T Chunk __attribute__((vector_size(kAtOnce * sizeof(T))));
  constexpr Chunk kBits = {1, 2, 4, 8, 16, 32, 64, 128};
  for (size_t lane = 0; lane < count; lane += kAtOnce) {
    const auto chunk = reinterpret_cast<Chunk>((kBits & T{bits[lane / kAtOnce]}) != 0) & 1;
    if (count - lane >= kAtOnce) {
      std::memcpy(lanes + lane * sizeof(T), &chunk, sizeof(chunk));
    } else {
      std::memcpy(lanes + lane * sizeof(T), &chunk, (count - lane) * sizeof(T));
    }
  }
}
// NOLINTEND(modernize-use-using)

template <typename Visit>
void WithUnsignedOf(uint32_t bytes, Visit&& visit) {
  bytes == 4 ? visit(uint32_t{}) : bytes == 2 ? visit(uint16_t{}) : bytes == 1 ? visit(uint8_t{}) : visit(uint64_t{});
}

bool IsInBin(const VectorInstruction& histogram, uint32_t bin, uint64_t value) {
  return histogram.mode != 0 ? value <= histogram.scalar + bin : value == histogram.scalar + bin;
}

}  // namespace

void NewRegister::Decode(Plan& plan) {
  const auto& call = plan.As<VectorInstruction>();
  plan.pipe = Pipe::kVector;
  plan.Clobber(call.dst, 0, CountOf(call));
  plan.DemandAlignment(call.dst, 1);
}

void SelectLanes::Decode(Plan& plan) {
  const auto& select = plan.As<VectorInstruction>();
  ReadMask(plan, select.src2, CountOf(select));
  AddWhole(plan, AccessKind::kRead, select.src0);
  AddWhole(plan, AccessKind::kRead, select.src1);
  AddWhole(plan, AccessKind::kWrite, select.dst);
  if (select.src1.address == 0) plan.scalar = {select.dst.type, select.scalar};
}

void SelectLanes::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& select = plan.As<VectorInstruction>();
  for (uint32_t lane = 0; lane < CountOf(select); ++lane) {
    const Operand& chosen = IsLaneOn(select.src2, lane) ? select.src0 : select.src1;
    const std::array sources = {MaskBitsOf(select.src2, lane), LaneOf(chosen, lane)};
    visitor.Visit({LaneOf(select.dst, lane), std::span(sources).first(chosen.address != 0 ? 2 : 1), 0, lane});
  }
}

uint64_t SelectLanes::Evaluate(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
  return values.size() > 1 ? values[1] : plan.As<VectorInstruction>().scalar;
}

void RunSelection(const Selection& selection, uint32_t lane_bytes) {
  WithUnsignedOf(lane_bytes, [&]<typename T>(T) { SelectEach<T>(selection); });
}

bool SelectLanes::RunFast(const Plan& plan) {
  const auto& select = plan.As<VectorInstruction>();
  RunSelection({DataOf(select.dst), DataOf(select.src0), DataOf(select.src1), DataOf(select.src2),
                select.src2.block_stride, CountOf(select), select.scalar},
               ByteSize(select.dst.type, 1));
  return true;
}

template <int kSources>
void ComparingLanes<kSources>::Decode(Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  RequireType(plan, compare.src0.type);
  AddWhole(plan, AccessKind::kRead, compare.src0);
  AddWhole(plan, AccessKind::kRead, compare.src1);
  AddWhole(plan, AccessKind::kWrite, compare.dst);
  if (kSources == 1) plan.scalar = {compare.src0.type, compare.scalar};
}

template <int kSources>
void ComparingLanes<kSources>::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& compare = plan.As<VectorInstruction>();
  for (uint32_t lane = 0; lane < CountOf(compare); ++lane) {
    const std::array sources = {LaneOf(compare.src0, lane), LaneOf(compare.src1, lane)};
    // Only the first byte of a mask's lane depends on the comparison.
    Elements result = LaneOf(compare.dst, lane);
    Elements rest = result;
    rest.position += result.width = 8;
    rest.width -= 8;
    visitor.Visit({result, std::span(sources).first(kSources), 0, lane});
    if (rest.width > 0) visitor.Visit({rest, {}, 0, lane});
  }
}

template <int kSources>
uint64_t ComparingLanes<kSources>::Evaluate(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
  const auto& compare = plan.As<VectorInstruction>();
  if (values.empty()) return 0;
  return num::Compare(static_cast<Comparison>(compare.mode), compare.src0.type, values[0],
                      kSources == 2 ? values[1] : compare.scalar, plan.soc->numerics);
}

template <int kSources>
bool ComparingLanes<kSources>::RunFast(const Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  const uint32_t count = CountOf(compare);
  // A register is read as a whole, whatever the count.
  const size_t rounded = RoundUp(count, 8);
  uint8_t bits[reg::kBytes / 8];
  num::CompareSpan(static_cast<Comparison>(compare.mode), compare.src0.type, bits, DataOf(compare.src0),
                   DataOf(compare.src1), compare.scalar, rounded, plan.soc->numerics);
  WithUnsignedOf(ByteSize(compare.dst.type, 1),
                 [&]<typename T>(T) { SpreadBits<T>(DataOf(compare.dst), bits, count); });
  return true;
}

template struct ComparingLanes<1>;
template struct ComparingLanes<2>;

void CountLanes::Decode(Plan& plan) {
  const auto& count = plan.As<VectorInstruction>();
  RequireType(plan, count.dst.type);
  if (count.src2.address != 0) ReadMask(plan, count.src2, CountOf(count));
  AddWhole(plan, AccessKind::kWrite, count.dst);
}

void CountLanes::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& count = plan.As<VectorInstruction>();
  for (uint32_t lane = 0; lane < CountOf(count); ++lane) {
    const Elements before = MaskBitsOf(count.src2, 0, lane);
    visitor.Visit({LaneOf(count.dst, lane), {&before, count.src2.address != 0 && lane > 0 ? 1U : 0U}, 0, lane});
  }
}

uint64_t CountLanes::Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
  const auto& count = plan.As<VectorInstruction>();
  const uint64_t number = count.src2.address != 0 ? std::accumulate(values.begin(), values.end(), uint64_t{0})
                          : count.mode != 0       ? CountOf(count) - 1 - lane.index
                                                  : lane.index;
  if (IsFloat(count.dst.type)) return num::FromDouble(count.dst.type, static_cast<double>(number));
  return (number + count.scalar) & num::AllBits(count.dst.type);
}

bool CountLanes::RunFast(const Plan& plan) {
  const auto& count = plan.As<VectorInstruction>();
  if (count.src2.address != 0 || count.mode != 0 || IsFloat(count.dst.type)) return false;
  const size_t size = ByteSize(count.dst.type, 1);
  // Each store's upper bytes are replaced by the next one.
  const uint64_t last = CountOf(count) - 1;
  uint8_t numbers[2 * reg::kBytes + sizeof(last)];
  for (uint64_t lane = 0, number = count.scalar; lane <= last; ++lane, ++number)
    std::memcpy(numbers + lane * size, &number, sizeof(number));
  std::memcpy(DataOf(count.dst), numbers, CountOf(count) * size);
  return true;
}

void Histogram::Decode(Plan& plan) {
  const auto& histogram = plan.As<VectorInstruction>();
  RequireTypes(plan, histogram.src0.type, histogram.dst.type);
  plan.ReadNow(histogram.src0, reg::kBytes);
  ReadMask(plan, histogram.src2, reg::kBytes);
  AddWhole(plan, AccessKind::kRead, histogram.src1);
  AddWhole(plan, AccessKind::kWrite, histogram.dst);
}

// The sources are the bin, the mask, and the bytes that it has on.
void Histogram::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& histogram = plan.As<VectorInstruction>();
  std::vector<Elements> sources = {{}, MaskBitsOf(histogram.src2, 0, reg::kBytes)};
  for (uint32_t at = 0; at < reg::kBytes; ++at) {
    if (!IsLaneOn(histogram.src2, at)) continue;
    if (at == 0 || !IsLaneOn(histogram.src2, at - 1)) sources.push_back(LaneOf(histogram.src0, at, 0));
    ++sources.back().count;
  }
  for (uint32_t bin = 0; bin < CountOf(histogram); ++bin) {
    sources[0] = LaneOf(histogram.src1, bin);
    visitor.Visit({LaneOf(histogram.dst, bin), sources, 0, bin});
  }
}

uint64_t Histogram::Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
  const auto is_counted = [&](uint64_t value) { return IsInBin(plan.As<VectorInstruction>(), lane.index, value); };
  return static_cast<uint16_t>(values[0] + std::ranges::count_if(values.subspan(1 + reg::kBytes), is_counted));
}

bool Histogram::RunFast(const Plan& plan) {
  const auto& histogram = plan.As<VectorInstruction>();
  std::array<uint16_t, 256> counts{};
  for (uint32_t at = 0; at < reg::kBytes; ++at) counts[DataOf(histogram.src0)[at]] += IsLaneOn(histogram.src2, at);
  if (histogram.mode != 0) std::partial_sum(counts.begin(), counts.end(), counts.begin());
  for (uint32_t bin = 0; bin < CountOf(histogram); ++bin) {
    const uint64_t before = num::LoadElement(DType::kUint16, DataOf(histogram.src1), bin);
    num::StoreElement(DType::kUint16, DataOf(histogram.dst), bin, before + counts[histogram.scalar + bin]);
  }
  return true;
}

}  // namespace ascsim::isa
