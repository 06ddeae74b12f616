// Cube cores that serve the messages of vector cores.
#include "observers/check/twins.h"
#include "support/cube.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

struct alignas(64) RowRequest {
  CubeGroupMsgHead head;
  uint8_t merged = 0;  // Fake messages that follow.
  bool publishes = true;
  half* row = nullptr;
  half* matrix = nullptr;
  float* result = nullptr;
};

constexpr uint32_t kGroupSide = 16;

template <class Object, class Message>
struct RowServer {
  static void Init(RowServer& self, Object& object, GM_ADDR) {
    self.tiling = PlainTiling({1, kGroupSide, kGroupSide});
    object.SetSubBlockIdx(0);
    object.Init(&self.tiling);
  }

  static void Call(Object& object, Message* message, CubeResGroupHandle<Message>& handle) {
    GlobalTensor<half> row;
    GlobalTensor<half> matrix;
    GlobalTensor<float> result;
    row.SetGlobalBuffer(message->row);
    matrix.SetGlobalBuffer(message->matrix);
    result.SetGlobalBuffer(message->result);
    object.SetTensorA(row);
    object.SetTensorB(matrix);
    object.IterateAll(result);
    if (message->publishes) Sync<HardEvent::FIX_S>();
    const uint8_t merged = message->merged;
    handle.FreeMessage(message);
    for (uint8_t i = 1; i <= merged; ++i) handle.FreeMessage(message + i, CubeMsgState::FAKE);
    handle.SetSkipMsg(merged);
  }

  TCubeTiling tiling;
};

class CubeGroup : public testing::Test {
 protected:
  static constexpr uint32_t kRows = 18;

  // Two of three cube cores serve the first three vector cores: one has two queues, and the other one.
  LaunchResult Run(const std::function<void(CubeResGroupHandle<RowRequest>&)>& client, uint8_t filling = 0) const {
    const Gm<uint8_t> queues(std::vector<uint8_t>(sizeof(RowRequest) * 2 * 2 * 4, filling), "queues");
    return Launch(Blocks(3, KernelType::kMix1To2), [&] {
      TPipe pipe;
      KfcWorkspace workspace(queues.address());
      auto handle = CreateCubeResGroup<0, MatmulImpl<Matrix<half>, Matrix<half>, Matrix<float>>, RowServer, RowRequest>(
          workspace, 2, 4, 3, nullptr);
      EXPECT_EQ(workspace.GetKfcWorkspace(), queues.address() + queues.size());
      if (ASCEND_IS_AIC || GetBlockIdx() >= 3) return;
      handle.AssignQueue(GetBlockIdx());
      client(handle);
      handle.SetQuit(handle.AllocMessage());
    });
  }

  RowRequest Request(int64_t row, uint8_t merged = 0, bool publishes = true) const {
    return {{CubeMsgState::VALID, 0},
            merged,
            publishes,
            reinterpret_cast<half*>(a_.address()) + row * kGroupSide,
            reinterpret_cast<half*>(b_.address()),
            reinterpret_cast<float*>(c_.address()) + row * kGroupSide};
  }

  const Gm<half> a_{RandomValues<half>(size_t{kRows} * kGroupSide, 1)};
  const Gm<half> b_{RandomValues<half>(size_t{kGroupSide} * kGroupSide, 2)};
  const Gm<float> c_{std::vector<float>(size_t{kRows} * kGroupSide), "c"};
  const std::vector<float> product_ = ExpectedProduct(a_.values(), b_.values(), {kRows, kGroupSide, kGroupSide});
};

TEST_F(CubeGroup, ServesMoreMessagesThanItsQueuesHold) {
  const LaunchResult result = Run([&](auto& handle) {
    for (int64_t row = GetBlockIdx(); row < kRows; row += 3) handle.PostMessage(handle.AllocMessage(), Request(row));
  });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  EXPECT_EQ(Bits(c_.values()), Bits(product_));
}

TEST_F(CubeGroup, AFakeMessageWaitsForItsNeighboursProductIfFixHasEnded) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, Severity::kError, "'c'", [&](bool fixed) {
    return Run([&](auto& handle) {
      if (GetBlockIdx() == 0) handle.PostMessage(handle.AllocMessage(), Request(0, 1, fixed));
      if (GetBlockIdx() != 1) return;
      EXPECT_TRUE(handle.Wait(handle.PostFakeMsg(handle.AllocMessage())));
      const float first = BLAMED(c_.tensor().GetValue(0));
      EXPECT_EQ(first, product_[0]);
    });
  });
}

TEST_F(CubeGroup, NeedsAZeroedWorkspace) {
  EXPECT_THAT(Run([](auto&) {}, 1).diagnostics, testing::Contains(IsFatal(Code::kDeadlock, "not zeroed")));
}

}  // namespace
}  // namespace ascsim::test
