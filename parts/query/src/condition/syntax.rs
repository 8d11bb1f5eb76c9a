//! Cutting a condition into its parts. Each part is a slice of the text, so that an error can
//! point at it.

/// The marks that open and close a quoted value. Editors and chat programs make the curly ones.
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// The characters of which operators are made.
pub const SIGNS: [char; 5] = ['<', '>', '=', '!', '~'];

/// Words that join conditions, here or in other languages.
const KEYWORDS: [&str; 7] = ["and", "or", "not", "has", "but", "nor", "xor"];

/// What is wrong with a condition, and where.
pub struct Mistake<'a> {
    pub cause: String,
    pub token: &'a str,
}

impl<'a> Mistake<'a> {
    pub fn new(cause: impl Into<String>, token: &'a str) -> Self {
        Self { cause: cause.into(), token }
    }
}

pub fn without_comment(line: &str) -> &str {
    let start = unquoted_positions(line).into_iter().find(|&at| line[at..].starts_with('#'));
    &line[..start.unwrap_or(line.len())]
}

/// The parts between the unquoted occurrences of `word`.
pub fn split_at_word<'a>(text: &'a str, word: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for at in unquoted_positions(text) {
        if text[..at].ends_with(char::is_whitespace) && after_word(&text[at..], word).is_some() {
            parts.push(text[start..at].trim());
            start = at + word.len();
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// The rest of `text`, if its first word is `word` in any letter case.
pub fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.split_at_checked(word.len())?;
    let ends_there = rest.is_empty() || rest.starts_with(char::is_whitespace);
    (first.eq_ignore_ascii_case(word) && ends_there).then(|| rest.trim_start())
}

/// The name at the start of `text`, and the rest.
pub fn split_name(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    (name, rest.trim_start())
}

/// The operator at the start of `text`, and the value after it.
pub fn split_operator(text: &str) -> (&str, &str) {
    let length = if after_word(text, "has").is_some() {
        "has".len()
    } else {
        text.len() - text.trim_start_matches(SIGNS).len()
    };
    let (operator, value) = text.split_at(length);
    (operator, value.trim())
}

/// The text inside the quotes of `value`, or `None` if it starts with no quote.
pub fn unquote(value: &str) -> Result<Option<&str>, Mistake<'_>> {
    for (open, close) in QUOTES {
        let Some(rest) = value.strip_prefix(open) else { continue };
        return match rest.split_once(close) {
            Some((inner, "")) => Ok(Some(inner)),
            Some((_, after)) => Err(Mistake::new("expected and or or after the value", after)),
            None => Err(Mistake::new("the quote is never closed", value)),
        };
    }
    Ok(None)
}

/// Refuses an unquoted value that holds more than a value. Taken as text, that would match no
/// device, and so pass under `!=`, `!~` and `not`. `is_name` knows the keys and extensions.
pub fn refuse_more_conditions(
    value: &str,
    is_name: impl Fn(&str) -> bool,
) -> Result<(), Mistake<'_>> {
    let refuse = |token| {
        let advice = "this looks like another condition; join conditions by the word and or or, \
                      or put the value in quotes";
        Err(Mistake::new(advice, token))
    };
    let is_sign = |c: char| "<>=~&;#\"“”".contains(c) || c.is_control();
    if let Some(sign) =
        value.matches(is_sign).chain(value.matches("||")).chain(value.matches(" //")).next()
    {
        return refuse(sign);
    }
    for word in value.split([' ', ',']).skip(1) {
        let (name, _) = split_name(word.trim_start_matches(['(', '!']));
        let is_keyword = KEYWORDS.iter().any(|keyword| name.eq_ignore_ascii_case(keyword));
        if is_keyword || word.starts_with(['!', '\'', '‘']) || is_name(name) {
            return refuse(word);
        }
    }
    Ok(())
}

/// The offset of each character that is not inside quotes.
fn unquoted_positions(text: &str) -> Vec<usize> {
    let mut positions = Vec::new();
    let mut closing = None;
    for (at, character) in text.char_indices() {
        if let Some(mark) = closing {
            closing = (character != mark).then_some(mark);
            continue;
        }
        // An apostrophe inside a word, or one that is never closed, opens nothing.
        let starts_a_word = text[..at].ends_with(|c: char| c.is_whitespace() || SIGNS.contains(&c));
        let after = &text[at + character.len_utf8()..];
        match QUOTES.iter().find(|(open, _)| *open == character) {
            Some(&(_, close)) if starts_a_word && after.contains(close) => closing = Some(close),
            _ => positions.push(at),
        }
    }
    positions
}
