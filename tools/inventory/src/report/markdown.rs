//! Reports to paste into a bug tracker.

use super::{health, listing, summary};
use crate::model::Inventory;
use cl_info::printable;
use regex_lite::Regex;
use std::cell::LazyCell;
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
    text + &folded("Every key", &listing::listing(inventory).to_string())
}

pub(crate) fn folded(title: &str, text: &str) -> String {
    format!("\n<details><summary>{title}</summary>\n\n{}\n</details>\n", fenced(text))
}

/// In a fence longer than any that `text` has.
pub(crate) fn fenced(text: &str) -> String {
    let runs = text.as_bytes().chunk_by(u8::eq).filter(|run| run[0] == b'`');
    let longest = runs.map(<[u8]>::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", anonymous(text).trim_end())
}

pub(crate) fn inline(text: &str) -> String {
    let escape = |c| "\\`*_[]<>|&~#$!".contains(c).then_some('\\').into_iter().chain([c]);
    anonymous(&printable(text)).chars().flat_map(escape).collect()
}

fn anonymous(text: &str) -> String {
    // Patterns are slow, so each sees only the lines that have enough of its punctuation.
    let rules = [
        ('-', 4, r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "(UUID)"),
        ('/', 2, r"(/home/|/Users/)[^/\s]+", "${1}(name)"),
        ('\\', 2, r"(\\Users\\)[^\\\s]+", "${1}(name)"),
    ];
    let text = rules.into_iter().fold(text.to_owned(), |text, (sign, times, pattern, stand_in)| {
        let regex = LazyCell::new(|| Regex::new(pattern).expect("a test uses each pattern"));
        let lines =
            text.split_inclusive('\n').map(|line| match line.matches(sign).count() >= times {
                true => regex.replace_all(line, stand_in),
                false => line.into(),
            });
        lines.collect()
    });
    NAMES.iter().fold(text, |text, name| without_word(text, name))
}

fn without_word(mut text: String, word: &str) -> String {
    let lower = text.to_ascii_lowercase();
    for (start, _) in lower.rmatch_indices(word) {
        let end = start + word.len();
        if !lower[..start].ends_with(char::is_alphanumeric)
            && !lower[end..].starts_with(char::is_alphanumeric)
        {
            text.replace_range(start..end, "(name)");
        }
    }
    text
}

/// What this user and this host are called, in lower case.
static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    /// Defaults that say nothing of anyone, and that a report has in other senses.
    const COMMON: [&str; 10] =
        ["root", "user", "cpu", "gpu", "amd", "intel", "nvidia", "debian", "ubuntu", "linux"];
    let variables = ["USER", "LOGNAME", "USERNAME", "HOSTNAME", "COMPUTERNAME"].map(env::var);
    let names =
        variables.into_iter().flatten().chain(fs::read_to_string("/proc/sys/kernel/hostname"));
    let names = names.map(|name| name.trim().to_ascii_lowercase());
    let with_short =
        names.flat_map(|name| [name.clone(), name.split('.').next().unwrap_or_default().into()]);
    with_short.filter(|name| name.len() > 2 && !COMMON.contains(&name.as_str())).collect()
});
