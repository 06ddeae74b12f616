// Turns one core's instructions into steps.
#pragma once

#include <unordered_map>

#include "machine/observer.h"
#include "observers/timing/barrier_use.h"
#include "observers/timing/recording.h"
#include "observers/timing/vector_work.h"

namespace ascsim {
class PipeOrder;
}

namespace ascsim::timing {

// In the `mode` of a SetFlag or a WaitFlag.
enum class EventMaker : uint8_t { kKernel, kQueue, kUnitFlag };

class Recorder final : public CoreObserver {
 public:
  // Those of events and mutexes come before. From here on they are a Matmul object's.
  static constexpr uint32_t kFirstFreeFlag = 2048;

  Recorder(Core& core, Recording& recording);
  ~Recorder() override;

  // That of the calling thread's core. Null if the launch is not timed.
  static Recorder* Current() { return current_; }

  void Before(const isa::Plan& plan) override;
  void OnSignal(const isa::Plan& plan, const Signal& signal, SyncToken token) override;
  void OnWaited(const isa::Plan& plan, SyncToken token) override;
  ByteRange UninterestingLoads(const isa::Access& load) override;
  bool IgnoresRegisters() const override { return true; }
  void OnReturn() override;

  // The rest is for calls whose instructions here are not the device's.

  const chips::Costs& costs() const { return costs_; }

  // `name` must last as long as the launch.
  uint32_t LineOf(Site site, std::string_view name, Pipe pipe);

  void SetCacheHint(uintptr_t tensor, bool of_reads, bool of_writes, bool bypasses);
  void SetCacheHintOfNextCopy(bool bypasses) { next_copy_bypasses_ = bypasses; }

  void NoteRegisterCall(const RegisterUse& use, Site site);
  void EndVectorFunction();

  // Between these two, the core's own instructions are left out but for Fixpipe, and steps are the cube core's.
  void EnterMatmul() {
    EndVectorFunction();
    ++matmul_depth_;
  }
  void LeaveMatmul() { --matmul_depth_; }

  void Record(const Step& step);
  // `step` has all but the place and the shape.
  void RecordTransfer(Step step, const isa::Access& access);
  void RecordProduct(uint32_t line, Cost issue, DType factor, bool hf32, uint32_t m, uint32_t n, uint32_t k);
  void RecordOrder(uint32_t line, Pipe from, Pipe to);
  // Returns its number, for a step that awaits it.
  uint64_t RecordReply(uint32_t line);
  void NoteBuffer(const MappedBuffer& buffer);

 private:
  static constexpr uint32_t kOwnFlag = kFirstFreeFlag - 1;  // For an event that is awaited at once.
  static constexpr uint32_t kScalarLineBytes = 64;
  static constexpr uint32_t kLongestRun = 1 << 20;

  struct KnownLine {
    const char* file = nullptr;
    const char* name = nullptr;
    uint32_t line = 0;
    Pipe pipe = Pipe::kAll;
    uint32_t number = 0;
  };

  struct KnownWork {
    std::array<uint64_t, 8> key{};
    VectorWork work;
  };

  // A function that serves several queues waits on one line for each of them in turn.
  struct WaitsOfALine {
    size_t turn = 0;
    std::array<uint64_t, 8> last{};
  };

  struct Flag {
    Pipe pipe = Pipe::kScalar;  // Of its last set,
    uint64_t time = 0;          // and when that was.
  };

  struct CacheHint {
    uintptr_t tensor = 0;
    bool reads_bypass = false;
    bool writes_bypass = false;
  };

  struct Run {
    uint32_t line = 0;
    uint32_t count = 0;
  };

  uint32_t LineOf(const isa::Plan& plan) { return LineOf(plan.instruction->site, plan.name(), plan.pipe); }
  uint32_t ChannelOf(uint64_t key, const Signal* signal);
  void Write(const Step& step);
  bool IsInFunction(Site site) const;
  void EndRun();
  void EndRequest();
  void FollowAccesses(const isa::Plan& plan);
  void OnInsertedEvents(const isa::Plan& plan);
  void OnControl(const isa::Plan& plan);
  void OnEvent(const isa::Plan& plan, Pipe pipe, uint32_t flag, bool sets, EventMaker maker);
  void OnScalarAccess(const isa::Plan& plan);
  void OnVectorWork(const isa::Plan& plan);
  void OnCopy(const isa::Plan& plan);
  void SettleGuards(const isa::Plan& plan);

  __attribute__((tls_model("initial-exec"))) static constinit thread_local Recorder* current_;

  Core& core_;
  const PipeOrder& order_;
  Recording& recording_;
  const chips::Costs& costs_;
  StepWriter own_;
  std::optional<StepWriter> served_;
  BarrierUse barriers_;
  RecordedCore& recorded_;
  uintptr_t last_read_ = 0;  // In GM,
  uint32_t rereads_ = 0;     // and how often in a row.
  uint64_t seen_ = 0;        // The core's count of instructions, at the last one that came here.

  std::array<KnownLine, 512> known_lines_;
  std::array<KnownWork, 256> known_work_;
  std::unordered_map<const GmAllocation*, uint32_t> allocations_;
  std::vector<Flag> flags_;
  std::vector<WaitsOfALine> waits_;
  std::array<uint64_t, kPipeCount + 1> last_sets_{};
  std::array<uint32_t, kPipeCount> open_guards_{};  // Lines of waits whose pipes have done nothing since.
  uint32_t open_meeting_ = 0;                       // The same for a cube core's wait for other cores.
  std::array<CacheHint, 32> hints_;
  uint32_t next_hint_ = 0;
  bool next_copy_bypasses_ = false;
  std::array<uintptr_t, 512> scalar_cache_{};

  Run run_;  // Scalar accesses that are not written yet.
  RegisterUse function_;
  uint32_t function_line_ = 0;
  Site function_site_;
  uint32_t matmul_depth_ = 0;
  bool has_open_request_ = false;
  uint64_t replies_ = 0;
};

}  // namespace ascsim::timing
