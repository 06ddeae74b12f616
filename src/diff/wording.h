// What the reports say, apart from how each lays it out. The text is raw: each report escapes it in its own way.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ascsim/diff.h"
#include "numerics/measure.h"

namespace ascsim::diff {

struct Fact {
  std::string label;
  std::string text;
};

// The first row names the columns. Empty if there is nothing to show.
using Table = std::vector<std::vector<std::string>>;

struct Bar {
  std::string label;
  uint64_t count = 0;
};

// PASS, FAIL or ERROR.
std::string_view StatusWord(const CaseDiff& diff);
std::string_view StatusWord(const TensorDiff& diff);

std::string Headline(const CaseDiff& diff);
std::string Headline(const TensorDiff& diff);

std::vector<Fact> FactsOf(const CaseDiff& diff);
std::vector<Fact> FactsOf(const TensorDiff& diff);

Table MismatchTable(const TensorDiff& diff);
Table AccuracyTable(const TensorDiff& diff);

// The histogram, without the empty bins at its ends.
std::vector<Bar> BarsOf(const TensorDiff& diff);

// The command that explains the worst element; empty if there is none.
std::string ExplainCommand(const CaseDiff& diff, const TensorDiff& output);

// For XML and HTML alike, in text and in quoted attributes. Line breaks are kept.
std::string EscapeMarkup(std::string_view text);

// Printable, line by line.
std::string PrintableLines(std::string_view text);

}  // namespace ascsim::diff
