// prints: 100101 1010 21 21 0
// why: [except.spec]: noexcept is part of a function's type, and an implicit member throws what its steps throw.
#include <cstdio>
#include <type_traits>
void safe() noexcept {}
void risky() {}
template <class T> void either(T) noexcept(sizeof(T) == 4) {}
struct Plain { int n; };
struct Loud { Loud() {} Loud(const Loud&) {} Loud(Loud&&) noexcept {} virtual void f() noexcept {} };
struct Holder { Loud part; };
int pick(void (*)()) { return 1; }
int pick(void (*)() noexcept) { return 2; }
template <class F> struct Kind { static const int value = 0; };
template <class R> struct Kind<R()> { static const int value = 1; };
template <class R> struct Kind<R() noexcept> { static const int value = 2; };
int main() {
    void (*any)() = safe;
    Holder h;
    Loud& l = h.part;
    printf("%d%d%d%d%d%d ", noexcept(safe()), noexcept(risky()), noexcept(any()), noexcept(either(1)), noexcept(either(1.0)), noexcept(l.f()));
    printf("%d%d%d%d ", noexcept(Plain()), noexcept(Holder(h)), noexcept(Holder(static_cast<Holder&&>(h))), noexcept(new int));
    printf("%d%d %d%d %d\n", pick(safe), pick(risky), Kind<decltype(safe)>::value, Kind<decltype(risky)>::value, std::is_same<long double, double>::value);
}
