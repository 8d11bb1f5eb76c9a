//! The lines that we put among a worker's prints. Each starts with one of these.

/// The `Owner` that is being asked follows, as JSON.
pub const SPEAKER: &str = "\u{1e}cl-inventory speaker ";
/// The name of the signal that is killing the worker follows.
pub const SIGNAL: &str = "\u{1e}cl-inventory signal ";
/// The crash came in a thread that is not ours. The path of a library on its stack may follow.
pub const FRAME: &str = "\u{1e}cl-inventory frame ";
/// The parent writes this to both pipes once the worker has exited, so it comes after all that the
/// worker wrote. The pipes' own end may never come, as a driver's daemon can hold them open.
pub const END: &str = "\u{1e}cl-inventory end";
