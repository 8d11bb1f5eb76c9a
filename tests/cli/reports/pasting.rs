//! What happens to a report on its way to us, and how to tell that nothing was invented.

use cl_inventory::cl_info::{Extension, KeyInfo, Value};
use cl_inventory::{Answer, Answers, Inventory};
use std::collections::{BTreeMap, BTreeSet};

/// Each answer of an inventory, by its place and its key.
pub type Facts = BTreeMap<String, String>;

pub fn read(text: impl AsRef<[u8]>) -> Inventory {
    Inventory::read(text.as_ref()).unwrap()
}

pub fn facts(inventory: &Inventory) -> Facts {
    let mut facts = Facts::new();
    let mut add = |place: &str, answers: &Answers| {
        for (key, answer) in answers.iter() {
            facts.insert(format!("{place} {}", key.name()), spelling(key, answer));
        }
    };
    add("loader", &inventory.loader.answers);
    for platform in &inventory.platforms {
        add(&platform.index.to_string(), &platform.answers);
        for device in &platform.devices {
            let place = format!("{}:{}", platform.index, device.index);
            add(&place, &device.answers);
            for object in &device.objects {
                add(&format!("{place} {}", object.kind), &object.answers);
            }
        }
    }
    facts
}

/// Text cannot show the spaces around a value, and the overview sorts a list of names.
pub fn spelling(key: &KeyInfo, answer: &Answer) -> String {
    let Ok(Value::Text(text)) = answer.value() else { return answer.to_string() };
    key.split(text).map_or_else(
        || text.trim().into(),
        |items| Vec::from_iter(BTreeSet::from_iter(items)).join(" "),
    )
}

/// The facts of `part` that `whole` lacks, or has with another value.
pub fn invented(part: &Facts, whole: &Facts) -> Vec<String> {
    let differ = part.iter().filter(|(place, value)| whole.get(*place) != Some(value));
    differ.map(|(place, value)| format!("{place}: {value}, not {:?}", whole.get(place))).collect()
}

#[track_caller]
pub fn assert_same_facts(read: &Facts, expected: &Facts, what: &str) {
    assert_eq!(invented(read, expected), [""; 0], "{what}: wrong");
    assert_eq!(invented(expected, read), [""; 0], "{what}: missing");
}

