//! Resolves a name as it is written, with its qualifiers and template arguments, and answers the parser's questions.

use alloc::rc::Rc;

use cxx_base::diagnostic::say;
use cxx_syntax::parse::{NameKind, Names, Parser};
use cxx_syntax::tree::{Deferred, Name, Part, Root, Span, Word};

use super::entity::{Entity, Lazy, ScopeId, Subject};
use super::failure::{Failure, Result};
use super::lookup::{Found, ScopeKind, Want};
use super::{Checker, Context};
use crate::types::{Shape, TemplateId, Type};

/// What a name's last part was found to be, before its template arguments are applied.
pub struct Resolved {
    pub found: Found,
    /// The scope that its qualifiers name.
    pub qualifier: Option<ScopeId>,
    /// Its qualifiers depend on a template parameter, and are not the class that it stands in.
    pub is_in_unknown_class: bool,
}

impl Names for Checker {
    fn classify(&mut self, name: &Name) -> NameKind {
        let context = Context { is_substituting: true, is_unevaluated: true, ..self.context };
        let uses = self.dependent_uses;
        let resolved = self.within(context, |this| {
            // One tree serves all instances, so what differs between them must not shape it.
            let qualifiers = Span { start: name.span.start, end: name.last.word.index };
            if name.is_qualified() && this.mentions_dependent(qualifiers) {
                return Err(Failure::Dependent);
            }
            this.look_up(name, Want::Any)
        });
        self.dependent_uses = uses;
        resolved
            .ok()
            .and_then(|resolved| {
                resolved.found.bindings.last().map(|it| self.kind_of(&it.entity, &resolved.found))
            })
            .unwrap_or(NameKind::Unresolved)
    }
}

impl Checker {
    fn kind_of(&self, entity: &Entity, found: &Found) -> NameKind {
        match entity {
            Entity::Namespace(_) => NameKind::Namespace,
            Entity::Type(_) => NameKind::Type,
            Entity::Template(template)
                if matches!(self[*template].forms[0].subject, Subject::Class(_) | Subject::Alias(_)) =>
            {
                NameKind::TypeTemplate
            }
            Entity::Template(_) => NameKind::ValueTemplate,
            Entity::Function(_) if found.entities().any(|it| matches!(it, Entity::Template(_))) => {
                NameKind::ValueTemplate
            }
            // The vendor may have a template of that name too.
            Entity::Function(function) if !self[*function].name.at.is_users() => NameKind::ValueTemplate,
            Entity::Pack(pack) | Entity::Element(pack, _) => {
                pack.elements.first().map_or(NameKind::Unresolved, |first| self.kind_of(first, found))
            }
            Entity::Poison(_) | Entity::Dependent(_) => NameKind::Unresolved,
            _ => NameKind::Value,
        }
    }

    /// The unqualified names among some tokens.
    pub(super) fn unqualified_words(&self, span: Span) -> alloc::vec::Vec<Word> {
        use cxx_syntax::sym::{ARROW, DOT, SCOPE};
        let is_unqualified =
            |index: &u32| !matches!(self.source.token(index.saturating_sub(1)).symbol, SCOPE | DOT | ARROW);
        let word = |index: u32| {
            let token = self.source.token(index);
            token.is_name().then_some(Word { symbol: token.symbol, index, at: token.at })
        };
        (span.start..span.end).filter(is_unqualified).filter_map(word).collect()
    }

    pub(super) fn mentions_dependent(&mut self, span: Span) -> bool {
        self.scopes[self.context.scope].is_templated
            && self.unqualified_words(span).into_iter().any(|word| {
                self.find(word, Want::Any)
                    .is_ok_and(|found| found.bindings.iter().any(|binding| binding.is_dependent))
            })
    }

    /// Reads a piece of the source, from the current scope.
    pub(super) fn parse<T>(&mut self, span: Span, read: impl FnOnce(&mut Parser) -> T) -> T {
        let source = self.source.clone();
        read(&mut Parser::new(&source, span, self))
    }

    /// The tree of a body. The first to ask has it parsed.
    pub(super) fn tree_of<T>(&mut self, body: &Deferred<T>, read: impl FnOnce(&mut Parser) -> T) -> Rc<T> {
        if let Some(tree) = body.tree.get() {
            return tree.clone();
        }
        self.work += u64::from(body.span.end - body.span.start);
        let tree = self.parse(body.span, read);
        body.tree.get_or_init(|| Rc::new(tree)).clone()
    }

