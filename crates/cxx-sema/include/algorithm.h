// <algorithm>, <numeric>, <iterator>, and the operators of <functional>.

namespace std {
#define __FUNCTOR(name, Result, operation) \
    template <class T = void> struct name { constexpr Result operator()(const T& a, const T& b) const { return a operation b; } }; \
    template <> struct name<void> { template <class A, class B> constexpr auto operator()(const A& a, const B& b) const { return a operation b; } };
__FUNCTOR(less, bool, <)
__FUNCTOR(greater, bool, >)
__FUNCTOR(equal_to, bool, ==)
__FUNCTOR(plus, T, +)
__FUNCTOR(minus, T, -)
__FUNCTOR(multiplies, T, *)

template <class It> constexpr ptrdiff_t distance(It first, It last) {
    ptrdiff_t n = 0;
    if constexpr (is_pointer_v<It>) n = last - first;
    else for (; first != last; ++first) n++;
    return n;
}
template <class It> constexpr It next(It it, ptrdiff_t n = 1) {
    if constexpr (is_pointer_v<It>) return it + n;
    for (; n > 0; n--) ++it;
    for (; n < 0; n++) --it;
    return it;
}
template <class It> constexpr It prev(It it, ptrdiff_t n = 1) { return std::next(it, -n); }
template <class It> constexpr void advance(It& it, ptrdiff_t n) { it = std::next(it, n); }
template <class C> struct back_insert_iterator {
    C* __container;
    back_insert_iterator& operator*() { return *this; }
    back_insert_iterator& operator++() { return *this; }
    back_insert_iterator& operator++(int) { return *this; }
    void operator=(typename C::value_type value) { __container->push_back(std::move(value)); }
};
template <class C> back_insert_iterator<C> back_inserter(C& container) { return {&container}; }

#define __EACH for (; first != last; ++first)
template <class In, class Out> Out copy(In first, In last, Out to) { __EACH *to = *first, ++to; return to; }
template <class In, class Out> Out move(In first, In last, Out to) { __EACH *to = std::move(*first), ++to; return to; }
template <class In, class Out, class F> Out copy_if(In first, In last, Out to, F holds) { __EACH if (holds(*first)) *to = *first, ++to; return to; }
template <class In, class Out> Out copy_n(In first, size_t count, Out to) { return std::copy(first, std::next(first, count), to); }
template <class It, class T> void fill(It first, It last, const T& value) { __EACH *first = value; }
template <class It, class T> It fill_n(It first, size_t count, const T& value) { for (; count > 0; count--, ++first) *first = value; return first; }
template <class It, class T> void iota(It first, It last, T value) { __EACH *first = value++; }
template <class It, class F> void generate(It first, It last, F make) { __EACH *first = make(); }
template <class It, class F> F for_each(It first, It last, F visit) { __EACH visit(*first); return visit; }
template <class It, class T> void replace(It first, It last, const T& old, const T& value) { __EACH if (*first == old) *first = value; }
template <class In, class Out, class F> Out transform(In first, In last, Out to, F f) { __EACH *to = f(*first), ++to; return to; }
template <class A, class B, class Out, class F> Out transform(A first, A last, B b, Out to, F f) { __EACH *to = f(*first, *b), ++to, ++b; return to; }
template <class A, class B, class F> bool equal(A first, A last, B b, F same) { __EACH if (!same(*first, *b++)) return false; return true; }
template <class A, class B> bool equal(A first, A last, B b) { return std::equal(first, last, b, equal_to<>()); }
template <class A, class B> bool equal(A first, A last, B b, B end) { return std::distance(first, last) == std::distance(b, end) && std::equal(first, last, b); }
template <class It, class F> It find_if(It first, It last, F holds) { __EACH if (holds(*first)) break; return first; }
template <class It, class F> It find_if_not(It first, It last, F holds) { __EACH if (!holds(*first)) break; return first; }
template <class It, class T> It find(It first, It last, const T& value) { __EACH if (*first == value) break; return first; }
template <class It, class F> bool any_of(It first, It last, F holds) { return std::find_if(first, last, holds) != last; }
template <class It, class F> bool none_of(It first, It last, F holds) { return std::find_if(first, last, holds) == last; }
template <class It, class F> bool all_of(It first, It last, F holds) { return std::find_if_not(first, last, holds) == last; }
template <class It, class F> ptrdiff_t count_if(It first, It last, F holds) { ptrdiff_t n = 0; __EACH if (holds(*first)) n++; return n; }
template <class It, class T> ptrdiff_t count(It first, It last, const T& value) { ptrdiff_t n = 0; __EACH if (*first == value) n++; return n; }
template <class It, class T> T accumulate(It first, It last, T sum) { __EACH sum = sum + *first; return sum; }
template <class It, class T, class F> T accumulate(It first, It last, T sum, F add) { __EACH sum = add(sum, *first); return sum; }
template <class A, class B, class T> T inner_product(A first, A last, B b, T sum) { __EACH sum = sum + *first * *b++; return sum; }
template <class It, class F = less<>> It max_element(It first, It last, F before = F()) { It most = first; __EACH if (before(*most, *first)) most = first; return most; }
template <class It, class F = less<>> It min_element(It first, It last, F before = F()) { It least = first; __EACH if (before(*first, *least)) least = first; return least; }
template <class It> void reverse(It first, It last) { while (first != last && first != --last) swap(*first++, *last); }
template <class It, class F> It remove_if(It first, It last, F holds) {
    It end = first = std::find_if(first, last, holds);
    if (first != last) for (++first; first != last; ++first) if (!holds(*first)) *end++ = std::move(*first);
    return end;
}
template <class It, class T> It remove(It first, It last, const T& value) { return std::remove_if(first, last, [&](const auto& it) { return it == value; }); }
template <class It> It unique(It first, It last) {
    if (first == last) return last;
    It kept = first;
    while (++first != last) if (!(*kept == *first) && ++kept != first) *kept = std::move(*first);
    return ++kept;
}
template <class It, class F> It partition_point(It first, It last, F holds) {
    for (ptrdiff_t count = std::distance(first, last); count > 0;) {
        It middle = std::next(first, count / 2);
        if (holds(*middle)) first = ++middle, count -= count / 2 + 1;
        else count /= 2;
    }
    return first;
}
template <class It, class T, class F = less<>> It lower_bound(It first, It last, const T& value, F before = F()) {
    return std::partition_point(first, last, [&](const auto& it) { return before(it, value); });
}
template <class It, class T, class F = less<>> It upper_bound(It first, It last, const T& value, F before = F()) {
    return std::partition_point(first, last, [&](const auto& it) { return !before(value, it); });
}
template <class It, class T> bool binary_search(It first, It last, const T& value) {
    first = std::lower_bound(first, last, value);
    return first != last && !(value < *first);
}
template <class It, class F> void __insertion_sort(It first, ptrdiff_t count, ptrdiff_t gap, F& before) {
    for (ptrdiff_t i = gap; i < count; i++)
        for (ptrdiff_t j = i; j >= gap && before(first[j], first[j - gap]); j -= gap) swap(first[j], first[j - gap]);
}
// Shell's sort. Up to 16 items it is an insertion sort, which keeps equal ones in order, as libstdc++'s does.
template <class It, class F = less<>> void sort(It first, It last, F before = F()) {
    for (ptrdiff_t gap = last - first; gap > 1;) {
        gap = gap < 5 || last - first <= 16 ? 1 : gap * 5 / 11;
        __insertion_sort(first, last - first, gap, before);
    }
}
template <class It, class F = less<>> void stable_sort(It first, It last, F before = F()) { __insertion_sort(first, last - first, 1, before); }
}
