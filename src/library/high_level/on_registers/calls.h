// The bodies of the calls that every chip has, for one whose library is written over vector registers. Each runs
// inside Call::Run.
#pragma once

#include "high_level/filters.h"
#include "high_level/functions.h"
#include "high_level/reductions.h"
#include "library/high_level/call.h"

namespace ascsim::library::on_registers {

void Map(Call& call, const TensorArgument& dst, const TensorArgument& x, const TensorArgument& y, uint32_t count,
         const MapOptions& options);
void Arange(const TensorArgument& dst, uint64_t first, uint64_t step, int32_t count);

void SumRows(Call& call, const TensorArgument& dst, const TensorArgument& src, const AscendC::SumParams& shape,
             DType accumulator);
void ReduceAxis(Call& call, const TensorArgument& dst, const TensorArgument& src, const uint32_t* shape,
                bool along_rows);
void ReduceXorSum(const TensorArgument& dst, const TensorArgument& x, const TensorArgument& y, uint32_t count);
void CumSum(Call& call, const TensorArgument& dst, const TensorArgument& last_row, const TensorArgument& src,
            const AscendC::CumSumInfo& shape, const AscendC::CumSumConfig& config);

void Broadcast(Call& call, const TensorArgument& dst, const TensorArgument& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, uint32_t rank);
void SelectByMask(Call& call, const TensorArgument& dst, const TensorArgument& src, uint64_t scalar,
                  const TensorArgument& mask, const AscendC::SelectWithBytesMaskShapeInfo& shape, bool scalar_at_zeros);

}  // namespace ascsim::library::on_registers
