// prints: 1 2 1 2 1
// why: [namespace.udecl]/1: a using-declaration may be a pack expansion. An empty pack still makes a pattern more general.
#include <cstdio>
template <class... F> struct Overloaded : F... { using F::operator()...; };
template <class... F> Overloaded(F...) -> Overloaded<F...>;
template <class...> struct List {};
template <class T> struct Kind;
template <class T> struct Kind<List<T>> { static const int value = 1; };
template <class H, class... T> struct Kind<List<H, T...>> { static const int value = 2; };
enum class Layout { A, B };
template <class T, Layout layout> struct Tagged { static const int value = int(layout); };
template <int n> int tagged() { return Tagged<float, Layout(n)>::value; }
int main() {
    Overloaded f{[](int) { return 1; }, [](const char*) { return 2; }};
    printf("%d %d %d %d %d\n", f(0), f("x"), Kind<List<int>>::value, Kind<List<int, int>>::value, tagged<1>());
}
