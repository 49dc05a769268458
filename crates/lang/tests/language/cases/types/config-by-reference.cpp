// prints: 16 100 1 1 8
// why: [temp.arg.nontype]: a constant object is a template argument by reference, and `auto` takes any constant, as Matmul configurations and cast traits are passed.
#include <cstdio>
enum class Round { Even, Floor };
struct Config { int depth; Round round; bool preload = false; };
constexpr Config Make(int depth) { Config c{depth, Round::Even}; c.preload = depth > 1; return c; }
static constexpr Config SMALL = Make(1), LARGE = Make(4);
template <const Config& C> struct Engine { int slots[C.depth]; static constexpr int extra = C.preload ? 100 : 0; };
template <const auto& C> int Depth() { return C.depth; }
template <auto V> int Width() { return sizeof(V); }
int main() {
    printf("%d %d %d %d %d\n", (int)sizeof(Engine<LARGE>), Engine<LARGE>::extra + Engine<SMALL>::extra, Depth<SMALL>(), Width<'a'>(), Width<1L>());
    return 0;
}
