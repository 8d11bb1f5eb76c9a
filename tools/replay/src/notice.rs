//! What the library says on stderr. Programs ask in loops, so each thing is said once.

use cl_info::{Command, printable};
use std::collections::BTreeSet;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

pub const CALL_FAILS: &str = "the call fails with CL_INVALID_VALUE";

pub fn say(line: &str) {
    // One write keeps the line whole among the program's own output.
    let line = format!("cl-replay: {}\n", printable(line));
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// Says `line`, unless something was said about `topic` before.
pub fn say_once(topic: &str, line: impl FnOnce() -> String) {
    static TOPICS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if TOPICS.lock().unwrap_or_else(PoisonError::into_inner).insert(topic.into()) {
        say(&line());
    }
}

/// Names a gap in the file, so that nobody takes it for a fault of the recorded device.
pub fn say_unstated(name: &str, consequence: &str) {
    say_once(name, || format!("the file does not state {name}, so {consequence}"));
}

/// For a number that the table of keys lacks.
pub fn say_unknown_key(command: &Command, id: u32) {
    say_unstated(&format!("key {id:#06x} of {}", command.name()), CALL_FAILS);
}
