//! Scopes, and finding names in them ([basic.lookup], [class.member.lookup], [namespace.udir]).

use alloc::vec::Vec;

use cxx_base::diagnostic::say;
use cxx_syntax::Symbol;
use cxx_syntax::tree::{Access, Word};
use hashbrown::HashMap;

use super::Checker;
use super::entity::{Entity, ScopeId, Subject};
use super::failure::Result;
use crate::types::{ClassId, EnumId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace(Symbol),
    Class(ClassId),
    Enum(EnumId),
    /// It binds a template's parameters.
    Template,
    Block,
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// It lies in a template.
    pub is_templated: bool,
    /// For a namespace: the headers have opened it.
    pub is_librarys: bool,
    pub is_inline: bool,
    /// The namespaces that its using-directives name, each with the directive's token.
    pub directives: Vec<(ScopeId, u32)>,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub entity: Entity,
    /// The token that declares it. It is seen only from there on, except in a class.
    pub since: u32,
    pub access: Access,
    /// Its meaning, or its type, depends on a template parameter.
    pub is_dependent: bool,
}

impl Binding {
    pub fn new(entity: Entity, since: u32) -> Self {
        Self { entity, since, access: Access::Public, is_dependent: false }
    }
}

pub struct Scopes {
    scopes: Vec<Scope>,
    /// Each binding with the one of the same name and scope before it.
    bindings: Vec<(Binding, Option<u32>)>,
    latest: HashMap<(ScopeId, Symbol), u32>,
    /// The tokens before this are the headers', which every unit sees.
    library_len: u32,
    unit_starts: Vec<u32>,
    /// Where the tokens start that a build has added at the end, and a token of the unit that they count as.
    appended: Option<(u32, u32)>,
}

/// Which of a scope's bindings a look-up sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    /// Those that come before that token, in its unit.
    Before(u32),
    /// All those of that token's unit.
    Unit(u32),
}

/// What a look-up is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    Any,
    /// A name before `::` or after `struct`, which variables and functions do not hide.
    Type,
}

/// One entity, or some functions and function templates.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub bindings: Vec<Binding>,
    /// The class that declares it, if it is a member.
    pub class: Option<ClassId>,
}

impl Found {
    pub fn first(&self) -> Option<&Entity> {
        self.bindings.first().map(|binding| &binding.entity)
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.bindings.iter().map(|binding| binding.entity.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.bindings.is_empty()
    }
}

impl core::ops::Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }
}

impl core::ops::IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.0 as usize]
    }
}

impl Scopes {
    pub fn new(library_len: u32, unit_starts: Vec<u32>) -> Self {
        let mut scopes = Self {
            scopes: Vec::new(),
            bindings: Vec::new(),
            latest: HashMap::with_capacity(4096),
            library_len,
            unit_starts,
            appended: None,
        };
        scopes.push(ScopeKind::Namespace(cxx_syntax::sym::EMPTY), None);
        scopes
    }

    fn push(&mut self, kind: ScopeKind, parent: Option<ScopeId>) -> ScopeId {
        let is_templated =
            kind == ScopeKind::Template || parent.is_some_and(|parent| self[parent].is_templated);
        self.scopes.push(Scope {
            kind,
            parent,
            is_templated,
            is_librarys: false,
            is_inline: false,
            directives: Vec::new(),
        });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    pub fn open(&mut self, kind: ScopeKind, parent: ScopeId) -> ScopeId {
        self.push(kind, Some(parent))
    }

    pub fn bind(&mut self, scope: ScopeId, name: Symbol, binding: Binding) {
        let previous = self.latest.insert((scope, name), self.bindings.len() as u32);
        self.bindings.push((binding, previous));
    }

    /// All bindings of a name in one scope, the latest first.
    pub fn all(&self, scope: ScopeId, name: Symbol) -> impl Iterator<Item = &Binding> {
        let row = |index: u32| &self.bindings[index as usize];
        core::iter::successors(self.latest.get(&(scope, name)).map(|index| row(*index)), move |it| {
            it.1.map(row)
        })
        .map(|it| &it.0)
    }

    pub fn latest(&self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        self.all(scope, name).next().map(|binding| binding.entity.clone())
    }

    /// The names that some scopes bind, in no order.
    pub fn names_in<'a>(&'a self, scopes: &'a [ScopeId]) -> impl Iterator<Item = Symbol> + 'a {
        self.latest.keys().filter(|(scope, _)| scopes.contains(scope)).map(|(_, name)| *name)
    }

    pub fn all_names(&self) -> impl Iterator<Item = Symbol> {
        self.latest.keys().map(|(_, name)| *name)
    }

    pub fn len(&self) -> usize {
        self.bindings.len()
    }

    /// A scope and those around it, innermost first.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        core::iter::successors(Some(scope), |scope| self[*scope].parent)
    }

