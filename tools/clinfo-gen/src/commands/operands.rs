//! Telling a file or a folder from the keys of `get` and the conditions of `check`.

use std::path::Path;

/// Whether a word that is no key and no condition was meant as a source. One that is written like
/// a path need not exist, so that the error says that it cannot be read.
pub fn is_source(word: &str) -> bool {
    let is_like_a_path =
        word.contains(['/', '\\', '.']) && !word.contains([' ', '<', '>', '=', '~']);
    word == "-" || is_like_a_path || Path::new(word).exists()
}
