//! One field of a document: a title, a label, a value or a cell.

use std::borrow::Cow;

/// Raw text, which each renderer escapes in its own way.
///
/// A `&'static str` converts into our own words, which redaction leaves alone. A `String` converts
/// into text that may name a user or a host.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Text {
    pub string: Cow<'static, str>,
    pub may_be_private: bool,
    pub shape: Shape,
    pub tone: Tone,
}

/// What a text consists of, which decides where a line may break.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Shape {
    /// Words of a sentence.
    #[default]
    Prose,
    /// Names separated by spaces, such as extensions.
    Names,
    /// Items separated by commas. A line breaks inside an item only if it must.
    Items,
    /// Items separated by newlines, which a web page sets as tags. Only web pages have them.
    Tags,
    /// A shell command. Each line but the last ends in a backslash, so it can still be pasted.
    Command,
}

/// The colour of a text. It never says more than the words do.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Bad,
    Faint,
    /// The thing is known to be missing. A comparison counts it as "no".
    Absent,
    /// Faint too. A table in several panels leaves a row out of one where it has nothing else.
    Unknown,
}

impl Text {
    /// Text that names nobody, such as a number, a key or a device's name.
    pub fn public(string: impl Into<Cow<'static, str>>) -> Self {
        Self { string: string.into(), ..Self::default() }
    }

    /// A list of items that name nobody. The separator is `" "`, `", "` or `"\n"`.
    pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, separator: &str) -> Self {
        let mut string = String::new();
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                string += separator;
            }
            string += item.as_ref();
        }
        let shape = match separator {
            " " => Shape::Names,
            "\n" => Shape::Tags,
            _ => Shape::Items,
        };
        Self { shape, ..Self::public(string) }
    }

    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.string.is_empty()
    }
}

impl From<&'static str> for Text {
    fn from(words: &'static str) -> Self {
        Self::public(words)
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self { may_be_private: true, ..Self::public(string) }
    }
}

/// Such as "1 device" or "2 devices".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
