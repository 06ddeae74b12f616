// The calls of interval.h for one kind of element.
#pragma once

#include "numerics/interval.h"

namespace ascsim::num {

struct IntervalLoops {
  decltype(&SettleSpan) settle;
  decltype(&ExtendSpan) extend;
  decltype(&LeanSpan) lean;
  decltype(&WidenSpan) widen;
  decltype(&EitherZeroSpan) either_zero;
  decltype(&NearestZeroSpan) nearest_zero;
  decltype(&SurePlace) sure_place;
  decltype(&CountContenders) count_contenders;
  decltype(&MeasureSpan) measure;
};

// These have what casts need. The other calls throw Error.
const IntervalLoops& IntervalLoopsOfTinyFloats();
const IntervalLoops& IntervalLoopsOfComplex();

}  // namespace ascsim::num
