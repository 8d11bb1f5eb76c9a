//! Paths in the user's home, which dumps write with `~` so as not to name the user.

use crate::model::{Answer, FailedCall, Inventory, Library, TestOutcome};
use cl_info::Value;
use std::path::MAIN_SEPARATOR;

/// Both spellings of the folder, each with a separator at its end.
struct Home {
    full: String,
    short: String,
}

pub fn hide(text: &str) -> String {
    Home::find().map_or(text.into(), |home| text.replace(&home.full, &home.short))
}

pub fn restore(path: &str) -> String {
    Home::find().map_or(path.into(), |home| path.replace(&home.short, &home.full))
}

/// Hides the folder in libraries' paths and messages, and in what compilers say.
pub fn hide_in(machine: &mut Inventory) {
    let Some(home) = Home::find() else { return };
    let Inventory { loader, layers, drivers, platforms, .. } = machine;
    for library in [loader].into_iter().chain(layers).chain(drivers) {
        home.hide_in_library(library);
    }
    for device in platforms.iter_mut().flat_map(|platform| &mut platform.devices) {
        if let Some(test) = &mut device.kernel_test {
            home.hide_in_texts(&mut test.printed);
            if let TestOutcome::Failed { call, .. } = &mut test.outcome {
                home.hide_in_texts([&mut call.log]);
            }
        }
        for object in &mut device.objects {
            home.hide_in_texts(&mut object.not_made);
            home.hide_in_texts(object.failed_call.iter_mut().map(|FailedCall { log, .. }| log));
            for answer in object.answers.answers_mut() {
                home.hide_in_answer(answer);
            }
        }
    }
}

impl Home {
    fn find() -> Option<Self> {
        let folder = std::env::home_dir().filter(|folder| folder.parent().is_some())?;
        let full = folder.join("").display().to_string();
        Some(Self { full, short: format!("~{MAIN_SEPARATOR}") })
    }

    fn hide_in_texts<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        for text in texts {
            *text = text.replace(&self.full, &self.short);
        }
    }

    fn hide_in_library(&self, library: &mut Library) {
        self.hide_in_texts([&mut library.name]);
        self.hide_in_texts(&mut library.registered_by);
        self.hide_in_texts(&mut library.detail);
        self.hide_in_texts(&mut library.messages);
        self.hide_in_texts(library.causes.iter_mut().filter_map(|cause| cause.quoted_text_mut()));
    }

    fn hide_in_answer(&self, answer: &mut Answer) {
        if let Ok(Value::Text(text)) = &mut answer.outcome
            && text.contains(&self.full)
        {
            self.hide_in_texts([text]);
            // The driver's own bytes, kept for a text with no terminator, have the path too.
            answer.raw = None;
        }
    }
}
