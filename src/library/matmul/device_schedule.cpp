// A factor comes into L1 in pieces: one base block with the Norm template, and stepK of them by stepM or stepN with
// MDL. depthA1 and depthB1 say how many pieces stay. L0A, L0B and L0C have the one or two buffers of the tiling.
#include "library/matmul/device_schedule.h"

#include <algorithm>
#include <map>

#include "base/names.h"
#include "library/cube/refuse.h"
#include "machine/core.h"

namespace ascsim::facade {
namespace {

using timing::Action;
using timing::Cost;
using timing::Recorder;
using timing::Step;

constexpr uint32_t kMostPieces = 128;
constexpr uint32_t kMostObjects = 4;

// Each buffer has two flags: it is full, and it is free.
enum Buffer : uint32_t { kL0 = 0, kL0C = 2, kL1 = 4 };
constexpr uint32_t FullFlag(uint32_t buffer) { return Recorder::kFirstFreeFlag + 2 * buffer; }
constexpr uint32_t FreeFlag(uint32_t buffer) { return FullFlag(buffer) + 1; }

// Its first line and its first k, in the matrix at that address.
using Piece = std::tuple<uintptr_t, uint32_t, uint32_t>;

struct Cache {
  std::vector<Piece> pieces;
  uint32_t next = 0;
};

struct ObjectSchedule {
  uint32_t number = 0;
  std::array<Cache, 2> caches;  // Of A and of B.
  uint32_t accumulators = 0;
  uint64_t first_reply = 0;  // Of the present product.
  uint64_t last_reply = 0;
};

struct Schedules {
  std::map<const MatmulState*, ObjectSchedule> objects;
  uint32_t l0_buffer = 0;
  uint32_t l0c_buffer = 0;
};

ObjectSchedule& ScheduleOf(const MatmulState& state) {
  auto& objects = Core::Current().State<Schedules>().objects;
  return objects.try_emplace(&state, ObjectSchedule{static_cast<uint32_t>(objects.size()) % kMostObjects})
      .first->second;
}

bool LoadsManyBlocks(const MatmulState& state) {
  return state.traits->config.doMultiDataLoad || state.traits->config.doSpecialMDL;
}

uint64_t BytesOfBaseBlock(const MatmulState& state, bool of_a) {
  return ByteSize(state.traits->a.type, int64_t{of_a ? state.tiling.baseM : state.tiling.baseN} * state.tiling.baseK);
}

uint32_t CapacityOf(Space space) { return Core::Current().plan().soc->Capacity(space); }

// With base sizes in the config, our tiling has one buffer of everything that the kernel has not set. The device's has
// two in L0 where they fit, and as much in L1 as fits.
bool HasPlainTiling(const MatmulState& state) { return state.traits->config.basicM != 0; }

uint32_t BuffersInL0(const MatmulState& state) {
  if (!HasPlainTiling(state)) return std::min(BuffersOf(state.tiling.dbL0A), BuffersOf(state.tiling.dbL0B));
  return 2 * std::max(BytesOfBaseBlock(state, true), BytesOfBaseBlock(state, false)) <= CapacityOf(Space::kL0A) ? 2 : 1;
}

// How one factor is cut up.
struct Cutting {
  Cutting(const MatmulState& state, bool of_a) {
    const AscendC::tiling::TCubeTiling& tiling = state.tiling;
    int32_t blocks = of_a ? tiling.depthA1 : tiling.depthB1;
    int32_t along_k = of_a ? tiling.stepKa : tiling.stepKb;
    int32_t across = of_a ? tiling.stepM : tiling.stepN;
    if (HasPlainTiling(state) && tiling.depthA1 == 1 && tiling.depthB1 == 1) {
      blocks = static_cast<int32_t>(CapacityOf(Space::kL1) / 2 / BytesOfBaseBlock(state, of_a));
      along_k = blocks / 2;
      across = 1;
    }
    along_k = LoadsManyBlocks(state) ? std::clamp(along_k, 1, std::max(blocks, 1)) : 1;
    across = LoadsManyBlocks(state) ? std::clamp(across, 1, std::max(blocks, 1)) : 1;
    lines = across * (of_a ? tiling.baseM : tiling.baseN);
    depth = along_k * tiling.baseK;
    pieces = std::clamp<int64_t>(blocks / along_k / across, 1, kMostPieces);
    all_lines = of_a ? tiling.singleCoreM : tiling.singleCoreN;
    all_depth = tiling.singleCoreK;
  }

