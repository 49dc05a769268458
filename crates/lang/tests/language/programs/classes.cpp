// Several bases, virtual functions, layouts, unions, bit-fields and the special members.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <type_traits>
#include <utility>

struct Named { virtual const char* Name() const { return "named"; } virtual ~Named() { printf("~Named "); } int id = 1; };
struct Sized { virtual int Size() const = 0; virtual ~Sized() { printf("~Sized "); } long pad = 2; };
struct Both : Named, Sized {
    const char* Name() const override { return "both"; }
    int Size() const override { return id + pad + own; }
    ~Both() { printf("~Both(%s) ", Name()); }
    int own = 4;
};
struct Last final : Both { int Size() const override { return 100 + Both::Size(); } };

struct Empty {};
struct OnEmpty : Empty { int a; };
struct Twice : Empty { Empty e; char c; };
struct Tail { Tail() {} int a; char b; };
struct InTail : Tail { char c; };
struct Pod { int a; char b; };
struct AfterPod : Pod { char c; };
#pragma pack(push, 2)
struct Packed { char a; int b; long c; };
#pragma pack(pop)
struct alignas(32) Aligned { char a; alignas(8) char b; };
struct Bits { unsigned a : 3; int b : 5; unsigned : 0; uint64_t c : 40; bool d : 1; };
union Word { uint32_t whole; uint8_t bytes[4]; struct { uint16_t low, high; }; };

struct Noisy {
    int n;
    Noisy(int n = 0) : n(n) { printf("+%d ", n); }
    Noisy(const Noisy& other) : n(other.n + 10) { printf("c%d ", n); }
    Noisy(Noisy&& other) : n(other.n + 20) { printf("m%d ", n); }
    Noisy& operator=(const Noisy& other) { n = other.n; printf("=%d ", n); return *this; }
    ~Noisy() { printf("-%d ", n); }
};
struct Holder { Noisy first{1}, rest[2]; const int& ref; Holder(const int& ref) : ref(ref) {} };
struct Delegating { int a, b; Delegating(int a, int b) : a(a), b(b) {} Delegating() : Delegating(7, 8) { b++; } };
struct Inherits : Delegating { using Delegating::Delegating; int c = 5; };
struct Counter { static int made; static inline int step = 2; static constexpr int limit = 9; Counter() { made += step; } };
int Counter::made = 1;
Noisy global(77);

Noisy Make(bool early) { Noisy kept(3); if (early) return kept; kept.n++; return kept; }
Noisy Choose(bool first) { Noisy a(1), b(2); if (first) return a; return b; }
int Take(Noisy value) { return value.n; }

int main() {
    Last last;
    Sized* sized = &last;
    Named& named = last;
    printf("%s %d %d %d\n", named.Name(), sized->Size(), (int)((char*)sized - (char*)&last), (int)sizeof(Last));
    printf("%d %d %d\n", dynamic_cast<Named*>(sized) == &named, dynamic_cast<Last*>(sized) == &last, static_cast<Both*>(sized)->own);
    Named plain;
    printf("%d\n", dynamic_cast<Both*>(&plain) == nullptr);
    delete (Sized*)new Last;
    printf("\n%zu %zu %zu %zu %zu %zu %zu %zu %zu\n", sizeof(OnEmpty), sizeof(Twice), sizeof(InTail), sizeof(AfterPod), sizeof(Packed), offsetof(Packed, c), sizeof(Aligned), offsetof(Aligned, b), sizeof(Bits));
    InTail in; in.a = 1; in.b = 2; in.c = 3;
    Tail other; other.a = 4; other.b = 5;
    (Tail&)in = other;
    printf("%d %d %d\n", in.a, in.b, in.c);
    Bits bits{9 & 7, -3, 1ul << 39, true};
    bits.a += 7; bits.b--; bits.c |= 5;
    printf("%u %d %lu %d %d\n", bits.a, bits.b, (unsigned long)bits.c, bits.d, bits.a - 1 < 0);
    Word word{0x01020304};
    printf("%d %d\n", word.bytes[0], word.high);
    { int five = 5; Holder holder(five); Holder copy = holder; five++; printf("[%d] ", copy.ref); }
    printf("\n");
    { Noisy a = Make(true); Noisy b = Choose(false); a = b; printf("[%d] ", Take(a) > 0); printf("[%d] ", Take(Noisy(5))); }
    printf("\n");
    { bool no = false; int n = no ? Noisy(1).n : Noisy(2).n; printf("[%d] ", n); if (no && Noisy(3).n) printf("?"); }
    { const int& member = Noisy(6).n; printf("[%d] ", member); }
    { Noisy* many = new Noisy[3]{1, 2}; delete[] many; }
    for (int i = 0; i < 3; i++) { Noisy inner(i); if (i == 0) continue; if (i == 1) goto done; }
done:
    printf("\n%d %d %d\n", Delegating().b, Inherits(1, 2).c, Inherits().b);
    Counter counters[3];
    printf("%d %d\n", Counter::made, Counter::limit);
    switch (Counter::made) { case 1: printf("one"); case 7: { Noisy n(8); printf("seven "); } default: printf("rest "); break; case 9: printf("nine"); }
    printf("\n%d%d%d%d\n", std::is_trivially_copyable_v<Pod>, std::is_trivially_copyable_v<Noisy>, std::is_copy_assignable_v<Holder>, std::is_abstract_v<Sized>);
}
