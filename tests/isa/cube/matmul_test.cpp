// The Matmul object's layouts and calls.
#include "observers/check/twins.h"
#include "support/cube.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using enum TPosition;
using enum CubeFormat;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr ProductShape kShape = {48, 80, 64};
constexpr size_t kResults = size_t{kShape.m} * kShape.n;

template <typename T>
std::vector<T> InStrips(const std::vector<T>& matrix, size_t columns, size_t width = 32 / sizeof(T)) {
  const size_t rows = matrix.size() / columns;
  std::vector<T> strips(matrix.size());
  for (size_t i = 0; i < matrix.size(); ++i) {
    strips[i % columns / width * rows * width + i / columns * width + i % width] = matrix[i];
  }
  return strips;
}

using Plain = Matmul<Matrix<half>, Matrix<half>, Matrix<float>>;

// Runs `body` on a registered object, in the one vector core of a mixed kernel.
template <typename Object, typename Body>
LaunchResult WithObject(Body&& body, const TCubeTiling& tiling = PlainTiling(kShape),
                        const LaunchConfig& config = Blocks(1, KernelType::kMix1To1)) {
  return Launch(config, [&] {
    TPipe pipe;
    Object object;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling);
    body(object);
  });
}

class MatmulObject : public testing::Test {
 protected:
  template <typename Object>
  void SetFactors(Object& object) const {
    object.SetTensorA(a_gm_.tensor());
    object.SetTensorB(b_gm_.tensor());
  }

  void ExpectResult(const LaunchResult& result, const std::vector<float>& expected) const {
    EXPECT_THAT(result.diagnostics, IsEmpty());
    EXPECT_EQ(Bits(c_.values()), Bits(expected));
  }

  const std::vector<half> a_ = RandomValues<half>(size_t{kShape.m} * kShape.k, 1);
  const std::vector<half> b_ = RandomValues<half>(size_t{kShape.k} * kShape.n, 2);
  const std::vector<float> product_ = ExpectedProduct(a_, b_, kShape);
  const Gm<half> a_gm_{a_, "a"};
  const Gm<half> b_gm_{b_, "b"};
  const Gm<float> c_{std::vector<float>(kResults, 1), "c"};
};

template <typename T, CubeFormat kFormat>
void ExpectEveryTransposition() {
  constexpr ProductShape kWhole = {32, 96, 64};
  const auto a = RandomValues<T>(size_t{kWhole.m} * kWhole.k, 1);
  const auto b = RandomValues<T>(size_t{kWhole.k} * kWhole.n, 2);
  auto expected = ExpectedProduct(a, b, kWhole);
  if (kFormat == NZ) expected = InStrips(expected, kWhole.n, 16);
  const auto stored = [](const std::vector<T>& matrix, size_t columns, bool transposed) {
    const std::vector<T> turned = transposed ? Transposed(matrix, columns) : matrix;
    return kFormat == NZ ? InStrips(turned, transposed ? matrix.size() / columns : columns) : turned;
  };
  for (const int form : {0, 1, 2, 3}) {
    const Gm<T> a_gm(stored(a, kWhole.k, form % 2 == 1));
    const Gm<T> b_gm(stored(b, kWhole.n, form / 2 == 1));
    const Gm<AccumulatorFor<T>> c(expected.size());
    const auto tile_by_tile = [&](auto& object) {
      object.SetTensorA(a_gm.tensor(), form % 2 == 1);
      object.SetTensorB(b_gm.tensor(), form / 2 == 1);
      while (object.Iterate()) object.GetTensorC(c.tensor());
    };
    using Object = Matmul<Matrix<T, kFormat>, Matrix<T, kFormat>, Matrix<AccumulatorFor<T>, kFormat>>;
    EXPECT_THAT(WithObject<Object>(tile_by_tile, PlainTiling(kWhole, {16, 48, 32})).diagnostics, IsEmpty());
    EXPECT_EQ(Bits(c.values()), Bits(expected)) << form;
  }
}

