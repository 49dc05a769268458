// What owns one object: smart pointers, <optional>, and function of <functional>.

namespace std {
template <class T> struct default_delete {
    default_delete() = default;
    template <class U> default_delete(const default_delete<U>&) {}
    void operator()(T* object) const { delete object; }
};
template <class T> struct default_delete<T[]> { void operator()(T* first) const { delete[] first; } };

#define __SMART_POINTER(Self) \
    auto& operator*() const { return *get(); } \
    auto* operator->() const { return get(); } \
    auto& operator[](size_t index) const { return get()[index]; } \
    explicit operator bool() const { return get() != nullptr; } \
    friend bool operator==(const Self& a, const Self& b) { return a.get() == b.get(); } \
    friend bool operator!=(const Self& a, const Self& b) { return a.get() != b.get(); } \
    friend bool operator==(const Self& a, nullptr_t) { return !a; } \
    friend bool operator!=(const Self& a, nullptr_t) { return !!a; } \
    friend bool operator==(nullptr_t, const Self& a) { return !a; } \
    friend bool operator!=(nullptr_t, const Self& a) { return !!a; }

template <class T, class Deleter = default_delete<T>> struct unique_ptr {
    typedef remove_extent_t<T> element_type, *pointer;
    pointer __object = nullptr;
    Deleter __deleter;
    constexpr unique_ptr() : __deleter() {}
    constexpr unique_ptr(nullptr_t) : __deleter() {}
    explicit unique_ptr(pointer object) : __object(object), __deleter() {}
    unique_ptr(pointer object, Deleter deleter) : __object(object), __deleter(deleter) {}
    unique_ptr(unique_ptr&& other) : __object(other.release()), __deleter(other.__deleter) {}
    template <class U, class D, class = enable_if_t<is_convertible_v<U*, T*>>>
    unique_ptr(unique_ptr<U, D>&& other) : __object(other.release()), __deleter(other.__deleter) {}
    unique_ptr& operator=(unique_ptr&& other) { return reset(other.release()), __deleter = other.__deleter, *this; }
    ~unique_ptr() { reset(); }
    pointer get() const { return __object; }
    pointer release() { return std::exchange(__object, nullptr); }
    void reset(pointer object = nullptr) { if (pointer old = std::exchange(__object, object)) __deleter(old); }
    void swap(unique_ptr& other) { std::swap(__object, other.__object), std::swap(__deleter, other.__deleter); }
    __SMART_POINTER(unique_ptr)
};
template <class T, class... A> unique_ptr<T> make_unique(A&&... arguments) {
    if constexpr (is_array_v<T>) return unique_ptr<T>(new remove_extent_t<T>[(arguments + ...)]());
    else return unique_ptr<T>(new T((A&&)arguments...));
}

struct __Shared {
    long __owners = 1;
    virtual ~__Shared() {}
};
template <class Owner> struct __SharedBy : __Shared {
    Owner __owner;
    __SharedBy(Owner&& owner) : __owner((Owner&&)owner) {}
};
template <class T> struct shared_ptr {
    typedef remove_extent_t<T> element_type;
    element_type* __object = nullptr;
    __Shared* __shared = nullptr;
    constexpr shared_ptr() {}
    constexpr shared_ptr(nullptr_t) {}
    template <class U, class D, class = enable_if_t<is_convertible_v<U*, T*>>> shared_ptr(unique_ptr<U, D>&& owner) : __object(owner.get()) {
        if (__object) __shared = new __SharedBy<unique_ptr<U, D>>(std::move(owner));
    }
    template <class U> explicit shared_ptr(U* object) : shared_ptr(unique_ptr<conditional_t<is_array_v<T>, T, U>>(object)) {}
    template <class U, class D> shared_ptr(U* object, D deleter) : shared_ptr(unique_ptr<conditional_t<is_array_v<T>, T, U>, D>(object, deleter)) {}
    template <class U> shared_ptr(const shared_ptr<U>& other, element_type* object) : __object(object), __shared(other.__shared) {
        if (__shared) __shared->__owners++;
    }
    shared_ptr(const shared_ptr& other) : shared_ptr(other, other.get()) {}
    template <class U, class = enable_if_t<is_convertible_v<U*, T*>>> shared_ptr(const shared_ptr<U>& other) : shared_ptr(other, other.get()) {}
    shared_ptr(shared_ptr&& other) { swap(other); }
    shared_ptr& operator=(shared_ptr other) { return swap(other), *this; }
    ~shared_ptr() { if (__shared && --__shared->__owners == 0) delete __shared; }
    element_type* get() const { return __object; }
    long use_count() const { return __shared ? __shared->__owners : 0; }
    void reset() { *this = nullptr; }
    template <class U> void reset(U* object) { *this = shared_ptr(object); }
    void swap(shared_ptr& other) { std::swap(__object, other.__object), std::swap(__shared, other.__shared); }
    __SMART_POINTER(shared_ptr)
};
template <class T, class... A> shared_ptr<T> make_shared(A&&... arguments) { return shared_ptr<T>(new T((A&&)arguments...)); }
template <class T, class U> shared_ptr<T> static_pointer_cast(const shared_ptr<U>& other) { return {other, static_cast<T*>(other.get())}; }
template <class T, class U> shared_ptr<T> dynamic_pointer_cast(const shared_ptr<U>& other) {
    T* object = dynamic_cast<T*>(other.get());
    return object ? shared_ptr<T>(other, object) : nullptr;
}

struct nullopt_t { constexpr explicit nullopt_t(int) {} };
constexpr nullopt_t nullopt{0};
template <class T> struct optional {
    typedef T value_type;
    alignas(T) mutable char __room[sizeof(T)];
    bool __has_value = false;
    optional() {}
    optional(nullopt_t) {}
    template <class U = T, class = enable_if_t<is_convertible_v<U, T> && !is_same_v<decay_t<U>, optional>>> optional(U&& value) { emplace((U&&)value); }
    optional(const optional& other) { if (other) emplace(*other); }
    optional(optional&& other) { if (other) emplace((T&&)*other); }
    optional& operator=(const optional& other) { return __assign<const T&>(other); }
    optional& operator=(optional&& other) { return __assign<T&&>(other); }
    template <class As> optional& __assign(const optional& other) {
        if (!other) reset();
        else if (__has_value) value() = (As)other.__get();
        else emplace((As)other.__get());
        return *this;
    }
    ~optional() { reset(); }
    template <class... A> T& emplace(A&&... arguments) {
        reset();
        __has_value = true;
        return *new (__room) T((A&&)arguments...);
    }
    void reset() { if (__has_value) value().~T(), __has_value = false; }
    bool has_value() const { return __has_value; }
    explicit operator bool() const { return __has_value; }
    T& __get() const {
        if (!__has_value) __fail("std::optional::value");
        return *(T*)__room;
    }
    T& value() { return __get(); }
    const T& value() const { return __get(); }
    T& operator*() { return __get(); }
    const T& operator*() const { return __get(); }
    T* operator->() { return &__get(); }
    const T* operator->() const { return &__get(); }
    template <class U> T value_or(U&& other) const { return __has_value ? value() : static_cast<T>((U&&)other); }
    friend bool operator==(const optional& a, const optional& b) { return a.__has_value == b.__has_value && (!a || *a == *b); }
    friend bool operator!=(const optional& a, const optional& b) { return !(a == b); }
};
template <class T> optional<decay_t<T>> make_optional(T&& value) { return (T&&)value; }

template <class R, class... A> struct __Callable {
    virtual ~__Callable() {}
    virtual R __call(A&&... arguments) = 0;
    virtual __Callable* __copy() const = 0;
};
template <class F, class R, class... A> struct __Holder : __Callable<R, A...> {
    F __held;
    __Holder(F held) : __held((F&&)held) {}
    R __call(A&&... arguments) override { return (R)std::invoke(__held, (A&&)arguments...); }
    __Callable<R, A...>* __copy() const override { return new __Holder(__held); }
};
template <class Signature> struct function;
template <class R, class... A> struct function<R(A...)> {
    typedef R result_type;
    unique_ptr<__Callable<R, A...>> __callable;
    constexpr function() {}
    constexpr function(nullptr_t) {}
    template <class F, class = enable_if_t<!is_same_v<F, function>>, class Result = invoke_result_t<F&, A...>,
              class = enable_if_t<is_void_v<R> || is_convertible_v<Result, R>>>
    function(F f) {
        if constexpr (is_pointer_v<F>) if (f == nullptr) return;
        __callable.reset(new __Holder<F, R, A...>((F&&)f));
    }
    function(const function& other) : __callable(other ? other.__callable->__copy() : nullptr) {}
    function(function&&) = default;
    function& operator=(function other) { return __callable.swap(other.__callable), *this; }
    explicit operator bool() const { return !!__callable; }
    friend bool operator==(const function& f, nullptr_t) { return !f; }
    friend bool operator!=(const function& f, nullptr_t) { return !!f; }
    R operator()(A... arguments) const {
        if (!__callable) __fail("std::function::operator()");
        return __callable->__call((A&&)arguments...);
    }
};

// The host has one thread.
struct mutex { void lock() {} void unlock() {} };
template <class M> struct lock_guard { explicit lock_guard(M& held) {} };
}