  uint32_t lines;
  uint32_t depth;
  uint32_t pieces;
  uint32_t all_lines;
  uint32_t all_depth;
};

class TileScheduler {
 public:
  TileScheduler(const MatmulState& state, Site site) : state_(state), site_(site) {}

  void Multiply(const MatmulMatrices& matrices, const MatmulTile& tile, bool accumulates) {
    const AscendC::tiling::TCubeTiling& tiling = state_.tiling;
    const MatmulTraits& traits = *state_.traits;
    const DType type = traits.a.type;
    const Cost issue = traits.constants != nullptr ? Cost::kMatmulStepConstant
                       : LoadsManyBlocks(state_)   ? Cost::kMatmulStepMdl
                                                   : Cost::kMatmulStep;
    const uint32_t l0_buffers = BuffersInL0(state_);
    if (!accumulates) {
      object_.accumulators = kL0C + ++all_.l0c_buffer % BuffersOf(tiling.dbL0C);
      Wait(FreeFlag(object_.accumulators), Pipe::kMatrix, "Matmul waits for L0C", UnitFlagMark());
    }
    for (uint32_t k = tile.k; k < tile.k + tile.depth; k += tiling.baseK) {
      const uint32_t depth = std::min<uint32_t>(tiling.baseK, tile.k + tile.depth - k);
      recorder_.Record({.line = LineOf("Matmul", Pipe::kScalar), .issue = issue});
      const std::array places = {Fetch(true, matrices.a, tile.row, k), Fetch(false, matrices.b, tile.column, k)};
      const uint32_t l0 = kL0 + ++all_.l0_buffer % l0_buffers;
      Wait(FreeFlag(l0), Pipe::kMte1, "Matmul waits for L0", 0);
      for (const Place& place : places) {
        if (place.is_new) Wait(FullFlag(place.buffer), Pipe::kMte1, "Matmul waits for its factors in L1", 0);
      }
      LoadToL0(Cost::kToL0A, type, tile.rows, depth);
      LoadToL0(Cost::kToL0B, type, tile.columns, traits.sparse ? depth / 2 : depth);
      for (const Place& place : places) {
        if (place.ends_piece) Set(FreeFlag(place.buffer), Pipe::kMte1);
      }
      Set(FullFlag(l0), Pipe::kMte1);
      Wait(FullFlag(l0), Pipe::kMatrix, "Matmul waits for its factors in L0", 0);
      recorder_.RecordProduct(LineOf("Matmul", Pipe::kMatrix), Cost::kNone, type, state_.hf32, tile.rows, tile.columns,
                              traits.sparse ? depth / 2 : depth);
      Set(FreeFlag(l0), Pipe::kMatrix);
    }
  }

  void BeginStore() {
    Set(FullFlag(object_.accumulators), Pipe::kMatrix);
    Wait(FullFlag(object_.accumulators), Pipe::kFixpipe, "Matmul waits for its product", UnitFlagMark());
  }

  void EndStore() {
    Set(FreeFlag(object_.accumulators), Pipe::kFixpipe);
    if (!OnVectorCore()) return;
    object_.last_reply = recorder_.RecordReply(LineOf("Matmul's reply", Pipe::kFixpipe));
    if (object_.first_reply == 0) object_.first_reply = object_.last_reply;
  }

