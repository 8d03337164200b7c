//! Which facets stay in the schema, and how they are written there.

use super::encode::Encoding;
use super::path::PropertyPath;
use super::projector::{Pass, Projector};
use super::value::Site;
use crate::Keyword;
use crate::base::rule::Decimal;
use crate::base::text::{contains, each, same};
use crate::schema::{Extras, Facet, Peeled, Raw, Shape, each_facet};

/// The facets of a value, by position, that leave the schema for the description.
#[derive(Clone, Copy)]
pub(super) struct Moved(u32);

impl Moved {
    pub(super) const fn has(self, index: usize) -> bool {
        self.0 & (1 << index) != 0
    }
}

impl<'a> Projector<'a, '_> {
    pub(super) const fn choose_moved(
        &mut self,
        peeled: &Peeled<'a>,
        encoding: Encoding,
        site: &Site<'a>,
        path: &PropertyPath<'_>,
    ) -> Moved {
        let (mut moved, mut index, mut seen) = (0, 0, 0_u64);
        each_facet!(for facet in peeled.facets {
            if let Facet::Extras(extras) = facet {
                self.check_extras(extras, site, path);
            } else if let Some(keyword) = facet.keyword() {
                let repeated = seen & (1 << keyword as u8) != 0;
                seen |= 1 << keyword as u8;
                // No provider has a keyword for a decimal's bounds.
                let is_ours = matches!((facet, peeled.shape), (Facet::Bound(..), Shape::String));
                if (is_ours && !self.is_schema())
                    || self.moves(facet, keyword, encoding, site, repeated, path)
                {
                    moved |= 1 << index;
                }
            }
            index += 1;
        });
        Moved(moved)
    }

    const fn moves(
        &mut self,
        facet: &Facet<'_>,
        keyword: Keyword,
        encoding: Encoding,
        site: &Site<'a>,
        repeated: bool,
        path: &PropertyPath<'_>,
    ) -> bool {
        let encoded = matches!(encoding, Encoding::Json | Encoding::Entries | Encoding::Positions);
        let reason = match (facet, self.subset.refusal(keyword, facet)) {
            _ if self.is_schema() => return repeated,
            // The card's own checks: no provider has a keyword for them.
            (Facet::UniqueBy(_) | Facet::Schemes(_), _) => return true,
            (Facet::Note(Keyword::Examples, _), Some(reason)) => {
                self.rewrite(path, keyword.as_str(), reason);
                return true;
            }
            (Facet::Note(..), refusal) => return encoded || refusal.is_some(),
            (_, Some(reason)) => reason,
            _ if encoded => "the value is encoded",
            _ if repeated => "one schema cannot hold it twice",
            (Facet::Const(_) | Facet::Enum(_), _) if site.root => "not allowed at the root",
            _ if matches!(encoding, Encoding::Reference)
                && (self.is_strict() || !self.subset.ref_siblings) =>
            {
                "cannot stand beside `$ref`"
            }
            _ => return false,
        };
        self.concede(path, keyword.as_str(), reason);
        true
    }

    const fn check_extras(
        &mut self,
        extras: &'a Extras<'a>,
        site: &Site<'a>,
        path: &PropertyPath<'_>,
    ) {
        each!(for quirk in extras.quirks {
            if !self.subset.takes_quirk(*quirk) {
                let (keyword, reason) = quirk.explain();
                self.rewrite(path, keyword, reason);
            }
        });
        each!(for raw in extras.raw {
            if self.keeps_raw(raw, site) {
                continue;
            }
            if raw.annotation {
                self.rewrite(path, raw.name, "not in the grammar");
            } else {
                let reason =
                    if self.is_strict() { "not in the grammar" } else { "not allowed here" };
                self.concede(path, raw.name, reason);
            }
        });
    }

    pub(super) const fn keeps_raw(&self, raw: &Raw<'_>, site: &Site<'_>) -> bool {
        if self.subset.unknown_keywords {
            return !(site.root && raw.combinator);
        }
        same(raw.name, "format") && contains(self.subset.number_formats, raw.json)
    }

    /// Writes the keywords that only annotate, which go outside any `anyOf` wrapper.
    pub(super) const fn annotations(&mut self, peeled: &Peeled<'a>, site: &Site<'a>, moved: Moved) {
        let mut index = 0;
        each_facet!(for facet in peeled.facets {
            match facet {
                Facet::Note(keyword, json) if !moved.has(index) => {
                    self.out.key(keyword.as_str());
                    self.out.text.push(json);
                }
                Facet::Hint(name, json) if self.is_schema() => {
                    self.out.key(name);
                    self.out.text.push(json);
                }
                _ => {}
            }
            index += 1;
        });
        if let Some(json) = self.notable_default(peeled, site)
            && self.writes_default(peeled)
        {
            self.out.next("\"default\":");
            self.out.text.push(json);
        }
    }

    /// The type's default, where the model has a use for it.
    pub(super) const fn notable_default(
        &self,
        peeled: &Peeled<'a>,
        site: &Site<'a>,
    ) -> Option<&'a str> {
        let notable = match peeled.shape {
            Shape::Literals(_) => true,
            Shape::Boolean => site.forced || self.is_schema(),
            _ => site.forced,
        };
        if notable && !peeled.facets.has(Keyword::Default) { site.type_default } else { None }
    }

    pub(super) const fn writes_default(&self, peeled: &Peeled<'a>) -> bool {
        self.subset.keywords.has(Keyword::Default) && !matches!(peeled.shape, Shape::Map { .. })
    }

    pub(super) const fn constraints(
        &mut self,
        peeled: &Peeled<'a>,
        site: &Site<'a>,
        moved: Moved,
        path: &PropertyPath<'_>,
    ) {
        let (mut index, mut repeats) = (0, false);
        each_facet!(for facet in peeled.facets {
            if moved.has(index) {
                repeats = true;
            } else if let Facet::Extras(extras) = facet {
                self.raw(extras, site, path);
            } else if facet.constrains() {
                self.constraint(facet, peeled.shape, path);
            }
            index += 1;
        });
        if repeats && self.is_schema() {
            self.out.next_open("\"allOf\":[");
            index = 0;
            each_facet!(for facet in peeled.facets {
                if moved.has(index) {
                    self.out.next_open("{");
                    self.constraint(facet, peeled.shape, path);
                    self.out.close_object();
                }
                index += 1;
            });
            self.out.close("]");
        }
    }

    const fn constraint(&mut self, facet: &Facet<'_>, shape: &Shape<'_>, path: &PropertyPath<'_>) {
        match (facet, facet.keyword()) {
            // A decimal's bound is written as a string, so that no parser rounds it.
            (Facet::Bound(keyword, number), _) if let Shape::String = shape => {
                self.out.key(Decimal::keyword(*keyword));
                self.out.text.push_quote();
                number.write(&mut self.out.text);
                self.out.text.push_quote();
            }
            (Facet::Const(json), _) if !self.subset.keywords.has(Keyword::Const) => {
                self.enumeration(&[json], path)
            }
            (Facet::Enum(values), _) => self.enumeration(values, path),
            (_, None) => {}
            (_, Some(keyword)) => {
                self.out.key(keyword.as_str());
                match facet {
                    Facet::Const(json) => {
                        self.count_text(json);
                        self.out.text.push(json);
                    }
                    Facet::Count(_, count) => self.out.text.push_count(*count),
                    Facet::Bound(_, number) => number.write(&mut self.out.text),
                    Facet::Pattern(text) | Facet::Format(text) | Facet::UniqueBy(text) => {
                        self.out.string(text)
                    }
                    Facet::Schemes(schemes) => self.out.strings(schemes),
                    _ => self.out.text.push("true"),
                }
            }
        }
    }

    const fn enumeration(&mut self, values: &[&str], path: &PropertyPath<'_>) {
        let mut characters = 0;
        self.out.next_open("\"enum\":[");
        each!(for json in values {
            characters += self.count_text(json);
            self.out.next(json);
        });
        self.out.close("]");
        self.count_enum(values.len(), characters, path);
    }

    const fn raw(&mut self, extras: &'a Extras<'a>, site: &Site<'a>, path: &PropertyPath<'_>) {
        each!(for raw in extras.raw {
            if self.keeps_raw(raw, site) {
                self.out.key(raw.name);
                self.out.text.push(raw.json);
            }
            // A description that quotes the keyword needs its definitions too.
            each!(for node in raw.links {
                if let Shape::Named(link) = self.peel(node).shape
                    && !matches!(self.pass, Pass::AsWritten)
                    && self.may_refer(link)
                {
                    self.define(link, path);
                }
            });
        });
    }
}
