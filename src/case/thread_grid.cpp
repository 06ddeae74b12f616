#include "case/thread_grid.h"

namespace ascsim::golden {
namespace {

std::array<uint32_t, 3> ReadExtent(const JsonNode& node) {
  const std::vector<JsonNode> axes = node.Items();
  if (axes.empty() || axes.size() > 3) node.Refuse("expected a number, or a list of up to three");
  std::array<uint32_t, 3> extent = {1, 1, 1};
  std::ranges::transform(axes, extent.begin(), [](const JsonNode& axis) { return axis.Unsigned(DType::kUint32); });
  return extent;
}

}  // namespace

std::optional<ThreadGrid> ReadThreadGrid(const JsonNode& launch) {
  const std::optional<JsonNode> threads = launch.Find("threads_per_block");
  const std::optional<JsonNode> ub_bytes = launch.Find("dyn_ubuf_size");
  if (!threads && ub_bytes) ub_bytes->Refuse("only a pure SIMT launch has this; give \"threads_per_block\" too");
  if (!threads) return std::nullopt;
  ThreadGrid grid = {.threads = ReadExtent(*threads)};
  if (const auto blocks = launch.Find("blocks")) grid.blocks = ReadExtent(*blocks);
  if (ub_bytes) grid.dynamic_ub_bytes = ub_bytes->Unsigned(DType::kUint32);
  return grid;
}

}  // namespace ascsim::golden
