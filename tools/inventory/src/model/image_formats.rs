//! The supported image formats, as a few rows in place of thousands of combinations.

use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// A row of the table: every combination of its four lists of C names is supported.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ImageFormats {
    /// Such as `CL_MEM_OBJECT_IMAGE2D`.
    pub image_types: Vec<String>,
    /// Such as `CL_MEM_READ_ONLY`.
    pub access: Vec<String>,
    /// Such as `CL_RGBA`.
    pub channel_orders: Vec<String>,
    /// Such as `CL_UNORM_INT8`.
    pub channel_types: Vec<String>,
}

impl ImageFormats {
    /// Merges distinct combinations, each in the order of the fields, into rows.
    pub(crate) fn table(combinations: impl IntoIterator<Item = [String; 4]>) -> Vec<Self> {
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
        let named = |[image_types, access, channel_orders, channel_types]: [_; 4]| Self {
            image_types,
            access,
            channel_orders,
            channel_types,
        };
        rows.into_iter().map(named).collect()
    }
}
