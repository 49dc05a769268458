// AscendC::Std, Huawei's own small standard library for kernels (Utils-API, "CPP标准库").

namespace AscendC {
namespace Std {
using std::declval, std::forward, std::move, std::index_sequence, std::make_index_sequence, std::ignore;
using std::tuple, std::tuple_size, std::tuple_size_v, std::tuple_element, std::get, std::make_tuple, std::tie, std::forward_as_tuple;
using std::integral_constant, std::bool_constant, std::true_type, std::false_type;
#define __STD_TYPE(name) using std::name, std::name##_t;
__STD_TYPE(add_const) __STD_TYPE(add_volatile) __STD_TYPE(add_cv) __STD_TYPE(add_pointer)
__STD_TYPE(add_lvalue_reference) __STD_TYPE(add_rvalue_reference) __STD_TYPE(conditional) __STD_TYPE(decay) __STD_TYPE(enable_if)
__STD_TYPE(remove_const) __STD_TYPE(remove_volatile) __STD_TYPE(remove_cv) __STD_TYPE(remove_extent)
__STD_TYPE(remove_pointer) __STD_TYPE(remove_reference)
#define __STD_VALUE(name) using std::name, std::name##_v;
__STD_VALUE(is_array) __STD_VALUE(is_base_of) __STD_VALUE(is_class) __STD_VALUE(is_const) __STD_VALUE(is_convertible)
__STD_VALUE(is_function) __STD_VALUE(is_integral) __STD_VALUE(is_pointer) __STD_VALUE(is_reference) __STD_VALUE(is_same)
__STD_VALUE(is_lvalue_reference) __STD_VALUE(is_rvalue_reference) __STD_VALUE(is_union) __STD_VALUE(is_void)

template <class T, T... values>
using IntegerSequence = std::integer_sequence<T, values...>;
template <class T, T count>
using MakeIntegerSequence = std::make_integer_sequence<T, count>;
template <size_t value>
using Int = integral_constant<size_t, value>;
template <class T>
struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <class T>
using remove_cvref_t = typename remove_cvref<T>::type;

template <class T, class... Choices>
constexpr bool is_one_of_v = (is_same_v<T, Choices> || ...);
template <class T, class... Choices>
struct is_one_of : bool_constant<is_one_of_v<T, Choices...>> {};
// Unlike the standard's, it holds for half.
template <class T>
constexpr bool is_floating_point_v = std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, half>;
template <class T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};
template <class T, class = void>
struct is_tuple : false_type {};
template <class T>
struct is_tuple<T, decltype(void(tuple_size<T>::value))> : true_type {};
template <class T>
constexpr bool is_tuple_v = is_tuple<T>::value;

// The two may differ in type.
template <class A, class B>
constexpr auto min(const A& a, const B& b) { return a < b ? a : b; }
template <class A, class B>
constexpr auto max(const A& a, const B& b) { return a > b ? a : b; }
template <class A, class B>
constexpr auto divide(const A& a, const B& b) { return a / b; }
template <class A, class B>
constexpr auto ceil_division(const A& a, const B& b) { return (a + b - 1) / b; }
template <class A, class B>
constexpr auto ceil_align(const A& a, const B& b) { return ceil_division(a, b) * b; }
template <class T>
T abs(T x) {
    static_assert(is_one_of_v<T, int8_t, int16_t, int32_t, int64_t, float>, "Std::abs takes a signed integer or a float");
    return std::abs(x);
}
template <class T>
T sqrt(T x) {
    static_assert(is_one_of_v<T, int64_t, float>, "Std::sqrt takes an int64_t or a float");
    return std::sqrt(x);
}
}
}
