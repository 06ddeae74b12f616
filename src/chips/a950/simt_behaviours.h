// The evidence for the arithmetic of the Ascend950's SIMT. Golden cases store the names, so they never change.
#pragma once

#include "chips/a950/behaviours.h"
#include "chips/simt_evidence.h"

namespace ascsim::chips::a950 {

inline constexpr SimtEvidence kSimtArithmetic = {
    .exp = {"950 SIMT exp", Evidence::kAssumed,
            "Correctly rounded. Only half keeps subnormals. The vendor promises 1 ULP.", FlushingWithin(1)},
    .log = {"950 SIMT log", Evidence::kAssumed, "Correctly rounded, without subnormals. The vendor promises 1 ULP."},
    .pow = {"950 SIMT pow", Evidence::kAssumed,
            "Correctly rounded, without subnormals. The vendor states no bound for powf, so this is that of expf.",
            FlushingWithin(1)},
    .sqrt = {"950 SIMT sqrt", Evidence::kAssumed, "Correctly rounded, without subnormals. The vendor promises 1 ULP."},
    .divide = {"950 SIMT division", Evidence::kAssumed,
               "Correctly rounded, without subnormals. The vendor promises 1 ULP.", FlushingWithin(1)},
    .multiply_add = {"950 SIMT product and sum",
                     Evidence::kAssumed,
                     "Each is rounded. The device's compiler may fuse the two, by rules that are not published.",
                     {Bound::Kind::kIntermediate}},
    .whole_zero = {"950 SIMT rounding to zero",
                   Evidence::kAssumed,
                   "A negative number that rounds to a whole number of 0 is taken to give +0, as the vendor's tables "
                   "show no sign.",
                   {Bound::Kind::kSignOfZero}},
    .hybrid_cast = {"950 SIMT hybrid rounding", Evidence::kAssumed, "As in Cast with CAST_HYBRID."},
    .warp_sum = {"950 SIMT warp sum",
                 Evidence::kAssumed,
                 "A tree of neighbouring lanes. The vendor says that it is a tree, but not which lanes it pairs.",
                 {Bound::Kind::kAnyOrder}},
    .atomic_sum = {"950 SIMT atomic add",
                   Evidence::kAssumed,
                   "The device does not fix the order of the threads. Here it is that of their numbers, and of the "
                   "serial schedule.",
                   {Bound::Kind::kAnyOrder}},
};

}  // namespace ascsim::chips::a950
