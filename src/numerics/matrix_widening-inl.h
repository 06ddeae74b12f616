// Packs the factors of a float product as doubles, in which their products are exact.
//
// Highway includes this once per target, so the guard toggles.
#if defined(ASCSIM_NUMERICS_MATRIX_WIDENING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCSIM_NUMERICS_MATRIX_WIDENING_INL_H
#undef ASCSIM_NUMERICS_MATRIX_WIDENING_INL_H
#else
#define ASCSIM_NUMERICS_MATRIX_WIDENING_INL_H
#endif

#include <array>
#include <bit>
#include <cmath>

#include "numerics/matrix_tiles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {

inline constexpr hn::Half<hn::ScalableTag<float>> kHalfOfF32{};
inline constexpr size_t kDoubleLanes = kFloatLanes / 2;

// Lines of doubles, cut into pieces of kFloatLanes. Zeros fill the last piece.
struct WideLines {
  double* data;
  size_t line_pitch;
  size_t piece_pitch;
  uint32_t lines;
  uint32_t depth;
};

// Of the values that are not zero.
struct Magnitudes {
  bool AreFinite() const { return std::isfinite(most); }
  Magnitudes operator*(const Magnitudes& other) const { return {least * other.least, most * other.most}; }

  double least;
  double most;
};

// RoundToHf32 on lanes.
class Hf32Rounding {
 public:
  Hf32Rounding(Hf32 hf32, const NumericModel& model) : dropped_(23 - static_cast<int>(model.hf32_fraction_bits)) {
    const uint32_t low = (1U << dropped_) - 1;
    switch (hf32 == Hf32::kOtherMode ? model.hf32_other_rounding : Rounding::kNearestEven) {
      case Rounding::kFloor: negative_ = low; break;
      case Rounding::kCeil: positive_ = low; break;
      case Rounding::kNearestAway: positive_ = negative_ = low / 2 + 1; break;
      case Rounding::kTrunc: break;
      case Rounding::kOdd: sticks_ = ~0U; break;
      default: positive_ = negative_ = low / 2; to_even_ = 1;
    }
  }

  HWY_INLINE Floats Apply(Floats x) const {
    const Words bits = hn::BitCast(kU32, x);
    const Words low = hn::Set(kU32, (1U << dropped_) - 1);
    const Words bias =
        hn::IfThenElse(hn::TestBit(bits, hn::Set(kU32, 1U << 31)), hn::Set(kU32, negative_), hn::Set(kU32, positive_));
    const Words carried = bits + bias + (hn::ShiftRightSame(bits, dropped_) & hn::Set(kU32, to_even_));
    const Words rounded = hn::AndNot(low, carried | (((bits & low) + low) & hn::Set(kU32, sticks_)));
    return hn::IfThenElse(hn::IsFinite(x), hn::BitCast(kF32, rounded), x);
  }

 private:
  int dropped_;
  uint32_t positive_ = 0;  // What is added to a value of this sign before its low bits are cut.
  uint32_t negative_ = 0;
  uint32_t to_even_ = 0;
  uint32_t sticks_ = 0;
};

class Widener {
 public:
  Widener(Hf32 hf32, const NumericModel& model, uint8_t* stage) : hf32_(hf32), model_(model), stage_(stage) {}

  Magnitudes Widen(const WideLines& to, DType type, const uint8_t* data, const MatrixLayout& layout) const {
    const uint32_t bits = BitWidth(type);
    const uint32_t size = (bits + 7) / 8;
    // Whole pieces are read where they lie. Others are first gathered into the stage.
    const Stepping& along = layout.depth;
    const bool has_whole_pieces = along.group == Stepping::kUngrouped
                                      ? to.depth >= kFloatLanes
                                      : along.group == kFloatLanes && (along.first | to.depth) % kFloatLanes == 0;
    const bool is_direct = bits >= 8 && along.step == 1 && has_whole_pieces;
    const int64_t pitch = (to.depth * size + 63) / 64 * 64 | 64;
    // A transposed source gives a whole cache line to each turn.
    const uint32_t turn = along.step == 1 ? kTurn : 64 / size;
    Extremes seen = {hn::Set(kU32, 0x7F7FFFFF), hn::Zero(kU32)};
    WideLines part = to;
    for (uint32_t line = 0; line < to.lines; line += part.lines, part.data += part.lines * to.line_pitch) {
      part.lines = std::min(turn, to.lines - line);
      Source source = {stage_, pitch, int64_t{kFloatLanes} * size, true};
      if (is_direct) {
        part.lines = std::min(part.lines, layout.line.group - (layout.line.first + line) % layout.line.group);
        source = {data + layout.Offset(line, 0) * size, layout.line.step * size,
                  along.group == Stepping::kUngrouped ? source.piece_pitch : along.jump * size, false};
      } else {
        GatherPadded({stage_, pitch, part.lines, to.depth}, data, layout.From(line, 0), bits, kVectorBytes);
      }
      WidenFrom(part, type, source, seen);
    }
    return {std::bit_cast<float>(hn::GetLane(hn::MinOfLanes(kU32, seen.below_least)) + 1),
            std::bit_cast<float>(hn::GetLane(hn::MaxOfLanes(kU32, seen.most)))};
  }

