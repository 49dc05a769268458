// why: [class.protected]: a derived class reaches protected members only in its own kind.
class Base { protected: int n; };
struct Derived : Base {
    int mine(Derived& other) { return other.n + this->n + Base::n; }
    int theirs(Base& other) { return other.n; }  // <-- here
};
int main() {}
