//! cl-info as a program that depends on it sees it.

#[path = "../../generated/examples/whole.rs"]
mod example;
mod guards;
mod mock;
mod real;
mod values;
mod whole;
