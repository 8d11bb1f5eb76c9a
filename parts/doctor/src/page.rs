//! The web page of a machine, with its findings.

use crate::diagnosis::Diagnosis;
use crate::finding::Finding;
use cl_document::{Role, Section, Shape, Text, Tone};
use cl_machine::{Inventory, Selector};
use cl_views::health;
use std::fmt::Display;

/// A machine as one web page, with the findings about its answers.
pub fn html(inventory: &Inventory) -> impl Display + use<> {
    let diagnosis = Diagnosis::from_dump(inventory.clone(), &Selector::new());
    // Each group is a finding, and then those that it explains.
    let groups = diagnosis.findings().chunk_by(|_, next| next.explained_by.is_some());
    let (problems, mut notes): (Vec<_>, Vec<_>) = groups.partition(|group| group[0].is_problem());
    notes.sort_by_key(|group| !group[0].needs_fix);
    cl_views::web_page(
        inventory,
        &|page| add_problems(page, inventory, &problems, notes.len()),
        &|page| add_notes(page, &notes),
    )
}

fn add_problems(page: &mut Section, inventory: &Inventory, problems: &[&[Finding]], notes: usize) {
    for group in problems {
        add_finding(page, group);
    }
    // The doctor judges only OpenCL.
    let faults = inventory.backends.iter().filter(|other| other.library.status.is_fault());
    for other in faults.clone() {
        let outcome = health::outcome(&other.library);
        let title = Text::public(format!("{} {outcome}", other.backend.title()));
        let section = page.section_as(Role::Finding, title);
        section.line(Text::from("Problem").tone(Tone::Bad));
        section.row("Means", "its answers on this page have gaps");
    }
    let mut words = String::new();
    if problems.is_empty() && faults.count() == 0 {
        words += "No problem was found in these answers. ";
    }
    words += "No kernel ran for this page; “clinfo-gen doctor” runs one, and checks the set-up.";
    match notes {
        0 => {}
        1 => words += " A note is at the end.",
        _ => words += &format!(" {notes} notes are at the end."),
    }
    page.paragraph(Text::public(words));
}

fn add_notes(page: &mut Section, notes: &[&[Finding]]) {
    if notes.is_empty() {
        return;
    }
    let chapter = page.section_as(Role::Chapter("notes".into()), "Notes");
    chapter.paragraph("Quirks of the drivers and of the set-up. None of them is a problem.");
    for group in notes {
        add_finding(chapter, group);
    }
}

fn add_finding(page: &mut Section, group: &[Finding]) {
    let finding = &group[0];
    let section = page.section_as(Role::Finding, finding.seen.clone());
    let (word, tone) =
        if finding.is_problem() { ("Problem", Tone::Bad) } else { ("Note", Tone::Faint) };
    section.line(Text::public(format!("{word}: {}", finding.id)).tone(tone));
    for line in &finding.quotes {
        section.row("Printed", line.clone());
    }
    section.row(if finding.guess { "May mean" } else { "Means" }, finding.means.clone());
    if finding.needs_fix {
        let shape = if finding.fix_is_command { Shape::Command } else { Shape::Prose };
        section.row("Fix", Text { shape, ..Text::from(finding.fix.clone()) });
    }
    for other in &group[1..] {
        section.row("Explains", other.seen.clone());
    }
}
