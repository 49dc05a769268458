// <utility>, <tuple>, <array>, <initializer_list>, and what needs no heap of <algorithm> and <functional>.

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

template <class T> constexpr remove_reference_t<T>&& move(T&& value) { return (remove_reference_t<T>&&)value; }
template <class T> constexpr T&& forward(remove_reference_t<T>& value) { return (T&&)value; }
template <class T> constexpr T&& forward(remove_reference_t<T>&& value) { return (T&&)value; }
template <class T> constexpr const T& as_const(T& value) { return value; }
template <class T> constexpr T* addressof(T& value) { return (T*)&(const char&)value; }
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
template <class T> constexpr const T& clamp(const T& value, const T& low, const T& high) { return std::min(std::max(value, low), high); }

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

template <class A, class B> struct pair {
    typedef A first_type;
    typedef B second_type;
    A first;
    B second;
    constexpr pair() : first(), second() {}
    constexpr pair(const A& a, const B& b) : first(a), second(b) {}
    template <class X = A, class Y = B, class = enable_if_t<is_constructible_v<A, X> && is_constructible_v<B, Y>>>
    constexpr pair(X&& a, Y&& b) : first((X&&)a), second((Y&&)b) {}
    template <class X, class Y, class = enable_if_t<is_constructible_v<A, const X&> && is_constructible_v<B, const Y&>>>
    constexpr pair(const pair<X, Y>& other) : first(other.first), second(other.second) {}
    template <class X, class Y, class = enable_if_t<is_constructible_v<A, X> && is_constructible_v<B, Y>>>
    constexpr pair(pair<X, Y>&& other) : first((X&&)other.first), second((Y&&)other.second) {}
    friend constexpr bool operator==(const pair& a, const pair& b) { return a.first == b.first && a.second == b.second; }
    friend constexpr bool operator<(const pair& a, const pair& b) { return a.first < b.first || (!(b.first < a.first) && a.second < b.second); }
    __ORDERED(pair)
};
template <class A, class B> pair(A, B) -> pair<A, B>;
template <class A, class B> constexpr pair<decay_t<A>, decay_t<B>> make_pair(A&& a, B&& b) { return {(A&&)a, (B&&)b}; }

template <class T> struct tuple_size;
template <class T> struct tuple_size<const T> : tuple_size<T> {};
template <class T> constexpr size_t tuple_size_v = tuple_size<T>::value;
template <size_t i, class T> struct tuple_element;
template <size_t i, class T> using tuple_element_t = typename tuple_element<i, T>::type;
template <size_t i, class T> struct tuple_element<i, const T> : __Type<const tuple_element_t<i, T>> {};

