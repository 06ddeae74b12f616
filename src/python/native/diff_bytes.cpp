#include "diff_bytes.h"

#include <nlohmann/json.hpp>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  // NOLINTBEGIN(readability-identifier-naming): the library calls these by name.
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    if (!in.is_null()) value = in.get<T>();
  }
  // NOLINTEND(readability-identifier-naming)
};

// The binding stops compiling when the struct gains a field that is not listed.
#define ASCSIM_PICKLED(Type, ...)                       \
  NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, __VA_ARGS__) \
  inline void CountFields(const Type& value) { [[maybe_unused]] const auto& [__VA_ARGS__] = value; }

namespace ascsim {

ASCSIM_PICKLED(Verdict, rule, passed, detail)
ASCSIM_PICKLED(RangeCause, kind, site, instruction, behaviour)
ASCSIM_PICKLED(Mismatch, position, expected, actual, ulps, range, causes, is_certain_fault)
ASCSIM_PICKLED(RangeSummary, exact, median_ulps, most_ulps, too_wide, too_wide_from, estimated, estimated_from)
ASCSIM_PICKLED(HistogramBin, least_ulps, most_ulps, count)
ASCSIM_PICKLED(HeatMap::Cell, different, beyond, max_ulps)
ASCSIM_PICKLED(HeatMap, row_length, cell_height, cell_width, columns, cells)
ASCSIM_PICKLED(Pattern, name, text)
ASCSIM_PICKLED(WriterCount, core, site, count)
ASCSIM_PICKLED(Accuracy, max_ulps, mean_ulps, bias_ulps, magnitude_bias_ulps, max_abs_error, rmse, mere, mare,
               small_value_errors, non_finite, worst_position, verdict, standards)
ASCSIM_PICKLED(TensorDiff, name, source, dtype, shape, is_of_parts, outcome, problem, verdict, compared, different,
               beyond, non_finite, certain_faults, nan_payloads, padding_bytes, undefined_bytes, first_undefined,
               ranges, max_ulps, max_abs_error, max_rel_error, histogram, heat_map, first, worst, patterns, writers,
               expected_accuracy, actual_accuracy)
ASCSIM_PICKLED(CaseDiff, name, outputs, assumed, blame, notes, case_folder, error, error_status, updated)

namespace python {

std::vector<uint8_t> ToBytes(const CaseDiff& diff) { return nlohmann::json::to_cbor(diff); }

CaseDiff FromBytes(std::string_view bytes) { return nlohmann::json::from_cbor(bytes).get<CaseDiff>(); }

}  // namespace python
}  // namespace ascsim
