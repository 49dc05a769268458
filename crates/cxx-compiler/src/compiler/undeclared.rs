//! What to say of a name that means nothing here: a slip of the user's, or a part of the vendor's API that is not modelled.

use alloc::{boxed::Box, format, rc::Rc, vec::Vec};

use super::Compiler;
use super::names::Name;
use super::scopes::{Entity, ScopeId, ScopeKind};
use crate::diagnostic::{Diagnostic, Kind, say};

impl Compiler {
    #[cold]
    pub(super) fn undeclared(&self, name: &Name) -> Box<Diagnostic> {
        let (text, at) = (self.text(name.token.symbol), name.token.at);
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
        let is_real = dialect.real_names.split_ascii_whitespace().any(|real| real == &*text);
        let may_be_real = in_library || dialect.real_prefixes.iter().any(|prefix| text.starts_with(prefix));
        let is_foreign =
            in_library || name.qualifier.is_none_or(|scope| self.scope(scope).kind == ScopeKind::Namespace);
        if is_foreign && (is_real || (may_be_real && nearest.is_none())) {
            return self.unsupported(at, &format!("`{text}`"), &format!(" `{text}`"));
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
        self.diagnostic(if at.is_users() { Kind::Compile } else { Kind::Unsupported }, at, message).hint(hint)
    }

    fn is_librarys(&self, scope: ScopeId) -> bool {
        // A struct that a build generates from one of the user's has all the members that it will ever have.
        if self.symbols.find("__is_whole").is_some_and(|mark| self.own(scope, mark).is_some()) {
            return false;
        }
        let is_inside = |scope| self.enclosing(scope).last() == Some(ScopeId::LIBRARY);
        scope != ScopeId::GLOBAL
            && (is_inside(scope) || self.scope(scope).usings.iter().any(|used| is_inside(*used)))
    }

    /// A visible name that differs from `text` by its case, or by one slip of the hand.
    fn nearest(&self, text: &str, qualifier: Option<ScopeId>) -> Option<Rc<str>> {
        let mut scopes: Vec<ScopeId> = match qualifier {
            Some(scope) => [scope].into(),
            None => self.enclosing(self.context.scope).collect(),
        };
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
