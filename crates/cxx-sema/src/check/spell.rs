//! Types, functions and template arguments, as a reader would write them.

use alloc::{format, rc::Rc, string::String, vec::Vec};

use cxx_syntax::sym;
use cxx_syntax::tree::TemplateParameter;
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
pub(super) struct Speller<'a> {
    checker: &'a Checker,
    /// It tells every type from all others. Otherwise it is for a message, and keeps to the user's words.
    is_exact: bool,
    parts_left: u32,
}

impl Speller<'_> {
    pub fn ty(&mut self, ty: Type) -> String {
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
            Shape::Arithmetic(Arithmetic::Int) if checker.says_int && !self.is_exact => "int".into(),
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

    pub fn list(&mut self, types: &[Type]) -> String {
        types.iter().take(MOST_PARTS as usize).map(|ty| self.ty(*ty)).collect::<Vec<_>>().join(", ")
    }

    fn class(&mut self, class: ClassId) -> String {
        let class = &self.checker[class];
        let name = self
            .checker
            .name_or(class.name.symbol, if class.closure.is_some() { "lambda" } else { "struct" });
        if !self.is_exact && !class.name.at.is_users() && name.starts_with("__") && class.definition.is_some()
        {
            return if name.ends_with("Iterator") { "iterator" } else { "…" }.into();
        }
        let Some((template, arguments)) = &class.origin else { return name };
        let header = &self.checker[*template].forms[0].header;
        // The standard's templates end in helpers, such as `default_delete<T>`, that programs leave to their defaults.
        let is_helper = |(parameter, argument): &(&TemplateParameter, &Argument)| {
            let Argument::Type(ty) = argument else { return false };
            let is_standard = |class: ClassId| self.checker.is_in_std(self.checker[class].home);
            !self.is_exact
                && !class.name.at.is_users()
                && parameter.default.is_some()
                && self.checker.types.class(*ty).is_some_and(is_standard)
        };
        let helpers = header.iter().zip(arguments.iter()).rev().take_while(is_helper).count();
        name + &self.arguments(&arguments[..arguments.len() - helpers])
    }

    pub fn arguments(&mut self, arguments: &[Argument]) -> String {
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
                (Shape::Enum(id), Some(scalar)) if !self.is_exact => {
                    let enumerator = checker[*id].values.iter().find(|value| value.1 == bits);
                    enumerator.map_or_else(
                        || cxx_vm::shortest(scalar, bits),
                        |it| String::from(&*checker.text(it.0)),
                    )
                }
                (Shape::Arithmetic(_) | Shape::Enum(_), Some(scalar)) => cxx_vm::shortest(scalar, bits),
                _ => "…".into(),
            },
            _ => "…".into(),
        }
    }
}

impl Checker {
    fn speller(&self) -> Speller<'_> {
        Speller { checker: self, is_exact: false, parts_left: MOST_PARTS }
    }

    pub(super) fn exact_speller(&self) -> Speller<'_> {
        Speller { is_exact: true, ..self.speller() }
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
            self[function].origin.as_ref().map(|(_, arguments)| self.exact_speller().arguments(arguments));
        format!("{}{}", self.function_name(function), arguments.unwrap_or_default())
    }

    /// With its class too, for a message.
    pub(super) fn qualified_function_name(&self, function: FunctionId) -> String {
        let arguments =
            self[function].origin.as_ref().map(|(_, arguments)| self.speller().arguments(arguments));
        let name = format!("{}{}", self.function_name(function), arguments.unwrap_or_default());
        self[function].owner.map_or(name.clone(), |class| format!("{}::{name}", self.spell_class(class)))
    }

    /// The namespaces and classes around a member of `scope`, which tell it from others in every unit.
    pub(super) fn path(&self, scope: ScopeId) -> String {
        let name = |scope: ScopeId| match self.scopes[scope].kind {
            ScopeKind::Namespace(name) if name.is_invented() => Some(format!("{}", scope.0)),
            ScopeKind::Namespace(name) => Some(String::from(&*self.text(name))),
            ScopeKind::Class(class) => Some(self.exact_speller().class(class)),
            _ => None,
        };
        self.scopes
            .enclosing(scope)
            .filter_map(name)
            .fold(String::new(), |inner, outer| format!("{outer}::{inner}"))
    }
}
