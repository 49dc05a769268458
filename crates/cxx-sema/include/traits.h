// <type_traits> and <limits>. A class with __is_whole has all the members that the real one has.

namespace std {
template <class T, T v> struct integral_constant {
    typedef void __is_whole;
    typedef T value_type;
    typedef integral_constant type;
    static constexpr T value = v;
    constexpr operator T() const { return v; }
    constexpr T operator()() const { return v; }
};
template <bool v> using bool_constant = integral_constant<bool, v>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;
template <class T> struct __Type { typedef T type; };
template <class...> using void_t = void;
template <class T> T&& declval() noexcept;

template <bool holds, class A, class B> struct conditional { typedef A type; };
template <class A, class B> struct conditional<false, A, B> { typedef B type; };
template <bool holds, class A, class B> using conditional_t = typename conditional<holds, A, B>::type;
template <bool holds, class T = void> struct enable_if { typedef void __is_whole; };
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool holds, class T = void> using enable_if_t = typename enable_if<holds, T>::type;

#define __TRANSFORM(name, ...) \
    template <class T> struct name : __Type<__VA_ARGS__> {}; \
    template <class T> using name##_t = typename name<T>::type;
__TRANSFORM(remove_reference, T)
template <class T> struct remove_reference<T&> : __Type<T> {};
template <class T> struct remove_reference<T&&> : __Type<T> {};
__TRANSFORM(remove_const, T)
template <class T> struct remove_const<const T> : __Type<T> {};
__TRANSFORM(remove_volatile, T)
template <class T> struct remove_volatile<volatile T> : __Type<T> {};
__TRANSFORM(remove_cv, remove_const_t<remove_volatile_t<T>>)
__TRANSFORM(remove_extent, T)
template <class T, size_t n> struct remove_extent<T[n]> : __Type<T> {};
template <class T> struct remove_extent<T[]> : __Type<T> {};
template <class T, class Plain> struct __Pointee : __Type<T> {};
template <class T, class U> struct __Pointee<T, U*> : __Type<U> {};
__TRANSFORM(remove_pointer, typename __Pointee<T, remove_cv_t<T>>::type)
__TRANSFORM(add_const, const T)
__TRANSFORM(add_volatile, volatile T)
__TRANSFORM(add_cv, const volatile T)
__TRANSFORM(add_pointer, remove_reference_t<T>*)
template <class T, class = void> struct __References { typedef T __lvalue, __rvalue; };
template <class T> struct __References<T, decltype(void((__Type<T&>*)0))> { typedef T &__lvalue, &&__rvalue; };
__TRANSFORM(add_lvalue_reference, typename __References<T>::__lvalue)
__TRANSFORM(add_rvalue_reference, typename __References<T>::__rvalue)
template <class T> struct __Decayed : conditional<__is_function(T), T*, remove_cv_t<T>> {};
template <class T, size_t n> struct __Decayed<T[n]> : __Type<T*> {};
template <class T> struct __Decayed<T[]> : __Type<T*> {};
__TRANSFORM(decay, typename __Decayed<remove_reference_t<T>>::type)

template <class A, class B> constexpr bool is_same_v = false;
template <class A> constexpr bool is_same_v<A, A> = true;
template <class A, class B> struct is_same : bool_constant<is_same_v<A, B>> {};

#define __PROPERTY(name, ...) \
    template <class T> constexpr bool name##_v = __VA_ARGS__; \
    template <class T> struct name : bool_constant<name##_v<T>> {};
__PROPERTY(is_void, is_same_v<remove_cv_t<T>, void>)
__PROPERTY(is_null_pointer, is_same_v<remove_cv_t<T>, nullptr_t>)
__PROPERTY(is_enum, __is_enum(T))
__PROPERTY(is_class, __is_class(T))
__PROPERTY(is_union, __is_union(T))
__PROPERTY(is_function, __is_function(T))
__PROPERTY(is_empty, __is_empty(T))
__PROPERTY(is_polymorphic, __is_polymorphic(T))
__PROPERTY(is_abstract, __is_abstract(T))
// The type whose destructor says whether that of a T is trivial.
template <class T> struct __DestroyedAs { using type = T; };
// libstdc++'s tuple has a move constructor of its own, whatever it holds.
template <class T> constexpr bool __is_never_trivial = false;
__PROPERTY(is_trivially_copyable, __is_trivially_copyable(T) && !__is_never_trivial<T>)
__PROPERTY(is_trivial, __is_plain(T))
// The numbers of scalars run from bool (0) over the integers to half (10), bfloat16_t, float and double (13).
template <class T> constexpr int __number_of = -1;
#define __NUMBER(T) template <> constexpr int __number_of<T> = __scalar_number(T);
__NUMBER(bool) __NUMBER(char) __NUMBER(int8_t) __NUMBER(uint8_t) __NUMBER(int16_t) __NUMBER(uint16_t)
__NUMBER(int32_t) __NUMBER(uint32_t) __NUMBER(int64_t) __NUMBER(uint64_t) __NUMBER(long long)
__NUMBER(unsigned long long) __NUMBER(float) __NUMBER(double)
template <> constexpr int __number_of<long double> = 14;
__PROPERTY(is_integral, __number_of<remove_cv_t<T>> >= 0 && __number_of<remove_cv_t<T>> < 10)
__PROPERTY(is_floating_point, __number_of<remove_cv_t<T>> >= 12)
__PROPERTY(is_arithmetic, __number_of<remove_cv_t<T>> >= 0)
template <class T> using __number = conditional_t<is_integral_v<T>, T, conditional_t<is_arithmetic_v<T>, int, unsigned>>;
__PROPERTY(is_signed, __number<T>(-1) < __number<T>(0))
__PROPERTY(is_unsigned, is_integral_v<T> && !is_signed_v<T>)
__PROPERTY(is_const, !is_same_v<T, remove_const_t<T>>)
__PROPERTY(is_volatile, !is_same_v<T, remove_volatile_t<T>>)
__PROPERTY(is_pointer, !is_same_v<T, remove_pointer_t<T>>)
__PROPERTY(is_array, !is_same_v<T, remove_extent_t<T>>)
__PROPERTY(is_reference, !is_same_v<T, remove_reference_t<T>>)
__PROPERTY(is_lvalue_reference, false)
template <class T> constexpr bool is_lvalue_reference_v<T&> = true;
__PROPERTY(is_rvalue_reference, false)
template <class T> constexpr bool is_rvalue_reference_v<T&&> = true;
template <class T> struct __Member : __Type<void> {};
template <class T, class C> struct __Member<T C::*> : __Type<T> {};
__PROPERTY(is_member_pointer, !is_void_v<typename __Member<remove_cv_t<T>>::type>)
__PROPERTY(is_member_function_pointer, __is_function(typename __Member<remove_cv_t<T>>::type))
__PROPERTY(is_fundamental, is_arithmetic_v<T> || is_void_v<T> || is_null_pointer_v<T>)
__PROPERTY(is_scalar, (is_fundamental_v<T> && !is_void_v<T>) || is_enum_v<T> || is_pointer_v<T> || is_member_pointer_v<T>)
__PROPERTY(is_default_constructible, __is_constructible(T))
__PROPERTY(is_copy_constructible, __is_constructible(T, add_lvalue_reference_t<const T>))
__PROPERTY(is_move_constructible, __is_constructible(T, add_rvalue_reference_t<T>))
template <class B, class D> constexpr bool is_base_of_v = __is_base_of(B, D);
template <class B, class D> struct is_base_of : bool_constant<is_base_of_v<B, D>> {};
template <class From, class To> constexpr bool is_convertible_v = __is_convertible(From, To);
template <class From, class To> struct is_convertible : bool_constant<is_convertible_v<From, To>> {};
template <class T, class... A> constexpr bool is_constructible_v = __is_constructible(T, A...);
template <class T, class... A> struct is_constructible : bool_constant<is_constructible_v<T, A...>> {};
template <class T, class U, class = void> constexpr bool is_assignable_v = false;
template <class T, class U> constexpr bool is_assignable_v<T, U, void_t<decltype(declval<T>() = declval<U>())>> = true;
template <class T, class U> struct is_assignable : bool_constant<is_assignable_v<T, U>> {};
__PROPERTY(is_copy_assignable, is_assignable_v<add_lvalue_reference_t<T>, add_lvalue_reference_t<const T>>)
__PROPERTY(is_move_assignable, is_assignable_v<add_lvalue_reference_t<T>, add_rvalue_reference_t<T>>)
template <class T> constexpr size_t alignment_of_v = alignof(T);
template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};

