//! Reading the keys of one block, and keeping count of what was and was not understood.

use super::blocks::{is_key_row, split_row};
use super::rows;
use crate::clinfo::abi;
use crate::pasted::lines::{End, Line};
use cl_dump::{Answers, Import, Kind};

pub struct Tally {
    pub import: Import,
    pub has_keys: bool,
}

impl Tally {
    pub fn pass_over<'r>(&mut self, rows: impl IntoIterator<Item = &'r Line<'r>>) {
        for row in rows {
            self.import.is_cut_short |= row.is_elision() || row.end != End::Whole;
            self.import.pass_over(&row.place(), row.text.trim());
        }
    }

    /// The keys among `rows`. It offers each other row to `take`, which says whether it knew it.
    pub fn answers(
        &mut self,
        kind: Option<Kind>,
        rows: &[Line],
        mut take: impl FnMut(&Line) -> bool,
    ) -> Result<Answers, String> {
        let mut answers = Answers::new(kind, abi());
        for (position, row) in rows.iter().enumerate() {
            let (name, text) = split_row(&row.text);
            let Some(key) = answers.command().and_then(|command| command.key_named(name)) else {
                if !take(row) && !row.text.contains("`clinfo-gen doctor`") {
                    self.pass_over([row]);
                }
                continue;
            };
            // Stray text may be the rest of this value.
            let next = rows.get(position + 1).filter(|next| !next.follows_blank);
            let is_whole = next.is_none_or(|next| {
                is_key_row(&next.text) || is_device_count(Some(next)) || next.is_elision()
            });
            let answer = rows::answer(key, text).filter(|answer| {
                let has_code = answer.value().is_err_and(|failure| failure.code().is_some());
                has_code && text.contains("CL_") || is_whole && row.end == End::Whole
            });
            match answer {
                // A key comes twice only where the heading of the next block was left out.
                Some(answer) if answers.get(key.id()).is_none() => {
                    answers.insert(key.id(), answer);
                    self.has_keys = true;
                }
                _ => self.pass_over([row]),
            }
        }
        Ok(answers)
    }
}

pub fn is_device_count(row: Option<&Line>) -> bool {
    row.is_some_and(|row| split_row(&row.text).0 == "devices")
}
