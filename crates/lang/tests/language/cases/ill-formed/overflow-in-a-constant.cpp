// why: [expr.const]/2: what is undefined is no constant.
constexpr int sign = 1 << 31, least = -2147483647 - 1;
constexpr unsigned wrapped = 4000000000u + 4000000000u;
constexpr long bytes = 4 * 1024 * 1024 * 1024;  // <-- here
int main() {}
