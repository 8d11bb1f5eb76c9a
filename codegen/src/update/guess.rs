//! Guesses the type of a key that no table has, from its name and number.

use crate::facts::Facts;
use crate::model::{self, Type};
use crate::spec::{Returns, Spec};
use std::collections::BTreeMap;

pub struct Guess {
    pub c_type: String,
    /// Such as "like CL_MEM_SIZE".
    pub why: String,
}

/// Tries the surest rule first. `None` if no rule gives one answer.
pub fn type_of(key: &str, facts: &Facts, spec: &Spec) -> Option<Guess> {
    let known = typed_keys(facts, spec);
    same_number(key, &known, facts)
        .or_else(|| type_of_its_extension(key, facts, spec))
        .or_else(|| same_ending(key, &known, spec))
}

/// The type of each key that has one. A type that makes us follow pointers is not for guessing.
fn typed_keys<'a>(facts: &Facts, spec: &'a Spec) -> Vec<(&'a str, &'a str)> {
    let mut known = Vec::new();
    for line in &spec.keys {
        if let Returns::Type(c_type) = &line.returns
            && let Ok(ty) = model::peek(c_type, &line.at, facts, spec)
            && !matches!(ty, Type::Strings | Type::Binaries)
        {
            known.push((line.names[0].as_str(), c_type.as_str()));
        }
    }
    known
}

/// A Khronos extension often keeps the numbers of the vendor's extension that it replaces.
fn same_number(key: &str, known: &[(&str, &str)], facts: &Facts) -> Option<Guess> {
    /// Below this, the keys of unrelated commands share small numbers.
    const FIRST_RESERVED: i128 = 0x0900;
    let number = facts.value(key).filter(|&number| number >= FIRST_RESERVED)?;
    let (name, c_type) = known.iter().find(|(name, _)| facts.value(name) == Some(number))?;
    Some(Guess { c_type: c_type.to_string(), why: format!("as it has the number of {name}") })
}

/// `CL_SVM_INFO_ACCESS_FLAGS_KHR` comes with the constants of `cl_svm_alloc_access_flags_khr`.
fn type_of_its_extension(key: &str, facts: &Facts, spec: &Spec) -> Option<Guess> {
    let origins = &facts.get(key)?.origins;
    let mut candidates = Vec::new();
    for (_, fact, constant) in facts.constants() {
        if !fact.origins.is_disjoint(origins) {
            let types = constant.groups.iter().filter(|group| facts.is_typedef(group));
            candidates.extend(types.map(|c_type| (c_type.as_str(), c_type.as_str())));
        }
    }
    let (_, c_type) = closest(key, &candidates, spec)?;
    let list = if facts.is_property_word(c_type) { "[]" } else { "" };
    Some(Guess { c_type: format!("{c_type}{list}"), why: "by the name of that type".into() })
}

fn same_ending(key: &str, known: &[(&str, &str)], spec: &Spec) -> Option<Guess> {
    // A key of another extension would have a bitfield or an enum of its own.
    let mut plain = known.to_vec();
    plain.retain(|(_, c_type)| Type::builtin(c_type).is_some());
    let (name, c_type) = closest(key, &plain, spec)?;
    Some(Guess { c_type: c_type.to_owned(), why: format!("like {name}") })
}

/// The name and type whose name ends in the most words of `key`, if all such have one type.
fn closest<'a>(
    key: &str,
    candidates: &[(&'a str, &'a str)],
    spec: &Spec,
) -> Option<(&'a str, &'a str)> {
    let key_words = words_from_end(key, spec);
    let mut by_length: BTreeMap<usize, Vec<(&str, &str)>> = BTreeMap::new();
    for &(name, c_type) in candidates {
        let words = words_from_end(name, spec);
        let shared = key_words.iter().zip(&words).take_while(|(a, b)| a == b).count();
        if shared > 0 {
            by_length.entry(shared).or_default().push((name, c_type));
        }
    }
    let (_, best) = by_length.pop_last()?;
    best.iter().all(|(_, c_type)| *c_type == best[0].1).then_some(best[0])
}

/// The words of a name in capitals, last first, without its vendor suffix.
fn words_from_end(name: &str, spec: &Spec) -> Vec<String> {
    let mut words: Vec<_> = name.rsplit('_').map(str::to_ascii_uppercase).collect();
    let is_vendor =
        spec.overview.vendors.iter().any(|vendor| vendor.eq_ignore_ascii_case(&words[0]));
    if is_vendor || words[0] == "KHR" || words[0] == "EXT" {
        words.remove(0);
    }
    words
}