TEST_F(MatmulObject, ReadsEitherFormatEitherWayRound) {
  ExpectEveryTransposition<float, ND>();
  ExpectEveryTransposition<float, NZ>();
  ExpectEveryTransposition<int8_t, ND>();
  ExpectEveryTransposition<int8_t, NZ>();
}

TEST_F(MatmulObject, TakesAHalfBiasOnceAndAddsAtomically) {
  const auto bias = RandomValues<half>(kShape.n, 3);
  const Gm<half> bias_gm(bias);
  std::vector<float> expected = ExpectedProduct(a_, b_, kShape, {bias.begin(), bias.end()});
  for (size_t i = 0; i < kResults; ++i) expected[i] += product_[i];
  ExpectResult(WithObject<Matmul<Matrix<half>, Matrix<half>, Matrix<float>, Matrix<half>>>([&](auto& object) {
                 object.SetBias(bias_gm.tensor());
                 for (const uint8_t atomic : {0, 1}) {
                   SetFactors(object);
                   object.IterateAll(c_.tensor(), atomic);
                 }
               }),
               expected);
}

TEST_F(MatmulObject, ContinuesPartialSumsBitForBit) {
  const auto in_two_halves = [&](Plain& object) {
    object.SetSingleShape(kShape.m, kShape.n, kShape.k / 2);
    for (const uint32_t k : {0U, kShape.k / 2}) {
      object.SetTensorA(a_gm_.tensor()[k]);
      object.SetTensorB(b_gm_.tensor()[k * kShape.n]);
      object.Iterate(k > 0);
    }
    object.GetTensorC(c_.tensor());
  };
  ExpectResult(WithObject<Plain>(in_two_halves, PlainTiling(kShape, kShape)), product_);
}

TEST_F(MatmulObject, IteratesInTheTilingsOrderThroughUb) {
  using Object = Matmul<Matrix<half, ND, VECOUT>, Matrix<half>, Matrix<float, ND, VECIN>>;
  const Gm<float> workspace(kResults);
  for (const int form : {0, 1, 2, 3}) {
    TCubeTiling tiling = PlainTiling(kShape, {16, 16, 32});
    tiling.iterateOrder = form % 2;
    const auto tile_by_tile = [&](Object& object) {
      const LocalTensor<half> a = Load(a_gm_);
      object.SetTensorA(a);
      PipeBarrier<PIPE_ALL>();
      Duplicate(a, half(0), a.GetSize());  // The object has its own copy.
      object.SetTensorB(b_gm_.tensor());
      object.SetWorkspace(workspace.tensor());
      const LocalTensor<float> tile = Ub<float>(256);
      for (uint32_t i = 0; form < 2 ? object.Iterate() : object.Iterate<false>(); ++i) {
        object.GetTensorC(tile, 0, true);
        const uint32_t offset = form % 2 == 0 ? i % 3 * 16 * kShape.n + i / 3 * 16 : i / 5 * 16 * kShape.n + i % 5 * 16;
        Sync<HardEvent::V_MTE3>();
        DataCopy(c_.tensor()[offset], tile, {16, 2, 0, (kShape.n - 16) / 8});
        Sync<HardEvent::MTE3_MTE2>();
      }
    };
    ExpectResult(WithObject<Object>(tile_by_tile, tiling), product_);
  }
}

TEST_F(MatmulObject, ReadsAnOperandFromItsQueueInL1) {
  ExpectResult(WithObject<Matmul<Matrix<half, NZ, TPosition::TSCM>, Matrix<half>, Matrix<float>>>([&](auto& object) {
                 AscendC::TSCM<GM> queue;
                 GetTPipePtr()->InitBuffer(queue, 1, a_.size() * 2);
                 const auto a = queue.AllocTensor<half>();
                 DataCopy(a, a_gm_.tensor(), Nd2NzParams(1, kShape.m, kShape.k, 0, kShape.k, kShape.m, 1, 0));
                 queue.EnQue(a);
                 object.SetTensorA(queue.DeQue<half>());
                 object.SetTensorB(b_gm_.tensor());
                 object.IterateAll(c_.tensor());
                 queue.FreeTensor(a);
               }),
               product_);
}

