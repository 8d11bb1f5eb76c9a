//! A document as GitHub's Markdown.

use super::screen::Screen;
use super::terminal::{self, Margins};
use crate::text::Text;
use crate::tree::{Block, Document, RowKind, Table};
use cl_info::printable;

/// The most characters that a comment on GitHub may have.
const MAX_COMMENT: usize = 65_536;

impl Document {
    /// Prose, lists and tables are Markdown's own. Rows and sections keep their alignment in a
    /// fence, unless the padding would make the text too long for a comment.
    pub fn to_markdown(&self) -> String {
        let aligned = self.markdown_with(Margins::default().inside(self));
        if aligned.chars().count() <= MAX_COMMENT {
            return aligned;
        }
        drop(aligned);
        self.markdown_with(Margins::COMPACT)
    }

    fn markdown_with(&self, margins: Margins) -> String {
        let mut markdown = format!("## {}\n", inline(&self.title));
        let go_together = |a: &Block, b: &Block| {
            (is_fenced(a) && is_fenced(b))
                || matches!((a, b), (Block::Bullet(..), Block::Bullet(..)))
        };
        for run in self.blocks.chunk_by(go_together) {
            if run.iter().all(|block| matches!(block, Block::Blank)) {
                continue;
            }
            markdown.push('\n');
            match &run[0] {
                Block::Paragraph(text) => markdown += &format!("{}\n", inline(text)),
                Block::Bullet(..) => markdown += &bullets(run),
                Block::Table(each) => markdown += &table(each),
                Block::Section(section) if section.is_folded => {
                    let body = fenced(&section.blocks, margins.inside(section));
                    let title = inline(&section.title);
                    markdown +=
                        &format!("<details><summary>{title}</summary>\n\n{body}\n</details>\n");
                }
                _ => markdown += &fenced(run, margins),
            }
        }
        markdown
    }
}

fn is_fenced(block: &Block) -> bool {
    match block {
        Block::Paragraph(_) | Block::Bullet(..) | Block::Table(_) => false,
        Block::Section(section) => !section.is_folded,
        Block::Row(_) | Block::Line(_) | Block::Blank => true,
    }
}

/// The blocks as a pipe gets them, in a fence longer than any run of backticks in them.
fn fenced(blocks: &[Block], margins: Margins) -> String {
    let mut screen = Screen::new(None, false);
    terminal::blocks(&mut screen, blocks, margins);
    let longest_run = screen.text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", screen.text.trim_start_matches('\n').trim_end())
}

fn bullets(blocks: &[Block]) -> String {
    let mut list = String::new();
    for block in blocks {
        if let Block::Bullet(identifier, text) = block {
            list += &format!("- `{}`: {}\n", identifier.string, inline(text));
        }
    }
    list
}

fn table(table: &Table) -> String {
    let line = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
    let columns = table.heads.len();
    let mut heads = Vec::new();
    for (column, head) in table.heads.iter().enumerate() {
        heads.push(match table.letter(column) {
            Some(letter) => format!("{letter}: {}", inline(head)),
            None => inline(head),
        });
    }
    let mut markdown = line(&heads) + &line(&vec!["---".to_owned(); columns]);
    for row in &table.rows {
        let mut cells = Vec::from_iter(row.cells.iter().map(inline));
        cells.resize(columns, String::new());
        match row.kind {
            RowKind::Plain => {}
            RowKind::Group => cells[0] = format!("**{}**", cells[0]),
            RowKind::Part => cells[0].insert_str(0, "&emsp;"),
        }
        markdown += &line(&cells);
    }
    markdown
}

fn inline(text: &Text) -> String {
    let mut escaped = String::new();
    for c in printable(&text.string).chars() {
        if "\\`*_[]<>|&~#$!".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
