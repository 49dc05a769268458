// Deduction, partial ordering, packs, SFINAE, lambdas and constants.
#include <array>
#include <cstdint>
#include <cstdio>
#include <tuple>
#include <type_traits>
#include <utility>

template <class T> const char* Which(T) { return "any"; }
template <class T> const char* Which(T*) { return "pointer"; }
template <class T> const char* Which(const T*) { return "const pointer"; }
const char* Which(long) { return "long"; }
template <> const char* Which<char>(char) { return "char"; }
template <class T, size_t n> constexpr size_t Len(T (&)[n]) { return n; }

template <class A, class B> struct Pair { static constexpr int which = 0; };
template <class A> struct Pair<A, A> { static constexpr int which = 1; };
template <class A, class B> struct Pair<A*, B> { static constexpr int which = 2; };
template <class A> struct Pair<A*, A*> { static constexpr int which = 3; };
template <class R, class... A> struct Pair<R(A...), void> { static constexpr int which = 10 + sizeof...(A); };

template <class T, int n = 2> class Tile {
public:
    using Item = T;
    struct Range { int first, last; };
    Tile(T seed);
    ~Tile();
    Range Span() const;
    template <class U> U As(U scale) const;
    static int made;
    template <class U, int m> friend bool operator==(const Tile<U, m>&, const Tile<U, m>&);
private:
    T items_[n];
};
template <class U, int m> Tile<U, m>::Tile(U seed) : items_{seed} { made++; }
template <class U, int m> Tile<U, m>::~Tile() { made += 10; }
template <class U, int m> typename Tile<U, m>::Range Tile<U, m>::Span() const { return {0, m}; }
template <class U, int m> template <class V> V Tile<U, m>::As(V scale) const { return items_[0] * scale; }
template <class U, int m> int Tile<U, m>::made = m;
template <class U, int m> bool operator==(const Tile<U, m>& a, const Tile<U, m>& b) { return a.items_[0] == b.items_[0]; }
template <> Tile<char>::Range Tile<char>::Span() const { return {-1, -1}; }
template <class T> int Through(const Tile<T>& tile) { return tile.template As<int>(2); }

template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> int Kind(T);
template <class T, std::enable_if_t<!std::is_integral_v<T>, int> = 0> int Kind(T);
template <class U, std::enable_if_t<!std::is_integral_v<U>, int>> int Kind(U) { return 2; }
template <class U, std::enable_if_t<std::is_integral_v<U>, int>> int Kind(U) { return 1; }
template <class T> auto Sized(const T& it, int) -> decltype(it.size(), 1) { return it.size(); }
template <class T> int Sized(const T&, ...) { return -1; }

template <class... T> constexpr auto Sum(T... all) { return (0 + ... + all); }
template <class... T> int Nested(T... all) { return Sum((Sum(all...) * all)...); }
template <class... B> struct All : B... { All(B... parts) : B(parts)... {} int Total() const { return (B::value + ...); } };
struct One { int value = 1; };
struct Two { int value = 2; };
template <template <class, int> class C, class T> int Count(const C<T, 2>&) { return sizeof(T); }
template <auto v> constexpr auto twice = v + v;
template <int n> struct Fib : std::integral_constant<int, Fib<n - 1>::value + Fib<n - 2>::value> {};
template <> struct Fib<1> : std::integral_constant<int, 1> {};
template <> struct Fib<0> : std::integral_constant<int, 0> {};
struct Config { int base; bool flag = true; constexpr int Twice() const { return 2 * base; } };
constexpr Config kConfig{21};
template <const Config& config> int Configured() { if constexpr (config.flag) return config.Twice(); else return 0; }
template <int (*f)(int)> int Apply(int x) { return f(x); }
int Negate(int x) { return -x; }
constexpr auto Squares() { std::array<int, 5> all{}; for (int i = 0; i < 5; i++) all[i] = i * i; return all; }
template <class T> struct Box { T held; Box(T held) : held(held) {} template <class U> operator U() const { return (U)held; } };
enum class Mode : uint8_t { A = 1, B = 4 };
constexpr Mode operator|(Mode a, Mode b) { return Mode((int)a | (int)b); }
struct Member { int base = 10; int Run() { return [this](int x) { return [=] { return base + x; }(); }(5); } };
decltype(auto) Same(int& x) { return (x); }

int main() {
    int x = 1, three[3] = {};
    const int y = 2;
    printf("%s, %s, %s, %s, %s\n", Which(1), Which(&x), Which(&y), Which(1L), Which('c'));
    constexpr size_t len = Len(three);
    std::array<int, 3> sized{};
    constexpr size_t count = sized.size();
    printf("%zu %zu %d %d %d %d %d\n", len, count, Pair<int, char>::which, Pair<int, int>::which, Pair<int*, char>::which, Pair<int*, int*>::which, Pair<int(char, long), void>::which);
    { Tile<float> a(1.5f), b(1.5f); printf("%d %d %d %d %d\n", a.Span().last, Through(a), a == b, Tile<char>('a').Span().last, Count(a)); }
    printf("%d %d %d %d %d\n", Tile<float>::made, Kind(1), Kind(1.0), Sized(sized, 0), Sized(x, 0));
    printf("%d %d %d %ld %d\n", Sum(), Nested(1, 2, 3), All(One{}, Two{}).Total(), twice<4L>, Fib<40>::value);
    constexpr auto squares = Squares();
    static_assert(squares[3] == 9 && Sum(1, 2) == 3);
    int table[squares[2]] = {1, 2};
    printf("%d %d %zu %d\n", Configured<kConfig>(), Apply<Negate>(3), sizeof table, (int)(Mode::A | Mode::B));
    Box box(2.5);
    int truncated = box;
    auto counter = [n = 0]() mutable { return ++n; };
    counter();
    auto each = [&](auto&&... all) { ((x += all), ...); };
    each(1, 2, 3);
    int (*pointer)(int) = [](int v) { return v * y; };
    auto factorial = [](auto self, int n) -> int { return n < 2 ? 1 : n * self(self, n - 1); };
    Same(x)++;
    printf("%d %d %d %d %d %d\n", truncated, counter(), x, pointer(4), factorial(factorial, 5), Member().Run());
    auto [a, b, c] = std::make_tuple(1, 2.5, 'c');
    auto& [first, second, third] = three;
    second = 9;
    std::tie(x, std::ignore) = std::make_pair(6, 7);
    printf("%d %g %c %d %d %d\n", a, b, c, three[1], x, std::apply([](int p, int q) { return p - q; }, std::tuple(9, 4)));
    printf("%d %d\n", std::make_tuple(1, 2) < std::make_tuple(1, 3), std::get<double>(std::tuple<int, double>{1, 2.0}) == 2);
}