TEST_F(MatmulObject, ReadsAnOperandThatWasPaddedFromUbToL1) {
  // Half of each row of A, with the rows in GM 8 bytes apart.
  constexpr ProductShape kHalf = {kShape.m, kShape.n, kShape.k / 2};
  std::vector<half> left;
  for (size_t i = 0; i < a_.size(); ++i) {
    if (i % kShape.k < kHalf.k) left.push_back(a_[i]);
  }
  const auto through_l1 = [&](auto& object) {
    const LocalTensor<half> ub = Ub<half>(a_.size());
    DataCopy<half>(ub, a_gm_.tensor(), DataCopyParams(1, a_.size() / 16, 0, 0), DataCopyEnhancedParams());
    const LocalTensor<half> l1(TPosition::TSCM, 0, left.size());
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(l1, ub, {kHalf.m, 2 * kHalf.k, 2, 8, 0},
                Nd2NzParams(1, kHalf.m, kHalf.k, 0, kHalf.k + 4, kHalf.m, 1, 0));
    PipeBarrier<PIPE_ALL>();
    object.SetTensorA(l1);
    object.SetTensorB(b_gm_.tensor());
    object.IterateAll(c_.tensor());
  };
  ExpectResult(WithObject<Matmul<Matrix<half, NZ, TPosition::TSCM>, Matrix<half>, Matrix<float>>>(through_l1,
                                                                                                  PlainTiling(kHalf)),
               ExpectedProduct(left, {b_.begin(), b_.begin() + kHalf.k * kHalf.n}, kHalf));
}

void CopyBlockOfA(const LocalTensor<int8_t>& l1, const void* gm, int row, int column, int rows, int depth,
                  uint64_t pitch, uint64_t base) {
  GlobalTensor<half> a;
  a.SetGlobalBuffer(static_cast<const half*>(gm));
  DataCopy(l1.ReinterpretCast<half>(), a[(row * pitch + column) * base],
           Nd2NzParams(1, rows, depth, 0, pitch, rows, 1, 0));
}

void StoreWithRelu(const void* gm, const LocalTensor<int8_t>& l0c, const void* params, uint64_t, uint64_t) {
  const auto& tile = *static_cast<const DataCopyOutParams*>(params);
  GlobalTensor<float> c;
  c.SetGlobalBuffer(static_cast<const float*>(gm));
  const uint16_t rows = tile.burstLen / 2;
  Fixpipe(c, l0c.ReinterpretCast<float>(), {tile.oriNSize, rows, rows, tile.dstStride, true});
}

TEST_F(MatmulObject, CallsBackAndLeavesOutATriangle) {
  std::vector<float> expected = product_;
  for (size_t i = 0; i < kResults; ++i) {
    expected[i] = i / kShape.n / 32 > i % kShape.n / 48 ? 1 : std::max(0.0F, expected[i]);
  }
  using Object = MatmulImpl<Matrix<half>, Matrix<half>, Matrix<float>, Matrix<float>, CFG_NORM,
                            MatmulCallBackFunc<StoreWithRelu, CopyBlockOfA>, Impl::Detail::TrianUpperMatmulPolicy>;
  ExpectResult(WithObject<Object>([&](Object& object) {
                 object.SetUserDefInfo(kShape.k);
                 object.SetSelfDefineData(32);
                 SetFactors(object);
                 object.IterateAll(c_.tensor());
               }),
               expected);
}

constexpr MatmulConfig kTwoMasters = GetMDLConfig(false, false, 0, false, false, false, false, true, true, false, true);

