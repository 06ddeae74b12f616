// The Ascend950's random numbers.
#pragma once

#include "high_level/a950/runtime.h"

namespace AscendC {

inline constexpr uint16_t PHILOX_KEY_SIZE = 2;
inline constexpr uint16_t PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

template <uint16_t Rounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                  const PhiloxRandomParams& params, ASCSIM_SITE) {
  static_assert(Rounds == 7 || Rounds == 10, "PhiloxRandom has 7 or 10 rounds");
  ascsim::library::PhiloxRandom({site}, dst, key, counter, {params.row, params.column, params.stride}, Rounds);
}

template <uint16_t Rounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter, uint16_t count,
                  ASCSIM_SITE) {
  PhiloxRandom<Rounds>(dst, key, counter, PhiloxRandomParams{count, 1, count}, site);
}

}  // namespace AscendC
