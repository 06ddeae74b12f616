// A Matmul object without its types. The runtime holds the code; the state is plain data inside the kernel's object.
#pragma once

#include "basic/tensor.h"
#include "lib/matmul/config.h"

namespace ascsim::facade {

struct MatmulSide {
  DType type;
  AscendC::TPosition position;
  CubeFormat format;
  LayoutMode batch_layout;
  bool may_transpose;
};

// Which tiles of C are computed.
enum class Triangle : uint8_t { kWhole, kUpper, kLower };

// How a tile is shared out between the UBs of two vector cores. Objects that they share cut it by rows by default.
enum class TileCut : uint8_t { kDefault, kByRows, kByColumns };

struct MatmulTraits {
  using CopyIn = void (*)(const AscendC::LocalTensor<int8_t>&, const void*, int, int, int, int, uint64_t, uint64_t);
  using CopyOut = void (*)(const void*, const AscendC::LocalTensor<int8_t>&, const void*, uint64_t, uint64_t);

  MatmulSide a;
  MatmulSide b;
  MatmulSide c;
  MatmulConfig config;
  const MatmulApiStaticTiling* constants;  // Or null.
  bool sparse;
  bool shared;  // Both vector cores of a block make the same calls, for one product.
  bool remote;  // A vector core calls it, and its block's cube core does the work.
  Triangle triangle;
  CopyIn copy_a;
  CopyIn copy_b;
  CopyOut copy_c;
  MatmulSide a_scales;  // Their type is kOpaque unless it is an MX product.
  MatmulSide b_scales;
  TileCut cut;
  bool writes_l1_itself;  // Where the chip can, a vector core's operands do not pass through GM.
};

// Where results go.
struct MatmulOutput {
  Operand c;
  uint8_t atomic = 0;       // An AtomicOp.
  bool sequential = false;  // A tile is written densely at `c`, and not at its place in C.
  bool sync = true;         // A remote call returns only when the results are there.
  bool will_wait = false;   // Otherwise, whether WaitIterateAll follows.
};

struct MatmulBatch {
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t a_stride = 0;  // In elements. 0 follows the layout.
  uint32_t b_stride = 0;
  bool partial_sum = false;
};

// The calls' settings, as the runtime reads them.
struct MatmulState {
  struct Input {
    Operand memory;
    bool transposed = false;
    bool is_scalar = false;
  };

  const MatmulTraits* traits;
  int32_t flag_id = -1;  // Given on registration.
  AscendC::tiling::TCubeTiling tiling;
  int32_t c_columns = 0;  // 0 stands for N.
  Input a;
  Input b;
  Input a_scales;
  Input b_scales;
  Operand bias;
  bool bias_is_new = false;
  Operand indices;
  bool has_word = false;
  uint64_t word = 0;
  Operand words;
  bool hf32 = false;
  int32_t hf32_mode = 0;
  uint64_t user_info = 0;
  uint64_t user_data = 0;
  uint8_t sub_block = 0;
  Operand workspace;
  MatmulBatch batch;

  int64_t tiles_done = 0;  // Iterations since the operands or the shape last changed.
  Operand accumulators;    // Of the last iteration.
  bool paired = false;     // It computed two tiles.
  bool in_workspace = false;
  int64_t fetched = 0;  // Tiles or batches that were taken from the workspace.
};

enum class MatmulInput : uint8_t { kA, kB, kBias, kScalesOfA, kScalesOfB };

// Returns whether this core goes on, which a cube core that serves vector cores does not.
bool RegisterMatmul(MatmulState& state, int32_t index, Site site);
void InitMatmul(MatmulState& state, const AscendC::tiling::TCubeTiling* tiling);
// `bytes` is the size of a local tensor.
void SetMatmulInput(MatmulState& state, MatmulInput input, const Operand& memory, uint32_t bytes, bool transposed,
                    Site site);
void SetMatmulScalar(MatmulState& state, MatmulInput input, uint64_t bits, Site site);

// `accumulators` is the caller's own part of L0C, or null.
bool IterateMatmul(MatmulState& state, bool partial_sum, bool sync, const Operand* accumulators, Site site);
void StoreMatmulTile(MatmulState& state, const MatmulOutput& output, Site site);
void IterateWholeMatmul(MatmulState& state, const MatmulOutput& output, Site site);
// `loops` times the batches in state.batch.
void IterateMatmulBatches(MatmulState& state, const MatmulOutput& output, uint32_t loops, Site site);
void AwaitMatmul(MatmulState& state, Site site);

// The next results in the workspace: one tile, or that many batches.
Operand NextInMatmulWorkspace(MatmulState& state, uint32_t batches, uint64_t& count, Site site);
void FetchMatmulBatches(MatmulState& state, const Operand& ub, uint32_t batches, Site site);
void FetchMatmulResults(const Operand& ub, const Operand& gm, uint64_t bytes, bool sync, Site site);

}  // namespace ascsim::facade
