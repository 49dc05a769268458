//! Rules for declarations whose breach leaves their meaning plain. Each is reported, and the declaration still counts.

use alloc::rc::Rc;
use alloc::vec::Vec;

use cxx_base::diagnostic::Wording;
use cxx_base::{Position, say};
use cxx_syntax::tree::{
    Arithmetic, Declarator, Initializer, Qualifiers, Statement, StatementKind, TemplateParameter,
    TemplateParameterKind, TypeExpr, Word,
};
use cxx_vm::FunctionId;

use super::Checker;
use super::declare::declared_names;
use super::entity::{Entity, GlobalId, ScopeId};
use super::failure::Result;
use super::lookup::ScopeKind;
use crate::types::{TemplateId, scalar_of};

impl Checker {
    fn object_to(&mut self, at: Position, message: Wording) -> Result<()> {
        let failure = self.invalid(at, message);
        if at.is_users() { self.report(&failure) } else { Ok(()) }
    }

    fn object_to_second(&mut self, name: Word, first: Position) -> Result<()> {
        let failure = self.redeclared(name, first);
        if name.at.is_users() && first.is_users() { self.report(&failure) } else { Ok(()) }
    }

    /// For a function that is declared in `scope`, and may have an `earlier` declaration ([class.mem]/5,
    /// [class.static.mfct]/2, [dcl.stc], [dcl.fct.default]/4).
    pub(super) fn check_function_declaration(
        &mut self,
        declarator: &Declarator,
        scope: ScopeId,
        earlier: Option<FunctionId>,
    ) -> Result<()> {
        let word = self.declared_function_name(declarator);
        let Some(prototype) = declarator.prototype().filter(|_| word.at.is_users()) else { return Ok(()) };
        let is_member = self.scopes.class(scope).is_some();
        let is_in_class = is_member && !declarator.name.is_qualified();
        let is_static_member = is_member && declarator.specifiers.is_static;
        if is_static_member && self.scopes.class(self.context.scope).is_none() {
            let message =
                say!("`static` is not repeated outside the class.", "在类之外定义成员时不能再写 `static`。");
            self.object_to(word.at, message)?;
        }
        if is_static_member && prototype.qualifiers.cv() != Qualifiers::NONE {
            let message =
                say!("A `static` member function cannot be `const`.", "`static` 成员函数不能是 `const` 的。");
            self.object_to(word.at, message)?;
        }
        if let (true, Some(Entity::Field(class, index))) =
            (is_in_class, self.scopes.latest(scope, word.symbol))
        {
            let field = self[class].fields[index].name;
            if self[class].scope == scope {
                self.object_to_second(word, field.at)?;
            }
        }
        let Some(earlier) = earlier else {
            let mut from_first_default = prototype.parameters.iter().skip_while(|it| it.default.is_none());
            let Some(bare) = from_first_default.find(|it| it.default.is_none() && it.pack.is_none()) else {
                return Ok(());
            };
            let message = say!(
                "This parameter needs a default argument, as one before it has one.",
                "这个形参必须有默认实参，因为它前面的形参有。"
            );
            return self.object_to(bare.name.at, message);
        };
        let is_for_same_side = self[earlier].side.is_device() == declarator.specifiers.is_device;
        if is_in_class && is_for_same_side && self.signature(earlier).is_ok() {
            let first = self[earlier].name.at;
            self.object_to_second(word, first)?;
        }
        Ok(())
    }

    /// [class.static.data]/3.
    pub(super) fn check_static_member(&mut self, declarator: &Declarator) -> Result<()> {
        let specifiers = &declarator.specifiers;
        let is_exempt = specifiers.is_inline || specifiers.is_constexpr || !declarator.word().at.is_users();
        if is_exempt || matches!(declarator.initializer, Initializer::None) {
            return Ok(());
        }
        let Ok(Some(ty)) = self.type_ahead(declarator) else { return Ok(()) };
        let is_integer = ty.arithmetic().is_some_and(|it| !scalar_of(it).is_float())
            || self.types.enumeration(ty).is_some();
        if is_integer && ty.is_const() {
            return Ok(());
        }
        let message = say!(
            "A `static` member with its value in the class has to be `constexpr`, `inline` or a `const` integer.",
            "在类内初始化的 `static` 成员必须是 `constexpr`、`inline` 或 `const` 整数。"
        );
        self.object_to(declarator.word().at, message)
    }

