//! Taking UUIDs and the names of people and hosts out of a document, before any escaping.

use super::document::Document;

const NAME: &str = "(name)";
const UUID: &str = "(UUID)";

/// Default names, which say nothing of anyone and which a report uses in other senses.
const COMMON_NAMES: [&str; 10] =
    ["root", "user", "cpu", "gpu", "amd", "intel", "nvidia", "debian", "ubuntu", "linux"];
/// A shorter name would match parts of file names, such as `so`.
const SHORTEST_NAME: usize = 3;
/// The folders that hold home folders: Linux's, then that of macOS and Windows.
const HOME_PARENTS: [&str; 2] = ["home", "users"];

impl Document {
    /// Replaces UUIDs, the names of home folders, and each of `names` where it is a whole word in
    /// any letter case. Our own words, keys and devices' names stay as they are.
    pub fn redacted(mut self, names: &[String]) -> Self {
        let redactor = Redactor::new(names, &self);
        self.for_each_text(&mut |text| {
            if text.may_be_private {
                text.string = redactor.redact(&text.string).into();
            }
        });
        self
    }
}

struct Redactor {
    hidden: Vec<String>,
    /// The devices' names that would otherwise be changed.
    kept: Vec<String>,
}

impl Redactor {
    fn new(names: &[String], document: &Document) -> Self {
        let mut hidden = Vec::new();
        for name in names {
            let name = name.trim().to_lowercase();
            // A host is also known without its domain.
            let short = name.split('.').next().unwrap_or_default().to_owned();
            hidden.extend([name, short]);
        }
        hidden.retain(|name| name.len() >= SHORTEST_NAME && !COMMON_NAMES.contains(&name.as_str()));
        hidden.sort_by_key(|name| std::cmp::Reverse(name.len()));

        let mut redactor = Self { hidden, kept: Vec::new() };
        let is_at_risk = |name: &&String| redactor.has_hidden_name(name);
        redactor.kept = document.device_names.iter().filter(is_at_risk).cloned().collect();
        redactor
    }

    fn has_hidden_name(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.hidden.iter().any(|name| text.contains(name))
    }

    /// Each turn of the loop takes a whole word or more, so `rest` never starts inside a word.
    fn redact(&self, text: &str) -> String {
        let mut redacted = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let length = if let Some(length) = self.kept_at(rest) {
                redacted += &rest[..length];
                length
            } else if let Some((name_start, name_end)) = home_folder_at(rest) {
                redacted += &rest[..name_start];
                redacted += NAME;
                name_end
            } else if let Some(length) = uuid_at(rest) {
                redacted += UUID;
                length
            } else if let Some(length) = self.hidden_at(rest) {
                redacted += NAME;
                length
            } else {
                let length = run_of(rest, char::is_alphanumeric).max(first.len_utf8());
                redacted += &rest[..length];
                length
            };
            rest = &rest[length..];
        }
        redacted
    }

    /// The length of the device's name, OpenCL name or colour code with which `text` starts.
    fn kept_at(&self, text: &str) -> Option<usize> {
        if let Some(name) = self.kept.iter().find(|name| text.starts_with(*name)) {
            return Some(name.len());
        }
        // The letter that ends a colour code does not belong to the word after it.
        if let Some(code) = text.strip_prefix("\x1b[") {
            let numbers = run_of(code, |c| c.is_ascii_digit() || c == ';');
            let letter = usize::from(code[numbers..].starts_with(['m', 'K']));
            return Some(text.len() - code.len() + numbers + letter);
        }
        if !text.starts_with("CL_") && !text.starts_with("cl_") {
            return None;
        }
        let name = &text[..run_of(text, |c| c.is_alphanumeric() || c == '_')];
        let is_opencl_name = name.starts_with("CL_")
            || cl_info::Extension::named(name).is_some_and(|known| known.is_registered());
        is_opencl_name.then_some(name.len())
    }

    /// The length of the hidden name with which `text` starts.
    fn hidden_at(&self, text: &str) -> Option<usize> {
        for name in &self.hidden {
            if let Some((start, rest)) = text.split_at_checked(name.len())
                && !rest.starts_with(char::is_alphanumeric)
                && start.to_lowercase() == *name
            {
                return Some(name.len());
            }
        }
        None
    }
}

