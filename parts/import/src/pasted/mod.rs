//! What happens to text on its way through a terminal, a log, a mail or a bug tracker.
//!
//! `lines` and `prefix` undo what loses nothing. `evidence` and `marks` tell which values the rest
//! has spared. `json` finds JSON among the lines.

pub mod evidence;
pub mod json;
pub mod lines;
pub mod marks;
pub mod prefix;
