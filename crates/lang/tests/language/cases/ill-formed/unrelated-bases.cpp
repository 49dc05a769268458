// why: [over.ics.rank]/4: the nearer base is better only if it derives from the other.
struct A {};
struct B : A {};
struct Other {};
struct Both : B, Other {};
void f(A*) {}
void f(Other*) {}
int main() { Both both; f(&both); }  // <-- here
