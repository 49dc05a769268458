// <any> and <variant>.

namespace std {
// The address of each of these stands for its type.
template <class T> char __mark_of = 0;
struct __Anything {
    const char* __mark;
    virtual ~__Anything() {}
    virtual __Anything* __copy() const = 0;
};
template <class T> struct __Thing : __Anything {
    T __held;
    template <class... A> __Thing(int, A&&... arguments) : __held((A&&)arguments...) { __mark = &__mark_of<T>; }
    __Anything* __copy() const override { return new __Thing(0, __held); }
};
struct any {
    unique_ptr<__Anything> __thing;
    size_t __unused = 0;
    constexpr any() noexcept {}
    template <class T, class = enable_if_t<conjunction_v<negation<is_same<decay_t<T>, any>>, is_copy_constructible<decay_t<T>>>>>
    any(T&& value) { emplace<decay_t<T>>((T&&)value); }
    any(const any& other) : __thing(other.has_value() ? other.__thing->__copy() : nullptr) {}
    any(any&& other) noexcept { swap(other); }
    any& operator=(any other) { return swap(other), *this; }
    void swap(any& other) { __thing.swap(other.__thing); }
    void reset() { __thing.reset(); }
    bool has_value() const { return !!__thing; }
    template <class T, class... A> T& emplace(A&&... arguments) {
        reset();
        __thing.reset(new __Thing<T>(0, (A&&)arguments...));
        return ((__Thing<T>&)*__thing).__held;
    }
};
template <class T, class... A> any make_any(A&&... arguments) {
    any made;
    made.emplace<T>((A&&)arguments...);
    return made;
}
template <class T> T* any_cast(any* held) {
    bool fits = held && held->has_value() && held->__thing->__mark == &__mark_of<remove_cv_t<T>>;
    return fits ? &((__Thing<remove_cv_t<T>>&)*held->__thing).__held : nullptr;
}
template <class T> const T* any_cast(const any* held) { return std::any_cast<T>((any*)held); }
struct bad_any_cast : exception {};
template <class T> remove_reference_t<T>& __held_by(const any& held) {
    auto* found = std::any_cast<remove_reference_t<T>>((any*)&held);
    if (!found) __throw_as("std::bad_any_cast", "any_cast");
    return *found;
}
template <class T> T any_cast(const any& held) { return (T)as_const(__held_by<T>(held)); }
template <class T> T any_cast(any& held) { return (T)__held_by<T>(held); }
template <class T> T any_cast(any&& held) { return (T)std::move(__held_by<T>(held)); }

struct monostate {
    friend bool operator==(monostate, monostate) { return true; }
    friend bool operator<(monostate, monostate) { return false; }
};
// Calls `f` with the number `index` as a type.
template <size_t count, size_t i = 0, class F> decltype(auto) __with_index(size_t index, F&& f) {
    if constexpr (i + 1 < count) if (index != i) return __with_index<count, i + 1>(index, f);
    return f(integral_constant<size_t, i>());
}
template <class... T> struct __OneOf {
    alignas(std::max({alignof(T)...})) mutable char __room[std::max({sizeof(T)...})];
    uint8_t __index;
    template <size_t i> auto& __get() const { return *(typename __Nth<i, T...>::type*)__room; }
    template <size_t i> auto& __get(integral_constant<size_t, i>) const { return __get<i>(); }
    template <class F> decltype(auto) __each(F&& f) const { return __with_index<sizeof...(T)>(__index, f); }
    template <size_t i, class... A> auto& __make(A&&... arguments) {
        return __index = i, *new (__room) typename __Nth<i, T...>::type((A&&)arguments...);
    }
    void __clear() { __each([&](auto i) { __destroy(&__get(i), &__get(i) + 1); }); }
    // [variant.assign]: a copy that may throw is made before the old value goes.
    template <size_t i, class U> void __set(U&& value) {
        typedef typename __Nth<i, T...>::type New;
        if (__index == i) {
            __get<i>() = (U&&)value;
        } else if constexpr (__is_nothrow_constructible(New, U) || !__moves_safely<New>) {
            __clear(), __make<i>((U&&)value);
        } else {
            New made((U&&)value);
            __clear(), __make<i>((New&&)made);
        }
    }
};
template <class... T> struct __OwnedOneOf : __OneOf<T...> {
    __OwnedOneOf() = default;
    __OwnedOneOf(const __OwnedOneOf& other) {
        other.__each([&](auto i) { this->template __make<decltype(i)::value>(as_const(other.__get(i))); });
    }
    __OwnedOneOf(__OwnedOneOf&& other) noexcept((__moves_safely<T> && ...)) {
        other.__each([&](auto i) { this->template __make<decltype(i)::value>(std::move(other.__get(i))); });
    }
    __OwnedOneOf& operator=(const __OwnedOneOf& other) {
        return other.__each([&](auto i) { this->template __set<decltype(i)::value>(as_const(other.__get(i))); }), *this;
    }
    __OwnedOneOf& operator=(__OwnedOneOf&& other) {
        return other.__each([&](auto i) { this->template __set<decltype(i)::value>(std::move(other.__get(i))); }), *this;
    }
    ~__OwnedOneOf() { this->__clear(); }
};
// [variant.ctor]: overloading chooses among the alternatives that a `U` gives without narrowing.
template <class T> struct __One { T item[1]; };
template <size_t i, class T, class U, class = void> struct __Offer { static void __choose(); };
template <size_t i, class T, class U> struct __Offer<i, T, U, void_t<decltype(__One<T>{{declval<U>()}})>> {
    static integral_constant<size_t, i> __choose(T);
};
template <size_t i, class U, class... T> struct __Offers { static void __choose(); };
template <size_t i, class U, class T, class... R> struct __Offers<i, U, T, R...> : __Offer<i, T, U>, __Offers<i + 1, U, R...> {
    using __Offer<i, T, U>::__choose, __Offers<i + 1, U, R...>::__choose;
};
template <class U, class... T> constexpr size_t __index_of() {
    size_t index = 0;
    return ((is_same_v<U, T> || (index++, false)) || ...), index;
}
template <class... T> struct variant : conditional_t<(__is_trivially_copyable(T) && ...), __OneOf<T...>, __OwnedOneOf<T...>>, __Like<T...> {
    template <class U, class = enable_if_t<!is_same_v<decay_t<U>, variant>>>
    using __chosen = decltype(__Offers<0, U, T...>::__choose(declval<U>()));
    variant() { this->template __make<0>(); }
    template <class U, class Index = __chosen<U>> variant(U&& value) { this->template __make<Index::value>((U&&)value); }
    template <class U, class Index = __chosen<U>> variant& operator=(U&& value) { return this->template __set<Index::value>((U&&)value), *this; }
    size_t index() const { return this->__index; }
    bool valueless_by_exception() const { return false; }
    template <size_t i, class... A> auto& emplace(A&&... arguments) { return this->__clear(), this->template __make<i>((A&&)arguments...); }
    template <class U, class... A> U& emplace(A&&... arguments) { return emplace<__index_of<U, T...>()>((A&&)arguments...); }
    friend bool operator==(const variant& a, const variant& b) {
        return a.index() == b.index() && a.__each([&](auto i) -> bool { return a.__get(i) == b.__get(i); });
    }
    friend bool operator<(const variant& a, const variant& b) {
        if (a.index() != b.index()) return a.index() < b.index();
        return a.__each([&](auto i) -> bool { return a.__get(i) < b.__get(i); });
    }
    __ORDERED(variant)
};
template <class V> struct variant_size;
template <class... T> struct variant_size<variant<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <class V> constexpr size_t variant_size_v = variant_size<remove_cv_t<V>>::value;
template <size_t i, class V> struct variant_alternative;
template <size_t i, class... T> struct variant_alternative<i, variant<T...>> : __Nth<i, T...> {};
template <size_t i, class V> using variant_alternative_t = typename variant_alternative<i, V>::type;
template <class U, class... T> bool holds_alternative(const variant<T...>& one) { return one.index() == __index_of<U, T...>(); }
#define __ALTERNATIVE(qualifier, reference) \
    template <size_t i, class... T> qualifier typename __Nth<i, T...>::type reference get(qualifier variant<T...> reference one) { \
        if (one.index() != i) __throw_as("std::bad_variant_access", "get"); \
        return (typename __Nth<i, T...>::type reference)one.template __get<i>(); \
    } \
    template <class U, class... T> qualifier U reference get(qualifier variant<T...> reference one) { \
        return (qualifier U reference)get<__index_of<U, T...>()>(one); \
    }
__ALTERNATIVE(, &)
__ALTERNATIVE(const, &)
__ALTERNATIVE(, &&)
template <size_t i, class V> auto* get_if(V* one) { return one && one->index() == i ? &get<i>(*one) : nullptr; }
template <class U, class V> auto* get_if(V* one) { return one && holds_alternative<U>(*one) ? &get<U>(*one) : nullptr; }
template <class F, class V, class... R> decltype(auto) visit(F&& f, V&& one, R&&... rest) {
    return one.__each([&](auto index) -> decltype(auto) {
        constexpr size_t i = decltype(index)::value;
        if constexpr (sizeof...(R) == 0) return std::invoke((F&&)f, get<i>((V&&)one));
        else return std::visit([&](auto&&... others) -> decltype(auto) { return f(get<i>((V&&)one), (decltype(others))others...); }, (R&&)rest...);
    });
}
}