TEST_F(MatmulObject, SharedByBothVectorCoresComputesOnce) {
  using Shared = MatmulType<GM, ND, half, false, LayoutMode::NONE, true>;
  std::vector<float> expected = c_.values();
  const auto add_and_read = [&](auto& object) {
    SetFactors(object);
    object.IterateAll(c_.tensor(), 1);
    if ASCEND_IS_AIV
      Load(c_);
  };
  for (size_t i = 0; i < kResults; ++i) expected[i] += product_[i];
  ExpectResult(WithObject<Matmul<Shared, Shared, Matrix<float>>>(add_and_read, PlainTiling(kShape),
                                                                 Blocks(1, KernelType::kMix1To2)),
               expected);
  for (size_t i = 0; i < kResults; ++i) expected[i] += product_[i];
  ExpectResult(WithObject<Matmul<Shared, Shared, Matrix<float>, Matrix<float>, kTwoMasters>>(
                   add_and_read, PlainTiling(kShape), Blocks(1, KernelType::kMix1To2)),
               expected);
}

TEST_F(MatmulObject, QuantisesByOneWordOrByColumn) {
  constexpr ProductShape kSmall = {1, 3, 2};
  const Gm<int8_t> a(std::vector<int8_t>{2, 3});
  const Gm<int8_t> b(std::vector<int8_t>{1, 2, 3, 10, 20, -30});
  const Gm<uint64_t> words(std::vector<uint64_t>{BitsOf(1.0F), BitsOf(0.25F), BitsOf(2.0F)});
  const Gm<half> c(6);
  const auto both = [&](auto& object) {
    object.SetTensorA(a.tensor());
    object.SetTensorB(b.tensor());
    object.SetQuantScalar(BitsOf(0.5F));
    object.IterateAll(c.tensor());
    object.SetQuantVector(words.tensor());
    object.IterateAll(c.tensor()[3]);
  };
  EXPECT_THAT((WithObject<Matmul<Matrix<int8_t>, Matrix<int8_t>, Matrix<half>>>(both, PlainTiling(kSmall)).diagnostics),
              IsEmpty());
  EXPECT_THAT(c.values(), ElementsAre(16, 32, -42, 32, 16, -168));
}

// Three matrices of A meet one of B. Their rows follow each other, or are interleaved.
template <LayoutMode kLayout>
void ExpectBatches(const std::vector<half>& a, const std::vector<half>& b, const std::vector<float>& product) {
  const auto laid_out = [](const auto& matrices, size_t columns) {
    auto result = matrices;
    for (size_t i = 0; i < result.size() && kLayout == LayoutMode::BSNGD; ++i) {
      result[(i / columns % 16 * 3 + i / columns / 16) * columns + i % columns] = matrices[i];
    }
    return result;
  };
  TCubeTiling tiling = PlainTiling({16, kShape.n, kShape.k});
  tiling.ALayoutInfoG = tiling.CLayoutInfoG = kLayout == LayoutMode::BSNGD ? 3 : 1;
  const Gm<half> a_gm(laid_out(a, kShape.k));
  const Gm<half> b_gm(b);
  const Gm<float> c(kResults);
  using Factor = MatmulType<GM, ND, half, false, kLayout>;
  const auto batches = [&](auto& object) {
    object.SetTensorA(a_gm.tensor());
    object.SetTensorB(b_gm.tensor());
    object.IterateBatch(c.tensor(), 3, 1, false);
  };
  EXPECT_THAT(
      (WithObject<Matmul<Factor, Factor, MatmulType<GM, ND, float, false, kLayout>>>(batches, tiling).diagnostics),
      IsEmpty());
  EXPECT_EQ(Bits(c.values()), Bits(laid_out(product, kShape.n)));
}

TEST_F(MatmulObject, BroadcastsOverBatches) {
  ExpectBatches<LayoutMode::NORMAL>(a_, b_, product_);
  ExpectBatches<LayoutMode::BSNGD>(a_, b_, product_);
}

