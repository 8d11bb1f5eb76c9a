//! A device's long lists, as sorted sets: its extensions and features, and its image formats.

use crate::model::policy::KeyPolicy;
use crate::model::{Answers, Device, Kind};
use cl_info::{KeyInfo, Value, Version};
use std::collections::{BTreeMap, BTreeSet};

/// Real drivers support up to about 5,000 combinations. A few rows of a dump could claim billions.
const MAX_IMAGE_COMBINATIONS: usize = 20_000;

/// The kinds of access for each channel order, channel type and type of image, by their C names.
pub type ImageSupport<'a> = BTreeMap<[&'a str; 3], BTreeSet<&'a str>>;

impl Answers {
    /// The names that `key` lists, with the versions that it or its versioned twin gives.
    /// `None` if neither key has an answer.
    pub(crate) fn names(&self, key: &KeyInfo) -> Option<BTreeMap<&str, Option<Version>>> {
        let twin = key.versioned_twin();
        let values = [self.value(key), twin.and_then(|twin| self.value(twin))];
        if values == [None, None] {
            return None;
        }
        let mut names = BTreeMap::new();
        for value in values.into_iter().flatten() {
            match value {
                Value::Text(text) => names.extend(key.split(text)?.map(|name| (name, None))),
                Value::List(items) => {
                    for item in items {
                        if let Value::NameVersion(pair) = item {
                            names.insert(pair.name.trim(), Some(pair.version));
                        }
                    }
                }
                _ => {}
            }
        }
        Some(names)
    }
}

impl Device {
    /// `None` if its image formats are not known.
    pub(crate) fn image_support(&self) -> Option<ImageSupport<'_>> {
        let mut support = ImageSupport::new();
        if self.info().image_support().is_ok_and(|has_images| !has_images) {
            return Some(support);
        }
        let object = self.object(Kind::ImageFormats).filter(|object| object.not_made.is_none())?;
        let mut combinations = 0_usize;
        for row in &object.formats {
            let lists = [&row.channel_orders, &row.channel_types, &row.image_types, &row.access];
            let count =
                lists.iter().try_fold(1_usize, |count, list| count.checked_mul(list.len()))?;
            combinations = combinations.saturating_add(count);
            if combinations > MAX_IMAGE_COMBINATIONS {
                return None;
            }
            if count == 0 {
                continue;
            }
            for order in &row.channel_orders {
                for channel_type in &row.channel_types {
                    for image_type in &row.image_types {
                        let access = support.entry([order, channel_type, image_type]).or_default();
                        access.extend(row.access.iter().map(String::as_str));
                    }
                }
            }
        }
        Some(support)
    }
}
