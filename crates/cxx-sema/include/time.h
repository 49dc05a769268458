// <ctime> and <chrono>. A run has no clock: time starts at zero, and passes by a microsecond each time that it is read.

int64_t __nanoseconds = 0;
int64_t __read_clock() { return __nanoseconds += 1000; }

#define CLOCKS_PER_SEC 1000000L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
typedef long time_t, clock_t;
struct timeval { long tv_sec, tv_usec; };
struct timespec { long tv_sec, tv_nsec; };
time_t time(time_t* now) {
    time_t seconds = __read_clock() / 1000000000;
    return now ? *now = seconds : seconds;
}
clock_t clock() { return __read_clock() / 1000; }
int clock_gettime(int which, timespec* now) {
    int64_t ticks = __read_clock();
    return *now = {ticks / 1000000000, ticks % 1000000000}, 0;
}
int gettimeofday(timeval* now, void* zone) {
    int64_t ticks = clock();
    return *now = {ticks / 1000000, ticks % 1000000}, 0;
}

namespace std {
using ::time_t, ::clock_t, ::time, ::clock;
template <intmax_t above, intmax_t below = 1> struct ratio {
    static constexpr intmax_t num = (below < 0 ? -above : above) / std::gcd(above, below), den = std::abs(below) / std::gcd(above, below);
    typedef ratio<num, den> type;
};
typedef ratio<1, 1000000000> nano;
typedef ratio<1, 1000000> micro;
typedef ratio<1, 1000> milli;

namespace chrono {
template <class To, class From> constexpr To duration_cast(const From& span) {
    typedef ratio<From::period::num * To::period::den, From::period::den * To::period::num> Factor;
    typedef common_type_t<typename To::rep, typename From::rep, intmax_t> Wide;
    return To((typename To::rep)((Wide)span.count() * Factor::num / Factor::den));
}
template <class Count, class Period = ratio<1>> struct duration {
    typedef Count rep;
    typedef typename Period::type period;
    Count __count;
    duration() = default;
    template <class N, class = enable_if_t<is_arithmetic_v<N>>> constexpr explicit duration(N count) : __count(count) {}
    // Only what loses nothing converts by itself.
    template <class N, class P,
              class = enable_if_t<is_floating_point_v<Count> || (is_integral_v<N> && P::num * Period::den % (P::den * Period::num) == 0)>>
    constexpr duration(const duration<N, P>& other) : __count(duration_cast<duration>(other).count()) {}
    constexpr Count count() const { return __count; }
    static constexpr duration zero() { return duration(0); }
    constexpr duration& operator+=(const duration& other) { return __count += other.__count, *this; }
    constexpr duration& operator-=(const duration& other) { return __count -= other.__count, *this; }
    template <class N, class = enable_if_t<is_arithmetic_v<N>>> constexpr auto operator*(N factor) const {
        return duration<common_type_t<Count, N>, Period>(__count * factor);
    }
    template <class N, class = enable_if_t<is_arithmetic_v<N>>> constexpr auto operator/(N divisor) const {
        return duration<common_type_t<Count, N>, Period>(__count / divisor);
    }
};
#define __OF_DURATIONS(operation, Result) \
    template <class M, class P, class N, class Q> constexpr auto operator operation(const duration<M, P>& a, const duration<N, Q>& b) { \
        typedef duration<common_type_t<M, N>, ratio<std::gcd(P::num, Q::num), std::lcm(P::den, Q::den)>> Both; \
        return Result(Both(a).count() operation Both(b).count()); \
    }
__OF_DURATIONS(+, Both) __OF_DURATIONS(-, Both) __OF_DURATIONS(/, ) __OF_DURATIONS(==, ) __OF_DURATIONS(!=, )
__OF_DURATIONS(<, ) __OF_DURATIONS(>, ) __OF_DURATIONS(<=, ) __OF_DURATIONS(>=, )
typedef duration<int64_t, nano> nanoseconds;
typedef duration<int64_t, micro> microseconds;
typedef duration<int64_t, milli> milliseconds;
typedef duration<int64_t> seconds;
typedef duration<int64_t, ratio<60>> minutes;
typedef duration<int64_t, ratio<3600>> hours;

template <class Clock, class Duration = nanoseconds> struct time_point {
    Duration __since{};
    constexpr Duration time_since_epoch() const { return __since; }
    constexpr Duration operator-(const time_point& other) const { return __since - other.__since; }
    constexpr time_point operator+(const Duration& span) const { return {__since + span}; }
    friend constexpr bool operator==(const time_point& a, const time_point& b) { return a.__since == b.__since; }
    friend constexpr bool operator<(const time_point& a, const time_point& b) { return a.__since < b.__since; }
    __ORDERED(time_point)
};
template <bool steady> struct __Clock {
    typedef nanoseconds duration;
    typedef chrono::time_point<__Clock> time_point;
    static constexpr bool is_steady = steady;
    static time_point now() { return {nanoseconds(__read_clock())}; }
};
typedef __Clock<true> steady_clock;
typedef __Clock<false> system_clock, high_resolution_clock;
}
namespace this_thread {
template <class Duration> void sleep_for(const Duration& span) { __nanoseconds += chrono::duration_cast<chrono::nanoseconds>(span).count(); }
}
}
