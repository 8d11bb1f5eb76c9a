//! Resolves C types, and collects the enums, bitfields and structs among them.

use super::names::{self, Scope};
use super::ty::{Integer, Property, Type};
use super::values::{self, NamedValue};
use crate::c;
use crate::facts::{Fact, Facts, Kind, Member, Source};
use crate::input::{Place, Result};
use crate::spec::Spec;
use serde::Serialize;
use std::collections::BTreeMap;

/// Deeper than this, types define one another in a circle.
const MAX_DEPTH: usize = 16;
/// Longer arrays would not fit an answer.
const MAX_LENGTH: usize = 4096;

/// An enum or a bitfield.
#[derive(Serialize)]
pub struct Named {
    pub c_name: String,
    pub name: String,
    pub values: Vec<NamedValue>,
    pub retired: bool,
    pub base: Type,
    is_flags: bool,
    prefix: String,
    or_error: bool,
}

#[derive(Serialize)]
pub struct Struct {
    pub c_name: String,
    pub name: String,
    pub fields: Vec<Field>,
    /// Whether it can derive `Copy`, and whether `Eq` and `Hash`.
    is_copy: bool,
    is_eq: bool,
    /// What its members may hold.
    pub values: Vec<NamedValue>,
    pub retired: bool,
}

#[derive(Serialize)]
pub struct Field {
    pub c_name: String,
    /// `None` for padding.
    pub name: Option<String>,
    pub ty: Type,
    c_type: String,
}

/// Resolving a type also adds its declaration to `named` or `structs`.
pub struct Types<'a> {
    facts: &'a Facts,
    spec: &'a Spec,
    scope: Scope,
    depth: usize,
    /// Whether the declarations will be thrown away, so that listing constants is wasted.
    is_peeking: bool,
    pub named: BTreeMap<String, Named>,
    pub structs: BTreeMap<String, Struct>,
}

impl<'a> Types<'a> {
    pub fn new(facts: &'a Facts, spec: &'a Spec) -> Self {
        Self {
            facts,
            spec,
            scope: Scope::new(&["Constant", "Field", "Names", "String", "Type", "Vec", "Width"]),
            depth: 0,
            is_peeking: false,
            named: BTreeMap::new(),
            structs: BTreeMap::new(),
        }
    }

    pub fn resolve(&mut self, c_type: &str, at: &Place) -> Result<Type> {
        if self.depth == MAX_DEPTH {
            return Err(at.error(format!("the type `{c_type}` contains itself")));
        }
        self.depth += 1;
        let resolved = self.look_up(c_type, at);
        self.depth -= 1;
        resolved
    }

    fn look_up(&mut self, c_type: &str, at: &Place) -> Result<Type> {
        if let Some(builtin) = Type::builtin(c_type) {
            return Ok(builtin);
        }
        if let Some(open) = c_type.strip_suffix(']')
            && let Some((element, length)) = open.split_once('[')
        {
            return self.array(element, length, at);
        }
        if let Some(fact) = self.facts.get(c_type) {
            match &fact.kind {
                Kind::Struct(members) => return self.structure(c_type, fact, members),
                Kind::Typedef(base) => return self.typedef(c_type, fact, base),
                _ => {}
            }
        }
        Err(at.error(format!("unknown type `{c_type}`")))
    }

    /// A list of names, each followed by its value, whose words have the type `c_type[]`.
    pub fn properties(&mut self, c_type: &str, at: &Place) -> Result<Type> {
        let Some(element) = c_type.strip_suffix("[]") else {
            return Err(at.error("`pairs` needs a list type"));
        };
        let word = self.resolve(element, at)?;
        let mut properties = Vec::new();
        for (name, _, constant) in values::constants_of(element, self.facts, self.spec) {
            if let Some(line) = self.spec.properties.get(name) {
                let ty = self.resolve(&line.c_type, &line.at)?;
                properties.push(Property {
                    name: constant.value,
                    c_type: line.c_type.clone(),
                    ty,
                    until: line.until,
                });
            }
        }
        Ok(Type::Properties(word.into(), properties))
    }

