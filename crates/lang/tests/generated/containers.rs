//! Containers and algorithms, with what the standard leaves open: capacities, copies, and the order of equal items.

use crate::dice::Dice;

pub fn vectors(dice: &mut Dice) -> String {
    let patterns = "
        v.push_back(«x¦T(@50)¦@50»);
        v.emplace_back(@50);
        v.«insert¦emplace»(v.begin() + @50 % (v.size() + 1), «x¦T(@50)»);
        v.insert(v.begin() + @50 % (v.size() + 1), «@4, x¦w.begin(), w.end()¦{x, x}»);
        if (!v.empty()) v.«pop_back()¦erase(v.begin() + @50 % v.size())¦erase(v.begin(), --v.end())¦push_back(v[0])»;
        v.«resize(@9)¦resize(@9, x)¦reserve(@80)¦shrink_to_fit()¦clear()¦assign(@9, x)¦assign(w.rbegin(), w.rend())»;
        «v = w¦w = v¦v.swap(w)¦w = std::move(v)¦v = {x}¦std::vector<T> copy(v); show(copy.capacity())»;
        if (!v.empty()) { auto first = v[0]; first = x; v.back() = v.front(); } show(v «==¦<» w);
        reverse(v.begin(), v.end()); show(count(v.cbegin(), v.cend(), x));";
    let statements = dice.lines(25, patterns, r#"show_all(v); printf("of %zu\n", v.capacity());"#);
    dice.program(
        "typedef «Safe¦Risky¦Safe¦Risky¦int¦bool» T;",
        "T x(7); std::vector<T> v, w(@4, x);",
        &statements,
    )
}

pub fn sequences(dice: &mut Dice) -> String {
    let patterns = "
        c.«push_back¦push_front¦emplace_back¦emplace_front»(@50);
        c.insert(std::next(c.begin(), @50 % (c.size() + 1)), «@50¦d.begin(), d.end()»);
        if (!c.empty()) c.«pop_back()¦pop_front()¦erase(std::next(c.begin(), @50 % c.size()))¦erase(++c.begin(), c.end())»;
        «c.resize(@9)¦c = d¦d = c¦c.swap(d)¦c.assign(@4, 6)¦show(c < d)¦std::reverse(c.begin(), c.end())»;
        std::list<int> all(c.rbegin(), c.rend()); all.«sort()¦reverse()¦unique()¦remove(0)»; show_all(all);
        std::«stack¦priority_queue»<int> all; for (int item : c) all.push(item); for (; !all.empty(); all.pop()) show(all.top());
        std::queue<int> all; for (int item : c) all.push(item); for (; !all.empty(); all.pop()) show(all.front() - all.back());";
    let statements = dice.lines(25, patterns, r#"show_all(c); puts("");"#);
    dice.program("", "std::«list¦deque»<int> c, d{1, 2, 3};", &statements)
}

pub fn keyed(dice: &mut Dice) -> String {
    let declarations = r#"
        «int key(int n) { return n * 37 - 500; }¦uint64_t key(int n) { return n * 1024ul; }¦std::string key(int n) { return std::string(n % 13, 'k') + std::to_string(n); }¦double key(int n) { return n / 4.0; }»
        typedef decltype(key(0)) K;
        «typedef std::map<K, int«¦, std::greater<K>»> M; void prepare(M& m, int n) { show(std::distance(m.lower_bound(key(n)), m.end())); }¦
        typedef std::unordered_map<K, int> M; void prepare(M& m, int n) { m.«reserve¦rehash»(n); show(m.bucket_count()); }¦
        typedef std::unordered_map<K, int> M; void prepare(M& m, int n) { show(m.bucket_count()); }»"#;
    let patterns = "
        m[key(@60)] += @9;
        show(m.«insert({key(@60), 1})¦emplace(key(@60), 2)¦try_emplace(key(@60), 3)¦insert_or_assign(key(@60), 4)¦insert(std::make_pair(key(@60), 5))».second);
        for (int i = 0; i < @40; i++) m[key(i * @7 + @60)] = i;
        show(m.«erase¦count»(key(@60)));
        for (auto it = m.begin(); it != m.end();) it = it->second % 3 == @3 ? m.erase(it) : std::next(it);
        «m = n¦n = m¦m.swap(n)¦n = std::move(m)¦m.clear()¦m.insert(n.begin(), n.end())¦m = M(n.begin(), n.end())¦m = {{key(1), 1}, {key(@60), 2}, {key(@60), 3}}»; show(m == n);
        prepare(m, @60);
        std::«set¦multiset¦unordered_set»<int> values«¦{@60, @60, @60}»; for (auto& [k, value] : m) values.insert(value * 5); values.erase(5); show_all(values);
        std::multimap<int, K> inverse; for (auto& [k, value] : m) inverse.emplace(value % 4, k); show_all(inverse); show(inverse.count(1));";
    let statements = dice.lines(20, patterns, r#"show_all(m); puts("");"#);
    dice.program(declarations, "M m, n{{key(@60), 1}, {key(@60), 2}};", &statements)
}

pub fn algorithms(dice: &mut Dice) -> String {
    let declarations = "
        std::vector<int> numbers(int count, unsigned seed) {
            std::vector<int> all;
            while (count-- > 0) all.push_back((seed = seed * 1103515245 + 12345) >> 16 & 255);
            return all;
        }
        // Numbers of one ten are equal to it.
        bool before(int a, int b) { return a / 10 < b / 10; }";
    let patterns = "
        std::«sort¦stable_sort¦make_heap»(v.begin(), v.end(), before);
        std::sort(v.rbegin(), v.rend(), before); v.erase(std::unique(v.begin(), v.end()), v.end());
        std::«nth_element¦partial_sort»(v.begin(), v.begin() + v.size() / 3, v.end(), before);
        std::make_heap(v.begin(), v.end(), before); std::«pop_heap¦sort_heap»(v.begin(), v.end(), before);
        show(std::«partition¦stable_partition¦remove_if»(v.begin(), v.end(), [](int n) { return n % 3; }) - v.begin());
        show(std::rotate(v.begin(), v.begin() + v.size() / 4, v.end()) - v.begin()); show(std::next_permutation(v.begin(), v.end()));
        auto [low, high] = std::minmax_element(v.begin(), v.end(), before); show(low - v.begin()); show(high - v.begin());
        auto w = numbers(@30, @999), u = v; std::sort(u.begin(), u.end()); std::sort(w.begin(), w.end()); v.clear(); std::«merge¦set_union¦set_intersection¦set_difference¦set_symmetric_difference»(u.begin(), u.end(), w.begin(), w.end(), std::back_inserter(v), before);
        std::«partial_sum¦adjacent_difference¦inclusive_scan»(v.begin(), v.end(), v.begin());
        std::vector<float> w; for (int n : v) w.push_back(n / 7.0f); show(std::«reduce¦accumulate»(w.begin(), w.end(), 0.1f));
        std::shuffle(v.begin(), v.end(), std::«mt19937¦mt19937_64¦default_random_engine»(@999));
        std::vector<Safe> w(v.begin(), v.begin() + std::min<size_t>(v.size(), 20)); std::sort(w.begin(), w.end());";
    let statements = dice.lines(10, patterns, r#"show_all(v); puts(""); v = numbers(@90, @999);"#);
    dice.program(declarations, "auto v = numbers(@90, @999);", &statements)
}

pub fn random_numbers(dice: &mut Dice) -> String {
    let patterns = "
        srand(«@999¦0¦4000000000u»); for (int i = 0; i < 40; i++) show(rand());
        engine.discard(@999); show(engine());
        std::uniform_int_distribution<«int¦long¦short»> d(-@99, @9999); for (int i = 0; i < 9; i++) show(d(engine));
        std::uniform_int_distribution<uint64_t> d«¦(0, 3000000000)¦(5, 1ul << @64 | 5)¦(0, UINT32_MAX)»; for (int i = 0; i < 9; i++) show(d(engine));
        std::uniform_real_distribution<«float¦double»> d(-@9, @9 + 1); for (int i = 0; i < 9; i++) show(d(engine));
        std::normal_distribution<«float¦double»> d(@9, 2); for (int i = 0; i < 5; i++) printf(\"%.3f \", d(engine));
        std::bernoulli_distribution d(0.@99); for (int i = 0; i < 9; i++) show(d(engine));";
    let statements = dice.lines(12, patterns, r#"puts("");"#);
    dice.program("", "std::«mt19937¦mt19937_64¦default_random_engine¦minstd_rand» engine(@999);", &statements)
}
