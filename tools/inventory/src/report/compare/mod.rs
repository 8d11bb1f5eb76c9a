//! Devices side by side: a legend of the columns, a table of keys, and a matrix of long lists.

mod cells;
mod tables;
mod view;
