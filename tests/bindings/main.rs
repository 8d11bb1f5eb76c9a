//! cl-info as a program that depends on it sees it.

mod guards;
mod mock;
mod real;
mod values;
