// function of <functional>.

namespace std {
template <class R, class... A> struct __Callable {
    virtual ~__Callable() {}
    virtual R __call(A&&... arguments) = 0;
    virtual __Callable* __copy() const = 0;
};
template <class F, class R, class... A> struct __Holder : __Callable<R, A...> {
    F __held;
    template <class G> __Holder(int, G&& held) : __held((G&&)held) {}
    R __call(A&&... arguments) override { return (R)std::invoke(__held, (A&&)arguments...); }
    __Callable<R, A...>* __copy() const override { return new __Holder(0, __held); }
};
template <class Signature> struct function;
template <class F> constexpr bool __may_be_null = is_pointer_v<F> || is_member_pointer_v<F>;
template <class Signature> constexpr bool __may_be_null<function<Signature>> = true;
template <class R, class... A> struct function<R(A...)> {
    typedef R result_type;
    unique_ptr<__Callable<R, A...>> __callable;
    size_t __unused[3] = {};
    constexpr function() noexcept {}
    constexpr function(nullptr_t) noexcept {}
    template <class F, class = enable_if_t<!is_same_v<decay_t<F>, function>>, class Result = invoke_result_t<decay_t<F>&, A...>,
              class = enable_if_t<is_void_v<R> || is_same_v<Result, R> || is_convertible_v<Result, R>>>
    function(F&& f) {
        if constexpr (__may_be_null<remove_cv_t<remove_reference_t<F>>>) if (!f) return;
        __callable.reset(new __Holder<decay_t<F>, R, A...>(0, (F&&)f));
    }
    function(const function& other) : __callable(other ? other.__callable->__copy() : nullptr) {}
    function(function&& other) noexcept { swap(other); }
    function& operator=(const function& other) { return function(other).swap(*this), *this; }
    function& operator=(function&& other) noexcept { return function((function&&)other).swap(*this), *this; }
    void swap(function& other) { __callable.swap(other.__callable); }
    explicit operator bool() const { return !!__callable; }
    friend bool operator==(const function& f, nullptr_t) { return !f; }
    friend bool operator!=(const function& f, nullptr_t) { return !!f; }
    friend bool operator==(nullptr_t, const function& f) { return !f; }
    friend bool operator!=(nullptr_t, const function& f) { return !!f; }
    R operator()(A... arguments) const {
        if (!__callable) __throw_as("std::bad_function_call", "function::operator()");
        return __callable->__call((A&&)arguments...);
    }
};
template <class R, class... A> function(R (*)(A...)) -> function<R(A...)>;
}