  void FetchResults(uint32_t bytes) const {
    ScheduleAwait(state_, site_);
    recorder_.Record({.line = LineOf("Matmul fetches C", Pipe::kMte2),
                      .action = Action::kTransfer,
                      .pipe = Pipe::kMte2,
                      .issue = Cost::kIssueCopy,
                      .head = Cost::kCopyHead,
                      .id = Step::kAlwaysInL2,
                      .bytes = bytes});
    recorder_.RecordOrder(LineOf("WaitFlag<MTE2_V>", Pipe::kVector), Pipe::kMte2, Pipe::kVector);
  }

  // The buffers' sizes are the tiling's. Their places are ours.
  void MapBuffers() const {
    const AscendC::tiling::TCubeTiling& tiling = state_.tiling;
    const DType type = state_.traits->a.type;
    std::array<uint32_t, kSpaceCount> used{};
    const auto map = [&](Space space, int64_t count, uint64_t bytes) {
      uint32_t& offset = used[static_cast<size_t>(space)];
      for (int64_t i = 0; i < count; ++i, offset += bytes) {
        recorder_.NoteBuffer(
            {std::string(Name(space)), offset, static_cast<uint32_t>(bytes), CapacityOf(space), ascsim::LineOf(site_)});
      }
    };
    for (const bool of_a : {true, false}) {
      const Cutting cutting(state_, of_a);
      if ((of_a ? state_.traits->a : state_.traits->b).position != AscendC::TPosition::TSCM)
        map(Space::kL1, cutting.pieces, ByteSize(type, uint64_t{cutting.lines} * cutting.depth));
    }
    map(Space::kL0A, BuffersInL0(state_), BytesOfBaseBlock(state_, true));
    map(Space::kL0B, BuffersInL0(state_), BytesOfBaseBlock(state_, false));
    map(Space::kL0C, BuffersOf(tiling.dbL0C), int64_t{4} * tiling.baseM * tiling.baseN);
  }

 private:
  uint32_t LineOf(std::string_view name, Pipe pipe) const { return recorder_.LineOf(site_, name, pipe); }
  uint8_t UnitFlagMark() const { return state_.traits->config.enUnitFlag ? Step::kByUnitFlag : 0; }

  void Set(uint32_t flag, Pipe pipe) const {
    recorder_.Record({.line = LineOf("Matmul's SetFlag", pipe), .action = Action::kSet, .pipe = pipe, .id = flag});
  }

  void Wait(uint32_t flag, Pipe pipe, std::string_view name, uint8_t marks) const {
    recorder_.Record({.line = LineOf(name, pipe), .action = Action::kWait, .pipe = pipe, .marks = marks, .id = flag});
  }

  struct Place {
    uint32_t buffer = 0;  // Or 0 if the factor is not in GM.
    bool is_new = false;
    bool ends_piece = false;
  };

  // Brings the piece with this base block into L1, unless it is there.
  Place Fetch(bool of_a, const isa::MatrixOperand& matrix, uint32_t line, uint32_t k) {
    if (matrix.memory.space != Space::kGm) return {};
    const Cutting cutting(state_, of_a);
    line -= line % cutting.lines;
    const uint32_t first_k = k - k % cutting.depth;
    const uint32_t depth = std::min(cutting.depth, cutting.all_depth - first_k);
    const bool ends_piece = k + state_.tiling.baseK >= first_k + depth;
    Cache& cache = object_.caches[of_a ? 0 : 1];
    cache.pieces.resize(cutting.pieces);
    const uint32_t first_buffer = kL1 + (2 * object_.number + (of_a ? 0 : 1)) * kMostPieces;
    const Piece piece = {matrix.memory.address, line, first_k};
    if (const auto found = std::ranges::find(cache.pieces, piece); found != cache.pieces.end())
      return {first_buffer + static_cast<uint32_t>(found - cache.pieces.begin()), false, ends_piece};

    const uint32_t slot = cache.next++ % cutting.pieces;
    cache.pieces[slot] = piece;
    Wait(FreeFlag(first_buffer + slot), Pipe::kMte2, of_a ? "Matmul waits for L1 of A" : "Matmul waits for L1 of B",
         cutting.pieces == 1 ? Step::kReusesBuffer : 0);
    num::MatrixLayout layout = matrix.layout;
    const uint32_t thinning = !of_a && state_.traits->sparse ? 2 : 1;
    layout.line.first += line;
    layout.depth.first += first_k / thinning;
    plan_.accesses.clear();
    isa::AddMatrix(plan_, isa::AccessKind::kRead, matrix.memory, BitWidth(matrix.memory.type), layout,
                   std::min(cutting.lines, cutting.all_lines - line), DivideUp(depth, thinning));
    Step step = {.line = LineOf(of_a ? "Matmul loads A" : "Matmul loads B", Pipe::kMte2),
                 .pipe = Pipe::kMte2,
                 .marks = Step::kIntoL1,
                 .head = Cost::kCopyHead};
    for (const isa::Access& access : plan_.accesses) recorder_.RecordTransfer(step, access);
    Set(FullFlag(first_buffer + slot), Pipe::kMte2);
    return {first_buffer + slot, true, ends_piece};
  }

