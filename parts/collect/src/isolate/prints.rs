//! Keeping what drivers print.

use super::pipes::MAX_LINES;
use crate::assemble::Assembler;
use crate::event::Owner;

/// Gives each line to the library that was being asked, and to the kernel test that was running.
pub fn record(assembler: &mut Assembler, printed: Vec<(Owner, String)>) {
    for (speaker, line) in printed {
        if let Some(library) = assembler.library(speaker) {
            keep(&mut library.messages, &line);
        }
        if let Owner::Build(..) = speaker {
            keep(&mut assembler.build.printed, &line);
        }
        if let Owner::KernelTest(place, _) = speaker {
            keep(assembler.printed_in_tests.entry(place).or_default(), &line);
        }
    }
    // The worker that prints why a test failed may die before the next one reports the failure.
    for (place, lines) in assembler.printed_in_tests.clone() {
        if let Some(test) = assembler.device(place).and_then(|device| device.kernel_test.as_mut())
            && !test.passed()
        {
            test.printed = lines;
        }
    }
}

/// Keeps a line once, since each restarted worker prints the same banner.
pub fn keep(lines: &mut Vec<String>, line: &str) {
    if lines.iter().any(|known| known == line) {
        return;
    }
    if lines.len() < MAX_LINES {
        lines.push(line.into());
    } else if lines.len() == MAX_LINES {
        lines.push("(more was printed, and dropped)".into());
    }
}
