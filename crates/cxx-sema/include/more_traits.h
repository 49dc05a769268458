// The type traits that few programs ask for.

typedef __int128 __int128_t;
typedef unsigned __int128 __uint128_t;

namespace std {
__PROPERTY(is_final, __is_final(T))
__PROPERTY(is_aggregate, __is_aggregate(T))
__PROPERTY(is_standard_layout, __is_standard_layout(T))
__PROPERTY(is_pod, is_trivial_v<T> && __is_standard_layout(T))
__PROPERTY(has_virtual_destructor, __has_virtual_destructor(T))
__PROPERTY(is_object, !is_function_v<T> && !is_reference_v<T> && !is_void_v<T>)
__PROPERTY(is_compound, !is_fundamental_v<T>)
__PROPERTY(is_member_object_pointer, is_member_pointer_v<T> && !is_member_function_pointer_v<T>)

template <size_t n> using __Count = integral_constant<size_t, n>;
template <class T> struct rank : __Count<0> {};
template <class T> struct rank<T[]> : __Count<1 + rank<T>::value> {};
template <class T, size_t n> struct rank<T[n]> : rank<T[]> {};
template <class T> constexpr size_t rank_v = rank<T>::value;
template <class T, unsigned i = 0> struct extent : __Count<0> {};
template <class T, unsigned i> struct extent<T[], i> : conditional_t<i == 0, __Count<0>, extent<T, i - 1>> {};
template <class T, size_t n, unsigned i> struct extent<T[n], i> : conditional_t<i == 0, __Count<n>, extent<T, i - 1>> {};
template <class T, unsigned i = 0> constexpr size_t extent_v = extent<T, i>::value;
__TRANSFORM(remove_all_extents, T)
template <class T> struct remove_all_extents<T[]> : remove_all_extents<T> {};
template <class T, size_t n> struct remove_all_extents<T[n]> : remove_all_extents<T> {};
template <size_t bytes, size_t alignment = 16> struct aligned_storage {
    struct type { alignas(alignment) unsigned char __room[bytes]; };
};
template <size_t bytes, size_t alignment = 16> using aligned_storage_t = typename aligned_storage<bytes, alignment>::type;

template <class T, class = void> constexpr bool __can_destroy = is_reference_v<T>;
template <class T> constexpr bool __can_destroy<T, decltype(declval<T*>()->~T())> = !is_void_v<T>;
__PROPERTY(is_destructible, __can_destroy<remove_all_extents_t<T>>)
__PROPERTY(is_trivially_destructible, is_destructible_v<T> && __has_trivial_destructor(typename __DestroyedAs<T>::type))
template <class T, class... A> constexpr bool is_nothrow_constructible_v = __is_nothrow_constructible(T, A...);
template <class T, class... A> struct is_nothrow_constructible : bool_constant<is_nothrow_constructible_v<T, A...>> {};
__PROPERTY(is_nothrow_default_constructible, __is_nothrow_constructible(T))
__PROPERTY(is_nothrow_copy_constructible, __is_nothrow_constructible(T, add_lvalue_reference_t<const T>))
__PROPERTY(is_nothrow_move_constructible, __is_nothrow_constructible(T, add_rvalue_reference_t<T>))

template <class Void, class R, class F, class... A> constexpr bool __gives = false;
template <class R, class F, class... A> constexpr bool __gives<void_t<invoke_result_t<F, A...>>, R, F, A...> =
    is_void_v<R> || is_convertible_v<invoke_result_t<F, A...>, R>;
template <class R, class F, class... A> constexpr bool is_invocable_r_v = __gives<void, R, F, A...>;
template <class R, class F, class... A> struct is_invocable_r : bool_constant<is_invocable_r_v<R, F, A...>> {};
template <class Call> struct result_of;
template <class F, class... A> struct result_of<F(A...)> : invoke_result<F, A...> { typedef void __is_whole; };
template <class Call> using result_of_t = typename result_of<Call>::type;
}