template <size_t i> void get();
template <size_t i, class T> struct __Leaf {
    T __value;
    constexpr __Leaf() : __value() {}
    template <class U> constexpr __Leaf(int, U&& value) : __value((U&&)value) {}
};
template <class Indices, class... T> struct __Leaves;
template <size_t... i, class... T> struct __Leaves<index_sequence<i...>, T...> : __Leaf<i, T>... {
    constexpr __Leaves() {}
    template <class... U> constexpr __Leaves(int, U&&... values) : __Leaf<i, T>(0, (U&&)values)... {}
    template <class Other> constexpr __Leaves(__Type<void>, Other&& other) : __Leaf<i, T>(0, get<i>((Other&&)other))... {}
    template <class Other> constexpr void __assign(Other&& other) { ((this->__Leaf<i, T>::__value = get<i>((Other&&)other)), ...); }
    template <class Other> constexpr bool __equals(const Other& other) const { return ((this->__Leaf<i, T>::__value == get<i>(other)) && ...); }
    template <class Other> constexpr bool __is_before(const Other& other) const {
        int order = 0;
        ((order = order != 0 ? order : this->__Leaf<i, T>::__value < get<i>(other) ? -1 : get<i>(other) < this->__Leaf<i, T>::__value), ...);
        return order < 0;
    }
};
template <class... T> struct tuple;
template <class Tuple, class Arguments, class = void> constexpr bool __are_constructible = false;
template <class... T, class... U>
constexpr bool __are_constructible<tuple<T...>, tuple<U...>, enable_if_t<sizeof...(T) == sizeof...(U)>> = (is_constructible_v<T, U> && ...);
template <class... T> struct tuple : __Leaves<index_sequence_for<T...>, T...> {
    typedef __Leaves<index_sequence_for<T...>, T...> __Base;
    constexpr tuple() {}
    template <bool any = (sizeof...(T) > 0), class = enable_if_t<any>> constexpr tuple(const T&... values) : __Base(0, values...) {}
    template <class... U, class = enable_if_t<(sizeof...(U) > 0) && __are_constructible<tuple, tuple<U...>>>>
    constexpr tuple(U&&... values) : __Base(0, (U&&)values...) {}
    template <class... U, class = enable_if_t<__are_constructible<tuple, tuple<const U&...>>>>
    constexpr tuple(const tuple<U...>& other) : __Base(__Type<void>(), other) {}
    template <class A, class B, class = enable_if_t<__are_constructible<tuple, tuple<const A&, const B&>>>>
    constexpr tuple(const pair<A, B>& other) : __Base(0, other.first, other.second) {}
    tuple(const tuple&) = default;
    tuple(tuple&&) = default;
    constexpr tuple& operator=(const tuple& other) { return this->__assign(other), *this; }
    constexpr tuple& operator=(tuple&& other) { return this->__assign((tuple&&)other), *this; }
    template <class... U> constexpr tuple& operator=(const tuple<U...>& other) { return this->__assign(other), *this; }
    template <class A, class B> constexpr tuple& operator=(const pair<A, B>& other) { return this->__assign(other), *this; }
    template <class... U> constexpr bool operator==(const tuple<U...>& other) const { return this->__equals(other); }
    template <class... U> constexpr bool operator!=(const tuple<U...>& other) const { return !this->__equals(other); }
    template <class... U> constexpr bool operator<(const tuple<U...>& other) const { return this->__is_before(other); }
    template <class... U> constexpr bool operator>(const tuple<U...>& other) const { return other.__is_before(*this); }
    template <class... U> constexpr bool operator<=(const tuple<U...>& other) const { return !other.__is_before(*this); }
    template <class... U> constexpr bool operator>=(const tuple<U...>& other) const { return !this->__is_before(other); }
};
template <class... T> tuple(T...) -> tuple<T...>;
template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t i, class... T> struct tuple_element<i, tuple<T...>> : __Nth<i, T...> {};
template <size_t i, class T> constexpr T& get(__Leaf<i, T>& leaf) { return leaf.__value; }
template <size_t i, class T> constexpr const T& get(const __Leaf<i, T>& leaf) { return leaf.__value; }
template <size_t i, class T> constexpr T&& get(__Leaf<i, T>&& leaf) { return (T&&)leaf.__value; }
template <class T, size_t i> constexpr T& get(__Leaf<i, T>& leaf) { return leaf.__value; }
template <class T, size_t i> constexpr const T& get(const __Leaf<i, T>& leaf) { return leaf.__value; }
template <class... T> constexpr tuple<decay_t<T>...> make_tuple(T&&... values) { return {(T&&)values...}; }
template <class... T> constexpr tuple<T&...> tie(T&... places) { return {places...}; }
template <class... T> constexpr tuple<T&&...> forward_as_tuple(T&&... values) { return {(T&&)values...}; }
struct __Ignore { template <class T> constexpr const __Ignore& operator=(const T&) const { return *this; } };
constexpr __Ignore ignore{};

template <class A, class B> struct tuple_size<pair<A, B>> : integral_constant<size_t, 2> {};
template <size_t i, class A, class B> struct tuple_element<i, pair<A, B>> : __Nth<i, A, B> {};
template <size_t i, class P> constexpr auto& __of_pair(P& both) { if constexpr (i == 0) return both.first; else return both.second; }
template <size_t i, class A, class B> constexpr auto& get(pair<A, B>& both) { return __of_pair<i>(both); }
template <size_t i, class A, class B> constexpr auto& get(const pair<A, B>& both) { return __of_pair<i>(both); }
template <size_t i, class A, class B> constexpr auto&& get(pair<A, B>&& both) { return (typename __Nth<i, A, B>::type&&)__of_pair<i>(both); }

template <class F, class... A> constexpr auto invoke(F&& f, A&&... arguments) -> decltype(((F&&)f)((A&&)arguments...)) {
    return ((F&&)f)((A&&)arguments...);
}
template <class M, class C, class O, class... A> constexpr decltype(auto) invoke(M C::*member, O&& object, A&&... arguments) {
    if constexpr (is_pointer_v<decay_t<O>>) return std::invoke(member, *object, (A&&)arguments...);
    else if constexpr (__is_function(M)) return (((O&&)object).*member)((A&&)arguments...);
    else return (((O&&)object).*member);
}
template <class Void, class F, class... A> struct __Invoked : false_type { typedef __Invoked __Result; };
template <class F, class... A> struct __Invoked<void_t<decltype(std::invoke(declval<F>(), declval<A>()...))>, F, A...> : true_type {
    typedef __Type<decltype(std::invoke(declval<F>(), declval<A>()...))> __Result;
};
template <class F, class... A> constexpr bool is_invocable_v = __Invoked<void, F, A...>::value;
template <class F, class... A> struct is_invocable : bool_constant<is_invocable_v<F, A...>> {};
template <class F, class... A> struct invoke_result : conditional_t<is_invocable_v<F, A...>, typename __Invoked<void, F, A...>::__Result, enable_if<false>> {
    typedef void __is_whole;
};
template <class F, class... A> using invoke_result_t = typename invoke_result<F, A...>::type;
template <class F, class T, size_t... i> constexpr decltype(auto) __apply(F&& f, T&& all, index_sequence<i...>) {
    return std::invoke((F&&)f, get<i>((T&&)all)...);
}
template <class F, class T> constexpr decltype(auto) apply(F&& f, T&& all) {
    return __apply((F&&)f, (T&&)all, make_index_sequence<tuple_size_v<remove_reference_t<T>>>());
}

