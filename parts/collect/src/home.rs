//! Paths in the user's home, which dumps write with `~` so as not to name the user.

use cl_info::Value;
use cl_machine::{Answer, Inventory, Library, NotMade, RegisteredBy, TestOutcome};
use std::path::MAIN_SEPARATOR;

/// Both spellings of the folder, each with a separator at its end.
struct Home {
    full: String,
    short: String,
}

pub fn hide(text: &str) -> String {
    Home::find().map_or(text.into(), |home| home.shorten(text))
}

pub fn restore(path: &str) -> String {
    let restored = Home::find().and_then(|home| Some(home.full + path.strip_prefix(&home.short)?));
    restored.unwrap_or_else(|| path.into())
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
            match &mut object.not_made {
                Some(NotMade::Failed(call)) => home.hide_in_texts([&mut call.log]),
                Some(NotMade::NotTried(reason)) => home.hide_in_texts([reason]),
                None => {}
            }
            for answer in object.answers.answers_mut() {
                home.hide_in_answer(answer);
            }
        }
    }
}

/// Whether a path may start after the text `before`: after a space, a quote, a separator, a
/// compiler's option such as `-I`, or a colour code.
fn starts_a_path(before: &str) -> bool {
    let word = before.rsplit(|c: char| c.is_whitespace() || "\"'`‘“([{<=:;,".contains(c)).next();
    let word = word.unwrap_or_default();
    let is_colour_code = word.strip_suffix('m').is_some_and(|code| code.parse::<u8>().is_ok());
    word.is_empty() || matches!(word, "-I" | "-L") || is_colour_code
}

impl Home {
    fn find() -> Option<Self> {
        let folder = std::env::home_dir().filter(|folder| folder.parent().is_some())?;
        let full = folder.join("").display().to_string();
        Some(Self { full, short: format!("~{MAIN_SEPARATOR}") })
    }

    /// Shortens each path that starts with the folder, and none that only has its name further on.
    fn shorten(&self, text: &str) -> String {
        let (mut shortened, mut copied) = (String::new(), 0);
        for (at, _) in text.match_indices(&self.full) {
            if starts_a_path(&text[..at]) {
                shortened += &text[copied..at];
                shortened += &self.short;
                copied = at + self.full.len();
            }
        }
        shortened + &text[copied..]
    }

    fn hide_in_texts<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        for text in texts {
            *text = self.shorten(text);
        }
    }

    fn hide_in_library(&self, library: &mut Library) {
        self.hide_in_texts([&mut library.name]);
        if let Some(RegisteredBy::File(file)) = &mut library.registered_by {
            self.hide_in_texts([file]);
        }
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

#[test]
fn only_a_path_that_starts_with_the_home_folder_is_shortened() {
    let home = Home { full: "/root/".into(), short: "~/".into() };
    assert_eq!(home.shorten("/root/a:/root/b '/root/c' -I/root/d"), "~/a:~/b '~/c' -I~/d");
    for other in ["/opt/rh/toolset/root/lib", "/mnt/a (1)/root/lib", "./root/lib", "/rooted/lib"] {
        assert_eq!(home.shorten(other), other);
    }
    assert_eq!(home.shorten("/root/chroot/root/lib"), "~/chroot/root/lib");
}
