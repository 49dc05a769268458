//! Interned spellings.

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Dialect;
use cxx_base::dialect::{Keywords, MAX_ATTRIBUTE_KEYWORDS};
use hashbrown::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// A name that no source can spell, for what is declared without one at token `index`.
    pub fn invented(index: u32) -> Self {
        Self(u32::MAX - index)
    }

    pub fn is_invented(self) -> bool {
        self.0 > u32::MAX / 2
    }

    /// Whether it is a question about types, whose arguments are types.
    pub fn is_trait(self) -> bool {
        (sym::TYPE_NUMBER.0..=sym::IS_PLAIN.0).contains(&self.0)
    }

    pub fn is_keyword(self) -> bool {
        (sym::ALIGNAS.0..sym::EMPTY.0).contains(&self.0)
    }

    /// Whether it is one of the dialect's [`Keywords::attributes`].
    pub fn is_attribute_keyword(self) -> bool {
        (sym::FIRST_ATTRIBUTE.0..sym::EMPTY.0).contains(&self.0)
    }
}

macro_rules! symbols {
    ($($name:ident $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($name),* }

        /// Punctuation, then the keywords, then names that the compiler knows.
        #[allow(dead_code)]
        pub mod sym {
            $(pub const $name: super::Symbol = super::Symbol(super::Index::$name as u32);)*
        }

        const KNOWN: &[&str] = &[$($text),*];
    };
}

symbols! {
    LPAREN "(", RPAREN ")", LBRACKET "[", RBRACKET "]", LBRACE "{", RBRACE "}", SEMICOLON ";", COMMA ",",
    COLON ":", SCOPE "::", DOT ".", ARROW "->", ELLIPSIS "...", QUESTION "?", HASH "#", PASTE "##",
    PLUS "+", MINUS "-", STAR "*", SLASH "/", PERCENT "%", AMP "&", BAR "|", CARET "^", TILDE "~",
    NOT "!", AND "&&", OR "||", LESS "<", GREATER ">", LESS_EQUAL "<=", GREATER_EQUAL ">=", EQUAL "==",
    NOT_EQUAL "!=", SHL "<<", SHR ">>", LAUNCH "<<<", INCREMENT "++", DECREMENT "--", ASSIGN "=",
    PLUS_ASSIGN "+=", MINUS_ASSIGN "-=", STAR_ASSIGN "*=", SLASH_ASSIGN "/=", PERCENT_ASSIGN "%=",
    AMP_ASSIGN "&=", BAR_ASSIGN "|=", CARET_ASSIGN "^=", SHL_ASSIGN "<<=", SHR_ASSIGN ">>=",
    ALIGNAS "alignas", ALIGNOF "alignof", ASM "asm", AUTO "auto", BOOL "bool", BREAK "break", CASE "case",
    CATCH "catch", CHAR "char", CLASS "class", CONST "const", CONST_CAST "const_cast",
    CONSTEXPR "constexpr", CONTINUE "continue", DECLTYPE "decltype", DEFAULT "default", DELETE "delete",
    DO "do", DOUBLE "double", DYNAMIC_CAST "dynamic_cast", ELSE "else", ENUM "enum", EXPLICIT "explicit",
    EXTERN "extern", FALSE "false", FLOAT "float", FOR "for", FRIEND "friend", GOTO "goto", IF "if",
    INLINE "inline", INT "int", LONG "long", MUTABLE "mutable", NAMESPACE "namespace", NEW "new",
    NOEXCEPT "noexcept", NULLPTR "nullptr", OPERATOR "operator", PRIVATE "private", PROTECTED "protected",
    PUBLIC "public", REGISTER "register", REINTERPRET_CAST "reinterpret_cast", RETURN "return",
    SHORT "short", SIGNED "signed", SIZEOF "sizeof", STATIC "static", STATIC_ASSERT "static_assert",
    STATIC_CAST "static_cast", STRUCT "struct", SWITCH "switch", TEMPLATE "template", THIS "this",
    THROW "throw", TRUE "true", TRY "try", TYPEDEF "typedef", TYPENAME "typename", UNION "union",
    UNSIGNED "unsigned", USING "using", VIRTUAL "virtual", VOID "void", VOLATILE "volatile",
    WHILE "while", ATTRIBUTE "__attribute__", HALF "__half", BFLOAT16 "__bfloat16", INT128 "__int128",
    // The dialect spells these. One that it has no use for keeps a spelling that no token has.
    KERNEL "(kernel)", DEVICE "(device)", HOST "(host)", GLOBAL_MEMORY "(global memory)",
    LOCAL_MEMORY "(local memory)", FIRST_ATTRIBUTE "(0)",
    ATTRIBUTE_1 "(1)", ATTRIBUTE_2 "(2)", ATTRIBUTE_3 "(3)", ATTRIBUTE_4 "(4)", ATTRIBUTE_5 "(5)",
    ATTRIBUTE_6 "(6)", ATTRIBUTE_7 "(7)",
    EMPTY "", DEFINED "defined", HAS_INCLUDE "__has_include",
    VA_ARGS "__VA_ARGS__", VA_OPT "__VA_OPT__", LINE "__LINE__", FILE "__FILE__", COUNTER "__COUNTER__",
    FINAL "final", OVERRIDE "override", MAIN "main", ZERO "0", ONE "1", CONSTRUCTOR "constructor()",
    DESTRUCTOR "destructor()", CONVERSION "conversion()", CALL "()", SUBSCRIPT "[]",
    UNPAIRED "(unpaired)", DOT_STAR ".*", ARROW_STAR "->*", STD "std", INITIALIZER_LIST "initializer_list", BEGIN "begin", END "end",
    GET "get", VALUE "value", TYPE "type", TUPLE_SIZE "tuple_size", TUPLE_ELEMENT "tuple_element",
    PRAGMA_PACK "__pragma_pack", IS_WHOLE "__is_whole", FUNC "__func__", FUNCTION "__FUNCTION__",
    PRETTY_FUNCTION "__PRETTY_FUNCTION__", DECLARED_NAME "__declared_name", UNSUPPORTED "__unsupported",
    ATTRIBUTE_OF_ENTRY "__attribute_of_entry", MAKE_INTEGER_SEQUENCE "__make_integer_seq",
    LONG_DOUBLE "long double", UNSIGNED_INT128 "unsigned __int128",
    // What the headers can ask about types.
    TYPE_NUMBER "__type_number", SCALAR_NUMBER "__scalar_number", IS_ENUM "__is_enum", IS_CLASS "__is_class",
    IS_UNION "__is_union", IS_EMPTY "__is_empty", IS_POLYMORPHIC "__is_polymorphic", IS_ABSTRACT "__is_abstract",
    IS_BASE_OF "__is_base_of", IS_CONVERTIBLE "__is_convertible", IS_CONSTRUCTIBLE "__is_constructible",
    IS_FUNCTION "__is_function", IS_TRIVIALLY_COPYABLE "__is_trivially_copyable", IS_FINAL "__is_final",
    IS_NOTHROW_CONSTRUCTIBLE "__is_nothrow_constructible", IS_AGGREGATE "__is_aggregate",
    IS_STANDARD_LAYOUT "__is_standard_layout", HAS_TRIVIAL_DESTRUCTOR "__has_trivial_destructor",
    HAS_VIRTUAL_DESTRUCTOR "__has_virtual_destructor", IS_PLAIN "__is_plain",
}

