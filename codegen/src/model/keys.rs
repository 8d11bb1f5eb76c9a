//! A placed key with its Rust names, its type and its documentation.

use super::names::{self, Scope};
use super::placement::{Placed, PlacedName};
use super::policy::Policy;
use super::row::{self, Handling, Provenance};
use super::ty::Type;
use super::types::Types;
use super::{origins, prose};
use crate::input::Result;
use crate::spec::{Fetch, KeyLine, Returns, Spec};
use heck::ToUpperCamelCase;
use serde::Serialize;

#[derive(Serialize)]
pub struct Key {
    pub number: u32,
    /// The number as a hex literal.
    pub id: String,
    /// The name that dumps use, then its aliases.
    pub names: Vec<Name>,
    /// `None` leaves it to be read as bytes.
    pub ty: Option<Type>,
    /// Why it has no type, where `spec/` says.
    pub reason: Option<String>,
    /// As a string literal.
    pub meaning: Option<String>,
    link: String,
    /// The lines of documentation that say what a conformant device answers.
    pub guarantees: String,
    provenance: Provenance,
    pub handling: Handling,
    #[serde(skip)]
    pub policy: Policy,
}

#[derive(Serialize)]
pub struct Name {
    pub c_name: String,
    pub variant: String,
    pub constant: String,
    pub method: String,
    /// The method that gives the items, if its text is a list.
    pub list_method: Option<String>,
    pub retired: bool,
    /// The core version that deprecated this name.
    deprecated: Option<(u8, u8)>,
    doc: String,
}

/// Builds the keys of one command.
pub struct Builder<'a> {
    pub command: &'a str,
    pub key_type: &'a str,
    pub prefixes: &'a [String],
    pub spec: &'a Spec,
    pub placed: &'a [Placed<'a>],
}

impl Builder<'_> {
    pub fn build(&self, types: &mut Types) -> Result<Vec<Key>> {
        // Variants, constants and methods differ in case, so one scope serves for all three.
        let mut scope = Scope::new(&[
            "ALL", "COMMAND", "KEYS", "assume", "bytes", "get", "items", "iter", "new", "value",
        ]);
        self.placed.iter().map(|key| self.key(key, types, &mut scope)).collect()
    }

    fn key(&self, key: &Placed, types: &mut Types, scope: &mut Scope) -> Result<Key> {
        // The line may know names that this revision lacks.
        let mut known_as: Vec<&str> = key.names.iter().map(|name| name.c_name).collect();
        let (mut ty, mut reason) = (None, None);
        if let Some(line) = key.line {
            known_as.extend(line.names.iter().map(String::as_str));
            match &line.returns {
                Returns::Type(c_type) => ty = Some(type_of(line, c_type, types)?),
                Returns::Unknown { reason: why } => reason = Some(why.clone()),
                Returns::Forbidden | Returns::NotAKey => {}
            }
        }
        let meaning = self.spec.meanings.find(self.key_type, &known_as);
        let names = self.names(key, meaning, scope)?;
        let stem = &names[0].constant;
        let handling = key.line.map(|line| Handling::new(line, self.placed)).transpose()?;
        Ok(Key {
            number: key.id,
            id: row::id_literal(key.id),
            policy: Policy::new(
                key,
                ty.as_ref(),
                &known_as,
                stem,
                self.placed,
                &self.spec.overview,
            )?,
            names,
            ty,
            reason,
            meaning: meaning.map(|text| prose::literal(text, 12)),
            link: origins::link(key.names[0].fact, self.command),
            guarantees: String::new(),
            provenance: Provenance::new(key),
            handling: handling.unwrap_or_default(),
        })
    }

    fn names(&self, key: &Placed, meaning: Option<&str>, scope: &mut Scope) -> Result<Vec<Name>> {
        // A retired key keeps the Rust names that it had.
        let mut rivals = Vec::new();
        for other in self.placed.iter().filter(|other| other.id != key.id) {
            rivals.extend(other.names.iter().filter(|name| name.retired).map(|name| name.c_name));
        }
        let mut names: Vec<Name> = Vec::new();
        for name in &key.names {
            let (c_name, at) = (name.c_name, &name.fact.at);
            let stem = names::stem_beside(c_name, self.prefixes, &rivals);
            // A renamed key may keep its Rust name, which is then not deprecated.
            if let Some(same) = names.iter_mut().find(|other| other.constant == stem) {
                same.retired &= name.retired;
                continue;
            }
            let variant = stem.to_upper_camel_case();
            if variant != stem {
                scope.claim(variant.clone(), c_name, at)?;
            }
            let text = prose::item_doc(meaning, &summary(name, key.line));
            let link = origins::link(name.fact, self.command);
            let method = scope.claim(names::method(c_name, &stem), c_name, at)?;
            let is_split = key.line.is_some_and(|line| line.separator.is_some());
            let list_method = is_split.then(|| scope.claim(format!("{method}_list"), c_name, at));
            names.push(Name {
                method,
                list_method: list_method.transpose()?,
                deprecated: name.constant.deprecated.as_deref().and_then(origins::version),
                c_name: c_name.to_owned(),
                variant,
                constant: scope.claim(stem.clone(), c_name, at)?,
                retired: name.retired,
                doc: format!("{text}\n///\n/// [specification]: {link}"),
            });
        }
        Ok(names)
    }
}

/// A key's C name, type, unit and origin, for its documentation.
fn summary(name: &PlacedName, line: Option<&KeyLine>) -> String {
    let mut text = format!("[`{}`][specification], ", name.c_name);
    match line.map(|line| &line.returns) {
        Some(Returns::Type(c_type)) => text += &format!("a `{c_type}`"),
        _ => text += "as bytes: its type is not known",
    }
    if let Some(words) = line.and_then(|line| line.unit?.words) {
        text += &format!(" in {words}");
    }
    text += &format!(". Origin: {}", origins::describe(name.fact));
    if let Some((major, minor)) = name.constant.deprecated.as_deref().and_then(origins::version) {
        text += &format!("; deprecated in {major}.{minor}");
    }
    if let Some(need) = line.and_then(|line| line.need) {
        text += &format!(
            ". A live object refuses it until the caller assumes [`crate::Need::{need}`], since \
             drivers crash when it is asked of another object"
        );
    }
    text + "."
}

fn type_of(line: &KeyLine, c_type: &str, types: &mut Types) -> Result<Type> {
    let at = &line.at;
    let mut ty =
        if line.pairs { types.properties(c_type, at)? } else { types.resolve(c_type, at)? };
    if (ty == Type::Binaries) != matches!(line.fetch, Some(Fetch::Sizes(_))) {
        return Err(at.error("the type cl_uchar*[] and the option sizes= go together"));
    }
    let counts_items = matches!(line.fetch, Some(Fetch::Offer(_) | Fetch::Count(_)));
    let needs_list = counts_items || (line.zero_ended && !line.pairs);
    if needs_list && !matches!(ty, Type::List(_)) {
        return Err(at.error("offer=, count= and zero-ended need a list type"));
    }
    if line.separator.is_some() && (ty != Type::Text(None) || line.valid_if.is_some()) {
        return Err(at.error("split= needs the type char[], and no valid-if="));
    }
    if line.zero_ended {
        ty = Type::ZeroEnded(ty.into());
    }
    if line.valid_if.is_some() {
        ty = Type::Optional(ty.into());
    }
    Ok(ty)
}
