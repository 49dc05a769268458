// <iterator>, and the operators of <functional>.

namespace std {
#define __FUNCTOR(name, Result, operation) \
    template <class T = void> struct name { \
        constexpr Result operator()(const T& a, const T& b) const { return a operation b; } \
    }; \
    template <> struct name<void> { \
        template <class A, class B> constexpr auto operator()(A&& a, B&& b) const { return (A&&)a operation (B&&)b; } \
    };
__FUNCTOR(less, bool, <)
__FUNCTOR(greater, bool, >)
__FUNCTOR(equal_to, bool, ==)
__FUNCTOR(plus, T, +)
__FUNCTOR(minus, T, -)
__FUNCTOR(multiplies, T, *)

template <class It> using __category = typename iterator_traits<It>::iterator_category;
template <class It> using __value = typename iterator_traits<It>::value_type;
template <class It> constexpr bool __can_jump = __is_base_of(random_access_iterator_tag, __category<It>);
template <class It> constexpr bool __can_repeat = __is_base_of(forward_iterator_tag, __category<It>);

__OF_CONTAINER(rbegin)
__OF_CONTAINER(rend)
__OF_CONTAINER(data)
template <class T, size_t n> constexpr T* data(T (&all)[n]) { return all; }
template <class C> constexpr auto empty(const C& all) -> decltype(all.empty()) { return all.empty(); }

template <class It> constexpr ptrdiff_t distance(It first, It last) {
    ptrdiff_t n = 0;
    if constexpr (__can_jump<It>) n = last - first;
    else for (; first != last; ++first) n++;
    return n;
}
template <class It> constexpr void advance(It& it, ptrdiff_t n) {
    if constexpr (__can_jump<It>) {
        it += n;
    } else {
        for (; n > 0; n--) ++it;
        if constexpr (__is_base_of(bidirectional_iterator_tag, __category<It>)) for (; n < 0; n++) --it;
    }
}
template <class It> constexpr It next(It it, ptrdiff_t n = 1) { return std::advance(it, n), it; }
template <class It> constexpr It prev(It it, ptrdiff_t n = 1) { return std::next(it, -n); }

// The operators of an iterator whose place is the number or pointer `__at`.
#define __JUMPS(Self, Constant) \
    Self& operator++() { return ++__at, *this; } \
    Self& operator--() { return --__at, *this; } \
    Self operator++(int) { Self old = *this; return ++__at, old; } \
    Self operator--(int) { Self old = *this; return --__at, old; } \
    Self& operator+=(ptrdiff_t n) { return __at += n, *this; } \
    Self& operator-=(ptrdiff_t n) { return __at -= n, *this; } \
    Self operator+(ptrdiff_t n) const { Self moved = *this; return moved += n; } \
    Self operator-(ptrdiff_t n) const { return *this + -n; } \
    friend Self operator+(ptrdiff_t n, const Self& it) { return it + n; } \
    reference operator[](ptrdiff_t n) const { return *(*this + n); } \
    ptrdiff_t operator-(const Constant& other) const { return __at - other.__at; } \
    bool operator==(const Constant& other) const { return __at == other.__at; } \
    bool operator!=(const Constant& other) const { return __at != other.__at; } \
    bool operator<(const Constant& other) const { return __at < other.__at; } \
    bool operator>(const Constant& other) const { return __at > other.__at; } \
    bool operator<=(const Constant& other) const { return __at <= other.__at; } \
    bool operator>=(const Constant& other) const { return __at >= other.__at; }

// The iterator of a vector or a string. Unlike a pointer it belongs to std, and a temporary one can be stepped.
template <class T> struct __Pointer : iterator_traits<T*> {
    typedef T& reference;
    T* __at = nullptr;
    __Pointer() = default;
    explicit __Pointer(T* at) : __at(at) {}
    template <class U, class = enable_if_t<is_same_v<const U, T>>> __Pointer(const __Pointer<U>& other) : __at(other.__at) {}
    T& operator*() const { return *__at; }
    T* operator->() const { return __at; }
    T* base() const { return __at; }
    __JUMPS(__Pointer, __Pointer<const T>)
};
// Long loops take the pointer itself, which is faster.
template <class It> It __raw(It it) { return it; }
template <class T> T* __raw(__Pointer<T> it) { return it.__at; }

#define __OUTPUT_ITERATOR(Self) \
    Self& operator*() { return *this; } \
    Self& operator++() { return *this; } \
    Self& operator++(int) { return *this; }
typedef iterator<output_iterator_tag, void, void, void, void> __Output;
template <class C> struct back_insert_iterator : __Output {
    C* __container;
    explicit back_insert_iterator(C& container) : __container(&container) {}
    __OUTPUT_ITERATOR(back_insert_iterator)
    back_insert_iterator& operator=(const typename C::value_type& value) { return __container->push_back(value), *this; }
    back_insert_iterator& operator=(typename C::value_type&& value) { return __container->push_back(std::move(value)), *this; }
};
template <class C> back_insert_iterator<C> back_inserter(C& container) { return back_insert_iterator<C>(container); }
}
