// A class of the library has its friends and traits even if nothing has needed it to be complete.
#include <cstdio>
#include <string>
#include <type_traits>

static_assert(std::is_same_v<std::add_lvalue_reference_t<const void>, const void>);
static_assert(std::is_same_v<std::add_rvalue_reference_t<int&>, int&>);

void Greet(const std::string& name) { puts(("to " + name + '!').c_str()); }

int main() { Greet("you"); }