template <class... B> struct conjunction : true_type {};
template <class B> struct conjunction<B> : B {};
template <class B, class C, class... R> struct conjunction<B, C, R...> : conditional_t<(bool)B::value, conjunction<C, R...>, B> {};
template <class... B> constexpr bool conjunction_v = conjunction<B...>::value;
template <class... B> struct disjunction : false_type {};
template <class B> struct disjunction<B> : B {};
template <class B, class C, class... R> struct disjunction<B, C, R...> : conditional_t<(bool)B::value, B, disjunction<C, R...>> {};
template <class... B> constexpr bool disjunction_v = disjunction<B...>::value;
template <class B> struct negation : bool_constant<!bool(B::value)> {};
template <class B> constexpr bool negation_v = negation<B>::value;

template <class T, class T1, class T2, class T4, class T8>
using __of_size = conditional_t<sizeof(T) == 1, T1, conditional_t<sizeof(T) == 2, T2, conditional_t<sizeof(T) == 4, T4, T8>>>;
template <class T, class U> using __const_as = conditional_t<is_const_v<T>, const U, U>;
template <class T, class U> using __qualified_as = conditional_t<is_volatile_v<T>, volatile __const_as<T, U>, __const_as<T, U>>;
template <class T> constexpr bool __is_long_long = is_same_v<const volatile T, const volatile long long> ||
                                                   is_same_v<const volatile T, const volatile unsigned long long>;
