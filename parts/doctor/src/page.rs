//! The web page of a machine, with its findings.

use crate::diagnosis::Diagnosis;
use cl_document::{Section, Text, Tone};
use cl_machine::{Inventory, Selector};
use std::fmt::Display;

/// A machine as one web page, with the findings about its answers.
pub fn html(inventory: &Inventory) -> impl Display + use<> {
    cl_views::web_page(inventory, |page| add_to_web_page(page, inventory))
}

fn add_to_web_page(page: &mut Section, inventory: &Inventory) {
    let diagnosis = Diagnosis::from_dump(inventory.clone(), &Selector::new());
    if diagnosis.findings().is_empty() {
        return;
    }
    let section = page.section("Findings");
    let (weighty, harmless): (Vec<_>, Vec<_>) =
        diagnosis.findings().iter().partition(|finding| finding.is_problem() || finding.needs_fix);
    for finding in weighty {
        let (word, tone) =
            if finding.is_problem() { ("Problem", Tone::Bad) } else { ("Note", Tone::Plain) };
        let rows = section.section(Text::public(format!("{word}: {}", finding.id)).tone(tone));
        rows.row("Seen", finding.seen.clone());
        rows.row(if finding.guess { "May mean" } else { "Means" }, finding.means.clone());
        rows.row("Fix", finding.fix.clone());
    }
    if !harmless.is_empty() {
        let rows = section.section("Notes that need no fix");
        for finding in harmless {
            rows.row(finding.id.name(), finding.seen.clone());
        }
    }
}