TEST_F(MatmulObject, FetchesInterleavedBatchesFromItsWorkspace) {
  // Each row of A and C is a batch of its own, three to a position.
  TCubeTiling tiling = PlainTiling({16, kShape.n, kShape.k});
  tiling.ALayoutInfoG = tiling.CLayoutInfoG = 3;
  std::vector<half> b;
  for (int copy = 0; copy < 3; ++copy) b.insert(b.end(), b_.begin(), b_.end());
  const Gm<half> b_gm(b);
  const Gm<float> workspace(kResults);
  using Factor = MatmulType<GM, ND, half, false, LayoutMode::BSNGD>;
  const auto one_by_one = [&](auto& object) {
    const LocalTensor<float> c = Ub<float>(kResults);
    object.SetTensorA(a_gm_.tensor());
    object.SetTensorB(b_gm.tensor());
    object.SetWorkspace(workspace.tensor());
    object.template IterateNBatch<false>(3, 1, 1, false);
    for (uint32_t batch = 0; batch < 3; ++batch) object.template GetBatchTensorC<false>(c[batch * kShape.n], 1, 1);
    Store(c_, c);
  };
  ExpectResult(
      WithObject<Matmul<Factor, Factor, MatmulType<VECIN, ND, float, false, LayoutMode::BSNGD>>>(one_by_one, tiling),
      product_);
}

// Two products of ones, with no SetBatchNum.
LaunchResult BatchesOfInt8(uint32_t k, const Gm<int32_t>& c) {
  matmul_tiling::BatchMatmulTiling search;
  const auto depth = static_cast<int32_t>(k);
  search.SetAType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, matmul_tiling::DataType::DT_INT8);
  search.SetBType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, matmul_tiling::DataType::DT_INT8);
  search.SetCType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, matmul_tiling::DataType::DT_INT32);
  search.SetShape(32, 32, depth);
  search.SetOrgShape(32, 32, depth);
  search.SetBatchInfoForNormal(2, 2, 32, 32, depth);
  search.SetBatchNum(2);
  TCubeTiling tiling;
  EXPECT_EQ(search.GetTiling(tiling), 0);
  const Gm<int8_t> ones(std::vector<int8_t>(size_t{2} * 32 * k, 1));
  using Factor = MatmulType<GM, ND, int8_t, false, LayoutMode::NORMAL>;
  const auto on_the_cube = [&](auto& object) {
    object.SetTensorA(ones.tensor());
    object.SetTensorB(ones.tensor());
    object.IterateBatch(c.tensor(), false, 0, false);
  };
  return WithObject<MatmulImpl<Factor, Factor, MatmulType<GM, ND, int32_t, false, LayoutMode::NORMAL>>>(
      on_the_cube, tiling, Blocks(1, KernelType::kCube));
}

TEST(MatmulBatches, OfInt8NeedAKThatPadsAlikeTo16AndTo32) {
  const Gm<int32_t> c(size_t{2} * 32 * 32);
  EXPECT_THAT(BatchesOfInt8(50, c).diagnostics, testing::IsEmpty());
  EXPECT_THAT(c.values(), testing::Each(50));
  EXPECT_THAT(BatchesOfInt8(48, c).diagnostics, testing::ElementsAre(HasCode(Code::kBadArgument)));
}

constexpr MatmulConfig kInPairs = GetNormalConfig(false, false, false, BatchMode::BATCH_LESS_THAN_L1, true,
                                                  IterateOrder::ORDER_M, ScheduleType::OUTER_PRODUCT);

TEST_F(MatmulObject, AnOuterProductIteratesOverPairsOfTiles) {
  TCubeTiling tiling = PlainTiling(kShape, {32, 16, 32});
  tiling.stepN = 3;
  int iterations = 0;
  const auto in_pairs = [&](auto& object) {
    SetFactors(object);
    for (; object.Iterate(); ++iterations) object.GetTensorC(c_.tensor());
  };
  ExpectResult(WithObject<MatmulImpl<Matrix<half>, Matrix<half>, Matrix<float>, Matrix<float>, kInPairs>>(
                   in_pairs, tiling, Blocks(1, KernelType::kCube)),
               product_);
  EXPECT_EQ(iterations, 2 * 3);  // Each row of five tiles is a pair, a single one, and a pair.
}

constexpr MatmulApiStaticTiling kConstants =
    GetMatmulApiTiling<Matrix<half>, Matrix<half>, Matrix<float>, Matrix<float>>(
        GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{kShape.m, kShape.n, kShape.k, 16, 16, 32}));

