// Tiling classes: BEGIN_TILING_DATA_DEF and its fields.
//
// The saved bytes follow the vendor's layout, which is not C's. Fields come in declared order. A scalar or an array
// aligns to its element size, a nested class aligns to 8, and every class is padded to a multiple of 8.
//
// Some tilings take the `sizeof` of their class off UB, so the spare bytes here give each class the vendor's size.
#pragma once

#include <cstring>
#include <map>
#include <memory>
#include <type_traits>

#include "graph/tensor.h"
#include "securec.h"

namespace optiling {
class TilingDef;
}

namespace ascsim::op {

struct TilingField {
  enum class Kind : uint8_t { kScalar, kArray, kClass, kPlainStruct };

  Kind kind;
  const char* type;
  const char* name;
  size_t element_bytes;
  size_t count;
  size_t offset = 0;     // In the saved bytes.
  ptrdiff_t member = 0;  // From the TilingDef to the member. It is relative so that copies of an object stay valid.
                         // For an array, it counts from the start of the object's arrays.
};

bool RegisterTilingClass(const char* operator_type, std::shared_ptr<optiling::TilingDef> (*make)());

}  // namespace ascsim::op

namespace optiling {

struct CharPtrCmp {
  bool operator()(const char* a, const char* b) const { return std::strcmp(a, b) < 0; }
};

class TilingDef {
 public:
  // In the vendor's class, a copy of a nested object goes on writing the bytes of its outer one. Tilings count on that.
  TilingDef(const TilingDef& other) { *this = other; }
  TilingDef& operator=(const TilingDef& other);

  size_t GetDataSize() const { return (end_ + 7) / 8 * 8; }
  // Throws ascsim::Error if the bytes do not fit.
  void SaveToBuffer(void* buffer, size_t capacity) const;
  // From here on the fields live in `buffer`, in their saved layout.
  void SetDataPtr(void* buffer);

  const char* GetTilingClassName() const { return name_; }
  const char* DefiningFile() const { return file_; }
  const std::vector<ascsim::op::TilingField>& Fields() const { return fields_; }
  const TilingDef& NestedClass(const ascsim::op::TilingField& field) const;

 protected:
  TilingDef(const char* name, const char* file) : name_(name), file_(file) {}

  // Appends a field to the layout, and returns its index.
  size_t AddField(ascsim::op::TilingField field, const void* member);
  void* FieldAddress(size_t index) const;
  void SetScalar(size_t index, const void* value);

  template <typename T>
  size_t AddStructField(const char* type, const char* name, const T& member) {
    using Kind = ascsim::op::TilingField::Kind;
    if constexpr (std::is_base_of_v<TilingDef, T>) {
      return AddField({Kind::kClass, type, name, member.GetDataSize(), 1}, static_cast<const TilingDef*>(&member));
    } else {
      return AddField({Kind::kPlainStruct, type, name, sizeof(T), 1}, &member);
    }
  }

 private:
  const char* name_ = nullptr;
  const char* file_ = nullptr;
  std::vector<ascsim::op::TilingField> fields_;
  size_t end_ = 0;
  uint8_t* buffer_ = nullptr;
  std::vector<uint8_t> arrays_;
  std::shared_ptr<TilingDef*> as_nested_;  // Null unless it is a field of another.
  std::weak_ptr<TilingDef*> original_;     // The field that it was copied from.
  [[maybe_unused]] uint8_t spare_[104] = {};
};

}  // namespace optiling

// clang-format off
#define BEGIN_TILING_DATA_DEF(class_name)                                 \
  class class_name : public ::optiling::TilingDef {                       \
   public:                                                                \
    class_name() : ::optiling::TilingDef(#class_name, __FILE__) {}        \
    explicit class_name(void* buffer) : class_name() { SetDataPtr(buffer); }

#define END_TILING_DATA_DEF };
// clang-format on

#define TILING_DATA_FIELD_DEF(type, name)                                                                  \
  void set_##name(type value) { SetScalar(name##_field_, &value); }                                        \
  type get_##name() const { return *static_cast<const type*>(FieldAddress(name##_field_)); }               \
  type name##_value_{};                                                                                    \
  size_t name##_field_ =                                                                                   \
      AddField({::ascsim::op::TilingField::Kind::kScalar, #type, #name, sizeof(type), 1}, &name##_value_); \
  uint8_t name##_spare_[16] = {};

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                                                  \
  void set_##name(const type* values) { std::memmove(get_##name(), values, sizeof(type) * (count)); } \
  type* get_##name() const { return static_cast<type*>(FieldAddress(name##_field_)); }                \
  uint8_t name##_spare_[24] = {};                                                                     \
  size_t name##_field_ = AddField(                                                                    \
      {::ascsim::op::TilingField::Kind::kArray, #type, #name, sizeof(type), static_cast<size_t>(count)}, nullptr);

#define TILING_DATA_FIELD_DEF_STRUCT(type, name)             \
  type name{};                                               \
  size_t name##_field_ = AddStructField(#type, #name, name); \
  uint8_t name##_spare_[16] = {};

// `operator_type` may end in an underscore and a tiling key, which gives that key a class of its own.
#define REGISTER_TILING_DATA_CLASS(operator_type, class_name)                             \
  [[maybe_unused]] static const bool ascsim_tiling_class_##operator_type##_##class_name = \
      ::ascsim::op::RegisterTilingClass(                                                  \
          #operator_type, []() -> std::shared_ptr<::optiling::TilingDef> { return std::make_shared<class_name>(); });
