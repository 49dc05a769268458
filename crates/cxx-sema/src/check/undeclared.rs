//! What to say of a name that means nothing here: a slip of the user's, or something real that is not modelled.

use alloc::{rc::Rc, string::String, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::{Wording, say};
use cxx_base::dialect::DeviceUse;
use cxx_syntax::sym;
use cxx_syntax::tree::{Broken, ClassKey, Word};

use super::Checker;
use super::entity::{Entity, Lazy, ScopeId};
use super::failure::{Failure, Result};
use super::known_names::{C_NAMES, STD_NAMES, lists};
use super::lookup::{Bases, Binding, Found, ScopeKind, Sight, Want};
use crate::types::{ClassId, Type};

impl Checker {
    /// A number type of the vendor's that is not modelled can still be named and compared. Any other name fails.
    pub(super) fn undeclared_or_opaque(&mut self, word: Word, qualifier: Option<ScopeId>) -> Result<Found> {
        let text = self.text(word.symbol);
        if !self.dialect.lacking_types.iter().any(|prefix| text.starts_with(prefix))
            || qualifier.is_some_and(|it| !self.scopes.is_namespace(it))
        {
            return Err(self.undeclared(word, qualifier));
        }
        self.opaque_type(word);
        self.find_in(ScopeId::GLOBAL, word, Want::Any)
    }

    /// A number type that is not modelled, as a class that can never be completed.
    pub(super) fn opaque_type(&mut self, word: Word) -> Type {
        if let Some(Entity::Type(known)) = self.library_entity(ScopeId::GLOBAL, word.symbol) {
            return known;
        }
        let class = self.new_class(Word { at: Position::NOWHERE, ..word }, ClassKey::Struct, ScopeId::GLOBAL);
        self[class].completion = Lazy::Done(Err(self.lacking(word.at, &self.text(word.symbol))));
        let ty = self.class_type(class);
        self.scopes.bind(ScopeId::GLOBAL, word.symbol, Binding::new(Entity::Type(ty), 0));
        ty
    }

    #[cold]
    pub(super) fn undeclared(&mut self, word: Word, qualifier: Option<ScopeId>) -> Failure {
        let text = self.text(word.symbol);
        let is_open = qualifier.is_some_and(|scope| self.is_partly_modelled(scope));
        let class = qualifier.and_then(|scope| self.scopes.class(scope));
        let enumeration = qualifier.and_then(|scope| match self.scopes[scope].kind {
            ScopeKind::Enum(enumeration) => Some(String::from(&*self.text(self[enumeration].name.symbol))),
            _ => None,
        });
        let message = match class.map(|class| self.spell_class(class)).or(enumeration) {
            Some(owner) => say!("`{owner}` has no member `{text}`.", "`{owner}` 没有名为 `{text}` 的成员。"),
            None => say!("`{text}` is not declared.", "`{text}` 没有声明。"),
        };
        let is_foreign = is_open || qualifier.is_none_or(|scope| self.scopes.is_namespace(scope));
        if self.context.is_substituting && !is_foreign {
            return self.invalid(word.at, message);
        }
        if let Some(failure) = self.out_of_sight(word, qualifier) {
            return failure;
        }
        // A member that we could not read may declare it.
        let unknown_flaw =
            |class: ClassId| self[class].flaw.clone().filter(|flaw| matches!(flaw, Failure::Unknown(_)));
        if let Some(flaw) =
            self.scopes.classes_around(qualifier.unwrap_or(self.context.scope)).find_map(unknown_flaw)
        {
            return flaw;
        }
        let nearest = self.nearest(&text, qualifier);
        if let Some(real) = qualifier.filter(|_| is_open).and_then(|scope| self.real_members(scope)) {
            return self.missing_member(word, &real, nearest, message);
        }
        // Code for a device alone is read without the host's library.
        if qualifier.is_none_or(|scope| self.is_in_std(scope))
            && let Err(refusal) = self.check_device_use(
                if qualifier.is_some() {
                    DeviceUse::StandardClass(&text)
                } else {
                    DeviceUse::StandardFunction(&text)
                },
                word.at,
            )
        {
            return refusal;
        }
        let unseen = self
            .may_come_from_unseen(word)
            .filter(|_| qualifier.is_none_or(|it| self.scopes.is_namespace(it)));
        if is_foreign && self.may_be_real(&text, qualifier, nearest.is_some()) {
            let is_listed = lists(self.dialect.real_names, &text) || lists(C_NAMES, &text) || is_open;
            return unseen.filter(|_| !is_listed).unwrap_or_else(|| self.lacking(word.at, &text));
        }
        if let Some(failure) = unseen {
            return failure;
        }
        // A header that has it may not have been read.
        let mut real = self.dialect.real_names.split_ascii_whitespace();
        let in_other_case =
            real.find(|name| is_foreign && name.eq_ignore_ascii_case(&text) && **name != *text);
        let hint = match nearest.as_deref().or(in_other_case) {
            Some(nearest) => say!("Did you mean `{nearest}`?", "是不是想写 `{nearest}`？"),
            _ if qualifier.is_none() && !text.contains(char::is_lowercase) => say!(
                "If the build defines it as a macro, give it as define.{text}=VALUE.",
                "如果它是构建时定义的宏，请用 define.{text}=值 指定。"
            ),
            _ => Default::default(),
        };
        self.invalid(word.at, message).hint(hint)
    }

    /// For a member that we lack, of a class whose real members are those in `lists`.
    fn missing_member(
        &self,
        word: Word,
        real: &[&str],
        nearest: Option<Rc<str>>,
        message: Wording,
    ) -> Failure {
        let text = self.text(word.symbol);
        let names = || real.iter().flat_map(|list| list.split_ascii_whitespace());
        if names().any(|name| *name == *text) {
            return self.lacking(word.at, &text);
        }
        let misspelt = near_name::nearest(&text, names()).filter(|it| it.1 <= text.len() / 4).map(|it| it.0);
        let longer =
            || names().find(|name| name.starts_with(&*text) || (name.len() > 3 && text.starts_with(name)));
        let failure = self.invalid(word.at, message);
        let getter =
            || names().find(|name| name.strip_prefix("Get").is_some_and(|it| it.eq_ignore_ascii_case(&text)));
        match nearest.as_deref().or(misspelt).or_else(getter).or_else(longer) {
            Some(nearest) => failure.hint(say!("Did you mean `{nearest}`?", "是不是想写 `{nearest}`？")),
            None => failure,
        }
    }

    /// Whether the real headers may declare a name that ours do not.
    fn may_be_real(&self, text: &str, qualifier: Option<ScopeId>, is_near_another: bool) -> bool {
        let dialect = self.dialect;
        let is_global = qualifier.is_none_or(|scope| scope == ScopeId::GLOBAL);
        let is_open = qualifier.is_some_and(|scope| self.is_partly_modelled(scope));
        let in_std = qualifier.is_some_and(|scope| self.reaches_std(scope));
        let uses_std = || self.scopes.enclosing(self.context.scope).any(|scope| self.reaches_std(scope));
        let has_prefix = dialect.real_prefixes.iter().any(|prefix| text.starts_with(prefix));
        // The list has what the vendor's namespace declares, but not all of the namespaces inside it.
        let is_listed_whole = qualifier.is_some_and(|scope| {
            let namespace = &self.scopes[self.scopes.namespace_around(scope)];
            matches!(namespace.kind, ScopeKind::Namespace(name) if *self.text(name) == *dialect.namespace)
        });
        let may_be_foreign = self.options.has_foreign_headers && !self.context.side.is_device();
        if qualifier.is_some_and(|scope| self.scopes[scope].kind == ScopeKind::Namespace(sym::STD)) {
            return lists(STD_NAMES, text) || text.starts_with('_');
        }
        (is_open && in_std && !is_global)
            || (is_global && (lists(C_NAMES, text) || (lists(STD_NAMES, text) && uses_std())))
            || lists(dialect.real_names, text)
            || (!is_near_another && (has_prefix || (is_open && !is_listed_whole)))
            || (!is_near_another && may_be_foreign && !is_listed_whole)
    }

    fn reaches_std(&self, scope: ScopeId) -> bool {
        let mut nominated = Vec::from([scope]);
        self.scopes.nominate(scope, Sight::Unit(u32::MAX), &mut nominated);
        self.scopes[scope]
            .directives
            .iter()
            .map(|it| it.0)
            .chain(nominated)
            .any(|it| self.is_in_std(it) && !self.scopes[it].is_inline)
    }

    /// Whether the real scope has more members than ours.
    pub(super) fn is_partly_modelled(&self, scope: ScopeId) -> bool {
        match self.scopes[scope].kind {
            // A trait, or a struct that a build generates, has all the members that it will ever have.
            ScopeKind::Class(_) if self.scopes.all(scope, sym::IS_WHOLE).next().is_some() => false,
            ScopeKind::Class(class) if self[class].name.at.is_users() => {
                self[class].bases.iter().any(|base| self.is_partly_modelled(self[base.class].scope))
            }
            ScopeKind::Class(_) => true,
            ScopeKind::Enum(enumeration) => !self[enumeration].name.at.is_users(),
            _ => {
                self.scopes[scope].is_librarys
                    || self.scopes[scope]
                        .directives
                        .iter()
                        .any(|it| self.scopes[it.0].is_librarys && scope != ScopeId::GLOBAL)
            }
        }
    }

    /// The error for a name that is declared, but where C++ does not look.
    fn out_of_sight(&mut self, word: Word, qualifier: Option<ScopeId>) -> Option<Failure> {
        let text = self.text(word.symbol);
        let later = match qualifier {
            Some(scope) => self.find_in_namespace(scope, word, Sight::Unit(word.index), Want::Any),
            None => self.find_with(word, Sight::Unit(word.index), Want::Any),
        };
        if let Some(binding) = later.ok().and_then(|found| found.bindings.into_iter().next()) {
            let (message, hint) = match binding.since > word.index {
                true => (
                    say!("`{text}` is used before it is declared.", "`{text}` 在声明之前就被使用了。"),
                    say!("Move its declaration above this use.", "请把它的声明移到此处之前。"),
                ),
                false => (
                    say!("`{text}` is not a class or a namespace here.", "`{text}` 在此处不是类或命名空间。"),
                    Default::default(),
                ),
            };
            return Some(self.invalid(word.at, message).hint(hint));
        }
        if qualifier.is_some() {
            return None;
        }
        let classes: Vec<_> = self.scopes.classes_around(self.context.scope).collect();
        if classes.into_iter().any(|class| {
            self.find_in_class(class, word, Want::Any, Bases::All).is_ok_and(|it| !it.is_empty())
        }) {
            let message = say!(
                "`{text}` is a member of a base that depends on a template parameter, and is not found there.",
                "`{text}` 是基类的成员，但该基类依赖于模板形参，编译器不会到其中查找。"
            );
            let hint = say!(
                "Write `this->{text}`, or qualify it with the base.",
                "请写成 `this->{text}`，或用基类名限定它。"
            );
            return Some(self.invalid(word.at, message).hint(hint));
        }
        let namespace = self.dialect.namespace;
        let Entity::Namespace(vendors) =
            self.library_entity(ScopeId::GLOBAL, self.source.symbols.find(namespace)?)?
        else {
            return None;
        };
        self.library_entity(vendors, word.symbol).filter(|_| !lists(C_NAMES, &text))?;
        if let Some(unseen) = self.may_come_from_unseen(word) {
            return Some(unseen);
        }
        let message = say!("`{text}` is not declared in this scope.", "`{text}` 在此作用域中没有声明。");
        Some(self.invalid(word.at, message).hint(say!(
            "Write `{namespace}::{text}`, or add `using namespace {namespace};`.",
            "请写成 `{namespace}::{text}`，或加上 `using namespace {namespace};`。"
        )))
    }

    /// A visible name that differs from `text` by its case, or by one slip of the hand.
    fn nearest(&mut self, text: &str, qualifier: Option<ScopeId>) -> Option<Rc<str>> {
        const MOST_SCOPES: usize = 64;
        self.work += self.scopes.len() as u64 / 8;
        let mut scopes: Vec<ScopeId> = match qualifier {
            Some(scope) => [scope].into(),
            None => self.scopes.enclosing(self.context.scope).collect(),
        };
        let mut next = 0;
        while let Some(scope) = scopes.get(next).copied().filter(|_| next < MOST_SCOPES) {
            scopes.extend(self.scopes[scope].directives.iter().map(|it| it.0));
            scopes.extend(
                self.scopes
                    .class(scope)
                    .iter()
                    .flat_map(|class| &self[*class].bases)
                    .map(|base| self[base.class].scope),
            );
            next += 1;
        }
        let mut names: Vec<Rc<str>> = self.scopes.names_in(&scopes).map(|name| self.text(name)).collect();
        names.retain(|name| {
            name.len().abs_diff(text.len()) <= 1 && !name.starts_with("__") && **name != *text
        });
        names.sort();
        // A short name is one slip away from too many others.
        let most_slips = usize::from(text.len() > 3);
        let (name, slips) = near_name::nearest(text, names.into_iter())?;
        (slips <= most_slips).then_some(name)
    }

    /// Why something could not be parsed. A name that we lack may be a macro or a template that gives it its shape.
    pub(super) fn unreadable(&mut self, broken: &Broken) -> Failure {
        let is_inside = |stray: &&(u32, _)| (broken.whole.start..broken.whole.end).contains(&stray.0);
        if let Some((_, error)) = self.source.strays.iter().find(is_inside) {
            return Failure::Invalid(error.clone().into());
        }
        let error = &broken.error;
        let first = self.source.token(broken.whole.start);
        if error.kind != cxx_base::diagnostic::Kind::Compile {
            return self.failure(error.kind, error.position().unwrap_or(first.at), error.message.clone());
        }
        const MOST_SUSPECTS: usize = 12;
        for word in self.unqualified_words(broken.read).into_iter().rev().take(MOST_SUSPECTS).rev() {
            let is_declared_here = broken.names.iter().any(|name| name.symbol == word.symbol);
            let mut name = cxx_syntax::tree::Name::from(word);
            while self.source.token(name.last.word.index + 1).symbol == sym::SCOPE
                && self.source.token(name.last.word.index + 2).is_name()
            {
                let index = name.last.word.index + 2;
                let token = self.source.token(index);
                name.qualifiers.push(core::mem::replace(
                    &mut name.last,
                    Word { symbol: token.symbol, index, at: token.at }.into(),
                ));
            }
            let is_macro_like = self.is_macro_like(word) || self.text(word.symbol).starts_with("__");
            match self.resolve(&name, Want::Any) {
                Err(failure @ Failure::Unknown(_)) if !is_declared_here || is_macro_like => return failure,
                _ => {}
            }
        }
        self.invalid(error.position().unwrap_or(first.at), error.message.clone())
    }
}