    /// Looks a name up. Nothing may be found.
    pub(super) fn look_up(&mut self, name: &Name, want: Want) -> Result<Resolved> {
        let (qualifier, is_dependent) = self.watching(|this| this.qualifier(name))?;
        let word = name.last.word;
        let found = match qualifier {
            Some(scope) => self.find_in(scope, word, want)?,
            None => self.find(word, want)?,
        };
        let is_in_unknown_class = is_dependent
            && qualifier
                .is_some_and(|scope| !self.scopes.enclosing(self.context.scope).any(|it| it == scope));
        Ok(Resolved { found, qualifier, is_in_unknown_class })
    }

    /// Looks up a name that must be there, and whose declarations must have been read.
    pub(super) fn resolve(&mut self, name: &Name, want: Want) -> Result<Resolved> {
        let mut resolved = self.look_up(name, want)?;
        if resolved.found.is_empty() {
            resolved.found = self.undeclared_or_opaque(name.last.word, resolved.qualifier)?;
        }
        self.use_found(&mut resolved.found, name.last.word, resolved.qualifier)?;
        Ok(resolved)
    }

    /// Checks what a name was found to be, and puts a pack's current element in its place.
    pub(super) fn use_found(
        &mut self,
        found: &mut Found,
        word: Word,
        qualifier: Option<ScopeId>,
    ) -> Result<()> {
        for binding in &mut found.bindings {
            self.dependent_uses += u32::from(binding.is_dependent && qualifier.is_none());
            if let Entity::Element(pack, index) = &binding.entity {
                binding.entity = pack.elements[*index].clone();
            }
            match &binding.entity {
                Entity::Poison(failure) => return Err(failure.clone()),
                Entity::Pack(_) => {
                    let name = self.text(word.symbol);
                    return Err(self.invalid(
                        word.at,
                        say!(
                            "The pack `{name}` has to be expanded with `...`.",
                            "参数包 `{name}` 必须用 `...` 展开。"
                        ),
                    ));
                }
                _ => {}
            }
        }
        match (found.class, found.bindings.first()) {
            (Some(class), Some(binding)) if !self.is_callable(&binding.entity) => {
                self.check_access(class, binding.access, word)
            }
            _ => Ok(()),
        }
    }

    /// The scope that a name's qualifiers lead to.
    pub(super) fn qualifier(&mut self, name: &Name) -> Result<Option<ScopeId>> {
        let mut scope = match &name.root {
            Root::Here => None,
            Root::Global => Some(ScopeId::GLOBAL),
            Root::Decltype(expr) => {
                let ty = self.decltype(expr)?;
                Some(self.scope_of(ty, name.last.word)?)
            }
        };
        for part in &name.qualifiers {
            scope = Some(self.enter(scope, part)?);
        }
        Ok(scope)
    }

    fn enter(&mut self, scope: Option<ScopeId>, part: &Part) -> Result<ScopeId> {
        let mut found = self.find_part(scope, part.word)?;
        self.use_found(&mut found, part.word, scope)?;
        match found.first() {
            Some(Entity::Namespace(namespace)) => Ok(*namespace),
            _ => {
                let ty = self.type_of_found(&found, part)?;
                self.scope_of(ty, part.word)
            }
        }
    }

    /// Finds what stands before a `::`.
    pub(super) fn find_part(&mut self, scope: Option<ScopeId>, word: Word) -> Result<Found> {
        let found = match scope {
            Some(scope) => self.find_in(scope, word, Want::Type)?,
            None => self.find(word, Want::Type)?,
        };
        if found.is_empty() { self.undeclared_or_opaque(word, scope) } else { Ok(found) }
    }

    fn scope_of(&mut self, ty: Type, word: Word) -> Result<ScopeId> {
        match *self.types.shape(ty) {
            Shape::Class(class) => {
                if !matches!(self[class].completion, Lazy::Underway) {
                    self.require_complete(ty, word.at)?;
                }
                Ok(self[class].scope)
            }
            Shape::Enum(enumeration) => Ok(self[enumeration].scope),
            _ if self.types.is_dependent(ty) => Err(Failure::Dependent),
            _ => {
                let ty = self.spell(ty);
                Err(self.invalid(
                    word.at,
                    say!(
                        "`{ty}` has no members, so `::` cannot follow it.",
                        "`{ty}` 没有成员，其后不能使用 `::`。"
                    ),
                ))
            }
        }
    }

