// prints: -1 12 83
// why: [class.virtual]: a base runs fixed steps that a derived class overrides, as production tiling classes do.
#include <cstdio>
class TilingBase {
public:
    virtual ~TilingBase() = default;
    int Run() { return IsCapable() ? Split() * 10 + Key() : -1; }
protected:
    virtual bool IsCapable() = 0;
    virtual int Split() { return 1; }
    virtual int Key() const = 0;
};
class FullLoad : public TilingBase {
    bool IsCapable() override { return false; }
    int Key() const override { return 1; }
};
class Split final : public TilingBase {
    bool IsCapable() override { return true; }
    int Key() const override { return 2; }
};
class SplitMore : public TilingBase {
    bool IsCapable() override { return true; }
    int Split() override { return TilingBase::Split() + 7; }
    int Key() const override { return 3; }
};
int main() {
    FullLoad a;
    ::Split b;
    SplitMore c;
    TilingBase* all[] = {&a, &b, &c};
    for (TilingBase* it : all) printf("%d ", it->Run());
    return 0;
}
