// The conversions of one scalar, under their present and their earlier names.

namespace AscendC {
// To the neighbour whose last bit is 1, unless the value is exact.
__aicore__ half __to_odd(float value) {
    half nearest = value;
    uint16_t bits = __bits(nearest);
    if ((float)nearest == value || value != value || bits % 2 == 1) return nearest;
    bits += (value < 0 ? (float)nearest > value : (float)nearest < value) ? 1 : -1;
    return *(half*)&bits;
}
// It saturates, and takes NaN for 0.
__aicore__ int32_t __to_whole(float value, RoundMode mode) {
    if (!(value > -2147483648.0f)) return value != value ? 0 : INT32_MIN;
    if (value >= 2147483648.0f) return INT32_MAX;
    int32_t whole = value, away = value < 0 ? -1 : 1;
    float rest = (value - whole) * away;
    if (mode == RoundMode::CAST_FLOOR) return whole - (rest > 0 && away < 0);
    if (mode == RoundMode::CAST_CEIL) return whole + (rest > 0 && away > 0);
    bool goesAway = rest > 0.5f || (rest == 0.5f && (mode == RoundMode::CAST_ROUND || whole % 2 != 0));
    return whole + goesAway * away;
}

template <class From, class To, RoundMode mode>
__aicore__ To ScalarCast(From value) {
    if constexpr (std::is_same_v<To, half>) {
        static_assert(mode == RoundMode::CAST_ODD, "a scalar becomes a half only with CAST_ODD");
        return __to_odd(value);
    } else {
        constexpr bool hasMode = mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_ROUND;
        static_assert(std::is_same_v<To, int32_t> && hasMode,
                      "a scalar becomes an int32_t, with CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
        return __to_whole(value, mode);
    }
}
template <class From, class To, RoundMode mode>
__aicore__ To Cast(From value) {
    return ScalarCast<From, To, mode>(value);
}
__aicore__ bfloat16_t Cast(const float& value) { return value; }
__aicore__ float Cast(const bfloat16_t& value) { return value; }
}
