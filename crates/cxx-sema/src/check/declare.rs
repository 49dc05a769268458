//! Enters declarations into their scopes: namespaces, aliases, enumerations, and whatever leads elsewhere.

use alloc::{rc::Rc, string::String, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::{Kind, say};
use cxx_syntax::sym;
use cxx_syntax::tree::{
    self, Access, Declaration, Declarator, EnumSpecifier, Name, Span, Tag, TypeExpr, UsedName, Word,
};

use super::entity::{Entity, Enumeration, Friend, ScopeId};
use super::failure::{Failure, Result};
use super::lookup::{Binding, ScopeKind, Sight, Want, is_same};
use super::{Checker, Context};
use crate::types::{Arithmetic, EnumId, Shape, Type, scalar_of};

impl Checker {
    /// Reads the declarations of a namespace, each after those before it have been entered.
    pub(super) fn declare_all(&mut self, span: Span) -> Result<()> {
        let mut start = span.start;
        while start < span.end {
            let (declaration, end) =
                self.parse(Span { start, ..span }, |parser| (parser.next_declaration(), parser.position()));
            self.context.blame = self.source.token(start).at;
            self.declare(&declaration, Access::Public)?;
            self.note_templates(&declaration, Span { start, end });
            start = end.max(start + 1);
        }
        Ok(())
    }

    /// Enters a declaration of a namespace or a class. If that fails, its names are poisoned and checking goes on.
    pub(super) fn declare(&mut self, declaration: &Declaration, access: Access) -> Result<()> {
        let Declaration::Simple { tag, declarators } = declaration else {
            let result = self.declare_other(declaration, access);
            return self.or_poison(result, &declared_names(declaration)).map(drop);
        };
        if let Some(tag) = tag {
            let result = self.declare_tag(tag, declarators.is_empty(), access);
            self.or_poison(result, &declared_names(declaration)[..1])?;
        }
        for declarator in declarators {
            let is_field =
                self.scopes.class(self.context.scope).is_some() && !declarator.specifiers.is_static;
            let result = match declarator.prototype() {
                _ if declarator.specifiers.is_typedef => self.declare_typedef(declarator, access),
                Some(_) => self.declare_function(declarator, access),
                None if is_field => self.declare_field(declarator, access),
                None => self.declare_global(declarator, access),
            };
            let names = if declarator.name.is_qualified() { Vec::new() } else { [declarator.word()].into() };
            self.or_poison(result, &names)?;
        }
        Ok(())
    }

    /// Gives the failure that it has recorded.
    pub(super) fn or_poison(&mut self, result: Result<()>, names: &[Word]) -> Result<Option<Failure>> {
        let Err(failure) = result else { return Ok(None) };
        if self.context.blame.is_users() || matches!(failure, Failure::OverBudget(_)) {
            self.report(&failure)?;
        }
        for name in names {
            self.scopes.bind(
                self.context.scope,
                name.symbol,
                Binding::new(Entity::Poison(failure.clone()), name.index),
            );
        }
        Ok(Some(failure))
    }

    pub(super) fn declare_other(&mut self, declaration: &Declaration, access: Access) -> Result<()> {
        match declaration {
            Declaration::Empty | Declaration::Access(_) | Declaration::Simple { .. } => Ok(()),
            Declaration::Template { headers, declaration } => {
                self.declare_template(headers, declaration, access)
            }
            Declaration::Instantiation(inner) => match &**inner {
                // Its members are then there for other units to link to.
                Declaration::Simple { tag: Some(Tag::Class(class)), .. } => {
                    let found = self.resolve(&class.name, Want::Type)?.found;
                    let ty = self.type_of_found(&found, &class.name.last)?;
                    self.require_complete(ty, class.name.last.word.at)
                }
                Declaration::Simple { declarators, .. } => {
                    declarators.iter().filter(|it| it.prototype().is_some()).try_for_each(|declarator| {
                        self.specialize_function(declarator)
                            .map(|function| self.want(function, declarator.word().at))
                    })
                }
                _ => Ok(()),
            },
            Declaration::Alias { name, ty } => self.declare_alias(*name, ty, access),
            Declaration::Namespace { path, is_inline, body } => {
                let scope = path
                    .iter()
                    .fold(self.context.scope, |parent, name| self.open_namespace(parent, *name, *is_inline));
                self.deeper(8, |this| {
                    this.within(Context { scope, ..this.context }, |this| this.declare_all(*body))
                })
            }
            Declaration::Linkage(body) => self.deeper(8, |this| this.declare_all(*body)),
            Declaration::NamespaceAlias { name, target } => {
                let namespace = self.namespace_named(target)?;
                self.scopes.bind(
                    self.context.scope,
                    name.symbol,
                    Binding::new(Entity::Namespace(namespace), name.index),
                );
                Ok(())
            }
            Declaration::UsingDirective(name) => {
                let namespace = self.namespace_named(name).inspect_err(|failure| {
                    // Any name may come from a namespace that we lack.
                    self.note_unread_names(name.span.start, failure);
                })?;
                self.scopes[self.context.scope].directives.push((namespace, name.span.start));
                Ok(())
            }
            Declaration::Using(names) => names.iter().try_for_each(|UsedName { name, pack }| {
                let scope = self.context.scope;
                match pack {
                    Some(mentions) => self
                        .expand(mentions, name.last.word.at, |this| this.declare_using(name, scope, access))
                        .map(drop),
                    None => self.declare_using(name, scope, access),
                }
            }),
            Declaration::StaticAssert { at, condition, message } => {
                self.static_assertion(*at, condition, message)
            }
            Declaration::FriendClass(name) => {
                let ty = self.attempt(|this| this.named_type(name)).ok().flatten();
                let class = ty.and_then(|ty| self.types.class(ty));
                self.befriend(class.map_or(Friend::Named(name.last.word.symbol), Friend::Class))
            }
            Declaration::Pack(span) => self.pragma_pack(*span),
            Declaration::Broken(broken) => {
                let failure = self.unreadable(broken);
                if self.starts_with_unknown_macro(broken.whole) {
                    self.note_unread_names(broken.whole.start, &failure);
                }
                Err(failure)
            }
        }
    }

    pub(super) fn declare_tag(&mut self, tag: &Tag, is_alone: bool, access: Access) -> Result<()> {
        match tag {
            Tag::Class(class) => self.declare_class(class, is_alone, access),
            Tag::Enum(enumeration) => self.declare_enum(enumeration, access),
        }
    }

    fn open_namespace(&mut self, parent: ScopeId, name: Word, is_inline: bool) -> ScopeId {
        // All the unnamed namespaces of one unit are one.
        let unit = self.scopes.unit(name.index) as u32;
        let symbol = if name.symbol.is_invented() { cxx_syntax::Symbol::invented(unit) } else { name.symbol };
        let known = self
            .scopes
            .all(parent, symbol)
            .find_map(|it| if let Entity::Namespace(scope) = it.entity { Some(scope) } else { None });
        let scope = known.unwrap_or_else(|| self.scopes.open(ScopeKind::Namespace(symbol), parent));
        if !self.scopes.all(parent, symbol).any(|it| self.scopes.sees(Sight::Before(name.index), it.since))
            || known.is_none()
        {
            self.scopes.bind(parent, symbol, Binding::new(Entity::Namespace(scope), name.index));
            if is_inline || symbol.is_invented() {
                self.scopes[parent].directives.push((scope, name.index));
            }
        }
        self.scopes[scope].is_inline |= is_inline;
        self.scopes[scope].is_librarys |= !name.at.is_users();
        scope
    }

    fn namespace_named(&mut self, name: &Name) -> Result<ScopeId> {
        match self.resolve(name, Want::Type)?.found.first() {
            Some(Entity::Namespace(scope)) => Ok(*scope),
            _ => {
                let text = self.text(name.last.word.symbol);
                Err(self.invalid(
                    name.last.word.at,
                    say!("`{text}` is not a namespace.", "`{text}` 不是命名空间。"),
                ))
            }
        }
    }

    pub(super) fn declare_typedef(&mut self, declarator: &Declarator, access: Access) -> Result<()> {
        let word = declarator.word();
        if let Some(alignment) = self.alignment(&declarator.layout)? {
            let ty = self.concrete_type(&declarator.ty)?;
            self.require_complete(ty, word.at)?;
            if alignment != self.types.extent(ty).alignment {
                return Err(self.lacking(word.at, "typedef __attribute__((aligned))"));
            }
        }
        self.declare_alias(word, &declarator.ty, access)
    }

    pub(super) fn declare_alias(&mut self, name: Word, ty: &TypeExpr, access: Access) -> Result<()> {
        let defines_class = matches!(ty, TypeExpr::Elaborated(_) | TypeExpr::Qualified(..));
        let (ty, is_dependent) = self.watching(|this| this.concrete_type(ty))?;
        // An unnamed class takes the name of its typedef.
        if let Some(class) = self.types.class(ty).filter(|class| {
            defines_class && self[*class].closure.is_none() && self[*class].name.symbol.is_invented()
        }) {
            self[class].name.symbol = name.symbol;
        }
        self.bind_new(name, Binding { access, is_dependent, ..Binding::new(Entity::Type(ty), name.index) })
    }

    /// Binds a name that the current scope must not have yet.
    pub(super) fn bind_new(&mut self, name: Word, binding: Binding) -> Result<()> {
        let scope = self.context.scope;
        let is_new_tag = matches!(binding.entity, Entity::Type(ty) if match *self.types.shape(ty) {
            Shape::Class(class) => self[class].name.index == name.index,
            Shape::Enum(enumeration) => self[enumeration].name.index == name.index,
            _ => false,
        });
        for earlier in self.own(scope, name.symbol, Sight::Before(name.index), Want::Any) {
            // A variable or a function hides a class of its scope, whichever comes first ([basic.scope.hiding]/2).
            if is_new_tag
                && !self.scopes.is_librarys(earlier.since)
                && matches!(earlier.entity, Entity::Global(_) | Entity::Function(_))
            {
                self.scopes.bind(scope, name.symbol, binding);
                self.scopes.bind(scope, name.symbol, earlier);
                return Ok(());
            }
            let is_tag = |entity: &Entity| matches!(entity, Entity::Type(ty) if matches!(self.types.shape(*ty), Shape::Class(_) | Shape::Enum(_)));
            let may_coexist = matches!(earlier.entity, Entity::Poison(_))
                || (matches!(earlier.entity, Entity::Type(_)) && is_same(&earlier.entity, &binding.entity))
                || (is_tag(&earlier.entity) && !matches!(binding.entity, Entity::Type(_)))
                || (self.scopes.is_librarys(earlier.since) && !matches!(earlier.entity, Entity::Variable(_)));
            if !may_coexist && name.at.is_users() {
                return Err(self.redeclared(name, self.source.token(earlier.since).at));
            }
        }
        self.scopes.bind(scope, name.symbol, binding);
        Ok(())
    }

    #[cold]
    pub(super) fn redeclared(&self, name: Word, earlier: Position) -> Failure {
        let text = self.text(name.symbol);
        let failure = self.invalid(name.at, say!("`{text}` is already declared.", "`{text}` 已经声明过了。"));
        if earlier.is_users() {
            failure.note(earlier, say!("This is the earlier declaration.", "此处是先前的声明。"))
        } else {
            failure
        }
    }

    fn declare_using(&mut self, name: &Name, scope: ScopeId, access: Access) -> Result<()> {
        let word = name.last.word;
        let is_constructor = name.qualifiers.last().is_some_and(|part| part.word.symbol == word.symbol)
            && self.scopes.class(scope).is_some();
        let (bindings, is_dependent) = self.watching(|this| match is_constructor {
            true => {
                let base = this.qualifier(name)?.unwrap_or(scope);
                let is_written = |it: &Binding| !matches!(it.entity, Entity::Function(function) if this[function].declarations.is_empty());
                Ok(this.own(base, sym::CONSTRUCTOR, Sight::Unit(word.index), Want::Any).into_iter().filter(is_written).collect())
            }
            false => Ok(this.resolve(name, Want::Any)?.found.bindings),
        })?;
        let symbol = if is_constructor { sym::CONSTRUCTOR } else { word.symbol };
        for binding in bindings {
            let is_known = |it: &Binding| {
                is_same(&it.entity, &binding.entity) && self.scopes.sees(Sight::Before(word.index), it.since)
            };
            if !self.scopes.all(scope, symbol).any(is_known) {
                let access = if is_constructor { binding.access } else { access };
                self.scopes.bind(
                    scope,
                    symbol,
                    Binding { entity: binding.entity, since: word.index, access, is_dependent },
                );
            }
        }
        Ok(())
    }

    fn static_assertion(&mut self, at: Position, condition: &tree::Expr, message: &[u8]) -> Result<()> {
        let value = self.for_constant(|this| this.expr(condition).and_then(|value| this.condition(value)))?;
        if self.required_constant(value)? != 0 {
            return Ok(());
        }
        let text = if message.is_empty() {
            self.source.spell(condition.span)
        } else {
            String::from_utf8_lossy(message).into()
        };
        Err(self.failure(
            Kind::Compile,
            at,
            say!("A static_assert fails: {text}", "static_assert 不成立：{text}"),
        ))
    }

    fn pragma_pack(&mut self, span: Span) -> Result<()> {
        let source = self.source.clone();
        let tokens = source.tokens(span);
        let has = |word: &str| tokens.iter().any(|token| source.text(token.symbol) == word);
        let limit = tokens.iter().find_map(|token| cxx_syntax::literal::number(source.text(token.symbol)));
        let current = self.packing.last().copied().filter(|_| has("push"));
        if !has("push") {
            self.packing.pop();
        }
        if !has("pop") {
            self.packing.push(
                limit
                    .map(|(_, limit)| limit)
                    .or(current)
                    .filter(|limit| limit.is_power_of_two())
                    .unwrap_or(0),
            );
        }
        Ok(())
    }

    fn declare_enum(&mut self, specifier: &EnumSpecifier, access: Access) -> Result<()> {
        let word = specifier.name.last.word;
        let home = self.qualifier(&specifier.name)?.unwrap_or(self.context.scope);
        let fixed = match &specifier.underlying {
            Some(ty) => {
                let ty = self.concrete_type(ty)?;
                let integer = ty.arithmetic().filter(|it| !scalar_of(*it).is_float());
                Some(integer.ok_or_else(|| {
                    self.invalid(
                        word.at,
                        say!("An enumeration's type must be an integer.", "枚举的底层类型必须是整数类型。"),
                    )
                })?)
            }
            None => specifier.is_scoped.then_some(Arithmetic::Int),
        };
        let earlier = self.own(home, word.symbol, Sight::Before(word.index), Want::Type);
        let earlier = earlier
            .first()
            .and_then(|it| if let Entity::Type(ty) = it.entity { self.types.enumeration(ty) } else { None });
        let id = match earlier.filter(|it| self[*it].values.is_empty() || specifier.enumerators.is_none()) {
            Some(id) => id,
            None => {
                let id = EnumId(self.enums.len() as u32);
                let scope = self.scopes.open(ScopeKind::Enum(id), home);
                let underlying = fixed.unwrap_or(Arithmetic::Long);
                let promoted = underlying.max(Arithmetic::Int);
                self.enums.push(Enumeration {
                    name: word,
                    scope,
                    is_scoped: specifier.is_scoped,
                    is_fixed: fixed.is_some(),
                    promoted,
                    values: Vec::new(),
                });
                self.types.underlying.push(underlying);
                let ty = self.types.intern(Shape::Enum(id));
                self.bind_new(word, Binding { access, ..Binding::new(Entity::Type(ty), word.index) })?;
                id
            }
        };
        let Some(enumerators) = &specifier.enumerators else { return Ok(()) };
        self.declare_enumerators(id, enumerators, access)?;
        if specifier.is_packed && fixed.is_none() {
            let is_signed = scalar_of(self.types.underlying[id.0 as usize]).is_signed();
            let narrow = if is_signed {
                [Arithmetic::SignedChar, Arithmetic::Short]
            } else {
                [Arithmetic::UnsignedChar, Arithmetic::UnsignedShort]
            };
            let holds_all = |integer: &Arithmetic| {
                self[id].values.iter().all(|value| scalar_of(*integer).wrap(value.1) == value.1)
            };
            if let Some(integer) = narrow.into_iter().find(holds_all) {
                self.types.underlying[id.0 as usize] = integer;
            }
        }
        Ok(())
    }

    fn declare_enumerators(
        &mut self,
        id: EnumId,
        enumerators: &[(Word, Option<tree::Expr>)],
        access: Access,
    ) -> Result<()> {
        let scope = self[id].scope;
        let ty = self.types.intern(Shape::Enum(id));
        let underlying = self.types.underlying[id.0 as usize];
        // Until the `}`, an enumerator is an integer.
        let inner = self.scopes.open(ScopeKind::Block, self.context.scope);
        let mut values: Vec<i128> = Vec::with_capacity(enumerators.len());
        for (word, written) in enumerators {
            let value = match written {
                Some(written) => self.within(Context { scope: inner, ..self.context }, |this| {
                    this.constant_integer(written)
                })?,
                None => values.last().map_or(0, |last| last + 1),
            };
            let early = if self[id].is_fixed { underlying } else { narrowest(value, value) };
            if self[id].is_fixed && !holds(underlying, value) {
                let name = self.spell(Type::of(underlying));
                return Err(self.invalid(
                    word.at,
                    say!(
                        "The value {value} does not fit in `{name}`.",
                        "值 {value} 超出了 `{name}` 的范围。"
                    ),
                ));
            }
            self.scopes.bind(
                inner,
                word.symbol,
                Binding::new(Entity::Constant(Type::of(early), value as u64), 0),
            );
            self.scopes.bind(
                scope,
                word.symbol,
                Binding::new(Entity::Constant(ty, value as u64), word.index),
            );
            values.push(value);
        }
        if !self[id].is_fixed {
            let least = values.iter().copied().min().unwrap_or(0);
            let promoted = narrowest(least, values.iter().copied().max().unwrap_or(0));
            self[id].promoted = promoted;
            self.types.underlying[id.0 as usize] =
                if promoted == Arithmetic::Int && least >= 0 { Arithmetic::UnsignedInt } else { promoted };
        }
        for ((word, _), value) in enumerators.iter().zip(values) {
            self[id].values.push((word.symbol, value as u64));
            if !self[id].is_scoped {
                self.bind_new(
                    *word,
                    Binding { access, ..Binding::new(Entity::Constant(ty, value as u64), word.index) },
                )?;
            }
        }
        Ok(())
    }
}

pub(super) fn holds(integer: Arithmetic, value: i128) -> bool {
    let scalar = scalar_of(integer);
    let bits = scalar.wrap(value as u64);
    value == if scalar.is_signed() { (bits as i64).into() } else { i128::from(bits) }
}

/// The first promoted type that holds both values.
fn narrowest(least: i128, most: i128) -> Arithmetic {
    let types = [Arithmetic::Int, Arithmetic::UnsignedInt, Arithmetic::Long];
    types.into_iter().find(|it| holds(*it, least) && holds(*it, most)).unwrap_or(Arithmetic::UnsignedLong)
}

/// The names that a declaration would bind. A class or an enumeration comes first.
pub(super) fn declared_names(declaration: &Declaration) -> Vec<Word> {
    let of_declarator = |declarator: &Rc<Declarator>| {
        declarator.bindings.iter().copied().chain(declarator.name.identifier()).collect::<Vec<_>>()
    };
    match declaration {
        Declaration::Simple { tag, declarators } => {
            let tag = tag.as_ref().map(|tag| match tag {
                Tag::Class(class) => class.name.last.word,
                Tag::Enum(enumeration) => enumeration.name.last.word,
            });
            tag.into_iter().chain(declarators.iter().flat_map(of_declarator)).collect()
        }
        Declaration::Template { declaration, .. } => declared_names(declaration),
        Declaration::Alias { name, .. } | Declaration::NamespaceAlias { name, .. } => [*name].into(),
        Declaration::Using(names) => names.iter().map(|used| used.name.last.word).collect(),
        Declaration::Broken(broken) => broken.names.clone(),
        _ => Vec::new(),
    }
}