    /// The template that an entity is, or whose instance's own name it is ([temp.local]/1).
    pub(super) fn template_of(&self, entity: &Entity, word: Word) -> Option<TemplateId> {
        match entity {
            Entity::Template(template) => Some(*template),
            Entity::Type(ty) => {
                let class = &self[self.types.class(*ty)?];
                class.origin.as_ref().filter(|_| class.name.symbol == word.symbol).map(|origin| origin.0)
            }
            _ => None,
        }
    }

    /// The type that was found, with the part's template arguments applied.
    pub(super) fn type_of_found(&mut self, found: &Found, part: &Part) -> Result<Type> {
        let word = part.word;
        let entity = found.first().filter(|entity| !self.is_callable(entity));
        match (entity, &part.arguments, entity.and_then(|entity| self.template_of(entity, word))) {
            (Some(Entity::Type(ty)), None, _) => Ok(*ty),
            (_, Some(arguments), Some(template)) => {
                let given = self.given_arguments(arguments)?;
                self.type_instance(template, given, word)
            }
            (Some(Entity::Dependent(template)), Some(arguments), _) => {
                self.pattern_of_unknown_template(template.clone(), arguments)
            }
            (_, None, Some(_)) => {
                let name = self.text(word.symbol);
                Err(self.invalid(
                    word.at,
                    say!(
                        "`{name}` is a template, and needs its arguments: `{name}<…>`.",
                        "`{name}` 是模板，需要给出模板实参：`{name}<…>`。"
                    ),
                ))
            }
            (Some(Entity::Type(_)), Some(_), None) => Err(self.not_a_template(word, found)),
            _ => {
                let name = self.text(word.symbol);
                Err(self.invalid(word.at, say!("`{name}` is not a type.", "`{name}` 不是类型。")))
            }
        }
    }

    #[cold]
    pub(super) fn not_a_template(&self, word: Word, found: &Found) -> Failure {
        let name = self.text(word.symbol);
        let is_librarys = found.bindings.iter().all(|it| self.scopes.is_librarys(it.since));
        match is_librarys
            || matches!(found.first(), Some(Entity::Field(..) | Entity::Global(_) | Entity::Constant(..)))
        {
            true => self.lacking(word.at, &alloc::format!("{name}<…>")),
            false => self.invalid(word.at, say!("`{name}` is not a template.", "`{name}` 不是模板。")),
        }
    }

    /// A type that is a member of an unknown class needs `typename` ([temp.res]/3).
    pub(super) fn check_typename(&self, name: &Name, resolved: &Resolved) -> Result<()> {
        if !resolved.is_in_unknown_class || name.has_typename || !name.last.word.at.is_users() {
            return Ok(());
        }
        let text = self.source.spell(name.span);
        let message = say!(
            "`{text}` depends on a template parameter, so it needs `typename` before it to be a type.",
            "`{text}` 依赖于模板形参，必须在前面加上 `typename` 才能用作类型。"
        );
        Err(self.invalid(self.source.token(name.span.start).at, message))
    }

    /// Something of the headers' global scope, or of `std`.
    pub(super) fn library_entity(&self, namespace: ScopeId, name: cxx_syntax::Symbol) -> Option<Entity> {
        self.scopes
            .all(namespace, name)
            .find(|it| self.scopes.is_librarys(it.since))
            .map(|it| it.entity.clone())
    }

    pub(super) fn std_entity(&self, name: cxx_syntax::Symbol) -> Option<Entity> {
        let Entity::Namespace(std) = self.library_entity(ScopeId::GLOBAL, cxx_syntax::sym::STD)? else {
            return None;
        };
        self.library_entity(std, name)
    }

    pub(super) fn is_in_std(&self, scope: ScopeId) -> bool {
        self.scopes
            .enclosing(scope)
            .any(|it| self.scopes[it].kind == ScopeKind::Namespace(cxx_syntax::sym::STD))
    }
}
