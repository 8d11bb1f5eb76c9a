//! The template of a report: an opening with findings and cards, and then chapters of groups.

use super::{Page, STATUS, escaped, field, label};
use crate::text::{Text, Tone};
use crate::tree::{Block, Document, Glossary, Role, Row, Section, Table};

const STYLE: &str = include_str!("report.css");

impl Document {
    pub fn to_html(&self) -> String {
        let mut page = Page::default();
        page.title(&self.title);
        let role = |block: &Block| match block {
            Block::Section(section) => section.role.clone(),
            _ => Role::Plain,
        };
        let first_chapter = self.blocks.iter().position(|it| matches!(role(it), Role::Chapter(_)));
        let (opening, chapters) = self.blocks.split_at(first_chapter.unwrap_or(self.blocks.len()));
        page.opening(opening);
        page.html += STATUS;
        page.blocks("", chapters);
        page.finish(self, "", STYLE, "")
    }
}

impl Page {
    /// What stands at the top of either template. Lines are notices, and rows are small facts.
    pub(super) fn opening(&mut self, blocks: &[Block]) {
        let is_card =
            |block: &Block| matches!(block, Block::Section(Section { role: Role::Card(_), .. }));
        for run in blocks.chunk_by(|a, b| is_card(a) && is_card(b)) {
            match &run[0] {
                Block::Line(text) => {
                    self.html += &format!("<p class=\"notice\">{}</p>\n", field(text))
                }
                Block::Row(row) => self.html += &fact(row),
                first if is_card(first) => {
                    self.html += "<div class=\"cards\">\n";
                    self.blocks("", run);
                    self.html += "</div>\n";
                }
                _ => self.blocks("", run),
            }
        }
    }

    /// `chapter` is the anchor of the chapter that has the blocks.
    pub(super) fn blocks(&mut self, chapter: &str, blocks: &[Block]) {
        for block in blocks {
            match block {
                Block::Section(section) => match &section.role {
                    Role::Chapter(anchor) => self.chapter(anchor, section),
                    Role::Card(anchor) => self.card(anchor, section),
                    Role::Finding => self.finding(section),
                    Role::Legend => self.legend(section),
                    Role::Plain | Role::Columns => _ = self.group(chapter, section),
                },
                Block::Row(row) => self.row(chapter, row),
                Block::Table(table) => self.small_table(chapter, table),
                Block::Line(text) => {
                    self.html += &format!("<p class=\"item\">{}</p>\n", field(text))
                }
                Block::Paragraph(text) | Block::Bullet(_, text) => {
                    self.html += &format!("<p class=\"prose\">{}</p>\n", field(text));
                }
                Block::Blank => {}
            }
        }
    }

    fn chapter(&mut self, anchor: &str, section: &Section) {
        let anchor = self.anchor("", anchor);
        // The index stands before the groups, but their anchors are known only after them.
        let before = std::mem::take(&mut self.html);
        let (mut subtitle, mut index) = (String::new(), String::new());
        for block in &section.blocks {
            match block {
                Block::Paragraph(text) => subtitle += &format!("<p>{}</p>", field(text)),
                Block::Section(group) if group.role != Role::Finding => {
                    let target = self.group(&anchor, group);
                    let (same, title) = (self.same(is_same(block)), escaped(&group.title.string));
                    index += &format!("<a class=\"entry{same}\" href=\"#{target}\">{title}</a>\n");
                }
                _ => self.blocks(&anchor, std::slice::from_ref(block)),
            }
        }
        let groups = std::mem::replace(&mut self.html, before);
        let title = heading(2, &anchor, &section.title);
        self.html += &format!(
            "<section class=\"chapter\" id=\"{anchor}\">\n\
             <div class=\"side\">{title}{subtitle}<nav>\n{index}</nav></div>\n\
             <div>\n{groups}</div>\n</section>\n"
        );
    }

