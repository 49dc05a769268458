// The value of an expression that changes a bit-field, and a new array with nothing left to default.
#include <cstdio>

struct Bits { unsigned low : 4, high : 4; int sign : 4; };
struct Number { int value; Number(int given) : value(given) {} };

int calls = 0;
int Three() { return ++calls, 3; }

int main() {
    Bits all[2] = {{1, 2, 7}, {15, 0, -8}};
    for (Bits& bits : all) {
        printf("%d ", ++bits.high);
        printf("%d ", bits.low += Three());
        printf("%d ", bits.sign--);
        printf("%d ", (Three(), bits.high));
        printf("%d ", bits.high |= 8);
        (Three(), bits.low) = 6;
        printf("%d %d %d\n", bits.low, bits.high, bits.sign);
    }
    Number* numbers = new Number[2]{1, 2};
    printf("%d %d\n", numbers[1].value, calls);
    delete[] numbers;
}