  void LoadToL0(Cost rate, DType type, uint32_t lines, uint32_t depth) const {
    const uint64_t elements = uint64_t{isa::WholeFractalRows(lines)} * RoundUp(depth, isa::FractalWidth(type));
    recorder_.Record({.line = LineOf("Matmul loads L0", Pipe::kMte1),
                      .pipe = Pipe::kMte1,
                      .head = Cost::kLoadHead,
                      .rate = rate,
                      .latency = Cost::kLoadLatency,
                      .amount = static_cast<float>(ByteSize(type, elements))});
  }

  const MatmulState& state_;
  const Site site_;
  Recorder& recorder_ = *Recorder::Current();
  Schedules& all_ = Core::Current().State<Schedules>();
  ObjectSchedule& object_ = ScheduleOf(state_);
  isa::Plan plan_;
};

}  // namespace

void ScheduleProduct(const MatmulState& state, Site site) {
  if (!IsTimed()) return;
  ObjectSchedule& object = ScheduleOf(state);
  for (Cache& cache : object.caches) std::ranges::fill(cache.pieces, Piece());
  object.first_reply = 0;
  if (object.accumulators == 0) TileScheduler(state, site).MapBuffers();
}

ScheduledTile::ScheduledTile(const MatmulState& state, const MatmulMatrices& matrices, const MatmulTile& tile,
                             bool accumulates, Site site) {
  if (!IsTimed()) return;
  Recorder::Current()->EnterMatmul();
  TileScheduler(state, site).Multiply(matrices, tile, accumulates);
}

ScheduledTile::ScheduledTile(const MatmulState& state, const MatmulTile& tile, Space destination, Site site)
    : storing_(&state), site_(site) {
  if (!IsTimed()) return;
  // Results come to UB by way of GM, unless the cube core can write there.
  if (destination == Space::kUb && OnVectorCore() && !CubeWorksInStrips())
    fetched_bytes_ = ByteSize(state.traits->c.type, uint64_t{tile.rows} * tile.columns);
  Recorder::Current()->EnterMatmul();
  TileScheduler(state, site).BeginStore();
}

ScheduledTile::~ScheduledTile() {
  if (!IsTimed()) return;
  if (storing_ != nullptr) TileScheduler(*storing_, site_).EndStore();
  Recorder::Current()->LeaveMatmul();
  if (fetched_bytes_ > 0) TileScheduler(*storing_, site_).FetchResults(fetched_bytes_);
}

void ScheduleAwait(const MatmulState& state, Site site) {
  if (!IsTimed()) return;
  const ObjectSchedule& object = ScheduleOf(state);
  const uint64_t next = state.in_workspace ? object.first_reply + state.fetched : object.last_reply;
  Recorder& recorder = *Recorder::Current();
  recorder.Record({.line = recorder.LineOf(site, "Matmul waits for the cube core", Pipe::kScalar),
                   .action = Action::kAwait,
                   .value = std::min(next, object.last_reply)});
}

}  // namespace ascsim::facade
