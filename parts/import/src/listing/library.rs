//! Reading what the listing says of the loader, a layer or a driver.

use super::blocks::{Role, split_row};
use super::tally::Tally;
use crate::pasted::lines::Line;
use cl_dump::schema::Library;
use cl_dump::{Answers, Kind, Status};

/// `problem` has the lines at the top of the listing that say what went wrong with it.
pub fn read(
    tally: &mut Tally,
    role: Role,
    name: &str,
    status: Status,
    rows: &[Line],
    problem: &[Line],
) -> Result<Library, String> {
    let kind = match role {
        Role::Loader => Some(Kind::Loader),
        Role::Layer => Some(Kind::Layer),
        Role::Driver => None,
    };
    let mut library = Library::new(name, Answers::default());
    library.status = status;
    library.answers = tally.answers(kind, rows, |row| {
        match split_row(&row.text) {
            ("printed", line) => library.messages.push(line.into()),
            ("registered", by) => library.registered_by = Some(split_row(by).1.into()),
            _ => return row.follows_blank,
        }
        true
    })?;
    if status != Status::Ok {
        add_detail(&mut library, problem);
    }
    Ok(library)
}

fn add_detail(library: &mut Library, problem: &[Line]) {
    let mut lines = Vec::new();
    for row in problem.iter().take_while(|row| !row.follows_blank) {
        let line = row.text.trim();
        if line.starts_with("registered by ") || line.starts_with("it last printed: ") {
            continue;
        }
        lines.push(line);
    }
    library.detail = Some(lines.join("\n"));
}
