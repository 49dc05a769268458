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
template <class... T>
using Coord = Std::tuple<T...>;
template <class... T>
__aicore__ constexpr Coord<T...> MakeCoord(const T&... places) {
    return Coord<T...>(places...);
}

template <size_t axis = 0, class Extents>
__aicore__ constexpr int64_t __volume(const Extents& shape) {
    if constexpr (!Std::is_tuple_v<Extents>)
        return shape;
    else if constexpr (axis == Std::tuple_size_v<Extents>)
        return 1;
    else
        return __volume(Std::get<axis>(shape)) * __volume<axis + 1>(shape);
}
// A plain number in the place of a tuple is split over the axes, of which the first runs fastest.
template <size_t axis = 0, class Place, class Extents, class Steps>
__aicore__ constexpr int64_t __index_of(const Place& coord, const Extents& shape, const Steps& stride) {
    if constexpr (!Std::is_tuple_v<Extents>) {
        return (int64_t)coord * (int64_t)stride;
    } else if constexpr (axis == Std::tuple_size_v<Extents>) {
        return 0;
    } else if constexpr (Std::is_tuple_v<Place>) {
        return __index_of(Std::get<axis>(coord), Std::get<axis>(shape), Std::get<axis>(stride)) +
               __index_of<axis + 1>(coord, shape, stride);
    } else {
        int64_t whole = coord, extent = __volume(Std::get<axis>(shape));
        int64_t own = axis + 1 == Std::tuple_size_v<Extents> ? whole : whole % extent;
        return __index_of(own, Std::get<axis>(shape), Std::get<axis>(stride)) +
               __index_of<axis + 1>(whole / extent, shape, stride);
    }
}
template <class Place, class Extents, class Steps>
__aicore__ constexpr auto Crd2Idx(const Place& coord, const Extents& shape, const Steps& stride) {
    return __index_of(coord, shape, stride);
}

template <class ShapeType, class StrideType>
struct Layout {
    ShapeType __extents;
    StrideType __steps;
    __aicore__ constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {})
        : __extents(shape), __steps(stride) {}
    __aicore__ constexpr const ShapeType& GetShape() const { return __extents; }
    __aicore__ constexpr const StrideType& GetStride() const { return __steps; }
    template <class Place>
    __aicore__ constexpr auto operator()(const Place& coord) const {
        return __index_of(coord, __extents, __steps);
    }
};
template <class Place, class ShapeType, class StrideType>
__aicore__ constexpr auto Crd2Idx(const Place& coord, const Layout<ShapeType, StrideType>& layout) {
    return layout(coord);
}
template <class ShapeType, class StrideType>
__aicore__ constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape,
                                                              const StrideType& stride) {
    return Layout<ShapeType, StrideType>(shape, stride);
}
}
