//! Packs, SFINAE, partial ordering, template template parameters, and the library's traits.

use std::fmt::Write as _;

use crate::dice::Dice;

pub fn packs(dice: &mut Dice) -> String {
    let declarations = "
        template <class... T> auto left(T... x) { return (... «-¦+¦*¦<¦&&» x); }
        template <class... T> auto right(T... x) { return (x «-¦+¦*¦==¦||» ...); }
        template <class... T> auto from(T... x) { return «(@9 - ... - x)¦(x - ... - @9)¦((x * sizeof...(x)) + ... + 0)¦(0, ..., x)»; }
        template <class... T> auto nested(T... x) { return ((from(x...) * x) + ... + 0); }
        template <class... T> auto captured(T... x) { return [=](auto... y) { return from((x + y)...); }(x...); }
        int peeled() { return 0; }
        template <class H, class... T> int peeled(H head, T... x) { return sizeof(H) + 10 * peeled(x...) + (head > 3); }
        template <class... T> int listed(T&&... x) { int order[] = {0, (show(x), 1)...}; return sizeof order; }
        template <size_t... i, class T> int picked(std::index_sequence<i...>, T all) { return listed(std::get<«i¦sizeof...(i) - 1 - i»>(all)...); }
        template <class... T> int indexed(T... x) { return picked(std::index_sequence_for<T...>(), std::make_tuple(x...)); }
        «template <class... F> struct Overloaded : F... { using F::operator()...; };¦
        template <class F, class G, class H> struct Overloaded : F, G, H { using F::operator(), G::operator(), H::operator(); };»
        template <class... F> Overloaded(F...) -> Overloaded<F...>;
        template <auto... n> struct Numbers { static constexpr auto sum = «(n + ... + 0)¦(0 - ... - n)¦(n ^ ... ^ 1)»; };
        template <template <class...> class C, class... T> using Twice = C<T..., T...>;
        template <class L, template <class...> class To> struct Renamed;
        template <template <class...> class From, class... T, template <class...> class To> struct Renamed<From<T...>, To> { typedef To<T*...> type; };
        template <class... T> struct Count { static constexpr int value = ((sizeof...(T) * 100) + ... + sizeof(T)); };";
    let value = "«@9¦@9u¦@9.5¦'a'¦true¦@9L¦-@9¦@9.25f»";
    let ty = "«char¦int¦double¦short»";
    let patterns = format!(
        "auto result = «left¦right¦from¦nested¦captured¦peeled¦listed¦indexed»({value}«, {value}¦»«, {value}¦»«, {value}¦»); show(result); show(sizeof result);
        show(«from¦nested¦peeled¦listed¦indexed»());
        show(Overloaded{{[](int) {{ return 1; }}, [](double) {{ return 2; }}, [](auto x) {{ return 10 + (int)sizeof x; }}}}({value}));
        show(Numbers<@9«, 'b'¦»«, @9L¦»«, true¦»>::sum);
        show(Twice<Count«, {ty}¦»«, {ty}¦»>::value); show(sizeof(Twice<std::tuple, {ty}, {ty}>));
        show(Renamed<«std::pair¦std::tuple¦Count»<{ty}, {ty}>, Count>::type::value);"
    );
    let statements = dice.lines(20, &patterns, r#"puts("");"#);
    dice.program(declarations, "", &statements)
}

pub fn detection(dice: &mut Dice) -> String {
    const MEMBERS: [&str; 9] = [
        "«typedef int type;¦int type;¦using type = void;¦struct type {};»",
        "«static constexpr int value = @3;¦static int value;¦enum { value = @3 };¦static int value();»",
        "«int size() const;¦int size();¦int size(int);¦int size() &&;¦void size() = delete;»",
        "«template <class> struct rebind {};¦template <class T> int rebind();»",
        "«int operator+(int) const;¦int operator+(void*);¦int operator+() const;»",
        "«explicit ¦»operator «bool¦int¦void*»() const;",
        "«int operator()(int);¦int operator()(...) const;¦template <class T> T operator()(T*);»",
        "«int& operator[](long);¦int operator[](int) const;»",
        "«private:¦protected:»",
    ];
    const PROBES: [&str; 14] = [
        "typename T::type",
        "typename T::type&",
        "decltype(T::value)",
        "std::enable_if_t<T::value == 1>",
        "char[T::value]",
        "decltype(std::declval<T&>().size())",
        "decltype(std::declval<const T>().size())",
        "typename T::template rebind<int>",
        "decltype(std::declval<T>() + 1)",
        "decltype(!std::declval<T>())",
        "decltype(static_cast<int>(std::declval<T>()))",
        "decltype(std::declval<T>()(«1¦nullptr¦\"\"»))",
        "decltype(std::declval<T&>()[0] = 1)",
        "decltype(&T::size)",
    ];
    let (mut declarations, mut statements) = (String::new(), String::new());
    for class in 0..5 {
        writeln!(declarations, "struct S{class} {{ {} }};", dice.some(6, &MEMBERS).join(" "))
            .expect("a string takes any text");
    }
    for (number, probe) in dice.some(6, &PROBES).into_iter().enumerate() {
        writeln!(
            declarations,
            "«template <class T, class = void> struct Has{number} : std::false_type {{}};
            template <class T> struct Has{number}<T, std::void_t<{probe}>> : std::true_type {{}};¦
            template <class T, class = {probe}> std::true_type test{number}(int); template <class> std::false_type test{number}(...);
            template <class T> using Has{number} = decltype(test{number}<T>(0));»"
        )
        .expect("a string takes any text");
        for ty in ["S0", "S1", "S2", "S3", "S4", "«int¦int*¦double»"] {
            writeln!(statements, "show(Has{number}<{ty}>::value); puts(\"{number}\");")
                .expect("a string takes any text");
        }
    }
    dice.program(&declarations, "", &statements)
}

pub fn partial_ordering(dice: &mut Dice) -> String {
    const FORMS: [(&str, &str); 13] = [
        ("class T", "T"),
        ("class T", "T*"),
        ("class T", "const T*"),
        ("class T", "T**"),
        ("class T", "Box<T>"),
        ("class T", "Box<T*>"),
        ("class... T", "Box<T...>"),
        ("class H, class... T", "Box<H, T...>"),
        ("class T", "Box<T, T>"),
        ("class T, class U", "Box<T, U>"),
        ("class T", "Box<int, T>"),
        ("template <class...> class C, class T", "C<T>"),
        ("class R, class... A", "R (*)(A...)"),
    ];
    const ARGUMENTS: [&str; 11] = [
        "int",
        "int*",
        "const int*",
        "char**",
        "Box<>",
        "Box<int>",
        "Box<char*>",
        "Box<int, int>",
        "Box<int, char>",
        "Box<char, int, int>",
        "int (*)(char)",
    ];
    let (mut declarations, mut statements) =
        (String::from("template <class...> struct Box {};\n"), String::new());
    for set in 0..5 {
        for (number, (parameters, form)) in (1..).zip(dice.some(6, &FORMS)) {
            writeln!(declarations, "template <{parameters}> char (&f{set}({form}))[{number}];")
                .expect("a string takes any text");
        }
        writeln!(
            declarations,
            "template <class T> auto chosen{set}(int) -> std::integral_constant<int, sizeof(f{set}(std::declval<T>()))>;
            template <class T> std::false_type chosen{set}(long);
            template <class T> struct Kind{set} {{ enum {{ value = 0 }}; }};"
        )
        .expect("a string takes any text");
        // Of these, any two that match one type are ordered.
        for (number, (parameters, form)) in (1..).zip(dice.some(5, &FORMS[1..10])) {
            writeln!(
                declarations,
                "template <{parameters}> struct Kind{set}<{form}> {{ enum {{ value = {number} }}; }};"
            )
            .expect("a string takes any text");
        }
        for argument in ARGUMENTS {
            writeln!(statements, "printf(\"%d %d {argument}\\n\", decltype(chosen{set}<{argument}>(0))::value, Kind{set}<{argument}>::value);").expect("a string takes any text");
        }
    }
    dice.program(&declarations, "", &statements)
}

pub fn traits(dice: &mut Dice) -> String {
    let declarations = "
        struct Base { int field; }; struct Hidden : private Base {}; struct Open : Base {}; struct Empty {};
        struct Odd { char field; «Odd(const Odd&);¦Odd(Odd&&);¦Odd(Odd&&) noexcept;¦~Odd();¦Odd(int);¦const int fixed = 1;¦virtual void f();¦Odd& operator=(const Odd&) = delete;» };";
    let item = "«int¦char¦double¦Base¦Empty¦Odd¦Safe¦Risky¦std::string¦std::unique_ptr<int>»";
    let ty = format!(
        "«{item}¦std::optional<{item}>¦std::pair<{item}, {item}>¦std::tuple<{item}, {item}>¦std::array<{item}, 2>¦std::shared_ptr<int>¦std::function<void()>¦std::vector<int>»"
    );
    let end = "«int¦long&¦const int&¦Base¦Base*¦Base&¦Open*¦Open¦Hidden*¦Hidden&¦const void*¦bool¦const char*¦std::string¦std::optional<int>¦std::shared_ptr<Base>¦std::shared_ptr<Open>¦std::unique_ptr<Base>¦std::unique_ptr<Open>¦std::nullptr_t»";
    let patterns = format!(
        "show(std::is_«copy_constructible¦move_constructible¦copy_assignable¦move_assignable¦default_constructible»_v<{ty}>);
        show(std::is_«trivially_copyable¦trivially_destructible¦nothrow_move_constructible»_v<{ty}>);
        show(sizeof({ty}));
        show(std::is_«convertible¦constructible»_v<{end}, {end}>);"
    );
    let statements = dice.lines(30, &patterns, r#"puts("");"#);
    dice.program(declarations, "", &statements)
}
