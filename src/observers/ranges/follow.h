// How ranges pass through each kind of instruction. All of these come before it runs, and write the ends of its
// results.
#pragma once

#include "observers/ranges/step.h"

namespace ascsim::ranges {

// Instructions that only move values.
void FollowMove(Step& step);

// Those whose results all rise, or all fall, with their data: sums, extremes and Fixpipe.
void FollowMonotone(Step& step);

void FollowComparison(Step& step);

// Select, Gather and GatherMask, which other data steers.
void FollowSteered(Step& step);

// The moves and counts of registers, which masks and indices steer.
void FollowSteeredLanes(Step& step);

void FollowSort(Step& step);

// And, Or and Not.
void FollowBitwise(Step& step);

// All other lane-wise arithmetic.
void FollowLanewise(Step& step);

}  // namespace ascsim::ranges
