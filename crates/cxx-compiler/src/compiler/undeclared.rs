//! What to say of a name that means nothing here: a slip of the user's, or a part of the vendor's API that is not modelled.

use alloc::{boxed::Box, format, rc::Rc, vec::Vec};

use super::Compiler;
use super::lookup::Sight;
use super::names::Name;
use super::scopes::{Entity, Scope, ScopeId, ScopeKind};
use crate::diagnostic::{Diagnostic, Kind, say};

/// Common names of the standard that the library lacks: those of `std`, and the global ones and keywords.
const STD_NAMES: &str = include_str!("std_names.txt");
const C_NAMES: &str = include_str!("c_names.txt");

impl Compiler {
    #[cold]
    pub(super) fn undeclared(&self, name: &Name) -> Box<Diagnostic> {
        let text = self.text(name.token.symbol);
        let at = name.token.at;
        if let Some(error) = self.out_of_sight(name) {
            return error;
        }
        let in_library = name.qualifier.is_some_and(|scope| self.is_librarys(scope));
        let dialect = self.symbols.dialect;
        let namespace = dialect.namespace;
        if let (None, Some(_)) = (name.qualifier, self.library_member(namespace, name.token.symbol)) {
            let message = say!("`{text}` is not declared in this scope.", "`{text}` 在此作用域中没有声明。");
            return self.error(at, message).hint(say!(
                "Write `{namespace}::{text}`, or add `using namespace {namespace};`.",
                "请写成 `{namespace}::{text}`，或加上 `using namespace {namespace};`。"
            ));
        }
        let nearest = self.nearest(&text, name.qualifier);
        let is_listed = |names: &str| names.split_ascii_whitespace().any(|real| real == &*text);
        let may_be_real = in_library || dialect.real_prefixes.iter().any(|prefix| text.starts_with(prefix));
        let is_foreign =
            in_library || name.qualifier.is_none_or(|scope| self.scope(scope).kind == ScopeKind::Namespace);
        let is_standard = match name.qualifier {
            Some(scope) if scope != ScopeId::GLOBAL => in_library && self.is_in_std(scope),
            _ => {
                is_listed(C_NAMES)
                    || (is_listed(STD_NAMES)
                        && self.std_namespace().is_some_and(|std| self.uses_namespace(std)))
            }
        };
        // A missing member rules a template out only if its class is known whole.
        let decides_substitution = self.is_substituting()
            && (in_library
                || (is_foreign && nearest.is_none() && !self.may_be_associated(name.token.symbol)));
        if is_standard
            || decides_substitution
            || (is_foreign && (is_listed(dialect.real_names) || (may_be_real && nearest.is_none())))
        {
            let refusal = self.unsupported(at, &format!("`{text}`"), &format!(" `{text}`"));
            return match nearest.filter(|_| is_standard) {
                Some(nearest) => refusal.hint(say!("Did you mean `{nearest}`?", "是不是想写 `{nearest}`？")),
                None => refusal,
            };
        }
        let message = match name.qualifier.map(|scope| self.scope(scope).kind) {
            Some(ScopeKind::Class(class)) => {
                let owner = self.text(self.types[class].name);
                say!("`{owner}` has no member `{text}`.", "`{owner}` 没有名为 `{text}` 的成员。")
            }
            _ => say!("`{text}` is not declared.", "`{text}` 没有声明。"),
        };
        let is_macro = !text.contains(|c: char| c.is_lowercase());
        let hint = match (nearest, self.missing_includes.first()) {
            (Some(nearest), _) => say!("Did you mean `{nearest}`?", "是不是想写 `{nearest}`？"),
            (_, Some(file)) => say!(
                "{file} is included, but is not among the files. Add it.",
                "代码包含了 {file}，但文件中没有它，请一并提供。"
            ),
            _ if is_macro => say!(
                "If the build defines it as a macro, give it as define.{text}=VALUE.",
                "如果它是构建时定义的宏，请用 define.{text}=值 指定。"
            ),
            _ => Default::default(),
        };
        let kind = if at.is_users() || self.is_substituting() { Kind::Compile } else { Kind::Unsupported };
        self.diagnostic(kind, at, message).hint(hint)
    }

    /// The error for a name that is declared, but where C++ does not look.
    fn out_of_sight(&self, name: &Name) -> Option<Box<Diagnostic>> {
        let text = self.text(name.token.symbol);
        let is_found = |sight| self.find_with(sight, name.qualifier, name.token.symbol).is_some();
        let (message, hint) = if is_found(Sight::Earlier) {
            return None;
        } else if is_found(Sight::Later) {
            (
                say!("`{text}` is used before it is declared.", "`{text}` 在声明之前就被使用了。"),
                say!("Move its declaration above this use.", "请把它的声明移到此处之前。"),
            )
        } else if is_found(Sight::DependentBases) {
            (
                say!(
                    "`{text}` is a member of a base that depends on a template parameter, and is not found there.",
                    "`{text}` 是基类的成员，但该基类依赖于模板形参，编译器不会到其中查找。"
                ),
                say!(
                    "Write `this->{text}`, or qualify it with the base.",
                    "请写成 `this->{text}`，或用基类名限定它。"
                ),
            )
        } else {
            return None;
        };
        Some(self.error(name.token.at, message).hint(hint))
    }

    /// Whether `name` is an element type that is not modelled. It differs from every type that is, so an overload or a
    /// specialisation for it can be passed over.
    pub(super) fn is_lacking_type(&self, name: crate::syntax::Symbol) -> bool {
        let text = self.text(name);
        self.symbols.dialect.lacking_types.iter().any(|prefix| text.starts_with(prefix))
            && self.peek_name(name).is_none()
    }

    fn is_librarys(&self, scope: ScopeId) -> bool {
        // A trait, or a struct that a build generates, has all the members that it will ever have.
        if self.symbols.find("__is_whole").is_some_and(|mark| self.own(scope, mark).is_some()) {
            return false;
        }
        let is_open = |used: &ScopeId| match self.scope(*used).kind {
            ScopeKind::Class(_) => self.is_librarys(*used),
            _ => self.is_in_library_scope(*used),
        };
        let Scope { usings, directives, .. } = self.scope(scope);
        let mut used = usings.iter().chain(directives.iter().map(|it| &it.namespace));
        scope != ScopeId::GLOBAL && (self.is_in_library_scope(scope) || used.any(is_open))
    }

    /// A visible name that differs from `text` by its case, or by one slip of the hand.
    fn nearest(&self, text: &str, qualifier: Option<ScopeId>) -> Option<Rc<str>> {
        let mut scopes: Vec<ScopeId> = match qualifier {
            Some(scope) => [scope].into(),
            None => self.enclosing(self.context.scope).collect(),
        };
        let directives = scopes.clone().into_iter().flat_map(|scope| &self.scope(scope).directives);
        scopes.extend(directives.map(|it| it.namespace).take(64));
        scopes.extend(scopes.clone().iter().flat_map(|scope| &self.scope(*scope).usings).take(64));
        let visible = self
            .entities
            .iter()
            .filter(|((scope, _), entity)| scopes.contains(scope) && !matches!(entity, Entity::Refused(_)));
        let mut names: Vec<Rc<str>> = visible.map(|((_, name), _)| self.text(*name)).collect();
        names.retain(|name| name.len().abs_diff(text.len()) <= 1);
        names.sort();
        // A short name is one slip away from too many others.
        let most_slips = usize::from(text.len() > 3);
        let (name, slips) = near_name::nearest(text, names.into_iter())?;
        (slips <= most_slips).then_some(name)
    }
}
