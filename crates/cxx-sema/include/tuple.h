// <tuple>, and invoke and apply. As in libstdc++, the last element lies first and is made first.

namespace std {
template <class... T> struct tuple;
template <class H, class... T> constexpr bool __is_never_trivial<tuple<H, T...>> = true;
template <size_t i, class T, bool = __is_empty(T) && __is_trivially_copyable(T)> struct __Leaf {
    T __value;
    constexpr __Leaf() : __value() {}
    template <class U> constexpr __Leaf(int, U&& value) : __value((U&&)value) {}
    constexpr T& __get() const { return (T&)__value; }
};
// An empty one that is copied as bytes takes no room.
template <size_t i, class T> struct __Leaf<i, T, true> {
    constexpr __Leaf() { (void)T(); }
    template <class U> constexpr __Leaf(int, U&& value) { T made((U&&)value); }
    constexpr T& __get() const { return *(T*)this; }
};
template <size_t i, class... T> struct __Leaves {
    constexpr __Leaves(int = 0) {}
};
template <size_t i, class T, class... R> struct __Leaves<i, T, R...> : __Leaves<i + 1, R...>, __Leaf<i, T> {
    constexpr __Leaves() {}
    template <class U, class... V>
    constexpr __Leaves(int, U&& value, V&&... rest) : __Leaves<i + 1, R...>(0, (V&&)rest...), __Leaf<i, T>(0, (U&&)value) {}
};
template <size_t i, class T, bool e> constexpr T& get(__Leaf<i, T, e>& leaf) { return leaf.__get(); }
template <size_t i, class T, bool e> constexpr const T& get(const __Leaf<i, T, e>& leaf) { return leaf.__get(); }
template <size_t i, class T, bool e> constexpr T&& get(__Leaf<i, T, e>&& leaf) { return (T&&)leaf.__get(); }
template <class T, size_t i, bool e> constexpr T& get(__Leaf<i, T, e>& leaf) { return leaf.__get(); }
template <class T, size_t i, bool e> constexpr const T& get(const __Leaf<i, T, e>& leaf) { return leaf.__get(); }
template <class T, size_t i, bool e> constexpr T&& get(__Leaf<i, T, e>&& leaf) { return (T&&)leaf.__get(); }

template <class Tuple, class Arguments, class = void> constexpr bool __are_constructible = false;
template <class... T, class... U>
constexpr bool __are_constructible<tuple<T...>, tuple<U...>, enable_if_t<sizeof...(T) == sizeof...(U)>> = (__is_constructible(T, U) && ...);
// One argument of the tuple's own type is copied, also where the element could be made from it.
template <class Tuple, class... U> constexpr bool __are_elements = sizeof...(U) > 0 && __are_constructible<Tuple, tuple<U...>>;
template <class Tuple> constexpr bool __are_elements<Tuple, Tuple> = false;
template <class Tuple> constexpr bool __are_elements<Tuple, Tuple&> = false;
template <class Tuple> constexpr bool __are_elements<Tuple, const Tuple&> = false;
template <class A, class B, size_t... i> constexpr void __assign(A& a, B&& b, index_sequence<i...>) {
    ((get<i>(a) = get<i>((B&&)b)), ...);
}
template <class A, class B, size_t... i> constexpr bool __equals(const A& a, const B& b, index_sequence<i...>) {
    return ((get<i>(a) == get<i>(b)) && ...);
}
template <class A, class B, size_t... i> constexpr bool __precedes(const A& a, const B& b, index_sequence<i...>) {
    int order = 0;
    ((order = order != 0 ? order : get<i>(a) < get<i>(b) ? -1 : get<i>(b) < get<i>(a)), ...);
    return order < 0;
}
template <class A, size_t... i> constexpr void __swap_each(A& a, A& b, index_sequence<i...>) { (swap(get<i>(a), get<i>(b)), ...); }

template <class... T> struct tuple : __Leaves<0, T...> {
    typedef index_sequence_for<T...> __Each;
    template <bool any = true, class = enable_if_t<(any && ... && __is_constructible(T))>> constexpr tuple() {}
    template <bool any = (sizeof...(T) > 0), class = enable_if_t<(any && ... && __is_constructible(T, const T&))>>
    constexpr tuple(const T&... values) : __Leaves<0, T...>(0, values...) {}
    template <class... U, class = enable_if_t<__are_elements<tuple, U...>>>
    constexpr tuple(U&&... values) : __Leaves<0, T...>(0, (U&&)values...) {}
    template <class... U, class = enable_if_t<__are_constructible<tuple, tuple<const U&...>>>>
    constexpr tuple(const tuple<U...>& other) : tuple(__Each(), __Nothing(), other) {}
    template <class... U, class = enable_if_t<__are_constructible<tuple, tuple<U...>>>>
    constexpr tuple(tuple<U...>&& other) : tuple(__Each(), __Nothing(), std::move(other)) {}
    template <size_t... i, class Other>
    constexpr tuple(index_sequence<i...>, __Nothing, Other&& other) : __Leaves<0, T...>(0, get<i>((Other&&)other)...) {}
    template <class A, class B, class = enable_if_t<__are_constructible<tuple, tuple<const A&, const B&>>>>
    constexpr tuple(const pair<A, B>& other) : __Leaves<0, T...>(0, other.first, other.second) {}
    template <class A, class B, class = enable_if_t<__are_constructible<tuple, tuple<A, B>>>>
    constexpr tuple(pair<A, B>&& other) : __Leaves<0, T...>(0, (A&&)other.first, (B&&)other.second) {}
    tuple(const tuple&) = default;
    tuple(tuple&&) = default;
    constexpr tuple& operator=(__if<(is_copy_assignable_v<T> && ...), const tuple&> other) {
        return __assign(*this, other, __Each()), *this;
    }
    constexpr tuple& operator=(conditional_t<(is_move_assignable_v<T> && ...), tuple, __Nothing>&& other) {
        return __assign(*this, (tuple&&)other, __Each()), *this;
    }
    template <class... U, class = enable_if_t<(is_assignable_v<T&, const U&> && ...)>>
    constexpr tuple& operator=(const tuple<U...>& other) { return __assign(*this, other, __Each()), *this; }
    template <class... U, class = enable_if_t<(is_assignable_v<T&, U> && ...)>>
    constexpr tuple& operator=(tuple<U...>&& other) { return __assign(*this, std::move(other), __Each()), *this; }
    template <class A, class B> constexpr tuple& operator=(const pair<A, B>& other) { return __assign(*this, other, __Each()), *this; }
    template <class A, class B> constexpr tuple& operator=(pair<A, B>&& other) { return __assign(*this, std::move(other), __Each()), *this; }
    constexpr void swap(tuple& other) { __swap_each(*this, other, __Each()); }
    template <class... U> constexpr bool operator==(const tuple<U...>& other) const { return __equals(*this, other, __Each()); }
    template <class... U> constexpr bool operator!=(const tuple<U...>& other) const { return !(*this == other); }
    template <class... U> constexpr bool operator<(const tuple<U...>& other) const { return __precedes(*this, other, __Each()); }
    template <class... U> constexpr bool operator>(const tuple<U...>& other) const { return other < *this; }
    template <class... U> constexpr bool operator<=(const tuple<U...>& other) const { return !(other < *this); }
    template <class... U> constexpr bool operator>=(const tuple<U...>& other) const { return !(*this < other); }
};
template <class... T> tuple(T...) -> tuple<T...>;
template <class A, class B> tuple(pair<A, B>) -> tuple<A, B>;
template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t i, class... T> struct tuple_element<i, tuple<T...>> : __Nth<i, T...> {};
template <class... T> constexpr void swap(tuple<T...>& a, tuple<T...>& b) { a.swap(b); }
template <class... T> constexpr tuple<__stored<T>...> make_tuple(T&&... values) { return {(T&&)values...}; }
template <class... T> constexpr tuple<T&...> tie(T&... places) { return {places...}; }
template <class... T> constexpr tuple<T&&...> forward_as_tuple(T&&... values) { return {(T&&)values...}; }
struct __Ignore { template <class T> constexpr const __Ignore& operator=(const T&) const { return *this; } };
constexpr __Ignore ignore{};

template <class F, class... A> constexpr auto invoke(F&& f, A&&... arguments) -> decltype(((F&&)f)((A&&)arguments...)) {
    return ((F&&)f)((A&&)arguments...);
}
template <class M, class C, class O, class... A> constexpr decltype(auto) invoke(M C::*member, O&& object, A&&... arguments) {
    if constexpr (!is_same_v<__stored<O>, decay_t<O>>) return std::invoke(member, object.get(), (A&&)arguments...);
    else if constexpr (!__is_base_of(C, decay_t<O>)) return std::invoke(member, *object, (A&&)arguments...);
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
}