 private:
  static constexpr uint32_t kTurn = 8;  // Lines that are widened together.

  // The bits of magnitudes. One less than a zero is the largest of all.
  struct Extremes {
    Words below_least;
    Words most;
  };

  // Pitches are in bytes.
  struct Source {
    const uint8_t* data;
    int64_t line_pitch;
    int64_t piece_pitch;
    bool is_padded;
  };

  template <size_t kSize, class Load>
  static HWY_INLINE void WidenBy(const WideLines to, const Source source, Extremes& seen, Load load) {
    Extremes extremes = seen;
    const auto widen = [&](const uint8_t* from, double* piece, const auto& read) HWY_ATTR {
      for (uint32_t line = 0; line < to.lines; ++line, from += source.line_pitch, piece += to.line_pitch) {
        PrefetchAt(from, kTurn * source.line_pitch);
        const Floats x = read(from);
        const Words magnitude = hn::BitCast(kU32, hn::Abs(x));
        extremes = {hn::Min(extremes.below_least, magnitude - hn::Set(kU32, 1)), hn::Max(extremes.most, magnitude)};
        hn::Store(hn::PromoteTo(kF64, hn::LowerHalf(kHalfOfF32, x)), kF64, piece);
        hn::Store(hn::PromoteTo(kF64, hn::UpperHalf(kHalfOfF32, x)), kF64, piece + kDoubleLanes);
      }
    };
    const int64_t pieces = (to.depth + (source.is_padded ? kFloatLanes - 1 : 0)) / kFloatLanes;
    for (int64_t i = 0; i < pieces; ++i)
      widen(source.data + i * source.piece_pitch, to.data + i * to.piece_pitch, load);
    if (const size_t rest = to.depth % kFloatLanes; rest != 0 && !source.is_padded) {
      // The last piece is read together with the end of the one before.
      const Ints lanes = hn::Iota(kI32, static_cast<int32_t>(kFloatLanes - rest)) & hn::Set(kI32, kFloatLanes - 1);
      const auto moved = hn::IndicesFromVec(kF32, lanes);
      widen(source.data + (to.depth - kFloatLanes) * kSize, to.data + pieces * to.piece_pitch,
            [&](const uint8_t* from) HWY_ATTR {
              return hn::IfThenElseZero(hn::FirstN(kF32, rest), hn::TableLookupLanes(load(from), moved));
            });
    }
    seen = extremes;
  }

  template <class Format>
  HWY_INLINE void WidenAs(const WideLines& to, const Source& source, Extremes& seen) const {
    constexpr bool kIsHalf = Format::kType == DType::kFloat16;
    constexpr size_t kSize = sizeof(typename Format::Bits);
    const bool flushes = kIsHalf ? model_.flush_half_subnormals : model_.flush_float_subnormals;
    const bool rounds = Format::kType == DType::kFloat32 && hf32_ != Hf32::kOff;
    if (!flushes && !rounds)
      return WidenBy<kSize>(to, source, seen, [](const uint8_t* from) HWY_ATTR { return Format::Load(from); });
    const Hf32Rounding rounding(hf32_, model_);
    const float least = !flushes ? 0 : kIsHalf ? 0x1p-14F : 0x1p-126F;
    WidenBy<kSize>(to, source, seen, [&](const uint8_t* from) HWY_ATTR {
      const Floats x = rounds ? rounding.Apply(Format::Load(from)) : Format::Load(from);
      return hn::IfThenElse(hn::Abs(x) < hn::Set(kF32, least), x & hn::SignBit(kF32), x);
    });
  }

  void WidenFrom(const WideLines& to, DType type, const Source& source, Extremes& seen) const {
    if (type == DType::kFloat16) return WidenAs<HalfLanes>(to, source, seen);
    if (type == DType::kBfloat16) return WidenAs<Bfloat16Lanes>(to, source, seen);
    if (type == DType::kFloat32) return WidenAs<FloatLanes>(to, source, seen);
    const float* values = NarrowValues(type).data();
    WidenBy<1>(to, source, seen, [values](const uint8_t* from) HWY_ATTR {
      return hn::GatherIndex(kF32, values, hn::PromoteTo(kI32, hn::LoadU(PerFloat<uint8_t>(), from)));
    });
  }

  Hf32 hf32_;
  const NumericModel& model_;
  uint8_t* stage_;
};

}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
