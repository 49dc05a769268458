// <array>, and what the other sequences share with it.

namespace std {
struct input_iterator_tag {};
struct output_iterator_tag {};
struct forward_iterator_tag : input_iterator_tag {};
struct bidirectional_iterator_tag : forward_iterator_tag {};
struct random_access_iterator_tag : bidirectional_iterator_tag {};
template <class Category, class T, class Distance = ptrdiff_t, class Pointer = T*, class Reference = T&> struct iterator {
    typedef Category iterator_category;
    typedef T value_type;
    typedef Distance difference_type;
    typedef Pointer pointer;
    typedef Reference reference;
};
template <class It, class = void> struct __Traits { typedef void __is_whole; };
template <class It> struct __Traits<It, void_t<typename It::iterator_category>>
    : iterator<typename It::iterator_category, typename It::value_type, typename It::difference_type, typename It::pointer,
               typename It::reference> {};
template <class It> struct iterator_traits : __Traits<It> { typedef void __is_whole; };
template <class T> struct iterator_traits<T*> : iterator<random_access_iterator_tag, remove_cv_t<T>, ptrdiff_t, T*, T&> {};

template <class It> struct reverse_iterator : iterator_traits<It> {
    It __after;
    constexpr explicit reverse_iterator(It after = It()) : __after(after) {}
    template <class Other, class = enable_if_t<is_convertible_v<Other, It>>>
    constexpr reverse_iterator(const reverse_iterator<Other>& other) : __after(other.__after) {}
    constexpr It base() const { return __after; }
    constexpr decltype(auto) operator*() const { It it = __after; return *--it; }
    constexpr auto* operator->() const { return &**this; }
    constexpr decltype(auto) operator[](ptrdiff_t n) const { return *(*this + n); }
    constexpr reverse_iterator& operator++() { return --__after, *this; }
    constexpr reverse_iterator& operator--() { return ++__after, *this; }
    constexpr reverse_iterator operator++(int) { return reverse_iterator(__after--); }
    constexpr reverse_iterator operator--(int) { return reverse_iterator(__after++); }
    constexpr reverse_iterator& operator+=(ptrdiff_t n) { return __after -= n, *this; }
    constexpr reverse_iterator& operator-=(ptrdiff_t n) { return __after += n, *this; }
    constexpr reverse_iterator operator+(ptrdiff_t n) const { return reverse_iterator(__after - n); }
    constexpr reverse_iterator operator-(ptrdiff_t n) const { return reverse_iterator(__after + n); }
    constexpr ptrdiff_t operator-(const reverse_iterator& other) const { return other.__after - __after; }
    friend constexpr bool operator==(const reverse_iterator& a, const reverse_iterator& b) { return a.__after == b.__after; }
    friend constexpr bool operator<(const reverse_iterator& a, const reverse_iterator& b) { return b.__after < a.__after; }
    __ORDERED(reverse_iterator)
};

// What follows from a container's value_type, iterators, size, begin and end. `specifier` is `constexpr` or nothing.
#define __CONTAINER(specifier, Self) \
    typedef size_t size_type; \
    typedef ptrdiff_t difference_type; \
    specifier bool empty() const { return size() == 0; } \
    specifier const_iterator cbegin() const { return begin(); } \
    specifier const_iterator cend() const { return end(); } \
    friend specifier bool operator!=(const Self& a, const Self& b) { return !(a == b); }
#define __REVERSIBLE(specifier, Self) \
    __CONTAINER(specifier, Self) \
    typedef std::reverse_iterator<iterator> reverse_iterator; \
    typedef std::reverse_iterator<const_iterator> const_reverse_iterator; \
    specifier auto rbegin() { return reverse_iterator(end()); } \
    specifier auto rend() { return reverse_iterator(begin()); } \
    specifier auto rbegin() const { return const_reverse_iterator(end()); } \
    specifier auto rend() const { return const_reverse_iterator(begin()); } \
    specifier auto crbegin() const { return rbegin(); } \
    specifier auto crend() const { return rend(); } \
    friend specifier bool operator>(const Self& a, const Self& b) { return b < a; } \
    friend specifier bool operator<=(const Self& a, const Self& b) { return !(b < a); } \
    friend specifier bool operator>=(const Self& a, const Self& b) { return !(a < b); }
#define __BY_ITEMS(specifier, Self) \
    friend specifier bool operator==(const Self& a, const Self& b) { return __are_equal(a, b); } \
    friend specifier bool operator<(const Self& a, const Self& b) { return __is_before(a, b); }
// The members of a container whose `count` items lie one after another from `first`.
#define __ITEMS(specifier, T, Iterator, qualifier, first, count) \
    specifier T* data() qualifier { return first; } \
    specifier Iterator begin() qualifier { return Iterator{first}; } \
    specifier Iterator end() qualifier { return Iterator{first + count}; } \
    specifier T& at(size_t index) qualifier { return first[__index_at(index, count)]; } \
    specifier T& front() qualifier { return first[__check_index(0, count)]; } \
    specifier T& back() qualifier { return first[__check_index(count - 1, count)]; }
#define __SEQUENCE(specifier, Self, T, first, count, bound) \
    typedef T value_type, &reference, *pointer; \
    typedef const T &const_reference, *const_pointer; \
    specifier size_t size() const { return count; } \
    specifier T& operator[](size_t index) { return first[__check_index(index, bound)]; } \
    specifier const T& operator[](size_t index) const { return first[__check_index(index, bound)]; } \
    __ITEMS(specifier, T, iterator, , first, count) \
    __ITEMS(specifier, const T, const_iterator, const, first, count) \
    __REVERSIBLE(specifier, Self)
template <class C> constexpr bool __are_equal(const C& a, const C& b) {
    if (a.size() != b.size()) return false;
    for (auto x = a.begin(), y = b.begin(), end = a.end(); x != end; ++x, ++y)
        if (!(*x == *y)) return false;
    return true;
}
template <class C> constexpr bool __is_before(const C& a, const C& b) {
    auto y = b.begin();
    for (auto x = a.begin(); x != a.end() && y != b.end(); ++x, ++y) {
        if (*x < *y) return true;
        if (*y < *x) return false;
    }
    return y != b.end();
}
// `at` throws for a bad index, which is no error if something catches it.
constexpr size_t __index_at(size_t index, size_t bound) {
    if (index >= bound && __handlers > 0) __refuse("catch");
    return __check_index(index, bound);
}

template <class T, size_t n> struct array {
    conditional_t<n == 0, __Type<T>, T[n + (n == 0)]> __items;
    typedef T* iterator;
    typedef const T* const_iterator;
    __SEQUENCE(constexpr, array, T, ((T*)&__items), n, n)
    __BY_ITEMS(constexpr, array)
    constexpr size_t max_size() const { return n; }
    constexpr void fill(const T& value) { for (T& item : *this) item = value; }
    constexpr void swap(array& other) { if constexpr (n > 0) std::swap(__items, other.__items); }
};
template <class T, class... R> array(T, R...) -> array<T, 1 + sizeof...(R)>;
template <class T, size_t n> struct tuple_size<array<T, n>> : integral_constant<size_t, n> {};
template <size_t i, class T, size_t n> struct tuple_element<i, array<T, n>> : __Type<T> {};
template <size_t i, class T, size_t n> constexpr T& get(array<T, n>& all) { return all[i]; }
template <size_t i, class T, size_t n> constexpr const T& get(const array<T, n>& all) { return all[i]; }
template <size_t i, class T, size_t n> constexpr T&& get(array<T, n>&& all) { return (T&&)all[i]; }
template <class T, size_t n> constexpr void swap(array<T, n>& a, array<T, n>& b) { a.swap(b); }

template <class T, size_t n> constexpr T* begin(T (&all)[n]) { return all; }
template <class T, size_t n> constexpr T* end(T (&all)[n]) { return all + n; }
template <class T, size_t n> constexpr size_t size(T (&all)[n]) { return n; }
#define __OF_CONTAINER(name) \
    template <class C> constexpr auto name(C& all) -> decltype(all.name()) { return all.name(); } \
    template <class C> constexpr auto name(const C& all) -> decltype(all.name()) { return all.name(); }
__OF_CONTAINER(begin)
__OF_CONTAINER(end)
template <class C> constexpr auto size(const C& all) -> decltype(all.size()) { return all.size(); }
}