template <class It> struct reverse_iterator {
    It __after;
    constexpr explicit reverse_iterator(It after = It()) : __after(after) {}
    template <class Other> constexpr reverse_iterator(const reverse_iterator<Other>& other) : __after(other.__after) {}
    constexpr It base() const { return __after; }
    constexpr auto& operator*() const { It it = __after; return *--it; }
    constexpr auto* operator->() const { return &**this; }
    constexpr auto& operator[](ptrdiff_t n) const { return *(*this + n); }
    constexpr reverse_iterator& operator++() { return --__after, *this; }
    constexpr reverse_iterator& operator--() { return ++__after, *this; }
    constexpr reverse_iterator operator++(int) { return reverse_iterator(__after--); }
    constexpr reverse_iterator operator--(int) { return reverse_iterator(__after++); }
    constexpr reverse_iterator operator+(ptrdiff_t n) const { return reverse_iterator(__after - n); }
    constexpr reverse_iterator operator-(ptrdiff_t n) const { return reverse_iterator(__after + n); }
    constexpr ptrdiff_t operator-(const reverse_iterator& other) const { return other.__after - __after; }
    friend constexpr bool operator==(const reverse_iterator& a, const reverse_iterator& b) { return a.__after == b.__after; }
    friend constexpr bool operator<(const reverse_iterator& a, const reverse_iterator& b) { return b.__after < a.__after; }
    __ORDERED(reverse_iterator)
};

// The members of a container whose iterators are pointers. `specifier` is `constexpr` or nothing.
#define __ITEMS(specifier, T, qualifier, first, count) \
    specifier T* data() qualifier { return first; } \
    specifier T* begin() qualifier { return first; } \
    specifier T* end() qualifier { return first + count; } \
    specifier auto rbegin() qualifier { return std::reverse_iterator<T*>(end()); } \
    specifier auto rend() qualifier { return std::reverse_iterator<T*>(begin()); } \
    specifier T& operator[](size_t index) qualifier { return first[__check_index(index, count)]; } \
    specifier T& at(size_t index) qualifier { return (*this)[index]; } \
    specifier T& front() qualifier { return (*this)[0]; } \
    specifier T& back() qualifier { return (*this)[count - 1]; }
#define __SEQUENCE(specifier, Self, T, first, count) \
    typedef T value_type, &reference, *iterator; \
    typedef const T &const_reference, *const_iterator; \
    typedef std::reverse_iterator<T*> reverse_iterator; \
    typedef size_t size_type; \
    specifier size_t size() const { return count; } \
    specifier bool empty() const { return count == 0; } \
    specifier const T* cbegin() const { return first; } \
    specifier const T* cend() const { return first + count; } \
    __ITEMS(specifier, T, , first, count) \
    __ITEMS(specifier, const T, const, first, count) \
    friend specifier bool operator==(const Self& a, const Self& b) { return __are_equal(a, b); } \
    __ORDERED(Self)
template <class C> constexpr bool __are_equal(const C& a, const C& b) {
    if (a.size() != b.size()) return false;
    for (auto x = a.begin(), y = b.begin(); x != a.end(); ++x, ++y)
        if (!(*x == *y)) return false;
    return true;
}
template <class C> constexpr bool __is_before(const C& a, const C& b) {
    auto y = b.begin();
    for (auto x = a.begin(); x != a.end() && y != b.end(); ++x, ++y)
        if (*x < *y || *y < *x) return *x < *y;
    return y != b.end();
}

template <class T, size_t n> struct array {
    T __items[n];
    __SEQUENCE(constexpr, array, T, __items, n)
    friend constexpr bool operator<(const array& a, const array& b) { return __is_before(a, b); }
    constexpr void fill(const T& value) { for (T& item : __items) item = value; }
};
template <class T, class... R> array(T, R...) -> array<T, 1 + sizeof...(R)>;
template <class T, size_t n> struct tuple_size<array<T, n>> : integral_constant<size_t, n> {};
template <size_t i, class T, size_t n> struct tuple_element<i, array<T, n>> : __Type<T> {};
template <size_t i, class T, size_t n> constexpr T& get(array<T, n>& all) { return all[i]; }
template <size_t i, class T, size_t n> constexpr const T& get(const array<T, n>& all) { return all[i]; }
template <size_t i, class T, size_t n> constexpr T&& get(array<T, n>&& all) { return (T&&)all[i]; }

template <class T, size_t n> constexpr T* begin(T (&all)[n]) { return all; }
template <class T, size_t n> constexpr T* end(T (&all)[n]) { return all + n; }
template <class T, size_t n> constexpr size_t size(T (&all)[n]) { return n; }
template <class C> constexpr auto begin(C& all) -> decltype(all.begin()) { return all.begin(); }
template <class C> constexpr auto end(C& all) -> decltype(all.end()) { return all.end(); }
template <class C> constexpr auto size(const C& all) -> decltype(all.size()) { return all.size(); }
}
