//! A compiler's log, with locations that editors and CI can link to: `bad.cl:3:10: error: …`.

use cl_info::printable;
use std::collections::BTreeSet;
use std::path::Path;

/// What drivers that ignore `#line` call the source.
const NAMES_OF_THE_SOURCE: [&str; 4] = ["input.cl", "<kernel>", "<source>", "<program source>"];
/// PoCL puts these before the location.
const SEVERITIES: [&str; 4] = ["error: ", "warning: ", "note: ", "remark: "];

/// How lines start and end that say nothing of the user's code, or that the table has.
const CHATTER: [(&str, &str); 14] = [
    ("ptxas info", ""),
    ("ptxas   ", " spill loads"),
    ("(): Warning: Function ", "The function may be inlined when called."),
    ("Device ", " failed to build the program"),
    ("Error executing LLVM compilation action.", ""),
    ("Compilation ", "started"),
    ("Compilation ", "done"),
    ("Compilation ", "failed"),
    ("Linking ", "started"),
    ("Linking ", "done"),
    ("Device build ", "started"),
    ("Device build ", "done"),
    ("Options used by backend compiler:", ""),
    ("Done.", "Done."),
];

/// The user's own name for each path that a driver was given.
#[derive(Debug)]
pub struct Locations {
    file: String,
    /// How a path starts in a log, and how the user would start it.
    starts: Vec<(String, String)>,
    /// How many lines stand before the user's first.
    pub preamble_lines: usize,
}

impl Locations {
    pub fn new(file: &str) -> Self {
        Self { file: file.into(), starts: Vec::new(), preamble_lines: 0 }
    }

    /// Notes that drivers know `folder` as `name`. False if they know it already.
    pub fn add_folder(&mut self, name: &str, folder: &Path) -> bool {
        let start = format!("{name}/");
        if self.starts.iter().any(|(known, _)| *known == start) {
            return false;
        }
        self.starts.push((start, folder.join("").to_string_lossy().into_owned()));
        true
    }

    /// A name for the source that no driver gives to anything else. `folder` is the drivers' name
    /// for its folder.
    pub fn name_for_line_directive(&mut self, folder: &str) -> String {
        let base = Path::new(&self.file).file_name().unwrap_or_default().to_string_lossy();
        let name = format!("{folder}/{}", printable(&base));
        self.starts.push((format!("{name}:"), format!("{}:", self.file)));
        name
    }

    pub fn rewrite(&self, log: &str) -> String {
        let lines = log.lines().map(|line| self.rewrite_line(line.trim_end()) + "\n");
        String::from_iter(lines).trim_matches('\n').to_owned()
    }

    fn rewrite_line(&self, line: &str) -> String {
        // A line that only quotes the user's code stays as it is.
        if end_of_location(line).is_none() {
            return line.into();
        }
        let (mut rewritten, mut rest) = (String::new(), line);
        while !rest.is_empty() {
            if let Some((start, after)) = self.path_at_start(rest) {
                rewritten += &start;
                rest = after;
            }
            let word = rest.find([' ', '=', '"', '\'']).map_or(rest.len(), |index| index + 1);
            rewritten += &rest[..word];
            rest = &rest[word..];
        }
        location_first(&rewritten).unwrap_or(rewritten)
    }

    /// If `text` starts with a driver's path: the user's words for that start, and the rest.
    fn path_at_start<'t>(&self, text: &'t str) -> Option<(String, &'t str)> {
        for name in NAMES_OF_THE_SOURCE {
            if let Some(rest) = text.strip_prefix(name).and_then(|rest| rest.strip_prefix(':'))
                && let Some((line, rest)) = leading_number(rest)
                && line > self.preamble_lines
            {
                return Some((format!("{}:{}", self.file, line - self.preamble_lines), rest));
            }
        }
        let matches = self.starts.iter().filter(|(theirs, _)| text.starts_with(theirs));
        let (theirs, ours) = matches.max_by_key(|(theirs, _)| theirs.len())?;
        // In an error about a missing header, this is the user's own spelling.
        if theirs == "./" && end_of_location(text).is_none() {
            return None;
        }
        Some((ours.clone(), &text[theirs.len()..]))
    }
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// Where the first `:LINE` or `:LINE:COLUMN` ends.
fn end_of_location(text: &str) -> Option<usize> {
    let after_number = |text| Some(leading_number(str::strip_prefix(text, ':')?)?.1);
    let rest = text.match_indices(':').find_map(|(index, _)| after_number(&text[index..]))?;
    Some(text.len() - after_number(rest).unwrap_or(rest).len())
}

/// Turns PoCL's `error: a.cl:3:5 <Spelling=a.cl:1:9>: text` into `a.cl:3:5: error: text <…>`.
fn location_first(line: &str) -> Option<String> {
    let severity = SEVERITIES.iter().find(|severity| line.starts_with(**severity))?;
    let rest = &line[severity.len()..];
    let (location, rest) = rest.split_at(end_of_location(rest)?);
    let (spelling, message) = rest.split_once(": ")?;
    let is_location = !location.contains(": ") && !location.starts_with("<unknown>");
    (is_location && (spelling.is_empty() || spelling.starts_with(" <")))
        .then(|| format!("{location}: {severity}{message}{spelling}"))
}

/// The lines that are about the user's code.
pub fn messages(log: &str) -> Vec<&str> {
    let is_chatter = |line: &str| {
        let is_on_vectors = line.starts_with("Kernel \"") && line.contains(" vectorized");
        is_on_vectors
            || line.starts_with("remark: <unknown>")
            || CHATTER.iter().any(|(start, end)| line.starts_with(start) && line.ends_with(end))
    };
    // PoCL gives the preprocessor's warnings twice.
    let mut warnings = BTreeSet::new();
    let mut is_repeated = |line| str::contains(line, ": warning: ") && !warnings.insert(line);
    log.lines().filter(|line| !line.is_empty() && !is_chatter(line) && !is_repeated(line)).collect()
}

#[test]
fn each_drivers_way_to_name_a_place_becomes_the_users() {
    let mut locations = Locations::new("my src/input.cl");
    locations.add_folder("/tmp/t/folder-0", "my src".as_ref());
    locations.add_folder("/home/ann/inc", "inc".as_ref());
    locations.add_folder("/home/ann", "".as_ref());
    locations.add_folder(".", "my src".as_ref());
    locations.name_for_line_directive("/tmp/t/folder-0");
    locations.preamble_lines = 2;
    let cases = [
        ("/tmp/t/folder-0/input.cl:3:10: error: no", "my src/input.cl:3:10: error: no"),
        ("error: /tmp/t/folder-0/input.cl:3:10: no: 1", "my src/input.cl:3:10: error: no: 1"),
        ("input.cl:5:10: error: no", "my src/input.cl:3:10: error: no"),
        ("In file included from <kernel>:3:", "In file included from my src/input.cl:1:"),
        (
            "warning: ./a.h:2:1 <Spelling=/home/ann/inc/b.h:1:9>: odd",
            "my src/a.h:2:1: warning: odd <Spelling=inc/b.h:1:9>",
        ),
        ("/home/ann/c.h:1:9: error: './d.h' not found", "c.h:1:9: error: './d.h' not found"),
        ("#include \"./d.h\"", "#include \"./d.h\""),
        ("error: ptxas: line:3: no", "error: ptxas: line:3: no"),
    ];
    for (theirs, ours) in cases {
        assert_eq!(locations.rewrite(theirs), ours);
    }
}
