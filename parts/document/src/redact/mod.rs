//! Taking what identifies a person or a machine out of a document, before any escaping.

mod account;
mod secrets;

use crate::tree::Document;

const NAME: &str = "(name)";
const UUID: &str = "(UUID)";

/// Default names, which say nothing of anyone and which a report uses in other senses.
const COMMON_NAMES: [&str; 10] =
    ["root", "user", "cpu", "gpu", "amd", "intel", "nvidia", "debian", "ubuntu", "linux"];
/// A shorter name would match parts of file names, such as `so`.
const SHORTEST_NAME: usize = 3;

/// The top folders that belong to an operating system, in lower case. Under any other, a site
/// may have mounted its homes.
const SYSTEM_FOLDERS: &str = "app bin dev etc lib lib32 lib64 library nix odm opt proc run sbin \
    snap sys system tmp usr var vendor windows programdata program";
/// The folders of an installation. The names of people come before the first of these.
const INSTALLATION_FOLDERS: &str = "bin etc include lib lib32 lib64 share .cache .local appdata";
const FILE_TYPES: &str = "so dll dylib icd lay h cl bc spv";

impl Document {
    /// Replaces UUIDs, addresses, secrets, the folders that may be named after a person, and the
    /// names of this user and this host. Public texts, the document's public names and the
    /// identifiers that `is_identifier` accepts stay as they are.
    pub fn redacted(mut self, is_identifier: fn(&str) -> bool) -> Self {
        let redactor = Redactor::new(&account::private_names(), &self, is_identifier);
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
    /// The public names that would otherwise be changed.
    kept: Vec<String>,
    is_identifier: fn(&str) -> bool,
}

impl Redactor {
    fn new(names: &[String], document: &Document, is_identifier: fn(&str) -> bool) -> Self {
        let mut hidden = Vec::new();
        for name in names {
            let name = name.trim().to_lowercase();
            // A host is also known without its domain.
            let short = name.split('.').next().unwrap_or_default().to_owned();
            hidden.extend([name, short]);
        }
        hidden.retain(|name| name.len() >= SHORTEST_NAME && !COMMON_NAMES.contains(&name.as_str()));
        hidden.sort_by_key(|name| std::cmp::Reverse(name.len()));

        let mut redactor = Self { hidden, kept: Vec::new(), is_identifier };
        let is_at_risk = |name: &&String| redactor.has_hidden_name(name);
        redactor.kept = document.public_names.iter().filter(is_at_risk).cloned().collect();
        redactor
    }

    fn has_hidden_name(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.hidden.iter().any(|name| text.contains(name))
    }

    fn redact(&self, text: &str) -> String {
        self.without_names(&without_homes(&secrets::hide(text)))
    }

