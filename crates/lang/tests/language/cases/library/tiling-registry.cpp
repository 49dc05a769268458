// prints: 100 900
// why: [basic.start.dynamic]: classes register factories in a singleton before main, and the first capable one by priority does the tiling.
#include <cstdio>
#include <map>
#include <memory>
#include <string>
struct Tiling {
    explicit Tiling(long n) : total(n) {}
    virtual ~Tiling() = default;
    virtual int Key() = 0;
    long total;
};
using Factory = std::unique_ptr<Tiling> (*)(long);
struct Registry {
    static Registry& Get() { static Registry only; return only; }
    std::map<std::string, std::map<int, Factory>> byOperator;
};
template <class T> std::unique_ptr<Tiling> Create(long n) { return std::unique_ptr<T>(new T(n)); }
template <class T> bool Enrol(const char* op, int priority) { return Registry::Get().byOperator[op].emplace(priority, Create<T>).second; }
#define ENROL(op, type, priority) static const bool enrolled##type = Enrol<type>(op, priority)
struct General : Tiling { using Tiling::Tiling; int Key() override { return 900; } };
struct Small : Tiling { using Tiling::Tiling; int Key() override { return total <= 64 ? 100 : 0; } };
ENROL("Norm", General, 9);
ENROL("Norm", Small, 1);
int Choose(long n) {
    for (auto& entry : Registry::Get().byOperator["Norm"]) if (int key = entry.second(n)->Key()) return key;
    return -1;
}
int main() {
    printf("%d %d\n", Choose(32), Choose(4096));
    return 0;
}
