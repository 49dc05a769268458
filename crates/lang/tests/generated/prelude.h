#include <algorithm>
#include <any>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <deque>
#include <functional>
#include <iomanip>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

// Tells of everything that happens to it.
template <bool moves_safely> struct Traced {
    int id;
    Traced(int id = 0) : id(id) { printf("+%d ", id); }
    Traced(const Traced& other) : id(other.id) { printf("c%d ", id); }
    Traced(Traced&& other) noexcept(moves_safely) : id(other.id) { printf("m%d ", id), other.id = -1; }
    Traced& operator=(const Traced& other) { return printf("%d=c%d ", id, other.id), id = other.id, *this; }
    Traced& operator=(Traced&& other) noexcept(moves_safely) { return printf("%d=m%d ", id, other.id), id = std::exchange(other.id, -1), *this; }
    ~Traced() { printf("~%d ", id); }
    bool operator<(const Traced& other) const { return id < other.id; }
    bool operator==(const Traced& other) const { return id == other.id; }
};
typedef Traced<true> Safe;
typedef Traced<false> Risky;

template <class T> std::enable_if_t<std::is_integral_v<T>> show(T value) { printf("%lld ", (long long)value); }
inline void show(double value) { printf("%.17g ", value); }
inline void show(const std::string& text) { printf("[%s] ", text.c_str()); }
template <bool safe> void show(const Traced<safe>& traced) { printf("#%d ", traced.id); }
template <class A, class B> void show(const std::pair<A, B>& both) { show(both.first), show(both.second); }
template <class C> void show_all(const C& all) { for (const auto& item : all) show(item); }
