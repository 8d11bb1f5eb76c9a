//! The supported image formats, as a few rows in place of thousands of combinations.

use crate::json::LaterFields;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};

/// A row of the table: every combination of its four lists of C names is supported.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ImageFormats {
    /// Such as `CL_MEM_OBJECT_IMAGE2D`.
    pub image_types: Vec<String>,
    /// Such as `CL_MEM_READ_ONLY`.
    pub access: Vec<String>,
    /// Such as `CL_RGBA`.
    pub channel_orders: Vec<String>,
    /// Such as `CL_UNORM_INT8`.
    pub channel_types: Vec<String>,
    #[serde(flatten)]
    later: LaterFields,
}

/// One combination, as C names in the order of the fields of [`ImageFormats`].
pub type ImageFormat<'a> = [&'a str; 4];

impl ImageFormats {
    /// The lists are in the order of the fields.
    pub fn new([image_types, access, channel_orders, channel_types]: [Vec<String>; 4]) -> Self {
        Self { image_types, access, channel_orders, channel_types, later: LaterFields::default() }
    }

    /// The four lists, in the order of the fields.
    pub fn lists(&self) -> [&[String]; 4] {
        [&self.image_types, &self.access, &self.channel_orders, &self.channel_types]
    }

    /// How many combinations the row stands for.
    pub fn count(&self) -> usize {
        self.lists().iter().fold(1, |count, list| count.saturating_mul(list.len()))
    }

    /// Every combination in a table, however the table groups them into rows.
    pub fn combinations(table: &[Self]) -> BTreeSet<ImageFormat<'_>> {
        let mut all = BTreeSet::new();
        for row in table.iter().filter(|row| row.count() > 0) {
            for image_type in &row.image_types {
                for access in &row.access {
                    for order in &row.channel_orders {
                        for channel_type in &row.channel_types {
                            all.insert(
                                [image_type, access, order, channel_type].map(String::as_str),
                            );
                        }
                    }
                }
            }
        }
        all
    }

    /// Merges distinct combinations, each in the order of the fields, into rows.
    pub fn table(combinations: impl IntoIterator<Item = [String; 4]>) -> Vec<Self> {
        let mut rows: Vec<_> =
            combinations.into_iter().map(|row| row.map(|name| vec![name])).collect();
        for column in (0..4).rev() {
            let (mut merged, mut positions) = (Vec::new(), HashMap::new());
            for mut row in rows {
                let names = std::mem::take(&mut row[column]);
                let position = *positions.entry(row.clone()).or_insert_with(|| {
                    merged.push(row);
                    merged.len() - 1
                });
                merged[position][column].extend(names);
            }
            rows = merged;
        }
        rows.into_iter().map(Self::new).collect()
    }
}
