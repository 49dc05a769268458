// <utility>, <initializer_list>, and min and max.

namespace std {
// The compiler fills in both members.
template <class T> struct initializer_list {
    typedef T value_type;
    const T* __first = nullptr;
    size_t __count = 0;
    constexpr const T* begin() const { return __first; }
    constexpr const T* end() const { return __first + __count; }
    constexpr size_t size() const { return __count; }
};

template <class T> constexpr remove_reference_t<T>&& move(T&& value) noexcept { return (remove_reference_t<T>&&)value; }
template <class T> constexpr T&& forward(remove_reference_t<T>& value) noexcept { return (T&&)value; }
template <class T> constexpr T&& forward(remove_reference_t<T>&& value) noexcept { return (T&&)value; }
template <class T> constexpr const T& as_const(T& value) noexcept { return value; }
template <class T> constexpr T* addressof(T& value) noexcept {
    if constexpr (__is_class(T) || __is_union(T)) return (T*)&(const char&)value;
    else return &value;
}
template <class T> constexpr void swap(T& a, T& b) {
    T kept = (T&&)a;
    a = (T&&)b;
    b = (T&&)kept;
}
template <class T, size_t n> constexpr void swap(T (&a)[n], T (&b)[n]) { for (size_t i = 0; i < n; i++) swap(a[i], b[i]); }
template <class T, class U = T> constexpr T exchange(T& place, U&& value) {
    T old = (T&&)place;
    place = (U&&)value;
    return old;
}

template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T, class F> constexpr const T& min(const T& a, const T& b, F before) { return before(b, a) ? b : a; }
template <class T, class F> constexpr const T& max(const T& a, const T& b, F before) { return before(a, b) ? b : a; }
template <class T> constexpr T min(initializer_list<T> all) {
    const T* least = all.begin();
    for (const T& it : all) least = &std::min(*least, it);
    return *least;
}
template <class T> constexpr T max(initializer_list<T> all) {
    const T* most = all.begin();
    for (const T& it : all) most = &std::max(*most, it);
    return *most;
}
template <class T> constexpr const T& clamp(const T& value, const T& low, const T& high) {
    return std::min(std::max(value, low), high);
}

template <class T, T... values> struct integer_sequence {
    typedef T value_type;
    static constexpr size_t size() { return sizeof...(values); }
};
template <size_t... values> using index_sequence = integer_sequence<size_t, values...>;
// The compiler knows this one by its name.
template <template <class U, U...> class Sequence, class T, T n> using __make_integer_seq = void;
template <class T, T n> using make_integer_sequence = __make_integer_seq<integer_sequence, T, n>;
template <size_t n> using make_index_sequence = make_integer_sequence<size_t, n>;
template <class... T> using index_sequence_for = make_index_sequence<sizeof...(T)>;

// The other comparisons, for a class that has == and <.
#define __ORDERED(...) \
    friend constexpr bool operator!=(const __VA_ARGS__& a, const __VA_ARGS__& b) { return !(a == b); } \
    friend constexpr bool operator>(const __VA_ARGS__& a, const __VA_ARGS__& b) { return b < a; } \
    friend constexpr bool operator<=(const __VA_ARGS__& a, const __VA_ARGS__& b) { return !(b < a); } \
    friend constexpr bool operator>=(const __VA_ARGS__& a, const __VA_ARGS__& b) { return !(a < b); }

// Takes the place of a parameter's type, so that the function is no special member and cannot be called.
struct __Nothing { constexpr explicit __Nothing() {} };
template <bool holds, class T> using __if = conditional_t<holds, T, const __Nothing&>;
template <class T> struct reference_wrapper;
template <class T> struct __Unwrapped : __Type<T> {};
template <class T> struct __Unwrapped<reference_wrapper<T>> : __Type<T&> {};
template <class T> using __stored = typename __Unwrapped<decay_t<T>>::type;
struct piecewise_construct_t {};
constexpr piecewise_construct_t piecewise_construct{};
template <size_t i> void get();
template <class... T> struct tuple;

template <class A, class B> struct pair {
    typedef A first_type;
    typedef B second_type;
    A first;
    B second;
    template <class X = A, class = enable_if_t<__is_constructible(X) && __is_constructible(B)>>
    constexpr pair() : first(), second() {}
    constexpr pair(const A& a, const B& b) : first(a), second(b) {}
    template <class X = A, class Y = B, class = enable_if_t<__is_constructible(A, X) && __is_constructible(B, Y)>>
    constexpr pair(X&& a, Y&& b) : first((X&&)a), second((Y&&)b) {}
    template <class X, class Y, class = enable_if_t<__is_constructible(A, const X&) && __is_constructible(B, const Y&)>>
    constexpr pair(const pair<X, Y>& other) : first(other.first), second(other.second) {}
    template <class X, class Y, class = enable_if_t<__is_constructible(A, X) && __is_constructible(B, Y)>>
    constexpr pair(pair<X, Y>&& other) : first((X&&)other.first), second((Y&&)other.second) {}
    template <class... X, class... Y> constexpr pair(piecewise_construct_t, tuple<X...> a, tuple<Y...> b)
        : pair(a, b, index_sequence_for<X...>(), index_sequence_for<Y...>()) {}
    template <class... X, class... Y, size_t... i, size_t... j>
    constexpr pair(tuple<X...>& a, tuple<Y...>& b, index_sequence<i...>, index_sequence<j...>)
        : first((X&&)get<i>(a)...), second((Y&&)get<j>(b)...) {}
    pair(const pair&) = default;
    pair(pair&&) = default;
    constexpr pair& operator=(__if<is_copy_assignable_v<A> && is_copy_assignable_v<B>, const pair&> other) {
        return first = other.first, second = other.second, *this;
    }
    constexpr pair& operator=(conditional_t<is_move_assignable_v<A> && is_move_assignable_v<B>, pair, __Nothing>&& other) {
        return first = (A&&)other.first, second = (B&&)other.second, *this;
    }
    template <class X, class Y, class = enable_if_t<is_assignable_v<A&, const X&> && is_assignable_v<B&, const Y&>>>
    constexpr pair& operator=(const pair<X, Y>& other) { return first = other.first, second = other.second, *this; }
    template <class X, class Y, class = enable_if_t<is_assignable_v<A&, X> && is_assignable_v<B&, Y>>>
    constexpr pair& operator=(pair<X, Y>&& other) { return first = (X&&)other.first, second = (Y&&)other.second, *this; }
    constexpr void swap(pair& other) {
        using std::swap;
        swap(first, other.first), swap(second, other.second);
    }
    friend constexpr bool operator==(const pair& a, const pair& b) { return a.first == b.first && a.second == b.second; }
    friend constexpr bool operator<(const pair& a, const pair& b) {
        return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
    }
    __ORDERED(pair)
};
template <class A, class B> pair(A, B) -> pair<A, B>;
template <class A, class B> constexpr void swap(pair<A, B>& a, pair<A, B>& b) { a.swap(b); }
template <class A, class B> constexpr pair<__stored<A>, __stored<B>> make_pair(A&& a, B&& b) { return {(A&&)a, (B&&)b}; }

template <class T> struct tuple_size;
template <class T, class = void> struct __SizeOfConst { typedef void __is_whole; };
template <class T> struct __SizeOfConst<T, decltype(void(tuple_size<T>::value))> : integral_constant<size_t, tuple_size<T>::value> {};
template <class T> struct tuple_size<const T> : __SizeOfConst<T> { typedef void __is_whole; };
template <class T> constexpr size_t tuple_size_v = tuple_size<T>::value;
template <size_t i, class T> struct tuple_element;
template <size_t i, class T> using tuple_element_t = typename tuple_element<i, T>::type;
template <size_t i, class T> struct tuple_element<i, const T> : __Type<const tuple_element_t<i, T>> {};
template <class A, class B> struct tuple_size<pair<A, B>> : integral_constant<size_t, 2> {};
template <size_t i, class A, class B> struct tuple_element<i, pair<A, B>> : __Nth<i, A, B> {};
template <size_t i, class P> constexpr auto& __of_pair(P& both) { if constexpr (i == 0) return both.first; else return both.second; }
template <size_t i, class A, class B> constexpr auto& get(pair<A, B>& both) { return __of_pair<i>(both); }
template <size_t i, class A, class B> constexpr auto& get(const pair<A, B>& both) { return __of_pair<i>(both); }
template <size_t i, class A, class B> constexpr auto&& get(pair<A, B>&& both) { return (typename __Nth<i, A, B>::type&&)__of_pair<i>(both); }
template <class T, class A, class B> constexpr T& get(pair<A, B>& both) { return __of_pair<is_same_v<T, B>>(both); }
template <class T, class A, class B> constexpr const T& get(const pair<A, B>& both) { return __of_pair<is_same_v<T, B>>(both); }
}
