// AscendC::Std, the part of the standard library that the device's compiler offers.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace AscendC::Std {

// clang-format off
using std::tuple, std::tuple_size, std::tuple_size_v, std::tuple_element, std::get, std::make_tuple, std::tie, std::forward_as_tuple;
using std::move, std::forward, std::declval, std::index_sequence, std::make_index_sequence;
using std::integral_constant, std::bool_constant, std::true_type, std::false_type, std::void_t;
using std::enable_if, std::enable_if_t, std::conditional, std::conditional_t, std::decay, std::decay_t;
using std::is_same, std::is_same_v, std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v;
using std::is_void, std::is_void_v, std::is_integral, std::is_integral_v, std::is_array, std::is_array_v;
using std::is_floating_point, std::is_floating_point_v, std::is_pointer, std::is_pointer_v, std::is_const, std::is_const_v;
using std::is_reference, std::is_reference_v, std::is_lvalue_reference, std::is_rvalue_reference;
using std::is_union, std::is_union_v, std::is_lvalue_reference_v, std::is_rvalue_reference_v, std::remove_extent_t, std::ignore;
using std::is_class, std::is_class_v, std::is_function, std::is_function_v;
using std::add_const, std::add_const_t, std::add_volatile, std::add_volatile_t, std::add_cv, std::add_cv_t;
using std::add_pointer, std::add_pointer_t, std::add_lvalue_reference, std::add_lvalue_reference_t;
using std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::remove_const, std::remove_const_t, std::remove_volatile, std::remove_volatile_t, std::remove_cv, std::remove_cv_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t, std::remove_extent;
// clang-format on

template <typename T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;

template <typename T, typename U>
using IsSame = bool_constant<is_same_v<T, U>>;
template <typename T, typename U>
using IsNotSame = bool_constant<!is_same_v<T, U>>;

template <size_t kValue>
using Int = integral_constant<size_t, kValue>;

template <typename T>
struct is_tuple : false_type {};
template <typename... Types>
struct is_tuple<tuple<Types...>> : true_type {};
template <typename T>
constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

template <typename T, typename... Types>
struct is_one_of : bool_constant<(is_same_v<T, Types> || ...)> {};
template <typename T, typename... Types>
constexpr bool is_one_of_v = is_one_of<T, Types...>::value;

template <typename T, typename U>
constexpr T min(const T& a, const U& b) {
  return a < b ? a : b;
}

template <typename T, typename U>
constexpr T max(const T& a, const U& b) {
  return a > b ? a : b;
}

template <typename T>
constexpr T abs(T value) {
  return value < 0 ? -value : value;
}

inline float sqrt(float value) { return __builtin_sqrtf(value); }

template <typename T, typename U>
constexpr auto ceil_division(const T& a, const U& b) {
  return (a + b - 1) / b;
}

template <typename T, typename U>
constexpr auto ceil_align(const T& a, const U& b) {
  return ceil_division(a, b) * b;
}

}  // namespace AscendC::Std
