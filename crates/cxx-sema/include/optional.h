// <optional>, and how it and variant come to have just the special members that their contents have.

namespace std {
struct in_place_t { explicit in_place_t() = default; };
constexpr in_place_t in_place{};
struct nullopt_t { constexpr explicit nullopt_t(int) {} };
constexpr nullopt_t nullopt{0};

// A base that takes one special member from its class, unless `has`.
#define __WITHOUT(Name, copy, move, copy_assign, move_assign) \
    template <bool has, class Tag> struct Name {}; \
    template <class Tag> struct Name<false, Tag> { \
        Name() = default; \
        Name(const Name&) = copy; \
        Name(Name&&) = move; \
        Name& operator=(const Name&) = copy_assign; \
        Name& operator=(Name&&) = move_assign; \
    };
__WITHOUT(__Copies, delete, default, default, default)
__WITHOUT(__Moves, default, delete, default, default)
__WITHOUT(__CopyAssigns, default, default, delete, default)
__WITHOUT(__MoveAssigns, default, default, default, delete)
template <class... T> struct __Like
    : __Copies<(is_copy_constructible_v<T> && ...), __Like<T...>>,
      __Moves<(is_move_constructible_v<T> && ...), __Like<T...>>,
      __CopyAssigns<((is_copy_constructible_v<T> && is_copy_assignable_v<T>) && ...), __Like<T...>>,
      __MoveAssigns<((is_move_constructible_v<T> && is_move_assignable_v<T>) && ...), __Like<T...>> {};

template <class T> struct __Maybe {
    alignas(T) char __room[sizeof(T)];
    bool __has_value = false;
    constexpr T& __get() const { return *(T*)__room; }
    template <class... A> constexpr T& emplace(A&&... arguments) {
        reset();
        __has_value = true;
        return *new (__room) T((A&&)arguments...);
    }
    constexpr void reset() { if (__has_value) __has_value = false, __get().~T(); }
    template <class U> constexpr void __set(U&& value) {
        if (__has_value) __get() = (U&&)value;
        else emplace((U&&)value);
    }
};
template <class T> struct __OwnedMaybe : __Maybe<T> {
    __OwnedMaybe() = default;
    __OwnedMaybe(const __OwnedMaybe& other) { if (other.__has_value) this->emplace((const T&)other.__get()); }
    __OwnedMaybe(__OwnedMaybe&& other) noexcept(__moves_safely<T>) { if (other.__has_value) this->emplace((T&&)other.__get()); }
    __OwnedMaybe& operator=(const __OwnedMaybe& other) { return other.__has_value ? this->__set((const T&)other.__get()) : this->reset(), *this; }
    __OwnedMaybe& operator=(__OwnedMaybe&& other) { return other.__has_value ? this->__set((T&&)other.__get()) : this->reset(), *this; }
    ~__OwnedMaybe() { this->reset(); }
};

template <class T> struct optional;
template <class T> constexpr bool __is_optional = false;
template <class T> constexpr bool __is_optional<optional<T>> = true;
template <class T> struct optional;
template <class T> struct __DestroyedAs<optional<T>> : __DestroyedAs<T> {};
template <class T> struct optional : conditional_t<__is_trivially_copyable(T), __Maybe<T>, __OwnedMaybe<T>>, __Like<T> {
    typedef T value_type;
    template <class U> static constexpr bool __takes = !is_same_v<decay_t<U>, optional> && !is_same_v<decay_t<U>, in_place_t> &&
                                                       (__is_optional<T> || !__is_optional<decay_t<U>>) && __is_constructible(T, U);
    constexpr optional() noexcept {}
    constexpr optional(nullopt_t) noexcept {}
    template <class U = T, enable_if_t<__takes<U> && is_convertible_v<U, T>, int> = 0>
    constexpr optional(U&& value) { this->emplace((U&&)value); }
    template <class U = T, enable_if_t<__takes<U> && !is_convertible_v<U, T>, int> = 0>
    constexpr explicit optional(U&& value) { this->emplace((U&&)value); }
    template <class... A> constexpr explicit optional(in_place_t, A&&... arguments) { this->emplace((A&&)arguments...); }
    template <class U, class = enable_if_t<!is_same_v<U, T> && !__is_optional<T> && is_convertible_v<const U&, T>>>
    constexpr optional(const optional<U>& other) { if (other) this->emplace(*other); }
    optional& operator=(nullopt_t) noexcept { return this->reset(), *this; }
    template <class U = T, class = enable_if_t<__takes<U> && is_assignable_v<T&, U> && !(is_scalar_v<T> && is_same_v<decay_t<U>, T>)>>
    optional& operator=(U&& value) { return this->__set((U&&)value), *this; }
    void swap(optional& other) {
        using std::swap;
        if (*this && other) swap(**this, *other);
        else if (other) this->emplace((T&&)*other), other.reset();
        else if (*this) other.swap(*this);
    }
    friend void swap(optional& a, optional& b) { a.swap(b); }
    constexpr bool has_value() const { return this->__has_value; }
    constexpr explicit operator bool() const { return this->__has_value; }
    constexpr T& __checked() const {
        if (!has_value()) __throw_as("std::bad_optional_access", "optional::value");
        return this->__get();
    }
#define __OPTIONAL_ACCESS(qualifier, Result) \
    constexpr Result value() qualifier { return (Result)__checked(); } \
    constexpr Result operator*() qualifier { return (Result)__checked(); }
    __OPTIONAL_ACCESS(&, T&)
    __OPTIONAL_ACCESS(const&, const T&)
    __OPTIONAL_ACCESS(&&, T&&)
    constexpr T* operator->() { return &__checked(); }
    constexpr const T* operator->() const { return &__checked(); }
    template <class U> constexpr T value_or(U&& other) const& { return has_value() ? T(**this) : static_cast<T>((U&&)other); }
    template <class U> constexpr T value_or(U&& other) && { return has_value() ? T((T&&)**this) : static_cast<T>((U&&)other); }
};
template <class T> optional(T) -> optional<T>;
template <class T> constexpr optional<decay_t<T>> make_optional(T&& value) { return optional<decay_t<T>>(in_place, (T&&)value); }
template <class T, class... A> constexpr optional<T> make_optional(A&&... arguments) { return optional<T>(in_place, (A&&)arguments...); }

// One without a value comes before all others.
#define __OPTIONAL_COMPARISON(operation) \
    template <class T, class U> constexpr bool operator operation(const optional<T>& a, const optional<U>& b) { \
        return a && b ? *a operation *b : !!a operation !!b; \
    } \
    template <class T, class U> constexpr bool operator operation(const optional<T>& a, const U& b) { return a ? *a operation b : 0 operation 1; } \
    template <class T, class U> constexpr bool operator operation(const U& a, const optional<T>& b) { return b ? a operation *b : 1 operation 0; } \
    template <class T> constexpr bool operator operation(const optional<T>& a, nullopt_t) { return !!a operation 0; } \
    template <class T> constexpr bool operator operation(nullopt_t, const optional<T>& b) { return 0 operation !!b; }
__OPTIONAL_COMPARISON(==)
__OPTIONAL_COMPARISON(!=)
__OPTIONAL_COMPARISON(<)
__OPTIONAL_COMPARISON(>)
__OPTIONAL_COMPARISON(<=)
__OPTIONAL_COMPARISON(>=)
}
