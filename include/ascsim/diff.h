// Comparing tensors, and reporting what differs. docs/reference/rules.md has the rules' formulas.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/error.h"
#include "ascsim/global_memory.h"
#include "ascsim/ranges.h"
#include "ascsim/tensor.h"

namespace ascsim {

// When two tensors count as the same.
struct Rule {
  enum class Kind : uint8_t {
    kExact,      // Equal bits, with any NaN matching any NaN.
    kBits,       // Equal bits.
    kTolerance,  // The four fields below.
    kModel,      // Each element lies in its range, and one that has none is exact.
    kScaled,     // The default against a reference: errors as fractions of the data's own size.
    // The vendor's standards.
    kDoubleHundredth,
    kDoubleThousandth,
    kDoubleTenThousandth,
    kMereMare,
    kMixed,
    kTtkClose,
    kCosine,
    kQuant,
    kMsprobeAbs,
    kMsprobeUlp,
    kMsopst,
    // Those that weigh the errors of both tensors against a reference.
    kRatioL0,
    kRatioL1,
    kRatioL2,
    kSmallValue,
  };

  Kind kind = Kind::kExact;
  uint64_t ulps = 0;
  double rtol = 0;
  double atol = 0;
  double share = 0;  // Of the elements, that may be beyond the tolerance.
};

// A name such as "exact" or "mere-mare", or terms such as "ulp:2" and "rtol:1e-3,atol:1e-5". Throws Error otherwise.
Rule ParseRule(std::string_view text);
std::string FormatRule(const Rule& rule);

struct Verdict {
  std::string rule;
  bool passed = true;
  std::string detail;  // What was measured against which limit. Empty where the counts say it all.
};

struct Mismatch {
  uint64_t position = 0;  // In C order.
  uint64_t expected = 0;  // Bits.
  uint64_t actual = 0;
  std::optional<uint64_t> ulps;  // Steps between the two values; none where one is NaN or infinite.
  std::optional<std::pair<uint64_t, uint64_t>> range;  // The bits of the ends, if the element has more than one value.
  std::vector<RangeCause> causes;                      // The lines that may have widened it.
  bool is_certain_fault = false;                       // It fails, and no assumed behaviour reaches it.
};

// The ranges of the elements that are compared.
struct RangeSummary {
  uint64_t exact = 0;
  uint64_t median_ulps = 0;  // Of the other elements, from end to end. Above 2048 it is rounded down to 11 bits.
  uint64_t most_ulps = 0;
  uint64_t too_wide = 0;  // To test anything.
  std::vector<RangeCause> too_wide_from;
  uint64_t estimated = 0;  // Elements whose ranges may rest on an estimate.
  std::vector<RangeCause> estimated_from;
};

struct HistogramBin {
  uint64_t least_ulps = 0;
  uint64_t most_ulps = 0;
  uint64_t count = 0;
};

// The tensor seen as a matrix, in cells of several elements.
struct HeatMap {
  struct Cell {
    uint64_t different = 0;
    uint64_t beyond = 0;
    uint64_t max_ulps = 0;  // UINT64_MAX for a NaN or an infinity on one side.
  };

  uint64_t row_length = 0;  // The last axis, or where a tensor that is one line was wrapped.
  uint64_t cell_height = 0;
  uint64_t cell_width = 0;
  uint64_t columns = 0;
  std::vector<Cell> cells;  // Empty if nothing differs.
};

struct Pattern {
  std::string name;  // tail, one-core, one-range, every-nth, bias, saturation, flushed, never-written or shifted.
  std::string text;
};

// Who last wrote some bytes of an output.
struct WrittenRange {
  ByteRange bytes;
  std::string core;  // Such as "vector core 3".
  std::string site;  // Such as "quant.h:88".
};

struct WriterCount {
  std::string core;
  std::string site;
  uint64_t count = 0;
};

// One tensor against a higher-precision reference. A ULP is that of the tensor's type at the reference's value.
struct Accuracy {
  double max_ulps = 0;
  double mean_ulps = 0;
  double bias_ulps = 0;            // The mean signed error.
  double magnitude_bias_ulps = 0;  // The same, with errors away from zero as positive.
  double max_abs_error = 0;
  double rmse = 0;
  double mere = 0;
  double mare = 0;
  uint64_t small_value_errors = 0;
  uint64_t non_finite = 0;  // Elements where a NaN or an infinity stands against something else.
  uint64_t worst_position = 0;
  std::optional<Verdict> verdict;  // By the rule that decides; none if that was switched off.
  std::vector<Verdict> standards;  // For information.

