//! Finding names by how they are spelt, or by the words that describe them.

pub fn c_spelling(name: &str) -> String {
    name.trim().to_ascii_uppercase().replace('-', "_")
}

/// Says which few of `known` are most like `name`: "the nearest are a, b, c".
pub fn nearest(name: &str, known: impl Iterator<Item = String>) -> String {
    let without_prefix = |name: &str| {
        // The time that a comparison takes grows with the length.
        let name = c_spelling(&format!("{name:.100}"));
        name.trim_start_matches("CL_").trim_start_matches("DEVICE_").to_owned()
    };
    let wanted = without_prefix(name);
    let mut ranked = Vec::new();
    for candidate in known {
        let bare = without_prefix(&candidate);
        let likeness = strsim::sorensen_dice(&wanted, &bare)
            + strsim::normalized_damerau_levenshtein(&wanted, &bare);
        ranked.push((likeness, candidate));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    first_few(ranked.into_iter().map(|(_, name)| name).collect())
}

/// As [`nearest`], for names that are ranked already.
pub fn first_few(mut names: Vec<String>) -> String {
    names.truncate(3);
    format!("the nearest {} {}", if names.len() == 1 { "is" } else { "are" }, names.join(", "))
}

/// The words of a text, in lower case and each once.
pub struct Words(Vec<String>);

impl Words {
    pub fn new(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let mut words = Vec::from_iter(words.map(str::to_lowercase));
        words.sort();
        words.dedup();
        Self(words)
    }

    /// How many of them are in `name`, if there are any and the rest are in `meaning`.
    pub fn describe(&self, name: &str, meaning: Option<&str>) -> Option<usize> {
        let (name, meaning) = (Self::new(name), Self::new(meaning.unwrap_or_default()));
        let are_all_there = self.0.iter().all(|word| name.has(word) || meaning.has(word));
        let in_name = || self.0.iter().filter(|word| name.has(word)).count();
        (are_all_there && !self.0.is_empty()).then(in_name)
    }

    /// "share" finds "shared", and "cores" finds "core".
    fn has(&self, wanted: &str) -> bool {
        self.0.iter().any(|word| word.starts_with(wanted) || wanted.strip_suffix('s') == Some(word))
    }
}
