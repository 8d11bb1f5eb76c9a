//! Where the result goes.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// A reader that has seen enough, as `head` has, is no error.
pub fn to_stdout(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes beside the file and renames, so that it is never seen in part.
pub fn to_file(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // Renaming over /dev/null or a pipe would replace it.
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return fs::write(path, text);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(&target)?;
    Ok(())
}