  bool passed() const { return !verdict || verdict->passed; }
};

// From best to worst.
enum class Outcome : uint8_t {
  kIdentical,
  kAccepted,    // Some bits differ, within the rule.
  kInaccurate,  // The rule holds, but a tensor is too far from the reference.
  kUndefined,   // The rule holds, but the expected tensor has bytes that nothing defines.
  kDifferent,
  kMissing,
  kUnreadable,
};

std::string_view Name(Outcome outcome);

struct TensorDiff {
  std::string name;
  std::string source;  // Where the actual tensor came from.
  DType dtype = DType::kUint8;
  Shape shape;
  bool is_of_parts = false;  // The tensors are complex. All else here is about their parts, which make a last axis.
  Outcome outcome = Outcome::kIdentical;
  std::string problem;  // Why it could not be compared. Nothing below is set then.

  Verdict verdict;
  uint64_t compared = 0;  // Elements, without the padding and the undefined ones.
  uint64_t different = 0;
  uint64_t beyond = 0;          // Of those, outside the rule's tolerance for one element.
  uint64_t non_finite = 0;      // Of those, with a NaN or an infinity on one side.
  uint64_t certain_faults = 0;  // Of those beyond the tolerance, the ones that no assumed behaviour reaches.
  uint64_t nan_payloads = 0;    // NaNs that the rule lets match although their bits differ.
  uint64_t padding_bytes = 0;
  uint64_t undefined_bytes = 0;
  uint64_t first_undefined = 0;  // A position.

  std::optional<RangeSummary> ranges;  // Under the rule "model".

  // Over the finite pairs.
  uint64_t max_ulps = 0;
  double max_abs_error = 0;
  double max_rel_error = 0;  // Leaves out expected zeros.
  std::vector<HistogramBin> histogram;
  HeatMap heat_map;

  // These describe the elements beyond the tolerance, or all that differ if there are none.
  std::vector<Mismatch> first;
  std::optional<Mismatch> worst;
  std::vector<Pattern> patterns;
  std::vector<WriterCount> writers;  // The most first.

  std::optional<Accuracy> expected_accuracy;
  std::optional<Accuracy> actual_accuracy;

  bool passed() const { return outcome <= Outcome::kAccepted; }
};

// How closeness to a reference is judged.
struct AccuracyCheck {
  bool decides = true;       // Off, the figures are still reported.
  std::optional<Rule> rule;  // By default "scaled", or "exact" for integers against integers.
};

// A rule, or "off".
AccuracyCheck ParseAccuracyCheck(std::string_view text);

struct DiffOptions {
  Rule rule;
  size_t listed = 10;  // How many of the first mismatches to keep.
  std::optional<Tensor> reference;
  AccuracyCheck accuracy;
  std::vector<ByteRange> padding;     // Not compared.
  std::vector<ByteRange> undefined;   // Not compared, and a failure unless they are padding too.
  std::optional<Tensor> initial;      // What the output held before the kernel ran.
  std::vector<WrittenRange> writers;  // Of the expected tensor. They are disjoint.
  // Of the expected tensor, or of the actual one if that is the simulator's. With none, no fault is called certain.
  std::optional<OutputRanges> ranges;
  bool ranges_are_of_actual = false;
};

// Throws Error unless the types and shapes agree. Memory use does not grow with the tensors.
TensorDiff DiffTensors(const Tensor& expected, const Tensor& actual, const DiffOptions& options = {});

// Any rule but the ones that need two tensors. The shapes must agree; the types need not.
Accuracy MeasureAccuracy(const Tensor& tensor, const Tensor& reference, const AccuracyCheck& check = {});

// What the evidence says about the outputs that differ.
enum class Blame : uint8_t {
  kNone,
  kPossibleModelError,  // An assumed behaviour may reach each element that fails.
  kCertainFault,        // An element fails that none reaches.
  kChanged,             // The simulator wrote both sides.
  kCorrected,           // The model has since been corrected in a behaviour that the case relies on.
};

std::string_view Name(Blame blame);

// The outputs of one case, or of one pair of files.
struct CaseDiff {
  std::string name;
  std::vector<TensorDiff> outputs;
  std::vector<std::string> assumed;  // The assumed behaviours that the expected outputs rely on.
  Blame blame = Blame::kNone;
  std::vector<std::string> notes;
  std::filesystem::path case_folder;  // For the `ascsim explain` command in reports; empty if there is none.

