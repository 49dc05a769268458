// Binary streams, and the standard's random engine.
#include <cstdio>
#include <fstream>
#include <random>
#include <vector>

int main() {
    std::mt19937 engine(42);
    std::vector<uint32_t> numbers(700);
    for (auto& number : numbers) number = engine();
    {
        std::ofstream out("numbers.bin", std::ios::binary);
        out.write(reinterpret_cast<const char*>(numbers.data()), numbers.size() * 4);
    }
    std::ifstream in("./numbers.bin", std::ios::binary | std::ios::ate);
    long size = in.tellg();
    uint32_t last[2];
    in.seekg(-4, std::ios::end);
    bool isWhole = (bool)in.read((char*)last, sizeof(last));
    float real = std::uniform_real_distribution<float>(-1, 1)(engine);
    printf("%ld %u %u %d %ld %d\n", size, numbers[0], last[0], isWhole, (long)in.gcount(), real >= -1 && real < 1);
}
