// The sentences that the terminal and the page share.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ascsim/timing.h"

namespace ascsim::timing {

std::string TimeText(double microseconds);
std::string BytesText(uint64_t bytes);
std::string ShareText(double part, double whole);

// Such as "add.cpp:31". It is printable.
std::string PlaceText(const SourceLine& where);

std::string Headline(const Prediction& prediction);
std::string Caveat(const Prediction& prediction);

// The cores, the bytes, the bottleneck and the roofline, each with its label.
std::vector<std::pair<std::string, std::string>> Summary(const Prediction& prediction);

// The whole time of the kind of core that a metric belongs to.
double CoreTimeOf(const Prediction& prediction, size_t metric);

// The costliest first.
std::vector<LineTime> CostliestLines(const Prediction& prediction, size_t most);
std::vector<LineTime> LongestWaits(const Prediction& prediction, size_t most);

std::string GainText(const Prediction& prediction, const Advice& advice);
std::string PlacesText(const Advice& advice);

}  // namespace ascsim::timing
