// The order of pipes, as an observer other than the checks reads it.
#include "machine/pipe_order.h"

#include "machine/core.h"
#include "support/kernel.h"

namespace ascsim::test {
namespace {

using InsertedEvents = std::vector<std::tuple<Pipe, Pipe, Opcode>>;

class EventLister : public Observer {
 public:
  std::unique_ptr<CoreObserver> Watch(Core& core) override { return std::make_unique<OfCore>(core, *this); }

  InsertedEvents events;
  size_t hazards = 0;

 private:
  class OfCore : public CoreObserver {
   public:
    OfCore(Core& core, EventLister& lister) : order_(core.TrackPipeOrder()), lister_(lister) {}

    void Before(const isa::Plan& plan) override {
      if (order_.outcome() == nullptr) return;
      lister_.hazards += order_.outcome()->hazards.size();
      for (const PipeOrder::InsertedEvent& event : order_.outcome()->events) {
        lister_.events.emplace_back(event.from, event.to, plan.instruction->opcode);
      }
    }

   private:
    const PipeOrder& order_;
    EventLister& lister_;
  };
};

TEST(PipeOrder, ShowsEachEventOfAutoSyncWithOrWithoutTheChecks) {
  const Gm<float> x(Iota<float>(8));
  const auto watch = [&](LaunchConfig config, bool auto_sync) {
    const auto lister = std::make_shared<EventLister>();
    config.auto_sync = auto_sync;
    config.run.observers = {lister};
    Launch(config, [&] {
      const auto tile = Ub<float>(8);
      AscendC::DataCopy(tile, x.tensor(), 8);
      tile.SetValue(0, tile.GetValue(1));
      AscendC::Abs(tile, tile, 8);
      tile.GetValue(2);
      tile.GetValue(3);
    });
    return std::pair(lister->events, lister->hazards);
  };
  const InsertedEvents expected = {{Pipe::kMte2, Pipe::kScalar, Opcode::kScalarLoad},
                                   {Pipe::kScalar, Pipe::kVector, Opcode::kAbs},
                                   {Pipe::kVector, Pipe::kScalar, Opcode::kScalarLoad}};
  EXPECT_THAT(watch(Blocks(1), true), testing::Pair(expected, 0));
  EXPECT_THAT(watch(Unchecked(), true), testing::Pair(expected, 0));
  EXPECT_THAT(watch(Unchecked(), false), testing::Pair(testing::IsEmpty(), 3));
}

}  // namespace
}  // namespace ascsim::test
