// <mutex>, <shared_mutex> and <atomic>, for a host that has one thread.

namespace std {
struct recursive_mutex {
    int __depth = 0;
    constexpr recursive_mutex() noexcept {}
    recursive_mutex(const recursive_mutex&) = delete;
    recursive_mutex& operator=(const recursive_mutex&) = delete;
    void lock() { __depth++; }
    bool try_lock() { return lock(), true; }
    void unlock() { __depth--; }
};
struct mutex : recursive_mutex {
    bool try_lock() { return __depth == 0 && recursive_mutex::try_lock(); }
    void lock() { if (!try_lock()) __fail("std::mutex::lock"); }
};
struct shared_mutex : mutex {
    void lock_shared() { __depth++; }
    void unlock_shared() { __depth--; }
};
struct defer_lock_t {};
constexpr defer_lock_t defer_lock{};
template <class M> struct lock_guard {
    M& __held;
    explicit lock_guard(M& held) : __held(held) { held.lock(); }
    lock_guard(const lock_guard&) = delete;
    ~lock_guard() { __held.unlock(); }
};
template <class... M> struct scoped_lock {
    tuple<lock_guard<M>...> __guards;
    explicit scoped_lock(M&... held) : __guards(held...) {}
};
#define __LOCK(Self, take, give) \
    template <class M> struct Self { \
        M* __held = nullptr; \
        bool __owns = false; \
        Self() = default; \
        explicit Self(M& held) : __held(&held) { lock(); } \
        Self(M& held, defer_lock_t) : __held(&held) {} \
        Self(Self&& other) noexcept : __held(other.__held), __owns(std::exchange(other.__owns, false)) {} \
        ~Self() { if (__owns) unlock(); } \
        void lock() { __held->take(), __owns = true; } \
        void unlock() { __held->give(), __owns = false; } \
        bool owns_lock() const { return __owns; } \
        explicit operator bool() const { return __owns; } \
    };
__LOCK(unique_lock, lock, unlock)
__LOCK(shared_lock, lock_shared, unlock_shared)
struct once_flag { bool __is_done = false; };
template <class F, class... A> void call_once(once_flag& flag, F&& f, A&&... arguments) {
    if (!std::exchange(flag.__is_done, true)) std::invoke((F&&)f, (A&&)arguments...);
}

enum memory_order {
    memory_order_relaxed, memory_order_consume, memory_order_acquire, memory_order_release, memory_order_acq_rel, memory_order_seq_cst
};
template <class T> struct atomic {
    T __value;
    atomic() = default;
    constexpr atomic(T value) noexcept : __value(value) {}
    atomic(const atomic&) = delete;
    atomic& operator=(const atomic&) = delete;
    T operator=(T value) { return __value = value; }
    operator T() const { return __value; }
    T load(int order = 0) const { return __value; }
    void store(T value, int order = 0) { __value = value; }
    T exchange(T value, int order = 0) { return std::exchange(__value, value); }
    bool compare_exchange_strong(T& expected, T value, int success = 0, int failure = 0) {
        if (memcmp(&expected, &__value, sizeof(T)) != 0) return expected = __value, false;
        return __value = value, true;
    }
    bool compare_exchange_weak(T& expected, T value, int success = 0, int failure = 0) { return compare_exchange_strong(expected, value); }
    typedef conditional_t<is_pointer_v<T>, ptrdiff_t, T> __Step;
#define __FETCH(name, operation, assignment) \
    T name(__Step step, int order = 0) { return exchange(__value operation step); } \
    T operator assignment(__Step step) { return __value assignment step; }
    __FETCH(fetch_add, +, +=) __FETCH(fetch_sub, -, -=) __FETCH(fetch_and, &, &=) __FETCH(fetch_or, |, |=) __FETCH(fetch_xor, ^, ^=)
    T operator++() { return ++__value; }
    T operator--() { return --__value; }
    T operator++(int) { return __value++; }
    T operator--(int) { return __value--; }
};
typedef atomic<bool> atomic_bool;
typedef atomic<int> atomic_int;
typedef atomic<unsigned> atomic_uint;
typedef atomic<size_t> atomic_size_t;
}
