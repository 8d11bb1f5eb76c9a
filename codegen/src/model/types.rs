//! Resolves C types, and collects the enums, bitfields and structs among them.

use super::names::{self, Scope};
use super::origins;
use crate::c;
use crate::facts::{self, Fact, Facts, Kind, Member};
use crate::input::{Place, Result};
use crate::spec::{Spec, TypeLine};
use serde::Serialize;
use std::collections::BTreeMap;

/// Deeper than this, types define one another in a circle.
const MAX_DEPTH: usize = 16;
/// Longer arrays would not fit an answer.
const MAX_LENGTH: i128 = 4096;

/// A C type in the bindings' two forms.
#[derive(Clone, PartialEq, Serialize)]
pub struct Type {
    /// What a typed query returns.
    pub rust: String,
    /// An expression of `cl_info::Type`, for the table.
    pub row: String,
}

impl Type {
    pub fn new(rust: impl Into<String>, row: impl Into<String>) -> Self {
        let (rust, row) = (rust.into(), row.into());
        Self { rust, row }
    }
}

/// An enum or a bitfield.
#[derive(Serialize)]
pub struct Named {
    pub c_name: String,
    pub name: String,
    pub is_flags: bool,
    pub base: Type,
    pub values: Vec<NamedValue>,
}

#[derive(Serialize)]
pub struct NamedValue {
    pub c_name: String,
    name: String,
    literal: String,
    label: String,
    origin: String,
}

#[derive(Serialize)]
pub struct Struct {
    pub c_name: String,
    pub name: String,
    fields: Vec<Field>,
}

#[derive(Serialize)]
struct Field {
    c_name: String,
    /// Empty for padding.
    name: String,
    c_type: String,
    ty: Type,
}

pub struct Types<'a> {
    facts: &'a Facts,
    spec: &'a Spec,
    scope: Scope,
    depth: usize,
    pub named: BTreeMap<String, Named>,
    pub structs: BTreeMap<String, Struct>,
}

fn builtin(c_type: &str) -> Option<Type> {
    let (rust, row) = match c_type {
        "cl_bool" => ("bool", "Type::Bool"),
        "cl_uchar" => ("u8", "Type::Unsigned(Width::Bits8)"),
        "cl_ushort" => ("u16", "Type::Unsigned(Width::Bits16)"),
        "cl_uint" => ("u32", "Type::Unsigned(Width::Bits32)"),
        "cl_ulong" | "cl_bitfield" | "cl_properties" => ("u64", "Type::Unsigned(Width::Bits64)"),
        "size_t" => ("usize", "Type::Unsigned(Width::Pointer)"),
        "cl_char" => ("i8", "Type::Signed(Width::Bits8)"),
        "cl_short" => ("i16", "Type::Signed(Width::Bits16)"),
        "cl_int" => ("i32", "Type::Signed(Width::Bits32)"),
        "cl_long" => ("i64", "Type::Signed(Width::Bits64)"),
        "intptr_t" => ("i64", "Type::Signed(Width::Pointer)"),
        "cl_float" => ("f32", "Type::Float"),
        "cl_version" | "cl_version_khr" => ("crate::Version", "Type::Version"),
        "cl_name_version" | "cl_name_version_khr" => ("crate::NameVersion", "Type::NameVersion"),
        "void*" => ("crate::Handle", "Type::Handle(\"void*\")"),
        "char[]" => ("String", "Type::Text(None)"),
        "cl_uchar[]" => ("Vec<u8>", "Type::Bytes(None)"),
        "char*[]" => ("Vec<String>", "Type::Strings"),
        "cl_uchar*[]" => ("Vec<Vec<u8>>", "Type::Binaries"),
        _ => return None,
    };
    Some(Type::new(rust, row))
}

impl<'a> Types<'a> {
    pub fn new(facts: &'a Facts, spec: &'a Spec) -> Self {
        Self {
            facts,
            spec,
            scope: Scope::new(&["Constant", "Field", "Names", "String", "Type", "Vec", "Width"]),
            depth: 0,
            named: BTreeMap::new(),
            structs: BTreeMap::new(),
        }
    }

    pub fn resolve(&mut self, c_type: &str, at: &Place) -> Result<Type> {
        if self.depth == MAX_DEPTH {
            return Err(at.error(format!("the type `{c_type}` contains itself")));
        }
        self.depth += 1;
        let array = c_type.strip_suffix(']').and_then(|open| open.split_once('['));
        let resolved = match (builtin(c_type), array, self.facts.get(c_type)) {
            (Some(builtin), ..) => Ok(builtin),
            (_, Some((element, length)), _) => self.array(element, length, at),
            (.., Some(fact @ Fact { kind: Kind::Struct(members), .. })) => {
                self.structure(c_type, fact, members)
            }
            (.., Some(fact @ Fact { kind: Kind::Typedef(base), .. })) => {
                self.typedef(c_type, fact, base)
            }
            _ => Err(at.error(format!("unknown type `{c_type}`"))),
        };
        self.depth -= 1;
        resolved
    }