pub fn each_line(text: &str, mut change: impl FnMut(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

pub fn without_tabs(line: &str) -> String {
    let mut spaced = String::new();
    for c in line.chars() {
        let count = if c == '\t' { 8 - spaced.len() % 8 } else { 1 };
        spaced.extend(std::iter::repeat_n(if c == '\t' { ' ' } else { c }, count));
    }
    spaced
}

/// As copied from a terminal of this width, which drops the spaces at the end of a line.
pub fn from_terminal(text: &str, width: usize) -> String {
    each_line(text, |line| {
        let line: Vec<char> = without_tabs(line).chars().collect();
        let parts = line.chunks(width).map(|part| String::from_iter(part).trim_end().to_owned());
        Vec::from_iter(parts).join("\n")
    })
}

/// As a mail program wraps it, between words.
pub fn from_mail(text: &str, width: usize) -> String {
    each_line(text, |line| {
        let mut lines = vec![String::new()];
        for word in without_tabs(line).split_inclusive(' ') {
            let last = lines.last().unwrap();
            if !word.trim().is_empty() && last.len() + word.trim_end().len() > width {
                lines.push(String::new());
            }
            *lines.last_mut().unwrap() += word;
        }
        Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
    })
}

pub fn from_powershell(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A seeded source of choices.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A number below `limit`, by SplitMix64.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit.max(1) as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// What logs put before a line. `%` stands for a number that changes.
const PREFIXES: [&str; 8] = [
    "2026-03-01T10:15:%.1234567Z ",
    "Mar 01 10:15:% node7 clinfo[812]: ",
    "gpu-worker-1  | ",
    "node07: ",
    "0: ",
    " 12: ",
    "#8 1.% ",
    "[  41.0%] ",
];

/// `text` after some of the changes that lose nothing, and their names.
pub fn harmlessly_changed(text: &str, dice: &mut Dice) -> (Vec<u8>, Vec<&'static str>) {
    const OTHER_TOOL: &str =
        "Agent 2\n  Name:    other\n  Uuid:    GPU-XX\n  Device Type:    GPU\n";
    type Change = fn(&str, &mut Dice) -> String;
    let changes: [(&str, Change); 12] = [
        ("tabs as spaces", |text, _| each_line(text, without_tabs)),
        ("trailing spaces lost", |text, _| each_line(text, |line| line.trim_end().into())),
        ("indented", |text, _| each_line(text, |line| format!("    {line}"))),
        ("coloured", |text, _| {
            each_line(text, |line| {
                format!("\x1b[1m{}\x1b[0m", line.replace("ev", "\x1b[01;31m\x1b[Kev"))
            })
        }),
        ("after JSON", |text, _| {
            format!("{{ \"registry\": \"a\", \"platforms\": [\"b\"] }}\n{text}")
        }),
        ("between prompts", |text, _| {
            format!("me@box:~$ clinfo\nlibEGL warning: none\n{text}me@box:~$ \n")
        }),
        ("logged", |text, dice| {
            let (prefix, mut count) = (dice.pick(&PREFIXES), 0);
            each_line(text, |line| {
                count += 1;
                prefix.replace('%', &format!("{:02}", count / 7 % 60)) + line
            })
        }),
        ("in a comment", |text, _| {
            format!(
                "Hi! Global memory is wrong. {{ See below }}\n\n```\n{OTHER_TOOL}```\n\n<details>\n\n\
                 ```console\n{text}\n```\n</details>\n\nVersion: 2 of my program\nAny ideas?\n"
            )
        }),
        ("quoted", |text, _| each_line(text, |line| format!("> > {line}"))),
        ("double-spaced", |text, _| each_line(text, |line| format!("{line}\n"))),
        ("no final newline", |text, _| text.trim_end_matches('\n').into()),
        ("CRLF", |text, _| text.replace('\n', "\r\n")),
    ];
    let (mut text, mut names) = (text.to_owned(), Vec::new());
    for (name, change) in changes {
        if dice.one_in(4) {
            text = change(&text, dice);
            names.push(name);
        }
    }
    let bytes = match dice.below(8) {
        0 => from_powershell(&text.replace('\r', "")),
        1 => format!("\u{feff}{text}").into_bytes(),
        _ => text.into_bytes(),
    };
    (bytes, names)
}

/// What `grep` is asked for: labels, and words that values have too.
const PATTERNS: [&str; 20] = [
    "Name",
    "NAME",
    "Device",
    "Platform",
    "Version",
    "version",
    "Driver",
    "Number of",
    "memory",
    "Max",
    "Type",
    "OpenCL",
    "Extensions",
    "EXTENSIONS",
    "khr",
    "fp64",
    "size",
    "SIZE",
    "NV",
    "#",
];

/// `text` after one or more kinds of damage, and their names.
///
/// It leaves out the damage that turns a report into a sound report of another machine, which no
/// reader could notice. `docs/reports.md` lists those kinds.
pub fn damaged(text: &str, dice: &mut Dice) -> (String, Vec<&'static str>) {
    type Damage = fn(&str, &mut Dice) -> String;
    let kinds: [(&str, Damage); 9] = [
        ("rows deleted", rows_deleted),
        ("grepped", |text, dice| {
            let patterns = Vec::from_iter((0..=dice.below(3)).map(|_| dice.pick(&PATTERNS)));
            let is_kept = |line: &&str| patterns.iter().any(|pattern| line.contains(pattern));
            text.split_inclusive('\n').filter(is_kept).collect()
        }),
        ("joined", |text, dice| {
            let (padding, rate) = (dice.pick(&["", " ", "      "]), 2 + dice.below(30));
            let join =
                |line: &str| format!("{line}{}", if dice.one_in(rate) { padding } else { "\n" });
            text.lines().map(join).collect()
        }),
        ("escaped", escaped),
        ("wrapped", |text, dice| {
            dice.pick(&[from_terminal, from_mail])(text, 60 + dice.below(100))
        }),
        ("elided", |text, dice| {
            let start = any_place(text, dice);
            let end = start + any_line(&text[start..], dice);
            let mark = dice.pick(&["...", "[...]", "  …", "<snip>"]);
            format!("{}\n{mark}\n{}", text[..start].trim_end_matches('\n'), &text[end..])
        }),
        ("head cut", |text, dice| text[any_place(text, dice)..].into()),
        ("tail cut", tail_cut),
        ("clipped", clipped),
    ];
    let (mut text, mut names) = (text.to_owned(), Vec::new());
    let first = dice.below(kinds.len());
    for (index, (name, damage)) in kinds.into_iter().enumerate() {
        if index == first || dice.one_in(8) {
            text = damage(&text, dice);
            names.push(name);
        }
    }
    (text, names)
}

fn any_line(text: &str, dice: &mut Dice) -> usize {
    text.as_bytes()[..dice.below(text.len())]
        .iter()
        .rposition(|&c| c == b'\n')
        .map_or(0, |at| at + 1)
}

/// The start of a line, or as often a place within one. A name in a list would look whole.
fn any_place(text: &str, dice: &mut Dice) -> usize {
    let lengths = Vec::from_iter(text.split_inclusive('\n').map(str::len));
    let line = dice.below(lengths.len());
    let within = if dice.one_in(2) || is_list(text) {
        0
    } else {
        dice.below(lengths.get(line).copied().unwrap_or(0))
    };
    let at = lengths[..line].iter().sum::<usize>() + within;
    (0..=at).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// Up to 40 whole rows, with no mark in their place. JSON and a list would stay sound.
fn rows_deleted(text: &str, dice: &mut Dice) -> String {
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    // The table of image formats is one list.
    let is_of_formats = |line: &str| {
        ["READ_ONLY\n", "READ_WRITE\n", "ORM_INT"]
            .iter()
            .any(|word| line.contains(word) && !line.contains("CL_"))
    };
    let starts_row = |at: &usize| {
        lines.get(*at).is_none_or(|line| !line.starts_with("      ") && !is_of_formats(line))
    };
    let start = (dice.below(lines.len())..).find(starts_row).unwrap();
    let end = (start + 1 + dice.below(40)..).find(starts_row).unwrap().min(lines.len());
    if text.starts_with('{') || is_list(text) {
        text.into()
    } else {
        lines[..start].concat() + &lines[end..].concat()
    }
}

fn escaped(text: &str, dice: &mut Dice) -> String {
    match dice.below(4) {
        0 => text.replace('_', "\\_").replace('(', "\\(").replace(')', "\\)"),
        1 => text.replace('<', "&lt;").replace('>', "&gt;").replace('\n', "<br />\n"),
        2 => text.replace("  ", " &nbsp;").replace('(', "&#40;"),
        _ => each_line(text, |line| {
            let line = line.replace('=', "=3D").replace('\t', "=09");
            let line = line.strip_suffix(' ').map_or(line.clone(), |start| format!("{start}=20"));
            let parts = Vec::from_iter(line.chars());
            Vec::from_iter(parts.chunks(75).map(String::from_iter)).join("=\n")
        }),
    }
}

fn tail_cut(text: &str, dice: &mut Dice) -> String {
    let mut end = any_place(text, dice);
    let start = text[..end].trim_end().rfind('\n').map_or(0, |at| at + 1);
    let row = &text[start..end];
    // These rows end a whole report, so they look whole after any name.
    let last_name = row.split_whitespace().next_back().and_then(Extension::named);
    if last_name.is_some() && row.contains("Extensions") {
        end = start;
    }
    text[..end].to_owned() + dice.pick(&["", "\n", "\n```\n", "\n\nAny ideas?\n", "\nme@box:~$ \n"])
}

fn is_list(text: &str) -> bool {
    ["Device #", "Platform #", "0: "].iter().any(|label| text.contains(label)) && text.len() < 1000
}

/// With a pager's mark, or with none if at least three different rows show the clip.
fn clipped(text: &str, dice: &mut Dice) -> String {
    let (text, width) = (each_line(text, without_tabs), 52 + dice.below(110));
    let is_long = |line: &&str| line.trim_end().chars().count() > width;
    let kept = |line: &str| String::from_iter(line.chars().take(width));
    let rows = text
        .lines()
        .filter(is_long)
        .map(kept)
        .filter(|row| row.starts_with(' ') && row.contains("   "));
    let rows = Vec::from_iter(rows.filter(|row| !row.ends_with([' ', ')'])));
    let labels = BTreeSet::from_iter(rows.iter().filter_map(|row| row.trim().split("  ").next()));
    let values = BTreeSet::from_iter(rows.iter().filter_map(|row| row.rsplit("  ").next()));
    let shows = labels.len().min(values.len()) >= 3;
    let mark = if shows && dice.one_in(2) { "" } else { dice.pick(&[">", "$"]) };
    each_line(&text, |line| if is_long(&line) { kept(line) + mark } else { line.into() })
}
