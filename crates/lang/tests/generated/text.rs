//! Strings, formats and streams.

use crate::dice::Dice;

pub fn strings(dice: &mut Dice) -> String {
    let text = r#"«"ab"¦"a"¦""¦"bca, cab"¦t¦s¦std::string_view("cab")»"#;
    let place = "@50 % (s.size() + 1)";
    let patterns = format!(
        r#"s«.append¦.assign¦ += ¦ = »({text});
        s.«insert({place}, {text})¦insert({place}, @4, 'c')¦replace({place}, @5, {text})¦erase({place}, @5)¦append("abc", @4)¦append(@20, 'b')¦resize(@30, 'a')¦push_back('c')»;
        show(s.«find¦rfind¦find_first_of¦find_last_of¦find_first_not_of¦find_last_not_of»(«{text}¦'b'»«¦, @9»));
        show(s.compare(«¦{place}, @5, »{text}) < 0); show(s «==¦<¦>=¦!=» {text}); show("ab" «<¦==» s);
        t = «s.substr({place}, @9)¦s + "b" + t¦'a' + s¦std::string(s.rbegin(), s.rend())¦std::to_string(«@999¦-@99.5¦'a'¦@9u - 5¦true»)»; show(t);
        s.erase(std::remove(s.begin(), s.end(), 'a'), s.end()); std::transform(s.begin(), s.end(), s.begin(), «::toupper¦::tolower»);
        std::string_view view = s; view.remove_prefix({place}); show(std::string(view.substr(0, 3))); show(view == "ab"); show(std::hash<std::string_view>()(view));
        size_t used; show(std::«stoi¦stol¦stoull»("«¦ ¦-¦+»«0¦0x¦1»@999«¦z¦.5»", &used, «10¦16¦0»)); show(used);
        char* end; const char* digits = "«¦ -¦x»@999«¦.¦.@999»«¦e¦e-@30¦E+2f»"; show(«strtod¦strtof»(digits, &end)); show(end - digits);"#
    );
    let statements = dice.lines(30, &patterns, r#"show(s); puts("");"#);
    dice.program("", r#"std::string s = "abcab", t = "ca";"#, &statements)
}

pub fn streams(dice: &mut Dice) -> String {
    let patterns = r#"
        out << std::«hex¦dec¦oct¦fixed¦scientific¦defaultfloat¦left¦right¦internal¦showpos¦noshowpos¦showbase¦showpoint¦uppercase¦boolalpha¦setprecision(@9)¦setfill('*')»;
        out << «¦std::setw(@14) << »«@999¦-@999¦0¦(short)-@9¦@999u¦-@9L¦@999.@999¦-1e@20¦1e-@9f¦0.0¦true¦'c'¦"text"¦std::string("s")¦(uint8_t)65» << ' ';
        printf("%«¦-¦+¦ ¦0¦#¦+0¦#0»«¦8¦12»«¦.0¦.3»«d", -@99¦d", 0¦x", @999¦o", @99¦lu", -@9L¦f", @999.@999¦e", -@99.5¦g", 1e@9¦G", 1.5e-@9¦f", 1 / 0.0¦g", 100.0»);
        std::istringstream in("«12 -7¦0x1f 010¦ 3.5e2x¦70000¦-¦1e¦a,b¦»«¦ 9¦\n»"); «int¦short¦unsigned¦double¦float¦char¦std::string» a{}, b{}; in >> «¦¦std::hex >> »a >> b; show(a); show(b); show(in.rdstate());
        std::stringstream in("a,b«,¦\n¦»«,c d¦»"); for (std::string part; std::getline(in, part«¦, ','»);) show(part); show(in.eof());
        std::stringstream both«¦("xyz")»; both << @9999 << ' ' << 2; show(both.get()); show(both.peek()); both.«ignore(@4)¦unget()¦seekg(@9)¦seekp(1) << 'p'»; show((long)both.tellg()); show(both.str());
        std::istringstream in("1 2 @99 x"); show_all(std::vector<int>(std::istream_iterator<int>(in), {})); in.clear(); show(std::string(std::istreambuf_iterator<char>(in), {}));"#;
    let statements = dice.lines(40, patterns, r#"show(out.str()); out.str(""); puts("");"#);
    dice.program("", "std::ostringstream out;", &statements)
}