/// If `text` starts as `/home/NAME` or `\Users\NAME` does, where the name starts and ends.
fn home_folder_at(text: &str) -> Option<(usize, usize)> {
    let is_slash = |c| c == '/' || c == '\\';
    let (parent, rest) = text.strip_prefix(is_slash)?.split_once(is_slash)?;
    if !HOME_PARENTS.iter().any(|known| known.eq_ignore_ascii_case(parent)) {
        return None;
    }
    // A quoted Windows path has each backslash twice.
    let rest = rest.trim_start_matches(is_slash);
    let ends_name = |c: char| is_slash(c) || c.is_control() || ":;,\"".contains(c);
    let mut length = run_of(rest, |c| !ends_name(c));
    // Only Windows has names with spaces, and only a backslash shows where such a name ends.
    if !rest[length..].starts_with('\\') {
        length = run_of(rest, |c| !ends_name(c) && c != ' ');
    }
    let start = text.len() - rest.len();
    (length > 0).then_some((start, start + length))
}

/// The length of the UUID with which `text` starts.
fn uuid_at(text: &str) -> Option<usize> {
    const PATTERN: &[u8] = b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    let start = text.as_bytes().get(..PATTERN.len())?;
    let fits = |(byte, wanted): (&u8, &u8)| match wanted {
        b'x' => byte.is_ascii_hexdigit(),
        _ => byte == wanted,
    };
    start.iter().zip(PATTERN).all(fits).then_some(PATTERN.len())
}

/// How many bytes at the start of `text` are characters that `belongs` accepts.
fn run_of(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redact(text: &str) -> String {
        let mut document = Document::new("");
        document.device_names.insert("Arc Max 1100".into());
        let names = ["max", "Node17.example.org", "José", "root", "so"].map(String::from);
        Redactor::new(&names, &document).redact(text)
    }

    #[test]
    fn names_are_hidden_as_whole_words() {
        assert_eq!(redact("MAX_envs, maximum, climax"), "(name)_envs, maximum, climax");
        assert_eq!(redact("node17.example.org node17 node170"), "(name) (name) node170");
        assert_eq!(redact("\tJOSÉ \x1b[1;31mmax\x1b[0m"), "\t(name) \x1b[1;31m(name)\x1b[0m");
        assert_eq!(redact("/root/lib.so"), "/root/lib.so");
    }

    #[test]
    fn keys_and_devices_keep_their_names() {
        let text = "Arc Max 1100 refuses CL_DEVICE_MAX_COMPUTE_UNITS";
        assert_eq!(redact(&format!("{text}, max")), format!("{text}, (name)"));
        assert_eq!(redact("/tmp/cl_max"), "/tmp/cl_(name)");
    }

    #[test]
    fn home_folders_are_hidden_on_every_system() {
        assert_eq!(redact("/home/ann/a.so:/Users/bo"), "/home/(name)/a.so:/Users/(name)");
        assert_eq!(redact("in /home/ann and /opt/x"), "in /home/(name) and /opt/x");
        assert_eq!(redact(r"C:\Users\Ann Lee\a.dll"), r"C:\Users\(name)\a.dll");
        assert_eq!(redact(r"c:\\users\\ann\\a.dll"), r"c:\\users\\(name)\\a.dll");
        assert_eq!(redact(r"C:\Users\ann is gone"), r"C:\Users\(name) is gone");
    }

    #[test]
    fn uuids_are_hidden() {
        assert_eq!(redact("GPU-00112233-4455-6677-8899-AABBccddeeff."), "GPU-(UUID).");
    }
}