const _: () = assert!((sym::EMPTY.0 - sym::FIRST_ATTRIBUTE.0) as usize == MAX_ATTRIBUTE_KEYWORDS);

#[derive(Clone, Debug)]
pub struct Symbols {
    /// That of the source which the spellings come from.
    pub dialect: &'static Dialect,
    texts: Vec<Rc<str>>,
    numbers: HashMap<Rc<str>, Symbol>,
}

impl Symbols {
    pub fn new(dialect: &'static Dialect) -> Self {
        let Keywords { kernel, device, host, global_memory, local_memory, attributes } = dialect.keywords;
        let mut known = Vec::from(KNOWN);
        let keywords =
            [kernel, device, host, global_memory, local_memory].into_iter().chain(attributes.iter().copied());
        for (spelling, keyword) in known[sym::KERNEL.index()..sym::EMPTY.index()].iter_mut().zip(keywords) {
            *spelling = keyword;
        }
        let mut symbols = Self { dialect, texts: Vec::new(), numbers: HashMap::with_capacity(3000) };
        for text in known {
            symbols.intern(text);
        }
        symbols
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        self.find(text).unwrap_or_else(|| {
            let symbol = Symbol(self.texts.len() as u32);
            let text = Rc::<str>::from(text);
            self.texts.push(text.clone());
            self.numbers.insert(text, symbol);
            symbol
        })
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.numbers.get(text).copied()
    }

    pub fn text(&self, symbol: Symbol) -> &Rc<str> {
        self.texts.get(symbol.index()).unwrap_or(&self.texts[sym::EMPTY.index()])
    }
}
