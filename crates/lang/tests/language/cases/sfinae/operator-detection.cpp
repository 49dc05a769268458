// prints: 1 0 1 0
// why: [temp.deduct]/8: an operator that does not exist for a type is a substitution failure, in an alias of the program's own.
#include <cstdio>
template <class T> T&& Make();
template <class A, class B> struct Second { using type = B; };
template <class T, class = int> struct Addable { static constexpr int value = 0; };
template <class T> struct Addable<T, typename Second<decltype(Make<T>() % Make<T>()), int>::type> { static constexpr int value = 1; };
struct Coord { int v; Coord operator%(const Coord& o) const { return {v % o.v}; } };
struct Tag {};
int main() {
    printf("%d %d %d %d\n", Addable<int>::value, Addable<float>::value, Addable<Coord>::value, Addable<Tag>::value);
    return 0;
}