TEST_F(MatmulObject, ConstantsReplaceTheTilingAndABiasCanBeDropped) {
  const Gm<float> bias(std::vector<float>(kShape.n, 5));
  const auto whole = [&](auto& object) {
    object.SetBias(bias.tensor());
    object.ClearBias();
    SetFactors(object);
    object.IterateAll(c_.tensor());
  };
  ExpectResult(WithObject<MatmulImpl<Matrix<half>, Matrix<half>, Matrix<float>, Matrix<float>, kConstants>>(
                   whole, TCubeTiling(), Blocks(1, KernelType::kCube)),
               product_);
  EXPECT_TRUE(kConstants.cfg.doMultiDataLoad && GetSpecialMDLConfig().doSpecialMDL &&
              !GetSpecialMDLConfig().doMultiDataLoad);
  EXPECT_TRUE(GetIBShareNormConfig(false, false, false, BatchMode::NONE, true).enableDoubleCache);
  EXPECT_EQ(GetBasicConfig(16, 32, 64).basicN, 32U);
}

TEST_F(MatmulObject, LeavesALocalWorkspaceAlone) {
  const std::vector<uint8_t> bytes = Iota<uint8_t>(256);
  const Gm<uint8_t> scratch(bytes);
  const auto whole = [&](Plain& object) {
    const LocalTensor<uint8_t> local = Load(scratch);
    object.SetLocalWorkspace(local);
    SetFactors(object);
    object.IterateAll(c_.tensor());
    Store(scratch, local);
  };
  ExpectResult(WithObject<Plain>(whole), product_);
  EXPECT_EQ(scratch.values(), bytes);
}

TEST_F(MatmulObject, FetchesTilesAsynchronously) {
  const Gm<float> workspace(kResults);
  const auto strips = [&](auto& object) {
    const LocalTensor<float> c = Ub<float>(kResults);
    SetFactors(object);
    object.SetWorkspace(workspace.address(), kResults * 4);
    for (uint32_t i = 0; object.template Iterate<false>(); ++i) object.AsyncGetTensorC(c[i * 16 * kShape.n]);
    object.WaitGetTensorC();
    Store(c_, c);
  };
  ExpectResult(WithObject<Matmul<Matrix<half>, Matrix<half>, Matrix<float, ND, VECIN>>>(
                   strips, PlainTiling(kShape, {16, kShape.n, 32})),
               product_);
}

TEST_F(MatmulObject, TakesItsBatchesFromTheHostsTiling) {
  matmul_tiling::BatchMatmulTiling search;
  search.SetOrgShape(16, kShape.n, kShape.k);
  search.SetBatchInfoForNormal(3, 1, 16, kShape.n, kShape.k);
  search.SetBatchNum(3);
  TCubeTiling t;
  ASSERT_EQ(search.GetTiling(t), 0);
  EXPECT_THAT((std::array{t.BatchNum, t.ALayoutInfoB, t.ALayoutInfoD, t.BLayoutInfoB, t.BLayoutInfoS, t.CLayoutInfoB}),
              ElementsAre(3, 3, 64, 1, 80, 3));
  using Factor = MatmulType<GM, ND, half, false, LayoutMode::NORMAL>;
  using Result = MatmulType<GM, ND, float, false, LayoutMode::NORMAL>;
  const auto on_the_cube = [&](auto& object) {
    SetFactors(object);
    object.SetBatchNum(3, 1);
    object.IterateBatch(c_.tensor(), false, 0, false);
  };
  ExpectResult(WithObject<MatmulImpl<Factor, Factor, Result>>(on_the_cube, t, Blocks(1, KernelType::kCube)), product_);

  const Gm<float> workspace(kResults);
  const auto asynchronously = [&](auto& object) {
    SetFactors(object);
    object.SetWorkspace(workspace.tensor());
    object.template IterateNBatch<false, true>(1, 3, 1, false);
    object.WaitIterateBatch();
    Load(workspace);
    EXPECT_EQ(object.GetBatchC(3, 1).GetValue(kResults - 1), product_.back());
  };
  EXPECT_THAT((WithObject<Matmul<Factor, Factor, Result>>(asynchronously, t).diagnostics), IsEmpty());
}

