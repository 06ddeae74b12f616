#include "isa/registers/lanes.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "ascsim/kernel/vector_registers.h"
#include "isa/instruction_set.h"
#include "isa/registers/loops.h"
#include "isa/unsigned_type.h"
#include "isa/vector/moves.h"
#include "numerics/comparison.h"
#include "numerics/elements.h"
#include "numerics/spans.h"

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

template <typename T>
void SelectEach(const VectorInstruction& given, uint32_t first_lane) {
  const VectorInstruction select = given;  // The compiler need not load its fields again after each store.
  for (uint32_t lane = first_lane; lane < CountOf(select); ++lane) {
    const size_t at = lane * sizeof(T);
    T first = 0;
    auto other = static_cast<T>(select.scalar);
    std::memcpy(&first, DataOf(select.src0) + at, sizeof(T));
    if (select.src1.address != 0) std::memcpy(&other, DataOf(select.src1) + at, sizeof(T));
    const T result = other ^ ((first ^ other) & (0 - T{IsLaneOn(select.src2, lane)}));
    std::memcpy(DataOf(select.dst) + at, &result, sizeof(T));
  }
}

template <typename T>
void NumberLanes(const VectorInstruction& count, uint64_t first, uint8_t* numbers) {
  const Operand mask = count.src2;
  const uint32_t lanes = CountOf(count);
  const bool descends = mask.address == 0 && count.mode != 0;
  auto number = static_cast<T>(descends ? first + lanes - 1 : first);
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    std::memcpy(numbers + lane * sizeof(T), &number, sizeof(T));
    number += mask.address != 0 ? int{IsLaneOn(mask, lane)} : descends ? -1 : 1;
  }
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

bool SelectLanes::RunFast(const Plan& plan) {
  const auto& select = plan.As<VectorInstruction>();
  const uint32_t size = ByteSize(select.dst.type, 1);
  const uint32_t whole = select.src2.block_stride == size ? CountOf(select) * size / reg::kBytes * reg::kBytes : 0;
  const LaneLoops& loops = RegisterLoops::Active().For(size);
  for (uint32_t at = 0; at < whole; at += reg::kBytes) {
    loops.select(DataOf(select.dst) + at, DataOf(select.src2) + at, DataOf(select.src0) + at,
                 select.src1.address != 0 ? DataOf(select.src1) + at : nullptr, select.scalar);
  }
  (size == 1   ? SelectEach<uint8_t>
   : size == 2 ? SelectEach<uint16_t>
   : size == 4 ? SelectEach<uint32_t>
               : SelectEach<uint64_t>)(select, whole / size);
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
  const uint32_t size = ByteSize(compare.dst.type, 1);
  // The sources are read to the end of a byte of bits, whatever the count.
  uint8_t bits[reg::kBytes / 8] = {};
  num::CompareSpan(static_cast<Comparison>(compare.mode), compare.src0.type, bits, DataOf(compare.src0),
                   DataOf(compare.src1), compare.scalar, RoundUp(count, 8), plan.soc->numerics);
  alignas(64) uint8_t results[reg::kBytes];
  for (uint32_t at = 0; at < count * size; at += reg::kBytes) {
    RegisterLoops::Active().For(size).spread_bits(results, nullptr, bits + at / size / 8);
    std::memcpy(DataOf(compare.dst) + at, results, std::min(reg::kBytes, count * size - at));
  }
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
  const DType type = count.dst.type;
  const size_t size = ByteSize(type, 1);
  alignas(64) uint8_t numbers[2 * reg::kBytes];
  if (count.src2.address == 0 && count.mode == 0 && !IsFloat(type)) {
    for (size_t at = 0; at < CountOf(count) * size; at += reg::kBytes)
      RegisterLoops::Active().For(size).count(numbers + at, count.scalar + at / size);
  } else if (IsFloat(type)) {
    NumberLanes<int16_t>(count, 0, numbers);
    num::ConvertSpan({DType::kInt16, type, Rounding::kNone}, DataOf(count.dst), numbers, CountOf(count), plan.rules());
    return true;
  } else {
    WithBitsOf(type, [&]<typename T>(T) { NumberLanes<T>(count, count.scalar, numbers); });
  }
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