  // Why the case could not be run or compared, and the status that this deserves.
  std::string error;
  ExitStatus error_status = ExitStatus::kBadInput;
  bool updated = false;  // Whether the case was rewritten, so that its differences no longer stand.

  ExitStatus status() const;
  bool passed() const { return status() == ExitStatus::kSuccess; }
};

// Makes the result an error if it passed without comparing one element.
void RequireComparedElements(CaseDiff& diff);

// The highest status of any case.
ExitStatus StatusOf(std::span<const CaseDiff> cases);

// What a user can choose about a comparison of files or of a case.
struct DiffChoices {
  std::optional<Rule> rule;                  // Among several outputs, its tolerance is for the floats only.
  std::map<std::string, Rule> output_rules;  // By output; these win over `rule`.
  std::vector<std::string> only;             // The outputs to compare; empty for all.
  std::filesystem::path reference;           // For several outputs, an archive with their names.
  AccuracyCheck accuracy;
  Layout layout;  // Of the actual files.
  size_t listed = 10;
};

// Takes "RULE" or "output=RULE". Throws Error for a second rule for the same outputs.
void AddRuleChoice(std::string_view text, DiffChoices& choices);

struct FileDiffOptions {
  DiffChoices choices;
  std::optional<DType> dtype;  // What is not given here is taken from whichever file states it.
  std::optional<Shape> shape;
};

// Compares two tensor files, or every tensor of an archive with its namesake in another. "file.npz:key" picks one.
// Throws Error for a file that cannot be read as described.
CaseDiff DiffFiles(const std::filesystem::path& expected, const std::filesystem::path& actual,
                   const FileDiffOptions& options = {});

// For a terminal, with the verdict first. Control characters in names are escaped.
std::string FormatReport(const CaseDiff& diff, bool colour = false);
std::string FormatReport(const TensorDiff& diff, bool colour = false);

// The report's first line alone, with its newline.
std::string FormatVerdict(const CaseDiff& diff, bool colour = false);

// Whether standard output is a terminal that wants colour.
bool WantsColour();

std::string JsonReport(std::span<const CaseDiff> cases);
std::string JUnitReport(std::span<const CaseDiff> cases);
std::string HtmlReport(std::span<const CaseDiff> cases);

struct ReportFiles {
  std::filesystem::path json;
  std::filesystem::path junit;
  std::filesystem::path html;
};

// Throws Error if one of the files holds anything but an earlier report, or is named twice.
void CheckReportFiles(const ReportFiles& files);

// Makes the earlier reports there say that the run did not finish, so that CI cannot show them for a run that is
// killed.
void RetractReports(const ReportFiles& files);

// Writes those that have a path, atomically. If one cannot be written, the others still are, and then it throws Error.
void WriteReports(std::span<const CaseDiff> cases, const ReportFiles& files);

}  // namespace ascsim
