// prints: 2 2 10 20 5
// why: [namespace.def], [namespace.udir]: nested, inline and unnamed namespaces, aliases, and overloads from two using-directives.
#include <cstdio>
namespace Ops::Base { inline namespace v2 { int Version() { return 2; } } int Round(int) { return 10; } }
namespace Math { int Round(double) { return 20; } }
namespace { int Hidden() { return 5; } }
namespace B = Ops::Base;
using namespace Ops::Base;
using namespace Math;
int main() {
    printf("%d %d %d %d %d\n", B::Version(), Ops::Base::v2::Version(), Round(1), Round(1.5), ::Hidden());
    return 0;
}