    /// Each turn of the loop takes a whole word or more, so `rest` never starts inside a word.
    fn without_names(&self, text: &str) -> String {
        let mut redacted = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let length = if let Some(length) = self.kept_at(rest) {
                redacted += &rest[..length];
                length
            } else if let Some(length) = uuid_at(rest, &redacted) {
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

    /// The length of the public name, identifier or colour code with which `text` starts.
    fn kept_at(&self, text: &str) -> Option<usize> {
        if let Some(name) = self.kept.iter().find(|name| text.starts_with(*name)) {
            return Some(name.len());
        }
        let word = &text[..run_of(text, |c| c.is_alphanumeric() || c == '_')];
        if (self.is_identifier)(word) { Some(word.len()) } else { secrets::colour_code_at(text) }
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

fn is_slash(c: char) -> bool {
    c == '/' || c == '\\'
}

/// Hides the folders of each path that may be named after a person.
fn without_homes(text: &str) -> String {
    let mut redacted = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(is_slash) {
        redacted += &rest[..start];
        // In ~ann/lib, the home is named before the first slash.
        let before_name =
            redacted.trim_end_matches(|c: char| c.is_alphanumeric() || "._-".contains(c));
        if before_name.ends_with('~') && before_name.len() < redacted.len() {
            redacted.replace_range(before_name.len().., NAME);
        }
        let path = &rest[start..start + path_length(&rest[start..])];
        let word = redacted.rsplit(|c: char| !c.is_alphanumeric() && !"~.-_)[".contains(c)).next();
        let is_absolute =
            word.is_some_and(|word| matches!(word, "" | "-I" | "-L") || word.starts_with('['));
        match personal_part(path, is_absolute) {
            Some((from, to)) => redacted.extend([&path[..from], NAME, &path[to..]]),
            None => redacted += path,
        }
        rest = &rest[start + path.len()..];
    }
    redacted + rest
}

fn path_length(text: &str) -> usize {
    let is_in_path = |c: char| !c.is_control() && !":;,\"'`<>".contains(c);
    // Only Windows has names with spaces, and only the next slash shows where such a name ends.
    let is_in_wsl = text.strip_prefix("/mnt/").and_then(|it| it.get(1..8)) == Some("/Users/");
    let is_windows = text.starts_with('\\') || is_in_wsl;
    let widest = &text[..run_of(text, |c| is_in_path(c) && (c != ' ' || is_windows))];
    let last_name = widest.rfind(if is_in_wsl { '/' } else { '\\' }).unwrap_or(0);
    last_name + run_of(&widest[last_name..], |c| c != ' ' && c != ')')
}

/// Where the folders that may name a person start and end in `path`. Homes are nested to any
/// depth, so they are all that lies between the folder of homes and a folder of an installation.
fn personal_part(path: &str, is_absolute: bool) -> Option<(usize, usize)> {
    let is_among =
        |words: &str, name: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(name));
    let names = Vec::from_iter(path.split(is_slash).filter(|name| !name.is_empty()));
    let holds_homes = |name: &&str| {
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
        is_among("home homes users people media", name)
    };
    let top = names.first()?.split(' ').next()?;
    let parent = match names.iter().position(holds_homes) {
        _ if is_absolute
            && !is_among(SYSTEM_FOLDERS, top)
            && names.iter().take(2).all(|it| !holds_homes(it)) =>
        {
            0
        }
        position => position?,
    };
    let is_file = |name: &str| name.split('.').skip(1).any(|part| is_among(FILE_TYPES, part));
    let mut personal = Vec::new();
    for name in &names[parent + 1..] {
        // A site may well keep its homes in /home/share.
        let is_first_home = personal.is_empty() && holds_homes(&names[parent]);
        if is_file(name) || is_among(INSTALLATION_FOLDERS, name) && !is_first_home {
            break;
        }
        personal.push(*name);
    }
    let offset = |name: &str| name.as_ptr().addr() - path.as_ptr().addr();
    let last = personal.last()?;
    Some((offset(personal[0]), offset(last) + last.len()))
}

/// The length of the UUID with which `text` starts. After `GPU-`, ROCm has 16 digits with no
/// dash, and NVIDIA takes any start of a UUID.
fn uuid_at(text: &str, before: &str) -> Option<usize> {
    if before.ends_with("GPU-") || before.ends_with("MIG-") {
        let id = text[..run_of(text, |c| c.is_ascii_hexdigit() || c == '-')].trim_end_matches('-');
        return (id.len() >= 8).then_some(id.len());
    }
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
        document.public_names.insert("Arc Max 1100".into());
        let names = ["max", "Node17.example", "José", "root", "so"].map(String::from);
        Redactor::new(&names, &document, |word| word.starts_with("CL_")).redact(text)
    }

    #[test]
    fn names_are_hidden_as_whole_words() {
        assert_eq!(redact("MAX_envs, maximum, climax"), "(name)_envs, maximum, climax");
        assert_eq!(redact("node17.example node17 node170"), "(name) (name) node170");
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
    fn homes_are_hidden_however_deep_and_wherever_mounted() {
        for (path, hidden) in [
            ("/home/users/ann/lib/a.so.1", "/home/(name)/lib/a.so.1"),
            (r"/home/CORP\ann.lee", "/home/(name)"),
            ("/gpfs/home2/physics/ann/a.icd", "/gpfs/home2/(name)/a.icd"),
            ("(/global/u1/a/ann/.cache/pocl)", "(/global/(name)/.cache/pocl)"),
            ("/scratch/ann/home/lib/a.so", "/scratch/(name)/lib/a.so"),
            ("/home/share/sam/lib/a.so", "/home/(name)/lib/a.so"),
            ("~quinn/lib/a.so", "~(name)/lib/a.so"),
            ("/mnt/c/Users/Pat Jones/a.dll", "/mnt/(name)/a.dll"),
            ("-I/var/home/ann/include", "-I/var/home/(name)/include"),
        ] {
            assert_eq!(redact(path), hidden);
        }
        for public in [
            "/usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so",
            "/opt/rocm/opencl/lib/libamdocl64.so: reading/writing/both failed",
            "~/envs/gpu/lib/libpocl.so.2",
            r"C:\Program Files (x86)\Intel\intelocl64.dll",
            r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors",
        ] {
            assert_eq!(redact(public), public);
        }
    }

    #[test]
    fn uuids_are_hidden() {
        assert_eq!(redact("GPU-00112233-4455-6677-8899-AABBccddeeff."), "GPU-(UUID).");
        assert_eq!(redact("GPU-4b2c1a9f8d3e6f7a,GPU-8932f937"), "GPU-(UUID),GPU-(UUID)");
        assert_eq!(redact("GPU-accelerated"), "GPU-accelerated");
    }
}
