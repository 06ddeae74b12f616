#include "base/context_builders.h"

#include <algorithm>

#include "host/op/attribute_store.h"

namespace ascsim::op {
namespace {

void CountInto(TensorTable& table, const std::vector<uint32_t>& counts) {
  table.anchors.clear();
  size_t total = 0;
  for (const uint32_t count : counts) {
    table.anchors.emplace_back(total, count);
    total += count;
  }
  table.tensors.resize(total);
}

template <typename T>
void AppendRows(ContextPlan& plan, AttributeDef::Kind kind, const std::vector<std::vector<T>>& rows) {
  AttributeDef attribute{.kind = kind};
  for (const std::vector<T>& row : rows) attribute.rows.emplace_back(row.begin(), row.end());
  plan.node.attributes.Append(StoreAttribute(attribute, plan.owned));
}

}  // namespace

void ContextPlan::CountTensors(const std::vector<uint32_t>& input_counts, const std::vector<uint32_t>& output_counts) {
  CountInto(node.inputs, input_counts);
  CountInto(node.outputs, output_counts);
}

void ContextPlan::AppendAttribute(bool value) { AppendRows<bool>(*this, AttributeDef::Kind::kBool, {{value}}); }
void ContextPlan::AppendAttribute(int64_t value) { AppendRows<int64_t>(*this, AttributeDef::Kind::kInt, {{value}}); }
void ContextPlan::AppendAttribute(float value) { AppendRows<float>(*this, AttributeDef::Kind::kFloat, {{value}}); }

void ContextPlan::AppendAttribute(const ge::AscendString& value) {
  node.attributes.Append(StoreAttribute({.kind = AttributeDef::Kind::kString, .text = value.GetString()}, owned));
}

void ContextPlan::AppendAttribute(const std::vector<bool>& values) {
  AppendRows<bool>(*this, AttributeDef::Kind::kListBool, {values});
}

void ContextPlan::AppendAttribute(const std::vector<int64_t>& values) {
  AppendRows<int64_t>(*this, AttributeDef::Kind::kListInt, {values});
}

void ContextPlan::AppendAttribute(const std::vector<float>& values) {
  AppendRows<float>(*this, AttributeDef::Kind::kListFloat, {values});
}

// The texts follow one another, each with its zero.
void ContextPlan::AppendAttribute(const std::vector<ge::AscendString>& values) {
  AttributeDef texts{.kind = AttributeDef::Kind::kString};
  for (const ge::AscendString& value : values) texts.text.append(value.GetString(), value.GetLength() + 1);
  const auto list = std::make_shared<gert::ContinuousVector>(StoreAttribute(texts, owned), values.size());
  owned.push_back(list);
  node.attributes.Append(list.get());
}

void ContextPlan::AppendAttribute(const std::vector<std::vector<int64_t>>& values) {
  AppendRows(*this, AttributeDef::Kind::kListListInt, values);
}

void Describe(TensorTable& table, size_t index, ge::DataType type, const gert::StorageFormat& format) {
  gert::Tensor* tensor = table.At(index);
  if (tensor == nullptr) return;
  tensor->SetDataType(type);
  tensor->MutableFormat() = format;
}

void Fill(TensorTable& table, const std::vector<gert::Tensor*>& tensors, bool only_shapes) {
  table.null_tensors.clear();
  for (size_t i = 0; i < std::min(tensors.size(), table.tensors.size()); ++i) {
    if (tensors[i] == nullptr) {
      table.null_tensors.push_back(i);
      continue;
    }
    if (only_shapes) {
      table.tensors[i].GetShape() = *reinterpret_cast<const gert::StorageShape*>(tensors[i]);
      continue;
    }
    table.tensors[i] = *tensors[i];
    // The values stay behind the original.
    if (tensors[i]->GetPlacement() == gert::kFollowing)
      table.tensors[i].SetData(gert::TensorData(tensors[i]->GetAddr(), nullptr, 0, gert::kOnHost));
  }
}

}  // namespace ascsim::op
