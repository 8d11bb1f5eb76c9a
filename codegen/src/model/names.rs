//! From C names to Rust names and labels.

use crate::input::{Place, Result};
use crate::spec::Overview;
use heck::{ToSnakeCase, ToUpperCamelCase};
use std::collections::BTreeMap;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// `name` in capitals, less the first prefix that leaves an identifier other than `SELF`.
pub fn stem(name: &str, prefixes: &[String]) -> String {
    let prefixes = prefixes.iter().map(String::as_str).chain(["CL_"]);
    let mut stems = prefixes.filter_map(|prefix| name.strip_prefix(prefix));
    let is_usable = |stem: &&str| {
        stem.starts_with(|c: char| c.is_ascii_alphabetic()) && !stem.eq_ignore_ascii_case("self")
    };
    stems.find(is_usable).unwrap_or(name).to_ascii_uppercase()
}

/// The stem in lower case, or more of the name where that is a keyword: `device_type`.
pub fn method(name: &str, prefixes: &[String]) -> String {
    let stems = [stem(name, prefixes), stem(name, &[])];
    let mut methods = stems.into_iter().map(|stem| stem.to_ascii_lowercase());
    let method = methods.find(|method| !is_keyword(method));
    method.unwrap_or_else(|| name.to_ascii_lowercase())
}

pub fn field(name: &str) -> String {
    let name = name.to_snake_case();
    match is_keyword(&name) {
        true => name + "_",
        false => name,
    }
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
    let listed = |list: &[String], word: &str| {
        let found = list.iter().find(|entry| entry.eq_ignore_ascii_case(word));
        found.cloned()
    };
    let mut words: Vec<_> = stem.split('_').collect();
    let mut vendor = None;
    if let [_, .., last] = words[..] {
        vendor = listed(&overview.vendors, last).map(|vendor| format!("({vendor})"));
        if vendor.is_some() || matches!(last, "KHR" | "EXT") {
            words.pop();
        }
    }
    let spelt = words.iter().enumerate().map(|(index, word)| {
        listed(&overview.spellings, word).unwrap_or_else(|| match index {
            0 => word.to_upper_camel_case(),
            _ => word.to_ascii_lowercase(),
        })
    });
    spelt.chain(vendor).collect::<Vec<_>>().join(" ")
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
        match self.0.insert(rust_name.clone(), format!("{c_name} ({at})")) {
            None => Ok(rust_name),
            Some(owner) => {
                Err(at
                    .error(format!("name clash: {c_name} and {owner} would both be `{rust_name}`")))
            }
        }
    }
}
