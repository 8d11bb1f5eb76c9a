//! cl-info as a program that depends on it sees it, with no driver.

mod old_drivers;
mod values;