    pub fn is_namespace(&self, scope: ScopeId) -> bool {
        matches!(self[scope].kind, ScopeKind::Namespace(_))
    }

    pub fn namespace_around(&self, scope: ScopeId) -> ScopeId {
        self.enclosing(scope).find(|scope| self.is_namespace(*scope)).unwrap_or(ScopeId::GLOBAL)
    }

    pub fn classes_around(&self, scope: ScopeId) -> impl Iterator<Item = ClassId> {
        self.enclosing(scope).filter_map(|scope| self.class(scope))
    }

    pub fn class(&self, scope: ScopeId) -> Option<ClassId> {
        if let ScopeKind::Class(class) = self[scope].kind { Some(class) } else { None }
    }

    pub fn is_librarys(&self, token: u32) -> bool {
        token < self.library_len
    }

    /// From 1, or 0 for the headers.
    pub fn unit(&self, token: u32) -> usize {
        let token = self.appended.filter(|appended| token >= appended.0).map_or(token, |appended| appended.1);
        self.unit_starts.partition_point(|start| *start <= token)
    }

    pub fn appended_to(&mut self, start: u32, token: u32) {
        self.appended = Some((start, token));
    }

    pub fn has_several_units(&self) -> bool {
        self.unit_starts.len() > 1
    }

    pub fn sees(&self, sight: Sight, since: u32) -> bool {
        self.is_librarys(since)
            || match sight {
                Sight::Before(token) => since <= token && self.unit(since) == self.unit(token),
                Sight::Unit(token) => self.unit(since) == self.unit(token),
            }
    }

    /// Adds the namespaces that the directives of `scope` name, and those that theirs do.
    pub fn nominate(&self, scope: ScopeId, sight: Sight, nominated: &mut Vec<ScopeId>) {
        let mut next = nominated.len();
        let mut scope = scope;
        loop {
            for (namespace, since) in &self[scope].directives {
                if self.sees(sight, *since) && !nominated.contains(namespace) {
                    nominated.push(*namespace);
                }
            }
            let Some(added) = nominated.get(next) else { return };
            scope = *added;
            next += 1;
        }
    }
}

impl Checker {
    pub(super) fn is_callable(&self, entity: &Entity) -> bool {
        match entity {
            Entity::Function(_) => true,
            Entity::Template(template) => matches!(self[*template].forms[0].subject, Subject::Function(_)),
            _ => false,
        }
    }

    fn may_be_type(&self, entity: &Entity) -> bool {
        match entity {
            Entity::Template(template) => {
                matches!(self[*template].forms[0].subject, Subject::Class(_) | Subject::Alias(_))
            }
            Entity::Namespace(_)
            | Entity::Type(_)
            | Entity::Poison(_)
            | Entity::Dependent(_)
            | Entity::Pack(_)
            | Entity::Element(..) => true,
            _ => false,
        }
    }

    /// What one scope itself binds to a name. The latest binding hides the others, unless they are all functions.
    pub(super) fn own(&self, scope: ScopeId, name: Symbol, sight: Sight, want: Want) -> Vec<Binding> {
        let is_ordered = matches!(self.scopes[scope].kind, ScopeKind::Namespace(_) | ScopeKind::Block);
        let is_seen = |binding: &&Binding| {
            (!is_ordered || self.scopes.sees(sight, binding.since))
                && (want == Want::Any || self.may_be_type(&binding.entity))
        };
        let mut seen = self.scopes.all(scope, name).filter(is_seen);
        let Some(latest) = seen.next() else { return Vec::new() };
        let mut bindings = Vec::from([latest.clone()]);
        if self.is_callable(&latest.entity) {
            bindings.extend(
                seen.filter(|it| self.is_callable(&it.entity) || matches!(it.entity, Entity::Poison(_)))
                    .cloned(),
            );
            bindings.reverse();
        }
        bindings
    }

    /// Unqualified look-up, from the current scope.
    pub(super) fn find(&mut self, word: Word, want: Want) -> Result<Found> {
        self.find_with(word, Sight::Before(word.index), want)
    }

    pub(super) fn find_with(&mut self, word: Word, sight: Sight, want: Want) -> Result<Found> {
        let mut nominated = Vec::new();
        let mut next = Some(self.context.scope);
        while let Some(scope) = next {
            self.work += 1;
            next = self.scopes[scope].parent;
            self.scopes.nominate(scope, sight, &mut nominated);
            let found = match self.scopes[scope].kind {
                ScopeKind::Class(class) => self.find_in_class(class, word, want, Bases::Independent)?,
                ScopeKind::Namespace(_) => {
                    // A nominated namespace counts as part of the nearest one that encloses both it and the directive.
                    let mut bindings = self.own(scope, word.symbol, sight, want);
                    for namespace in
                        nominated.iter().filter(|it| self.scopes.enclosing(**it).any(|it| it == scope))
                    {
                        self.merge(&mut bindings, self.own(*namespace, word.symbol, sight, want), word)?;
                    }
                    Found { bindings, class: None }
                }
                _ => Found { bindings: self.own(scope, word.symbol, sight, want), class: None },
            };
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Found::default())
    }

