//! Types, functions and template arguments, as a reader would write them.

use alloc::{format, rc::Rc, string::String, vec::Vec};

use cxx_syntax::sym;
use cxx_vm::FunctionId;

use super::Checker;
use super::entity::ScopeId;
use super::lookup::ScopeKind;
use crate::types::{
    Argument, Arithmetic, ClassId, Qualifiers, ReferenceKind, Shape, Type, flattened, scalar_of,
};

/// A spelling has about this many parts at most. The rest is `…`.
const MOST_PARTS: u32 = 48;

/// Spells within a budget, since a type of few tokens can have very many parts.
struct Speller<'a> {
    checker: &'a Checker,
    parts_left: u32,
}

impl Speller<'_> {
    fn ty(&mut self, ty: Type) -> String {
        let checker = self.checker;
        if self.parts_left == 0 {
            return "…".into();
        }
        self.parts_left -= 1;
        let keywords = &checker.dialect.keywords;
        let named = [
            (Qualifiers::GLOBAL_MEMORY, keywords.global_memory),
            (Qualifiers::LOCAL_MEMORY, keywords.local_memory),
            (Qualifiers::CONST, "const"),
            (Qualifiers::VOLATILE, "volatile"),
        ];
        let words: Vec<&str> =
            named.iter().filter(|it| ty.qualifiers.contains(it.0)).map(|it| it.1).collect();
        let plain = match checker.types.shape(ty) {
            Shape::Void => "void".into(),
            Shape::Null => "nullptr_t".into(),
            Shape::Arithmetic(Arithmetic::LongLong) => "long long".into(),
            Shape::Arithmetic(Arithmetic::UnsignedLongLong) => "unsigned long long".into(),
            Shape::Arithmetic(arithmetic) => checker.dialect.type_name(scalar_of(*arithmetic)).into(),
            Shape::Enum(enumeration) => checker.name_or(checker[*enumeration].name.symbol, "enum"),
            Shape::Class(class) => self.class(*class),
            Shape::Pointer(to) if words.is_empty() => format!("{}*", self.ty(*to)),
            Shape::Pointer(to) => return format!("{}* {}", self.ty(*to), words.join(" ")),
            Shape::Reference(to, ReferenceKind::Lvalue) => format!("{}&", self.ty(*to)),
            Shape::Reference(to, ReferenceKind::Rvalue) => format!("{}&&", self.ty(*to)),
            Shape::Array(..) => self.array(ty.plain()),
            Shape::Function(function) => {
                format!("{}({})", self.ty(function.returns), self.list(&function.parameters))
            }
            Shape::MemberPointer { class, member } => format!("{} {}::*", self.ty(*member), self.ty(*class)),
            Shape::Specialization(Argument::Template(template), _) => {
                format!("{}<…>", checker.text(checker[*template].name.symbol))
            }
            _ if ty.plain() == Type::AUTO => "auto".into(),
            _ => "…".into(),
        };
        if words.is_empty() { plain } else { format!("{} {plain}", words.join(" ")) }
    }

    fn array(&mut self, mut ty: Type) -> String {
        let mut bounds = String::new();
        while let Some((element, len)) = self.checker.types.elements(ty) {
            bounds += &len.map_or("[]".into(), |len| format!("[{len}]"));
            ty = element;
        }
        self.ty(ty) + &bounds
    }

    fn list(&mut self, types: &[Type]) -> String {
        types.iter().take(MOST_PARTS as usize).map(|ty| self.ty(*ty)).collect::<Vec<_>>().join(", ")
    }

    fn class(&mut self, class: ClassId) -> String {
        let class = &self.checker[class];
        let name = self
            .checker
            .name_or(class.name.symbol, if class.closure.is_some() { "lambda" } else { "struct" });
        class.origin.as_ref().map_or(name.clone(), |(_, arguments)| name + &self.arguments(arguments))
    }

    fn arguments(&mut self, arguments: &[Argument]) -> String {
        let each: Vec<String> =
            flattened(arguments).iter().take(MOST_PARTS as usize).map(|it| self.argument(it)).collect();
        format!("<{}>", each.join(", "))
    }

    fn argument(&mut self, argument: &Argument) -> String {
        let checker = self.checker;
        match *argument {
            Argument::Type(ty) => self.ty(ty),
            Argument::Template(template) => String::from(&*checker.text(checker[template].name.symbol)),
            Argument::Value(ty, bits) => match (checker.types.shape(ty), checker.types.scalar(ty)) {
                (Shape::Arithmetic(_) | Shape::Enum(_), Some(scalar)) => cxx_vm::shortest(scalar, bits),
                _ => "…".into(),
            },
            _ => "…".into(),
        }
    }
}

impl Checker {
    fn speller(&self) -> Speller<'_> {
        Speller { checker: self, parts_left: MOST_PARTS }
    }

    fn name_or(&self, name: cxx_syntax::Symbol, otherwise: &str) -> String {
        if name.is_invented() { otherwise.into() } else { String::from(&*self.text(name)) }
    }

    pub(super) fn spell(&self, ty: Type) -> String {
        self.speller().ty(ty)
    }

    pub(super) fn spell_types(&self, types: &[Type]) -> String {
        self.speller().list(types)
    }

    pub(super) fn spell_class(&self, class: ClassId) -> String {
        self.speller().class(class)
    }

    pub(super) fn spell_argument(&self, argument: &Argument) -> String {
        self.speller().argument(argument)
    }

    /// The name of a function or of an operator. A constructor has that of its class.
    pub(super) fn callable_name(&self, name: cxx_syntax::Symbol, class: Option<ClassId>) -> Rc<str> {
        let text = self.text(name);
        match (name, class.map(|class| self.text(self[class].name.symbol))) {
            (sym::CONSTRUCTOR, Some(class)) => class,
            (sym::DESTRUCTOR, Some(class)) => format!("~{class}").into(),
            (sym::CONVERSION, _) => "operator".into(),
            _ if text.starts_with(|c: char| c.is_ascii_punctuation() && c != '_') => {
                format!("operator{text}").into()
            }
            _ => text,
        }
    }

    pub(super) fn function_name(&self, function: FunctionId) -> Rc<str> {
        self.callable_name(self[function].name.symbol, self[function].owner)
    }

    /// With its template arguments.
    pub(super) fn full_function_name(&self, function: FunctionId) -> String {
        let arguments =
            self[function].origin.as_ref().map(|(_, arguments)| self.speller().arguments(arguments));
        format!("{}{}", self.function_name(function), arguments.unwrap_or_default())
    }

    pub(super) fn spell_arguments(&self, arguments: &[Argument]) -> String {
        self.speller().arguments(arguments)
    }

    /// With its class too.
    pub(super) fn qualified_function_name(&self, function: FunctionId) -> String {
        let name = self.full_function_name(function);
        self[function].owner.map_or(name.clone(), |class| format!("{}::{name}", self.spell_class(class)))
    }

    /// The namespaces and classes around a member of `scope`, which tell it from others in every unit.
    pub(super) fn path(&self, scope: ScopeId) -> String {
        let name = |scope: ScopeId| match self.scopes[scope].kind {
            ScopeKind::Namespace(name) if name.is_invented() => Some(format!("{}", scope.0)),
            ScopeKind::Namespace(name) => Some(String::from(&*self.text(name))),
            ScopeKind::Class(class) => Some(self.spell_class(class)),
            _ => None,
        };
        self.scopes
            .enclosing(scope)
            .filter_map(name)
            .fold(String::new(), |inner, outer| format!("{outer}::{inner}"))
    }
}
