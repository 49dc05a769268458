//! What holds other objects: lambdas, `function`, smart pointers, `optional`, `variant`, `any`, pairs and tuples.

use crate::dice::Dice;

pub fn lambdas(dice: &mut Dice) -> String {
    let declarations = "
        struct Host { Safe held{@50}; int add(int x) const { return held.id + x; } auto getter() { return [«this¦*this¦=»](int x) { return add(x); }; } };
        int twice(int x) { return 2 * x; }";
    let lambda = "«[=](int x) { return a + x + s.id; }¦[&](int x) { return a += x; }¦[a](int x) mutable { return a += x; }¦[&a, b](auto x) { return ++a * b + x; }¦[t = «s¦std::move(s)¦Safe(@50)»](int x) { return t.id + x; }¦[=, &b](int x) { return [&] { return a + b++ + x; }(); }¦host.getter()¦twice¦+[](int x) { return x - 1; }¦std::bind(&Host::add, «host¦&host¦std::cref(host)», std::placeholders::_1)»";
    let patterns = format!(
        "auto l = {lambda}; a++; show(l(@9)); auto copy = l; show(copy(1)); show(l(2));
        «f¦g» = {lambda};
        «f = g¦g = f¦f.swap(g)¦f = std::move(g)¦g = nullptr»;
        if (f) show(f(@9)); if (g) show(g(@9));
        std::function<long(short)> wider = f; show(!wider);
        auto sum = [](auto self, int n) -> int {{ return n ? n + self(self, n - 1) : 0; }}; show(sum(sum, @9));
        show(std::invoke({lambda}, @9));"
    );
    let statements = dice.lines(14, &patterns, r#"printf("%d %d\n", a, b);"#);
    dice.program(
        declarations,
        "int a = 1, b = 2; Safe s(3); Host host; std::function<int(int)> f, g;",
        &statements,
    )
}

pub fn smart_pointers(dice: &mut Dice) -> String {
    let declarations = "
        struct Base : std::enable_shared_from_this<Base> { Safe held; Base(int id) : held(id) {} virtual ~Base() = default; };
        struct Derived : Base { Safe more{7}; using Base::Base; };";
    let patterns = r#"
        «u¦v» = «std::make_unique<Base>(@50)¦std::make_unique<Derived>(@50)¦nullptr»;
        «u = std::move(v)¦u.swap(v)¦v.reset(new Derived(@50))¦delete u.release()¦u.reset(v.release())¦std::swap(u, v)»;
        «s¦t» = «std::make_shared<Base>(@50)¦std::make_shared<Derived>(@50)¦std::move(u)¦s¦t¦w.lock()¦nullptr»;
        «s = std::move(t)¦t.reset()¦s.reset(new Derived(@50))¦s.swap(t)¦w = s¦w = t¦w.reset()»;
        auto derived = std::dynamic_pointer_cast<Derived>(s); show(derived.use_count()); t = std::move(derived);
        if (s) t = s->shared_from_this();
        if (t) { std::shared_ptr<Safe> part(t, &t->held); t = nullptr; show(*part); }
        auto all = std::make_unique<Safe[]>(@3); std::shared_ptr<int> counted(new int(@9), [](int* p) { show(*p); delete p; });
        auto drop = [](Safe* p) { printf("drop "); delete p; }; std::unique_ptr<Safe, decltype(drop)> own(new Safe(@50), drop); show(sizeof own);
        std::vector<std::unique_ptr<Base>> all; all.push_back(std::move(u)); all.emplace_back(new Base(@50)); u = std::move(all[@2]);"#;
    let state = r#"printf("%d %d %ld %ld %d %d\n", !u, v == nullptr, s.use_count(), t.use_count(), w.expired(), s == t);"#;
    let statements = dice.lines(25, patterns, state);
    dice.program(
        declarations,
        "std::unique_ptr<Base> u, v; std::shared_ptr<Base> s, t; std::weak_ptr<Base> w;",
        &statements,
    )
}

pub fn wrappers(dice: &mut Dice) -> String {
    let patterns = r#"
        «o¦p» = «T(@50)¦x¦std::move(x)¦@50¦std::nullopt¦{}¦std::make_optional<T>(@50)»;
        «o = p¦p = std::move(o)¦o.swap(p)¦o.emplace(@50)¦p.reset()¦auto copy = o¦auto moved = std::move(p)»;
        show(o.value_or(@50)); show(o «==¦<» p); show(o «==¦<» x); show(p == std::nullopt);
        auto all = std::make_tuple(x, @9, «x¦std::move(x)¦std::ref(x)»); auto copy = «all¦std::move(all)»; all = «copy¦std::move(copy)»;
        std::tuple<T, T, long> all(@50, x, 1); auto«¦&¦&&» [a, b, c] = all; show(a); show(all < std::make_tuple(x, x, 2));
        int n = 0; std::tie(x, n, std::ignore) = std::make_tuple(@50, @9, 'c'); show(n);
        std::pair<T, int> both(@50, 1); std::tie(x, std::ignore) = «both¦std::move(both)»; both = {x, 2}; auto other = both; std::swap(both, other);
        auto all = std::tuple_cat(std::make_tuple(@9), std::tie(x), std::make_pair(x, 2.5)); std::apply([](auto&... each) { (show(each), ...); }, all);
        «v¦w» = «T(@50)¦x¦@50¦"text"»;
        «v = w¦w = std::move(v)¦v.emplace<1>(@50)¦auto copy = v»; std::visit([](const auto& held) { show(held); }, v); show(v «==¦<» w);
        std::any held = «@9¦2.5¦std::string("s")»; std::any copy = held; show(std::any_cast<int>(&copy) != nullptr); held = 4L; show(std::any_cast<long>(held));"#;
    let statements = dice.lines(20, patterns, r#"printf("%d %d %zu\n", o.has_value(), !p, v.index());"#);
    dice.program(
        "typedef «Safe¦Risky» T;",
        "T x(1); std::optional<T> o, p; std::variant<int, T, std::string> v, w;",
        &statements,
    )
}