TEST_F(MatmulObject, RoundsToHf32AndSkipsTheZerosOfASparseB) {
  const Gm<float> x(std::vector<float>{1 + 0x1p-13F});
  const Gm<float> y(1);
  const auto square = [&](auto& object) {
    object.SetHF32(true);
    object.SetTensorA(x.tensor());
    object.SetTensorB(x.tensor());
    object.IterateAll(y.tensor());
  };
  WithObject<Matmul<Matrix<float>, Matrix<float>, Matrix<float>>>(square, PlainTiling({1, 1, 1}));
  EXPECT_THAT(y.values(), ElementsAre(1));

  // The pairs of indices (2, 2) and (0, 1) choose values 2, 3, 4 and 6 of every eight.
  const Gm<int8_t> a(Iota<int8_t>(64));
  const Gm<int8_t> ones(std::vector<int8_t>(32, 1));
  const Gm<uint8_t> indices(std::vector<uint8_t>(128, 0b01001010));
  const Gm<int32_t> sum(1);
  const auto sparse = [&](auto& object) {
    object.SetTensorA(a.tensor());
    object.SetTensorB(ones.tensor(), true);
    object.SetSparseIndex(indices.tensor());
    object.IterateAll(sum.tensor());
  };
  using Object = Matmul<Matrix<int8_t>, SparseMatmulType<GM, GM, ND, int8_t, true>, Matrix<int32_t>>;
  EXPECT_THAT(WithObject<Object>(sparse, PlainTiling({1, 1, 64}, {16, 32, 64})).diagnostics, IsEmpty());
  EXPECT_THAT(sum.values(), ElementsAre(8 * (2 + 3 + 4 + 6) + 4 * 8 * 28));
}

TEST_F(MatmulObject, SumsAScalarRowIntoAlignedRows) {
  const Gm<half> b(Iota<half>(6, 1));
  const Gm<float> c(8);
  const auto column_sums = [&](auto& object) {
    const LocalTensor<float> sums = Ub<float>(8);
    object.SetTensorA(half(1));
    object.SetTensorB(b.tensor());
    object.IterateAll(sums);
    Store(c, sums);
  };
  using Object = Matmul<Matrix<half, SCALAR>, Matrix<half>, Matrix<float, ND_ALIGN, VECIN>>;
  EXPECT_THAT(WithObject<Object>(column_sums, PlainTiling({1, 3, 2})).diagnostics, IsEmpty());
  EXPECT_THAT(c.values(), ElementsAre(5, 7, 9, 0, 0, 0, 0, 0));
}

TEST_F(MatmulObject, ReadingPastItsInputIsTheCallersFault) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, Severity::kError, "'b'", [&](bool fixed) {
    return WithObject<Plain>([&](Plain& object) {
      constexpr int kStart = 48;
      object.SetTail(1, -1, std::min<int>(32, kShape.k - (fixed ? kStart : 0)));
      object.SetTensorA(a_gm_.tensor()[kStart]);
      object.SetTensorB(b_gm_.tensor()[size_t{kStart} * kShape.n]);
      BLAMED(object.IterateAll(c_.tensor()));
    });
  });
}

TEST_F(MatmulObject, AnActivationRacesTheCopyOutOfItsResult) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, Severity::kError, "V_MTE3", [&](bool fixed) {
    return WithObject<Matmul<Matrix<half>, Matrix<half>, Matrix<float, ND, VECIN>>>([&](auto& object) {
      const LocalTensor<float> c = Ub<float>(kResults);
      SetFactors(object);
      object.IterateAll(c);
      Sync<HardEvent::V_MTE3>();
      NOTED(Relu(c, c, kResults));
      if (fixed) Sync<HardEvent::V_MTE3>();
      BLAMED(DataCopy(c_.tensor(), c, kResults));
    });
  });
}

