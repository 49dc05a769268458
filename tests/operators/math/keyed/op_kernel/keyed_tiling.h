#pragma once
struct Pair {
    int32_t ones, tens;
};
struct ShortTiling {
    int32_t value;
};
struct LongTiling {
    Pair pair;
    int32_t more[2];
};
