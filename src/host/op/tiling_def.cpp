#include "base/fail.h"
#include "register/tilingdata_base.h"

namespace optiling {

using ascsim::op::TilingField;

namespace {

size_t CountNested(const TilingDef& outer) {
  size_t count = 0;
  for (const TilingField& field : outer.Fields()) {
    if (field.kind == TilingField::Kind::kClass) count += 1 + CountNested(outer.NestedClass(field));
  }
  return count;
}

}  // namespace

TilingDef& TilingDef::operator=(const TilingDef& other) {
  // An outer object is copied just before its fields, which then belong to the copy.
  thread_local size_t fields_to_come = 0;
  if (this == &other) return *this;
  name_ = other.name_;
  file_ = other.file_;
  fields_ = other.fields_;
  end_ = other.end_;
  buffer_ = other.buffer_;
  arrays_ = other.arrays_;
  original_ = other.original_;
  if (other.as_nested_ == nullptr) {
    fields_to_come = CountNested(other);
  } else if (fields_to_come > 0) {
    --fields_to_come;
    if (as_nested_ == nullptr) as_nested_ = std::make_shared<TilingDef*>(this);
  } else if (original_.expired()) {
    original_ = other.as_nested_;
  }
  if (original_.lock() == as_nested_) original_.reset();
  return *this;
}

size_t TilingDef::AddField(TilingField field, const void* member) {
  const bool nested = field.kind == TilingField::Kind::kClass || field.kind == TilingField::Kind::kPlainStruct;
  const size_t alignment = nested ? 8 : field.element_bytes;
  const auto align = [&](size_t bytes) { return (bytes + alignment - 1) / alignment * alignment; };
  field.offset = align(end_);
  if (field.kind == TilingField::Kind::kArray) {
    field.member = static_cast<ptrdiff_t>(align(arrays_.size()));
    arrays_.resize(field.member + field.element_bytes * field.count);
  } else {
    field.member = static_cast<const char*>(member) - reinterpret_cast<const char*>(this);
  }
  if (field.kind == TilingField::Kind::kClass) {
    auto* nested_class = static_cast<TilingDef*>(const_cast<void*>(member));
    nested_class->as_nested_ = std::make_shared<TilingDef*>(nested_class);
  }
  end_ = align(field.offset + field.element_bytes * field.count);
  fields_.push_back(field);
  return fields_.size() - 1;
}

void* TilingDef::FieldAddress(size_t index) const {
  const TilingField& field = fields_[index];
  const bool scalar = field.kind == TilingField::Kind::kScalar || field.kind == TilingField::Kind::kArray;
  if (buffer_ != nullptr && scalar) return buffer_ + field.offset;
  if (field.kind != TilingField::Kind::kArray)
    return const_cast<char*>(reinterpret_cast<const char*>(this)) + field.member;
  const std::shared_ptr<TilingDef*> original = original_.lock();
  return const_cast<uint8_t*>((original != nullptr ? *original : this)->arrays_.data()) + field.member;
}

void TilingDef::SetScalar(size_t index, const void* value) {
  std::memcpy(FieldAddress(index), value, fields_[index].element_bytes);
  if (const std::shared_ptr<TilingDef*> original = original_.lock())
    std::memcpy((*original)->FieldAddress(index), value, fields_[index].element_bytes);
}

const TilingDef& TilingDef::NestedClass(const TilingField& field) const {
  return *static_cast<const TilingDef*>(FieldAddress(&field - fields_.data()));
}

void TilingDef::SaveToBuffer(void* buffer, size_t capacity) const {
  if (buffer == nullptr || capacity < GetDataSize()) {
    ascsim::Fail("SaveToBuffer: {} takes {} bytes, but the buffer holds {}", name_, GetDataSize(),
                 buffer == nullptr ? 0 : capacity);
  }
  // The fields may already live in `buffer`.
  std::vector<uint8_t> bytes(GetDataSize());
  for (size_t i = 0; i < fields_.size(); ++i) {
    const TilingField& field = fields_[i];
    if (field.kind == TilingField::Kind::kClass) {
      if (field.element_bytes != 0) NestedClass(field).SaveToBuffer(bytes.data() + field.offset, field.element_bytes);
    } else {
      std::memcpy(bytes.data() + field.offset, FieldAddress(i), field.element_bytes * field.count);
    }
  }
  std::copy(bytes.begin(), bytes.end(), static_cast<uint8_t*>(buffer));
}

void TilingDef::SetDataPtr(void* buffer) {
  buffer_ = static_cast<uint8_t*>(buffer);
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (fields_[i].kind != TilingField::Kind::kClass) continue;
    static_cast<TilingDef*>(FieldAddress(i))->SetDataPtr(buffer_ != nullptr ? buffer_ + fields_[i].offset : nullptr);
  }
}

}  // namespace optiling
