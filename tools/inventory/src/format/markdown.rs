//! Reports to paste into a bug tracker.

use super::{health, listing, summary};
use crate::Inventory;
use cl_info::printable;
use regex_lite::Regex;
use std::fmt::{self, Display};
use std::sync::LazyLock;
use std::{env, fs};

/// The devices and what is wrong, then every key, folded. UUIDs and the names of users and of this
/// host are left out.
pub fn markdown(inventory: &Inventory) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "## OpenCL report\n")?;
        write!(f, "{}\n{}", fenced(&health::text(inventory)), devices(inventory))
    })
}

pub(crate) fn devices(inventory: &Inventory) -> String {
    let mut text = String::new();
    let rows = summary::table(inventory.into());
    for (position, row) in rows.iter().enumerate().filter(|_| rows.len() > 1) {
        text += &format!("| {} |\n", row.each_ref().map(|cell| inline(cell)).join(" | "));
        if position == 0 {
            text += &format!("|{}\n", " --- |".repeat(row.len()));
        }
    }
    text + &folded("Every key", &listing(inventory).to_string())
}

pub(crate) fn folded(title: &str, text: &str) -> String {
    format!("\n<details><summary>{title}</summary>\n\n{}\n</details>\n", fenced(text))
}

/// In a fence longer than any that `text` has.
pub(crate) fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", anonymous(text).trim_end())
}

pub(crate) fn inline(text: &str) -> String {
    let escape = |c| "\\`*_[]<>|&~#$!".contains(c).then_some('\\').into_iter().chain([c]);
    anonymous(&printable(text)).chars().flat_map(escape).collect()
}

fn anonymous(text: &str) -> String {
    static PRIVATE: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| {
        let host = fs::read_to_string("/proc/sys/kernel/hostname");
        let variables = ["USER", "LOGNAME", "USERNAME", "HOSTNAME", "COMPUTERNAME"].map(env::var);
        let names =
            variables.into_iter().flatten().chain(host).map(|name| regex_lite::escape(name.trim()));
        // These say nothing of anyone, and are common words.
        let names =
            names.filter(|name| name.len() > 2 && !matches!(name.as_str(), "root" | "user"));
        let names =
            names.fold(r"\b(?:\z.".to_owned(), |pattern, name| pattern + "|" + &name) + r")\b";
        [
            (r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "(UUID)"),
            (r"(/home/|/Users/|\\Users\\)[^/\\\s]+", "${1}(name)"),
            (&names, "(name)"),
        ]
        .map(|(pattern, stand_in)| (Regex::new(pattern).expect("names are escaped"), stand_in))
    });
    PRIVATE
        .iter()
        .fold(text.into(), |text, (pattern, stand_in)| pattern.replace_all(&text, *stand_in).into())
}