    /// Qualified look-up. A class must be complete, or on its way.
    pub(super) fn find_in(&mut self, scope: ScopeId, word: Word, want: Want) -> Result<Found> {
        if let Some(class) = self.scopes.class(scope) {
            return self.find_in_class(class, word, want, Bases::All);
        }
        self.find_in_namespace(scope, word, Sight::Before(word.index), want)
    }

    /// The nominated namespaces are searched only if a namespace has no such member itself ([namespace.qual]).
    pub(super) fn find_in_namespace(
        &self,
        scope: ScopeId,
        word: Word,
        sight: Sight,
        want: Want,
    ) -> Result<Found> {
        let mut bindings = self.own(scope, word.symbol, sight, want);
        let has_own = !bindings.is_empty();
        let mut nominated = Vec::new();
        self.scopes.nominate(scope, sight, &mut nominated);
        for namespace in nominated.into_iter().filter(|it| !has_own || self.scopes[*it].is_inline) {
            self.merge(&mut bindings, self.own(namespace, word.symbol, sight, want), word)?;
        }
        Ok(Found { bindings, class: None })
    }

    pub(super) fn find_in_class(
        &mut self,
        class: ClassId,
        word: Word,
        want: Want,
        bases: Bases,
    ) -> Result<Found> {
        let bindings = self.own(self[class].scope, word.symbol, Sight::Before(word.index), want);
        if !bindings.is_empty() {
            return Ok(Found { bindings, class: Some(class) });
        }
        let mut found = Found::default();
        for index in 0..self[class].bases.len() {
            let base = self[class].bases[index];
            if base.is_dependent && bases == Bases::Independent {
                continue;
            }
            let mut inherited = self.nested(|this| this.find_in_class(base.class, word, want, Bases::All))?;
            // What a base's own parameters decide is settled for a class that is derived from one instance of it.
            inherited.bindings.iter_mut().for_each(|binding| binding.is_dependent = base.is_dependent);
            match (found.first(), inherited.first()) {
                (_, None) => {}
                (None, _) => found = inherited,
                (Some(first), Some(second)) if is_same(first, second) => {}
                _ => return Err(self.ambiguous_name(word)),
            }
        }
        Ok(found)
    }

    /// Joins what two namespaces bind to a name.
    fn merge(&self, bindings: &mut Vec<Binding>, more: Vec<Binding>, word: Word) -> Result<()> {
        let (Some(known), Some(new)) = (bindings.last(), more.last()) else {
            bindings.extend(more);
            return Ok(());
        };
        let is_overload = |binding: &Binding| {
            self.is_callable(&binding.entity) || matches!(binding.entity, Entity::Poison(_))
        };
        if is_overload(known) && is_overload(new) {
            let is_new = |new: &Binding| !bindings.iter().any(|known| is_same(&known.entity, &new.entity));
            let added: Vec<Binding> = more.into_iter().filter(is_new).collect();
            bindings.extend(added);
            return Ok(());
        }
        // The headers are all there whether they are included or not, so a name of theirs gives way to the user's.
        match (self.scopes.is_librarys(known.since), self.scopes.is_librarys(new.since)) {
            _ if is_same(&known.entity, &new.entity) => {}
            (false, false) => return Err(self.ambiguous_name(word)),
            (true, false) => *bindings = more,
            (_, true) => {}
        }
        Ok(())
    }

    #[cold]
    fn ambiguous_name(&self, word: Word) -> super::failure::Failure {
        let name = self.text(word.symbol);
        self.invalid(
            word.at,
            say!(
                "`{name}` is ambiguous: it has several meanings here.",
                "`{name}` 有歧义：它在此处有多个含义。"
            ),
        )
        .hint(say!("Qualify it with its namespace or class.", "请用命名空间或类名限定它。"))
    }
}

/// Which bases a look-up in a class goes into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bases {
    All,
    Independent,
}

pub fn is_same(a: &Entity, b: &Entity) -> bool {
    match (a, b) {
        (Entity::Namespace(a), Entity::Namespace(b)) => a == b,
        (Entity::Type(a), Entity::Type(b)) => a == b,
        (Entity::Template(a), Entity::Template(b)) => a == b,
        (Entity::Function(a), Entity::Function(b)) => a == b,
        (Entity::Global(a), Entity::Global(b)) => a == b,
        (Entity::Field(a, i), Entity::Field(b, j)) => a == b && i == j,
        (Entity::Constant(a, x), Entity::Constant(b, y)) => a == b && x == y,
        _ => false,
    }
}
