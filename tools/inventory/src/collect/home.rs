//! Paths in the user's home, which dumps write with `~` so as not to name the user.

use std::path::MAIN_SEPARATOR;

/// Both spellings of the folder, each with a separator at its end.
fn spellings() -> Option<(String, String)> {
    let home = std::env::home_dir().filter(|home| home.parent().is_some())?;
    Some((home.join("").display().to_string(), format!("~{MAIN_SEPARATOR}")))
}

pub fn hide(text: &str) -> String {
    spellings().map_or(text.into(), |(full, short)| text.replace(&full, &short))
}

pub fn restore(path: &str) -> String {
    spellings().map_or(path.into(), |(full, short)| path.replace(&short, &full))
}
