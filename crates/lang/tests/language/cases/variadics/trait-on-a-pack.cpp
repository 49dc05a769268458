// prints: 1 0
// why: [temp.class.spec.match]: a partial specialisation with a pack matches any number of arguments.
#include <cstdio>
template <class A, class B = void> struct Shape {};
template <class T> struct IsShape { static constexpr int value = 0; };
template <class... Dims> struct IsShape<Shape<Dims...>> { static constexpr int value = 1; };
int main() {
    printf("%d %d\n", IsShape<Shape<int, long>>::value, IsShape<int>::value);
    return 0;
}