    /// Returns the group's anchor.
    fn group(&mut self, chapter: &str, section: &Section) -> String {
        let anchor = self.anchor(chapter, &section.title.string);
        let same = self.same(!section.blocks.is_empty() && section.blocks.iter().all(is_same));
        let title = escaped(&section.title.string);
        let start = if section.is_folded {
            format!("<details class=\"group{same}\" id=\"{anchor}\"><summary>{title}</summary>")
        } else if title.is_empty() {
            "<section>".into()
        } else {
            let heading = heading(3, &anchor, &section.title);
            format!("<section class=\"group{same}\" id=\"{anchor}\">{heading}")
        };
        self.html += &start;
        self.html +=
            if section.role == Role::Columns { "<div class=\"columns\">\n" } else { "<div>\n" };
        self.blocks(chapter, &section.blocks);
        self.html += if section.is_folded { "</div></details>\n" } else { "</div></section>\n" };
        anchor
    }

    fn card(&mut self, chapter: &str, section: &Section) {
        let title = heading(2, &escaped(chapter), &section.title);
        self.html += &format!("<article class=\"card\">{title}\n");
        self.facts(&section.blocks);
        self.html += "</article>\n";
    }

    /// The section's first line is the finding's name, from which it takes its anchor.
    fn finding(&mut self, section: &Section) {
        let name = match section.blocks.first() {
            Some(Block::Line(name)) => name,
            _ => &section.title,
        };
        let anchor = self.anchor("", &name.string);
        let class = if name.tone == Tone::Bad { "finding problem" } else { "finding" };
        let title = heading(3, &anchor, &section.title);
        self.html += &format!("<article class=\"item {class}\" id=\"{anchor}\">{title}\n");
        self.facts(&section.blocks);
        self.html += "</article>\n";
    }

    /// The lines and rows of a card or a finding, which the search does not take apart.
    fn facts(&mut self, blocks: &[Block]) {
        for block in blocks {
            match block {
                Block::Row(row) => self.html += &fact(row),
                Block::Line(text) => self.html += &format!("<p>{}</p>\n", field(text)),
                _ => {}
            }
        }
    }

    fn row(&mut self, chapter: &str, row: &Row) {
        let anchor = self.anchor(chapter, row.glossary.name.unwrap_or(&row.label.string));
        let (label, value) = (label(&anchor, &row.label, row.glossary), field(&row.value));
        let same = self.same(row.is_same);
        self.html += &format!(
            "<dl class=\"item{same}\" id=\"{anchor}\"><dt>{label}</dt><dd>{value}</dd></dl>\n"
        );
    }

    fn small_table(&mut self, chapter: &str, table: &Table) {
        self.html += "<div class=\"grid\"><table>\n<thead><tr>";
        for head in &table.heads {
            self.html += &format!("<th scope=\"col\">{}</th>", field(head));
        }
        self.html += "</tr></thead>\n<tbody>\n";
        for row in &table.rows {
            let Some((first, values)) = row.cells.split_first() else { continue };
            let anchor = self.anchor(chapter, &first.string);
            let (same, label) =
                (self.same(row.is_same), label(&anchor, first, Glossary::default()));
            self.html +=
                &format!("<tr class=\"item{same}\" id=\"{anchor}\"><th scope=\"row\">{label}</th>");
            for value in values {
                self.html += &format!("<td>{}</td>", field(value));
            }
            self.html += "</tr>\n";
        }
        self.html += "</tbody></table></div>\n";
    }
}

fn heading(level: usize, anchor: &str, title: &Text) -> String {
    format!("<h{level}><a href=\"#{anchor}\">{}</a></h{level}>", escaped(&title.string))
}

fn fact(row: &Row) -> String {
    format!(
        "<dl class=\"fact\"><dt>{}</dt><dd>{}</dd></dl>\n",
        field(&row.label),
        field(&row.value)
    )
}

fn is_same(block: &Block) -> bool {
    match block {
        Block::Section(section) => !section.blocks.is_empty() && section.blocks.iter().all(is_same),
        Block::Row(row) => row.is_same,
        Block::Table(table) => table.rows.iter().all(|row| row.is_same),
        Block::Paragraph(_) => true,
        _ => false,
    }
}
