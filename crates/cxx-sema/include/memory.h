// The smart pointers of <memory>.

namespace std {
template <class T> struct default_delete {
    default_delete() = default;
    template <class U, class = enable_if_t<is_convertible_v<U*, T*>>> default_delete(const default_delete<U>&) {}
    void operator()(T* object) const { delete object; }
};
template <class T> struct default_delete<T[]> { void operator()(T* first) const { delete[] first; } };

#define __SMART_POINTER(Self) \
    auto& operator*() const { return *get(); } \
    auto* operator->() const { return get(); } \
    auto& operator[](size_t index) const { return get()[index]; } \
    explicit operator bool() const { return get() != nullptr; } \
    friend void swap(Self& a, Self& b) { a.swap(b); } \
    friend bool operator==(const Self& a, const Self& b) { return a.get() == b.get(); } \
    friend bool operator!=(const Self& a, const Self& b) { return a.get() != b.get(); } \
    friend bool operator<(const Self& a, const Self& b) { return a.get() < b.get(); } \
    friend bool operator==(const Self& a, nullptr_t) { return !a; } \
    friend bool operator!=(const Self& a, nullptr_t) { return !!a; } \
    friend bool operator==(nullptr_t, const Self& a) { return !a; } \
    friend bool operator!=(nullptr_t, const Self& a) { return !!a; }

template <class T, class Deleter = default_delete<T>> struct unique_ptr {
    typedef remove_extent_t<T> element_type, *pointer;
    typedef Deleter deleter_type;
    struct __Held : __Leaf<0, Deleter> {
        using __Leaf<0, Deleter>::__Leaf;
        pointer object = nullptr;
    } __held;
    constexpr unique_ptr() noexcept {}
    constexpr unique_ptr(nullptr_t) noexcept {}
    explicit unique_ptr(pointer object) { __held.object = object; }
    unique_ptr(pointer object, Deleter deleter) : __held(0, (Deleter&&)deleter) { __held.object = object; }
    unique_ptr(unique_ptr&& other) noexcept : unique_ptr(other.release(), (Deleter&&)other.get_deleter()) {}
    template <class U, class D, class = enable_if_t<is_convertible_v<U*, T*> && is_convertible_v<D, Deleter>>>
    unique_ptr(unique_ptr<U, D>&& other) noexcept : unique_ptr(other.release(), (D&&)other.get_deleter()) {}
    unique_ptr& operator=(unique_ptr&& other) noexcept {
        reset(other.release());
        if constexpr (!is_empty_v<Deleter>) get_deleter() = (Deleter&&)other.get_deleter();
        return *this;
    }
    unique_ptr& operator=(nullptr_t) noexcept { return reset(), *this; }
    ~unique_ptr() { if (get()) get_deleter()(get()); }
    pointer get() const { return __held.object; }
    Deleter& get_deleter() const { return __held.__get(); }
    pointer release() { return std::exchange(__held.object, nullptr); }
    void reset(pointer object = nullptr) { if (pointer old = std::exchange(__held.object, object)) get_deleter()(old); }
    void swap(unique_ptr& other) {
        std::swap(__held.object, other.__held.object);
        if constexpr (!is_empty_v<Deleter>) std::swap(get_deleter(), other.get_deleter());
    }
    __SMART_POINTER(unique_ptr)
};
template <class T, class... A> unique_ptr<T> make_unique(A&&... arguments) {
    if constexpr (is_array_v<T>) return unique_ptr<T>(new remove_extent_t<T>[(arguments + ...)]());
    else return unique_ptr<T>(new T((A&&)arguments...));
}

// The owners count as one watcher, and it lasts as long as a watcher does.
struct __Shared {
    long __owners = 1, __watchers = 1;
    virtual ~__Shared() {}
    virtual void __dispose() = 0;
    void __unwatch() { if (--__watchers == 0) delete this; }
};
template <class Pointer, class Deleter> struct __SharedBy : __Shared {
    Pointer __object;
    Deleter __deleter;
    __SharedBy(Pointer object, Deleter&& deleter) : __object(object), __deleter((Deleter&&)deleter) {}
    void __dispose() override { __deleter(__object); }
};
template <class T> struct weak_ptr;
template <class T> struct enable_shared_from_this;
template <class T> struct shared_ptr {
    typedef remove_extent_t<T> element_type;
    element_type* __object = nullptr;
    __Shared* __shared = nullptr;
    constexpr shared_ptr() noexcept {}
    constexpr shared_ptr(nullptr_t) noexcept {}
    template <class U, class D> void __own(U* object, D&& deleter) {
        __object = object;
        __shared = new __SharedBy<U*, decay_t<D>>(object, std::move(deleter));
        __introduce(object);
    }
    template <class U> void __introduce(const enable_shared_from_this<U>* base) {
        if (base && base->__self.expired()) base->__self = shared_ptr<U>(*this, (U*)base);
    }
    void __introduce(const volatile void* other) {}
    template <class U, class D, class = enable_if_t<is_convertible_v<U*, T*>>> shared_ptr(unique_ptr<U, D>&& owner) {
        if (owner) __own(owner.release(), owner.get_deleter());
    }
    template <class U, class = enable_if_t<is_convertible_v<U*, element_type*>>> explicit shared_ptr(U* object) {
        __own(object, default_delete<conditional_t<is_array_v<T>, T, U>>());
    }
    template <class U, class D> shared_ptr(U* object, D deleter) { __own(object, deleter); }
    template <class D> shared_ptr(nullptr_t, D deleter) { __own((element_type*)nullptr, deleter); }
    template <class U> shared_ptr(const shared_ptr<U>& other, element_type* object) noexcept : __object(object), __shared(other.__shared) {
        if (__shared) __shared->__owners++;
    }
    shared_ptr(const shared_ptr& other) noexcept : shared_ptr(other, other.get()) {}
    template <class U, class = enable_if_t<is_convertible_v<U*, T*>>>
    shared_ptr(const shared_ptr<U>& other) noexcept : shared_ptr(other, other.get()) {}
    shared_ptr(shared_ptr&& other) noexcept { swap(other); }
    template <class U, class = enable_if_t<is_convertible_v<U*, T*>>>
    shared_ptr(shared_ptr<U>&& other) noexcept : shared_ptr(other, other.get()) { other.reset(); }
    shared_ptr& operator=(const shared_ptr& other) noexcept { return shared_ptr(other).swap(*this), *this; }
    shared_ptr& operator=(shared_ptr&& other) noexcept { return shared_ptr((shared_ptr&&)other).swap(*this), *this; }
    ~shared_ptr() { if (__shared && --__shared->__owners == 0) __shared->__dispose(), __shared->__unwatch(); }
    element_type* get() const { return __object; }
    long use_count() const { return __shared ? __shared->__owners : 0; }
    bool unique() const { return use_count() == 1; }
    template <class... A> void reset(A... arguments) { *this = shared_ptr(arguments...); }
    void swap(shared_ptr& other) { std::swap(__object, other.__object), std::swap(__shared, other.__shared); }
    __SMART_POINTER(shared_ptr)
};
template <class T, class... A> shared_ptr<T> make_shared(A&&... arguments) { return shared_ptr<T>(new T((A&&)arguments...)); }
#define __POINTER_CAST(name, cast) \
    template <class T, class U> shared_ptr<T> name(const shared_ptr<U>& other) { return {other, cast<T*>(other.get())}; }
__POINTER_CAST(static_pointer_cast, static_cast)
__POINTER_CAST(const_pointer_cast, const_cast)
__POINTER_CAST(reinterpret_pointer_cast, reinterpret_cast)
template <class T, class U> shared_ptr<T> dynamic_pointer_cast(const shared_ptr<U>& other) {
    T* object = dynamic_cast<T*>(other.get());
    return object ? shared_ptr<T>(other, object) : nullptr;
}

template <class T> struct weak_ptr {
    T* __object = nullptr;
    __Shared* __shared = nullptr;
    constexpr weak_ptr() noexcept {}
    weak_ptr(T* object, __Shared* shared) : __object(object), __shared(shared) { if (shared) shared->__watchers++; }
    template <class U, class = enable_if_t<is_convertible_v<U*, T*>>>
    weak_ptr(const shared_ptr<U>& owner) noexcept : weak_ptr(owner.get(), owner.__shared) {}
    weak_ptr(const weak_ptr& other) noexcept : weak_ptr(other.__object, other.__shared) {}
    weak_ptr(weak_ptr&& other) noexcept { swap(other); }
    weak_ptr& operator=(weak_ptr other) noexcept { return swap(other), *this; }
    ~weak_ptr() { if (__shared) __shared->__unwatch(); }
    void swap(weak_ptr& other) { std::swap(__object, other.__object), std::swap(__shared, other.__shared); }
    void reset() { *this = weak_ptr(); }
    long use_count() const { return __shared ? __shared->__owners : 0; }
    bool expired() const { return use_count() == 0; }
    shared_ptr<T> lock() const {
        shared_ptr<T> owner;
        if (!expired()) owner.__object = __object, owner.__shared = __shared, __shared->__owners++;
        return owner;
    }
};
template <class T> struct enable_shared_from_this {
    mutable weak_ptr<T> __self;
    enable_shared_from_this() noexcept {}
    enable_shared_from_this(const enable_shared_from_this&) noexcept {}
    enable_shared_from_this& operator=(const enable_shared_from_this&) noexcept { return *this; }
    weak_ptr<T> weak_from_this() { return __self; }
    shared_ptr<T> shared_from_this() {
        if (__self.expired()) __throw_as("std::bad_weak_ptr", "shared_from_this");
        return __self.lock();
    }
    shared_ptr<const T> shared_from_this() const { return ((enable_shared_from_this*)this)->shared_from_this(); }
};
}
