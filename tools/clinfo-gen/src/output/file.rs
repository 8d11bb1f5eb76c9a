//! Writing a file whole or not at all, and changing nothing about it but its contents.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub fn write(path: &Path, text: &str) -> io::Result<()> {
    let target = follow_links(path)?;
    if is_descriptor(&target) {
        return write_to_descriptor(&target, text);
    }
    match fs::metadata(&target) {
        Ok(old) if old.is_file() => replace(&target, &old, text),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fill_and_rename(file_beside(&target)?, &target, text)
        }
        // A pipe or a device, which renaming would destroy. On Windows a device has no metadata.
        _ => write_through(File::options().write(true).open(&target)?, text),
    }
}

pub fn write_through(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    stream.flush()
}

/// Where `path` leads. Unlike `fs::canonicalize`, it follows a link to a file that is not there
/// yet, and stops at an open descriptor.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            // A root, or a device such as Windows's `NUL`.
            return Ok(path);
        };
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(ErrorKind::IsADirectory.into());
        }
        let folder = fs::canonicalize(folder)?;
        let file = folder.join(name);
        if is_descriptor(&file) || !file.is_symlink() {
            return Ok(file);
        }
        path = folder.join(fs::read_link(file)?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Whether it names a file that is already open, as `/dev/stdout` and a shell's `>(...)` do.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/proc") || path.starts_with("/dev/fd")
}

fn write_to_descriptor(path: &Path, text: &str) -> io::Result<()> {
    // Our own streams may be sockets, or share their position with the shell's next command.
    let is_ours = |number| fs::canonicalize("/dev/fd").is_ok_and(|ours| ours.join(number) == path);
    if is_ours("1") {
        write_through(io::stdout(), text)
    } else if is_ours("2") {
        write_through(io::stderr(), text)
    } else {
        write_through(File::options().append(true).open(path)?, text)
    }
}

fn replace(target: &Path, old: &Metadata, text: &str) -> io::Result<()> {
    if old.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // Renaming needs only the right to write to the folder, so ask for the file's own.
    File::options().write(true).open(target)?;
    if has_other_names(old) {
        return overwrite(target, text.as_bytes());
    }
    match replace_by_renaming(target, old, text) {
        // The folder is not ours to write, the owner not ours to give, or the file is a mount.
        Err(error) if forbids_renaming(&error) => overwrite(target, text.as_bytes()),
        outcome => outcome,
    }
}

/// Replaces the contents in place, and puts the old ones back if that fails.
fn overwrite(target: &Path, new: &[u8]) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(target)?;
    let old_length = file.metadata()?.len();
    let mut overwritten = Vec::new();
    (&file).take(new.len() as u64).read_to_end(&mut overwritten)?;
    let (head, tail) = new.split_at(overwritten.len());

    // The tail goes first, so that a full disk shows before any old byte is touched.
    let written = write_at(&mut file, head.len(), tail).and_then(|()| write_at(&mut file, 0, head));
    if let Err(error) = written {
        let _ = file.set_len(old_length);
        let _ = write_at(&mut file, 0, &overwritten);
        return Err(error);
    }
    file.set_len(new.len() as u64)
}

fn write_at(file: &mut File, offset: usize, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset as u64))?;
    file.write_all(bytes)?;
    // A network file system reports a full disk only now.
    file.sync_data()
}

fn forbids_renaming(error: &io::Error) -> bool {
    use ErrorKind::{InvalidInput, PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy | InvalidInput)
}

fn replace_by_renaming(target: &Path, old: &Metadata, text: &str) -> io::Result<()> {
    let new = file_beside(target)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(new.as_file(), Some(old.uid()), Some(old.gid()))?;
    }
    new.as_file().set_permissions(old.permissions())?;
    fill_and_rename(new, target, text)
}

/// Whether it has hard links, which would keep the old contents after a rename.
#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

/// A temporary file with the mode that any new file gets.
fn file_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

fn fill_and_rename(mut file: NamedTempFile, target: &Path, text: &str) -> io::Result<()> {
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(target)?;
    Ok(())
}
