#include "host/op/attribute_store.h"

namespace ascsim::op {
namespace {

template <typename T>
const T* KeepValues(std::vector<T> values, std::vector<std::shared_ptr<void>>& owned) {
  // Host code often reads a wider type than was stored, and finds zeros there on the device.
  if constexpr (std::is_arithmetic_v<T>) values.resize(values.size() + 8);
  const auto kept = std::make_shared<std::vector<T>>(std::move(values));
  owned.push_back(kept);
  return kept->data();
}

const void* KeepRow(AttributeDef::Kind kind, const std::vector<long double>& row,
                    std::vector<std::shared_ptr<void>>& owned) {
  using Kind = AttributeDef::Kind;
  if (kind == Kind::kFloat || kind == Kind::kListFloat) return KeepValues<float>({row.begin(), row.end()}, owned);
  if (kind == Kind::kBool || kind == Kind::kListBool) return KeepValues<uint8_t>({row.begin(), row.end()}, owned);
  return KeepValues<int64_t>({row.begin(), row.end()}, owned);
}

}  // namespace

const void* StoreAttribute(const AttributeDef& attribute, std::vector<std::shared_ptr<void>>& owned) {
  using Kind = AttributeDef::Kind;
  if (attribute.kind == Kind::kString) return KeepValues<char>({attribute.text.begin(), attribute.text.end()}, owned);
  std::vector<gert::ContinuousVector> lists;
  lists.reserve(attribute.rows.size());
  for (const std::vector<long double>& row : attribute.rows)
    lists.emplace_back(KeepRow(attribute.kind, row, owned), row.size());
  if (attribute.kind == Kind::kListListInt) lists = {gert::ContinuousVector(KeepValues(lists, owned), lists.size())};
  if (lists.empty()) return KeepValues<int64_t>({}, owned);
  return attribute.kind < Kind::kString ? lists[0].GetData() : KeepValues(lists, owned);
}

}  // namespace ascsim::op
