// prints: 1 0
// why: [temp.class.spec.match]: a partial specialisation is used when substitution into it succeeds. Layout and policy types are told apart this way.
#include <cstdio>
#include <type_traits>
struct RowMajor { using Stride = long; };
struct Scalar {};
template <class T, class = void> struct HasStride : std::false_type {};
template <class T> struct HasStride<T, std::void_t<typename T::Stride>> : std::true_type {};
int main() {
    printf("%d %d\n", (int)HasStride<RowMajor>::value, (int)HasStride<Scalar>::value);
    return 0;
}