    /// All declarations of a variable give it one type ([basic.link]/10).
    pub(super) fn check_same_type(
        &mut self,
        global: GlobalId,
        declarator: &Declarator,
        scope: ScopeId,
    ) -> Result<()> {
        let first = self[global].written.clone();
        let theirs = self.in_scope(first.scope, |this| this.type_ahead(&first.declarator));
        match (theirs, self.in_scope(scope, |this| this.type_ahead(declarator))) {
            (Ok(Some(theirs)), Ok(Some(mine))) if theirs != mine => {
                self.object_to_second(declarator.word(), first.declarator.word().at)
            }
            _ => Ok(()),
        }
    }

    /// [temp.param]/7.
    pub(super) fn check_template_header(&mut self, header: &[TemplateParameter]) -> Result<()> {
        let is_float = |parameter: &&TemplateParameter| matches!(&parameter.kind, TemplateParameterKind::Value(ty) if matches!(**ty, TypeExpr::Arithmetic(Arithmetic::Float | Arithmetic::Double)));
        let Some(parameter) = header.iter().find(is_float) else { return Ok(()) };
        let message = say!(
            "A template's value parameter cannot be a floating-point number in C++17.",
            "在 C++17 中，非类型模板形参不能是浮点数。"
        );
        self.object_to(parameter.name.at, message)
    }

    /// For a further declaration of a template ([temp.param]/12).
    pub(super) fn check_template_defaults(
        &mut self,
        template: TemplateId,
        header: &[TemplateParameter],
    ) -> Result<()> {
        let is_repeated = |(index, parameter): &(usize, &TemplateParameter)| {
            let mut earlier = self[template].forms.iter().filter_map(|form| form.header.get(*index));
            parameter.default.is_some() && earlier.any(|it| it.default.is_some() && it.name.at.is_users())
        };
        let Some((_, parameter)) = header.iter().enumerate().find(is_repeated) else { return Ok(()) };
        let message = say!("This parameter has a default argument already.", "这个形参已经有默认实参了。");
        self.object_to(parameter.name.at, message)
    }

    /// A variable may not be named like a parameter of its function's template ([temp.local]/6).
    pub(super) fn check_hides_no_parameter(&mut self, name: Word) -> Result<()> {
        let hides = self
            .scopes
            .enclosing(self.context.scope)
            .take_while(|scope| self.scopes.class(*scope).is_none())
            .any(|scope| {
                self.scopes[scope].kind == ScopeKind::Template
                    && self.scopes.latest(scope, name.symbol).is_some()
            });
        if !hides {
            return Ok(());
        }
        let text = self.text(name.symbol);
        self.object_to(
            name.at,
            say!("`{text}` is the name of a template parameter.", "`{text}` 与模板形参同名。"),
        )
    }

    /// A loop's body may not declare the loop's own variable again ([basic.scope.block]/4).
    pub(super) fn check_loop_variables(&mut self, first: &Statement, body: &Statement) -> Result<()> {
        let (StatementKind::Declaration(own), StatementKind::Block(statements)) = (&first.kind, &body.kind)
        else {
            return Ok(());
        };
        let own = declared_names(own);
        for statement in statements {
            let StatementKind::Declaration(declaration @ cxx_syntax::tree::Declaration::Simple { .. }) =
                &statement.kind
            else {
                continue;
            };
            for name in declared_names(declaration) {
                if let Some(earlier) = own.iter().find(|it| it.symbol == name.symbol) {
                    self.object_to_second(name, earlier.at)?;
                }
            }
        }
        Ok(())
    }

    /// One `auto` stands for one type in all the variables that it has just declared ([dcl.spec.auto]/7).
    pub(super) fn check_one_auto(&mut self, declarators: &[Rc<Declarator>]) -> Result<()> {
        let deduced = |declarator: &Rc<Declarator>| match self
            .scopes
            .latest(self.context.scope, declarator.word().symbol)
        {
            Some(Entity::Variable(variable)) if matches!(*declarator.ty, TypeExpr::Auto) => {
                Some((self[variable].ty, declarator.word().at))
            }
            _ => None,
        };
        let all: Vec<_> = declarators.iter().filter_map(deduced).collect();
        let Some(&(other, at)) = all.iter().find(|it| it.0 != all[0].0) else { return Ok(()) };
        let first = self.spell(all[0].0);
        let second = self.spell(other);
        let message = say!(
            "`auto` is `{first}` earlier in this declaration, and `{second}` here.",
            "在这条声明中，`auto` 先被推导为 `{first}`，此处却是 `{second}`。"
        );
        self.object_to(at, message)
    }
}
