//! From C names to Rust names and labels.

use crate::input::{Place, Result};
use crate::spec::Overview;
use heck::{ToSnakeCase, ToUpperCamelCase};
use std::collections::BTreeMap;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";

fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// `name` in capitals, less the first prefix that leaves an identifier other than `SELF`.
pub fn stem(name: &str, prefixes: &[String]) -> String {
    for prefix in prefixes.iter().map(String::as_str).chain(["CL_"]) {
        if let Some(stem) = name.strip_prefix(prefix)
            && stem.starts_with(|c: char| c.is_ascii_alphabetic())
            && !stem.eq_ignore_ascii_case("self")
        {
            return stem.to_ascii_uppercase();
        }
    }
    name.to_ascii_uppercase()
}

/// The stem of `name`, or more of the name where one of `rivals` has that stem.
pub fn stem_beside(name: &str, prefixes: &[String], rivals: &[&str]) -> String {
    for candidate in [stem(name, prefixes), stem(name, &[])] {
        if rivals.iter().all(|rival| stem(rival, prefixes) != candidate) {
            return candidate;
        }
    }
    name.to_ascii_uppercase()
}

/// A key's stem in lower case, or more of its name where that is a keyword: `device_type`.
pub fn method(name: &str, short: &str) -> String {
    for candidate in [short, &stem(name, &[])] {
        let method = candidate.to_ascii_lowercase();
        if !is_keyword(&method) {
            return method;
        }
    }
    name.to_ascii_lowercase()
}

pub fn field(name: &str) -> String {
    let name = name.to_snake_case();
    if is_keyword(&name) { name + "_" } else { name }
}

pub fn type_name(c_type: &str) -> String {
    stem(&c_type.to_ascii_uppercase(), &[]).to_upper_camel_case()
}

/// The module and the enum of a command: `semaphore_khr` and `SemaphoreInfoKhr`.
pub fn of_command(command: &str) -> (String, String) {
    let subject = command.trim_start_matches("clGet").trim_start_matches("clSet");
    let module = field(&subject.replacen("Info", "_", 1));
    (module, subject.to_upper_camel_case())
}

/// `NUM_P2P_DEVICES_AMD` as "Num P2P devices (AMD)".
pub fn label(stem: &str, overview: &Overview) -> String {
    let mut words: Vec<_> = stem.split('_').collect();
    let mut vendor = None;
    if let [_, .., last] = words[..] {
        vendor = spelling_in(&overview.vendors, last);
        if vendor.is_some() || matches!(last, "KHR" | "EXT") {
            words.pop();
        }
    }
    let mut label = Vec::new();
    for word in words {
        label.push(match spelling_in(&overview.spellings, word) {
            Some(spelling) => spelling.clone(),
            None if label.is_empty() => word.to_upper_camel_case(),
            None => word.to_ascii_lowercase(),
        });
    }
    if let Some(vendor) = vendor {
        label.push(format!("({vendor})"));
    }
    label.join(" ")
}

fn spelling_in<'a>(spellings: &'a [String], word: &str) -> Option<&'a String> {
    spellings.iter().find(|spelling| spelling.eq_ignore_ascii_case(word))
}

/// The Rust names taken in one namespace, and by what.
pub struct Scope(BTreeMap<String, String>);

impl Scope {
    pub fn new(reserved: &[&str]) -> Self {
        let owner = "an item that the bindings need".to_owned();
        Self(reserved.iter().map(|&name| (name.into(), owner.clone())).collect())
    }

    pub fn claim(&mut self, rust_name: String, c_name: &str, at: &Place) -> Result<String> {
        if !rust_name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return Err(at.error(format!("{c_name} gives no Rust name")));
        }
        if let Some(owner) = self.0.get(&rust_name) {
            let cause = format!("name clash: {c_name} and {owner} would both be `{rust_name}`");
            return Err(at.error(cause));
        }
        self.0.insert(rust_name.clone(), format!("{c_name} ({at})"));
        Ok(rust_name)
    }
}
