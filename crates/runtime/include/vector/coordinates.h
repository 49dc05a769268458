// Layout: a shape and its strides, each a tuple whose members may be tuples again.
namespace AscendC {
template <class... T>
using Shape = Std::tuple<T...>;
template <class... T>
using Stride = Std::tuple<T...>;
template <class... T>
__aicore__ constexpr Shape<T...> MakeShape(const T&... extents) {
    return Shape<T...>(extents...);
}
template <class... T>
__aicore__ constexpr Stride<T...> MakeStride(const T&... steps) {
    return Stride<T...>(steps...);
}

template <class ShapeType, class StrideType>
struct Layout {
    ShapeType __extents;
    StrideType __steps;
    __aicore__ constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {})
        : __extents(shape), __steps(stride) {}
    __aicore__ constexpr const ShapeType& GetShape() const { return __extents; }
    __aicore__ constexpr const StrideType& GetStride() const { return __steps; }
};
template <class ShapeType, class StrideType>
__aicore__ constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape,
                                                              const StrideType& stride) {
    return Layout<ShapeType, StrideType>(shape, stride);
}
}
