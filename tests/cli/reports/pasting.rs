//! What happens to a report on its way to us, and how to tell that nothing was invented.

use cl_inventory::cl_info::{KeyInfo, Value};
use cl_inventory::{Answer, Answers, Inventory};
use std::collections::BTreeMap;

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

/// Text cannot show the spaces around a value, nor, once wrapped, those within a list.
fn spelling(key: &KeyInfo, answer: &Answer) -> String {
    let Ok(Value::Text(text)) = answer.value() else { return answer.to_string() };
    key.split(text).map_or_else(|| text.trim().into(), |items| Vec::from_iter(items).join(" "))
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

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn without_tabs(line: &str) -> String {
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

/// `text` as it may arrive with nothing lost, each with a description.
fn as_it_arrives(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let other_tool =
        "Agent 2\n  Name:    other\n  Uuid:    GPU-XX\n  Device Type:    GPU\n  Node: 1\n";
    let comment = format!(
        "Hi! Global memory is wrong. {{ See below }}\n\n```\n{other_tool}```\n\n<details>\n\n\
         ```console\nme@box:~$ clinfo\nlibEGL warning: no driver\n{text}\n```\n</details>\n\n\
         Version: 2 of my program\nAny ideas?\n"
    );
    let texts = [
        ("quoted twice", each_line(&comment, |line| format!("> > {line}"))),
        ("in a comment", comment),
        ("CRLF", text.replace('\n', "\r\n")),
        ("BOM", format!("\u{feff}{text}")),
        ("indented", each_line(text, |line| format!("    {line}"))),
        ("indentation lost", each_line(text, |line| line.trim().into())),
        ("tabs as spaces", each_line(text, without_tabs)),
        ("double-spaced", each_line(text, |line| format!("{line}\n"))),
        ("from a terminal of 80", from_terminal(text, 80)),
        ("from a terminal of 133", from_terminal(text, 133)),
        ("from a mail", from_mail(text, 76)),
    ];
    let mut forms = Vec::from(texts.map(|(name, text)| (name, text.into_bytes())));
    forms.push(("from PowerShell", from_powershell(text)));
    forms
}

/// A line for each way of arriving that changes what `text` is read as.
pub fn faults_on_arrival(name: &str, text: &str) -> Vec<String> {
    let summary = |report: &Inventory| {
        let import =
            report.import.as_ref().map(|import| (import.format.clone(), import.is_cut_short));
        (import, report.devices().count())
    };
    let clean = read(text);
    // Of several spaces at which a line was wrapped, one is left.
    let facts = |report: &Inventory| -> Facts {
        let squeezed = |value: String| Vec::from_iter(value.split_whitespace()).join(" ");
        facts(report).into_iter().map(|(place, value)| (place, squeezed(value))).collect()
    };
    let expected = facts(&clean);
    let mut faults = Vec::new();
    for (form, bytes) in as_it_arrives(text) {
        let fault = match Inventory::read(&bytes[..]) {
            Err(error) => Some(error.to_string()),
            Ok(report) if summary(&report) != summary(&clean) => {
                Some(format!("{:?}", summary(&report)))
            }
            Ok(report) => {
                let read = facts(&report);
                let lost = invented(&expected, &read).pop().map(|fact| format!("lost {fact}"));
                invented(&read, &expected).pop().or(lost)
            }
        };
        faults.extend(fault.map(|fault| format!("{name}, {form}: {fault:.300}")));
    }
    faults
}