__TRANSFORM(make_signed,
            __qualified_as<T, __of_size<T, int8_t, int16_t, int32_t, conditional_t<__is_long_long<T>, long long, int64_t>>>)
__TRANSFORM(make_unsigned,
            __qualified_as<T, __of_size<T, uint8_t, uint16_t, uint32_t, conditional_t<__is_long_long<T>, unsigned long long, uint64_t>>>)
template <int number, class... T> struct __Nth;
template <class T, class... R> struct __Nth<0, T, R...> : __Type<T> {};
template <int number, class T, class... R> struct __Nth<number, T, R...> : __Nth<number - 1, R...> {};
__TRANSFORM(underlying_type, typename __Nth<__scalar_number(T), bool, char, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>::type)
template <class... T> struct common_type { typedef void __is_whole; };
template <class... T> using common_type_t = typename common_type<T...>::type;
template <class T> struct common_type<T> : decay<T> {};
template <class Void, class A, class B, class... R> struct __Common { typedef void __is_whole; };
template <class A, class B, class... R> struct __Common<decltype(void(false ? declval<A>() : declval<B>())), A, B, R...>
    : common_type<decltype(false ? declval<A>() : declval<B>()), R...> {};
template <class A, class B, class... R> struct common_type<A, B, R...> : __Common<void, decay_t<A>, decay_t<B>, R...> {
    typedef void __is_whole;
};

template <class T> struct numeric_limits {
    static constexpr bool __is_double = sizeof(T) == 8, __is_half = is_same_v<T, __half>;
    static constexpr bool is_integer = is_integral_v<T>, is_signed = T(-1) < T(0);
    static constexpr int digits = is_integer ? (is_same_v<T, bool> ? 1 : 8 * sizeof(T) - is_signed)
                                             : __is_double ? 53 : __is_half ? 11 : sizeof(T) == 2 ? 8 : 24;
    static constexpr T max() {
        if constexpr (is_integer) return (T)(UINT64_MAX >> (64 - digits));
        else return __is_double ? DBL_MAX : __is_half ? 65504.0 : sizeof(T) == 2 ? 3.3895313892515355e38 : FLT_MAX;
    }
    static constexpr T lowest() { return is_integer ? (is_signed ? (T)(-max() - 1) : (T)0) : (T)-max(); }
    static constexpr T min() { return is_integer ? lowest() : (T)(__is_double ? DBL_MIN : __is_half ? 6.103515625e-5 : FLT_MIN); }
    static constexpr bool is_specialized = __scalar_number(T) >= 0 && !is_enum_v<T>, is_exact = is_integer;
    static constexpr bool has_infinity = !is_integer, has_quiet_NaN = !is_integer, is_iec559 = !is_integer;
    static constexpr int radix = 2, digits10 = (digits - !is_integer) * 643 / 2136;
    static constexpr int max_digits10 = is_integer ? 0 : 2 + digits * 643 / 2136;
    static constexpr T denorm_min() { return is_integer ? (T)0 : (T)((double)min() * (double)epsilon()); }
    static constexpr T epsilon() { return __is_double ? DBL_EPSILON : __is_half ? 0.0009765625 : sizeof(T) == 2 ? 0.0078125 : FLT_EPSILON; }
    static constexpr T infinity() { return is_integer ? (T)0 : (T)INFINITY; }
    static constexpr T quiet_NaN() { return is_integer ? (T)0 : (T)NAN; }
};
}

// Keeps a parameter out of deduction.
template <class T> using __same = typename std::__Type<T>::type;
