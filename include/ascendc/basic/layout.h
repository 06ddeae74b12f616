// Shapes and strides as nested tuples, and the tensor traits that carry them.
#pragma once

#include "basic/position.h"
#include "basic/std.h"

namespace ascsim::facade {

template <typename T>
constexpr auto ProductOf(const T& sizes) {
  if constexpr (AscendC::Std::is_tuple_v<T>) {
    return std::apply([](const auto&... size) { return (size_t{1} * ... * ProductOf(size)); }, sizes);
  } else {
    return static_cast<size_t>(sizes);
  }
}

// One number for several dimensions counts through them, the first fastest.
template <size_t kAxis = 0, typename Coord, typename Shape, typename Stride>
constexpr size_t IndexOf(const Coord& coord, const Shape& shape, const Stride& stride) {
  if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
    return coord * stride;
  } else if constexpr (kAxis == std::tuple_size_v<Shape>) {
    return 0;
  } else if constexpr (AscendC::Std::is_tuple_v<Coord>) {
    return IndexOf(std::get<kAxis>(coord), std::get<kAxis>(shape), std::get<kAxis>(stride)) +
           IndexOf<kAxis + 1>(coord, shape, stride);
  } else if constexpr (kAxis + 1 == std::tuple_size_v<Shape>) {
    return IndexOf(coord, std::get<kAxis>(shape), std::get<kAxis>(stride));
  } else {
    const size_t size = ProductOf(std::get<kAxis>(shape));
    return IndexOf(coord % size, std::get<kAxis>(shape), std::get<kAxis>(stride)) +
           IndexOf<kAxis + 1>(coord / size, shape, stride);
  }
}

template <typename T>
constexpr bool kIsConstant = std::is_empty_v<T>;
template <typename... Types>
constexpr bool kIsConstant<std::tuple<Types...>> = (kIsConstant<Types> && ...);

}  // namespace ascsim::facade

namespace AscendC {

template <typename... Types>
using Shape = Std::tuple<Types...>;
template <typename... Types>
using Stride = Std::tuple<Types...>;
template <typename... Types>
using Coord = Std::tuple<Types...>;

template <typename... Types>
constexpr Shape<Types...> MakeShape(const Types&... sizes) {
  return {sizes...};
}

template <typename... Types>
constexpr Stride<Types...> MakeStride(const Types&... strides) {
  return {strides...};
}

template <typename... Types>
constexpr Coord<Types...> MakeCoord(const Types&... indices) {
  return {indices...};
}

// The result is a Std::Int if every argument is made of them.
template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  if constexpr (ascsim::facade::kIsConstant<Std::tuple<CoordType, ShapeType, StrideType>>) {
    return Std::Int<ascsim::facade::IndexOf(CoordType(), ShapeType(), StrideType())>();
  } else {
    return ascsim::facade::IndexOf(coord, shape, stride);
  }
}

template <typename ShapeType, typename StrideType>
class Layout {
 public:
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

  constexpr const Layout& layout() const { return *this; }
  constexpr ShapeType& GetShape() { return shape_; }
  constexpr const ShapeType& GetShape() const { return shape_; }
  constexpr StrideType& GetStride() { return stride_; }
  constexpr const StrideType& GetStride() const { return stride_; }
  constexpr size_t GetSize() const { return ascsim::facade::ProductOf(shape_); }

  template <typename CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return Crd2Idx(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <typename ShapeType, typename StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return {shape, stride};
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}

template <typename T>
struct is_layout : Std::false_type {};
template <typename ShapeType, typename StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};
template <typename T>
constexpr bool is_layout_v = is_layout<T>::value;

// It can stand for the element type of a tensor.
template <typename T, TPosition pos = TPosition::GM, typename LayoutType = Layout<Shape<>, Stride<>>>
class TensorTrait {
 public:
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = pos;

  constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}

  LayoutType& GetLayout() { return layout_; }
  const LayoutType& GetLayout() const { return layout_; }
  void SetLayout(const LayoutType& layout) { layout_ = layout; }
  decltype(auto) GetShape() const { return layout_.GetShape(); }
  decltype(auto) GetStride() const { return layout_.GetStride(); }

 private:
  LayoutType layout_;
};

template <typename T, TPosition pos, typename LayoutType>
constexpr TensorTrait<T, pos, LayoutType> MakeTensorTrait(const LayoutType& layout) {
  return layout;
}

template <typename T>
struct is_tensorTrait : Std::false_type {};
template <typename T, TPosition pos, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : Std::true_type {};
template <typename T>
constexpr bool is_tensorTrait_v = is_tensorTrait<T>::value;

}  // namespace AscendC
