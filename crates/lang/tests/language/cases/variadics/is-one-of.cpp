// prints: 1 0 0
// why: [temp.variadic]: a recursive list of types, as kernels use to say which element types a branch is for.
#include <cstdio>
#include <type_traits>
template <class T, class... List> struct IsOneOf : std::false_type {};
template <class T, class First, class... Rest>
struct IsOneOf<T, First, Rest...> : std::integral_constant<bool, std::is_same<T, First>::value || IsOneOf<T, Rest...>::value> {};
int main() {
    printf("%d %d %d\n", (int)IsOneOf<float, int, float>::value, (int)IsOneOf<char, int, float>::value, (int)IsOneOf<int>::value);
    return 0;
}