    fn array(&mut self, element: &str, length: &str, at: &Place) -> Result<Type> {
        if length.is_empty() {
            return Ok(Type::List(self.resolve(element, at)?.into()));
        }
        let count = c::integer(length).or_else(|| self.facts.value(length)).unwrap_or(0);
        let Ok(count @ 1..=MAX_LENGTH) = usize::try_from(count) else {
            return Err(at.error(format!("`{length}` is not an array's length")));
        };
        Ok(match (element, count) {
            ("char", _) => Type::Text(Some(count)),
            ("cl_uchar", 16) => Type::Uuid,
            ("cl_uchar", _) => Type::Bytes(Some(count)),
            _ => Type::Array(self.resolve(element, at)?.into(), count),
        })
    }

    fn structure(&mut self, c_name: &str, fact: &Fact, members: &[Member]) -> Result<Type> {
        let name = names::type_name(c_name);
        if self.structs.contains_key(c_name) {
            return Ok(Type::Struct(name));
        }
        let mut scope = Scope::new(&[]);
        let mut fields = Vec::new();
        for member in members {
            let field_name = match member.name.as_str() {
                "_" => None,
                name => Some(scope.claim(names::field(name), name, &fact.at)?),
            };
            fields.push(Field {
                c_name: member.name.clone(),
                name: field_name,
                ty: self.resolve(&member.c_type, &fact.at)?,
                c_type: member.c_type.clone(),
            });
        }
        let declaration = Struct {
            c_name: c_name.to_owned(),
            name: self.scope.claim(name.clone(), c_name, &fact.at)?,
            is_copy: fields.iter().all(|field| self.is_copy(&field.ty)),
            is_eq: fields.iter().all(|field| self.is_eq(&field.ty)),
            fields,
            values: values::values_of(c_name, Integer::Unsigned(32), self.facts, self.spec)?,
            retired: fact.source == Source::Retired,
        };
        self.structs.insert(c_name.to_owned(), declaration);
        Ok(Type::Struct(name))
    }

    fn is_copy(&self, ty: &Type) -> bool {
        match ty {
            Type::Array(item, _) => self.is_copy(item),
            Type::Struct(name) => self.structs.values().any(|it| it.name == *name && it.is_copy),
            Type::Text(_) | Type::NameVersion | Type::Bytes(None) => false,
            Type::List(_) | Type::Strings | Type::Binaries => false,
            _ => true,
        }
    }

    fn is_eq(&self, ty: &Type) -> bool {
        match ty {
            Type::Array(item, _) | Type::List(item) => self.is_eq(item),
            Type::Struct(name) => self.structs.values().any(|it| it.name == *name && it.is_eq),
            _ => *ty != Type::Float,
        }
    }

    /// A bitfield, or an integer with constants, is a new type. Any other typedef is its base.
    fn typedef(&mut self, c_name: &str, fact: &Fact, base_name: &str) -> Result<Type> {
        if base_name == "void*" {
            return Ok(Type::Handle(c_name.to_owned()));
        }
        let base = self.resolve(base_name, &fact.at)?;
        let has_values = !values::constants_of(c_name, self.facts, self.spec).is_empty();
        let name = names::type_name(c_name);
        let (ty, integer) = match base {
            Type::Integer(integer) if base_name == "cl_bitfield" => (Type::Flags(name), integer),
            Type::Flags(_) if has_values => (Type::Flags(name), Integer::Unsigned(64)),
            Type::Integer(integer) | Type::Enum(_, integer) if has_values => {
                (Type::Enum(name, integer), integer)
            }
            _ => return Ok(base),
        };
        if !self.is_peeking && !self.named.contains_key(c_name) {
            let prefix = self.spec.types.get(c_name).and_then(|line| line.prefixes.first());
            let declaration = Named {
                or_error: self.spec.types.get(c_name).is_some_and(|line| line.or_error),
                prefix: prefix.map_or("CL_", String::as_str).to_owned(),
                c_name: c_name.to_owned(),
                name: self.scope.claim(names::type_name(c_name), c_name, &fact.at)?,
                values: values::values_of(c_name, integer, self.facts, self.spec)?,
                retired: fact.source == Source::Retired,
                base: Type::Integer(integer),
                is_flags: matches!(ty, Type::Flags(_)),
            };
            self.named.insert(c_name.to_owned(), declaration);
        }
        Ok(ty)
    }
}

/// Resolves a type without declaring it in the bindings, as a parameter's needs no declaration.
pub fn peek(c_type: &str, at: &Place, facts: &Facts, spec: &Spec) -> Result<Type> {
    Types { is_peeking: true, ..Types::new(facts, spec) }.resolve(c_type, at)
}
