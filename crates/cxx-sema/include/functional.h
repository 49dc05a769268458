// ref and bind of <functional>, and what makes tuples of tuples.

namespace std {
template <class T> struct reference_wrapper {
    typedef T type;
    T* __object;
    constexpr reference_wrapper(T& object) noexcept : __object(std::addressof(object)) {}
    constexpr operator T&() const noexcept { return *__object; }
    constexpr T& get() const noexcept { return *__object; }
    template <class... A> constexpr invoke_result_t<T&, A...> operator()(A&&... arguments) const {
        return std::invoke(*__object, (A&&)arguments...);
    }
};
template <class T> constexpr reference_wrapper<T> ref(T& object) { return object; }
template <class T> constexpr reference_wrapper<T> ref(reference_wrapper<T> object) { return object; }
template <class T> constexpr reference_wrapper<const T> cref(const T& object) { return object; }

template <int number> struct __Placeholder {};
namespace placeholders {
constexpr __Placeholder<0> _1{};
constexpr __Placeholder<1> _2{};
constexpr __Placeholder<2> _3{};
constexpr __Placeholder<3> _4{};
constexpr __Placeholder<4> _5{};
constexpr __Placeholder<5> _6{};
}
template <class F, class... B> struct __Bound;
template <class B, class Given> constexpr B& __argument(B& bound, Given& given) { return bound; }
template <class T, class Given> constexpr T& __argument(reference_wrapper<T>& bound, Given& given) { return bound.get(); }
template <int number, class... A, class = enable_if_t<(number < sizeof...(A))>>
constexpr decltype(auto) __argument(__Placeholder<number>&, tuple<A...>& given) { return get<number>(std::move(given)); }
template <class F, class... B, class... A> constexpr decltype(auto) __argument(__Bound<F, B...>& inner, tuple<A...>& given) {
    return std::apply(inner, std::move(given));
}
template <class F, class... B> struct __Bound {
    mutable F __function;
    mutable tuple<B...> __bound;
    template <class Given, size_t... i> constexpr auto __call(Given given, index_sequence<i...>) const
        -> decltype(std::invoke(__function, __argument(get<i>(__bound), given)...)) {
        return std::invoke(__function, __argument(get<i>(__bound), given)...);
    }
    template <class... A> constexpr auto operator()(A&&... arguments) const
        -> decltype(__call(declval<tuple<A&&...>>(), index_sequence_for<B...>())) {
        return __call(tuple<A&&...>((A&&)arguments...), index_sequence_for<B...>());
    }
};
template <class F, class... B> constexpr __Bound<decay_t<F>, decay_t<B>...> bind(F&& f, B&&... bound) {
    return {(F&&)f, tuple<decay_t<B>...>((B&&)bound...)};
}
template <class M, class C, class... B> constexpr __Bound<M C::*, decay_t<B>...> bind(M C::*member, B&&... bound) {
    return {member, tuple<decay_t<B>...>((B&&)bound...)};
}
template <class M, class C> constexpr auto mem_fn(M C::*member) {
    return [member](auto&&... all) -> decltype(auto) { return std::invoke(member, (decltype(all))all...); };
}

template <class T, class Tuple> constexpr T make_from_tuple(Tuple&& all) {
    return std::apply([](auto&&... each) { return T((decltype(each))each...); }, (Tuple&&)all);
}
// Gathers the elements' types in `T`, and references to them in `held`, so that each is copied or moved once.
template <class... T> struct __Joined {
    template <class... H> static constexpr tuple<T...> __of(tuple<H...> held) { return std::make_from_tuple<tuple<T...>>(std::move(held)); }
    template <class... H, class Next, class... R> static constexpr auto __of(tuple<H...> held, Next&& next, R&&... rest) {
        return __add(index_sequence_for<H...>(), make_index_sequence<tuple_size_v<decay_t<Next>>>(), held, (Next&&)next, (R&&)rest...);
    }
    template <size_t... i, size_t... j, class Held, class Next, class... R>
    static constexpr auto __add(index_sequence<i...>, index_sequence<j...>, Held& held, Next&& next, R&&... rest) {
        return __Joined<T..., tuple_element_t<j, decay_t<Next>>...>::__of(
            std::forward_as_tuple(get<i>(std::move(held))..., get<j>((Next&&)next)...), (R&&)rest...);
    }
};
template <class... Tuples> constexpr auto tuple_cat(Tuples&&... all) { return __Joined<>::__of(tuple<>(), (Tuples&&)all...); }
}
