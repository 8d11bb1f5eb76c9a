//! Every key of one object, as text and through serde.

use crate::{ErrorKind, Info, KeyInfo, Query, Source, Value};
use std::fmt;

/// What became of one key. The texts are those of dumps.
enum Outcome {
    Value(Value),
    Error(String),
    NotAsked(String),
}

type Row = (&'static KeyInfo, Outcome);

impl Outcome {
    fn new(answer: crate::Result<Value>) -> Self {
        let error = match answer {
            Ok(value) => return Self::Value(value),
            Err(error) => error,
        };
        match (error.code(), error.kind()) {
            (Some(code), _) => {
                Self::Error(code.name().map_or(code.as_raw().to_string(), Into::into))
            }
            (_, ErrorKind::Needs(need)) => Self::NotAsked(format!("needs {need}")),
            (_, ErrorKind::NeedsInput(input)) => Self::NotAsked(format!("needs {input}")),
            (_, ErrorKind::UnsupportedCommand) => {
                Self::NotAsked("the driver lacks the command".into())
            }
            (_, ErrorKind::NotRecorded) => Self::NotAsked("not recorded".into()),
            (_, ErrorKind::InvalidArgument(code)) => Self::Error(code.to_string()),
            (_, other) => Self::Error(other.to_string()),
        }
    }
}

impl<Q: Query, S: Source> Info<Q, S> {
    fn rows(&self) -> Vec<Row> {
        self.iter().map(|(key, answer)| (key.info(), Outcome::new(answer))).collect()
    }
}

/// A line for each key, with its C name and its value, or why it has none. Of a program's binaries
/// it shows the sizes.
impl<Q: Query, S: Source> fmt::Display for Info<Q, S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_rows(self.rows(), f)
    }
}

fn write_rows(rows: Vec<Row>, f: &mut fmt::Formatter) -> fmt::Result {
    let width = rows.iter().map(|(key, _)| key.name().len()).max().unwrap_or(0);
    for (index, (key, outcome)) in rows.into_iter().enumerate() {
        let text = match outcome {
            Outcome::Value(value) => key.abridge(value).to_string(),
            Outcome::Error(why) => format!("error: {why}"),
            Outcome::NotAsked(why) => format!("not asked: {why}"),
        };
        let line_break = if index == 0 { "" } else { "\n" };
        let width = if text.is_empty() { 0 } else { width + 2 };
        write!(f, "{line_break}{:width$}{text}", key.name())?;
    }
    Ok(())
}

#[cfg(feature = "serde")]
mod serialize {
    use super::{Info, Outcome, Query, Source};
    use serde::ser::{Serialize, SerializeStruct, Serializer};

    /// A map that keeps the order of the keys.
    struct Map<T>(Vec<(&'static str, T)>);

    impl<T: Serialize> Serialize for Map<T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
        }
    }

    /// `{"info": {…}, "errors": {…}, "not_asked": {…}}`, written as in dumps, except that a program's
    /// binaries are whole, in hex.
    impl<Q: Query, S: Source> Serialize for Info<Q, S> {
        fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
            let (mut values, mut errors, mut not_asked) = (Vec::new(), Vec::new(), Vec::new());
            for (key, outcome) in self.rows() {
                match outcome {
                    Outcome::Value(value) => values.push((key.name(), value)),
                    Outcome::Error(why) => errors.push((key.name(), why)),
                    Outcome::NotAsked(why) => not_asked.push((key.name(), why)),
                }
            }
            let mut fields = serializer.serialize_struct("Info", 3)?;
            fields.serialize_field("info", &Map(values))?;
            fields.serialize_field("errors", &Map(errors))?;
            fields.serialize_field("not_asked", &Map(not_asked))?;
            fields.end()
        }
    }
}