TEST_F(MatmulObject, AnAsynchronousResultNeedsItsWait) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, Severity::kError, "Fixpipe", [&](bool fixed) {
    return WithObject<Plain>([&](Plain& object) {
      SetFactors(object);
      NOTED(object.IterateAll<false>(c_.tensor(), 0, false, true));
      if (fixed) object.WaitIterateAll();
      BLAMED(Load(c_));
    });
  });
}

TEST_F(MatmulObject, OnTheCubeCoreItsResultIsPublishedByFix) {
  using Object = MatmulImpl<Matrix<half>, Matrix<half>, Matrix<float>>;
  ExpectOnlyWhenFaulty(Code::kCoreRace, Severity::kError, "'c'", [&](bool fixed) {
    return WithObject<Object>([&](Object& object) {
      SetFactors(object);
      NOTED(object.IterateAll(c_.tensor()));
      if ASCEND_IS_AIC
        return fixed ? CrossCoreSetFlag<2, PIPE_FIX>(8) : CrossCoreSetFlag<2, PIPE_MTE2>(8);
      CrossCoreWaitFlag(8);
      BLAMED(Load(c_));
    });
  });
}

TEST_F(MatmulObject, OnTheCubeCoreTheNextProductDoesNotWaitForFix) {
  const Gm<half> square(size_t{32} * 32, "square");
  const Gm<half> cube(square.size());
  const auto twice = [&](bool fixed) {
    const auto chain = [&](auto& object) {
      SetFactors(object);
      NOTED(object.IterateAll(square.tensor()));
      if (fixed) Sync<HardEvent::FIX_MTE2>();
      object.SetTensorA(square.tensor());
      BLAMED(object.IterateAll(cube.tensor()));
    };
    return WithObject<MatmulImpl<Matrix<half>, Matrix<half>, Matrix<half>>>(chain, PlainTiling({32, 32, 32}),
                                                                            Blocks(1, KernelType::kCube));
  };
  ExpectOnlyWhenFaulty(Code::kPipeRace, Severity::kError, "FIX_MTE2", twice);
}

TEST_F(MatmulObject, IllegalUsesAreNamedAtTheirLine) {
  const auto expect = [&](Code code, const char* text, const TCubeTiling& tiling,
                          KernelType type = KernelType::kMix1To1) {
    const auto whole = [&](Plain& object) { BLAMED(SetFactors(object), object.IterateAll(c_.tensor())); };
    const Diagnostics found = WithObject<Plain>(whole, tiling, Blocks(1, type)).diagnostics;
    ASSERT_THAT(found, ElementsAre(IsFatal(code, text)));
    EXPECT_EQ(found[0].where.file, __FILE__);
  };
  expect(Code::kOutOfMemory, "L0A is full", PlainTiling(kShape, {256, 16, 256}));
  expect(Code::kOutOfMemory, "L0B is full", PlainTiling(kShape, {16, 256, 256}));
  expect(Code::kOutOfMemory, "L0C is full", PlainTiling(kShape, {256, 256, 16}));
  expect(Code::kBadArgument, "no usable tiling", PlainTiling(kShape, {0, 0, 0}));
  expect(Code::kBadArgument, "must be above 0", PlainTiling({16, 0, 16}));
  expect(Code::kBadArgument, "needs a cube core", PlainTiling(kShape), KernelType::kVector);

  const Gm<int8_t> bytes(RandomValues<int8_t>(b_.size(), 1));
  const LaunchResult mixed_types = WithObject<Matmul<Matrix<half>, Matrix<int8_t>, Matrix<float>>>([&](auto& object) {
    object.SetTensorA(a_gm_.tensor());
    object.SetTensorB(bytes.tensor());
    BLAMED(object.IterateAll(c_.tensor()));
  });
  ASSERT_THAT(mixed_types.diagnostics, ElementsAre(IsFatal(Code::kBadArgument, "half and int8_t")));
  EXPECT_EQ(mixed_types.diagnostics[0].where.line, blamed_line);
}

}  // namespace
}  // namespace ascsim::test
