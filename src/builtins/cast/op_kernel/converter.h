// Converts a tile between any two types. The Cast instruction joins only some pairs, so the rest go by way of others.
#pragma once

#include <type_traits>

#include "kernel_operator.h"

template <typename T, typename... Types>
constexpr bool kIsOneOf = (std::is_same_v<T, Types> || ...);

// Whether one instruction does it.
template <typename From, typename To>
constexpr bool kIsDirect = std::is_same_v<From, float> ||                              //
                           (sizeof(From) == 1 && kIsOneOf<To, half>) ||                //
                           (kIsOneOf<From, int16_t>&& kIsOneOf<To, half>) ||           //
                           (kIsOneOf<From, half, int32_t>&& kIsOneOf<To, int16_t>) ||  //
                           (kIsOneOf<From, half, bfloat16_t, int64_t>&& kIsOneOf<To, int32_t>) ||
                           (kIsOneOf<From, int32_t> && kIsOneOf<To, int64_t>) ||  //
                           (sizeof(From) > 1 && kIsOneOf<To, float>);

// Otherwise, the next type on the way.
template <typename From, typename To>
using Stopover =
    std::conditional_t<sizeof(From) == 1, half, std::conditional_t<std::is_same_v<To, int16_t>, int32_t, float>>;

template <typename From, typename To>
constexpr AscendC::RoundMode kModeOf =
    !std::is_integral_v<From> && std::is_integral_v<To>          ? AscendC::RoundMode::CAST_TRUNC
    : std::is_same_v<From, int64_t> && std::is_same_v<To, float> ? AscendC::RoundMode::CAST_ROUND
    : std::is_same_v<To, bfloat16_t>                             ? AscendC::RoundMode::CAST_RINT
                                                                 : AscendC::RoundMode::CAST_NONE;

class Converter {
 public:
  template <typename T>
  using Tensor = AscendC::LocalTensor<T>;

  // `narrow` and `wide` have room for `count` values of 16 and of 32 bits.
  __aicore__ Converter(const Tensor<uint8_t>& narrow, const Tensor<uint8_t>& wide, uint32_t count)
      : narrow_(narrow), wide_(wide), count_(count) {}

  template <typename To, typename From>
  __aicore__ void Convert(const Tensor<To>& to, const Tensor<From>& from) const {
    if constexpr (std::is_same_v<To, bool>) {
      IsNonzero(to.template ReinterpretCast<uint8_t>(), from);
    } else if constexpr (sizeof(To) == 1) {
      LowByte(to.template ReinterpretCast<uint8_t>(), As<int16_t>(from));
    } else if constexpr (kIsDirect<From, To>) {
      Step(to, from, kModeOf<From, To>);
    } else {
      Convert(to, As<Stopover<From, To>>(from));
    }
  }

 private:
  template <typename T>
  __aicore__ Tensor<T> Scratch() const {
    return (sizeof(T) == 2 ? narrow_ : wide_).template ReinterpretCast<T>();
  }

  template <typename To, typename From>
  __aicore__ Tensor<To> As(const Tensor<From>& from) const {
    if constexpr (std::is_same_v<To, From>) {
      return from;
    } else {
      Convert(Scratch<To>(), from);
      return Scratch<To>();
    }
  }

  template <typename To, typename From>
  __aicore__ void Step(const Tensor<To>& to, const Tensor<From>& from, AscendC::RoundMode mode) const {
    AscendC::Cast(to, from, mode, count_);
    AscendC::PipeBarrier<PIPE_V>();
  }

  // Only half converts to 8 bits, and it saturates. So the high byte is cleared first.
  __aicore__ void LowByte(const Tensor<uint8_t>& to, const Tensor<int16_t>& from) const {
    const Tensor<uint16_t> bits = wide_.ReinterpretCast<uint16_t>();
    AscendC::ShiftLeft(bits, from.ReinterpretCast<uint16_t>(), uint16_t{8}, count_);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::ShiftRight(bits, bits, uint16_t{8}, count_);
    AscendC::PipeBarrier<PIPE_V>();
    Step(to, As<half>(bits.ReinterpretCast<int16_t>()), AscendC::RoundMode::CAST_NONE);
  }

  // ceil(min(|x|, 1)), in half. NaN gives 0.
  template <typename From>
  __aicore__ void IsNonzero(const Tensor<uint8_t>& to, const Tensor<From>& from) const {
    const Tensor<half> size = Scratch<half>();
    if constexpr (kIsOneOf<From, half, int8_t, uint8_t, int16_t>) {
      AscendC::Abs(size, As<half>(from), count_);
    } else {
      // Rounding to odd never gives zero. Rounding up can, but that is what the vendor's operator does to bfloat16.
      constexpr bool kRoundsUp = std::is_same_v<From, bfloat16_t>;
      Step(size, As<float>(from), kRoundsUp ? AscendC::RoundMode::CAST_CEIL : AscendC::RoundMode::CAST_ODD);
      AscendC::Abs(size, size, count_);
    }
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Mins(size, size, static_cast<half>(1.0f), count_);
    AscendC::PipeBarrier<PIPE_V>();
    Step(to, size, AscendC::RoundMode::CAST_CEIL);
  }

  Tensor<uint8_t> narrow_;
  Tensor<uint8_t> wide_;
  uint32_t count_;
};
