// why: [basic.scope.block]/4.
void f() {
    for (int i = 0; i < 2; i++) {
        int i = 1;  // <-- here
    }
}
int main() {}