    /// A list of names, each followed by its value, whose words have the type `c_type[]`.
    pub fn properties(&mut self, c_type: &str, at: &Place) -> Result<Type> {
        let not_a_list = || at.error("`pairs` needs a list type");
        let element = c_type.strip_suffix("[]").ok_or_else(not_a_list)?;
        let word = self.resolve(element, at)?;
        let values = self.named.get(element).map(|named| &named.values[..]);
        let names: Vec<_> = values.into_iter().flatten().map(|v| v.c_name.clone()).collect();
        let mut rows = String::new();
        for name in names {
            if let (Some(line), Some(id)) =
                (self.spec.properties.get(&name), self.facts.value(&name))
            {
                let value = self.resolve(&line.c_type, &line.at)?.row;
                rows += &format!("crate::Property::new({id:#X}, {value}, {:?}),", line.until);
            }
        }
        let row = format!("Type::Properties(&{}, &[{rows}])", word.row);
        Ok(Type::new("crate::Properties", row))
    }

    fn array(&mut self, element: &str, length: &str, at: &Place) -> Result<Type> {
        if length.is_empty() {
            let Type { rust, row } = self.resolve(element, at)?;
            return Ok(Type::new(format!("Vec<{rust}>"), format!("Type::List(&{row})")));
        }
        let count = c::integer(length).or_else(|| self.facts.value(length));
        let count = count.filter(|count| (1..=MAX_LENGTH).contains(count));
        let count =
            count.ok_or_else(|| at.error(format!("`{length}` is not an array's length")))?;
        Ok(match (element, count) {
            ("char", _) => Type::new("String", format!("Type::Text(Some({count}))")),
            ("cl_uchar", 16) => Type::new("crate::Uuid", "Type::Uuid"),
            ("cl_uchar", _) => {
                Type::new(format!("[u8; {count}]"), format!("Type::Bytes(Some({count}))"))
            }
            _ => {
                let Type { rust, row } = self.resolve(element, at)?;
                Type::new(format!("[{rust}; {count}]"), format!("Type::Array(&{row}, {count})"))
            }
        })
    }

    fn structure(&mut self, c_name: &str, fact: &Fact, members: &[Member]) -> Result<Type> {
        let name = names::type_name(c_name);
        if !self.structs.contains_key(c_name) {
            let mut scope = Scope::new(&[]);
            let mut fields = Vec::new();
            for member in members {
                fields.push(Field {
                    c_name: member.name.clone(),
                    name: match member.name.as_str() {
                        "_" => String::new(),
                        name => scope.claim(names::field(name), name, &fact.at)?,
                    },
                    c_type: member.c_type.clone(),
                    ty: self.resolve(&member.c_type, &fact.at)?,
                });
            }
            let name = self.scope.claim(name.clone(), c_name, &fact.at)?;
            let c_name = c_name.to_owned();
            self.structs.insert(c_name.clone(), Struct { c_name, name, fields });
        }
        let path = format!("types::{name}");
        Ok(Type::new(&path, format!("Type::Struct({path}::FIELDS)")))
    }

    fn typedef(&mut self, c_name: &str, fact: &Fact, base_name: &str) -> Result<Type> {
        if base_name == "void*" {
            return Ok(Type::new("crate::Handle", format!("Type::Handle({c_name:?})")));
        }
        let base = self.resolve(base_name, &fact.at)?;
        let (name, is_flags) = (names::type_name(c_name), base_name == "cl_bitfield");
        if !self.named.contains_key(c_name) {
            let is_integer = base.rust.starts_with(['u', 'i']);
            let values = if is_integer { self.values(c_name, &base)? } else { Vec::new() };
            if values.is_empty() && !is_flags {
                return Ok(base);
            }
            let name = self.scope.claim(name.clone(), c_name, &fact.at)?;
            let c_name = c_name.to_owned();
            self.named.insert(c_name.clone(), Named { c_name, name, is_flags, base, values });
        }
        let (path, variant) = (format!("types::{name}"), if is_flags { "Flags" } else { "Enum" });
        Ok(Type::new(&path, format!("Type::{variant}({path}::NAMES)")))
    }

    /// The constants of a type, by number. Where two share one, the first is printed.
    fn values(&self, c_name: &str, base: &Type) -> Result<Vec<NamedValue>> {
        let no_line = TypeLine::default();
        let line = self.spec.types.get(c_name).unwrap_or(&no_line);
        let mut members: Vec<_> = self.facts.constants().collect();
        members.retain(|(name, _, constant)| {
            let is_added = |added: &String| added == name || constant.groups.contains(added);
            constant.groups.contains(c_name) || line.values.iter().any(is_added)
        });
        members.sort_by_key(|(_, fact, c)| (c.value.unsigned_abs(), origins::seniority(fact)));
        let mut scope = Scope::new(&["NAMES"]);
        let mut values = Vec::new();
        for (member, fact, constant) in members {
            if !fits(constant.value, &base.rust) {
                return Err(fact.at.error(format!("{member} does not fit {c_name}")));
            }
            let name = scope.claim(names::stem(member, &line.prefixes), member, &fact.at)?;
            values.push(NamedValue {
                c_name: member.to_owned(),
                label: format!("{:?}", names::label(&name, &self.spec.overview)),
                name,
                literal: facts::literal(constant.value),
                origin: origins::describe(fact),
            });
        }
        Ok(values)
    }
}

fn fits(value: i128, rust_integer: &str) -> bool {
    let bits: u32 = rust_integer[1..].parse().unwrap_or(32);
    match rust_integer.starts_with('i') {
        true => (-(1 << (bits - 1))..1 << (bits - 1)).contains(&value),
        false => (0..1 << bits).contains(&value),
    }
}
